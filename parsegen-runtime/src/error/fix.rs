//! The repair that recovery made for an error, as an edit of the text.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::Span;

/// What recovery did about an error: it dropped some tokens, made up missing ones, or both.
///
/// To apply it, put [`Fix::replacement`] in the place of [`Fix::span`]. The fixes of one parse do not overlap, and come
/// in the order of the text. `Display` gives a title for an editor's menu, such as `insert ";"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub(crate) span: Span,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) missing: Vec<String>,
    pub(crate) replacement: Option<String>,
    pub(crate) title: String,
}

impl Fix {
    /// The text that is dropped. If none is, it is empty and stands where the missing tokens belong.
    ///
    /// It may lie some way before the error's own span, which is where the mistake came to light.
    #[must_use]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The line on which the span starts, counted as by [`Error::line`](crate::Error::line).
    #[must_use]
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column at which the span starts, counted as by [`Error::column`](crate::Error::column).
    #[must_use]
    pub fn column(&self) -> usize {
        self.column
    }

    /// The names of the missing tokens in order, as [`Error::expected`](crate::Error::expected) spells them.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.missing.iter().map(String::as_str)
    }

    /// The text of the missing tokens, with the white space that they need. If tokens are only dropped it is empty,
    /// or a space that keeps their neighbours apart.
    ///
    /// There is none if only the author can tell the text, as for a missing name or a string that is never closed.
    #[must_use]
    pub fn replacement(&self) -> Option<&str> {
        self.replacement.as_deref()
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.title)
    }
}
