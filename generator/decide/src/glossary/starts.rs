//! Finds the rules of the grammar as written that can start at each state of the network.
//!
//! Most start with a call. `begun` finds those that the rewrite has copied into another function.

use model::decision::Numbering;
use model::grammar::{AlternativeId, FirstSets, Item, RuleId, Symbol};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{self, Machine, Term};
use model::ordered::Map;
use parsegen_runtime::__private::predict::Step;

use crate::begun::{Rules, add, begun};
use crate::flat::{Flat, StateId};
use crate::sets::Sets;

/// How many rules are kept for one state, which keeps the glossary in proportion to the network.
const MAX_RULES: usize = 32;

/// Whether a message may name each rule.
type Named = IdVec<RuleId, bool>;

pub struct Starts<'a> {
    pub first: &'a FirstSets<'a>,
    pub machine: &'a Machine,
    pub numbering: &'a Numbering,
    pub flat: &'a Flat<'a>,
    pub sets: &'a Sets,
}

impl Starts<'_> {
    /// The named rules at each state that a stack can hold, without those that can begin another of them.
    pub fn outermost(&self, named: &Named) -> Vec<(StateId, RuleId)> {
        if !named.values().any(|&is_named| is_named) {
            return Vec::new();
        }
        let mut is_held = self.flat.states.map(|_| false);
        let edges = self.flat.states.values().flatten();
        let targets =
            edges.filter(|edge| matches!(edge.step, Step::Token | Step::Call(_))).map(|edge| edge.target);
        for state in targets.chain(self.flat.entries.iter().copied()) {
            is_held[state] = true;
        }

        let leading = self.first.grammar.rules.map(|rule| {
            let mut leading = Vec::new();
            self.add_leading(&rule.alternatives, &mut leading);
            leading
        });
        let (mut found, mut known) = (Vec::new(), Map::new());
        for (state, rules) in self.all(named).iter().filter(|&(state, _)| is_held[state]) {
            let outermost = known.entry(rules.clone()).or_insert_with(|| {
                let begins = |inner, outer| self.begins(&leading, inner, outer);
                let is_inner = |rule| rules.iter().any(|&other| begins(rule, other) && !begins(other, rule));
                rules.iter().copied().filter(|&rule| !is_inner(rule)).collect_vec()
            });
            found.extend(outermost.iter().map(|&rule| (state, rule)));
        }
        found
    }

    fn all(&self, named: &Named) -> IdVec<StateId, Rules> {
        let (mut rules, mut called) =
            (self.flat.states.map(|_| Rules::new()), self.flat.states.map(|_| None));
        for (id, function) in self.machine.functions.iter() {
            let is_copied = |rule, start: &Term| {
                named[rule] && !function.rules_at(0).contains(&rule) && *start != Term::Start
            };
            let copied = begun(self.first.grammar, (function, 0), &is_copied, MAX_RULES);
            for floor in 0..function.floors {
                let state = |state| self.numbering.address(id, state).map(|it| StateId(it.at(floor)));
                if let Some(start) = state(machine::StateId::START) {
                    called[start] = function.rules_at(floor).iter().copied().find(|&rule| named[rule]);
                }
                for (state, copied) in copied.iter().filter_map(|(at, copied)| Some((state(at)?, copied))) {
                    add(&mut rules[state], copied, MAX_RULES);
                }
            }
        }
        graph::fixpoint(&self.sets.silent_successors, |state| {
            let mut own = rules[state].clone();
            for edge in &self.flat.states[state] {
                let goes_on = match edge.step {
                    _ if edge.lookahead.as_ref().is_some_and(|open| open.is_empty()) => false,
                    Step::Token | Step::Return => false,
                    Step::Call(callee) => {
                        let callee = StateId(callee);
                        let first =
                            if called[callee].is_some() { called[callee].as_slice() } else { &rules[callee] };
                        add(&mut own, first, MAX_RULES);
                        self.sets.may_return(callee)
                    }
                    _ => true,
                };
                if goes_on {
                    add(&mut own, &rules[edge.target], MAX_RULES);
                }
            }
            std::mem::replace(&mut rules[state], own).len() < rules[state].len()
        });
        rules
    }

    /// Adds the rules that `alternatives` mention before any token.
    fn add_leading(&self, alternatives: &[AlternativeId], leading: &mut Vec<RuleId>) {
        for &alternative in alternatives {
            for item in &self.first.grammar.alternatives[alternative].items {
                self.add_leading_of(item, leading);
                if !self.first.is_nullable(item) {
                    break;
                }
            }
        }
    }

    fn add_leading_of(&self, item: &Item, leading: &mut Vec<RuleId>) {
        match &item.symbol {
            Symbol::Tokens { .. } | Symbol::End => {}
            Symbol::Rule { rule, .. } => leading.push(*rule),
            Symbol::Group(alternatives) => self.add_leading(alternatives, leading),
            Symbol::Optional(inner, _) => self.add_leading_of(inner, leading),
            Symbol::Repeat(repeat) => self.add_leading_of(&repeat.item, leading),
        }
    }

    /// Whether `outer` is `inner` or can start with it.
    fn begins(&self, leading: &Graph<RuleId>, inner: RuleId, outer: RuleId) -> bool {
        let (mut seen, mut work) = (Rules::new(), vec![outer]);
        while let Some(rule) = work.pop() {
            if rule == inner {
                return true;
            }
            if self.first.first[inner].is_subset(&self.first.first[rule]) && seen.insert(rule) {
                work.extend(&leading[rule]);
            }
        }
        false
    }
}
