//! Looks for a shortest sentence on which two readings part at a fork and meet again.
//!
//! This is A* over pairs of readings, each with the stack it has built since the fork. What was on the stack
//! before is common to both, and is chosen only when one of them returns into it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use model::budget::Budget;
use model::grammar::{TokenId, TokenSet};
use model::hashed::{HashMap, HashSet};
use model::id::{IdVec, ids};
use model::lists::CollectVec;

use super::guards::{Passed, Question};
use super::network::{Action, EdgeId, Network, StateId, UnitId};
use super::pairs::{self, Fork, Turn};
use super::readings::{self, Witness};
use super::shortest::{Length, Shortest};
use super::unroll::Unrolled;

const LONGEST_SENTENCE: Length = 500;

pub enum Outcome {
    Found(Box<Witness>),
    /// Every pair of readings died, so no ambiguity starts at these forks.
    Exhausted,
    GaveUp,
}

/// What all searches of one network know.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub network: &'a Network<'a>,
    pub shortest: &'a Shortest<'a>,
    pub ranks: &'a IdVec<UnitId, usize>,
    pub has_uncertain_extent: &'a IdVec<UnitId, bool>,
    pub question: Question,
}

pub fn search(terrain: Terrain, forks: &[&Fork], budget: &mut Budget) -> Outcome {
    if !terrain.network.has_counters {
        return search_twice(terrain, forks, budget);
    }
    // Readings that never meet with any number of rounds never meet with the right one.
    let mut loose = Search { stops_at_meeting: true, ..Search::new(terrain, forks) };
    match budget.lend(budget.0 / 2, |budget| loose.run(|_| 0, budget)) {
        Outcome::GaveUp if budget.0 > 0 => {
            let unrolled = Unrolled::new(terrain.network);
            let (network, forks) = (&unrolled.network, unrolled.forks(terrain.network, forks));
            let shortest = &Shortest::new(network);
            search_twice(Terrain { network, shortest, ..terrain }, &forks.iter().collect_vec(), budget)
        }
        outcome => outcome,
    }
}

