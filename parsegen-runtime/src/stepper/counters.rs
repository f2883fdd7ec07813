//! The counters of the repetitions that a reading is inside.
//!
//! They belong to a frame, as a function's locals do. A frame with counters is a number above all states, which names
//! the cell that holds its state on top of its counts. So a count makes no states until an input reaches it.

use alloc::vec::Vec;

use super::stacks::Cell;
use super::tasks::{Attempt, Task};
use super::{Stacks, Stepper};
use crate::network::{Count, State};

/// The counts of one frame as a single stack, the innermost on top.
pub(crate) type Counters = Stacks;

pub(crate) const NO_COUNTERS: Counters = Stacks::EMPTY_STACK;

/// Frames with counters are numbered down from the last, so that higher counts tend to sort first. A set of the counts
/// from 1 to `n` then ends in that up to `n - 1`, whose steps are known.
const FIRST_COUNTED: State = 1 << 30;
const LAST_COUNTED: State = (1 << 31) - 1;

/// The bit of a count that has just passed [`Count::Relax`].
const RELAXED: u32 = 1 << 30;

/// How many of its neighbours a frame is compared with. A set that pruning helps stays smaller than this.
const COMPARED: usize = 8;

impl Stepper<'_> {
    /// One number for a state, or an edge, and its counters.
    #[inline(always)]
    pub(crate) fn frame(&mut self, state: State, counters: Counters) -> State {
        if counters.0 == NO_COUNTERS.0 {
            state
        } else {
            Self::frame_of_cell(self.join(state, counters, Stacks::NONE))
        }
    }

    /// The reverse of [`Self::frame`].
    #[inline(always)]
    pub(crate) fn locate(&self, frame: State) -> (State, Counters) {
        match Self::cell_of_frame(frame) {
            Some(cell) => self.parts(cell),
            None => (frame, NO_COUNTERS),
        }
    }

    #[inline(always)]
    pub(super) fn frame_of_cell(cell: Stacks) -> State {
        LAST_COUNTED - cell.0
    }

    /// The cell that holds the state and the counts of `frame`, if it has any.
    #[inline(always)]
    pub(super) fn cell_of_frame(frame: State) -> Option<Stacks> {
        if frame < FIRST_COUNTED { None } else { Some(Stacks(LAST_COUNTED.wrapping_sub(frame))) }
    }

    /// The innermost count, and the counters around it.
    pub(crate) fn innermost(&self, counters: Counters) -> (u32, Counters) {
        let (count, outer) = self.parts(counters);
        (count & !RELAXED, outer)
    }

    fn parts(&self, stack: Stacks) -> (u32, Stacks) {
        let Cell { top, below, .. } = self.cell(stack);
        (top, below)
    }

    pub(crate) fn with_count(&mut self, count: u32, outer: Counters) -> Counters {
        self.join(count, outer, Stacks::NONE)
    }

    /// The counters after `step`, if it passes.
    pub(super) fn count(&mut self, step: Count, counters: Counters) -> Option<Counters> {
        let (count, outer) = self.innermost(counters);
        match step {
            Count::Open => Some(self.with_count(1, counters)),
            Count::Again(bound) => (count < bound).then(|| self.with_count(count + 1, outer)),
            Count::Enough(bound) => (count >= bound).then_some(counters),
            Count::Relax => {
                self.memory.has_relaxed = true;
                Some(self.with_count(count | RELAXED, outer))
            }
            Count::Close => Some(outer),
        }
    }

    /// `stacks` without those that another of no later rank makes needless, by being the same with lower counts.
    ///
    /// In `(x{1,1000})+` any `x` may have been the first of its group. Without this, there is a stack for each.
    pub(super) fn try_prune(&mut self, stacks: Stacks) -> Attempt<Stacks> {
        if stacks.is_bottom() { Ok(stacks) } else { Ok(Stacks(self.recall(Task::Prune, stacks.0, 0)?)) }
    }

    pub(super) fn compute_prune(&mut self, stacks: Stacks) -> Attempt<Stacks> {
        let Cell { top, below, rest, .. } = self.cell(stacks);
        let (own, rest) = ((top, self.try_prune(below)?), self.try_prune(rest)?);
        let (mut kept, mut tail) = (Vec::new(), rest);
        while top >= FIRST_COUNTED && !tail.is_bottom() && kept.len() < COMPARED {
            let other = self.parts(tail);
            if self.covers(other, own)? {
                return Ok(rest);
            } else if !self.covers(own, other)? {
                kept.push(other);
            }
            tail = self.cell(tail).rest;
        }
        Ok(kept.into_iter().rev().chain([own]).fold(tail, |rest, (top, below)| self.join(top, below, rest)))
    }

    /// Whether `one`, a frame and what lies below it, can do all that `other` can.
    fn covers(&mut self, one: (State, Stacks), other: (State, Stacks)) -> Attempt<bool> {
        let [(state, mut ours), (same_state, mut theirs)] = [self.locate(one.0), self.locate(other.0)];
        if state != same_state {
            return Ok(false);
        }
        while ours != theirs {
            let (low, high);
            [(low, ours), (high, theirs)] = [self.parts(ours), self.parts(theirs)];
            if low != high && !(RELAXED <= low && low < high) {
                return Ok(false);
            }
        }
        Ok(self.try_union(one.1, other.1)? == one.1)
    }
}
