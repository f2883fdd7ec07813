//! The input of a parser that reads each token of a text once.

use alloc::collections::VecDeque;
use core::marker::PhantomData;

use super::input::{Buffered, Input, Scan, Source};
use super::prefix::{Cut, Lexed};
use crate::lexer::{Lexer, Table};
use crate::network::Network;
use crate::stepper::{GuardOutcome, Prefix, replay_text};
use crate::token::{END, Kind, Token};
use crate::{Error, Span};

/// The next token, and those that lookahead has read beyond it.
pub struct Stream<'input, S> {
    lexer: Lexer<'input>,
    next: Token,
    later: VecDeque<Token>,
    /// The end of the latest token that was read.
    read_to: usize,
    last_end: usize,
    cut: Option<Cut<'input>>,
    scan: PhantomData<S>,
}

impl<'input, S: Scan> Stream<'input, S> {
    /// At the first token of `text`.
    #[must_use]
    pub fn new(table: &'input Table<'input>, text: &'input str) -> Self {
        Self::at_start(Lexer::new(table, text), None)
    }

    /// At the first token of `prefix`, and with nothing after its last.
    #[must_use]
    pub fn of_prefix(table: &'input Table<'input>, text: &'input str, prefix: Prefix) -> Self {
        let mut lexer = Lexer::new(table, text);
        lexer.cut(prefix.end, prefix.empty_tokens);
        Self::at_start(lexer, Some(Cut::new(prefix)))
    }

    fn at_start(lexer: Lexer<'input>, cut: Option<Cut<'input>>) -> Self {
        let (read_to, next) = (lexer.start(), Token { kind: END, span: Span::default() });
        let mut stream =
            Self { lexer, next, later: VecDeque::new(), read_to, last_end: 0, cut, scan: PhantomData };
        stream.bump();
        stream
    }

    #[inline]
    fn read(&mut self) -> Token {
        let start = S::skip(&mut self.lexer, self.read_to);
        let (kind, end) = S::token(&mut self.lexer, start);
        self.read_to = end;
        Token { kind, span: Span { start, end } }
    }
}

impl<'input, S: Scan> Input<'input> for Stream<'input, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&self) -> &'input str {
        self.lexer.text()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_span(&mut self) -> Span {
        self.next.span
    }

    fn beyond(&self) -> &'input str {
        Cut::beyond(self.cut.as_ref(), &self.lexer)
    }

    #[inline]
    fn position(&self) -> usize {
        self.next.span.start
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        let Some(index) = distance.checked_sub(1) else { return (self.next.kind, 1) };
        if index == self.later.len() {
            let token = self.read();
            self.later.push_back(token);
        }
        (self.later[index].kind, distance + 1)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        Some(distance.checked_sub(1).map_or(self.next, |index| self.later[index]).span)
    }
}

impl<'input, S: Scan> Buffered<'input> for Stream<'input, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn kind(&self) -> Kind {
        self.next.kind
    }

    #[inline(never)]
    fn bump(&mut self) {
        self.last_end = self.next.span.end;
        self.next = self.later.pop_front().unwrap_or_else(|| self.read());
    }
}

impl<'input, S: Scan> Source<'input> for Stream<'input, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(&self) -> usize {
        self.next.span.start
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(&self) -> usize {
        self.last_end
    }

    fn is_at_end(&self) -> bool {
        self.next.kind == END
    }

    fn replay(&mut self, network: Network<'_>, entry: usize, guards: &[GuardOutcome]) -> Error {
        replay_text(network, entry, &mut self.lexer.restarted(), guards)
    }
}

impl<'input, S: Scan> Lexed<'input> for Stream<'input, S> {
    #[inline]
    fn parts(&mut self) -> (&Lexer<'input>, Option<&mut Cut<'input>>) {
        (&self.lexer, self.cut.as_mut())
    }

    fn end_after(&mut self, Prefix { end, .. }: Prefix) {
        self.lexer.cut(end, 0);
        self.read_to = self.read_to.min(end);
        for token in self.later.iter_mut().chain([&mut self.next]).filter(|token| token.span.start >= end) {
            *token = Token { kind: END, span: Span { start: end, end } };
        }
    }
}
