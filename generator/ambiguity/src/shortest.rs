//! The fewest tokens that lead to each part of a network, through it, and on to the end of a sentence.
//!
//! Lookahead restrictions are ignored, so a length is a lower bound, and a sentence may not parse.

use model::grammar::TokenId;
use model::graph::{self, Graph};
use model::id::IdVec;

use super::network::{ArcId, Move, Network, NodeId, UnitId};

/// A number of tokens. The greatest stands for no way at all.
pub type Length = u32;

/// The length of a shortest way, and the arc that decides its course.
#[derive(Clone, Copy)]
struct Way {
    length: Length,
    arc: Option<ArcId>,
}

impl Way {
    const EMPTY: Way = Way { length: 0, arc: None };
    const NONE: Way = Way { length: Length::MAX, arc: None };

    /// Takes the shortest of `offers`, and tells whether that is an improvement.
    fn improve(&mut self, offers: Vec<(Length, ArcId)>) -> bool {
        let better = offers.into_iter().min().filter(|&(length, _)| length < self.length);
        better.inspect(|&(length, arc)| *self = Way { length, arc: Some(arc) }).is_some()
    }
}

pub struct Shortest<'a> {
    network: &'a Network<'a>,
    /// From a node to its unit's end, by its first arc.
    after: IdVec<NodeId, Way>,
    /// From the start of a node's unit to the node, by its last arc.
    before: IdVec<NodeId, Way>,
    /// All of a sentence that stands outside a unit, by the arc that calls it.
    around: IdVec<UnitId, Way>,
}

impl<'a> Shortest<'a> {
    pub fn new(network: &'a Network<'a>) -> Self {
        let unknown = network.nodes.map(|_| Way::NONE);
        let mut this = Self {
            network,
            after: unknown.clone(),
            before: unknown,
            around: network.units.map(|_| Way::NONE),
        };
        let mut needs: Graph<NodeId> = network.nodes.map(|_| Vec::new());
        let mut incoming = network.nodes.map(|_| Vec::new());
        for (id, arc) in network.arcs.iter() {
            if let Move::Call(callee, _) = arc.action {
                needs[arc.from].push(network.units[callee].start);
            }
            if let Move::Pass(target) | Move::Token(target) | Move::Call(_, target) = arc.action {
                needs[arc.from].push(target);
                incoming[target].push(id);
            }
        }
        graph::fixpoint(&needs, |node| {
            let offers = network.nodes[node].arcs.iter().map(|&arc| (this.starting_with(arc), arc)).collect();
            this.after[node].improve(offers)
        });

        network.units.values().for_each(|unit| this.before[unit.start] = Way::EMPTY);
        graph::fixpoint(
            &incoming.map(|arcs| arcs.iter().map(|&arc| network.arcs[arc].from).collect()),
            |node| {
                let offer =
                    |&arc| (this.before(network.arcs[arc].from).saturating_add(this.across(arc)), arc);
                let offers = incoming[node].iter().map(offer).collect();
                this.before[node].improve(offers)
            },
        );

        network.roots.iter().for_each(|&root| this.around[root] = Way::EMPTY);
        graph::fixpoint(&network.callers(), |unit| {
            let offer = |&(arc, after)| {
                let beside = this.before(network.arcs[arc].from).saturating_add(this.after(after));
                (beside.saturating_add(this.around(network.unit_of(arc))), arc)
            };
            let offers = network.units[unit].callers.iter().map(offer).collect();
            this.around[unit].improve(offers)
        });
        this
    }

    pub fn after(&self, node: NodeId) -> Length {
        self.after[node].length
    }

    pub fn before(&self, node: NodeId) -> Length {
        self.before[node].length
    }

    pub fn around(&self, unit: UnitId) -> Length {
        self.around[unit].length
    }

    pub fn inside(&self, unit: UnitId) -> Length {
        self.after(self.network.units[unit].start)
    }

    /// From the start of `arc`, along it, to its unit's end.
    pub fn starting_with(&self, arc: ArcId) -> Length {
        match self.network.arcs[arc].action {
            Move::Pass(target) | Move::Token(target) | Move::Call(_, target) => {
                self.across(arc).saturating_add(self.after(target))
            }
            Move::Return => self.across(arc),
        }
    }

    fn across(&self, arc: ArcId) -> Length {
        let arc = &self.network.arcs[arc];
        match arc.action {
            _ if arc.open.is_empty() => Length::MAX,
            Move::Token(_) => 1,
            Move::Call(callee, _) => self.inside(callee),
            Move::Pass(_) | Move::Return => 0,
        }
    }

    /// Numbers the units so that one which can call another before any token has the higher number.
    pub fn ranks(&self) -> IdVec<UnitId, usize> {
        let network = self.network;
        let opened_by = network.units.map(|unit| {
            let at_start = unit.callers.iter().filter(|&&(arc, _)| self.before(network.arcs[arc].from) == 0);
            at_start.map(|&(arc, _)| network.unit_of(arc)).collect()
        });
        let mut ranks = network.units.map(|_| 0);
        for (rank, unit) in graph::components(&opened_by).concat().into_iter().rev().enumerate() {
            ranks[unit] = rank;
        }
        ranks
    }

    /// The calls that lead from a root to `unit` in a shortest sentence, innermost first.
    pub fn calls_around(&self, unit: UnitId) -> impl Iterator<Item = ArcId> {
        std::iter::successors(self.around[unit].arc, |&call| self.around[self.network.unit_of(call)].arc)
    }

    /// The tokens that [`Shortest::before`] counts.
    pub fn tokens_before(&self, node: NodeId) -> Vec<TokenId> {
        let last = self.before[node].arc;
        self.spell(std::iter::successors(last, |&arc| self.before[self.network.arcs[arc].from].arc).collect())
    }

    /// The tokens that [`Shortest::after`] counts.
    pub fn tokens_after(&self, node: NodeId) -> Vec<TokenId> {
        self.spell(self.way_on(self.after[node].arc))
    }

    /// The tokens that [`Shortest::starting_with`] counts.
    pub fn tokens_starting_with(&self, arc: ArcId) -> Vec<TokenId> {
        self.spell(self.way_on(Some(arc)))
    }

    /// The arcs from `first` to its unit's end, last first.
    fn way_on(&self, first: Option<ArcId>) -> Vec<ArcId> {
        let next = |&arc: &ArcId| match self.network.arcs[arc].action {
            Move::Pass(target) | Move::Token(target) | Move::Call(_, target) => self.after[target].arc,
            Move::Return => None,
        };
        let mut arcs: Vec<ArcId> = std::iter::successors(first, next).collect();
        arcs.reverse();
        arcs
    }

    /// The tokens along `arcs`, which come last first.
    fn spell(&self, mut arcs: Vec<ArcId>) -> Vec<TokenId> {
        let mut tokens = Vec::new();
        while let Some(arc) = arcs.pop() {
            let arc = &self.network.arcs[arc];
            match arc.action {
                Move::Token(_) => tokens.extend(arc.open.iter().next()),
                // An empty derivation can be exponentially large, so it is not entered.
                Move::Call(callee, _) if self.inside(callee) > 0 => {
                    arcs.extend(self.way_on(self.after[self.network.units[callee].start].arc));
                }
                _ => {}
            }
        }
        tokens
    }
}
