//! The error of a fallible action.

use alloc::string::{String, ToString};
use core::fmt::Display;

use crate::Span;

/// The error of a fallible action, `=>? { }`. Any error that implements `Display` converts into it, so `?`
/// needs no annotation.
///
/// For that reason it cannot implement `Display` itself. The parser turns it into an [`Error`](crate::Error).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionError {
    pub(super) span: Option<Span>,
    pub(super) message: String,
}

impl ActionError {
    /// An error located at `span`, instead of at the action's whole alternative.
    #[cold]
    pub fn at(span: impl Into<Span>, error: impl Display) -> Self {
        Self { span: Some(span.into()), message: error.to_string() }
    }
}

impl<E: Display> From<E> for ActionError {
    #[cold]
    fn from(error: E) -> Self {
        Self { span: None, message: error.to_string() }
    }
}
