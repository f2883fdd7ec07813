//! Finds the rules that never win, because an earlier one matches all that they do.

use std::cell::OnceCell;
use std::iter::once;

use model::diagnostic::Diagnostic;
use model::grammar::{FirstSets, Grammar, Symbol, TokenSet};
use model::lexicon::{Automata, Keyword, Rules};
use model::lists::CollectVec;
use model::ordered::Map;

use super::alphabet::Partition;
use super::conditions::Evidence;
use super::determinize::{BeatenBy, Determinizer};
use super::limits::Limits;
use super::nfa::{Entry, Nfa};
use crate::words;

/// Notes for each rule with a counter an earlier one without, if such rules match all that it does.
pub fn find_rivals_of_counted(
    nfa: &Nfa,
    uncounted: &[Entry],
    (partition, evidence): (&Partition, &Evidence),
    rules: &Rules,
    beaten_by: &mut BeatenBy,
) {
    for entry in nfa.entries.iter().filter(|entry| nfa.is_counted(entry)) {
        let is_ordinary = |entry: &Entry| !rules.token(entry.rule).is_contextual;
        let is_rival = |other: &&Entry| {
            other.rule < entry.rule
                && rules.mode_of[other.rule] == rules.mode_of[entry.rule]
                && is_ordinary(other)
        };
        let entries = uncounted.iter().filter(is_rival).chain(once(entry)).cloned().collect_vec();
        // With a plain loop, a lazy rule might stop short of its real match.
        let may_lose = entries.len() > 1 && is_ordinary(entry) && !nfa.is_lazy(entry.node);
        let rival = || {
            let limits = &mut Limits::new(rules).ok()?;
            Determinizer::new(nfa, &[], partition, evidence, rules, limits)
                .ok()?
                .rival_of(entry.rule, &entries)
                .ok()?
        };
        beaten_by[entry.rule] = may_lose.then(rival).flatten();
    }
}

pub fn report(automata: &Automata, rules: &Rules, beaten_by: &BeatenBy, diagnostics: &mut Vec<Diagnostic>) {
    let Automata { dfa, keywords, recursive, counted, .. } = automata;
    let mut beaten_by = beaten_by.clone();
    let mut wins = rules.all.map(|_| false);
    let places = OnceCell::new();
    for state in dfa.rows.ids() {
        // The tokens that come first in a tie, and whether one of them competes everywhere.
        let (mut earlier, mut is_taken) = (TokenSet::default(), false);
        for rule in dfa.tied(state) {
            let (token, is_contextual) = (rules.all[rule].token, rules.token(rule).is_contextual);
            let comes_alone = || {
                let places = places.get_or_init(|| first_tokens_of_places(rules.grammar));
                let mut own = places.iter().filter(|first| first.contains(token)).peekable();
                own.peek().is_none() || own.any(|first| !first.overlaps(&earlier))
            };
            wins[rule] =
                wins[rule] || if is_contextual { earlier.is_empty() || comes_alone() } else { !is_taken };
            earlier.insert(token);
            is_taken |= !is_contextual;
        }
    }
    // Whether one recursive pattern includes another is undecidable.
    for &(rule, _) in recursive.iter() {
        wins[rule] = true;
    }
    for &(rule, _) in counted.iter() {
        wins[rule] = beaten_by[rule].is_none();
    }

    let mut spelled_alike: Map<_, Vec<&Keyword>> = Map::new();
    for keyword in &keywords.0 {
        let folded = keyword.bytes(rules.grammar.options.encoding).0.to_ascii_lowercase();
        let earlier = spelled_alike.entry((rules.mode_of[keyword.rule], folded)).or_default();
        match earlier.iter().find(|earlier| includes(earlier, keyword)) {
            Some(earlier) => beaten_by[keyword.rule] = Some(earlier.rule),
            None if keyword.hiders().next().is_some() => wins[keyword.rule] = true,
            None => beaten_by[keyword.rule] = keyword.matched_by.first().copied(),
        }
        earlier.push(keyword);
    }

    for (id, rule) in rules.all.iter().filter(|&(id, _)| !wins[id]) {
        let winner = beaten_by[id].map(|winner| (rules.all[winner], rules.token(winner)));
        if winner.is_none_or(|(winner, _)| winner.token != rule.token) {
            let winner = winner.map(|(rule, token)| (rule.location, token));
            diagnostics.push(words::shadowed_token(rule.location, rules.token(id), winner));
        }
    }
}

/// What can come at the start of the input or after an item, as far as its own alternative tells.
fn first_tokens_of_places(grammar: &Grammar) -> Vec<TokenSet> {
    let sets = FirstSets::new(grammar);
    let mut places = grammar.public_rules().map(|rule| sets.first[rule].clone()).collect_vec();
    for items in grammar.alternatives.values().map(|alternative| &alternative.items) {
        places.extend((1..items.len()).map(|next| sets.of_items(&items[next..])));
    }
    for item in grammar.items() {
        if let Symbol::Repeat(repeat) = &item.symbol {
            places.extend(repeat.parts().map(|part| sets.of_item(part)));
        }
    }
    places
}

/// For keywords that differ at most in letter case.
fn includes(one: &Keyword, other: &Keyword) -> bool {
    one.letters.iter().zip(&other.letters).all(|(ours, theirs)| ours.nocase || ours == theirs)
}
