//! The states of an LR automaton: item sets, their transitions, and the lookahead of each reduction.

use model::grammar::TokenSet;
use model::id::{IdVec, ids};

use super::{ProductionId, Symbol, Terminal, sets};

ids! {
    /// A state of one [`Automaton`](crate::Automaton), numbered breadth first.
    pub struct StateId;
}

impl StateId {
    /// Where parsing starts.
    pub const START: StateId = StateId(0);
}

/// A production, and how much of it has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    /// The production.
    pub production: ProductionId,
    /// How many of its symbols stand before the dot.
    pub dot: usize,
}

/// A production that a state has read to its end.
#[derive(Clone, Debug)]
pub struct Reduction {
    pub(super) production: ProductionId,
    pub(super) lookahead: TokenSet,
}

impl Reduction {
    /// The production to reduce by.
    pub fn production(&self) -> ProductionId {
        self.production
    }

    /// The terminals on which to reduce, in order. [`ProductionId::ACCEPT`] has none.
    pub fn lookahead(&self) -> impl Iterator<Item = Terminal> {
        sets::terminals(&self.lookahead)
    }
}

/// An item set.
#[derive(Clone, Debug)]
pub struct State {
    pub(super) kernel: Vec<Item>,
    pub(super) transitions: Vec<(Symbol, StateId)>,
    pub(super) reductions: Vec<Reduction>,
}

impl State {
    /// The items that the state was entered with, in order. [`Automaton::closure`](crate::Automaton::closure) gives the rest.
    pub fn kernel(&self) -> &[Item] {
        &self.kernel
    }

    /// Where each symbol leads, in the order of the symbols.
    pub fn transitions(&self) -> &[(Symbol, StateId)] {
        &self.transitions
    }

    /// Where `symbol` leads.
    pub fn goto(&self, symbol: impl Into<Symbol>) -> Option<StateId> {
        self.find(symbol.into()).map(|index| self.transitions[index].1)
    }

    /// The reductions, in the order of their productions.
    pub fn reductions(&self) -> &[Reduction] {
        &self.reductions
    }

    /// The index of the transition on `symbol`.
    pub(super) fn find(&self, symbol: Symbol) -> Option<usize> {
        self.transitions.binary_search_by(|(other, _)| other.cmp(&symbol)).ok()
    }

    /// The terminals that have a transition.
    pub(super) fn shifted(&self) -> TokenSet {
        self.transitions.iter().map_while(|(symbol, _)| symbol.terminal()).map(Terminal::bit).collect()
    }
}

pub(super) type States = IdVec<StateId, State>;
