//! How the parser picks an edge at each state that has several.

use crate::grammar::{AlternativeId, TokenSet};
use crate::id::{IdVec, ids};
use crate::machine::{FunctionId, StateId};
use crate::ordered::Map;

ids! {
    pub struct AutomatonId;
}

#[derive(Clone, Debug, Default)]
pub struct Decisions {
    /// For each state with several edges, its decision at each floor of its function.
    pub by_state: Map<(FunctionId, StateId), Vec<Decision>>,
    pub automata: IdVec<AutomatonId, Automaton>,
}

/// What to do on each next token. The sets are disjoint, and after any other token no parse succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision(pub Vec<(TokenSet, Choice)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The edge with this index in its state.
    Edge(usize),
    /// Looks further ahead, by an automaton built at compile time.
    Automaton(AutomatonId),
    /// Looks further ahead, by adaptive prediction at run time.
    Adaptive,
    /// The choice of the first guard that holds, or else `otherwise`.
    Guarded { guards: Vec<(AlternativeId, Choice)>, otherwise: Option<Box<Choice>> },
}

/// Reads tokens, from the decision's first, until it can name an edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// In the form that the runtime runs.
    pub table: Vec<u8>,
    /// The most tokens it reads, unless it has a cycle.
    pub depth: Option<usize>,
}
