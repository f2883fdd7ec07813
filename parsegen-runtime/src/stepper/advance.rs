//! Moves sets of stacks over a token.
//!
//! Edges are followed only once the token is known, so nothing is spent on readings that it rules out. What a
//! state does with a token is worked out once, above an unknown stack, and grafted on wherever it is needed.

use alloc::vec::Vec;
use core::ops::Range;

use super::stacks::Cell;
use super::tasks::{Attempt, Interruption, Task};
use super::{Guards, Stacks, Stepper};
use crate::network::{Edge, RETURN, State, Step};
use crate::token::Kind;

/// What becomes of some stacks on a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advanced {
    /// The stacks that have consumed it.
    pub stacks: Stacks,
    /// The empty stack, if one can return from all its frames first and leave the token to what lies below.
    pub(crate) returned: Stacks,
}

impl Advanced {
    pub(crate) const NOTHING: Self = Self { stacks: Stacks::NONE, returned: Stacks::NONE };

    /// Whether a stack can leave the token to what lies below it.
    #[inline(always)]
    #[must_use]
    pub fn returns(self) -> bool {
        self.returned.0 != Stacks::NONE.0
    }
}

/// The next token and what is known of the guards before it: a bare kind, or the number of an [`Assumption`].
type Next = u32;

const FIRST_ASSUMPTION: Next = 1 << Kind::BITS;

/// One guard's outcome, on top of what was known before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assumption {
    /// `guard << 2 | outcome`, where the outcome is one of the three below.
    fact: u32,
    before: Next,
    kind: Kind,
}

/// Stands for `EOF` among the guards, in a stepper that doubts the end.
pub(super) const AT_END: u32 = u32::MAX >> 2;

const FAILS: u32 = 0;
const HOLDS: u32 = 1;
const UNKNOWN: u32 = 2;

