//! Turns a grammar's lexer rules into the table that the runtime's `Lexer` reads.
//!
//! Patterns become `expression`s over shared sets of characters, and those an `nfa`. `keywords` that
//! another rule also matches are set aside, to be looked up after the match. The rest is determinized over
//! an `alphabet` of character classes, except for recursive rules, whose nodes the runtime searches.

mod alphabet;
mod contests;
mod determinize;
mod expression;
mod fragments;
mod keywords;
mod limits;
mod minimize;
mod nfa;
mod shadows;
mod table;
#[cfg(test)]
mod tests;
mod words;

use model::diagnostic::{Diagnostic, has_errors};
use model::grammar::Grammar;
use model::lexicon::{Automata, Lexicon, Rules};

use self::alphabet::Partition;
use self::determinize::Determinizer;
use self::expression::{Expression, Expressions};
use self::fragments::Fragments;
use self::limits::{Limited, Limits};
use self::nfa::Nfa;

/// The lexer of `grammar`, unless its tokens have errors.
pub fn build(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Lexicon> {
    let rules = Rules::new(grammar);
    let mut found = Vec::new();
    let mut built = lexicon(&rules, |fragments, rule| fragments.is_recursive(rule), &mut found);
    if built.is_err() && grammar.policies.searches_large_lexers {
        found.clear();
        built = lexicon(&rules, |fragments, rule| fragments.is_unbounded(rule), &mut found);
    }
    diagnostics.append(&mut found);
    built.map_err(|too_large| diagnostics.push(*too_large)).ok()?
}

/// Whether a rule stays out of the automaton, for the runtime to search.
type Searched = fn(&Fragments, &Expression) -> bool;

fn lexicon(
    rules: &Rules,
    is_searched: Searched,
    diagnostics: &mut Vec<Diagnostic>,
) -> Limited<Option<Lexicon>> {
    let limits = &mut Limits::new(rules)?;
    let expressions = Expressions::new(rules, limits)?;
    let fragments = Fragments::new(&expressions);
    fragments.report(rules, diagnostics);
    if has_errors(diagnostics) {
        return Ok(None);
    }

    let (recursive, regular): (Vec<_>, _) =
        rules.all.ids().partition(|&rule| is_searched(&fragments, &expressions.rules[rule]));
    let recursive = Nfa::new(&fragments, rules, recursive, limits)?;
    let regular = Nfa::new(&fragments, rules, regular, limits)?;

    let (mut keywords, entries) = keywords::extract(&regular, &expressions.sets, rules, limits)?;
    let used = regular.sets_of(&entries).chain(recursive.sets_of(&recursive.entries));
    let partition = Partition::new(&expressions.sets, used, limits)?;
    let (dfa, beaten_by) = Determinizer::new(&regular, &entries, &partition, rules, limits)?.finish()?;
    let dfa = minimize::minimized(dfa);
    keywords::find_hiders(&mut keywords, &dfa, &partition.alphabet, rules);

    let admitted = recursive.admitted_classes(&partition, limits)?;
    let starts = recursive.entries.iter().map(|entry| (entry.rule, admitted[entry.node].clone()));
    let automata = Automata { alphabet: partition.alphabet, dfa, keywords, recursive: starts.collect() };
    shadows::report(&automata, rules, &beaten_by, diagnostics);
    let finishers = rules.all.values().filter_map(|rule| rule.finisher.clone()).collect();
    let contests = contests::find(&automata, rules, limits)?;
    let skips = rules.grammar.tokens.values().filter(|token| token.is_skipped).count();
    let has_sure_skips = contests.as_ref().is_some_and(|it| it.sure_skips.len() == skips);
    let table = table::write(rules, &automata, &recursive, &admitted, contests.as_ref());
    Ok(Some(Lexicon { table, finishers, automata, needs_context: contests.is_some(), has_sure_skips }))
}
