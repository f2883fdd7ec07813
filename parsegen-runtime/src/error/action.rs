//! The error of a fallible action.

use alloc::string::{String, ToString};
use core::fmt::Display;

use super::{Error, ErrorKind, Locator};
use crate::Span;

/// The error of a fallible action, `=>? { }`. Any error that implements `Display` converts into it, so `?`
/// needs no annotation.
///
/// For that reason it cannot implement `Display` itself. The parser turns it into an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionError {
    span: Option<Span>,
    message: String,
}

impl ActionError {
    /// An error located at `span`, instead of at the action's whole alternative.
    #[cold]
    pub fn at(span: impl Into<Span>, error: impl Display) -> Self {
        Self { span: Some(span.into()), message: error.to_string() }
    }

    /// Its place, if its alternative covers `span`.
    pub(crate) fn span_or(&self, span: Span) -> Span {
        self.span.unwrap_or(span)
    }

    pub(crate) fn located(self, span: Span, locator: &mut Locator<'_>) -> Error {
        locator.error(ErrorKind::Action, self.span_or(span), self.message)
    }
}

impl<E: Display> From<E> for ActionError {
    #[cold]
    fn from(error: E) -> Self {
        Self { span: None, message: error.to_string() }
    }
}
