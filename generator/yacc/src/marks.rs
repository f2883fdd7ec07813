//! Says in levels and `#[prefer]` how yacc settles the two common conflicts: operators and the dangling `else`.
//!
//! Any other conflict gets no mark, so that the top-down passes report an ambiguity instead of guessing.

use std::cmp::Reverse;
use std::collections::HashMap;

use lr::Precedence;
use model::grammar::{
    AlternativeId, Associativity, Grammar, Item, Operand, Preference, RuleId, Symbol, TokenId,
};

use super::Declarations;

pub fn add(grammar: &mut Grammar, declarations: &Declarations) {
    for rule in grammar.rules.ids() {
        if let Some(operators) = operators(grammar, declarations, rule) {
            rank(grammar, rule, &operators);
        }
        for longer in continuations(grammar, declarations, rule) {
            grammar.alternatives[longer].preference = Preference::Prefer;
        }
    }
}

struct Operator {
    id: AlternativeId,
    fixity: Fixity,
    precedence: Precedence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// The operators of `rule`, tightest first, if they compete and each has one precedence.
fn operators(grammar: &Grammar, declarations: &Declarations, rule: RuleId) -> Option<Vec<Operator>> {
    let mut operators = Vec::new();
    for &id in &grammar.rules[rule].alternatives {
        let items = &grammar.alternatives[id].items;
        let is_operand = |item: Option<&Item>| item.and_then(Item::rule) == Some(rule);
        let of_token = match items.get(1).map(key) {
            Some(Key::Token(token)) => declarations.precedence[token],
            _ => None,
        };
        let of_whole = of_alternative(declarations, id);
        let (fixity, precedence) = match (is_operand(items.first()), is_operand(items.last())) {
            (false, false) => continue,
            (false, true) => (Fixity::Prefix, of_whole?),
            (true, false) => (Fixity::Postfix, of_token?),
            // A level binds alike on both sides, which `%prec` on an infix operator need not.
            (true, true) => (Fixity::Infix, of_token.filter(|_| of_token == of_whole)?),
        };
        operators.push(Operator { id, fixity, precedence });
    }
    operators.sort_by_key(|operator| Reverse(operator.precedence.level));
    let are_all = |fixity| operators.iter().all(|operator| operator.fixity == fixity);
    (!are_all(Fixity::Prefix) && !are_all(Fixity::Postfix)).then_some(operators)
}

/// That of a level of the notation which groups these operators as yacc does.
fn associativity(level: &[Operator]) -> Option<Associativity> {
    let are_all = |fixity| level.iter().all(|operator| operator.fixity == fixity);
    match level[0].precedence.associativity {
        Some(lr::Associativity::Left) => Some(Associativity::Left),
        Some(lr::Associativity::Right) => Some(Associativity::Right),
        Some(lr::Associativity::Nonassociative) if are_all(Fixity::Infix) => Some(Associativity::None),
        // Such operators never compete with each other.
        _ => (are_all(Fixity::Prefix) || are_all(Fixity::Postfix)).then_some(Associativity::Left),
    }
}

fn rank(grammar: &mut Grammar, rule: RuleId, operators: &[Operator]) {
    let levels = || operators.chunk_by(|one, next| one.precedence == next.precedence);
    // The first level holds the alternatives that are no operators.
    let associativities = [Some(Associativity::Left)].into_iter().chain(levels().map(associativity));
    let Some(associativities) = associativities.collect() else { return };
    grammar.rules[rule].levels = associativities;
    for (id, level) in
        levels().zip(1..).flat_map(|(members, level)| members.iter().map(move |member| (member.id, level)))
    {
        let alternative = &mut grammar.alternatives[id];
        alternative.level = level;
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

fn of_alternative(declarations: &Declarations, id: AlternativeId) -> Option<Precedence> {
    declarations.precedence[declarations.precedence_of[id]?]
}
