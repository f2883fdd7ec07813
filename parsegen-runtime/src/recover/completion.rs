//! The shortest way to finish the input from some stacks, a token at a time.

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Input;
use crate::network::{Edge, Network, State, Step};
use crate::stepper::{Stacks, Stepper};
use crate::token::{END, Kind};

/// How many stacks the search for a detour may try.
const MAX_DETOURS: usize = 256;

/// The shortest run of tokens that leads somewhere.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shortest {
    length: u32,
    /// The state that takes its first token, unless it is empty.
    first: State,
    /// The index of the edge by which it does.
    edge: u32,
}

impl Shortest {
    const EMPTY: Self = Self { length: 0, first: 0, edge: 0 };
    const NONE: Self = Self { length: u32::MAX, ..Self::EMPTY };

    fn then(self, rest: Self) -> Self {
        Self { length: self.length.saturating_add(rest.length), ..if self.length == 0 { rest } else { self } }
    }
}

pub(super) struct Completions<'a> {
    network: Network<'a>,
    /// From each state to the end of its function.
    to_return: Vec<Shortest>,
    /// From the stacks that were asked about, and those below them, to the end of the input.
    to_end: BTreeMap<Stacks, Shortest>,
}

impl<'a> Completions<'a> {
    pub fn new(network: Network<'a>) -> Self {
        let to_end = BTreeMap::from([(Stacks::EMPTY_STACK, Shortest::EMPTY)]);
        Self { network, to_return: shortest_returns(network), to_end }
    }

    /// The next tokens of the way, and the stacks after each. There are none at its end, or in a dead end.
    pub fn steps(&mut self, input: &mut Input<'_>, stacks: Stacks) -> Vec<(Kind, Stacks)> {
        let way = self.shortest(&input.stepper, stacks);
        if let Some(kind) = self.first_token(way)
            && let Some(next) = input.insert(stacks, kind)
            && self.shortest(&input.stepper, next).length < way.length
        {
            return vec![(kind, next)];
        }
        self.detour(input, stacks, way.length)
    }

    /// The lengths know nothing of `EOF`, guards, `#[greedy]` and `#[nonassoc]`. Where those close the way,
    /// this searches, best first, for stacks that are nearer to the end than `length`.
    fn detour(&mut self, input: &mut Input<'_>, from: Stacks, length: u32) -> Vec<(Kind, Stacks)> {
        let mut reached_by = BTreeMap::from([(from, None)]);
        let mut queue = BinaryHeap::from([Reverse((length, length, from))]);
        for _ in 0..MAX_DETOURS {
            let Some(Reverse((total, left, mut stacks))) = queue.pop() else { break };
            if left < length || input.insert(stacks, END).is_some() {
                let mut steps = Vec::new();
                while let Some((kind, before)) = reached_by[&stacks] {
                    steps.push((kind, stacks));
                    stacks = before;
                }
                steps.reverse();
                return steps;
            }
            for (kind, next) in input.insertions(stacks) {
                if let Entry::Vacant(entry) = reached_by.entry(next) {
                    entry.insert(Some((kind, stacks)));
                    let rest = self.shortest(&input.stepper, next).length;
                    queue.push(Reverse((rest.saturating_add(total - left + 1), rest, next)));
                }
            }
        }
        Vec::new()
    }

    fn first_token(&self, way: Shortest) -> Option<Kind> {
        let edge = self.network.edges(way.first).nth(way.edge as usize).filter(|_| way.length > 0)?;
        (END + 1..self.network.tokens()).find(|&kind| self.network.admits(edge.lookahead, kind))
    }

    fn shortest(&mut self, stepper: &Stepper<'_>, stacks: Stacks) -> Shortest {
        let mut pending = vec![stacks];
        while let Some(&top) = pending.last() {
            let waiting = pending.len();
            let mut best = Shortest::NONE;
            if !self.to_end.contains_key(&top) {
                for (state, below) in stepper.frames(top) {
                    match self.to_end.get(&below) {
                        Some(&rest) => best = best.min(self.to_return[state as usize].then(rest)),
                        None => pending.push(below),
                    }
                }
            }
            if pending.len() == waiting {
                self.to_end.entry(top).or_insert(best);
                pending.pop();
            }
        }
        self.to_end[&stacks]
    }
}

/// Settles the states in the order of their lengths, as Dijkstra's algorithm does (Knuth, 1977).
fn shortest_returns(network: Network<'_>) -> Vec<Shortest> {
    let mut shortest = vec![Shortest::NONE; network.states() as usize];
    // For each state, the edges whose length depends on it.
    let mut users: Vec<Vec<(State, u32, Edge)>> = vec![Vec::new(); shortest.len()];
    let mut queue = BinaryHeap::new();
    for state in 0..network.states() {
        for (index, edge) in (0..).zip(network.edges(state)) {
            match edge.step {
                Step::Return => queue.push(Reverse((Shortest::EMPTY, state))),
                Step::Token if network.admits(edge.lookahead, END) => {
                    queue.push(Reverse((Shortest::EMPTY, state)))
                }
                step => {
                    users[edge.target as usize].push((state, index, edge));
                    if let Step::Call(callee) = step {
                        users[callee as usize].push((state, index, edge));
                    }
                }
            }
        }
    }
    while let Some(Reverse((way, settled))) = queue.pop() {
        if way.length >= shortest[settled as usize].length {
            continue;
        }
        shortest[settled as usize] = way;
        for &(state, index, edge) in &users[settled as usize] {
            let own = match edge.step {
                Step::Token => Shortest { length: 1, first: state, edge: index },
                Step::Call(callee) => shortest[callee as usize],
                _ => Shortest::EMPTY,
            };
            queue.push(Reverse((own.then(shortest[edge.target as usize]), state)));
        }
    }
    shortest
}
