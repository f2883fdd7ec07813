//! The tokens of the built-in lexer, where they depend on the text alone.

use core::marker::PhantomData;

use super::{Indentable, Noting, Scan, TableScan, Tokens};
use crate::error::{Expected, Locator};
use crate::lexer::{Flaw, Lexer, Table};
use crate::lines::{Lead, Read};
use crate::text::Slice;
use crate::token::{Kind, Token};
use crate::{Error, Span};

/// A source that reads a text with the built-in lexer, and so can give the skipped tokens too.
pub trait Lexing<'input>: Tokens<'input> {
    /// Its lexer.
    fn lexer(&self) -> &Lexer<'input>;

    /// The kind and the end of the token at `at`, skipped or not. That is where the last one ended.
    fn token(&mut self, at: usize) -> (Kind, usize);

    /// The first error in the text, if it has found that in choosing its tokens.
    fn first_error(&self) -> Option<&Error> {
        None
    }

    /// What an error shows in place of the latest `token`, and what it says of that.
    fn blame(&self, token: Token) -> (Token, Flaw) {
        (token, self.lexer().flaw(token.span.start))
    }
}

/// Reads each token by the code of `S`.
pub struct Lexed<'input, S> {
    lexer: Lexer<'input>,
    /// The end of the latest token that was pulled.
    at: usize,
    scan: PhantomData<S>,
}

impl<'input, S> Lexed<'input, S> {
    /// Before the first token of `text`.
    #[inline]
    #[must_use]
    pub fn new(table: &'input Table<'input>, text: impl Into<Slice<'input>>) -> Self {
        let lexer = Lexer::new(table, text);
        Self { at: lexer.start(), lexer, scan: PhantomData }
    }
}

impl<'input, S: Scan> Tokens<'input> for Lexed<'input, S> {
    #[inline]
    fn text(&self) -> Slice<'input> {
        self.lexer.text()
    }

    #[inline]
    fn pull(&mut self) -> Token {
        let start = S::skip(&mut self.lexer, self.at);
        let (kind, end) = S::token(&mut self.lexer, start);
        self.at = end;
        Token { kind, span: Span { start, end } }
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        let state = self.lexer.state();
        locator.instead_of(expected, token, state.flaw(token.span.start), state.unfinished())
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        Some(&mut self.lexer)
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        read(&mut Lexed::<Noting<S>>::new(self.lexer.table(), self.text()))
    }
}

impl<'input, S: Scan> Lexing<'input> for Lexed<'input, S> {
    #[inline]
    fn lexer(&self) -> &Lexer<'input> {
        &self.lexer
    }

    #[inline(always)]
    fn token(&mut self, at: usize) -> (Kind, usize) {
        S::token(&mut self.lexer, at)
    }
}

impl<'input, S: Scan> Indentable<'input> for Lexed<'input, S> {
    type Fresh = Lexed<'input, TableScan>;

    fn afresh(&self) -> Self::Fresh {
        Lexed::new(self.lexer.table(), self.text())
    }
}

impl<'input, S: Scan> Read<'input> for Lexed<'input, S> {
    #[inline(always)]
    fn lexer_mut(&mut self) -> &mut Lexer<'input> {
        &mut self.lexer
    }

    #[inline(always)]
    fn read(&mut self, at: usize) -> (Kind, usize) {
        S::token(&mut self.lexer, at)
    }

    #[inline(never)]
    fn read_plainly(&mut self, at: usize) -> (Kind, usize) {
        S::token(&mut self.lexer, at)
    }

    #[inline(always)]
    fn skip(&mut self, at: usize) -> usize {
        S::skip(&mut self.lexer, at)
    }

    #[inline(always)]
    fn first_after(&mut self, _: impl FnOnce() -> Lead, at: usize) -> usize {
        self.skip(at)
    }
}
