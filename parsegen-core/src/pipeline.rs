//! The passes between reading a grammar and printing its parser, in order.

use crate::ambiguity::{self, Verdict};
use crate::check;
use crate::decide::{self, Decided};
use crate::diagnostic::{Diagnostic, has_errors, plan as words};
use crate::grammar::{Ambiguity, Grammar};
use crate::lexer::{self, Lexicon};
use crate::machine::Machine;
use crate::plan::{self, Plan, Reading, TooDeep};
use crate::rewrite;
use crate::thresholds::Thresholds;

/// All that is known of a grammar with no errors.
pub struct Analysis {
    /// There is none when the user brings the tokens.
    pub lexicon: Option<Lexicon>,
    pub machine: Machine,
    pub decided: Decided,
    /// There is none when the first alternative wins.
    pub verdict: Option<Verdict>,
    /// The grammar after rewriting, in the notation.
    pub rewritten: String,
    /// There is none when the tree's plan does its job too.
    pub values: Option<Plan>,
    pub tree: Option<Plan>,
    pub thresholds: Thresholds,
}

/// Runs every pass whose input is sound. `diagnostics` holds those of reading already.
pub fn analyze(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Analysis> {
    analyze_with(grammar, Thresholds::default(), diagnostics)
}

/// The same with other thresholds, for tests.
pub fn analyze_with(
    grammar: &Grammar,
    thresholds: Thresholds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Analysis> {
    check::check(grammar, diagnostics);
    let rules_are_sound = sound(diagnostics);
    let has_lexer = !grammar.modes.is_empty();
    let lexicon = has_lexer.then(|| lexer::build(grammar, diagnostics)).flatten();
    rules_are_sound?;

    let mut machine = rewrite::rewrite(grammar, diagnostics)?;
    let rewritten = rewrite::notation(grammar, &machine);
    let mut decided = decide::decide(grammar, &machine);
    decide::report(grammar, &machine, &decided, diagnostics);
    ambiguity::check_guards(grammar, &machine, &decided, diagnostics);
    sound(diagnostics)?;
    let verdict = (grammar.options.ambiguity == Ambiguity::Deny)
        .then(|| ambiguity::check(grammar, &machine, &decided, &rebuild, diagnostics));
    sound(diagnostics)?;
    if rewrite::collapse_chains(grammar, &mut machine) {
        decided = decide::decide(grammar, &machine);
    }

    let plan_if = |is_wanted: bool, reading| {
        is_wanted.then(|| plan::plan(grammar, &machine, &decided.decisions, reading, &thresholds)).transpose()
    };
    let tree_suffices =
        grammar.options.tree && machine.functions.len() > thresholds.twice_printed && is_bare(grammar);
    let plans = plan_if(!tree_suffices, Reading::Values)
        .and_then(|values| Ok((values, plan_if(grammar.options.tree, Reading::Tree)?)));
    let (values, tree) =
        plans.map_err(|TooDeep(rule)| diagnostics.push(words::too_deep(&grammar.rules[rule]))).ok()?;
    Some(Analysis { lexicon, machine, decided, verdict, rewritten, values, tree, thresholds })
}

/// For trying a mark on a copy of a grammar that has passed the checks.
pub fn rebuild(grammar: &Grammar) -> Option<(Machine, Decided)> {
    let machine = rewrite::rewrite(grammar, &mut Vec::new())?;
    let decided = decide::decide(grammar, &machine);
    Some((machine, decided))
}

fn sound(diagnostics: &[Diagnostic]) -> Option<()> {
    (!has_errors(diagnostics)).then_some(())
}

/// Whether parsing for values would only recognise the input.
fn is_bare(grammar: &Grammar) -> bool {
    grammar.rules.values().all(|rule| rule.value_type.is_none())
        && grammar.alternatives.values().all(|alternative| alternative.action.is_none())
        && grammar.tokens.values().all(|token| token.action.is_none())
}
