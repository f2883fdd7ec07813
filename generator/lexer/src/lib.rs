//! Turns a grammar's lexer rules into the table that the runtime's `Lexer` reads.
//!
//! Patterns become `expression`s over shared sets of characters, and those an `nfa`. `keywords` that
//! another rule also matches are set aside, to be looked up after the match. The rest is determinized over
//! an `alphabet` of character classes, except for recursive rules, whose nodes the runtime searches. It
//! does the same for `conditions` that one character does not settle, and for long matches of large counts.

mod alphabet;
mod conditions;
mod contests;
mod determinize;
mod expression;
mod fragments;
mod keywords;
mod limits;
mod lines;
mod minimize;
mod nfa;
mod shadows;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod words;

use model::diagnostic::{Diagnostic, has_errors};
use model::grammar::{Grammar, Pattern};
use model::id::IdVec;
use model::lexicon::{Automata, Lexicon, Rules};
use model::lists::CollectVec;
use model::ordered::Sort;

use self::alphabet::Partition;
use self::conditions::Evidence;
use self::determinize::Determinizer;
use self::expression::{Expression, Expressions};
use self::fragments::Fragments;
use self::limits::{Limited, Limits};
use self::nfa::{Entry, Nfa};

/// The largest count that is written out. If the lexer is then too large, the next of these is tried.
const WRITTEN_OUT: [u32; 3] = [64, 8, 1];
/// All that the automaton has read is in vain once it reaches its horizon, so that must be near.
const MAX_HORIZON: u32 = 256;

/// The lexer of `grammar`, unless its tokens have errors.
pub fn build(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Lexicon> {
    let rules = Rules::new(grammar);
    let mut found = Vec::new();
    let is_recursive: Searched = |fragments, rule| fragments.is_recursive(rule);
    let mut built = lexicon(&rules, is_recursive, WRITTEN_OUT[0], &mut found);
    for written_out in WRITTEN_OUT.into_iter().skip(1) {
        if built.is_err() && has_count_above(&rules, written_out) {
            found.clear();
            built = lexicon(&rules, is_recursive, written_out, &mut found);
        }
    }
    if built.is_err() && grammar.policies.searches_large_lexers {
        found.clear();
        built = lexicon(&rules, |fragments, rule| fragments.is_unbounded(rule), WRITTEN_OUT[0], &mut found);
    }
    diagnostics.append(&mut found);
    built.map_err(|too_large| diagnostics.push(*too_large)).ok()?
}

fn has_count_above(rules: &Rules, most: u32) -> bool {
    let fragments = rules.grammar.fragments.values().map(|fragment| &fragment.pattern);
    let mut parts = fragments.chain(rules.all.values().map(|rule| &rule.pattern)).flat_map(Pattern::parts);
    parts.any(|part| matches!(*part, Pattern::Repeat { min, max, .. } if max.unwrap_or(min) > most))
}

/// Whether a rule stays out of the automaton, for the runtime to search.
type Searched = fn(&Fragments, &Expression) -> bool;

fn lexicon(
    rules: &Rules,
    is_searched: Searched,
    written_out: u32,
    diagnostics: &mut Vec<Diagnostic>,
) -> Limited<Option<Lexicon>> {
    let limits = &mut Limits::new(rules)?;
    let expressions = Expressions::new(rules, limits)?;
    let fragments = Fragments::new(&expressions);
    fragments.report(rules, diagnostics);
    conditions::report(&expressions, diagnostics);
    if has_errors(diagnostics) {
        return Ok(None);
    }

    let (mut searched, regular): (Vec<_>, _) =
        rules.all.ids().partition(|&rule| is_searched(&fragments, &expressions.rules[rule]));
    let regular = Nfa::new(&fragments, rules, regular, &IdVec::default(), written_out, limits)?;
    let counted = regular.entries.iter().filter(|entry| regular.is_counted(entry));
    let counted = counted.map(|entry| entry.rule).collect_vec();
    let is_counted = |entry: &Entry| counted.binary_search(&entry.rule).is_ok();
    searched.extend(&counted);
    searched.order();
    let searched = Nfa::new(&fragments, rules, searched, &expressions.conditions, written_out, limits)?;

    let (mut keywords, mut entries) = keywords::extract(&regular, &searched, &expressions, rules, limits)?;
    let partition =
        Partition::new(&expressions.sets, regular.sets_of(&entries).chain(searched.sets()), limits)?;
    let evidence = Evidence::new(&expressions, &searched, &partition, limits)?;
    let mut determinizer = Determinizer::new(&regular, &entries, &partition, &evidence, rules, limits)?;
    if searched.horizon.is_some() {
        entries.retain(|entry| !is_counted(entry));
        determinizer.dfa.uncounted_starts = determinizer.starts(&entries)?;
    }
    let (dfa, mut beaten_by) = determinizer.finish()?;
    shadows::find_rivals_of_counted(&regular, &entries, (&partition, &evidence), rules, &mut beaten_by);
    let dfa = minimize::minimized(dfa);
    keywords::find_hiders(&mut keywords, &dfa, &partition.alphabet, rules);

    let admitted = searched.admitted_classes(&partition, limits)?;
    let [recursive, counted] = [false, true].map(|counts| {
        let entries = searched.entries.iter().filter(|entry| is_counted(entry) == counts);
        entries.map(|entry| (entry.rule, admitted[entry.node].clone())).collect_vec()
    });
    let horizon = regular.horizon.map_or(MAX_HORIZON, |horizon| horizon.min(MAX_HORIZON)) as usize;
    let automata = Automata { alphabet: partition.alphabet, dfa, keywords, recursive, counted, horizon };
    lines::report(&automata, rules, diagnostics);
    if has_errors(diagnostics) {
        return Ok(None);
    }
    shadows::report(&automata, rules, &beaten_by, diagnostics);
    let finishers = rules.all.values().filter_map(|rule| rule.finisher.clone()).collect_vec();
    let contests = contests::find(&automata, rules, limits)?;
    let skips = rules.grammar.tokens.values().filter(|token| token.is_skipped).count();
    let has_sure_skips = contests.as_ref().is_some_and(|it| it.sure_skips.len() == skips);
    let table = table::write(rules, &automata, &fragments, &searched, &admitted, contests.as_ref());
    let has_no_lexer = rules.grammar.policies.has_no_lexer;
    Ok(Some(Lexicon {
        table,
        finishers,
        beginnings: if has_no_lexer { spelling::beginnings(&automata, rules) } else { Vec::new() },
        characters: has_no_lexer.then(|| spelling::characters(&automata, rules)).flatten(),
        automata,
        traces: expressions.traces.clone(),
        needs_context: contests.is_some(),
        has_sure_skips,
        has_lines: rules.grammar.has_lines(),
    }))
}
