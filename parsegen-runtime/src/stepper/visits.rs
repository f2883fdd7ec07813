//! Follows a parser from one decision that reads `state` to the next, between two tokens.
//!
//! Several lists may end before one token, and then the same guard can answer differently for each: the inner list is
//! full, and the outer one is not. Its outcomes mean something only together with the decision that got them.

use alloc::vec::Vec;

use super::advance::FLAGGED;
use super::{Outcomes, Stacks, Stepper};
use crate::network::{ACCEPT, State, Step};
use crate::token::{END, Kind};

/// Where the readings of some stacks first reach certain states.
pub(super) struct Reached {
    pub stacks: Stacks,
    /// Whether none of them takes the token or ends the sentence before that.
    pub is_certain: bool,
}

impl Stepper<'_> {
    /// The readings of `stacks` that reach a `goal` before a token of this kind. With `leaves`, the states that are
    /// on top now do not count. Bans and claims are left aside, so there may be too many.
    pub(super) fn seek(
        &mut self,
        (stacks, leaves): (Stacks, bool),
        kind: Kind,
        goals: &[State],
        guards: Outcomes<'_>,
    ) -> Reached {
        let (network, mut reached) = (self.network, Reached { stacks: Stacks::NONE, is_certain: true });
        let (mut work, mut seen) =
            (Vec::from_iter(self.frames(stacks).map(|frame| (frame, leaves))), Vec::new());
        while let Some(point @ ((frame, below), leaves)) = work.pop() {
            self.work += seen.len() as u64 / 64;
            if seen.contains(&point) || self.is_exhausted() {
                continue;
            }
            seen.push(point);
            if frame >= FLAGGED {
                work.extend(self.frames(below).map(|frame| (frame, false)));
                continue;
            }
            let (state, counters) = self.locate(frame);
            if !leaves && goals.binary_search(&state).is_ok() {
                let stacks = self.push(frame, below);
                reached.stacks = self.union(reached.stacks, stacks);
                continue;
            }
            reached.is_certain &= state != ACCEPT;
            // At the end of a prefix the parser sees the end of the input in place of the token.
            for edge in network
                .edges(state)
                .filter(|it| [kind, END].iter().any(|&kind| network.admits(it.lookahead, kind)))
            {
                let Some(edge) = self.with_counters(edge, counters) else { continue };
                match edge.step {
                    Step::Token => reached.is_certain = false,
                    Step::Return => work.extend(self.frames(below).map(|frame| (frame, false))),
                    Step::Call(callee) => work.push(((callee, self.push(edge.target, below)), false)),
                    Step::Guard(guard) if guards(guard) == Some(false) => {}
                    Step::Unless(guard) if guards(guard) == Some(true) => {}
                    _ => work.push(((edge.target, below), false)),
                }
            }
        }
        reached
    }

    /// Whether there is just one stack.
    pub(super) fn is_single(&mut self, mut stacks: Stacks) -> bool {
        let mut depth = 0;
        while !stacks.is_bottom() && self.cell(stacks).rest == Stacks::NONE {
            (stacks, depth) = (self.cell(stacks).below, depth + 1);
        }
        self.work += depth / 256;
        stacks.is_bottom()
    }
}
