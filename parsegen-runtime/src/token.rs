//! Tokens, as lexers hand them to parsers.

use crate::Span;

/// A token's number in its grammar.
pub type Kind = u16;

/// The end of the input. Every source of tokens repeats it for ever.
pub const END: Kind = 0;

/// Text that is no token. No rule accepts it.
pub const INVALID: Kind = 1;

/// A token and its place in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Which token it is.
    pub kind: Kind,
    /// Where it stands.
    pub span: Span,
}

impl Token {
    /// The end of a text of this length.
    pub(crate) fn end(length: usize) -> Self {
        Self { kind: END, span: Span { start: length, end: length } }
    }
}
