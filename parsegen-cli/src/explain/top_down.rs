//! What the generator finds in a grammar, even in one that it refuses.

use parsegen_core::ambiguity::{self, Verdict};
use parsegen_core::decision::Decided;
use parsegen_core::diagnostic::Severity;
use parsegen_core::grammar::{Ambiguity, Grammar, Item, Preference, RuleId, Symbol};
use parsegen_core::machine::Machine;
use parsegen_core::pipeline::{self, Findings};
use parsegen_core::{check, decide, rewrite};

use crate::decisions::Lookahead;

pub struct TopDown {
    pub cycles: Vec<Vec<RuleId>>,
    pub machine: Machine,
    pub decided: Decided,
    /// It is worked out even under `ambiguity = "first"`, where the generator skips it. A cyclic
    /// grammar is ambiguous with no sentence to show.
    pub verdict: Verdict,
}

impl TopDown {
    /// Fails with the message of the first error that prevents rewriting.
    pub fn new(grammar: &Grammar) -> Result<Self, String> {
        let mut diagnostics = Vec::new();
        let Findings { machine: Some(machine), decided: Some(decided), .. } =
            pipeline::examine(grammar, &mut diagnostics)
        else {
            let error = diagnostics.into_iter().find(|found| found.severity == Severity::Error);
            return Err(error.map(|error| error.message).unwrap_or_default());
        };
        let verdict = if grammar.options.ambiguity == Ambiguity::Deny {
            // No advice is shown here, so no mark is tried.
            ambiguity::check(grammar, &machine, &decided, &|_| None, &mut diagnostics)
        } else {
            let mut strict = grammar.clone();
            strict.options.ambiguity = Ambiguity::Deny;
            check::check(&strict, &mut diagnostics);
            let is_cyclic = diagnostics.iter().any(|found| found.code == "cyclic-rule");
            if is_cyclic { Verdict::Ambiguous(Vec::new()) } else { Self::new(&strict)?.verdict }
        };
        Ok(Self { cycles: rewrite::left_recursive_cycles(grammar), machine, decided, verdict })
    }
}

/// What the dearest decision takes.
pub fn lookahead(Decided { decisions, .. }: &Decided) -> Lookahead {
    let each = decisions.by_state.values().map(|floors| Lookahead::of_decision(floors, decisions));
    each.max().unwrap_or(Lookahead::ONE)
}

/// The lookahead that a grammar with no left recursion needs if nothing is factored, and no mark or guard helps.
///
/// There is none if two choices can lead to the same place.
pub fn lookahead_as_written(grammar: &Grammar) -> Option<Lookahead> {
    let mut bare = grammar.clone();
    bare.options.ambiguity = Ambiguity::Deny;
    bare.rules.values_mut().for_each(|rule| rule.levels.clear());
    for alternative in bare.alternatives.values_mut() {
        (alternative.level, alternative.preference, alternative.guard) = (0, Preference::None, None);
        alternative.items.iter_mut().for_each(unmark);
    }
    let Some(machine) = rewrite::unfactored(&bare) else { return Some(Lookahead::Adaptive) };
    let decided = decide::decide(&bare, &machine);
    decided.conflicts.iter().all(|conflict| !conflict.is_unranked_overlap()).then(|| lookahead(&decided))
}

fn unmark(item: &mut Item) {
    match &mut item.symbol {
        Symbol::Optional(inner, preference) => {
            *preference = Preference::None;
            unmark(inner);
        }
        Symbol::Repeat(repeat) => {
            repeat.preference = Preference::None;
            [&mut repeat.item].into_iter().chain(&mut repeat.separator).for_each(unmark);
        }
        Symbol::Tokens { .. } | Symbol::Rule { .. } | Symbol::End | Symbol::Group(_) => {}
    }
}
