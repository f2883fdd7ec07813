//! The tokens of the built-in lexer, where they depend on the text alone.

use core::marker::PhantomData;

use super::{Indentable, Tokens};
use crate::error::{Expected, Locator};
use crate::lexer::{Flaw, Lexer, Table};
use crate::lines::{Lead, Read};
use crate::text::Slice;
use crate::token::{INVALID, Kind, Token};
use crate::{Error, Span};

/// A source that reads a text with the built-in lexer, and so can give the skipped tokens too.
pub trait Lexing<'input>: Tokens<'input> {
    /// Its lexer.
    fn lexer(&self) -> &Lexer<'input>;

    /// The kind and the end of the token at `at`, skipped or not. That is where the last one ended.
    fn token(&mut self, at: usize) -> (Kind, usize);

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

/// The most bytes by which generated code falls back from a token that it could not finish.
pub const MAX_FALLBACK: usize = 64;

/// The code that reads a grammar's tokens.
pub trait Scan {
    /// Whether anything asks for [`Source::end`](crate::parser::Source::end).
    const NEEDS_ENDS: bool;

    /// Whether the input is known to be a `str`.
    const READS_STR: bool = false;

    /// Whether it has code of its own. The lexer then has one mode.
    const HAS_CODE: bool = false;

    /// Whether no token changes the mode, and a skipped one that wins among all tokens wins in any context.
    const SKIPS_BLINDLY: bool = false;

    /// The kind and the end of the token at `at`, skipped or not.
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize);

    /// The start of the first token from `at` on that is not skipped.
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        lexer.skip(at)
    }

    /// The kind of a token that is known to be just `byte`, or [`INVALID`] if that does not tell.
    fn kind_of_byte(_byte: u8) -> Kind {
        INVALID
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

/// The code of `S`, for a parser that asks where tokens end.
pub struct WithEnds<S>(PhantomData<S>);

impl<S: Scan> Scan for WithEnds<S> {
    const NEEDS_ENDS: bool = true;
    const READS_STR: bool = S::READS_STR;
    const HAS_CODE: bool = S::HAS_CODE;
    const SKIPS_BLINDLY: bool = S::SKIPS_BLINDLY;

    #[inline(always)]
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize) {
        S::token(lexer, at)
    }

    #[inline(always)]
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        S::skip(lexer, at)
    }
}

/// The code of `S`, but near the end of the text the table, which notes the tokens that the end cuts short.
pub(crate) struct Noting<S>(PhantomData<S>);

impl<S: Scan> Scan for Noting<S> {
    const NEEDS_ENDS: bool = true;

    #[inline(always)]
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize) {
        let found = S::HAS_CODE.then(|| S::token(lexer, at));
        found.filter(|found| is_far_from_end(lexer, found.1)).unwrap_or_else(|| lexer.rare_token(at))
    }

    #[inline(always)]
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        let start = S::HAS_CODE.then(|| S::skip(lexer, at));
        start.filter(|&start| is_far_from_end(lexer, start)).unwrap_or_else(|| lexer.skip(at))
    }
}

/// Code compares up to a word of bytes beyond the place that it falls back from.
#[inline(always)]
fn is_far_from_end(lexer: &Lexer<'_>, offset: usize) -> bool {
    offset + 2 * MAX_FALLBACK < lexer.text().len()
}
