//! Finds the rules that never win, because an earlier one matches all that they do.

use model::diagnostic::Diagnostic;
use model::lexicon::{Automata, Keyword, Rules};
use model::ordered::Map;

use super::determinize::BeatenBy;
use crate::words;

pub fn report(automata: &Automata, rules: &Rules, beaten_by: &BeatenBy, diagnostics: &mut Vec<Diagnostic>) {
    let Automata { dfa, keywords, recursive, .. } = automata;
    let mut beaten_by = beaten_by.clone();
    let mut wins = rules.all.map(|_| false);
    dfa.accepted.values().flatten().for_each(|&rule| wins[rule] = true);
    // Whether one recursive pattern includes another is undecidable.
    recursive.iter().for_each(|&(rule, _)| wins[rule] = true);

    let mut spelled_alike: Map<_, Vec<&Keyword>> = Map::new();
    for keyword in &keywords.0 {
        let folded = keyword.bytes().0.to_ascii_lowercase();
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

/// For keywords that differ at most in letter case.
fn includes(one: &Keyword, other: &Keyword) -> bool {
    one.letters.iter().zip(&other.letters).all(|(ours, theirs)| ours.nocase || ours == theirs)
}
