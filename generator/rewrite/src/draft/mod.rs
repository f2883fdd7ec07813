//! A function of the machine while it is being rewritten.
//!
//! Its edges still say why they are preferred, since which edges compete is known only at the end.

mod finish;

use model::grammar::{AlternativeId, FirstSets, Grammar, Operand, RuleId, TokenId, TokenSet};
use model::graph::{self, Graph};
use model::id::{IdVec, ids};
use model::lists::CollectVec;
use model::machine::{Edge, FunctionId, StateId, Step, Term, Types};
use model::ordered::Set;
use model::source::Location;

use super::TooLarge;

ids! {
    pub struct OperatorId;
    pub struct OperandId;
}

/// How many states the rewrite may add to those of the grammar as written.
const MAX_ADDED_STATES: usize = 200_000;

pub struct Drafts<'a> {
    pub grammar: &'a Grammar,
    pub first: &'a FirstSets<'a>,
    /// One for each rule, in their order, and then the variants.
    pub all: IdVec<FunctionId, Draft>,
    pub types: Types,
    /// A counted repetition that would need too many copies of its item, and so was not lowered whole.
    pub overgrown: Option<Location>,
    origins: u32,
    added_states: usize,
}

#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub rule: RuleId,
    pub floors: usize,
    pub has_operators: bool,
    pub is_nullable: bool,
    pub states: IdVec<StateId, DraftState>,
}

/// An edge that calls is the only one of its state, until [`super::hidden`] splits it.
#[derive(Clone)]
pub struct DraftState {
    pub registers: usize,
    pub origin: u32,
    pub edges: Vec<DraftEdge>,
}

#[derive(Clone)]
pub struct DraftEdge {
    /// What the machine keeps of it.
    pub plain: Edge,
    pub priority: Priority,
    pub role: Role,
    /// On a call that is the left operand of an operator with a level.
    pub operator: Option<OperatorId>,
    /// On a call that is an open operand.
    pub operand: Option<OperandId>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Priority {
    Plain,
    /// Outranks all its siblings where its guard holds.
    Guarded,
    /// Outranks all its siblings but those.
    Prefer,
    /// Also closes them to these tokens, if it has no guard or that holds.
    Greedy(TokenSet, Option<AlternativeId>),
    /// Outranks only the way out of a left-recursive loop.
    GoOn,
    /// That way out.
    Exit,
    /// Goes round such a loop only where the way out leads nowhere.
    Reluctant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A call as it was written.
    Mention(Site),
    /// Part of another rule's empty derivation.
    Inlined,
    /// Starts a round of the loop that left recursion has become.
    Corner,
    /// Leads into a round that must consume a token.
    RoundStart,
    /// Leads out of one.
    RoundEnd,
}

/// What the levels need to know of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    pub operand: Operand,
    /// That of the rule's alternative which it stands in.
    pub level: usize,
    /// See [`super::levels::ranked_tail`].
    pub tail_level: Option<(RuleId, usize)>,
    /// See [`super::levels::dangling_operands`].
    pub dangles: bool,
}

impl Priority {
    pub fn is_marked(&self) -> bool {
        matches!(self, Priority::Guarded | Priority::Prefer | Priority::Greedy(..))
    }
}

impl DraftEdge {
    pub fn new(step: Step, target: Option<(StateId, Vec<Term>)>, site: (AlternativeId, Location)) -> Self {
        let plain = Edge::new(step, target, site);
        Self { plain, priority: Priority::Plain, role: Role::Plain, operator: None, operand: None }
    }

    /// An edge that only leads to `state`, and that messages take for this one.
    pub fn pass(&self, state: StateId, terms: Vec<Term>) -> Self {
        self.beside(Step::Pass, state, terms)
    }

    /// The same with a step.
    pub fn beside(&self, step: Step, state: StateId, terms: Vec<Term>) -> Self {
        Self::new(step, Some((state, terms)), (self.plain.alternative, self.plain.location))
    }

    pub fn callee(&self) -> Option<FunctionId> {
        self.plain.callee()
    }

    /// A copy for a caller that holds `below` more registers under its own, and keeps them.
    pub fn raised(&self, below: usize, mut relocate: impl FnMut(StateId) -> StateId) -> Self {
        let mut copy = self.clone();
        for term in copy.plain.terms_mut() {
            term.replace(&mut |term| match term {
                Term::Register(index) => Some(Term::Register(index + below)),
                _ => None,
            });
        }
        if let Some((state, terms)) = &mut copy.plain.target {
            *state = relocate(*state);
            terms.splice(0..0, Term::registers(below));
        }
        copy
    }
}

impl DraftState {
    /// For each edge, the tokens to which its greedy siblings commit. Of two greedy ones the earlier wins.
    pub fn closed_tokens(&self) -> Vec<TokenSet> {
        let mut committed = TokenSet::default();
        let mut greedy = Vec::new();
        for edge in &self.edges {
            greedy.push(matches!(edge.priority, Priority::Greedy(_, None)).then(|| committed.clone()));
            if let Priority::Greedy(tokens, None) = &edge.priority {
                committed.add(tokens);
            }
        }
        greedy.into_iter().map(|earlier| earlier.unwrap_or_else(|| committed.clone())).collect_vec()
    }
}

impl Draft {
    pub fn edges(&self) -> impl Iterator<Item = &DraftEdge> {
        self.states.values().flat_map(|state| &state.edges)
    }

