//! Memoized recursion that cannot overflow the stack.
//!
//! The operations on stacks are written as plain recursion through [`Stepper::recall`]. A call that gets too
//! deep gives up and names the task it was about to start. That task is then run from the top, and when the
//! first is tried again it finds the answer in the memo.

use alloc::vec::Vec;

use super::next::NO_FACT;
use super::{Stacks, Stepper};
use crate::network::Flags;

/// How deeply tasks nest on the real stack.
const MAX_DEPTH: u32 = 32;

/// An operation on two numbers. The discriminants keep its memo apart from cells, whose keys start with a state.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(super) enum Task {
    Union = 0xffff_ff00,
    Difference,
    Graft,
    Cut,
    Prune,
    Advance,
    LeaveState,
    TakeEdge,
    /// Not computations: the keys under which a guard's outcome and some flags are interned.
    Assume,
    Flag,
}

/// Why a task was given up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Interruption {
    /// This task must be run first.
    TooDeep(Task, u32, u32),
    /// The caller must say whether this guard holds.
    Guard(u32),
    /// The work limit is reached.
    Exhausted,
}

pub(super) type Attempt<T> = Result<T, Interruption>;

impl Stepper<'_> {
    /// The result of a task, computed at most once.
    pub(super) fn recall(&mut self, task: Task, first: u32, second: u32) -> Attempt<u32> {
        let key = [task as u32, first, second];
        if let Some(known) = self.memory.table.get(key) {
            return Ok(known);
        }
        self.work += 1;
        if self.work > self.work_limit {
            return Err(Interruption::Exhausted);
        }
        if self.depth == MAX_DEPTH {
            return Err(Interruption::TooDeep(task, first, second));
        }
        self.depth += 1;
        let result = self.compute(task, first, second);
        self.depth -= 1;
        if let Ok(value) = result {
            self.memory.table.insert(key, value);
        }
        result
    }

    fn compute(&mut self, task: Task, first: u32, second: u32) -> Attempt<u32> {
        let advanced = match task {
            Task::Union => return Ok(self.compute_union(Stacks(first), Stacks(second))?.0),
            Task::Difference => return Ok(self.compute_difference(Stacks(first), Stacks(second))?.0),
            Task::Graft => return Ok(self.compute_graft(Stacks(first), Stacks(second))?.0),
            Task::Cut => return Ok(self.compute_cut(Stacks(first), Stacks(second))?.0),
            Task::Prune => return Ok(self.compute_prune(Stacks(first))?.0),
            Task::Assume => return Ok(self.intern_assumption(first, Flags::NONE, second)),
            Task::Flag => return Ok(self.intern_assumption(NO_FACT, Flags(first), second)),
            Task::Advance => self.compute_advance(Stacks(first), second)?,
            Task::LeaveState => {
                let (state, counters) = self.locate(first);
                self.follow(self.network.edge_ids(state), counters, second)?
            }
            Task::TakeEdge => {
                let (edge, counters) = self.locate(first);
                self.follow(edge..edge + 1, counters, second)?
            }
        };
        Ok(self.pack(advanced))
    }

    /// Tries `attempt` until nothing in it is too deep.
    pub(super) fn run(&mut self, attempt: &dyn Fn(&mut Self) -> Attempt<u32>) -> Attempt<u32> {
        let mut postponed = Vec::new();
        loop {
            let result = match postponed.last() {
                Some(&(task, first, second)) => self.recall(task, first, second),
                None => attempt(self),
            };
            match result {
                Err(Interruption::TooDeep(task, first, second)) => postponed.push((task, first, second)),
                Ok(_) if postponed.pop().is_some() => {}
                _ => return result,
            }
        }
    }

    /// Runs an operation that meets no guard. Past the work limit it gives no stacks.
    pub(super) fn finish(&mut self, attempt: &dyn Fn(&mut Self) -> Attempt<Stacks>) -> Stacks {
        self.run(&|stepper| Ok(attempt(stepper)?.0)).map_or(Stacks::NONE, Stacks)
    }
}
