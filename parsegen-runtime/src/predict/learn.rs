//! Works out a transition that the prediction cache lacks.

use alloc::vec::Vec;
use core::mem;

use super::adaptive::{Cache, Node, Transition, pop};
use super::{Budget, Stuck};
use crate::network::{Network, State};
use crate::stepper::{Advanced, GuardOutcome, Guards, Key, Stacks, Stepper};
use crate::token::Kind;

/// The most steps for one transition or between two emptyings of the cache, so that ids fit a [`Transition`].
const MAX_STEPS: u64 = 1 << 26;
const MAX_BYTES: usize = (1 << 31) - 1;

/// An edge, and what has become of it.
type Reading = (u32, Advanced);

impl Cache {
    /// The transition from `node` on `kind`, and how many frames of `stack` it depends on.
    #[cold]
    #[inline(never)]
    pub(super) fn learn(
        &mut self,
        network: &Network<'_>,
        node: Node,
        kind: Kind,
        stack: &[State],
        guards: &[GuardOutcome],
        budget: &mut Budget,
    ) -> Result<(Transition, usize), Stuck> {
        let mut stepper = Stepper::new(*network);
        stepper.memory = mem::take(&mut self.memory);
        stepper.set_work_limit((budget.0 / Budget::STEP).min(MAX_STEPS));
        let (transition, frames) =
            transition(&mut stepper, node, kind, stack, &mut |guard| GuardOutcome::find(guards, guard));
        self.memory = mem::take(&mut stepper.memory);
        self.note_size();
        if stepper.is_exhausted() || self.memory.bytes() > MAX_BYTES {
            return Err(Stuck::Limit);
        }
        // A transition that guards took part in holds only for their outcomes.
        if guards.is_empty() {
            self.record(node.key(kind.into()), &frames, transition);
        }
        budget.spend(Budget::STEP * (stepper.work() + frames.len() as u64))?;
        Ok((transition, frames.len()))
    }

    fn record(&mut self, mut key: Key, frames: &[State], transition: Transition) {
        for &frame in frames {
            let branch = match self.transitions.get(key).map(Transition::unpack) {
                Some(Transition::Branch(branch)) => branch,
                _ => {
                    self.branches += 1;
                    self.transitions.insert(key, Transition::Branch(self.branches).pack());
                    self.branches
                }
            };
            key = Node::Branch(branch).key(frame);
        }
        self.transitions.insert(key, transition.pack());
    }
}

/// Also gives the frames that it read, innermost first.
fn transition(
    stepper: &mut Stepper<'_>,
    node: Node,
    kind: Kind,
    mut stack: &[State],
    guards: Guards<'_>,
) -> (Transition, Vec<State>) {
    let mut readings = step_all(stepper, node, kind, guards);
    settle(stepper, &mut readings);
    let mut frames = Vec::new();
    if readings.len() < 2 || readings.iter().all(|(_, reading)| !reading.returns) {
        return (conclude(stepper, &readings, Transition::Readings), frames);
    }

    // The token may belong to a caller. Read frames up to one that must consume it or fail.
    loop {
        frames.push(pop(&mut stack));
        let frame = stepper.push(frames[frames.len() - 1], Stacks::EMPTY_STACK);
        if !stepper.step(frame, kind, guards).returns {
            break;
        }
    }
    let callers = frames.iter().rfold(Stacks::EMPTY_STACK, |below, &frame| stepper.push(frame, below));
    let in_callers = stepper.step(callers, kind, guards).stacks;
    let is_deeper = in_callers != Stacks::NONE;
    for (_, reading) in &mut readings {
        if is_deeper {
            reading.stacks = stepper.graft(reading.stacks, callers);
        }
        if mem::take(&mut reading.returns) {
            reading.stacks = stepper.union(reading.stacks, in_callers);
        }
    }
    settle(stepper, &mut readings);
    (conclude(stepper, &readings, if is_deeper { Transition::Deeper } else { Transition::Readings }), frames)
}

fn step_all(stepper: &mut Stepper<'_>, node: Node, kind: Kind, guards: Guards<'_>) -> Vec<Reading> {
    match node {
        Node::Decision(state) => {
            let edges = 0..stepper.network().edge_ids(state).len();
            edges.map(|edge| (edge as u32, stepper.step_by(state, edge, kind, guards))).collect()
        }
        Node::Readings(readings) => {
            let before = Vec::from_iter(stepper.frames(readings));
            before.into_iter().map(|(edge, stacks)| (edge, stepper.step(stacks, kind, guards))).collect()
        }
        Node::Branch(_) => Vec::new(),
    }
}

/// Leaves each stack to the first edge that has it, since whatever follows, that edge would win.
fn settle(stepper: &mut Stepper<'_>, readings: &mut Vec<Reading>) {
    let (mut taken, mut previous, mut has_returned) = (Stacks::NONE, Stacks::NONE, false);
    readings.retain_mut(|(_, reading)| {
        if reading.stacks != Stacks::NONE {
            taken = stepper.union(taken, mem::replace(&mut previous, reading.stacks));
            reading.stacks = stepper.difference(reading.stacks, taken);
        }
        reading.returns &= !has_returned;
        has_returned |= reading.returns;
        reading.returns || reading.stacks != Stacks::NONE
    });
}

fn conclude(stepper: &mut Stepper<'_>, readings: &[Reading], go_on: fn(Stacks) -> Transition) -> Transition {
    match readings {
        [] => Transition::Fail,
        [(edge, _)] => Transition::Edge(*edge),
        _ => go_on(
            readings
                .iter()
                .rfold(Stacks::NONE, |rest, (edge, reading)| stepper.join(*edge, reading.stacks, rest)),
        ),
    }
}
