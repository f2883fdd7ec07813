//! The fewest tokens that lead to each part of a network, through it, and on to the end of a sentence.
//!
//! Lookahead restrictions are ignored, so a length is a lower bound, and a sentence may not parse.

use model::grammar::TokenId;
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;

use super::network::{Action, EdgeId, Network, StateId, UnitId};

/// A number of tokens. The greatest stands for no way at all.
pub type Length = u32;

/// The length of a shortest way, and the edge that decides its course.
#[derive(Clone, Copy)]
struct Way {
    length: Length,
    edge: Option<EdgeId>,
}

impl Way {
    const EMPTY: Way = Way { length: 0, edge: None };
    const NONE: Way = Way { length: Length::MAX, edge: None };

    /// Takes the shortest of `offers`, and tells whether that is an improvement.
    fn improve(&mut self, offers: Vec<(Length, EdgeId)>) -> bool {
        let better = offers.into_iter().min().filter(|&(length, _)| length < self.length);
        better.inspect(|&(length, edge)| *self = Way { length, edge: Some(edge) }).is_some()
    }
}

pub struct Shortest<'a> {
    network: &'a Network<'a>,
    /// From a state to its unit's end, by its first edge.
    after: IdVec<StateId, Way>,
    /// From the start of a state's unit to the state, by its last edge.
    before: IdVec<StateId, Way>,
    /// All of a sentence that stands outside a unit, by the edge that calls it.
    around: IdVec<UnitId, Way>,
}

impl<'a> Shortest<'a> {
    pub fn new(network: &'a Network<'a>) -> Self {
        let unknown = network.states.map(|_| Way::NONE);
        let mut this = Self {
            network,
            after: unknown.clone(),
            before: unknown,
            around: network.units.map(|_| Way::NONE),
        };
        let mut needs: Graph<StateId> = network.states.map(|_| Vec::new());
        let mut incoming = network.states.map(|_| Vec::new());
        for (id, edge) in network.edges.iter() {
            if let Action::Call(callee, _) = edge.action {
                needs[edge.from].push(network.units[callee].start);
            }
            if let Action::Pass(target) | Action::Token(target) | Action::Call(_, target) = edge.action {
                needs[edge.from].push(target);
                incoming[target].push(id);
            }
        }
        graph::fixpoint(&needs, |state| {
            let offers = network.states[state]
                .edges
                .iter()
                .map(|&edge| (this.starting_with(edge), edge))
                .collect_vec();
            this.after[state].improve(offers)
        });

        for unit in network.units.values() {
            this.before[unit.start] = Way::EMPTY;
        }
        graph::fixpoint(
            &incoming.map(|edges| edges.iter().map(|&edge| network.edges[edge].from).collect_vec()),
            |state| {
                let offer =
                    |&edge| (this.before(network.edges[edge].from).saturating_add(this.across(edge)), edge);
                let offers = incoming[state].iter().map(offer).collect_vec();
                this.before[state].improve(offers)
            },
        );

        for &root in network.roots.iter() {
            this.around[root] = Way::EMPTY;
        }
        graph::fixpoint(&network.callers(), |unit| {
            let offer = |&(edge, after)| {
                let beside = this.before(network.edges[edge].from).saturating_add(this.after(after));
                (beside.saturating_add(this.around(network.unit_of(edge))), edge)
            };
            let offers = network.units[unit].callers.iter().map(offer).collect_vec();
            this.around[unit].improve(offers)
        });
        this
    }

    pub fn after(&self, state: StateId) -> Length {
        self.after[state].length
    }

    pub fn before(&self, state: StateId) -> Length {
        self.before[state].length
    }

    pub fn around(&self, unit: UnitId) -> Length {
        self.around[unit].length
    }

    pub fn inside(&self, unit: UnitId) -> Length {
        self.after(self.network.units[unit].start)
    }

    /// From the start of `edge`, along it, to its unit's end.
    pub fn starting_with(&self, edge: EdgeId) -> Length {
        match self.network.edges[edge].action {
            Action::Pass(target) | Action::Token(target) | Action::Call(_, target) => {
                self.across(edge).saturating_add(self.after(target))
            }
            Action::Return => self.across(edge),
        }
    }

    fn across(&self, edge: EdgeId) -> Length {
        let edge = &self.network.edges[edge];
        match edge.action {
            _ if edge.open.is_empty() => Length::MAX,
            Action::Token(_) => 1,
            Action::Call(callee, _) => self.inside(callee),
            Action::Pass(_) | Action::Return => 0,
        }
    }

    /// Numbers the units so that one which can call another before any token has the higher number.
    pub fn ranks(&self) -> IdVec<UnitId, usize> {
        let network = self.network;
        let opened_by = network.units.map(|unit| {
            let at_start =
                unit.callers.iter().filter(|&&(edge, _)| self.before(network.edges[edge].from) == 0);
            at_start.map(|&(edge, _)| network.unit_of(edge)).collect_vec()
        });
        let mut ranks = network.units.map(|_| 0);
        for (rank, unit) in graph::components(&opened_by).concat().into_iter().rev().enumerate() {
            ranks[unit] = rank;
        }
        ranks
    }

    /// The calls that lead from a root to `unit` in a shortest sentence, innermost first.
    pub fn calls_around(&self, unit: UnitId) -> impl Iterator<Item = EdgeId> {
        std::iter::successors(self.around[unit].edge, |&call| self.around[self.network.unit_of(call)].edge)
    }

    /// The tokens that [`Shortest::before`] counts.
    pub fn tokens_before(&self, state: StateId) -> Vec<TokenId> {
        let last = self.before[state].edge;
        self.spell(
            std::iter::successors(last, |&edge| self.before[self.network.edges[edge].from].edge)
                .collect_vec(),
        )
    }

    /// The tokens that [`Shortest::after`] counts.
    pub fn tokens_after(&self, state: StateId) -> Vec<TokenId> {
        self.spell(self.way_on(self.after[state].edge))
    }

    /// The tokens that [`Shortest::starting_with`] counts.
    pub fn tokens_starting_with(&self, edge: EdgeId) -> Vec<TokenId> {
        self.spell(self.way_on(Some(edge)))
    }

    /// The edges from `first` to its unit's end, last first.
    fn way_on(&self, first: Option<EdgeId>) -> Vec<EdgeId> {
        let next = |&edge: &EdgeId| match self.network.edges[edge].action {
            Action::Pass(target) | Action::Token(target) | Action::Call(_, target) => self.after[target].edge,
            Action::Return => None,
        };
        let mut edges: Vec<EdgeId> = std::iter::successors(first, next).collect_vec();
        edges.reverse();
        edges
    }

    /// The tokens along `edges`, which come last first.
    fn spell(&self, mut edges: Vec<EdgeId>) -> Vec<TokenId> {
        let mut tokens = Vec::new();
        while let Some(edge) = edges.pop() {
            let edge = &self.network.edges[edge];
            match edge.action {
                Action::Token(_) => tokens.extend(edge.open.iter().next()),
                // An empty derivation can be exponentially large, so it is not entered.
                Action::Call(callee, _) if self.inside(callee) > 0 => {
                    edges.extend(self.way_on(self.after[self.network.units[callee].start].edge));
                }
                _ => {}
            }
        }
        tokens
    }
}
