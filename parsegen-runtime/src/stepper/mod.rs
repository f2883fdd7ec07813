//! Walks a [`Network`] over all viable stacks at once.
//!
//! Error messages, prefixes, recovery, adaptive prediction and the generator's lookahead automata all rest on
//! it. Every operation is memoized, so a deterministic grammar takes linear time however its input nests.

mod advance;
mod counters;
mod expected;
mod forget;
mod incomplete;
mod next;
mod prefix;
mod recent;
mod replay;
mod spelling;
mod split;
mod stacks;
mod summary;
mod tasks;
#[cfg(test)]
mod tests;
mod visits;

use alloc::vec::Vec;

pub use self::advance::Advanced;
use self::counters::Counters;
pub(crate) use self::counters::NO_COUNTERS;
pub(crate) use self::incomplete::judged;
use self::next::Assumption;
pub(crate) use self::prefix::Remeasure;
pub use self::prefix::{Measures, Prefix, longest_prefix};
use self::recent::Recent;
pub(crate) use self::replay::{Position, replay};
pub use self::spelling::Goal;
pub(crate) use self::spelling::shorter;
use self::stacks::Cell;
pub use self::stacks::Stacks;
use crate::memo::Memo;
use crate::network::{ACCEPT, Network};
use crate::token::Kind;

/// Tells whether a guard holds before the next token. If that is not known, it may both hold and fail.
pub type Outcomes<'a> = &'a mut dyn FnMut(u32) -> Option<bool>;

/// All that a stepper has worked out. It stays true for its network.
#[derive(Debug, Default)]
pub struct Memory {
    cells: Vec<Cell>,
    assumptions: Vec<Assumption>,
    /// The number of each cell, and the result of each task.
    table: Memo,
    /// Whether some frame has a count that pruning can compare.
    has_relaxed: bool,
    recent: Recent,
}

impl Memory {
    pub(crate) fn bytes(&self) -> usize {
        self.table.bytes() + size_of_val(&self.cells[..])
    }
}

/// Makes and moves sets of stacks.
pub struct Stepper<'a> {
    network: Network<'a>,
    pub(crate) memory: Memory,
    work: u64,
    work_limit: u64,
    /// How many tasks are running.
    depth: u32,
    /// Whether the end may be only that of a prefix, so that `EOF` asks the guard [`next::AT_END`].
    doubts_end: bool,
}

impl<'a> Stepper<'a> {
    /// A stepper with no limit on its work.
    #[must_use]
    pub fn new(network: Network<'a>) -> Self {
        Self {
            network,
            memory: Memory::default(),
            work: 0,
            work_limit: u64::MAX,
            depth: 0,
            doubts_end: false,
        }
    }

    /// The network that it walks.
    #[must_use]
    pub fn network(&self) -> Network<'a> {
        self.network
    }

    /// The one stack at the start of the public rule with this index.
    pub fn start(&mut self, entry: usize) -> Stacks {
        let bottom = self.push(ACCEPT, Stacks::EMPTY_STACK);
        self.push(self.network.entry(entry), bottom)
    }

    /// The stacks after a token, if any can consume it. Only a whole sentence consumes the end of the input.
    pub fn advance(&mut self, stacks: Stacks, kind: Kind, guards: Outcomes<'_>) -> Option<Stacks> {
        Some(self.step(stacks, kind, guards).stacks).filter(|&after| after != Stacks::NONE)
    }

    /// The tokens that `stacks` can consume, with the end of the input last.
    pub fn expected(&mut self, stacks: Stacks, guards: Outcomes<'_>) -> Vec<Kind> {
        let mut expected = Vec::new();
        let tokens = self.network.tokens();
        for kind in 1..=tokens {
            if self.advance(stacks, kind % tokens, guards).is_some() {
                expected.push(kind % tokens);
            }
        }
        expected
    }

    /// How many results it has had to compute. Its time and memory are in proportion.
    #[must_use]
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Once [`Self::work`] passes `limit`, whatever is not known yet gives no stacks.
    pub fn set_work_limit(&mut self, limit: u64) {
        self.work_limit = limit;
    }

    /// Whether the limit is passed, so that recent results may lack stacks.
    #[must_use]
    pub fn is_exhausted(&self) -> bool {
        self.work > self.work_limit
    }
}
