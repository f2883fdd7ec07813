//! Gives each operand the floor that its level asks for, and each operator the highest floor that admits it.
//!
//! In `e ::= N > e "*" e > e "+" e`, floor 0 admits both operators, floor 1 only `*`, and floor 2 neither.
//! The right operand of `+` is parsed at floor 1, and that of `*` at floor 2.
//!
//! A rule without levels of its own is a helper. Where an operand stands inside one, the helper is copied
//! for the level that mentions it.

use super::TooLarge;
use super::draft::{Draft, Drafts, Role};
use crate::grammar::{Associativity, Grammar, Operand, RuleId};
use crate::graph::{self, Graph};
use crate::id::{Id, IdVec};
use crate::machine::{Floor, FunctionId, Marker, StateId, Step};
use crate::ordered::{Map, Sort};

pub fn specialize(drafts: &mut Drafts) -> Result<(), TooLarge> {
    let grammar = drafts.grammar;
    if grammar.rules.values().all(|rule| rule.levels.is_empty()) {
        return Ok(());
    }
    let precedence = Precedence::new(drafts);
    let mut copies: Map<(RuleId, Context), FunctionId> = Map::new();
    let mut work = Vec::from_iter(precedence.ranked.keys().map(|&rule| (Drafts::function_of(rule), None)));
    while let Some((function, context)) = work.pop() {
        let rule = drafts.all[function].rule;
        if let Some(Context { rule: ranked, .. }) = context {
            drafts.spend(drafts.all[function].places.len(), ranked)?;
        }
        for mention in &precedence.mentions[rule] {
            let mut callee = Drafts::function_of(mention.callee);
            let (floor, role) = match precedence.resolve(rule, context, mention) {
                Resolved::Loosest => continue,
                Resolved::Operand(floor, role) => (floor, role),
                Resolved::Helper(inner) => {
                    callee = *copies.entry((mention.callee, inner)).or_insert_with(|| {
                        let mut copy = drafts.all[callee].clone();
                        copy.name = format!("{}_in_{}", copy.name, grammar.rules[inner.rule].name);
                        let copy = drafts.all.push(copy);
                        work.push((copy, Some(inner)));
                        copy
                    });
                    (0, Role::Plain)
                }
            };
            let link = &mut drafts.all[function].places[mention.state].links[0];
            (link.edge.step, link.role) = (Step::Call(callee, floor), role);
        }
    }
    for (&rule, ranked) in &precedence.ranked {
        let draft = &mut drafts.all[Drafts::function_of(rule)];
        draft.floors = ranked.operator_levels.len() + 1;
        precedence.mark_nonassoc(draft, ranked);
    }
    Ok(())
}

/// A call in a rule as written.
struct Mention {
    state: StateId,
    callee: RuleId,
    operand: Operand,
    level: usize,
    /// Whether nothing need come before it in its rule.
    is_left: bool,
    /// Whether nothing need come after it.
    is_open: bool,
}

/// Where a helper stands in an alternative of `rule`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Context {
    rule: RuleId,
    level: usize,
    is_left: bool,
    /// The floor of an operand at the helper's end.
    right: Floor,
}

enum Resolved {
    Loosest,
    Operand(Floor, Role),
    Helper(Context),
}

/// What is known of a rule with levels.
struct Ranked {
    /// The rule and the helpers that can start with it.
    starting: IdVec<RuleId, bool>,
    /// The rule and the helpers that can end with it.
    ending: IdVec<RuleId, bool>,
    /// The levels that have a left operand, in order.
    operator_levels: Vec<usize>,
}

impl Ranked {
    /// The floor that admits `level` and all that is tighter.
    fn admitting(&self, level: usize) -> Floor {
        self.operator_levels.len() - self.operator_levels.partition_point(|&other| other <= level)
    }

    /// The floor that admits only what is tighter than `level`.
    fn above(&self, level: usize) -> Floor {
        self.operator_levels.len() - self.operator_levels.partition_point(|&other| other < level)
    }
}

struct Precedence<'a> {
    grammar: &'a Grammar,
    mentions: IdVec<RuleId, Vec<Mention>>,
    ranked: Map<RuleId, Ranked>,
    /// The helpers that need a level wherever they stand, for a `#[tighter]` inside them.
    tightening: IdVec<RuleId, bool>,
    /// Equal for helpers that are left-recursive together.
    cycle: IdVec<RuleId, usize>,
}

