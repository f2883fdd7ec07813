//! The spans that actions see.

use super::{Parser, Source};
use crate::Span;
use crate::token::Kind;

/// Where a span starts. A plain offset serves a grammar whose actions see no empty span.
#[derive(Clone, Copy)]
pub struct Start {
    token: usize,
    if_empty: usize,
}

impl From<usize> for Start {
    #[inline(always)]
    fn from(token: usize) -> Self {
        Self { token, if_empty: token }
    }
}

/// From the start of a first token to the end of a last. With no token between, the end is the earlier.
#[cfg_attr(not(debug_assertions), inline(always))]
#[must_use]
pub fn span(start: impl Into<Start>, end: usize) -> Span {
    let Start { token, if_empty } = start.into();
    if end < token { Span { start: if_empty, end: if_empty } } else { Span { start: token, end } }
}

impl<'input, I: Source<'input>, A> Parser<I, A> {
    /// Makes an empty span lie at the start of the next token, instead of at the end of the last.
    #[inline]
    pub fn anchor(&mut self) {
        self.anchor = self.input.start();
    }

    /// The start of a span that may be empty.
    #[inline]
    pub fn anchored_start(&self) -> Start {
        let (token, last_end) = (self.input.start(), self.input.end());
        Start { token, if_empty: if self.anchor == token || last_end == 0 { token } else { last_end } }
    }

    /// The kind of the next token.
    #[inline]
    pub fn peek(&mut self) -> Kind {
        self.input.peek(0).0
    }
}
