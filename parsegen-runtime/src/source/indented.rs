//! The tokens of the built-in lexer in a grammar with a `#[newline]` token.

use super::{Lexing, Tokens};
use crate::error::{Expected, Locator};
use crate::lexer::{Flaw, Lexer};
use crate::lines::{Lines, Read};
use crate::text::Slice;
use crate::token::{Kind, Token};
use crate::{Error, Span};

/// A source that [`Indented`] can add tokens to.
pub trait Indentable<'input>: Lexing<'input> + Read<'input> {
    /// The type of [`Self::afresh`].
    type Fresh: Indentable<'input>;

    /// A source of the same tokens from the first on, which notes what is wrong with them.
    fn afresh(&self) -> Self::Fresh;

    /// Learns that a token which the lexer has made comes next, and gives the kind that it then has.
    #[inline(always)]
    fn follow(&mut self, kind: Kind, _start: usize, _end: usize) -> Kind {
        kind
    }
}

/// The tokens of `T`, and those for lines and blocks.
pub struct Indented<T> {
    source: T,
    lines: Lines,
    /// The end of the latest token that was pulled.
    at: usize,
}

impl<'input, T: Indentable<'input>> Indented<T> {
    /// Before the first token of a new `source`.
    #[must_use]
    pub fn new(source: T) -> Self {
        Self { lines: Lines::new(source.lexer()), at: source.lexer().start(), source }
    }
}

impl<'input, T: Indentable<'input>> Tokens<'input> for Indented<T> {
    #[inline]
    fn text(&self) -> Slice<'input> {
        self.source.text()
    }

    #[inline]
    fn pull(&mut self) -> Token {
        loop {
            let start = self.lines.skip(&mut self.source, self.at);
            let (kind, end) = self.token(start);
            self.at = end;
            if !self.lexer().table().is_skipped(kind) {
                return Token { kind, span: Span { start, end } };
            }
        }
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        match self.lines.blame(self.lexer(), token) {
            Some((token, flaw)) => {
                locator.instead_of(expected, token, flaw, self.lexer().state().unfinished())
            }
            None => self.source.unexpected(token, expected, locator),
        }
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        Some(self.source.lexer_mut())
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        read(&mut Indented::new(self.source.afresh()))
    }
}

impl<'input, T: Indentable<'input>> Lexing<'input> for Indented<T> {
    #[inline]
    fn lexer(&self) -> &Lexer<'input> {
        self.source.lexer()
    }

    #[inline(always)]
    fn token(&mut self, at: usize) -> (Kind, usize) {
        let (kind, end) = self.lines.token(&mut self.source, at);
        let is_made = self.lexer().table().line_role(kind).is_some_and(|role| role.is_made_by_lexer());
        (if is_made { self.source.follow(kind, at, end) } else { kind }, end)
    }

    fn blame(&self, token: Token) -> (Token, Flaw) {
        self.lines.blame(self.lexer(), token).unwrap_or_else(|| self.source.blame(token))
    }
}
