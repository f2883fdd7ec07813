//! What a parser asks of its tokens, wherever they come from.

use crate::Span;
use crate::source::Tokens;
use crate::text::Slice;
use crate::token::{Kind, Token};

/// A position in some tokens.
pub trait Input<'input> {
    /// Moves to the first token, if it is not there yet. A constructor that did so would force a copy of the large lexer.
    #[inline(always)]
    fn begin(&mut self) {}

    /// The whole text.
    fn text(&self) -> Slice<'input>;

    /// Where the next token stands.
    fn next_span(&mut self) -> Span;

    /// A number that grows with each token that is consumed.
    fn position(&self) -> usize;

    /// The kind of a token, and the `distance` of the one after it. The next token is at distance 0.
    fn peek(&mut self, distance: usize) -> (Kind, usize);

    /// Where a token stands that was peeked at, unless error recovery made it up.
    fn peek_span(&mut self, distance: usize) -> Option<Span>;

    /// If the text is only a prefix, the text of the token after it.
    fn beyond(&self) -> Slice<'input> {
        Slice::default()
    }
}

/// An input that has always read its next token.
pub trait Buffered<'input>: Input<'input> {
    /// The kind of the next token.
    fn kind(&self) -> Kind;

    /// Moves past the next token, which is not the end of the input.
    fn bump(&mut self);

    /// The same, and gives that token's span.
    #[inline]
    fn take_span(&mut self) -> Span {
        let span = self.next_span();
        self.bump();
        span
    }
}

/// An input that values are parsed from.
pub trait Source<'input>: Input<'input> {
    /// Where the next token starts.
    fn start(&self) -> usize;

    /// Where the last token ended.
    fn end(&self) -> usize;

    /// See [`Tokens::length`].
    fn length(&self) -> usize {
        self.text().len()
    }

    /// Whether no token is left.
    fn is_at_end(&self) -> bool;

    /// See [`Tokens::again`].
    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R;

    /// What [`Input::position`] is when `token`, which has this index, is next.
    fn position_of(index: usize, token: Token) -> usize;
}

/// `None`, in a form that Clippy does not ask to be written as `?`.
#[inline(always)]
#[must_use]
pub fn fail<T>() -> Option<T> {
    None
}

/// Whether a bit set holds `kind`.
#[inline(always)]
#[must_use]
pub fn has(set: &[u8], kind: Kind) -> bool {
    let index = kind as usize / 8;
    index < set.len() && set[index] >> (kind % 8) & 1 == 1
}
