//! The shortest way to finish the input from some stacks, a token at a time.

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::costs::Sort;
use super::input::{Input, made_up};
use crate::memo::Memo;
use crate::network::{Count, Edge, Network, State, Step};
use crate::stepper::{NO_COUNTERS, Stacks, Stepper};
use crate::token::{END, Kind};

/// How many stacks the search for a detour may try.
const MAX_DETOURS: usize = 256;

/// How deeply nested counts are accounted for. Deeper ones ask for more tokens than recovery ever makes up.
const MAX_PASSES: usize = 32;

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
    returns: Returns,
    /// From the stacks that were asked about, and those below them, to the end of the input.
    to_end: Vec<Shortest>,
    /// The index of each of those stacks.
    known: Memo,
}

/// The next tokens of the shortest way from `stacks`. There are none at its end, or in a dead end.
pub(super) fn next_tokens(input: &mut Input<'_>, stacks: Stacks) -> Vec<Kind> {
    let way = input.completions.shortest(&input.stepper, stacks);
    let is_nearer = |input: &mut Input<'_>, kind| {
        let next = made_up(&mut input.stepper, stacks, kind);
        next.is_some_and(|next| input.completions.length(&input.stepper, next) < way.length)
    };
    let Some(first) = input.completions.first_token(way).filter(|&kind| is_nearer(input, kind)) else {
        return detour(input, stacks, way.length);
    };
    if matches!(input.sort(first), Sort::Terminator | Sort::Closer)
        || (input.sort(first) == Sort::Name && !input.has_leisure())
    {
        return vec![first];
    }
    // Other ways may be as short, and start with a likelier token.
    vec![input.insertions(stacks).iter().copied().find(|&kind| is_nearer(input, kind)).unwrap_or(first)]
}

/// The lengths know nothing of `EOF`, guards, `#[greedy]` and `#[nonassoc]`. Where those close the way,
/// this searches, best first, for stacks that are nearer to the end than `length`.
fn detour(input: &mut Input<'_>, from: Stacks, length: u32) -> Vec<Kind> {
    let mut reached_by = BTreeMap::from([(from, None)]);
    let mut queue = BinaryHeap::from([Reverse((length, length, from))]);
    for _ in 0..MAX_DETOURS {
        let Some(Reverse((total, left, mut stacks))) = queue.pop() else { break };
        if left < length || made_up(&mut input.stepper, stacks, END).is_some() {
            let mut kinds = Vec::new();
            while let Some((kind, before)) = reached_by[&stacks] {
                kinds.push(kind);
                stacks = before;
            }
            kinds.reverse();
            return kinds;
        }
        for &kind in input.insertions(stacks).iter() {
            let Some(next) = made_up(&mut input.stepper, stacks, kind) else { continue };
            if let Entry::Vacant(entry) = reached_by.entry(next) {
                entry.insert(Some((kind, stacks)));
                let rest = input.completions.length(&input.stepper, next);
                queue.push(Reverse((rest.saturating_add(total - left + 1), rest, next)));
            }
        }
    }
    Vec::new()
}

impl<'a> Completions<'a> {
    pub fn new(network: Network<'a>) -> Self {
        let mut completions =
            Self { network, returns: Returns::new(network), to_end: Vec::new(), known: Memo::default() };
        completions.forget();
        completions
    }

    /// Drops all that it knows of particular stacks.
    pub fn forget(&mut self) {
        (self.to_end, self.known) = Default::default();
        self.remember(Stacks::EMPTY_STACK, Shortest::EMPTY);
    }

    /// How many tokens it takes to finish the input from `stacks`.
    pub fn length(&mut self, stepper: &Stepper<'_>, stacks: Stacks) -> u32 {
        self.shortest(stepper, stacks).length
    }

    fn first_token(&self, way: Shortest) -> Option<Kind> {
        let edge = self.network.edges(way.first).nth(way.edge as usize).filter(|_| way.length > 0)?;
        (END + 1..self.network.tokens()).find(|&kind| self.network.admits(edge.lookahead, kind))
    }

    fn recall(&self, stacks: Stacks) -> Option<Shortest> {
        self.known.get([stacks.0, 0, 0]).map(|index| self.to_end[index as usize])
    }

    fn remember(&mut self, stacks: Stacks, way: Shortest) {
        self.known.insert([stacks.0, 0, 0], self.to_end.len() as u32);
        self.to_end.push(way);
    }

    fn shortest(&mut self, stepper: &Stepper<'_>, stacks: Stacks) -> Shortest {
        let mut pending = Vec::new();
        loop {
            let top = pending.last().copied().unwrap_or(stacks);
            if let Some(way) = self.recall(top) {
                if pending.pop().is_none() {
                    return way;
                }
                continue;
            }
            let (waiting, mut best) = (pending.len(), Shortest::NONE);
            for (state, below) in stepper.frames(top) {
                match self.recall(below) {
                    Some(rest) => best = best.min(self.returns.of(stepper, state).then(rest)),
                    None => pending.push(below),
                }
            }
            if pending.len() == waiting {
                self.remember(top, best);
            }
        }
    }
}

