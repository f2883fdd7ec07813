//! Copies the states inside counted repetitions for each count, so that a search makes sentences with the right number
//! of rounds.
//!
//! Past a budget a repetition goes on in the original states, which allow any number. So no reading is ever lost.

use std::collections::VecDeque;

use model::hashed::HashMap;
use model::id::IdVec;
use model::machine::Count;

use super::network::{Action, Edge, Network, State, StateId};
use super::pairs::Fork;

const COPIES_PER_UNIT: usize = 2000;

pub struct Unrolled<'a> {
    /// It has the units of the original.
    pub network: Network<'a>,
    copies: IdVec<StateId, Vec<StateId>>,
}

/// The counts of the open repetitions, the innermost last, if they are known.
type Counts = Option<Vec<u32>>;

impl<'a> Unrolled<'a> {
    pub fn new(original: &Network<'a>) -> Self {
        let mut this =
            Self { network: original.without_states(), copies: original.states.map(|_| Vec::new()) };
        for (unit, own) in original.units.iter() {
            let (mut known, mut work) = (HashMap::new(), VecDeque::new());
            let mut counted = 0;
            let mut copy = |this: &mut Self, work: &mut VecDeque<_>, state: StateId, mut counts: Counts| {
                if original.states[state].counters == 0 {
                    counts = Some(Vec::new());
                } else if counted >= COPIES_PER_UNIT && !known.contains_key(&(state, counts.clone())) {
                    counts = None;
                }
                *known.entry((state, counts.clone())).or_insert_with(|| {
                    counted += usize::from(original.states[state].counters > 0);
                    let copy = State { edges: Vec::new(), ..original.states[state].clone() };
                    let copy = this.network.states.push(copy);
                    this.copies[state].push(copy);
                    work.push_back((state, copy, counts));
                    copy
                })
            };
            this.network.units[unit].start = copy(&mut this, &mut work, own.start, None);
            while let Some((state, from, counts)) = work.pop_front() {
                for edge in original.states[state].edges.iter().copied() {
                    let mut counts: Counts = counts.clone();
                    if original.count(edge).zip(counts.as_mut()).is_some_and(|(step, all)| !passes(step, all))
                    {
                        continue;
                    }
                    let mut edge = Edge { from, ..original.edges[edge].clone() };
                    if let Action::Pass(next) | Action::Token(next) | Action::Call(_, next) = &mut edge.action
                    {
                        *next = copy(&mut this, &mut work, *next, counts);
                    }
                    this.network.add_edge(edge);
                }
            }
        }
        this
    }

    /// The copies of some forks of the `original`.
    pub fn forks(&self, original: &Network, forks: &[&Fork]) -> Vec<Fork> {
        let index = |network: &Network, edge| network.edges[edge].source.map(|(_, index)| index);
        let mut all = Vec::new();
        for fork in forks {
            for &state in &self.copies[original.edges[fork.edges[0]].from] {
                let edges = &self.network.states[state].edges;
                let copy =
                    |edge| edges.iter().find(|&&own| index(&self.network, own) == index(original, edge));
                if let [Some(&one), Some(&other)] = fork.edges.map(copy) {
                    all.push(Fork { edges: [one, other], next: fork.next.clone() });
                }
            }
        }
        all
    }
}

/// Takes `step`, and tells whether it passes.
pub fn passes(step: Count, counts: &mut Vec<u32>) -> bool {
    match (step, counts.last_mut()) {
        (Count::Open, _) => counts.push(1),
        (Count::Relax, _) => {}
        (Count::Close, _) => _ = counts.pop(),
        (Count::Again(bound), Some(count)) if *count < bound => *count += 1,
        (Count::Enough(bound), Some(count)) if *count >= bound => {}
        _ => return false,
    }
    true
}
