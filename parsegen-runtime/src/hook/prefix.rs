//! Parses the beginning of a text with hooks.
//!
//! The stepper measures it as though every predicate held. Where one then fails, no longer beginning than up to there
//! is tried.

use super::private::{Calls, Names, Plan};
use super::run::Session;
use super::scan::scan;
use crate::Error;
use crate::error::{Expected, Locator, too_long};
use crate::leaves::Leaves;
use crate::lexer::Lexer;
use crate::source::Tokens;
use crate::stepper::{Measures, longest_prefix};
use crate::text::Slice;
use crate::token::{INVALID, Token};
use crate::tree::private::{Builder, Outcome};

/// Each attempt reads all the tokens again, and nearly always the second is the last.
const MAX_ATTEMPTS: usize = 16;

/// Where the longest beginning of `text` that parses ends.
///
/// # Errors
///
/// If there is none, or a hook has added an error.
pub fn prefix<'input, G: Names>(
    text: impl Into<Slice<'input>>,
    mut calls: impl Calls<G>,
    mut plan: Plan<'_, 'input>,
    measures: &Measures,
) -> Result<usize, Error> {
    let (output, places) = scan(plan.table, text.into(), &mut calls);
    let leaves = &output.leaves;
    if !Leaves::can_hold(leaves.text) {
        return Err(too_long("a grammar with hooks"));
    }
    let mut session = Session::new(calls, &places, output.tokens, plan.schema);
    let mut barrier = usize::MAX;
    for _ in 0..MAX_ATTEMPTS {
        let prefix = match longest_prefix(
            (plan.network, plan.entry, measures),
            &[],
            &mut Listed { leaves, barrier, pulled: 0 },
        ) {
            Ok(prefix) => prefix,
            Err(error) if barrier == usize::MAX => return Err(error),
            Err(_) => break,
        };
        if let Outcome::Limit(error) =
            session.run(&mut plan, &mut Builder::new(leaves.beginning(prefix.tokens)), true)
        {
            return Err(error);
        }
        match session.failures.first() {
            None => return session.errors().into_iter().next().map_or(Ok(prefix.end), Err),
            Some(failure) if prefix.tokens > 0 => barrier = failure.position.min(prefix.tokens - 1),
            Some(_) => break,
        }
    }
    Err(session.errors().swap_remove(0))
}

/// The tokens of some leaves, of which the one at the `barrier` is invalid.
struct Listed<'a, 'input> {
    leaves: &'a Leaves<'input>,
    barrier: usize,
    pulled: usize,
}

impl<'input> Tokens<'input> for Listed<'_, 'input> {
    fn text(&self) -> Slice<'input> {
        self.leaves.text
    }

    fn pull(&mut self) -> Token {
        let token = self.leaves.token(self.pulled);
        self.pulled += 1;
        if self.pulled > self.barrier { Token { kind: INVALID, ..token } } else { token }
    }

    fn unexpected(&self, _: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        self.leaves.unexpected(self.pulled - 1, locator, expected, None)
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        None
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        self.pulled = 0;
        read(self)
    }
}
