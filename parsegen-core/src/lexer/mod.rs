//! Turns a grammar's lexer rules into the table that the runtime's `Lexer` reads.
//!
//! Patterns become `expression`s over shared sets of characters, and those an `nfa`. `keywords` that
//! another rule also matches are set aside, to be looked up after the match. The rest is determinized over
//! an `alphabet` of character classes, except for recursive rules, whose nodes the runtime searches.

mod alphabet;
mod determinize;
mod dfa;
mod expression;
mod fragments;
mod keywords;
mod limits;
mod nfa;
mod rules;
mod shadows;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use self::alphabet::{Alphabet, ClassId};
use self::determinize::Determinizer;
pub(crate) use self::dfa::{Dfa, StateId};
use self::expression::Expressions;
use self::fragments::Fragments;
pub(crate) use self::keywords::{Keyword, Keywords};
use self::limits::{Budget, TooLarge};
use self::nfa::{Nfa, NodeId};
pub(crate) use self::rules::{LexerRuleId, Rules};
use crate::diagnostic::{Diagnostic, has_errors, lexer as words};
use crate::grammar::Grammar;
use crate::id::IdVec;
use crate::rust;

/// The lexer of a grammar.
#[derive(Debug)]
pub struct Lexicon {
    /// For the runtime's `Table::new`.
    pub table: Vec<u8>,
    /// The paths of the functions that go with the table.
    pub finishers: Vec<rust::Expression>,
    pub(crate) automata: Automata,
}

/// What a table is written from, and a scanner too.
#[derive(Debug)]
pub(crate) struct Automata {
    pub alphabet: Alphabet,
    pub dfa: Dfa,
    pub keywords: Keywords,
    recursive: Nfa,
    /// For each node of the recursive rules, whether it can go on with each class.
    admitted: IdVec<NodeId, Vec<bool>>,
}

impl Automata {
    /// The recursive rules that can start with a character of `class`.
    pub fn recursive_rules(&self, class: ClassId) -> impl Iterator<Item = LexerRuleId> {
        let entries = self.recursive.entries.iter();
        entries.filter(move |entry| self.admitted[entry.node][class.0 as usize]).map(|entry| entry.rule)
    }
}

/// The lexer of `grammar`, unless its tokens have errors.
pub fn build(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) -> Option<Lexicon> {
    let rules = Rules::new(grammar);
    let mut found = Vec::new();
    let mut built = automata(grammar, &rules, Searched::Recursive, &mut found);
    if built.is_err() && grammar.policies.searches_large_lexers {
        found.clear();
        built = automata(grammar, &rules, Searched::Unbounded, &mut found);
    }
    let automata = built.unwrap_or_else(|TooLarge { limit, location }| {
        found.push(words::too_large(location, limit.what, limit.count));
        None
    });
    diagnostics.append(&mut found);
    let automata = automata?;
    let finishers = rules.all.values().filter_map(|rule| rule.finisher.clone()).collect();
    Some(Lexicon { table: table::write(&rules, &automata), finishers, automata })
}

/// The rules that stay out of the automaton, for the runtime to search.
#[derive(Clone, Copy)]
enum Searched {
    Recursive,
    /// All that can match texts of any length.
    Unbounded,
}

fn automata(
    grammar: &Grammar,
    rules: &Rules,
    searched: Searched,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Automata>, TooLarge> {
    let budget = &mut Budget::new(rules)?;
    let expressions = Expressions::new(grammar, rules, budget)?;
    let fragments = Fragments::new(&expressions);
    fragments.report(rules, diagnostics);
    if has_errors(diagnostics) {
        return Ok(None);
    }

    let (recursive, regular): (Vec<_>, _) = rules.all.ids().partition(|&rule| match searched {
        Searched::Recursive => fragments.is_recursive(&expressions.rules[rule]),
        Searched::Unbounded => fragments.is_unbounded(&expressions.rules[rule]),
    });
    let recursive = Nfa::new(&fragments, rules, recursive, budget)?;
    let regular = Nfa::new(&fragments, rules, regular, budget)?;

    let (mut keywords, entries) = Keywords::extract(&regular, &expressions.sets, rules, budget)?;
    let used = regular.sets_of(&entries).chain(recursive.sets_of(&recursive.entries));
    let alphabet = Alphabet::new(&expressions.sets, used, budget)?;
    let (dfa, beaten_by) = Determinizer::new(&regular, &entries, &alphabet, rules, budget)?.finish()?;
    let dfa = dfa.minimized();
    keywords.find_hiders(&dfa, &alphabet, rules);

    let admitted = recursive.admitted_classes(&alphabet, budget)?;
    let automata = Automata { alphabet, dfa, keywords, recursive, admitted };
    shadows::report(&automata, rules, &beaten_by, diagnostics);
    Ok(Some(automata))
}