/// The shortest way from each state to the end of its function, were the repetitions that it is in free to end.
struct Returns {
    ways: Vec<Shortest>,
    first_edges: Vec<Option<Edge>>,
}

impl Returns {
    /// A repetition that is yet to begin costs all the rounds that it must have. What one costs shows only in the
    /// lengths, so each pass settles one more level of nested counts.
    fn new(network: Network<'_>) -> Self {
        let mut later_rounds = BTreeMap::new();
        let mut returns = shortest_returns(network, &later_rounds);
        let edges = (0..network.states()).flat_map(|state| network.edges(state));
        let starts = Vec::from_iter(
            edges.filter(|edge| edge.step == Step::Count(Count::Open)).map(|edge| edge.target),
        );
        for _ in 0..starts.len().min(MAX_PASSES) {
            let owed = |&start: &State| (start, returns.owed(network, start, &mut [1].into_iter()).length);
            let found = BTreeMap::from_iter(starts.iter().map(owed));
            if found == later_rounds {
                break;
            }
            later_rounds = found;
            returns = shortest_returns(network, &later_rounds);
        }
        returns
    }

    /// The way from a frame, with the rounds that its counters still ask for.
    fn of(&self, stepper: &Stepper<'_>, frame: State) -> Shortest {
        let (state, mut counters) = stepper.locate(frame);
        let way = self.ways[state as usize];
        if counters == NO_COUNTERS {
            return way;
        }
        let counts = &mut core::iter::from_fn(|| {
            let (count, outer) = (counters != NO_COUNTERS).then(|| stepper.innermost(counters))?;
            counters = outer;
            Some(count)
        });
        let owed = self.owed(stepper.network(), state, counts);
        Shortest { length: way.length.saturating_add(owed.length), ..owed }
    }

    /// How many tokens the way from `state` lacks at these `counts`, innermost first, and how the true way starts.
    fn owed(
        &self,
        network: Network<'_>,
        mut state: State,
        counts: &mut dyn Iterator<Item = u32>,
    ) -> Shortest {
        let whole = self.ways[state as usize];
        let (mut owed, mut count, mut begun) = (Shortest { length: 0, ..whole }, counts.next(), 0);
        while let (Some(done), Some(edge)) = (count, self.first_edges[state as usize]) {
            match edge.step {
                Step::Count(Count::Open) => begun += 1,
                Step::Count(Count::Close) if begun > 0 => begun -= 1,
                Step::Count(Count::Close) => count = counts.next(),
                Step::Count(Count::Enough(bound)) if begun == 0 && done < bound => {
                    let rest = self.ways[edge.target as usize].length;
                    let again = network.edges(state).find(|it| it.step == Step::Count(Count::Again(bound)));
                    let again = again.map_or(Shortest::NONE, |again| self.ways[again.target as usize]);
                    let rounds = again.length.saturating_sub(rest).saturating_mul(bound - done);
                    let is_first = owed.length == 0 && rest == whole.length;
                    owed = Shortest {
                        length: owed.length.saturating_add(rounds),
                        ..if is_first { again } else { owed }
                    };
                }
                _ => {}
            }
            state = edge.target;
        }
        owed
    }
}

/// Settles the states in the order of their lengths, as Dijkstra's algorithm does (Knuth, 1977).
///
/// `later_rounds` has what it costs to open a counter, by the state that this leads to.
fn shortest_returns(network: Network<'_>, later_rounds: &BTreeMap<State, u32>) -> Returns {
    let mut shortest = vec![Shortest::NONE; network.states() as usize];
    let mut first_edges = vec![None; shortest.len()];
    // For each state, the edges whose length depends on it.
    let mut users: Vec<Vec<(State, u32, Edge)>> = vec![Vec::new(); shortest.len()];
    let mut queue = BinaryHeap::new();
    for state in 0..network.states() {
        for (index, edge) in (0..).zip(network.edges(state)) {
            match edge.step {
                Step::Return => queue.push(Reverse((Shortest::EMPTY, state, index))),
                Step::Token if network.admits(edge.lookahead, END) => {
                    queue.push(Reverse((Shortest::EMPTY, state, index)))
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
    while let Some(Reverse((way, settled, index))) = queue.pop() {
        if way.length >= shortest[settled as usize].length {
            continue;
        }
        shortest[settled as usize] = way;
        first_edges[settled as usize] =
            network.edges(settled).nth(index as usize).filter(|it| it.step != Step::Return);
        for &(state, index, edge) in &users[settled as usize] {
            let own = match edge.step {
                Step::Token => Shortest { length: 1, first: state, edge: index },
                Step::Call(callee) => shortest[callee as usize],
                _ => Shortest::EMPTY,
            };
            let mut way = own.then(shortest[edge.target as usize]);
            if edge.step == Step::Count(Count::Open) {
                way.length = way.length.saturating_add(later_rounds.get(&edge.target).copied().unwrap_or(0));
            }
            queue.push(Reverse((way, state, index)));
        }
    }
    Returns { ways: shortest, first_edges }
}
