//! Finds where a parser could go on for ever: empty loops, cycles of rules, and rules with no way out.

use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, FirstSets, Grammar, Item, RuleId, Symbol, Times};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use model::ordered::Sort;
use model::source::Location;

use crate::words;

pub fn empty_loops(first: &FirstSets, diagnostics: &mut Vec<Diagnostic>) {
    for item in first.grammar.items().into_iter().filter(|_| !first.grammar.policies.skips_empty_rounds) {
        if let Symbol::Repeat(repeat) = &item.symbol
            && repeat.parts().all(|part| first.is_nullable(part))
        {
            let culprit = repeat.item.rule().map(|rule| &first.grammar.rules[rule]);
            match repeat.times.max {
                None => diagnostics.push(words::empty_loop(item.location, culprit)),
                _ if repeat.times.allows_empty_rounds() => {}
                Some(_) => {
                    diagnostics.push(words::empty_rounds(item.location, culprit, Times::MAX_EMPTY_ROUNDS))
                }
            }
        }
    }
}

/// Reports the rules that can derive themselves and nothing else, and tells which they are.
pub fn cycles(first: &FirstSets, diagnostics: &mut Vec<Diagnostic>) -> IdVec<RuleId, bool> {
    let grammar = first.grammar;
    let mentions = grammar.rules.map(|rule| sole_mentions(first, &rule.alternatives));
    let mut is_cyclic = grammar.rules.map(|_| false);
    if grammar.may_be_cyclic() {
        return is_cyclic;
    }
    for mut members in graph::cycles(&mentions.map(|own| own.iter().map(|&(rule, _)| rule).collect_vec())) {
        members.order();
        let steps = members.iter().filter_map(|&rule| {
            let &(next, at) = mentions[rule].iter().find(|(next, _)| members.binary_search(next).is_ok())?;
            Some(words::Step { rule: &grammar.rules[rule], next: &grammar.rules[next], at })
        });
        diagnostics.push(words::cycle(&steps.collect_vec()));
        for &member in members.iter() {
            is_cyclic[member] = true;
        }
    }
    is_cyclic
}

/// The mentions of rules that can be all that one of `alternatives` matches.
fn sole_mentions(first: &FirstSets, alternatives: &[AlternativeId]) -> Vec<(RuleId, Location)> {
    let mut found = Vec::new();
    for &alternative in alternatives {
        let items = &first.grammar.alternatives[alternative].items;
        let mut required = items.iter().filter(|item| !first.is_nullable(item));
        let mut work = match (required.next(), required.next()) {
            (None, _) => items.iter().rev().collect_vec(),
            (Some(only), None) => vec![only],
            _ => continue,
        };
        while let Some(item) = work.pop() {
            match &item.symbol {
                Symbol::Tokens { .. } | Symbol::End => {}
                Symbol::Rule { rule, .. } => found.push((*rule, item.location)),
                Symbol::Group(inner) => found.extend(sole_mentions(first, inner)),
                Symbol::Optional(inner, _) => work.push(inner),
                Symbol::Repeat(repeat) if repeat.times.min > 1 && !first.is_nullable(&repeat.item) => {}
                Symbol::Repeat(repeat) => {
                    work.extend(repeat.separator.iter().filter(|_| first.is_nullable(&repeat.item)));
                    work.push(&repeat.item);
                }
            }
        }
    }
    found
}

/// Reports the rules that match no finite text, but not those that only depend on such a rule.
pub fn endless_rules(grammar: &Grammar, is_cyclic: &IdVec<RuleId, bool>, diagnostics: &mut Vec<Diagnostic>) {
    let references = grammar.references();
    let finishes = finishing(grammar, &references, |_, mentioned| is_cyclic[mentioned]);
    let is_stuck = |rule: RuleId| !finishes[rule] && !is_cyclic[rule];
    let waits_for: Graph<RuleId> =
        references.map(|all| all.iter().copied().filter(|&rule| is_stuck(rule)).collect_vec());
    let (mut knots, knot_of) = (graph::cycles(&waits_for), graph::cycle_of(&waits_for));
    let would_finish = finishing(grammar, &references, |rule, mentioned| knot_of[rule] != knot_of[mentioned]);
    for members in &mut knots {
        members.retain(|&member| !would_finish[member]);
        // A rule that needs itself is the likeliest to lack its last alternative.
        members.order_by(|&member| {
            (can_finish(grammar, &grammar.rules[member].alternatives, &|rule| rule != member), member)
        });
        if let [culprit, others @ ..] = &members[..] {
            let others = others.iter().map(|&other| &grammar.rules[other]).collect_vec();
            diagnostics.push(words::endless_rule(&grammar.rules[*culprit], &others));
        }
    }
}

/// Which rules match some text. A mention is assumed to match if `is_granted(rule, mentioned)`.
fn finishing(
    grammar: &Grammar,
    references: &Graph<RuleId>,
    is_granted: impl Fn(RuleId, RuleId) -> bool,
) -> IdVec<RuleId, bool> {
    let mut finishes = grammar.rules.map(|_| false);
    graph::fixpoint(references, |rule| {
        let is_done = |mentioned| finishes[mentioned] || is_granted(rule, mentioned);
        let is_news = !finishes[rule] && can_finish(grammar, &grammar.rules[rule].alternatives, &is_done);
        finishes[rule] |= is_news;
        is_news
    });
    finishes
}

fn can_finish(grammar: &Grammar, alternatives: &[AlternativeId], is_done: &dyn Fn(RuleId) -> bool) -> bool {
    let finishes = |item| item_finishes(grammar, item, is_done);
    alternatives.iter().any(|&alternative| grammar.alternatives[alternative].items.iter().all(finishes))
}

fn item_finishes(grammar: &Grammar, item: &Item, is_done: &dyn Fn(RuleId) -> bool) -> bool {
    match &item.symbol {
        Symbol::Tokens { .. } | Symbol::End | Symbol::Optional(..) => true,
        Symbol::Rule { rule, .. } => is_done(*rule),
        Symbol::Group(inner) => can_finish(grammar, inner, is_done),
        Symbol::Repeat(repeat) => repeat.times.min == 0 || item_finishes(grammar, &repeat.item, is_done),
    }
}
