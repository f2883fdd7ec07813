//! The input of a parser that pulls each token once.

use alloc::collections::VecDeque;

use super::input::{Buffered, Input, Source};
use super::prefix::{Cut, Prefixed};
use crate::Span;
use crate::source::{Supplied, Tokens};
use crate::stepper::Prefix;
use crate::text::Slice;
use crate::token::{END, Kind, Token};

/// The next token of `T`, and those that lookahead has read beyond it.
pub struct Stream<'input, T> {
    tokens: T,
    /// Up to the cut.
    text: Slice<'input>,
    /// How many more tokens may be pulled before the cut.
    left: usize,
    consumed: usize,
    next: Token,
    later: VecDeque<Token>,
    last_end: usize,
    cut: Option<Cut<'input>>,
}

impl<'input, T: Tokens<'input>> Stream<'input, T> {
    /// At the first of `tokens`.
    #[must_use]
    pub fn new(tokens: T) -> Self {
        Self::at_start(tokens.text(), tokens, usize::MAX, None)
    }

    /// At the first token of `prefix`, and with nothing after its last.
    #[must_use]
    pub fn of_prefix(tokens: T, prefix: Prefix) -> Self {
        let whole = tokens.text();
        Self::at_start(whole.get(0..prefix.end), tokens, prefix.tokens, Some(Cut::new(whole, prefix)))
    }

    fn at_start(text: Slice<'input>, tokens: T, left: usize, cut: Option<Cut<'input>>) -> Self {
        let (next, later) = (Token::end(0), VecDeque::new());
        let mut stream = Self { tokens, text, left, consumed: 0, next, later, last_end: 0, cut };
        stream.bump();
        stream.consumed = 0;
        stream
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pull(&mut self) -> Token {
        let Some(left) = self.left.checked_sub(1) else { return Token::end(self.text.len()) };
        self.left = left;
        self.tokens.pull()
    }

    #[inline(never)]
    fn read_ahead(&mut self) {
        let token = self.pull();
        self.later.push_back(token);
    }
}

impl<'input, T> Stream<'input, Supplied<'_, 'input, T>> {
    /// The user's token that was consumed last, for its action.
    #[inline]
    pub fn take(&mut self) -> Option<T> {
        self.tokens.take(self.consumed - 1)
    }
}

impl<'input, T: Tokens<'input>> Input<'input> for Stream<'input, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&self) -> Slice<'input> {
        self.text
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_span(&mut self) -> Span {
        self.next.span
    }

    fn beyond(&self) -> Slice<'input> {
        self.cut.as_ref().map(Cut::beyond).unwrap_or_default()
    }

    #[inline]
    fn position(&self) -> usize {
        self.consumed
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        let Some(index) = distance.checked_sub(1) else { return (self.next.kind, 1) };
        if index == self.later.len() {
            self.read_ahead();
        }
        (self.later[index].kind, distance + 1)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        Some(distance.checked_sub(1).map_or(self.next, |index| self.later[index]).span)
    }
}

impl<'input, T: Tokens<'input>> Buffered<'input> for Stream<'input, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn kind(&self) -> Kind {
        self.next.kind
    }

    #[inline(never)]
    fn bump(&mut self) {
        (self.last_end, self.consumed) = (self.next.span.end, self.consumed + 1);
        self.next = if let Some(token) = self.later.pop_front() { token } else { self.pull() };
    }
}

impl<'input, T: Tokens<'input>> Source<'input> for Stream<'input, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(&self) -> usize {
        self.next.span.start
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(&self) -> usize {
        self.last_end
    }

    fn length(&self) -> usize {
        self.cut.as_ref().map_or_else(|| self.tokens.length(), |_| self.text.len())
    }

    fn is_at_end(&self) -> bool {
        self.next.kind == END
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        self.tokens.again(read)
    }

    fn position_of(index: usize, _: Token) -> usize {
        index
    }
}

impl<'input, T: Tokens<'input>> Prefixed<'input> for Stream<'input, T> {
    #[inline]
    fn cut(&mut self) -> &mut Option<Cut<'input>> {
        &mut self.cut
    }

    fn end_after(&mut self, Prefix { end, tokens, .. }: Prefix) {
        let kept = tokens - self.consumed;
        (self.text, self.left) = (self.text.get(0..end), kept.saturating_sub(1 + self.later.len()));
        [&mut self.next].into_iter().chain(&mut self.later).skip(kept).for_each(|it| *it = Token::end(end));
    }
}