impl<'a> Precedence<'a> {
    fn new(drafts: &Drafts<'a>) -> Self {
        let grammar = drafts.grammar;
        let mentions: IdVec<RuleId, _> = drafts.all.values().map(|draft| mentions(drafts, draft)).collect();
        let is_helper = |rule: RuleId| grammar.rules[rule].levels.is_empty();
        let helpers_of = |is_followed: fn(&Mention) -> bool| {
            let callees = |rule: RuleId| {
                let followed = mentions[rule].iter().filter(|it| is_helper(rule) && is_followed(it));
                followed.map(|mention| mention.callee).collect()
            };
            graph::reversed(&grammar.rules.ids().map(callees).collect::<Graph<RuleId>>())
        };
        let (left, open) = (helpers_of(|it| it.is_left), helpers_of(|it| it.is_open));

        let mut ranked = Map::new();
        for rule in grammar.rules.ids().filter(|&rule| !is_helper(rule)) {
            let (starting, ending) = (graph::reachable(&left, [rule]), graph::reachable(&open, [rule]));
            let operands = mentions[rule].iter().filter(|it| it.is_left && starting[it.callee]);
            let mut operator_levels = Vec::from_iter(operands.map(|mention| mention.level));
            operator_levels.order();
            operator_levels.dedup();
            ranked.insert(rule, Ranked { starting, ending, operator_levels });
        }
        let tightens = |&rule: &RuleId| {
            is_helper(rule) && mentions[rule].iter().any(|it| it.operand == Operand::Tighter)
        };
        let outer = helpers_of(|it| it.is_left || it.is_open);
        let tightening = graph::reachable(&outer, grammar.rules.ids().filter(tightens));
        let mut cycle = grammar.rules.map(|_| 0);
        for (index, members) in graph::components(&left).into_iter().enumerate() {
            members.into_iter().for_each(|member| cycle[member] = index);
        }
        Self { grammar, mentions, ranked, tightening, cycle }
    }

    /// How to call `mention`, which stands in `rule`. That has a `context` unless it has levels.
    fn resolve(&self, rule: RuleId, context: Option<Context>, mention: &Mention) -> Resolved {
        let outer = context.unwrap_or_else(|| self.context_of(rule, mention.level));
        let (ranked, callee) = (&self.ranked[&outer.rule], mention.callee);
        // A left-recursive helper is a loop, and any round of a loop can be the last.
        let is_last = mention.is_open
            || (mention.is_left && context.is_some() && self.cycle[rule] == self.cycle[callee]);
        let is_left = outer.is_left && mention.is_left && ranked.starting[callee];
        let right = match mention.operand {
            _ if !ranked.ending[callee] => 0,
            Operand::Tighter => ranked.above(outer.level),
            _ if is_last => outer.right,
            _ => 0,
        };
        if callee == outer.rule {
            let operator = Role::Operator { rule: callee, max_floor: ranked.admitting(outer.level) };
            Resolved::Operand(right, if is_left { operator } else { Role::Plain })
        } else if is_left || right > 0 || self.tightening[callee] {
            Resolved::Helper(Context { is_left, right, ..outer })
        } else {
            Resolved::Loosest
        }
    }

    /// That of a whole alternative.
    fn context_of(&self, rule: RuleId, level: usize) -> Context {
        let right = match self.grammar.rules[rule].levels[level] {
            Associativity::Right => self.ranked[&rule].admitting(level),
            Associativity::Left | Associativity::None => self.ranked[&rule].above(level),
        };
        Context { rule, level, is_left: true, right }
    }

    /// Notes where the operators of `#[nonassoc]` levels end.
    fn mark_nonassoc(&self, draft: &mut Draft, ranked: &Ranked) {
        let (rule, mentions) = (draft.rule, &self.mentions[draft.rule]);
        if !self.grammar.rules[rule].levels.contains(&Associativity::None) {
            return;
        }
        let successors = draft.graph(|_| true);
        let operands = mentions.iter().filter(|it| it.is_left && ranked.starting[it.callee]);
        let after_operand = graph::reachable(&successors, operands.map(|mention| mention.state));
        for (state, place) in draft.places.values_mut().enumerate() {
            let state = StateId::new(state);
            let [link] = &mut place.links[..] else { continue };
            let Step::Mark(Marker::Node(alternative), _) = link.edge.step else { continue };
            let level = self.grammar.alternatives[alternative].level;
            if after_operand[state] && self.grammar.rules[rule].levels[level] == Associativity::None {
                let ends_in_operand =
                    mentions.iter().any(|it| ranked.ending[it.callee] && successors[it.state] == [state]);
                link.role = Role::Nonassoc { rule, max_floor: ranked.admitting(level), ends_in_operand };
            }
        }
    }
}

/// The calls of `draft`, but for those that start again at the loosest level wherever they stand.
fn mentions(drafts: &Drafts, draft: &Draft) -> Vec<Mention> {
    let silent = drafts.silent_graph(draft);
    let (leading, returning) = (graph::reachable(&silent, [StateId::START]), draft.returning(&silent));
    let mention = |state: StateId| {
        let link = draft.places[state].links.first()?;
        let Role::Mention { operand: operand @ (Operand::ByPosition | Operand::Tighter), level } = link.role
        else {
            return None;
        };
        let (callee, is_open) = (drafts.all[link.callee()?].rule, returning[link.edge.next()?]);
        Some(Mention { state, callee, operand, level, is_left: leading[state], is_open })
    };
    draft.places.ids().filter_map(mention).collect()
}
