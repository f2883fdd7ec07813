//! What the functions of a machine can start with, and how much they consume.
//!
//! Floors, guards and closed tokens are ignored, so a set may be too large but never too small.

use std::collections::BTreeSet;

use super::tidy::calls;
use crate::grammar::{FirstSets, TokenId, TokenSet};
use crate::graph::{self, Graph};
use crate::id::{Id, IdVec};
use crate::machine::{Function, FunctionId, Machine, StateId, Step};

/// In a set of first tokens, says that there may be none. No grammar mentions this token.
pub const EMPTY: TokenId = TokenId::INVALID;

pub struct Facts {
    first: IdVec<FunctionId, TokenSet>,
    is_nullable: IdVec<FunctionId, bool>,
    /// Each function comes after all that it can start with.
    pub bottom_up: Vec<FunctionId>,
    /// The place of each function in that order.
    pub height: IdVec<FunctionId, usize>,
    /// How many tokens a function consumes, if always the same.
    pub length: IdVec<FunctionId, Option<usize>>,
}

impl Facts {
    pub fn new(machine: &Machine, sets: &FirstSets) -> Self {
        let functions = &machine.functions;
        let callees = functions.map(|function| calls(function).map(|(callee, _)| callee).collect());
        let mut facts = Self {
            first: functions.map(|function| sets.first[function.rule].clone()),
            is_nullable: functions.map(|_| false),
            bottom_up: Vec::new(),
            height: functions.map(|_| 0),
            length: functions.map(|_| None),
        };
        graph::fixpoint(&callees, |id| {
            let is_new = !facts.is_nullable[id]
                && sets.nullable[functions[id].rule]
                && facts.first_at(&functions[id], StateId::START).contains(EMPTY);
            facts.is_nullable[id] |= is_new;
            is_new
        });
        for id in graph::components(&callees).into_iter().flatten() {
            facts.length[id] = facts.fixed_length(&functions[id]);
        }
        let leading: Graph<FunctionId> = functions.map(|function| {
            let callee = |step: &Step| if let Step::Call(callee, _) = *step { Some(callee) } else { None };
            facts.leading_steps(function, StateId::START).into_iter().filter_map(callee).collect()
        });
        facts.bottom_up = graph::components(&leading).concat();
        facts.bottom_up.iter().enumerate().for_each(|(height, &id)| facts.height[id] = height);
        facts
    }

    /// Whether a parser can get past `step` without consuming a token.
    pub fn can_vanish(&self, step: &Step) -> bool {
        match step {
            Step::Token(_) => false,
            Step::Call(callee, _) => self.is_nullable[*callee],
            _ => true,
        }
    }

    /// Adds to `tokens` what `step` itself can start with, or [`EMPTY`] if it returns.
    pub fn add_first(&self, step: &Step, tokens: &mut TokenSet) {
        match step {
            Step::Token(set) => _ = tokens.add(set),
            Step::Call(callee, _) => _ = tokens.add(&self.first[*callee]),
            Step::End => tokens.insert(TokenId::END),
            Step::Return(_) => tokens.insert(EMPTY),
            Step::Pass | Step::Guard(_) | Step::Mark(..) => {}
        }
    }

    /// The tokens that can come next at `state`, and [`EMPTY`] if it can return first.
    pub fn first_at(&self, function: &Function, state: StateId) -> TokenSet {
        let mut tokens = TokenSet::default();
        self.leading_steps(function, state).into_iter().for_each(|step| self.add_first(step, &mut tokens));
        tokens
    }

    fn leading_steps<'a>(&self, function: &'a Function, from: StateId) -> Vec<&'a Step> {
        let (mut steps, mut seen, mut work) = (Vec::new(), BTreeSet::new(), vec![from]);
        while let Some(state) = work.pop() {
            for edge in &function.states[state].edges {
                steps.push(&edge.step);
                if self.can_vanish(&edge.step) {
                    work.extend(edge.next().filter(|&next| next != from && seen.insert(next)));
                }
            }
        }
        steps
    }

    fn fixed_length(&self, function: &Function) -> Option<usize> {
        let (mut consumed, mut total) = (function.states.map(|_| None), None);
        let mut work = vec![(StateId::START, 0_usize)];
        while let Some((state, before)) = work.pop() {
            for edge in &function.states[state].edges {
                let after = before.checked_add(match edge.step {
                    Step::Token(_) => 1,
                    Step::Call(callee, _) => self.length[callee]?,
                    _ => 0,
                })?;
                match edge.next().map_or(&mut total, |next| &mut consumed[next]).replace(after) {
                    None => work.extend(edge.next().map(|next| (next, after))),
                    Some(other) if other != after => return None,
                    Some(_) => {}
                }
            }
        }
        total
    }
}

/// Adds to each of `sets` those of its `sources`, and of theirs.
pub fn inherit<I: Id>(sets: &mut IdVec<I, TokenSet>, sources: &Graph<I>) {
    graph::fixpoint(sources, |heir| {
        let mut inherited = TokenSet::default();
        sources[heir].iter().for_each(|&source| _ = inherited.add(&sets[source]));
        sets[heir].add(&inherited)
    });
}
