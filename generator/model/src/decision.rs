//! How the parser picks an edge at each state that has several.

use crate::grammar::{AlternativeId, TokenId, TokenSet};
use crate::id::{IdVec, ids};
use crate::lists::CollectVec;
use crate::machine::{Floor, FunctionId, StateId};
use crate::ordered::{Map, Set};

ids! {
    pub struct AutomatonId;
}

#[derive(Clone, Debug)]
pub struct Decided {
    pub decisions: Decisions,
    /// The serialized network.
    pub table: Vec<u8>,
    pub numbering: Numbering,
    pub conflicts: Vec<Conflict>,
    /// In a grammar without a lexer, the tokens that can come after each.
    pub followers: IdVec<TokenId, TokenSet>,
}

impl Decided {
    /// Whether the parser must keep a stack of return states.
    pub fn is_adaptive(&self) -> bool {
        self.conflicts.iter().any(|conflict| conflict.kind == ConflictKind::Adaptive)
    }

    pub fn proves_unambiguous(&self) -> bool {
        self.conflicts.iter().all(|conflict| conflict.unranked.is_empty())
    }
}

/// Edges of a decision that no fixed number of tokens tells apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub function: FunctionId,
    pub state: StateId,
    pub floor: Floor,
    /// At least two. The first two are those of the example.
    pub edges: Vec<usize>,
    /// The first tokens on which it arises.
    pub tokens: TokenSet,
    /// Tokens with which both edges can start, from the decision on.
    pub example: Vec<TokenId>,
    pub kind: ConflictKind,
    /// The pairs of edges that may both parse an input with nothing to say which wins.
    pub unranked: Vec<[usize; 2]>,
    /// Whether only a mark on the decision itself can say that, since a claim on the token is in doubt.
    pub is_murky: bool,
    /// Whether a later edge may win by a claim.
    pub is_reordered: bool,
}

impl Conflict {
    /// Whether two edges are known to meet, with nothing to say which wins.
    pub fn is_unranked_overlap(&self) -> bool {
        self.kind == ConflictKind::Overlap && !self.unranked.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    /// An automaton with a cycle tells them apart.
    Cyclic,
    /// They are left to adaptive prediction.
    Adaptive,
    /// After the example both have the same stack.
    Overlap,
}

#[derive(Clone, Debug, Default)]
pub struct Decisions {
    /// For each state with several edges, its decision at each floor of its function.
    pub by_state: Map<(FunctionId, StateId), Vec<Decision>>,
    pub automata: IdVec<AutomatonId, Automaton>,
    /// The guards that read `state` and stand before the first token of a decision, with no action between.
    pub state_guards: Map<(FunctionId, StateId), Set<AlternativeId>>,
    /// The tokens before which a function may go on or return, and must look further to tell which.
    pub open_ends: Map<FunctionId, TokenSet>,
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
    Adaptive(Prediction),
    /// The choice of the first guard that holds, or else `otherwise`.
    Guarded { guards: Vec<(AlternativeId, Choice)>, otherwise: Option<Box<Choice>> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prediction {
    /// The guards that must run first, because they read `state`.
    pub guards: Vec<AlternativeId>,
    /// If the edges do not win in their own order: the state of the network that has them in the right one, and
    /// the edge that each of its own stands for.
    pub race: Option<(u32, Vec<usize>)>,
}

impl Choice {
    /// Whether it may run `guard` before its first token.
    pub fn runs(&self, guard: AlternativeId) -> bool {
        match self {
            Choice::Edge(_) | Choice::Automaton(_) => false,
            Choice::Adaptive(prediction) => prediction.guards.contains(&guard),
            Choice::Guarded { guards, otherwise } => {
                guards.iter().any(|(own, inner)| *own == guard || inner.runs(guard))
                    || otherwise.as_ref().is_some_and(|inner| inner.runs(guard))
            }
        }
    }

    /// The choices that its guards lead to, or itself if it has none.
    pub fn outcomes(&self) -> Vec<&Choice> {
        let Choice::Guarded { guards, otherwise } = self else { return vec![self] };
        let inner = guards.iter().map(|(_, choice)| choice).chain(otherwise.as_deref());
        inner.flat_map(Choice::outcomes).collect_vec()
    }
}

/// Reads tokens, from the decision's first, until it can name an edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// In the form that the runtime runs.
    pub table: Vec<u8>,
    /// The most tokens it reads, unless it has a cycle.
    pub depth: Option<usize>,
    pub runs_guards: bool,
    /// The edges that it can name.
    pub edges: Vec<usize>,
}

impl Automaton {
    /// Whether the runtime's cheapest loop can run it.
    pub fn is_simple(&self) -> bool {
        self.depth.is_some() && !self.runs_guards
    }
}

/// The numbers by which the network, and so generated code, knows the machine's states.
#[derive(Clone, Debug)]
pub struct Numbering {
    pub addresses: IdVec<FunctionId, IdVec<StateId, Option<Address>>>,
    /// How many states the network has.
    pub len: u32,
}

/// The number of a state at each floor of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: u32,
    /// 0 in a function with one floor.
    pub stride: u32,
}

impl Address {
    pub fn at(self, floor: Floor) -> u32 {
        self.base + floor as u32 * self.stride
    }
}

impl Numbering {
    /// `None` if all that is left is to return, so that a call need push nothing.
    pub fn address(&self, function: FunctionId, state: StateId) -> Option<Address> {
        self.addresses[function][state]
    }
}

/// The rules that can start at each state of the network. The runtime's `Vocabulary` explains the fields.
#[derive(Debug)]
pub struct Openings {
    pub sets: Vec<Vec<u32>>,
    pub of_states: Vec<u32>,
    pub of_entries: Vec<u32>,
    /// For each rule, the bit set of its first tokens.
    pub first: Vec<Vec<u8>>,
}
