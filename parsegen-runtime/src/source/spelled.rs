//! The tokens of a grammar without a lexer, where the longest literal is not always the one that parses.

use alloc::vec::Vec;

use super::{Lexed, Lexing, TableScan, Tokens};
use crate::error::{self, Expected, Locator};
use crate::lexer::{Lexer, Table};
use crate::network::Network;
use crate::predict::{Pool, Predictor};
use crate::stepper::{Goal, Stacks, Stepper};
use crate::text::Slice;
use crate::token::{INVALID, Kind, Token};
use crate::{Error, Span};

/// Searches the text before it gives the first token. Past the place where the search has ended, it gives the longest.
pub struct Spelled<'input> {
    longest: Lexed<'input, TableScan>,
    /// The kind and the end of each token that the search has found.
    found: Vec<(Kind, usize)>,
    /// How many tokens it has given, and the end of the latest.
    place: (usize, usize),
    failure: Option<Failure>,
}

/// Why the search has not reached its goal.
enum Failure {
    /// Several ways may get equally far, and the parser knows only one.
    Syntax(Error),
    Limit,
}

impl<'input> Spelled<'input> {
    /// Before the first token of `text`, which is parsed by the network's `entry`. Prediction must not share the `pool`.
    #[must_use]
    pub fn new(
        table: &'input Table<'input>,
        text: impl Into<Slice<'input>>,
        (network, entry, pool): (Network<'_>, usize, &Pool),
        goal: Goal,
    ) -> Self {
        let mut longest = Lexed::new(table, text);
        let (mut lexer, start) = (Lexer::new(table, longest.text()), longest.lexer().start());
        Predictor::new(network, pool).with_stepper(|stepper, _| {
            let stacks = stepper.start_spelling(entry);
            let spelling = stepper.spell(&mut lexer, (stacks, start), goal);
            let dead_ends = &spelling.dead_ends;
            let failure = match dead_ends.last() {
                _ if stepper.is_exhausted() => Some(Failure::Limit),
                Some(&stacks) if !spelling.is_sentence => {
                    let error = stepper.error_at(stacks, start + dead_ends.len() - 1, &mut longest);
                    let is_incomplete = error.span().start == lexer.text().len()
                        || (start..).zip(dead_ends).any(|(at, &stacks)| is_cut(stepper, &lexer, stacks, at));
                    Some(Failure::Syntax(error.with_incomplete(is_incomplete)))
                }
                _ => None,
            };
            Self { longest, found: spelling.tokens, place: (0, start), failure }
        })
    }
}

/// Whether the text from `at` on is the beginning of a literal that `stacks` can consume.
fn is_cut(stepper: &mut Stepper<'_>, lexer: &Lexer<'_>, stacks: Stacks, at: usize) -> bool {
    stacks != Stacks::NONE && {
        let (network, mut lexer) = (stepper.network(), Lexer::new(lexer.table(), lexer.text()));
        lexer.watch();
        lexer.token(at);
        lexer.may_grow(at + 1, &mut |_, kind| {
            stepper.advance(stacks, kind, &mut |it| network.guard(it, None)).is_some()
        })
    }
}

impl<'input> Lexing<'input> for Spelled<'input> {
    fn lexer(&self) -> &Lexer<'input> {
        self.longest.lexer()
    }

    fn first_error(&self) -> Option<&Error> {
        if let Some(Failure::Syntax(error)) = &self.failure { Some(error) } else { None }
    }

    #[inline]
    fn token(&mut self, at: usize) -> (Kind, usize) {
        let (kind, end) = match (self.found.get(self.place.0), &self.failure) {
            (Some(&token), _) => token,
            (None, Some(Failure::Limit)) if at < self.text().len() => (INVALID, self.text().len()),
            (None, _) => self.longest.token(at),
        };
        self.place = (self.place.0 + 1, end);
        (kind, end)
    }
}

impl<'input> Tokens<'input> for Spelled<'input> {
    fn text(&self) -> Slice<'input> {
        self.longest.text()
    }

    #[inline]
    fn pull(&mut self) -> Token {
        let start = self.place.1;
        let (kind, end) = self.token(start);
        Token { kind, span: Span { start, end } }
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        match &self.failure {
            Some(Failure::Limit) => error::too_much_lookahead(self.text(), token.span),
            Some(Failure::Syntax(error)) if error.span().start == token.span.start => error.clone(),
            _ => self.longest.unexpected(token, expected, locator),
        }
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        None
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        let start = (0, self.lexer().start());
        let place = core::mem::replace(&mut self.place, start);
        let result = read(self);
        self.place = place;
        result
    }
}