impl Stepper<'_> {
    /// Moves `stacks` over a token.
    pub fn step(&mut self, stacks: Stacks, kind: Kind, guards: Guards<'_>) -> Advanced {
        self.ask(Task::Advance, stacks.0, kind, guards)
    }

    /// Moves over a token by the edge of `state` that has this index, above an unknown stack.
    pub fn step_by(&mut self, state: State, edge: usize, kind: Kind, guards: Guards<'_>) -> Advanced {
        let edge = self.network.edge_ids(state).start + edge as u32;
        if self.network.is_open(edge, kind) {
            self.ask(Task::TakeEdge, edge, kind, guards)
        } else {
            Advanced::NOTHING
        }
    }

    /// Runs a task, and again with one more outcome whenever it meets a new guard.
    fn ask(&mut self, task: Task, subject: u32, kind: Kind, guards: Guards<'_>) -> Advanced {
        let mut next = Ok(Next::from(kind));
        while let Ok(known) = next {
            match self.run(&|stepper| stepper.recall(task, subject, known)) {
                Ok(packed) => return self.unpack(packed),
                Err(Interruption::Guard(guard)) => {
                    let fact = guard << 2 | guards(guard).map_or(UNKNOWN, u32::from);
                    next = self.recall(Task::Assume, fact, known);
                }
                Err(_) => break,
            }
        }
        Advanced::NOTHING
    }

    pub(super) fn intern_assumption(&mut self, fact: u32, before: Next) -> Next {
        let kind = self.kind(before);
        self.memory.assumptions.push(Assumption { fact, before, kind });
        FIRST_ASSUMPTION + self.memory.assumptions.len() as u32 - 1
    }

    fn assumption(&self, next: Next) -> Option<Assumption> {
        Some(self.memory.assumptions[next.checked_sub(FIRST_ASSUMPTION)? as usize])
    }

    fn kind(&self, next: Next) -> Kind {
        self.assumption(next).map_or(next as Kind, |assumption| assumption.kind)
    }

    fn outcome(&self, guard: u32, mut next: Next) -> Attempt<u32> {
        while let Some(Assumption { fact, before, .. }) = self.assumption(next) {
            if fact >> 2 == guard {
                return Ok(fact & 3);
            }
            next = before;
        }
        Err(Interruption::Guard(guard))
    }

    /// One number for the memo: the stacks, and what has returned under a frame that no real stack has.
    pub(super) fn pack(&mut self, Advanced { stacks, returned }: Advanced) -> u32 {
        self.join(RETURN, returned, stacks).0
    }

    fn unpack(&self, packed: u32) -> Advanced {
        match self.cell(Stacks(packed)) {
            Cell { top: RETURN, below, rest, .. } => Advanced { stacks: rest, returned: below },
            _ => Advanced { stacks: Stacks(packed), returned: Stacks::NONE },
        }
    }

    fn recall_advanced(&mut self, task: Task, subject: u32, next: Next) -> Attempt<Advanced> {
        let packed = self.recall(task, subject, next)?;
        Ok(self.unpack(packed))
    }

    fn try_advance(&mut self, stacks: Stacks, next: Next) -> Attempt<Advanced> {
        match stacks {
            Stacks::NONE => Ok(Advanced::NOTHING),
            _ => self.recall_advanced(Task::Advance, stacks.0, next),
        }
    }

    pub(super) fn compute_advance(&mut self, stacks: Stacks, next: Next) -> Attempt<Advanced> {
        if stacks.is_bottom() {
            return Ok(Advanced { stacks: Stacks::NONE, returned: stacks });
        }
        let Cell { top, below, rest, .. } = self.cell(stacks);
        let mut all = self.try_advance(rest, next)?;
        let inside = self.recall_advanced(Task::LeaveState, top, next)?;
        let mut own = self.try_graft(inside.stacks, below)?;
        if inside.returns() {
            let outside = self.try_advance(below, next)?;
            own = self.try_union(own, outside.stacks)?;
            all.returned = self.try_union(all.returned, outside.returned)?;
        }
        all.stacks = self.try_union(own, all.stacks)?;
        Ok(all)
    }

    /// Follows `edges`, and all that they lead to in their function, up to the token.
    ///
    /// Calls recurse, which ends because no function calls itself before a token. Within a function there may
    /// be a cycle, since `EOF` consumes nothing.
    pub(super) fn follow(&mut self, mut edges: Range<u32>, next: Next) -> Attempt<Advanced> {
        let kind = self.kind(next);
        let mut all = Advanced::NOTHING;
        let (mut reached, mut done) = (Vec::new(), 0);
        loop {
            self.work += ((edges.end - edges.start) as usize + done) as u64 / 16;
            while edges.start < edges.end {
                if self.network.is_open(edges.start, kind) {
                    let edge = self.network.edge(edges.start);
                    if self.cross(edge, next, &mut all)? && !reached.contains(&edge.target) {
                        reached.push(edge.target);
                    }
                }
                edges.start += 1;
            }
            let Some(&state) = reached.get(done) else { return Ok(all) };
            (edges, done) = (self.network.edge_ids(state), done + 1);
        }
    }

    /// Adds what an open edge consumes to `all`, and tells whether its target is reached before the token.
    fn cross(&mut self, edge: Edge, next: Next, all: &mut Advanced) -> Attempt<bool> {
        let inside = match edge.step {
            Step::Pass => return Ok(true),
            Step::Guard(guard) => return Ok(self.outcome(guard, next)? != FAILS),
            Step::Unless(guard) => return Ok(self.outcome(guard, next)? != HOLDS),
            Step::End => return Ok(!self.doubts_end || self.outcome(AT_END, next)? != FAILS),
            Step::Return => {
                all.returned = Stacks::EMPTY_STACK;
                return Ok(false);
            }
            Step::Token => Advanced { stacks: Stacks::EMPTY_STACK, returned: Stacks::NONE },
            Step::Call(callee) => self.recall_advanced(Task::LeaveState, callee, next)?,
        };
        if inside.stacks.0 != Stacks::NONE.0 {
            let after = self.push(edge.target, Stacks::EMPTY_STACK);
            let stacks = self.try_graft(inside.stacks, after)?;
            all.stacks = self.try_union(all.stacks, stacks)?;
        }
        Ok(inside.returns())
    }
}
