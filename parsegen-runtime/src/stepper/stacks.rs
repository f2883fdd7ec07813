//! Sets of stacks, and their algebra.
//!
//! A set is a list of cells sorted by state: the stacks with that state on top, then the rest of the set.
//! Cells are hash-consed, so equal sets are the same number, and a set of exponentially many stacks is a
//! small graph. It is the structure of a zero-suppressed decision diagram, with sequences for sets.
//!
//! Every stack has a rank, which is 0 except in prediction, where it tells the edges of a decision apart. It is
//! kept at the bottom, so that the frames above are shared. A set holds a stack only at its lowest rank.

use super::Stepper;
use super::tasks::{Attempt, Task};
use crate::memo::Memo;
use crate::network::{RETURN, State};

/// A set of stacks of states, valid in the stepper that made it. The top of a stack is where a parse stands,
/// and below it are the states to return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stacks(pub(crate) u32);

impl Stacks {
    /// No stack at all.
    pub const NONE: Self = Self(0);
    /// The one stack that has no frames. It stands for whatever lies below the frames that are known.
    pub const EMPTY_STACK: Self = Self::empty_stack(0);

    pub(crate) const fn empty_stack(rank: u32) -> Self {
        Self(rank + 1)
    }

    /// Whether it has no cells: it is an empty stack of some rank, or none.
    #[inline(always)]
    pub(super) fn is_bottom(self) -> bool {
        self.0 < FIRST_CELL
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub top: State,
    pub below: Stacks,
    pub rest: Stacks,
    /// The empty stack of the rank that all its stacks have, or none if they differ.
    sole_bottom: Stacks,
}

/// The sets without a cell sort after every state.
const NO_CELL: Cell =
    Cell { top: State::MAX, below: Stacks::NONE, rest: Stacks::NONE, sole_bottom: Stacks::NONE };
pub(super) const FIRST_CELL: u32 = 1 << 24;

impl Stepper<'_> {
    /// Each state that is on top of a stack, in order, with all that lies below it.
    pub fn frames(&self, mut stacks: Stacks) -> impl Iterator<Item = (State, Stacks)> {
        core::iter::from_fn(move || {
            let Cell { top, below, rest, .. } = self.cell(stacks);
            stacks = rest;
            (top != NO_CELL.top).then_some((top, below))
        })
    }

    /// Whether one of the stacks has no frames.
    #[must_use]
    pub fn has_empty_stack(&self, mut stacks: Stacks) -> bool {
        while !stacks.is_bottom() {
            stacks = self.cell(stacks).rest;
        }
        stacks != Stacks::NONE
    }

    /// Whether one of the stacks has more than so many frames.
    pub(crate) fn is_higher(&self, stacks: Stacks, frames: usize) -> bool {
        let (mut level, mut seen) = (alloc::vec![stacks], Memo::default());
        for depth in 0..=frames as u32 {
            let below = level.iter().flat_map(|&stacks| self.frames(stacks)).map(|(_, below)| below);
            level = below.filter(|below| seen.add([below.0, depth, 0])).collect();
        }
        !level.is_empty()
    }

    /// The rank of the stacks, if there are some and all have the same.
    pub(crate) fn sole_rank(&self, stacks: Stacks) -> Option<u32> {
        self.sole_bottom(stacks).0.checked_sub(1)
    }

    #[inline(always)]
    fn sole_bottom(&self, stacks: Stacks) -> Stacks {
        if stacks.is_bottom() { stacks } else { self.cell(stacks).sole_bottom }
    }

    /// Puts `state` on top of every stack.
    pub fn push(&mut self, state: State, below: Stacks) -> Stacks {
        if state == RETURN { below } else { self.join(state, below, Stacks::NONE) }
    }

    /// The stacks that are in either set.
    pub fn union(&mut self, one: Stacks, other: Stacks) -> Stacks {
        self.finish(&|stepper| stepper.try_union(one, other))
    }

    /// The stacks of `kept` that are not in `removed`. Neither may have ranks.
    pub fn difference(&mut self, kept: Stacks, removed: Stacks) -> Stacks {
        self.finish(&|stepper| stepper.try_difference(kept, removed))
    }

    /// Every stack of `upper` on top of every stack of `lower`. Only one of the two may have ranks.
    pub fn graft(&mut self, upper: Stacks, lower: Stacks) -> Stacks {
        self.finish(&|stepper| stepper.try_graft(upper, lower))
    }

