//! Builds a lookahead automaton by running some edges of a fork side by side on every input.
//!
//! A state of the automaton holds each edge's stacks exactly, so the automaton is finite unless the edges stay
//! together through a recursion. Callers are not known here: an edge that returns goes on in all of them.

use parsegen_runtime::__private::predict::{Guards, Stacks, Stepper};

use super::automaton::{self, Row, RowId, Rows};
use super::flat::{Fork, NodeId};
use super::sets::Sets;
use crate::grammar::{AlternativeId, TokenId, TokenSet};
use crate::graph;
use crate::id::IdVec;
use crate::ordered::{Map, Set};

/// How many states may differ only in how often their stacks repeat the same frames. More means recursion.
const MAX_LOOKALIKES: u32 = 4;

/// Outcomes of guards at the fork's first token.
pub type Known = [(AlternativeId, bool)];

/// What has become of one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    edge: usize,
    /// The stacks that are still in the fork's function. All stand on the same real stack.
    inner: Stacks,
    /// The stacks that have left it, each for a caller that may not be the real one.
    outer: Stacks,
}

/// An input, from the fork on, that two edges can both start with.
#[derive(Clone, Debug)]
pub struct Witness {
    pub edges: [usize; 2],
    pub input: Vec<TokenId>,
}

#[derive(Debug, Default)]
pub struct Exploration {
    /// The first tokens that settle the fork after all, and those that need more.
    pub settled: Vec<(TokenId, usize)>,
    pub unsettled: TokenSet,
    /// The automaton for the latter. It is not complete if there is a `dead_end`.
    pub rows: Rows,
    pub dead_end: Option<Witness>,
    /// Where two edges have the same stack, and whether the grammar says which wins.
    pub overlaps: Vec<(Witness, bool)>,
    pub cycle: Option<Witness>,
}

pub struct Explorer<'a, 'network> {
    pub stepper: &'a mut Stepper<'network>,
    pub sets: &'a Sets,
    pub fork: &'a Fork<'a>,
    /// The node that stands for the callers of the fork's function.
    pub callers: NodeId,
    pub edges: &'a [usize],
    pub known: &'a Known,
    /// The steps that are left. Those of the stepper are taken off as it goes.
    pub budget: &'a mut u64,
}

#[derive(Default)]
struct Progress {
    found: Exploration,
    ids: Map<Vec<Reading>, RowId>,
    readings: IdVec<RowId, Vec<Reading>>,
    /// The row and the token by which each row was first reached.
    origins: IdVec<RowId, Option<(RowId, TokenId)>>,
    lookalikes: Map<Vec<(usize, Set<u32>)>, u32>,
}

impl Progress {
    fn witness(&self, edges: [usize; 2], mut row: RowId, last: Option<TokenId>) -> Witness {
        let mut input = Vec::from_iter(last);
        while let Some((parent, token)) = self.origins[row] {
            input.push(token);
            row = parent;
        }
        input.reverse();
        Witness { edges, input }
    }

    fn witness_of(&self, row: RowId) -> Witness {
        let readings = &self.readings[row];
        self.witness([readings[0].edge, readings[1].edge], row, None)
    }
}

/// Two edges that have a stack in common.
enum Meeting {
    /// For certain, so that the earlier wins.
    Inside([usize; 2]),
    /// In some caller, so that only the real stack can tell them apart.
    Outside([usize; 2]),
}

