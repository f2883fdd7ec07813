//! Moves sets of stacks over a token.
//!
//! Edges are followed only once the token is known, so nothing is spent on readings that it rules out. What a
//! state does with a token is worked out once, above an unknown stack, and grafted on wherever it is needed.

use alloc::vec::Vec;
use core::ops::Range;

use super::next::{AT_END, Next};
use super::stacks::Cell;
use super::tasks::{Attempt, Interruption, Task};
use super::{Counters, Outcomes, Stacks, Stepper};
use crate::network::{Edge, Flags, RETURN, State, Step};
use crate::token::Kind;

/// What becomes of some stacks on a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advanced {
    /// The stacks that have consumed it.
    pub stacks: Stacks,
    /// What is left of those that can return from all their frames first, and leave the token to what lies below:
    /// the empty stack, or one `FLAGGED` frame.
    pub returned: Stacks,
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

/// A frame with this bit is no state. Its other bits are the flags that a reading has returned with.
pub(super) const FLAGGED: State = 1 << 31;

impl Stepper<'_> {
    /// Moves `stacks` over a token.
    pub fn step(&mut self, stacks: Stacks, kind: Kind, guards: Outcomes<'_>) -> Advanced {
        self.ask(Task::Advance, stacks.0, (kind, Flags::NONE), guards)
    }

    /// Moves over a token by the edge of `state` that has this index, above an unknown stack.
    pub fn step_by(
        &mut self,
        state: State,
        edge: usize,
        next: (Kind, Flags),
        guards: Outcomes<'_>,
    ) -> Advanced {
        let (state, counters) = self.locate(state);
        let edge = self.network.edge_ids(state).start + edge as u32;
        if self.network.is_open(edge, next.0) {
            let edge = self.frame(edge, counters);
            self.ask(Task::TakeEdge, edge, next, guards)
        } else {
            Advanced::NOTHING
        }
    }

    /// Runs a task, and again with one more outcome whenever it meets a new guard.
    fn ask(
        &mut self,
        task: Task,
        subject: u32,
        (kind, flags): (Kind, Flags),
        guards: Outcomes<'_>,
    ) -> Advanced {
        let mut next = Ok(Next::from(kind));
        while let Ok(known) = next {
            match self.run(&|stepper| {
                let next = stepper.with_flags(known, flags)?;
                stepper.recall(task, subject, next)
            }) {
                Ok(packed) if self.memory.has_relaxed => {
                    let Advanced { stacks, returned } = self.unpack(packed);
                    return Advanced { stacks: self.finish(&|stepper| stepper.try_prune(stacks)), returned };
                }
                Ok(packed) => return self.unpack(packed),
                Err(Interruption::Guard(guard)) => next = self.assume(guard, guards(guard), known),
                Err(_) => break,
            }
        }
        Advanced::NOTHING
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

    /// What is left of a reading that returns from `bottom` with `flags`.
    fn returning(&mut self, flags: Flags, bottom: Stacks) -> Stacks {
        if flags.0 == 0 { bottom } else { self.join(FLAGGED | flags.0, bottom, Stacks::NONE) }
    }

    pub(super) fn compute_advance(&mut self, stacks: Stacks, next: Next) -> Attempt<Advanced> {
        if stacks.is_bottom() {
            let returned = self.returning(self.kind_and_flags(next).1, stacks);
            return Ok(Advanced { stacks: Stacks::NONE, returned });
        }
        let Cell { top, below, rest, .. } = self.cell(stacks);
        let mut all = self.try_advance(rest, next)?;
        let (mut own, resumed, flags) = if top >= FLAGGED {
            (Stacks::NONE, below, Flags(top - FLAGGED))
        } else {
            let inside = self.recall_advanced(Task::LeaveState, top, next)?;
            (self.try_graft(inside.stacks, below)?, self.try_graft(inside.returned, below)?, Flags::NONE)
        };
        if resumed.0 != Stacks::NONE.0 {
            let next = self.with_flags(next, flags)?;
            let outside = self.try_advance(resumed, next)?;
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
    pub(super) fn follow(
        &mut self,
        mut edges: Range<u32>,
        mut counters: Counters,
        next: Next,
    ) -> Attempt<Advanced> {
        let (kind, mut flags) = self.kind_and_flags(next);
        let mut all = Advanced::NOTHING;
        let (mut reached, mut done) = (Vec::new(), 0);
        loop {
            self.work += ((edges.end - edges.start) as usize + done) as u64 / 16;
            while edges.start < edges.end {
                if self.network.is_open(edges.start, kind)
                    && let Some(edge) = self.with_counters(self.network.edge(edges.start), counters)
                {
                    self.cross(edge, (next, flags), &mut all, &mut |flags| {
                        if !reached.contains(&(edge.target, flags)) {
                            reached.push((edge.target, flags));
                        }
                    })?;
                }
                edges.start += 1;
            }
            let Some(&(frame, raised)) = reached.get(done) else { return Ok(all) };
            let state;
            (state, counters) = self.locate(frame);
            (edges, flags, done) = (self.network.edge_ids(state), raised, done + 1);
        }
    }

    /// `edge` with a whole frame as its target, unless `counters` close it.
    #[inline(always)]
    pub(super) fn with_counters(&mut self, edge: Edge, mut counters: Counters) -> Option<Edge> {
        if let Step::Count(step) = edge.step {
            counters = self.count(step, counters)?;
        }
        Some(Edge { target: self.frame(edge.target, counters), ..edge })
    }

    /// Adds what an open edge consumes to `all`, and tells `reach` of each way to its target before the token.
    fn cross(
        &mut self,
        edge: Edge,
        (next, flags): (Next, Flags),
        all: &mut Advanced,
        reach: &mut dyn FnMut(Flags),
    ) -> Attempt<()> {
        let consumed = match edge.step {
            Step::Token if edge.claims || !flags.has_any(Flags::MUST_CLAIM) => Stacks::EMPTY_STACK,
            Step::Call(callee) => {
                let mut inside = self.enter(callee, next, flags)?;
                if inside.returns() {
                    self.frames(inside.returned).for_each(|(top, _)| reach(Flags(top - FLAGGED)));
                    self.has_empty_stack(inside.returned).then(|| reach(Flags::NONE));
                }
                if edge.claims && flags.has_any(Flags::MUST_CLAIM) {
                    inside = self.enter(callee, next, flags.claimed())?;
                }
                inside.stacks
            }
            Step::Return => {
                let returned = self.returning(flags, Stacks::EMPTY_STACK);
                all.returned = self.try_union(all.returned, returned)?;
                Stacks::NONE
            }
            silent => {
                self.pass(silent, next, flags)?.map(reach);
                Stacks::NONE
            }
        };
        if consumed.0 != Stacks::NONE.0 {
            let after = self.push(edge.target, Stacks::EMPTY_STACK);
            let stacks = self.try_graft(consumed, after)?;
            all.stacks = self.try_union(all.stacks, stacks)?;
        }
        Ok(())
    }

    fn enter(&mut self, callee: State, next: Next, flags: Flags) -> Attempt<Advanced> {
        let next = self.with_flags(next, flags)?;
        self.recall_advanced(Task::LeaveState, callee, next)
    }

    /// The flags after a step that stays in its function and before the token, if it passes.
    fn pass(&self, step: Step, next: Next, flags: Flags) -> Attempt<Option<Flags>> {
        Ok(match step {
            Step::Pass | Step::Count(_) => Some(flags),
            Step::Guard(_) if flags.has_any(Flags::BLIND) => Some(flags),
            Step::Guard(guard) if self.outcome(guard, next)? != Some(false) => Some(flags.claimed()),
            Step::Unless(guard) if self.outcome(guard, next)? != Some(true) => Some(flags),
            Step::End if !self.doubts_end || self.outcome(AT_END, next)? != Some(false) => Some(flags),
            Step::Raise(raised) => Some(flags | raised),
            Step::Clear(banned) if !flags.has_any(banned) => Some(flags),
            _ => None,
        })
    }
}
