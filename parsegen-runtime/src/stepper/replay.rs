//! Runs the stepper over a whole input to explain a failure.
//!
//! The parser cannot explain its own failure. It may have looked ahead and stopped before the faulty token, or
//! have left an option behind that the token could also have continued.

use super::{Outcomes, Stacks, Stepper};
use crate::error::{self, Error, Locator};
use crate::network::Network;
use crate::source::Tokens;
use crate::text::Slice;
use crate::token::{END, Kind, Token};

/// The work allowed for any input, and for each token. A deterministic grammar needs at most a few steps for
/// each frame that a token pushes or pops, and only in a stack that it has not seen before.
const BASE_WORK: u64 = 1 << 21;
const WORK_PER_TOKEN: u64 = 128;

/// What a guard that reads `state` said during a parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardOutcome {
    /// The input's position.
    pub at: usize,
    /// The number of the guard's alternative.
    pub guard: u32,
    /// Whether it held.
    pub held: bool,
    /// Whether it looked at the token. If not, it would have said the same before any other.
    pub reads_next: bool,
}

impl GuardOutcome {
    /// The outcome of `guard` among those before one token, unless it has none or both.
    pub(crate) fn find(outcomes: &[Self], guard: u32) -> Option<bool> {
        let mut all = outcomes.iter().filter(|outcome| outcome.guard == guard);
        let first = all.next()?.held;
        all.all(|outcome| outcome.held == first).then_some(first)
    }
}

/// The position that a parser's input has when the token with this index is next.
pub type Position = fn(usize, Token) -> usize;

/// The error in `tokens`, on which the parser of `entry` failed after `log`.
#[cold]
pub fn replay(
    network: Network<'_>,
    entry: usize,
    tokens: &mut dyn Tokens<'_>,
    position: Position,
    log: &[GuardOutcome],
) -> Error {
    let mut walk = Walk::new(network, entry, tokens.text());
    let (token, outcomes) = walk.until_stuck(tokens, position, log);
    walk.error(token, outcomes, tokens)
}

/// A stepper on its way through a text.
pub(super) struct Walk<'a> {
    pub stepper: Stepper<'a>,
    pub stacks: Stacks,
    pub text: Slice<'a>,
    work_limit: u64,
}

impl<'a> Walk<'a> {
    pub fn new(network: Network<'a>, entry: usize, text: Slice<'a>) -> Self {
        let mut stepper = Stepper::new(network);
        stepper.set_work_limit(BASE_WORK);
        Self { stacks: stepper.start(entry), stepper, text, work_limit: BASE_WORK }
    }

    /// Moves over a token, if it fits.
    pub fn consume(&mut self, kind: Kind, guards: Outcomes<'_>) -> bool {
        let after = self.stepper.advance(self.stacks, kind, guards);
        let Some(after) = after.filter(|_| !self.stepper.is_exhausted()) else { return false };
        self.stacks = after;
        self.work_limit += WORK_PER_TOKEN;
        self.stepper.set_work_limit(self.work_limit);
        true
    }

    /// Consumes tokens, and gives the one that it cannot consume, with the outcomes of the guards before it.
    fn until_stuck<'log>(
        &mut self,
        tokens: &mut dyn Tokens<'_>,
        position: Position,
        mut log: &'log [GuardOutcome],
    ) -> (Token, &'log [GuardOutcome]) {
        let (mut index, mut blamed) = (0, (Stacks::NONE, (Token::end(self.text.len()), &log[..0])));
        loop {
            let token = tokens.pull();
            let position = if token.kind == END { usize::MAX } else { position(index, token) };
            index += 1;
            let outcomes;
            (outcomes, log) = log.split_at(log.iter().take_while(|outcome| outcome.at <= position).count());
            // Only a guard that prediction could not run makes the parser fail on a sentence. Blame that guard.
            if log.is_empty() && outcomes.last().is_some_and(|last| !last.held) {
                blamed = (self.stacks, (token, outcomes));
            }
            let (network, text) = (self.stepper.network, self.text);
            let guards = &mut |guard| {
                let next = text.get(token.span.range());
                network.guard(guard, Some(next)).or_else(|| GuardOutcome::find(outcomes, guard))
            };
            if !self.consume(token.kind, guards) {
                return (token, outcomes);
            }
            if token.kind == END {
                self.stacks = blamed.0;
                return blamed.1;
            }
        }
    }

    /// The error at `token`, before which the guards had these `outcomes`. It came from `tokens`.
    pub fn error(mut self, token: Token, outcomes: &[GuardOutcome], tokens: &dyn Tokens<'_>) -> Error {
        let guards = &mut |guard| {
            let is_general = outcomes.iter().any(|outcome| outcome.guard == guard && !outcome.reads_next);
            GuardOutcome::find(outcomes, guard).filter(|_| is_general)
        };
        let text = self.text.get(token.span.range());
        let expected = self.stepper.expected_instead(self.stacks, token.kind, text, guards);
        if self.stepper.is_exhausted() {
            return error::too_much_lookahead(self.text, token.span);
        }
        tokens.unexpected(token, &expected, &mut Locator::new(self.text))
    }
}