impl Explorer<'_, '_> {
    /// Explores the inputs that start with one of `tokens`, shortest first.
    pub fn explore(&mut self, tokens: &TokenSet) -> Exploration {
        const START: RowId = RowId(0);
        let mut progress = Progress::default();
        progress.readings.push(Vec::new());
        progress.origins.push(None);
        progress.found.rows.push(Row::default());
        for token in tokens.iter() {
            if !self.add_transition(&mut progress, START, token) {
                break;
            }
        }
        let settled = std::mem::take(&mut progress.found.rows[START].edges);
        progress.found.unsettled = tokens.clone();
        for (tokens, edge) in settled {
            progress.found.unsettled = progress.found.unsettled.without(&tokens);
            progress.found.settled.extend(tokens.iter().map(|token| (token, edge)));
        }

        let mut row = RowId(1);
        while progress.found.dead_end.is_none() && (row.0 as usize) < progress.origins.len() {
            self.fill(&mut progress, row);
            row.0 += 1;
        }
        if progress.found.dead_end.is_none() {
            let on_cycle =
                graph::cycles(&automaton::successors(&progress.found.rows)).into_iter().flatten().min();
            progress.found.cycle = on_cycle.map(|row| progress.witness_of(row));
        }
        progress.found
    }

    /// The edges that are left after `input`, if `failing` fails wherever it stands after the first token.
    pub fn survivors(&mut self, input: &[TokenId], failing: AlternativeId) -> Vec<usize> {
        let mut readings = None;
        for &token in input {
            readings = Some(self.step(readings.as_deref(), token, Some(failing), &mut Vec::new()));
        }
        readings.into_iter().flatten().map(|reading| reading.edge).collect()
    }

    fn fill(&mut self, progress: &mut Progress, row: RowId) {
        let readings = progress.readings[row].clone();
        let shape = readings.iter().map(|reading| (reading.edge, self.states_in(reading))).collect();
        let lookalikes = progress.lookalikes.entry(shape).or_default();
        *lookalikes += 1;

        let outlooks = Vec::from_iter(readings.iter().map(|reading| self.outlook(reading)));
        let (mut seen, mut contested) = (TokenSet::default(), TokenSet::default());
        for outlook in &outlooks {
            contested.add(&seen.intersection(outlook));
            seen.add(outlook);
        }
        if *lookalikes > MAX_LOOKALIKES || (contested.len() * readings.len()) as u64 >= *self.budget {
            progress.found.dead_end = Some(progress.witness_of(row));
            return;
        }
        self.spend(seen.len() / 4);
        let alone =
            readings.iter().zip(&outlooks).map(|(reading, all)| (all.without(&contested), reading.edge));
        progress.found.rows[row].edges.extend(alone);
        _ = contested.iter().all(|token| self.add_transition(progress, row, token));
    }

    /// Tells whether to go on.
    fn add_transition(&mut self, progress: &mut Progress, row: RowId, token: TokenId) -> bool {
        let (before, origin) = (&progress.readings[row], progress.origins[row]);
        let mut meetings = Vec::new();
        let work = self.stepper.work();
        self.stepper.set_work_limit(work + *self.budget);
        let readings = self.step(origin.map(|_| &before[..]), token, None, &mut meetings);
        self.spend((self.stepper.work() - work) as usize + before.len().max(self.edges.len()));
        if self.stepper.is_exhausted() || *self.budget == 0 {
            progress.found.dead_end = Some(match origin {
                Some(_) => progress.witness_of(row),
                None => Witness { edges: [self.edges[0], self.edges[1]], input: vec![token] },
            });
            return false;
        }

        for meeting in meetings {
            match meeting {
                Meeting::Outside(edges) => {
                    progress.found.dead_end = Some(progress.witness(edges, row, Some(token)))
                }
                Meeting::Inside(edges) => {
                    let witness = progress.witness(edges, row, Some(token));
                    progress.found.overlaps.push((witness, self.fork.outranks(edges[0], edges[1])));
                }
            }
        }
        match readings[..] {
            [] => {}
            [Reading { edge, .. }] => progress.found.rows[row].edges.push((TokenSet::of(token), edge)),
            _ => {
                let next = *progress.ids.entry(readings).or_insert_with_key(|readings| {
                    progress.found.rows.push(Row::default());
                    progress.readings.push(readings.clone());
                    progress.origins.push(Some((row, token)))
                });
                progress.found.rows[row].rows.push((token, next));
            }
        }
        // The other first tokens may still settle the fork at once.
        progress.found.dead_end.is_none() || row == RowId(0)
    }

