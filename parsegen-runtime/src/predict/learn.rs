//! Finds a transition in the prediction cache, or works it out.

use alloc::vec::Vec;
use core::mem;

use super::adaptive::{Cache, Node, Transition};
use super::{Budget, COUNT, Stuck};
use crate::memo::Key;
use crate::network::{Flags, Network, State};
use crate::stepper::{Advanced, NO_COUNTERS, Outcomes, Stacks, Stepper};
use crate::token::Kind;

/// The most memory that one prediction may fill, whatever its budget, which also keeps ids from overflowing.
const MAX_BYTES: usize = 1 << 30;

/// Readings that have met a token, one of which returns before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    readings: Advanced,
    kind: Kind,
    /// The last frame that has let the token pass, and the branch that read it.
    passed: Option<(State, u32)>,
}

impl Cache {
    /// What `input` does at `node`, where that is not recent.
    #[inline(never)]
    pub(super) fn transition(
        &mut self,
        network: &Network<'_>,
        node: Node,
        input: u32,
        guards: Outcomes<'_>,
        budget: &mut Budget,
    ) -> Result<Transition, Stuck> {
        if let Some(known) = self.table.get(node.key(input)) {
            let transition = self.transitions[known as usize];
            self.recent.remember(node, input, transition, self.transitions.len());
            return Ok(transition);
        }
        match self.guarded.recall(node.key(input), guards) {
            Some(known) => Ok(known),
            None => self.work_out(network, node, input, guards, budget),
        }
    }

    #[cold]
    #[inline(never)]
    fn work_out(
        &mut self,
        network: &Network<'_>,
        node: Node,
        input: u32,
        guards: Outcomes<'_>,
        budget: &mut Budget,
    ) -> Result<Transition, Stuck> {
        let mut stepper = Stepper::new(*network);
        stepper.memory = mem::take(&mut self.memory);
        stepper.set_work_limit(budget.0 / Budget::STEP);
        let (kind, mut answers) = (input as Kind, Vec::new());
        let outcomes = &mut |guard| {
            let known = answers.iter().find(|&&(asked, _)| asked == guard).map(|&(_, outcome)| outcome);
            known.unwrap_or_else(|| {
                answers.push((guard, guards(guard)));
                answers[answers.len() - 1].1
            })
        };
        let transition = match node {
            Node::Decision(state, flags) => {
                let readings = start(&mut stepper, state, (kind, flags), outcomes);
                self.after_token(&mut stepper, readings, kind)
            }
            Node::Readings(readings) => {
                let readings = stepper.step(readings, kind, outcomes);
                self.after_token(&mut stepper, readings, kind)
            }
            Node::Branch(branch) => self.after_frame(&mut stepper, branch, input, outcomes),
        };
        self.memory = mem::take(&mut stepper.memory);
        self.note_size();
        if stepper.is_exhausted() || self.memory.bytes() > MAX_BYTES {
            return Err(Stuck::Limit);
        }
        if answers.is_empty() {
            self.table.insert(node.key(input), self.transitions.len() as u32);
            self.transitions.push(transition);
        } else {
            self.guarded.insert(node.key(input), &answers, transition);
        }
        budget.spend(Budget::STEP * (stepper.work() + 1))?;
        Ok(transition)
    }

    /// Takes the counts of `state` off the top of `stack`, and gives the stepper's frame for both.
    #[cold]
    #[inline(never)]
    pub(super) fn counted_frame(
        &mut self,
        network: &Network<'_>,
        state: State,
        stack: &mut &[State],
    ) -> State {
        let mut stepper = Stepper::new(*network);
        stepper.memory = mem::take(&mut self.memory);
        let counts;
        (*stack, counts) =
            stack.split_at(stack.iter().rposition(|&entry| entry < COUNT).map_or(0, |last| last + 1));
        let counters =
            counts.iter().fold(NO_COUNTERS, |outer, count| stepper.with_count(count - COUNT, outer));
        let frame = stepper.frame(state, counters);
        self.memory = stepper.memory;
        frame
    }

