//! Gives a directly left-recursive rule the precedence that ANTLR reads into the order of its alternatives.

use model::grammar::{AlternativeId, Associativity, Grammar, Item, Operand, RuleId, Symbol};
use model::ordered::{Map, Sort};

use super::syntax;

/// ANTLR heeds `<assoc=right>` only at the head of an alternative, and not on an operator.
pub fn associativity(alternative: &syntax::Alternative) -> Associativity {
    match alternative.options.get("assoc") {
        Some(value) if value.text == "right" => Associativity::Right,
        _ => Associativity::Left,
    }
}

/// Makes each alternative a level. Every mention of a rule comes in as [`Operand::Loosest`], and stays so
/// unless it is the rule itself, at the very start or end of one of its own alternatives.
pub fn rank(grammar: &mut Grammar, rule: RuleId, associativities: Vec<Associativity>) {
    // Code after the last operand does not count.
    let length = |id: AlternativeId| {
        let last = grammar.alternatives[id].items.iter().rposition(|item| grammar.hook_of(item).is_none());
        (id, last.map_or(0, |last| last + 1))
    };
    let lengths = Map::from_iter(grammar.rules[rule].alternatives.iter().copied().map(length));
    let Grammar { rules, alternatives, .. } = grammar;
    let is_operand = |item: &Item| matches!(item.symbol, Symbol::Rule { rule: inner, .. } if inner == rule);
    let own = &mut rules[rule].alternatives;
    if !own.iter().any(|&id| alternatives[id].items.first().is_some_and(is_operand)) {
        return;
    }
    for (level, &id) in own.iter().enumerate() {
        alternatives[id].level = level;
        let length = lengths[&id];
        let mut items = alternatives[id].items[..length].iter_mut();
        for outer in [items.next(), items.next_back()].into_iter().flatten().filter(|item| is_operand(item)) {
            outer.symbol = Symbol::Rule { rule, operand: Operand::ByPosition };
        }
    }
    // Where two operators fit, ANTLR takes a binary one before a suffix, whatever their levels.
    let is_suffix =
        |items: &[Item]| matches!(items, [first, .., last] if is_operand(first) && !is_operand(last));
    own.order_by(|&id| is_suffix(&alternatives[id].items[..lengths[&id]]));
    rules[rule].levels = associativities;
}
