//! Finds out how the literals of a grammar without a lexer lie to each other.

use model::grammar::{Encoding, ModeId, TokenId, TokenSet, propagate};
use model::id::IdVec;
use model::lexicon::{Automata, Characters, ClassId, Rules, StateId};
use model::lists::CollectVec;

/// Each token that begins a longer one, with the tokens that can begin the rest of that.
pub fn beginnings(automata: &Automata, rules: &Rules) -> Vec<(TokenId, TokenSet)> {
    let (dfa, mut given) = (&automata.dfa, rules.all.map(|rule| TokenSet::of(rule.token)));
    for keyword in &automata.keywords.0 {
        for &rule in keyword.matched_by.iter() {
            given[rule].insert(rules.all[keyword.rule].token);
        }
    }
    let accepted: IdVec<StateId, TokenSet> =
        dfa.accepted.map(|rule| TokenSet::union(rule.map(|it| &given[it])));
    let mut ahead = accepted.clone();
    propagate(&dfa.graph(), &mut ahead);
    let mut beginnings = Vec::new();
    for (state, tokens) in accepted.iter().filter(|(_, tokens)| !tokens.is_empty()) {
        let classes = going_on(automata, state).collect_vec();
        let rest =
            TokenSet::union(classes.iter().map(|&class| &ahead[dfa.next(dfa.starts[ModeId(0)], class)]));
        beginnings.extend(tokens.iter().filter(|_| !classes.is_empty()).map(|token| (token, rest.clone())));
    }
    beginnings
}

/// The token of each character, if that is all the tokens.
pub fn characters(automata: &Automata, rules: &Rules) -> Option<Characters> {
    let Automata { alphabet, dfa, keywords, .. } = automata;
    let start = dfa.starts[ModeId(0)];
    let mut firsts = going_on(automata, start).map(|class| dfa.next(start, class));
    if !keywords.0.is_empty() || firsts.any(|first| going_on(automata, first).next().is_some()) {
        return None;
    }
    let token =
        |class| dfa.accepted[dfa.next(start, class)].map_or(TokenId::INVALID, |rule| rules.all[rule].token);
    let mut characters = Characters { bytes: [TokenId::INVALID.kind(); 256], stretches: Vec::new() };
    let is_text = rules.grammar.options.encoding == Encoding::Utf8;
    for byte in 0..=if is_text { 0x7f } else { u8::MAX } {
        characters.bytes[usize::from(byte)] = token(alphabet.class(byte.into())).kind();
    }
    let stretches = alphabet.beyond_ascii();
    for (index, &(first, class)) in stretches.iter().enumerate().filter(|_| is_text) {
        let end = stretches.get(index + 1).map_or(u32::from(char::MAX) + 1, |next| next.0);
        if (first..end).any(|code| char::from_u32(code).is_some()) {
            characters.stretches.push((first, token(class).kind()));
        }
    }
    characters.stretches.dedup_by_key(|stretch| stretch.1);
    Some(characters)
}

fn going_on(automata: &Automata, state: StateId) -> impl Iterator<Item = ClassId> {
    automata.alphabet.classes().filter(move |&class| automata.dfa.next(state, class) != StateId::DEAD)
}
