//! What the functions of a machine can start with, and how much they consume.
//!
//! Floors, guards and closed tokens are ignored, so a set may be too large but never too small.

use model::grammar::{FirstSets, TokenId, TokenSet, propagate};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{Check, Claim, Edge, Function, FunctionId, Machine, StateId, Step};
use model::ordered::Set;

/// In a set of first tokens, says that there may be none. No grammar mentions this token.
pub const EMPTY: TokenId = TokenId::INVALID;

pub struct Facts {
    first: IdVec<FunctionId, TokenSet>,
    is_nullable: IdVec<FunctionId, bool>,
    /// The tokens that can come next at each state, and [`EMPTY`] if it can return first.
    pub first_at: IdVec<FunctionId, IdVec<StateId, TokenSet>>,
    /// Each function comes after all that it can start with.
    pub bottom_up: Vec<FunctionId>,
    /// The place of each function in that order.
    pub height: IdVec<FunctionId, usize>,
    /// How many tokens a function consumes, if always the same.
    pub length: IdVec<FunctionId, Option<usize>>,
    has_leading_mark: IdVec<FunctionId, bool>,
}

impl Facts {
    pub fn new(machine: &Machine, sets: &FirstSets) -> Self {
        let functions = &machine.functions;
        let callees = machine.calls();
        let mut facts = Self {
            first: functions.map(|function| sets.first[function.rule].clone()),
            is_nullable: functions.map(|_| false),
            first_at: functions.map(|_| IdVec::default()),
            bottom_up: Vec::new(),
            height: functions.map(|_| 0),
            length: functions.map(|_| None),
            has_leading_mark: functions.map(|_| false),
        };
        graph::fixpoint(&callees, |id| {
            let is_new = !facts.is_nullable[id]
                && sets.nullable[functions[id].rule]
                && facts.leading_edges(&functions[id]).iter().any(|edge| edge.target.is_none());
            facts.is_nullable[id] |= is_new;
            is_new
        });
        for id in graph::components(&callees).into_iter().flatten() {
            facts.length[id] = facts.fixed_length(&functions[id]);
            facts.refresh(machine, id);
        }
        let leading: Graph<FunctionId> = functions
            .map(|function| facts.leading_edges(function).into_iter().filter_map(Edge::callee).collect_vec());
        facts.bottom_up = graph::components(&leading).concat();
        for (height, id) in facts.bottom_up.clone().into_iter().enumerate() {
            facts.height[id] = height;
            facts.has_leading_mark[id] =
                facts.leading_edges(&functions[id]).into_iter().any(|edge| facts.starts_with_mark(edge));
        }
        facts
    }

    /// Whether `edge` can run a guard before its first token, or claim that token.
    pub fn starts_with_mark(&self, edge: &Edge) -> bool {
        match edge.step {
            Step::Check(Check::Guard(_)) => true,
            Step::Call(callee, _) if self.has_leading_mark[callee] => true,
            _ => edge.claim != Claim::No,
        }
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
            Step::Pass | Step::Check(_) | Step::Mark(..) => {}
        }
    }

    /// The tokens that `edge` of `function` is open to and can start with.
    pub fn first_of(&self, function: FunctionId, edge: &Edge) -> TokenSet {
        let beyond = edge.next().filter(|_| self.can_vanish(&edge.step));
        let mut tokens = beyond.map(|next| self.first_at[function][next].clone()).unwrap_or_default();
        self.add_first(&edge.step, &mut tokens);
        tokens.without(&edge.unless)
    }

    /// Takes in that the states of `function` have changed, though not what it parses.
    pub fn refresh(&mut self, machine: &Machine, function: FunctionId) {
        let states = &machine.functions[function].states;
        let (mut first, mut silent) = (states.map(|_| TokenSet::default()), states.map(|_| Vec::new()));
        for (id, state) in states.iter() {
            for edge in &state.edges {
                self.add_first(&edge.step, &mut first[id]);
                silent[id].extend(edge.next().filter(|_| self.can_vanish(&edge.step)));
            }
        }
        propagate(&silent, &mut first);
        self.first_at[function] = first;
    }

    /// The edges that `function` can take up to its first token.
    fn leading_edges<'a>(&self, function: &'a Function) -> Vec<&'a Edge> {
        let (mut edges, mut seen, mut work) = (Vec::new(), Set::new(), vec![StateId::START]);
        while let Some(state) = work.pop() {
            for edge in &function.states[state].edges {
                edges.push(edge);
                if self.can_vanish(&edge.step) {
                    work.extend(edge.next().filter(|&next| seen.insert(next)));
                }
            }
        }
        edges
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
