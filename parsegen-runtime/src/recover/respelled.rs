//! The tokens of a grammar without a lexer, where the longest literal is not always the one that parses.
//!
//! After each repair the text is searched up to its next error. A repair that is only being tried takes the longest literal
//! that fits.

use alloc::vec::Vec;

use super::course::{Branching, Course, FitsAfter, Place, Progress};
use crate::error::{Expected, Locator};
use crate::lexer::Table;
use crate::lines::Lead;
use crate::stepper::{Goal, Stacks, Stepper, shorter};
use crate::text::Slice;
use crate::token::{Kind, Token};
use crate::{Error, Span};

pub(super) struct Respelled<'input> {
    pub ways: Branching<'input, false>,
    /// For some offsets, in order, the token there on the way that the latest search has found.
    found: Vec<Token>,
}

impl<'input> Respelled<'input> {
    pub fn new(table: &'input Table<'input>, text: Slice<'input>) -> Self {
        Self { ways: Branching::new(table, text), found: Vec::new() }
    }
}

impl Course for Respelled<'_> {
    fn resume(&mut self, place: Place, stacks: Stacks, stepper: &mut Stepper<'_>) {
        let mut start = self.end(place);
        let spelling = stepper.spell(&mut self.ways.lexer, (stacks, start), Goal::Whole);
        let token = |(kind, end): (Kind, usize)| Token {
            kind,
            span: Span { start: core::mem::replace(&mut start, end), end },
        };
        self.found = spelling.tokens.into_iter().map(token).collect();
    }

    fn token(&mut self, place: Place, fits: FitsAfter<'_>) -> (Token, Place) {
        let (start, lexer) = (self.end(place), &mut self.ways.lexer);
        let (kind, end) = lexer.token(start);
        let longest = Token { kind, span: Span { start, end } };
        let found = self.found.binary_search_by_key(&start, |token| token.span.start).ok();
        let all = core::iter::successors(Some(longest), |token| shorter(lexer, start, token.span.end));
        let mut tokens = found.map(|index| self.found[index]).into_iter().chain(all);
        let token = tokens
            .find(|token| fits(Lead::default(), token.kind, Some(lexer.text().get(token.span.range()))));
        let token = token.unwrap_or(longest);
        (token, self.ways.after(place, token))
    }

    fn index(&self, place: Place) -> usize {
        self.ways.index(place)
    }

    fn progress(&self, place: Place) -> Progress {
        self.ways.progress(place)
    }

    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        self.ways.unexpected(place, expected, locator)
    }

    fn is_exhausted(&self) -> bool {
        self.ways.is_exhausted()
    }
}