    /// The readings after `token`, which is the fork's first if there are none before it.
    fn step(
        &mut self,
        before: Option<&[Reading]>,
        token: TokenId,
        failing: Option<AlternativeId>,
        meetings: &mut Vec<Meeting>,
    ) -> Vec<Reading> {
        let known = if before.is_none() { self.known } else { &[] };
        let guards: Guards = &mut |guard| {
            let outcome = known.iter().find(|(known, _)| known.0 == guard).map(|&(_, held)| held);
            outcome.or((failing == Some(AlternativeId(guard))).then_some(false))
        };
        let (stepper, kind) = (&mut *self.stepper, token.kind());
        let mut readings: Vec<Reading> = Vec::new();
        let mut first_to_return = None;
        for index in 0..before.map_or(self.edges.len(), <[_]>::len) {
            let (edge, advanced, mut outer) = match before {
                None => (
                    self.edges[index],
                    stepper.step_by(self.fork.node.0, self.edges[index], kind, guards),
                    Stacks::NONE,
                ),
                Some(before) => {
                    let Reading { edge, inner, outer } = before[index];
                    (edge, stepper.step(inner, kind, guards), stepper.step(outer, kind, guards).stacks)
                }
            };
            if advanced.returns() {
                let callers = stepper.push(self.callers.0, Stacks::EMPTY_STACK);
                let in_callers = stepper.step(callers, kind, guards).stacks;
                match *first_to_return.get_or_insert(edge) {
                    first if first == edge => outer = stepper.union(outer, in_callers),
                    first if in_callers != Stacks::NONE => meetings.push(Meeting::Inside([first, edge])),
                    _ => {}
                }
            }
            let mut inner = advanced.stacks;
            if inner == Stacks::NONE && outer == Stacks::NONE {
                continue;
            }
            for earlier in &readings {
                let unshared = stepper.difference(inner, earlier.inner);
                if std::mem::replace(&mut inner, unshared) != unshared {
                    meetings.push(Meeting::Inside([earlier.edge, edge]));
                }
                if stepper.difference(outer, earlier.outer) != outer {
                    meetings.push(Meeting::Outside([earlier.edge, edge]));
                }
            }
            if inner != Stacks::NONE || outer != Stacks::NONE {
                readings.push(Reading { edge, inner, outer });
            }
        }
        readings
    }

    /// At least the tokens that a reading can consume next.
    fn outlook(&mut self, reading: &Reading) -> TokenSet {
        let (sets, mut tokens) = (self.sets, TokenSet::default());
        let reaches_bottom = self.walk(reading, |state| {
            tokens.add(sets.first(NodeId(state)));
            sets.may_return(NodeId(state))
        });
        if reaches_bottom {
            tokens.add(sets.first(self.callers));
        }
        tokens
    }

    fn states_in(&mut self, reading: &Reading) -> Set<u32> {
        let mut states = Set::new();
        self.walk(reading, |state| {
            states.insert(state);
            true
        });
        states
    }

    /// Visits frames from the top down while `goes_below` says so, and tells whether it passed the last.
    fn walk(&mut self, reading: &Reading, mut goes_below: impl FnMut(u32) -> bool) -> bool {
        let (mut seen, mut work) = (Set::new(), vec![reading.inner, reading.outer]);
        let mut reaches_bottom = false;
        while let Some(stacks) = work.pop() {
            if seen.insert(stacks) {
                reaches_bottom |= self.stepper.has_empty_stack(stacks);
                work.extend(
                    self.stepper
                        .frames(stacks)
                        .filter(|&(state, _)| goes_below(state))
                        .map(|(_, below)| below),
                );
            }
        }
        self.spend(seen.len());
        reaches_bottom
    }

    fn spend(&mut self, steps: usize) {
        *self.budget = self.budget.saturating_sub(steps as u64);
    }
}
