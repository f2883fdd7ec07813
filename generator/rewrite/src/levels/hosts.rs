//! Finds the rules whose operators have levels.
//!
//! Most hosts have the levels themselves. In `e ::= N | bin; bin ::= e "*" e > e "+" e;` they are written in `bin`,
//! but the operands are `e`, so `e` is the host and `bin` its helper.

use model::grammar::{Alternative, AlternativeId, Grammar, Item, Operand, RuleId};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use model::ordered::{Map, Set};

use super::mentions::Mention;

type Mentions = IdVec<RuleId, Vec<Mention>>;

/// What the other rules are to one host. Another host is never a helper.
pub struct Host {
    /// The host and the helpers that can start with it.
    pub starting: IdVec<RuleId, bool>,
    /// The host and the helpers that can end with it.
    pub ending: IdVec<RuleId, bool>,
    /// The helpers that need a level wherever they stand, for a `#[tighter]` inside them.
    pub tightening: IdVec<RuleId, bool>,
    /// Equal for helpers that are left-recursive together.
    pub loops: IdVec<RuleId, Option<usize>>,
}

pub fn hosts(grammar: &Grammar, mentions: &Mentions) -> Map<RuleId, Host> {
    let hosts = find(grammar, mentions);
    let callers = |is_followed: fn(&Mention) -> bool| {
        let callees = |rule: RuleId| {
            let followed = mentions[rule].iter().filter(|it| !hosts.contains(&rule) && is_followed(it));
            followed.map(|mention| mention.callee).collect_vec()
        };
        graph::reversed(&grammar.rules.ids().map(callees).collect::<Graph<RuleId>>())
    };
    let (left, open) = (callers(|it| it.is_left), callers(|it| it.is_open));
    let tightens = |rule: &RuleId| {
        !hosts.contains(rule) && mentions[*rule].iter().any(|it| it.site.operand == Operand::Tighter)
    };
    let tightening =
        graph::reachable(&callers(|it| it.is_left || it.is_open), grammar.rules.ids().filter(tightens));
    let loops = graph::cycle_of(&left);
    let host = |&rule: &RuleId| {
        let (starting, ending) = (graph::reachable(&left, [rule]), graph::reachable(&open, [rule]));
        (rule, Host { starting, ending, tightening: tightening.clone(), loops: loops.clone() })
    };
    hosts.iter().map(host).collect()
}

/// For each rule with levels, the nearest rule that stands for it and is its operand or a host already.
fn find(grammar: &Grammar, mentions: &Mentions) -> Set<RuleId> {
    let units = |rule: &model::grammar::Rule| {
        rule.alternatives
            .iter()
            .filter_map(|&alternative| grammar.alternatives[alternative].sole_rule())
            .collect_vec()
    };
    let wrappers = graph::reversed(&grammar.rules.map(units));
    let mut candidates = Vec::new();
    for rule in grammar.rules.ids().filter(|&rule| !grammar.rules[rule].levels.is_empty()) {
        let standing_for = nearest_first(&wrappers, rule);
        let operands = |is_followed| operands(grammar, mentions, &standing_for, is_followed);
        if !operands(|it| it.is_left).is_empty() {
            let mut operands = operands(|it| it.is_left || it.is_open || it.site.operand == Operand::Tighter);
            // Operands that reach the rule by different ways count as the rule in which those ways meet.
            let is_common = |&&rule: &&RuleId| {
                let beyond = nearest_first(&wrappers, rule);
                operands.iter().all(|operand| beyond.contains(operand))
            };
            operands.insert(*standing_for.iter().rfind(is_common).unwrap_or(&rule));
            candidates.push((standing_for, operands));
        }
    }
    let own = candidates.iter().filter(|(rules, operands)| operands.contains(&rules[0]));
    let mut hosts = Set::from_iter(own.map(|(rules, _)| rules[0]));
    let with_tails = mentions.iter().filter(|(_, all)| all.iter().any(|it| it.site.tail_level.is_some()));
    hosts.extend(with_tails.map(|(rule, _)| rule));
    let nearest = |(rules, operands): &(Vec<RuleId>, Set<RuleId>)| {
        rules.iter().copied().find(|rule| hosts.contains(rule) || operands.contains(rule))
    };
    let lent = candidates.iter().filter_map(nearest).collect_vec();
    hosts.extend(lent);
    hosts
}

fn nearest_first(graph: &Graph<RuleId>, start: RuleId) -> Vec<RuleId> {
    let (mut order, mut seen, mut done) = (vec![start], Set::of(start), 0);
    while let Some(&rule) = order.get(done) {
        order.extend(graph[rule].iter().filter(|&&next| seen.insert(next)));
        done += 1;
    }
    order
}

/// Those of `rules` that the first of them mentions, directly or through rules with no operators of their own.
fn operands(
    grammar: &Grammar,
    mentions: &Mentions,
    rules: &[RuleId],
    is_followed: fn(&Mention) -> bool,
) -> Set<RuleId> {
    let (mut found, mut seen, mut work) = (Set::new(), Set::new(), vec![rules[0]]);
    let has_operators =
        |rule: RuleId| !grammar.rules[rule].levels.is_empty() && mentions[rule].iter().any(|it| it.is_left);
    while let Some(rule) = work.pop() {
        for &Mention { callee, .. } in mentions[rule].iter().filter(|it| is_followed(it)) {
            if rules.contains(&callee) {
                found.insert(callee);
            } else if !has_operators(callee) && seen.insert(callee) {
                work.push(callee);
            }
        }
    }
    found
}

/// The helper that holds an operator's levels but not its left operand: `tail` in
/// `e ::= N | e tail; tail ::= "*" e > "+" e;`. The alternative is then one operator for each of those levels.
pub fn ranked_tail(grammar: &Grammar, alternative: &Alternative) -> Option<RuleId> {
    let [first, .., last] = &alternative.items[..] else { return None };
    let (host, tail) = (first.rule().filter(|&rule| rule == alternative.rule)?, last.rule()?);
    let ends = |rule: RuleId, end: fn(&[Item]) -> Option<&Item>| {
        let alternatives = grammar.rules[rule].alternatives.iter();
        alternatives.filter_map(|&inner| end(&grammar.alternatives[inner].items)?.rule()).collect_vec()
    };
    if grammar.rules[tail].levels.is_empty() || !ends(tail, <[Item]>::last).contains(&host) {
        return None;
    }
    let leading = Graph::from_iter(grammar.rules.ids().map(|rule| ends(rule, <[Item]>::first)));
    let reached = graph::reachable(&leading, leading[tail].iter().copied());
    (!reached[host] && !reached[tail]).then_some(tail)
}

/// The items of `alternative` at which it ends where a sibling goes on, or the reverse, if one of the two is
/// marked. They count as one alternative with an optional tail: `#[prefer] "if" e "else" e | "if" e`.
pub fn dangling_operands(grammar: &Grammar, alternative: AlternativeId) -> Vec<usize> {
    let own = &grammar.alternatives[alternative];
    let siblings = grammar.rules[own.rule].alternatives.iter().map(|&sibling| &grammar.alternatives[sibling]);
    let rivals = siblings.filter(|sibling| own.preference.is_mark() || sibling.preference.is_mark());
    rivals.filter_map(|rival| own.last_shared_item(rival)).collect_vec()
}