fn search_twice(terrain: Terrain, forks: &[&Fork], budget: &mut Budget) -> Outcome {
    // Where a mark settles the shortest way to a pair of readings, it may not settle a longer one.
    match Search::new(terrain, forks).run(|_| 0, budget) {
        Outcome::GaveUp => Search::new(terrain, forks).run(|visit| visit.length, budget),
        outcome => outcome,
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Pair {
    edges: [EdgeId; 2],
    /// The states that each reading will return to, innermost last.
    stacks: [Vec<StateId>; 2],
    /// The unit at the bottom of both stacks.
    base: UnitId,
    passed: Passed,
}

/// What one step adds to the sentence.
#[derive(Clone, Copy)]
enum Piece {
    Nothing,
    /// At its end: this token.
    Token(TokenId),
    /// At its end: the shortest sentence of this unit.
    Whole(UnitId),
    /// At its start: the shortest way to this state.
    Before(StateId),
}

ids! {
    struct VisitId;
}

struct Visit {
    parent: Option<VisitId>,
    piece: Piece,
    /// Of all the pieces so far.
    length: Length,
    pair: Pair,
    next: TokenSet,
}

struct Search<'a> {
    terrain: Terrain<'a>,
    visits: IdVec<VisitId, Visit>,
    /// By the least length of a whole sentence, and then by how much of it is still to come.
    queue: BinaryHeap<Reverse<(Length, Length, VisitId)>>,
    /// Whether an empty queue is a proof.
    is_complete: bool,
    stops_at_meeting: bool,
}

impl<'a> Search<'a> {
    fn new(terrain: Terrain<'a>, forks: &[&Fork]) -> Self {
        let mut search = Self {
            terrain,
            visits: IdVec::default(),
            queue: BinaryHeap::new(),
            is_complete: true,
            stops_at_meeting: false,
        };
        for fork in forks {
            let (state, base) =
                (terrain.network.edges[fork.edges[0]].from, terrain.network.unit_of(fork.edges[0]));
            let passed = Passed::new(terrain.network, terrain.question, state);
            let pair = Pair { edges: fork.edges, stacks: Default::default(), base, passed };
            search.push(None, Piece::Before(state), pair, fork.next.clone());
        }
        search
    }

    /// A pair of readings is followed once for each `way` of reaching it.
    fn run(&mut self, way: fn(&Visit) -> Length, budget: &mut Budget) -> Outcome {
        let Terrain { network, question, .. } = self.terrain;
        let (mut seen, mut tried) = (HashMap::<(Pair, Length), TokenSet>::new(), HashSet::new());
        let mut paid_for = 0;
        while budget.spend(self.visits.len() - paid_for).is_ok() {
            paid_for = self.visits.len();
            let Some(Reverse((.., id))) = self.queue.pop() else {
                return if self.is_complete { Outcome::Exhausted } else { Outcome::GaveUp };
            };
            let Visit { pair, next, .. } = &self.visits[id];
            let seen = seen.entry((pair.clone(), way(&self.visits[id]))).or_default();
            let next = next.without(seen);
            if !seen.add(&next) {
                continue;
            }
            let moves = [network.edges[pair.edges[0]].action, network.edges[pair.edges[1]].action];
            if (pair.edges[0] == pair.edges[1] || moves == [Action::Return; 2])
                && pair.stacks[0] == pair.stacks[1]
            {
                if !pair.passed.counts(network, question) {
                    continue;
                }
                self.is_complete = false;
                let (root, sentence) = self.sentence(id);
                if tried.insert((root, sentence.clone()))
                    && let Some(witness) = readings::witness(network, question, root, &sentence, budget)
                {
                    return Outcome::Found(Box::new(witness));
                }
                if self.stops_at_meeting {
                    break;
                }
            }
            self.step(id, moves, &next);
        }
        Outcome::GaveUp
    }

    fn step(&mut self, id: VisitId, moves: [Action; 2], next: &TokenSet) {
        let Terrain { network, shortest, ranks, has_uncertain_extent, question } = self.terrain;
        let mut pair = self.visits[id].pair.clone();
        match pairs::turn(moves, [pair.stacks[0].is_empty(), pair.stacks[1].is_empty()], ranks) {
            Turn::Pass(side, target) => {
                pair.passed = pair.passed.along(network, question, side, pair.edges[side]);
                self.advance(id, Piece::Nothing, pair, side, target, next);
            }
            Turn::Call(side, callee, after) => self.enter(id, side, callee, after, next),
            Turn::Return(side) => match pair.stacks[side].pop() {
                Some(after) => self.advance(id, Piece::Nothing, pair, side, after, next),
                None => {
                    for &(call, after) in &network.units[pair.base].callers {
                        let mut pair = Pair {
                            base: network.unit_of(call),
                            passed: pair.passed.leaving(side),
                            ..pair.clone()
                        };
                        pair.stacks[1 - side].insert(0, after);
                        self.advance(id, Piece::Before(network.edges[call].from), pair, side, after, next);
                    }
                }
            },
            Turn::Token(targets) => {
                self.advance_both(id, next.iter().next().map_or(Piece::Nothing, Piece::Token), targets);
            }
            Turn::SameCall(callee, targets) => {
                // One sentence of the callee serves as well as any other, if it fits and cannot be misread.
                let fits = (1..LONGEST_SENTENCE).contains(&shortest.inside(callee))
                    && next.contains(shortest.tokens_after(network.units[callee].start)[0]);
                if fits {
                    self.advance_both(id, Piece::Whole(callee), targets);
                }
                if !fits || has_uncertain_extent[callee] {
                    self.enter(id, 0, callee, targets[0], next);
                }
            }
        }
    }

    fn enter(&mut self, id: VisitId, side: usize, callee: UnitId, after: StateId, next: &TokenSet) {
        let mut pair = self.visits[id].pair.clone();
        pair.stacks[side].push(after);
        self.advance(id, Piece::Nothing, pair, side, self.terrain.network.units[callee].start, next);
    }

    fn advance(
        &mut self,
        id: VisitId,
        piece: Piece,
        mut pair: Pair,
        side: usize,
        to: StateId,
        next: &TokenSet,
    ) {
        for (edge, next) in pairs::open_edges(self.terrain.network, to, next) {
            pair.edges[side] = edge;
            self.push(Some(id), piece, pair.clone(), next);
        }
    }

    fn advance_both(&mut self, id: VisitId, piece: Piece, targets: [StateId; 2]) {
        let Terrain { network, question, .. } = self.terrain;
        let Some(passed) = self.visits[id].pair.passed.at_token(network, question) else { return };
        for Fork { edges, next } in pairs::open_pairs(network, targets, &network.all_tokens) {
            self.push(Some(id), piece, Pair { edges, passed, ..self.visits[id].pair.clone() }, next);
        }
    }

    fn push(&mut self, parent: Option<VisitId>, piece: Piece, pair: Pair, next: TokenSet) {
        let shortest = self.terrain.shortest;
        let length = parent.map_or(0, |parent| self.visits[parent].length).saturating_add(match piece {
            Piece::Nothing => 0,
            Piece::Token(_) => 1,
            Piece::Whole(unit) => shortest.inside(unit),
            Piece::Before(state) => shortest.before(state),
        });
        let rest_of = |side: usize| {
            let add = |sum: Length, &state| sum.saturating_add(shortest.after(state));
            pair.stacks[side].iter().fold(shortest.starting_with(pair.edges[side]), add)
        };
        let rest = rest_of(0).max(rest_of(1)).saturating_add(shortest.around(pair.base));
        let whole = length.saturating_add(rest);
        let id = self.visits.push(Visit { parent, piece, length, pair, next });
        if whole <= LONGEST_SENTENCE {
            self.queue.push(Reverse((whole, rest, id)));
        } else {
            self.is_complete = false;
        }
    }

    /// The shortest sentence through a visit at which the readings have met, and the root that derives it.
    fn sentence(&self, id: VisitId) -> (UnitId, Vec<TokenId>) {
        let Terrain { network, shortest, .. } = self.terrain;
        let Pair { edges, stacks, base, .. } = &self.visits[id].pair;
        let visits = std::iter::successors(Some(id), |&id| self.visits[id].parent);
        let mut tokens = Vec::new();
        for id in visits.collect_vec().into_iter().rev() {
            match self.visits[id].piece {
                Piece::Nothing => {}
                Piece::Token(token) => tokens.push(token),
                Piece::Whole(unit) => tokens.extend(shortest.tokens_after(network.units[unit].start)),
                Piece::Before(state) => tokens = [shortest.tokens_before(state), tokens].concat(),
            }
        }
        tokens.extend(shortest.tokens_starting_with(edges[0]));
        tokens.extend(stacks[0].iter().rev().flat_map(|&state| shortest.tokens_after(state)));
        let mut root = *base;
        for call in shortest.calls_around(*base) {
            if let Action::Call(_, after) = network.edges[call].action {
                let before = shortest.tokens_before(network.edges[call].from);
                tokens = [before, tokens, shortest.tokens_after(after)].concat();
            }
            root = network.unit_of(call);
        }
        (root, tokens)
    }
}