    /// The states that `is_goal` holds for an edge of, and those that lead to one along `graph`.
    pub fn leading_to(
        &self,
        graph: &Graph<StateId>,
        is_goal: impl Fn(&DraftEdge) -> bool,
    ) -> IdVec<StateId, bool> {
        let goals = self.states.iter().filter(|(_, draft_state)| draft_state.edges.iter().any(&is_goal));
        graph::reachable(&graph::reversed(graph), goals.map(|(state, _)| state))
    }

    /// The states that can return along `graph`.
    pub fn returning(&self, graph: &Graph<StateId>) -> IdVec<StateId, bool> {
        self.leading_to(graph, |edge| edge.plain.target.is_none())
    }

    /// Where the edges that `is_followed` holds for lead.
    pub fn graph(&self, is_followed: impl Fn(&DraftEdge) -> bool) -> Graph<StateId> {
        self.states.map(|state| {
            state
                .edges
                .iter()
                .filter(|edge| is_followed(edge))
                .filter_map(|edge| edge.plain.next())
                .collect_vec()
        })
    }

    /// Drops the edges from which there is no way to return.
    pub fn trim(&mut self) {
        let returns = self.returning(&self.graph(|_| true));
        for state in self.states.values_mut() {
            state.edges.retain(|edge| edge.plain.next().is_none_or(|next| returns[next]));
        }
    }
}

impl<'a> Drafts<'a> {
    pub fn new(grammar: &'a Grammar, first: &'a FirstSets<'a>) -> Self {
        Self {
            grammar,
            first,
            all: IdVec::default(),
            types: Types::default(),
            overgrown: None,
            origins: 0,
            added_states: 0,
        }
    }

    /// The function of `rule` as written.
    pub fn function_of(rule: RuleId) -> FunctionId {
        FunctionId(rule.0)
    }

    /// A state with no edges, which is a copy of no other.
    pub fn new_state(&mut self, registers: usize) -> DraftState {
        DraftState { registers, origin: self.new_origins(1), edges: Vec::new() }
    }

    /// The first of `count` unused origins.
    pub fn new_origins(&mut self, count: usize) -> u32 {
        let first = self.origins;
        self.origins = first.saturating_add(count.try_into().unwrap_or(u32::MAX));
        first
    }

    /// Puts `step` after the only edge of `state`.
    pub fn insert_after(&mut self, function: FunctionId, state: StateId, step: Step) {
        let edge = &self.all[function].states[state].edges[0];
        let Some((next, terms)) = &edge.plain.target else { return };
        let (registers, edge) = (terms.len(), edge.beside(step, *next, Term::registers(terms.len())));
        let draft_state = DraftState { edges: vec![edge], ..self.new_state(registers) };
        let states = &mut self.all[function].states;
        let between = states.push(draft_state);
        for (next, _) in states[state].edges[0].plain.target.iter_mut() {
            *next = between;
        }
    }

    /// Counts `states` that are made for `rule` against the budget.
    pub fn spend(&mut self, states: usize, rule: RuleId) -> Result<(), TooLarge> {
        self.added_states += states;
        if self.added_states > MAX_ADDED_STATES { Err(TooLarge(rule)) } else { Ok(()) }
    }

    /// Whether `edge` can be passed without consuming a token.
    pub fn can_vanish(&self, edge: &DraftEdge) -> bool {
        match edge.plain.step {
            Step::Token(_) => false,
            _ if edge.role == Role::RoundEnd => false,
            Step::Call(callee, _) => self.all[callee].is_nullable,
            _ => true,
        }
    }

    /// Where each state can get to without consuming a token.
    pub fn silent_graph(&self, draft: &Draft) -> Graph<StateId> {
        draft.graph(|edge| self.can_vanish(edge))
    }

    /// The edges that can come next at `from`, up to the first token.
    pub fn leading_edges<'d>(&self, draft: &'d Draft, from: StateId) -> Vec<&'d DraftEdge> {
        let (mut edges, mut seen, mut work) = (Vec::new(), Set::of(from), vec![from]);
        while let Some(state) = work.pop() {
            for edge in &draft.states[state].edges {
                edges.push(edge);
                work.extend(edge.plain.next().filter(|&next| self.can_vanish(edge) && seen.insert(next)));
            }
        }
        edges
    }

    /// The tokens of `draft` that can come next at `from`.
    pub fn first_tokens(&self, draft: &Draft, from: StateId) -> TokenSet {
        let mut tokens = TokenSet::default();
        for edge in self.leading_edges(draft, from) {
            match &edge.plain.step {
                Step::Token(set) => _ = tokens.add(set),
                Step::Call(callee, _) => _ = tokens.add(&self.first.first[self.all[*callee].rule]),
                Step::End => tokens.insert(TokenId::END),
                _ => {}
            }
        }
        tokens
    }

    /// What each function can call before it has consumed a token. The cycles are the left recursion.
    pub fn leading_calls(&self) -> Graph<FunctionId> {
        self.all.map(|draft| {
            self.leading_edges(draft, StateId::START).into_iter().filter_map(DraftEdge::callee).collect_vec()
        })
    }

    /// Equal for the functions that are left-recursive together.
    pub fn cycle_of(&self) -> IdVec<FunctionId, Option<usize>> {
        graph::cycle_of(&self.leading_calls())
    }
}
