//! The input of a parser that branches on bytes, and reads a token only where it must.

use core::marker::PhantomData;

use super::input::{Input, Source};
use super::prefix::{Cut, Prefixed};
use crate::Span;
use crate::lexer::{Lexer, Table};
use crate::scan::is_in;
use crate::source::{Lexed, Noting, Scan, Tokens};
use crate::stepper::Prefix;
use crate::text::Slice;
use crate::token::{Kind, Token};

/// An offset at which a token starts. The lexer must have one mode, since tokens are read more than once.
pub struct Cursor<'input, S> {
    pub(crate) lexer: Lexer<'input>,
    at: usize,
    last_end: usize,
    cut: Option<Cut<'input>>,
    scan: PhantomData<S>,
}

impl<'input, S: Scan> Cursor<'input, S> {
    /// Before the first token of `text`.
    #[inline(always)]
    #[must_use]
    pub fn new(table: &'input Table<'input>, text: impl Into<Slice<'input>>) -> Self {
        Self::at_start(Lexer::new(table, text), None)
    }

    /// Before the first token of `prefix`, and with nothing after its last.
    #[must_use]
    pub fn of_prefix(table: &'input Table<'input>, text: impl Into<Slice<'input>>, prefix: Prefix) -> Self {
        let whole = text.into();
        let mut lexer = Lexer::new(table, whole);
        lexer.cut(prefix.end);
        Self::at_start(lexer, Some(Cut::new(whole, prefix)))
    }

    #[inline(always)]
    fn at_start(lexer: Lexer<'input>, cut: Option<Cut<'input>>) -> Self {
        Self { at: lexer.start(), lexer, last_end: 0, cut, scan: PhantomData }
    }

    /// The first byte of the next token, or 0 at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn byte(&self) -> u8 {
        if S::READS_STR { self.lexer.input().of_str() } else { self.lexer.input() }.byte(self.at)
    }

    /// The kind of the next token, by a function for its first byte. Sets `end` to where it ends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scan(
        &mut self,
        scan: impl FnOnce(&mut Lexer<'_>, usize) -> (Kind, usize),
        end: &mut usize,
    ) -> Kind {
        let kind;
        (kind, *end) = scan(&mut self.lexer, self.at);
        kind
    }

    /// Where the next token ends, given that it is one byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn byte_end(&self) -> usize {
        self.at + 1
    }

    /// Moves past a run of bytes that are each a token, in a grammar that skips nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pass_run<const LOW: u128, const HIGH: u128>(&mut self) {
        if is_in::<LOW, HIGH>(self.byte()) && !self.lexer.input().is_end(self.at) {
            self.at = self.lexer.input().short_run::<LOW, HIGH>(self.at + 1);
            self.last_end = self.at;
        }
    }

    /// Moves past the next token, which ends at `end`, and gives its span.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(&mut self, end: usize) -> Span {
        let start = self.at;
        self.at = S::skip(&mut self.lexer, end);
        if S::NEEDS_ENDS {
            self.last_end = end;
        }
        Span { start, end }
    }
}

impl<'input, S: Scan> Input<'input> for Cursor<'input, S> {
    #[inline]
    fn begin(&mut self) {
        self.at = S::skip(&mut self.lexer, self.at);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&self) -> Slice<'input> {
        self.lexer.text()
    }

    fn next_span(&mut self) -> Span {
        Span { start: self.at, end: self.lexer.token(self.at).1 }
    }

    fn beyond(&self) -> Slice<'input> {
        self.cut.as_ref().map(Cut::beyond).unwrap_or_default()
    }

    #[inline]
    fn position(&self) -> usize {
        self.at
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        let start = S::skip(&mut self.lexer, self.at + distance);
        let (kind, end) = S::token(&mut self.lexer, start);
        (kind, end - self.at)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        let start = S::skip(&mut self.lexer, self.at + distance);
        Some(Span { start, end: self.lexer.token(start).1 })
    }
}

impl<'input, S: Scan> Source<'input> for Cursor<'input, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(&self) -> usize {
        self.at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(&self) -> usize {
        self.last_end
    }

    #[inline]
    fn is_at_end(&self) -> bool {
        self.at == self.text().len()
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        read(&mut Lexed::<Noting<S>>::new(self.lexer.table(), self.lexer.whole()))
    }

    fn position_of(_: usize, token: Token) -> usize {
        token.span.start
    }
}

impl<'input, S: Scan> Prefixed<'input> for Cursor<'input, S> {
    #[inline]
    fn cut(&mut self) -> &mut Option<Cut<'input>> {
        &mut self.cut
    }

    fn end_after(&mut self, Prefix { end, .. }: Prefix) {
        self.lexer.cut(end);
        self.at = self.at.min(end);
    }
}
