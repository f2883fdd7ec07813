//! Turns the grammar as written into a [`Machine`] that can be parsed from the top down.
//!
//! "This alternative ends here" is a marker on an edge, and every step keeps the markers in the order of a
//! post-order walk. So actions, trees and associativity stay those of the grammar as written.
//!
//! The steps up to `left_corner` work on `Draft`s, and the rest on the machine.

mod chains;
mod cycles;
mod draft;
mod factor;
mod facts;
mod hidden;
mod left_corner;
mod levels;
mod lower;
mod notation;
#[cfg(test)]
mod tests;
mod tidy;
mod units;
mod words;

use model::diagnostic::Diagnostic;
use model::grammar::{FirstSets, Grammar, RuleId};
use model::machine::Machine;
use model::thresholds::Thresholds;

pub use chains::collapse_chains;
pub use notation::notation;
#[cfg(feature = "explain")]
pub use notation::{PrintedRule, printed_rules};

/// The machine of a grammar that has passed the checks, unless `diagnostics` gains an error.
pub fn rewrite(
    grammar: &Grammar,
    thresholds: &Thresholds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Machine> {
    let first = FirstSets::new(grammar);
    let mut machine = without_left_recursion(&first, thresholds, diagnostics)
        .map_err(|TooLarge(rule)| diagnostics.push(words::too_large(&grammar.rules[rule])))
        .ok()??;
    // Which predicates count, and which rule a hook finds open, depends on where the choices are written.
    if !grammar.hooks.are_in_parser() {
        factor::factor(grammar, &first, &mut machine);
    }
    tidy::name_variants(grammar, &mut machine);
    Some(machine)
}

/// The machine of a grammar with no left recursion, with its choices where they were written.
#[cfg(feature = "explain")]
pub fn unfactored(grammar: &Grammar) -> Option<Machine> {
    without_left_recursion(&FirstSets::new(grammar), &Thresholds::default(), &mut Vec::new()).ok()?
}

/// The groups of rules that can each start with all the others and with themselves.
#[cfg(feature = "explain")]
pub fn left_recursive_cycles(grammar: &Grammar) -> Vec<Vec<RuleId>> {
    let first = FirstSets::new(grammar);
    let drafts = lower::lower(grammar, &first, &Thresholds::default());
    let mut cycles: Vec<Vec<RuleId>> = model::graph::cycles(&drafts.leading_calls())
        .into_iter()
        .map(|members| members.into_iter().map(|member| drafts.all[member].rule).collect())
        .collect();
    cycles.iter_mut().for_each(|members| members.sort());
    cycles.sort();
    cycles
}

/// Rewriting this rule went over the budget.
struct TooLarge(RuleId);

fn without_left_recursion(
    first: &FirstSets,
    thresholds: &Thresholds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Machine>, TooLarge> {
    let mut drafts = lower::lower(first.grammar, first, thresholds);
    if let Some(repetition) = drafts.overgrown {
        diagnostics.push(words::too_many_copies(repetition));
        return Ok(None);
    }
    let levels = levels::specialize(&mut drafts)?;
    units::pass_marks_on(&mut drafts);
    hidden::drop_empty_rounds(&mut drafts)?;
    hidden::expose(&mut drafts)?;
    let misplaced = left_corner::transform(&mut drafts, &levels)?;
    if !misplaced.is_empty() {
        diagnostics.extend(misplaced);
        return Ok(None);
    }
    if first.grammar.may_be_cyclic() {
        cycles::cut(&mut drafts)?;
    }
    let mut machine = drafts.finish();
    tidy::tidy(&mut machine);
    Ok(Some(machine))
}
