//! Lets a fallible action return any error that can be displayed, or leave its type open.

use core::fmt::Display;
use core::marker::PhantomData;

use super::{Input, Parser};
use crate::{ActionError, Span};

/// The result of a fallible action.
///
/// Rust tries an inherent method before a trait's. So `settle` makes an error type that nothing has fixed,
/// as in `Ok(1)`, an [`ActionError`], and any other falls to [`Settle`].
pub struct Fallible<T, E>(pub Result<T, E>);

impl<T> Fallible<T, ActionError> {
    /// The result as it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle(self) -> Result<T, ActionError> {
        self.0
    }
}

/// Gives the results by which an action leaves one type of value, and each its own type of error.
pub struct Exit<T>(PhantomData<fn() -> T>);

impl<T> Exit<T> {
    /// The only one.
    pub const NEW: Self = Self(PhantomData);

    /// `result`, ready to be settled.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with<E>(&self, result: Result<T, E>) -> Fallible<T, E> {
        Fallible(result)
    }
}

/// Converts the error of a [`Fallible`].
pub trait Settle<T> {
    /// The result with its error converted.
    fn settle(self) -> Result<T, ActionError>;
}

impl<T, E: Display> Settle<T> for Fallible<T, E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle(self) -> Result<T, ActionError> {
        self.0.map_err(ActionError::from)
    }
}

/// Stands for [`Exit`] with the option `error = E`, where every result has that type of error.
pub struct ExitWith<T, E>(PhantomData<fn() -> (T, E)>);

/// What [`ExitWith`] gives in place of a [`Fallible`].
pub struct Settled<T, E>(Result<T, E>);

impl<T, E> ExitWith<T, E> {
    /// The only one.
    pub const NEW: Self = Self(PhantomData);

    /// `result`, ready to be settled.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with(&self, result: Result<T, E>) -> Settled<T, E> {
        Settled(result)
    }
}

impl<T, E> Settled<T, E> {
    /// The result as it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle(self) -> Result<T, E> {
        self.0
    }
}

impl<'input, I: Input<'input>, A> Parser<I, A> {
    /// [`Parser::settle`] with the option `error`, which also leaves the action's own error in `kept`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keep<T, E: Display>(
        &mut self,
        span: Span,
        result: Result<T, E>,
        kept: &mut Option<E>,
    ) -> Option<T> {
        result.map_err(|error| self.fail(span, ActionError::from(kept.insert(error)))).ok()
    }
}
