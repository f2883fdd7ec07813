//! Makes the decisions that one token does not settle: kinds of tokens go in, the index of an edge comes out.

mod adaptive;
mod automaton;
mod learn;

pub use self::adaptive::Predictor;
pub use self::automaton::{GUARD_ROW, Target, run_automaton, run_far_automaton};
use crate::token::Kind;

/// The idle caches of one grammar.
pub type Pool = crate::pool::Pool<adaptive::Cache>;

/// The tokens from a decision on.
pub trait Ahead {
    /// Reads one more. After the last, the end of the input comes for ever.
    fn read(&mut self) -> Kind;

    /// Whether a guard holds before the token that was read last, if that can be told.
    fn guard(&mut self, guard: u32) -> Option<bool>;

    /// Notes that the guards still to come may stand after an action, so that what they said earlier is void.
    fn leave_decision(&mut self) {}
}

/// Why lookahead names no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuck {
    /// No edge can parse the input.
    Syntax,
    /// The [`Budget`] is spent.
    Limit,
}

/// How much unbounded lookahead a parse may still do. Reading a token or a frame of the stack costs 1.
#[derive(Clone, Copy, Debug)]
pub struct Budget(u64);

impl Budget {
    const BASE: u64 = 1 << 26;
    const PER_BYTE: u64 = 256;
    /// What a step of the stepper costs. It takes memory as well as time.
    const STEP: u64 = 32;

    /// The budget for an input of this length.
    #[inline]
    #[must_use]
    pub const fn for_input(bytes: usize) -> Self {
        Self(Self::BASE + Self::PER_BYTE * bytes as u64)
    }

    #[inline(always)]
    pub(crate) fn spend(&mut self, cost: u64) -> Result<(), Stuck> {
        self.0 = self.0.checked_sub(cost).ok_or(Stuck::Limit)?;
        Ok(())
    }
}
