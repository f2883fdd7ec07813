//! How large a lexer may be. The limits are counts, so that builds are reproducible.

use model::budget::Budget;
use model::diagnostic::Diagnostic;
use model::lexicon::Rules;
use model::source::Location;

#[derive(Clone, Copy)]
pub struct Limit {
    pub count: usize,
    pub what: &'static str,
}

/// The table has 16 bits for a rule, a keyword and a state.
pub const RULES: Limit = Limit { count: 60_000, what: "rules" };
pub const STATES: Limit = Limit { count: 60_000, what: "states" };
pub const NODES: Limit = Limit { count: 500_000, what: "characters and choices, with repeats written out" };
pub const TRANSITIONS: Limit = Limit { count: 4_000_000, what: "transitions" };
pub const STEPS: Limit = Limit { count: 40_000_000, what: "steps to build" };

/// Fails with the error for the limit that was passed.
pub type Limited<T> = Result<T, Box<Diagnostic>>;

/// The steps that are left, and the place to blame if a limit is passed.
pub struct Limits {
    steps: Budget,
    pub culprit: Location,
}

impl Limits {
    pub fn new(rules: &Rules) -> Limited<Self> {
        let culprit = rules.all.values().next_back().map(|last| last.location).unwrap_or_default();
        let limits = Self { steps: Budget(STEPS.count), culprit };
        limits.check(rules.all.len(), RULES)?;
        Ok(limits)
    }

    pub fn spend(&mut self, steps: usize) -> Limited<()> {
        self.steps.spend(steps).map_err(|_| self.passed(STEPS))
    }

    pub fn check(&self, count: usize, limit: Limit) -> Limited<()> {
        if count <= limit.count { Ok(()) } else { Err(self.passed(limit)) }
    }

    fn passed(&self, limit: Limit) -> Box<Diagnostic> {
        crate::words::too_large(self.culprit, limit.what, limit.count).into()
    }
}
