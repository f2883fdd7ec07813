//! Precedence by the order of alternatives, as ANTLR has it.
//!
//! `e ::= e "*" e | e "+" e | N` becomes `e ::= e "*" e > e "+" e > N`.

use crate::grammar::{Associativity, Grammar, Item, Operand, RuleId, Symbol};

/// Gives each alternative of `rule` a left-associative level of its own, the first being the tightest.
///
/// Only a mention of `rule` that is an alternative's very first or very last item is an operand of that
/// level. Every other mention of a rule starts again at the loosest.
pub fn rank_by_order(grammar: &mut Grammar, rule: RuleId) {
    let outermost = grammar.rules[rule].alternatives.clone();
    grammar.rules[rule].levels = vec![Associativity::Left; outermost.len()];
    for (level, &alternative) in outermost.iter().enumerate() {
        grammar.alternatives[alternative].level = level;
    }
    let mut work = Vec::from_iter(outermost.into_iter().map(|alternative| (alternative, true)));
    while let Some((alternative, is_outermost)) = work.pop() {
        let items = &mut grammar.alternatives[alternative].items;
        let count = items.len();
        let mut enclosed = Vec::new();
        for (index, item) in items.iter_mut().enumerate() {
            if !(is_outermost && (index == 0 || index + 1 == count) && mentions(item, rule)) {
                enclosed.push(item);
            }
        }
        while let Some(item) = enclosed.pop() {
            match &mut item.symbol {
                Symbol::Rule { operand: operand @ Operand::ByPosition, .. } => *operand = Operand::Loosest,
                Symbol::Rule { .. } | Symbol::Tokens { .. } | Symbol::End => {}
                Symbol::Group(inner) => work.extend(inner.iter().map(|&inner| (inner, false))),
                Symbol::Optional(inner, _) => enclosed.push(inner),
                Symbol::Repeat(repeat) => {
                    enclosed.push(&mut repeat.item);
                    enclosed.extend(&mut repeat.separator);
                }
            }
        }
    }
}

fn mentions(item: &Item, wanted: RuleId) -> bool {
    matches!(item.symbol, Symbol::Rule { rule, .. } if rule == wanted)
}
