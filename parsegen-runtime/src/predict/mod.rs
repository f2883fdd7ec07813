//! Makes the decisions that one token does not settle: kinds of tokens go in, the index of an edge comes out.

mod adaptive;
mod automaton;
mod learn;

pub use self::adaptive::Predictor;
pub use self::automaton::{Target, run_automaton, run_cyclic_automaton};

/// The idle caches of one grammar.
pub type Pool = crate::pool::Pool<adaptive::Cache>;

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
    fn spend(&mut self, cost: u64) -> Result<(), Stuck> {
        self.0 = self.0.checked_sub(cost).ok_or(Stuck::Limit)?;
        Ok(())
    }
}
