//! The tokens of the built-in lexer, where they depend on the text alone.

use core::marker::PhantomData;

use super::Tokens;
use crate::error::{Expected, Locator};
use crate::lexer::{Lexer, Table};
use crate::text::Slice;
use crate::token::{Kind, Token};
use crate::{Error, Span};

/// A source that reads a text with the built-in lexer, and so can give the skipped tokens too.
pub trait Lexing<'input>: Tokens<'input> {
    /// Its lexer.
    fn lexer(&self) -> &Lexer<'input>;

    /// The kind and the end of the token at `at`, skipped or not. That is where the last one ended.
    fn token(&mut self, at: usize) -> (Kind, usize);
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

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        read(&mut Lexed::<TableScan>::new(self.lexer.table(), self.text()))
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

/// The code that reads a grammar's tokens.
pub trait Scan {
    /// Whether anything asks for [`Source::end`](crate::parser::Source::end).
    const NEEDS_ENDS: bool;

    /// Whether no token changes the mode, and a skipped one that wins among all tokens wins in any context.
    const SKIPS_BLINDLY: bool = false;

    /// The kind and the end of the token at `at`, skipped or not.
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize);

    /// The start of the first token from `at` on that is not skipped.
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        lexer.skip(at)
    }
}

/// Reads tokens by the lexer's table alone.
pub struct TableScan;

impl Scan for TableScan {
    const NEEDS_ENDS: bool = true;

    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize) {
        lexer.token(at)
    }
}
