//! Gives every decision of a machine the cheapest exact method.
//!
//! 1. `flat` copies each function for each floor, and `sets` finds the tokens that open each edge.
//! 2. `included` closes an edge to a token where a preferred edge can parse all that it can.
//! 3. A token that still opens several edges is settled in `choose`: by `guards`, by an automaton that
//!    `explore` builds within a budget, or else by adaptive prediction. `claims` says which edge wins a tie.
//!
//! The closed edges stay closed in the serialized network. So the stepper is deterministic wherever the parser
//! needs one token, and prediction never follows a reading that has already lost.

mod automaton;
mod choose;
mod claims;
mod decision;
mod explore;
mod flat;
mod guards;
mod included;
mod numbering;
mod report;
mod sets;
mod table;
#[cfg(test)]
mod tests;

use parsegen_runtime::__private::predict::Network;

pub use decision::*;
pub use numbering::{Address, Numbering};
pub use report::report;

use self::choose::Chooser;
use self::claims::Claims;
use self::flat::Flat;
use self::guards::Hoisted;
use self::sets::Sets;
use crate::grammar::{Grammar, TokenId, TokenSet};
use crate::machine::{Floor, FunctionId, Machine, StateId};

#[derive(Clone, Debug)]
pub struct Decided {
    pub decisions: Decisions,
    /// The serialized network.
    pub table: Vec<u8>,
    pub numbering: Numbering,
    pub conflicts: Vec<Conflict>,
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

/// Decides every state that has several edges. It cannot fail: `report` says what the grammar may not do.
pub fn decide(grammar: &Grammar, machine: &Machine) -> Decided {
    let numbering = Numbering::new(machine);
    let mut flat = Flat::new(grammar, machine, &numbering);
    let sets = Sets::new(&flat);
    let hoisted = Hoisted::new(grammar, &flat, &sets);
    sets.narrow(&mut flat);
    let claims = Claims::new(&flat, &sets);
    let closed_by_guards = included::close_outranked(&mut flat, &sets, &hoisted, &claims);

    let analysed = table::serialize(grammar, &flat, &sets, &sets.callers(&flat));
    let (guards, network) = ((&hoisted, closed_by_guards), Network::new(&analysed));
    let chosen = Chooser::new(grammar, &flat, &sets, guards, &claims, network).choose_all(machine);
    let table = table::serialize(grammar, &flat, &sets, &chosen.races);
    Decided { decisions: chosen.decisions, table, numbering, conflicts: chosen.conflicts }
}