    #[inline(always)]
    pub(super) fn cell(&self, stacks: Stacks) -> Cell {
        let cells: &[Cell] = &self.memory.cells;
        if stacks.0 < FIRST_CELL { NO_CELL } else { cells[(stacks.0 - FIRST_CELL) as usize] }
    }

    /// `top` on each of `below`, and `rest`, whose tops must all be greater.
    pub(super) fn join(&mut self, top: State, below: Stacks, rest: Stacks) -> Stacks {
        if below.0 == Stacks::NONE.0 {
            return rest;
        }
        let key = [top, below.0, rest.0];
        if let Some(known) = self.memory.table.get(key) {
            return Stacks(known);
        }
        let id = self.memory.cells.len() as u32 + FIRST_CELL;
        let bottom = self.sole_bottom(below);
        let is_sole = rest.0 == Stacks::NONE.0 || self.sole_bottom(rest).0 == bottom.0;
        self.memory.cells.push(Cell {
            top,
            below,
            rest,
            sole_bottom: if is_sole { bottom } else { Stacks::NONE },
        });
        self.memory.table.insert(key, id);
        Stacks(id)
    }

    pub(super) fn try_union(&mut self, one: Stacks, other: Stacks) -> Attempt<Stacks> {
        let (low, high) = if one.0 < other.0 { (one, other) } else { (other, one) };
        if low.0 == Stacks::NONE.0 || low.0 == high.0 {
            return Ok(high);
        }
        if high.is_bottom() {
            return Ok(low);
        }
        Ok(Stacks(self.recall(Task::Union, low.0, high.0)?))
    }

    pub(super) fn compute_union(&mut self, one: Stacks, other: Stacks) -> Attempt<Stacks> {
        let (left, right) = (self.cell(one), self.cell(other));
        let (top, below, rest) = if left.top < right.top {
            (left.top, left.below, self.try_union(left.rest, other)?)
        } else if left.top > right.top {
            (right.top, right.below, self.try_union(one, right.rest)?)
        } else {
            (left.top, self.try_union(left.below, right.below)?, self.try_union(left.rest, right.rest)?)
        };
        Ok(self.join(top, below, rest))
    }

    fn try_difference(&mut self, kept: Stacks, mut removed: Stacks) -> Attempt<Stacks> {
        if kept.0 == Stacks::NONE.0 {
            return Ok(kept);
        }
        let top = self.cell(kept).top;
        while self.cell(removed).top < top {
            removed = self.cell(removed).rest;
        }
        match removed {
            Stacks::NONE => Ok(kept),
            _ if removed.0 == kept.0 => Ok(Stacks::NONE),
            _ => Ok(Stacks(self.recall(Task::Difference, kept.0, removed.0)?)),
        }
    }

    /// No top of `removed` is less than the first of `kept`.
    pub(super) fn compute_difference(&mut self, kept: Stacks, removed: Stacks) -> Attempt<Stacks> {
        let (Cell { top, mut below, rest, .. }, rival) = (self.cell(kept), self.cell(removed));
        if rival.top == top {
            below = self.try_difference(below, rival.below)?;
        }
        let rest = self.try_difference(rest, removed)?;
        Ok(self.join(top, below, rest))
    }

    pub(super) fn try_graft(&mut self, upper: Stacks, lower: Stacks) -> Attempt<Stacks> {
        match (upper, lower) {
            (Stacks::NONE, _) | (_, Stacks::EMPTY_STACK) => Ok(upper),
            (Stacks::EMPTY_STACK, _) | (_, Stacks::NONE) => Ok(lower),
            _ if upper.is_bottom() => Ok(Stacks(self.recall(Task::Graft, lower.0, upper.0)?)),
            _ => Ok(Stacks(self.recall(Task::Graft, upper.0, lower.0)?)),
        }
    }

    pub(super) fn compute_graft(&mut self, upper: Stacks, lower: Stacks) -> Attempt<Stacks> {
        let Cell { top, below, rest, .. } = self.cell(upper);
        let (below, rest) = (self.try_graft(below, lower)?, self.try_graft(rest, lower)?);
        if top < self.cell(rest).top {
            return Ok(self.join(top, below, rest));
        }
        let first = self.join(top, below, Stacks::NONE);
        self.try_union(first, rest)
    }
}
