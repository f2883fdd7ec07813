//! The next token, together with all else that a step depends on, as one number for the memo.

use super::Stepper;
use super::tasks::{Attempt, Interruption, Task};
use crate::network::Flags;
use crate::token::Kind;

/// A bare kind, or the number of an [`Assumption`].
pub(super) type Next = u32;

const FIRST_ASSUMPTION: Next = 1 << Kind::BITS;

/// One guard's outcome on top of what was known before, or the flags on top of all outcomes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assumption {
    /// `guard << 2 | outcome`, where the outcome is 0 or 1, or else [`UNKNOWN`].
    fact: u32,
    flags: Flags,
    before: Next,
    kind: Kind,
}

/// Stands for `EOF` among the guards, in a stepper that doubts the end.
pub(super) const AT_END: u32 = (u32::MAX >> 2) - 1;
pub(super) const NO_FACT: u32 = u32::MAX;
const UNKNOWN: u32 = 2;

impl Stepper<'_> {
    pub(super) fn assume(&mut self, guard: u32, outcome: Option<bool>, before: Next) -> Attempt<Next> {
        self.recall(Task::Assume, guard << 2 | outcome.map_or(UNKNOWN, u32::from), before)
    }

    /// `next`, with `flags` in place of its own.
    pub(super) fn with_flags(&mut self, next: Next, flags: Flags) -> Attempt<Next> {
        let bare = match self.assumption(next) {
            Some(Assumption { fact: NO_FACT, before, .. }) => before,
            _ => next,
        };
        if flags.0 == 0 { Ok(bare) } else { self.recall(Task::Flag, flags.0, bare) }
    }

    pub(super) fn intern_assumption(&mut self, fact: u32, flags: Flags, before: Next) -> Next {
        let kind = self.kind_and_flags(before).0;
        self.memory.assumptions.push(Assumption { fact, flags, before, kind });
        FIRST_ASSUMPTION + self.memory.assumptions.len() as u32 - 1
    }

    pub(super) fn kind_and_flags(&self, next: Next) -> (Kind, Flags) {
        match self.assumption(next) {
            Some(Assumption { kind, flags, .. }) => (kind, flags),
            None => (next as Kind, Flags::NONE),
        }
    }

    /// Interrupts the step if the caller has not been asked yet.
    pub(super) fn outcome(&self, guard: u32, mut next: Next) -> Attempt<Option<bool>> {
        while let Some(Assumption { fact, before, .. }) = self.assumption(next) {
            if fact >> 2 == guard {
                return Ok((fact & 3 != UNKNOWN).then_some(fact & 3 == 1));
            }
            next = before;
        }
        Err(Interruption::Guard(guard))
    }

    #[inline(always)]
    fn assumption(&self, next: Next) -> Option<Assumption> {
        if next < FIRST_ASSUMPTION {
            None
        } else {
            Some(self.memory.assumptions[(next - FIRST_ASSUMPTION) as usize])
        }
    }
}
