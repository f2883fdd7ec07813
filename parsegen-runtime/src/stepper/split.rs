//! Finds a part that lies at the bottom of every stack of a set: `{a c, b c}` is `{a, b}` on top of `{c}`.

use alloc::vec;

use super::stacks::Cell;
use super::tasks::{Attempt, Task};
use super::{Stacks, Stepper};

/// How far down it looks. Finding nothing only costs prediction some sharing.
const MAX_VISITS: u32 = 1024;

impl Stepper<'_> {
    /// The smallest upper part and the lower part that graft to `stacks`, where the lower part must consume a
    /// token before it can return. So it plays no role until the upper part has ended.
    pub(crate) fn split(&mut self, stacks: Stacks) -> Option<(Stacks, Stacks)> {
        // A set is younger than those below it, so visiting the youngest first sweeps down all paths together.
        let mut frontier = vec![stacks];
        for visits in 0..MAX_VISITS {
            let lower = frontier.pop().filter(|&lower| !self.has_empty_stack(lower))?;
            self.work += u64::from(visits % 8 == 7);
            if visits > 0
                && frontier.is_empty()
                && self.frames(lower).all(|(top, _)| !self.network.may_return(self.locate(top).0))
            {
                return Some((self.finish(&|stepper| stepper.try_cut(stacks, lower)), lower));
            }
            for (_, below) in self.frames(lower) {
                if let Err(place) = frontier.binary_search(&below) {
                    frontier.insert(place, below);
                }
            }
        }
        None
    }

    fn try_cut(&mut self, stacks: Stacks, lower: Stacks) -> Attempt<Stacks> {
        if stacks == Stacks::NONE {
            Ok(stacks)
        } else {
            Ok(Stacks(self.recall(Task::Cut, stacks.0, lower.0)?))
        }
    }

    pub(super) fn compute_cut(&mut self, stacks: Stacks, lower: Stacks) -> Attempt<Stacks> {
        let Cell { top, below, rest, .. } = self.cell(stacks);
        let below = if below == lower { Stacks::EMPTY_STACK } else { self.try_cut(below, lower)? };
        let rest = self.try_cut(rest, lower)?;
        Ok(self.join(top, below, rest))
    }
}
