//! Says in levels and `#[prefer]` how yacc settles the two common conflicts: operators and the dangling `else`.
//!
//! Any other conflict gets no mark, so that the top-down passes report an ambiguity instead of guessing.

use std::collections::HashMap;

use super::Declarations;
use crate::grammar::{
    AlternativeId, Associativity, Grammar, Item, Operand, Preference, RuleId, Symbol, TokenId,
};
use crate::lr::{self, Precedence};

pub fn add(grammar: &mut Grammar, declarations: &Declarations) {
    for rule in grammar.rules.ids() {
        if let Some(precedences) = operators(grammar, declarations, rule) {
            rank(grammar, rule, &precedences);
        }
        for longer in continuations(grammar, declarations, rule) {
            grammar.alternatives[longer].preference = Preference::Prefer;
        }
    }
}

/// The precedence of each operator of `rule`, if levels can express them all.
fn operators(
    grammar: &Grammar,
    declarations: &Declarations,
    rule: RuleId,
) -> Option<Vec<(AlternativeId, Precedence)>> {
    let (mut operators, mut has_left, mut has_right) = (Vec::new(), false, false);
    for &id in &grammar.rules[rule].alternatives {
        let items = &grammar.alternatives[id].items;
        let is_operand = |item: Option<&Item>| item.map(key) == Some(Key::Rule(rule));
        let of_token = is_operand(items.first()).then(|| of_item(declarations, items.get(1)?));
        let of_whole = is_operand(items.last()).then(|| of_alternative(declarations, id));
        (has_left, has_right) = (has_left || of_token.is_some(), has_right || of_whole.is_some());
        match (of_token, of_whole) {
            (None, None) => {}
            (Some(only), None) | (None, Some(only)) => operators.push((id, only?)),
            // A level binds alike on both sides, which `%prec` on an infix operator need not.
            (Some(left), Some(right)) => {
                operators
                    .push((id, left.filter(|left| right == Some(*left) && left.associativity.is_some())?));
            }
        }
    }
    (has_left && has_right).then_some(operators)
}

fn rank(grammar: &mut Grammar, rule: RuleId, operators: &[(AlternativeId, Precedence)]) {
    let mut levels = Vec::from_iter(operators.iter().map(|&(_, precedence)| precedence));
    levels.sort_by_key(|precedence| std::cmp::Reverse(precedence.level));
    levels.dedup();
    let associativities = levels.iter().map(|level| match level.associativity {
        Some(lr::Associativity::Right) => Associativity::Right,
        Some(lr::Associativity::Nonassociative) => Associativity::None,
        Some(lr::Associativity::Left) | None => Associativity::Left,
    });
    // The first level holds the alternatives that are no operators.
    grammar.rules[rule].levels = [Associativity::Left].into_iter().chain(associativities).collect();
    for &(id, precedence) in operators {
        let alternative = &mut grammar.alternatives[id];
        alternative.level = 1 + levels.partition_point(|tighter| tighter.level > precedence.level);
        let last = alternative.items.len() - 1;
        for index in [0, last] {
            if let Symbol::Rule { rule: mentioned, operand } = &mut alternative.items[index].symbol
                && *mentioned == rule
            {
                *operand = Operand::ByPosition;
            }
        }
    }
}

/// The alternatives that go on with a token where a sibling ends in `rule`, and whose shift yacc would take.
fn continuations(grammar: &Grammar, declarations: &Declarations, rule: RuleId) -> Vec<AlternativeId> {
    let alternatives = &grammar.rules[rule].alternatives;
    let keys = Vec::from_iter(
        alternatives.iter().map(|&id| Vec::from_iter(grammar.alternatives[id].items.iter().map(key))),
    );
    let by_items: HashMap<&[Key], AlternativeId> =
        keys.iter().map(Vec::as_slice).zip(alternatives.iter().copied()).collect();
    let mut lengths =
        Vec::from_iter(keys.iter().filter(|keys| keys.last() == Some(&Key::Rule(rule))).map(Vec::len));
    lengths.sort_unstable();
    lengths.dedup();
    let shifts = |keys: &[Key], length: usize| match (keys.get(length), by_items.get(&keys[..length])) {
        (Some(&Key::Token(next)), Some(&shorter)) if keys[length - 1] == Key::Rule(rule) => {
            match (of_alternative(declarations, shorter), declarations.precedence[next]) {
                (Some(own), Some(next)) if own.level == next.level => {
                    matches!(next.associativity, Some(lr::Associativity::Right) | None)
                }
                (Some(own), Some(next)) => own.level < next.level,
                _ => true,
            }
        }
        _ => false,
    };
    let goes_on = |keys: &[Key]| {
        lengths.iter().take_while(|&&length| length < keys.len()).any(|&length| shifts(keys, length))
    };
    alternatives.iter().zip(&keys).filter(|(_, keys)| goes_on(keys)).map(|(&id, _)| id).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Token(TokenId),
    Rule(RuleId),
}

fn key(item: &Item) -> Key {
    match item.symbol {
        Symbol::Rule { rule, .. } => Key::Rule(rule),
        Symbol::Tokens { named: Some(token), .. } => Key::Token(token),
        _ => Key::Token(TokenId::END),
    }
}

fn of_item(declarations: &Declarations, item: &Item) -> Option<Precedence> {
    let Key::Token(token) = key(item) else { return None };
    declarations.precedence[token]
}

fn of_alternative(declarations: &Declarations, id: AlternativeId) -> Option<Precedence> {
    declarations.precedence[declarations.precedence_of[id]?]
}
