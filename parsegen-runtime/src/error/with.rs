//! The error of a grammar with the option `error`.

use core::fmt;
use core::ops::Deref;

use super::{Error, ErrorKind};

/// What a grammar with the option `error = E` gives in place of an [`Error`]. It dereferences to one and converts into
/// one, and where an action has failed it also holds that action's `E`.
#[derive(Clone, PartialEq, Eq)]
pub struct ErrorWith<E> {
    error: Error,
    action: Option<E>,
}

impl<E> ErrorWith<E> {
    pub(crate) fn new(error: Error, action: Option<E>) -> Self {
        Self { action: action.filter(|_| error.kind() == ErrorKind::Action), error }
    }

    /// What the action returned, if one has failed. The [`message`](Error::message) is then its text.
    #[must_use]
    pub fn action(&self) -> Option<&E> {
        self.action.as_ref()
    }

    /// The same, by value.
    #[must_use]
    pub fn into_action(self) -> Option<E> {
        self.action
    }
}

/// The result of `parse`, which leaves the error of a failed action in its argument.
#[inline]
pub fn with_action<T, E>(parse: impl FnOnce(&mut Option<E>) -> Result<T, Error>) -> Result<T, ErrorWith<E>> {
    let mut action = None;
    parse(&mut action).map_err(|error| ErrorWith::new(error, action))
}

impl<E> Deref for ErrorWith<E> {
    type Target = Error;

    fn deref(&self) -> &Error {
        &self.error
    }
}

impl<E> From<ErrorWith<E>> for Error {
    fn from(error: ErrorWith<E>) -> Self {
        error.error
    }
}

impl<E> From<Error> for ErrorWith<E> {
    fn from(error: Error) -> Self {
        Self { error, action: None }
    }
}

impl<E> fmt::Display for ErrorWith<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, formatter)
    }
}

impl<E> fmt::Debug for ErrorWith<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, formatter)
    }
}

impl<E> core::error::Error for ErrorWith<E> {}

#[cfg(feature = "miette")]
impl<E> miette::Diagnostic for ErrorWith<E> {
    fn code(&self) -> Option<alloc::boxed::Box<dyn fmt::Display + '_>> {
        self.error.code()
    }

    fn help(&self) -> Option<alloc::boxed::Box<dyn fmt::Display + '_>> {
        self.error.help()
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        self.error.source_code()
    }

    fn labels(&self) -> Option<alloc::boxed::Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        self.error.labels()
    }
}
