//! Gives every decision of a machine the cheapest exact method.
//!
//! 1. `flat` copies each function for each floor, and `sets` finds the tokens that open each edge.
//! 2. `included` closes an edge to a token where a preferred edge can parse all that it can.
//! 3. A token that still opens several edges is settled in `choose`: by `guards`, by an automaton that
//!    `explore` builds within a budget, or else by adaptive prediction.
//!
//! The closed edges stay closed in the serialized network. So the stepper is deterministic wherever the parser
//! needs one token, and prediction never follows a reading that has already lost.

mod automaton;
mod choose;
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
use self::flat::Flat;
use self::guards::Hoisted;
use self::sets::Sets;
use crate::grammar::{AlternativeId, Grammar, TokenId, TokenSet};
use crate::machine::{Floor, FunctionId, Machine, StateId};

#[derive(Clone, Debug)]
pub struct Decided {
    pub decisions: Decisions,
    /// The serialized network.
    pub table: Vec<u8>,
    pub numbering: Numbering,
    pub conflicts: Vec<Conflict>,
    /// Each guard that would have to run during lookahead, and the decision that needs it.
    pub late_guards: Vec<(AlternativeId, Conflict)>,
}

impl Decided {
    /// Whether the parser must keep a stack of return states.
    pub fn is_adaptive(&self) -> bool {
        self.conflicts.iter().any(|conflict| conflict.kind == ConflictKind::Adaptive)
    }

    pub fn proves_unambiguous(&self) -> bool {
        self.conflicts.iter().all(|conflict| conflict.is_settled)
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
    /// Whether it is known to be no ambiguity, or one that the grammar settles.
    pub is_settled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    /// An automaton with a cycle tells them apart.
    Cyclic,
    /// They are left to adaptive prediction.
    Adaptive,
    /// After the example both have the same stack. The earlier edge is taken, though nothing says it should be.
    Overlap,
}

/// Decides every state that has several edges. It cannot fail: `report` says what the grammar may not do.
pub fn decide(grammar: &Grammar, machine: &Machine) -> Decided {
    let numbering = Numbering::new(machine);
    let mut flat = Flat::new(grammar, machine, &numbering);
    let sets = Sets::new(&flat);
    let hoisted = Hoisted::new(&flat, &sets);
    sets.narrow(&mut flat);
    included::close_outranked(&mut flat, &sets, &hoisted);

    let analysed = table::serialize(grammar, &flat, &sets, &sets.callers(&flat));
    let chosen = Chooser::new(grammar, &flat, &sets, &hoisted, Network::new(&analysed)).choose_all(machine);
    guards::install_vetoes(&mut flat, &chosen.vetoes);
    Decided {
        decisions: chosen.decisions,
        table: table::serialize(grammar, &flat, &sets, &[]),
        numbering,
        conflicts: chosen.conflicts,
        late_guards: chosen.late_guards,
    }
}
