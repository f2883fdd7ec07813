//! What the passes make of a grammar, for `emit` to print and `interpret` to run.

use crate::decision::Decided;
use crate::lexicon::Lexicon;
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
    pub thresholds: Thresholds,
}

impl Analysis {
    /// Whether the tokens depend on what the parser can take.
    pub fn needs_context(&self) -> bool {
        self.lexicon.as_ref().is_some_and(|lexicon| lexicon.needs_context)
    }

    /// Whether the grammar has a `#[newline]` token.
    pub fn has_lines(&self) -> bool {
        self.lexicon.as_ref().is_some_and(|lexicon| lexicon.has_lines)
    }
}
