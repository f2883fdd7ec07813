//! Sorts the first bytes of tokens into groups, each of which gets a function.

use model::grammar::{TokenId, TokenSet};
use model::lexicon::{ClassId, StateId};

use super::bytes::{ByteSet, REST};
use super::moves::{Move, Moves};

pub struct Group {
    pub bytes: ByteSet,
    /// What a token that starts so can be, skipped or not.
    pub tokens: TokenSet,
    /// The token that such a byte is by itself, wherever it starts nothing that is skipped.
    pub single: Option<TokenId>,
    /// Whether the table reads all of its tokens.
    pub is_rare: bool,
}

/// Bytes share a group if they lead to one state, as letters do, or to the same tokens, as `-` and a digit.
pub fn groups(moves: &Moves) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (first, bytes) in moves.grouped(&|byte| moves.first(byte)) {
        let parts = match first {
            // The end of the input looks like a 0, which therefore is never known to be a whole token.
            Move::To(state) if bytes.contains(0) => {
                vec![(ByteSet::of(0), None), (bytes.without(ByteSet::of(0)), single(moves, state))]
            }
            Move::To(state) => vec![(bytes, single(moves, state))],
            _ => moves.leads_of(bytes).map(|lead| (moves.bytes_of(lead), None)).collect(),
        };
        for (bytes, single) in parts {
            let single = single.filter(|_| moves.starts_plainly(bytes));
            let (tokens, is_rare) = (tokens(moves, bytes), first == Move::Rare);
            match groups.iter_mut().find(|group| group.tokens == tokens && group.is_rare == is_rare) {
                Some(group) => {
                    group.bytes = group.bytes.union(bytes);
                    group.single = single.filter(|_| single == group.single);
                }
                None if tokens.is_empty() => {}
                None => groups.push(Group { bytes, tokens, single, is_rare }),
            }
        }
    }
    groups
}

fn tokens(moves: &Moves, bytes: ByteSet) -> TokenSet {
    let firsts = || moves.leads_of(bytes);
    let classes = firsts().flat_map(|byte| moves.classes(byte));
    // Past the horizon a rule can win that loses every shorter text to a counted one.
    let dfa = &moves.automata.dfa;
    let starts = Vec::from_iter(dfa.uncounted_starts.values().copied().chain([moves.start]));
    let mut rules = moves.accepted_from(classes.flat_map(|&class| dfa.after(&starts, class)));
    rules.extend(firsts().flat_map(|byte| moves.recursive_rules(byte).chain(moves.counted_rules(byte))));
    for keyword in &moves.automata.keywords.0 {
        if keyword.letters[0].cases().any(|first| bytes.contains(first.try_into().unwrap_or(REST))) {
            rules.push(keyword.rule);
        }
    }
    let end = bytes.contains(0).then_some(TokenId::END);
    rules.into_iter().map(|rule| moves.rules.all[rule].token).chain(end).collect()
}

fn single(moves: &Moves, state: StateId) -> Option<TokenId> {
    let longer = moves.accepted_from(moves.graph[state].iter().copied());
    let is_whole = longer.into_iter().all(|rule| moves.only_skips(rule));
    ending_in(moves, state).filter(|&token| is_whole && !moves.rules.grammar.tokens[token].is_skipped)
}

/// The token that is just `byte`, where one is known to end after it.
pub fn alone(moves: &Moves, byte: u8) -> Option<TokenId> {
    let Move::To(state) = moves.first(byte) else { return None };
    ending_in(moves, state).filter(|_| moves.starts_plainly(ByteSet::of(byte)))
}

/// The token that ends in `state`, if nothing else has a say. At the end of the text, a rule with `EOF` would.
fn ending_in(moves: &Moves, state: StateId) -> Option<TokenId> {
    let dfa = &moves.automata.dfa;
    let rule = dfa.accepted[state].filter(|_| dfa.next(state, ClassId::END) == StateId::DEAD)?;
    let is_certain = moves.rules.is_plain(rule) && !moves.automata.keywords.are_hidden_by(rule);
    is_certain.then_some(moves.rules.all[rule].token)
}
