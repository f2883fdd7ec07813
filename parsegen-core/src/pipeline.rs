//! The stages between reading a grammar and printing its parser, in order.

use ambiguity::Verdict;
use model::analysis::Analysis;
use model::decision::Decided;
use model::diagnostic::{Diagnostic, has_errors};
use model::grammar::{Ambiguity, Grammar};
use model::lexicon::Lexicon;
use model::machine::Machine;
use model::plan::Product;
use model::thresholds::Thresholds;

/// Runs every stage whose input is sound. `diagnostics` holds those of reading already.
pub fn analyze(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Analysis> {
    analyze_with(grammar, Thresholds::default(), diagnostics)
}

/// The same with other thresholds, which tests lower.
pub fn analyze_with(
    grammar: &Grammar,
    thresholds: Thresholds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Analysis> {
    let findings = examine_with(grammar, &thresholds, diagnostics);
    findings.judge(grammar, diagnostics);
    findings.prepare(grammar, thresholds, diagnostics)
}

/// The results of the first stages. Each stays when a later stage finds a mistake.
pub struct Findings {
    pub machine: Option<Machine>,
    pub lexicon: Option<Lexicon>,
    pub decided: Option<Decided>,
}

/// Runs the stages up to `decide`.
pub fn examine(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Findings {
    examine_with(grammar, &Thresholds::default(), diagnostics)
}

pub fn examine_with(
    grammar: &Grammar,
    thresholds: &Thresholds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Findings {
    let machine = machine(grammar, thresholds, diagnostics);
    let lexicon = lexicon(grammar, diagnostics);
    let decided = machine.as_ref().map(|machine| decisions(grammar, machine, diagnostics));
    Findings { machine, lexicon, decided }
}

/// Afterwards no rule is cyclic or left-recursive.
fn machine(grammar: &Grammar, thresholds: &Thresholds, diagnostics: &mut Vec<Diagnostic>) -> Option<Machine> {
    check::check(grammar, diagnostics);
    if has_errors(diagnostics) { None } else { rewrite::rewrite(grammar, thresholds, diagnostics) }
}

/// There is none when the user brings the tokens. Mistakes in the rules do not hide those in the tokens.
fn lexicon(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Lexicon> {
    if grammar.modes.is_empty() { None } else { lexer::build(grammar, diagnostics) }
}

/// Afterwards every choice has a method, and can run the guards that it hangs on.
fn decisions(grammar: &Grammar, machine: &Machine, diagnostics: &mut Vec<Diagnostic>) -> Decided {
    let decided = decide::decide(grammar, machine);
    decide::report(grammar, machine, &decided, diagnostics);
    ambiguity::check_guards(grammar, machine, &decided, diagnostics);
    decided
}

/// For trying a mark on a copy of a grammar that has passed the checks.
pub fn rebuild(grammar: &Grammar) -> Option<(Machine, Decided)> {
    let machine = rewrite::rewrite(grammar, &Thresholds::default(), &mut Vec::new())?;
    let decided = decide::decide(grammar, &machine);
    Some((machine, decided))
}

impl Findings {
    /// Looks for a sentence with two readings, unless there are errors or the first alternative wins.
    pub fn judge(&self, grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Verdict> {
        let (machine, decided) = (self.machine.as_ref()?, self.decided.as_ref()?);
        (grammar.options.ambiguity == Ambiguity::Deny && !has_errors(diagnostics))
            .then(|| ambiguity::check(grammar, machine, decided, &rebuild, diagnostics))
    }

    /// The last stage, for a grammar with no errors: shortens its chains of calls, and plans its code.
    pub fn prepare(
        self,
        grammar: &Grammar,
        thresholds: Thresholds,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Analysis> {
        let (mut machine, mut decided) =
            self.machine.zip(self.decided).filter(|_| !has_errors(diagnostics))?;
        let rewritten = rewrite::notation(grammar, &machine);
        if rewrite::collapse_chains(grammar, &mut machine) {
            decided = decide::decide(grammar, &machine);
        }
        let mut plan =
            |product| plan::plan(grammar, &machine, &decided.decisions, product, &thresholds, diagnostics);
        // Hooks can read the tree so far.
        let has_hooks = grammar.options.hooks.is_some();
        let tree_suffices = has_hooks
            || grammar.options.tree && machine.functions.len() > thresholds.twice_printed && is_bare(grammar);
        let values = if tree_suffices { None } else { Some(plan(Product::Values)?) };
        let tree = if grammar.options.tree || has_hooks { Some(plan(Product::Tree)?) } else { None };
        let salvage = if grammar.recovers() { Some(plan(Product::Salvage)?) } else { None };
        let openings =
            grammar.options.complete.then(|| decide::openings(grammar, &machine, &decided.numbering));
        let lexicon = self.lexicon;
        let is_recognized = lexicon.as_ref().is_some_and(|lexicon| lexicon.characters.is_some())
            && (tree_suffices || !decided.conflicts.is_empty())
            && is_recognizable(grammar);
        Some(Analysis {
            lexicon,
            machine,
            decided,
            rewritten,
            values,
            tree,
            salvage,
            openings,
            is_recognized,
            thresholds,
        })
    }
}

/// Whether parsing for values would only recognise the input.
fn is_bare(grammar: &Grammar) -> bool {
    grammar.rules.values().all(|rule| rule.value_type.is_none() && rule.recovery.is_none())
        && grammar.alternatives.values().all(|alternative| alternative.action.is_none())
        && grammar.tokens.values().all(|token| token.action.is_none())
}

/// Whether an automaton can do so, which runs no guard and knows of no limit but the default.
fn is_recognizable(grammar: &Grammar) -> bool {
    is_bare(grammar)
        && grammar.alternatives.values().all(|alternative| alternative.guard.is_none())
        && grammar.options.max_depth.or(grammar.options.max_stack).is_none()
}