    fn after_token(&mut self, stepper: &mut Stepper<'_>, readings: Advanced, kind: Kind) -> Transition {
        if !readings.returns() {
            return conclude(stepper, readings.stacks, false);
        }
        if let Some(edge) = sole_edge(stepper, readings.returned)
            && (readings.stacks == Stacks::NONE || sole_edge(stepper, readings.stacks) == Some(edge))
        {
            return Transition::Edge(edge);
        }
        // Many readings end alike, and share the branches from here on. No node has a key like this.
        let key = [readings.stacks.0, readings.returned.0, u32::from(kind) << 3 | 3];
        self.branch(key, Branch { readings, kind, passed: None })
    }

    fn after_frame(
        &mut self,
        stepper: &mut Stepper<'_>,
        id: u32,
        frame: u32,
        guards: Outcomes<'_>,
    ) -> Transition {
        let branch @ Branch { readings, kind, mut passed } = self.branches[id as usize];
        let is_set_aside = stepper.sole_rank(readings.returned) == Some(0);
        let mut below = if is_set_aside { Stacks(frame) } else { stepper.push(frame, Stacks::EMPTY_STACK) };
        if stepper.step(below, kind, guards).returns() {
            return self.branch([id, frame, 7], Branch { passed: Some((frame, id)), ..branch });
        }
        while let Some((frame, earlier)) = passed {
            below = stepper.push(frame, below);
            passed = self.branches[earlier as usize].passed;
        }
        let resumed = stepper.graft(readings.returned, below);
        let returned = stepper.step(resumed, kind, guards).stacks;
        if returned == Stacks::NONE {
            return conclude(stepper, readings.stacks, false);
        }
        let stayed = stepper.graft(readings.stacks, below);
        let all = stepper.union(stayed, returned);
        conclude(stepper, all, true)
    }

    fn branch(&mut self, key: Key, branch: Branch) -> Transition {
        Transition::Branch(self.table.get(key).unwrap_or_else(|| {
            self.table.insert(key, self.branches.len() as u32);
            self.branches.push(branch);
            self.branches.len() as u32 - 1
        }))
    }
}

/// Moves every edge of a decision over its first token. See [`Flags::BLIND`] for the edges past the last.
fn start(
    stepper: &mut Stepper<'_>,
    state: State,
    (kind, flags): (Kind, Flags),
    guards: Outcomes<'_>,
) -> Advanced {
    let mut all = Advanced::NOTHING;
    let edges = stepper.network().edge_ids(stepper.locate(state).0).len();
    for edge in 0..if flags.has_any(Flags::BLIND) { 2 * edges } else { edges } {
        let flags = if edge < edges { Flags(flags.0 & !Flags::BLIND.0) } else { flags };
        let own = stepper.step_by(state, edge % edges, (kind, flags), guards);
        if own != Advanced::NOTHING {
            let bottom = Stacks::empty_stack(edge as u32 + 1);
            let (stacks, returned) = (stepper.graft(own.stacks, bottom), stepper.graft(own.returned, bottom));
            all = Advanced {
                stacks: stepper.union(all.stacks, stacks),
                returned: stepper.union(all.returned, returned),
            };
        }
    }
    all
}

fn sole_edge(stepper: &Stepper<'_>, readings: Stacks) -> Option<u32> {
    stepper.sole_rank(readings)?.checked_sub(1)
}

fn conclude(stepper: &mut Stepper<'_>, readings: Stacks, pops: bool) -> Transition {
    match sole_edge(stepper, readings) {
        _ if readings == Stacks::NONE => Transition::Fail,
        Some(edge) => Transition::Edge(edge),
        None => {
            let (readings, pushes) = stepper.split(readings).unwrap_or((readings, Stacks::NONE));
            Transition::Readings { readings, pops, pushes }
        }
    }
}
