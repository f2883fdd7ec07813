//! The generator's passes, run past an ambiguity, where its own pipeline stops.

use parsegen_core::ambiguity::{self, Verdict};
use parsegen_core::check;
use parsegen_core::decide::{self, Decided};
use parsegen_core::diagnostic::{Diagnostic, Severity};
use parsegen_core::grammar::{Ambiguity, Grammar, Item, Preference, RuleId, Symbol};
use parsegen_core::machine::Machine;
use parsegen_core::rewrite;

use crate::decisions::Lookahead;

pub struct TopDown {
    pub cycles: Vec<Vec<RuleId>>,
    pub machine: Machine,
    pub decided: Decided,
    /// It is worked out even under `ambiguity = "first"`, where the generator skips it.
    pub verdict: Verdict,
}

impl TopDown {
    /// Fails with the message of the first error that prevents rewriting.
    pub fn new(grammar: &Grammar) -> Result<Self, String> {
        let (machine, decided) = decided(grammar)?;
        let verdict = if grammar.options.ambiguity == Ambiguity::Deny {
            ambiguity::check(grammar, &machine, &decided, &|_| None, &mut Vec::new())
        } else {
            let mut strict = grammar.clone();
            strict.options.ambiguity = Ambiguity::Deny;
            let (machine, decided) = self::decided(&strict)?;
            ambiguity::check(&strict, &machine, &decided, &|_| None, &mut Vec::new())
        };
        Ok(Self { cycles: rewrite::left_recursive_cycles(grammar), machine, decided, verdict })
    }
}

fn decided(grammar: &Grammar) -> Result<(Machine, Decided), String> {
    let first_error = |diagnostics: &[Diagnostic]| {
        diagnostics.iter().find(|found| found.severity == Severity::Error).map(|error| error.message.clone())
    };
    let mut diagnostics = Vec::new();
    check::check(grammar, &mut diagnostics);
    first_error(&diagnostics).map_or(Ok(()), Err)?;
    let machine = rewrite::rewrite(grammar, &mut diagnostics)
        .ok_or_else(|| first_error(&diagnostics).unwrap_or_default())?;
    let decided = decide::decide(grammar, &machine);
    Ok((machine, decided))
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
