//! What the passes make of a grammar, for `emit` to print and `interpret` to run.

use crate::decision::{Decided, Openings};
use crate::lexicon::{Characters, Lexicon};
use crate::lists::CollectVec;
use crate::machine::Machine;
use crate::plan::Plan;
use crate::thresholds::Thresholds;

/// All that is known of a grammar with no errors.
pub struct Analysis {
    /// There is none when the user brings the tokens.
    pub lexicon: Option<Lexicon>,
    pub machine: Machine,
    pub decided: Decided,
    /// The grammar after rewriting, in the notation.
    pub rewritten: String,
    /// There is none when the tree's plan does its job too.
    pub values: Option<Plan>,
    pub tree: Option<Plan>,
    /// That of the module `recover`.
    pub salvage: Option<Plan>,
    /// With the option `complete`.
    pub openings: Option<Openings>,
    /// Whether the plain functions try the runtime's automaton before their parser.
    pub is_recognized: bool,
    pub thresholds: Thresholds,
}

impl Analysis {
    /// The states of the network, in order, at which guards that read `state` take part in a decision.
    pub fn visited(&self) -> Vec<u32> {
        let mut visited = crate::ordered::Set::new();
        for &(function, state) in self.decided.decisions.state_guards.keys().filter(|_| self.values.is_some())
        {
            let (address, floors) =
                (self.decided.numbering.address(function, state), self.machine.functions[function].floors);
            visited.extend((0..floors).filter_map(|floor| Some(address?.at(floor))));
        }
        visited.into_iter().collect_vec()
    }

    /// Whether the tokens depend on what the parser can take.
    pub fn needs_context(&self) -> bool {
        self.lexicon.as_ref().is_some_and(|lexicon| lexicon.needs_context)
    }

    /// Whether a token depends on those before it, by their lines or by what the parser can take.
    pub fn lexes_in_order(&self) -> bool {
        self.has_lines() || self.needs_context()
    }

    /// Whether a text may have to be searched for the literals that it is made of.
    pub fn has_splits(&self) -> bool {
        self.lexicon.as_ref().is_some_and(|lexicon| !lexicon.beginnings.is_empty())
    }

    /// Whether even a sentence may, since the longest literal is not always the right one.
    pub fn has_splits_in_sentences(&self) -> bool {
        let mut beginnings = self.lexicon.iter().flat_map(|lexicon| &lexicon.beginnings);
        beginnings.any(|(token, rest)| self.decided.followers[*token].overlaps(rest))
    }

    pub fn characters(&self) -> Option<&Characters> {
        self.lexicon.as_ref()?.characters.as_ref()
    }

    /// Whether the grammar has a `#[newline]` token.
    pub fn has_lines(&self) -> bool {
        self.lexicon.as_ref().is_some_and(|lexicon| lexicon.has_lines)
    }
}
