//! Runs the stepper over a whole input: to explain a failure, or to find the longest prefix that is a sentence.
//!
//! The parser cannot explain its own failure. It may have looked ahead and stopped before the faulty token, or
//! have left an option behind that the token could also have continued.

use super::{Stacks, Stepper};
use crate::Span;
use crate::error::{self, Error, Locator};
use crate::lexer::{Flaw, Lexer};
use crate::network::Network;
use crate::token::{END, Kind, Token};

/// The work allowed for any input, and for each token. A deterministic grammar needs at most a few steps for
/// each frame that a token pushes or pops, and only in a stack that it has not seen before.
const BASE_WORK: u64 = 1 << 21;
const WORK_PER_TOKEN: u64 = 128;

/// What a guard said during a parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardOutcome {
    /// Where the next token started.
    pub at: usize,
    /// The number of the guard's alternative.
    pub guard: u32,
    /// Whether it held.
    pub held: bool,
}

impl GuardOutcome {
    /// The outcome of `guard` among those before one token, unless it has none or both.
    pub(crate) fn find(outcomes: &[Self], guard: u32) -> Option<bool> {
        let mut all = outcomes.iter().filter(|outcome| outcome.guard == guard);
        let first = all.next()?.held;
        all.all(|outcome| outcome.held == first).then_some(first)
    }
}

/// The longest prefix of an input that is a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prefix {
    /// How many tokens it has.
    pub tokens: usize,
    /// Where the last of them ends.
    pub end: usize,
}

/// The error in the text of a fresh `lexer`, on which the parser of `entry` failed after `log`.
#[cold]
pub fn replay_text(network: Network<'_>, entry: usize, lexer: &mut Lexer<'_>, log: &[GuardOutcome]) -> Error {
    let mut walk = Walk::new(network, entry, lexer.text(), log);
    let token = walk.until_stuck(&mut unskipped(lexer), false);
    walk.error(token, lexer.flaw(token.span.start))
}

/// The error in `tokens`, on which the parser of `entry` failed after `log`.
#[cold]
pub fn replay(
    network: Network<'_>,
    entry: usize,
    text: &str,
    tokens: &mut dyn Iterator<Item = Token>,
    log: &[GuardOutcome],
) -> Error {
    let mut walk = Walk::new(network, entry, text, log);
    let token = walk.until_stuck(tokens, false);
    walk.error(token, Flaw::Unrecognized)
}

/// The longest sentence at the start of the text of a fresh `lexer`.
///
/// # Errors
///
/// If there is none, the error of the whole text.
pub fn prefix_of_text(network: Network<'_>, entry: usize, lexer: &mut Lexer<'_>) -> Result<Prefix, Error> {
    let mut walk = Walk::new(network, entry, lexer.text(), &[]);
    let token = walk.until_stuck(&mut unskipped(lexer), true);
    walk.prefix(token, lexer.flaw(token.span.start))
}

/// The longest sentence at the start of `tokens`.
///
/// # Errors
///
/// If there is none, the error of the whole input.
pub fn prefix(
    network: Network<'_>,
    entry: usize,
    text: &str,
    tokens: &mut dyn Iterator<Item = Token>,
) -> Result<Prefix, Error> {
    let mut walk = Walk::new(network, entry, text, &[]);
    let token = walk.until_stuck(tokens, true);
    walk.prefix(token, Flaw::Unrecognized)
}

fn unskipped(lexer: &mut Lexer<'_>) -> impl Iterator<Item = Token> {
    let mut at = lexer.start();
    core::iter::from_fn(move || {
        let start = lexer.skip(at);
        let (kind, end) = lexer.token(start);
        at = end;
        Some(Token { kind, span: Span { start, end } })
    })
}

struct Walk<'a> {
    stepper: Stepper<'a>,
    stacks: Stacks,
    text: &'a str,
    /// The outcomes before the next token, and those after it.
    current: &'a [GuardOutcome],
    later: &'a [GuardOutcome],
    longest: Option<Prefix>,
}

impl<'a> Walk<'a> {
    fn new(network: Network<'a>, entry: usize, text: &'a str, log: &'a [GuardOutcome]) -> Self {
        let mut stepper = Stepper::new(network);
        Self { stacks: stepper.start(entry), stepper, text, current: &[], later: log, longest: None }
    }

    /// Consumes tokens, and gives the one that it cannot consume, or the end.
    fn until_stuck(&mut self, tokens: &mut dyn Iterator<Item = Token>, notes_sentences: bool) -> Token {
        let end = Token { kind: END, span: Span { start: self.text.len(), end: self.text.len() } };
        let mut consumed = Prefix { tokens: 0, end: 0 };
        // Only a guard that prediction could not run makes the parser fail on a sentence. Blame that guard.
        let blamed = self.later.last().filter(|outcome| !outcome.held).map(|outcome| outcome.at);
        let mut at_blamed = None;
        loop {
            let token = tokens.next().unwrap_or(end);
            self.stepper.set_work_limit(BASE_WORK + WORK_PER_TOKEN * consumed.tokens as u64);
            let count = self.later.iter().take_while(|outcome| outcome.at <= token.span.start).count();
            (self.current, self.later) = self.later.split_at(count);
            if blamed == Some(token.span.start) {
                at_blamed = Some(token);
            }
            if notes_sentences && self.advance(END).is_some() {
                self.longest = Some(consumed);
            }
            let Some(after) = self.advance(token.kind) else { return token };
            if token.kind == END {
                self.stacks = Stacks::NONE;
                return at_blamed.unwrap_or(token);
            }
            self.stacks = after;
            consumed = Prefix { tokens: consumed.tokens + 1, end: token.span.end };
        }
    }

    fn advance(&mut self, kind: Kind) -> Option<Stacks> {
        self.stepper.advance(self.stacks, kind, &mut |guard| GuardOutcome::find(self.current, guard))
    }

    fn prefix(self, token: Token, flaw: Flaw) -> Result<Prefix, Error> {
        self.longest.filter(|_| !self.stepper.is_exhausted()).ok_or_else(|| self.error(token, flaw))
    }

    fn error(mut self, token: Token, flaw: Flaw) -> Error {
        let expected =
            self.stepper.expected_names(self.stacks, &mut |guard| GuardOutcome::find(self.current, guard));
        if self.stepper.is_exhausted() {
            return error::too_much_lookahead(self.text, token.span);
        }
        Locator::new(self.text).unexpected(token, flaw, expected.into_iter())
    }
}
