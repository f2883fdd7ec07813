//! A function of the machine while it is being rewritten.
//!
//! Its edges still say why they are preferred, since which edges compete is known only at the end.

use model::grammar::{AlternativeId, FirstSets, Grammar, Operand, RuleId, TokenId, TokenSet};
use model::graph::{self, Graph};
use model::id::{IdVec, ids};
use model::lists::CollectVec;
use model::machine::{
    Check, Edge, Function, FunctionId, Machine, State, StateId, Step, Strength, Term, Types,
};
use model::ordered::{Set, Sort};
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

#[derive(Clone, Debug, PartialEq, Eq)]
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

    fn order(&self) -> u8 {
        match self {
            Priority::Guarded | Priority::Greedy(_, Some(_)) => 0,
            Priority::Prefer | Priority::Greedy(_, None) => 1,
            Priority::Plain | Priority::GoOn => 2,
            Priority::Exit => 3,
            Priority::Reluctant => 4,
        }
    }

    /// How it wins over a sibling that comes later in that order.
    fn strength_over(&self, later: &Priority) -> Option<Strength> {
        match (self, later) {
            _ if self.is_marked() => Some(Strength::Strong),
            (Priority::GoOn, Priority::Exit) | (Priority::Exit, Priority::Reluctant) => Some(Strength::Weak),
            _ => None,
        }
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

    fn finish(self) -> Function {
        let Self { name, rule, floors, has_operators, states, .. } = self;
        let states = states.into_iter().map(|state| state.finish(floors)).collect();
        Function { name, rule, chain: Vec::new(), floors, has_operators, states }
    }
}

impl DraftState {
    fn finish(mut self, floors: usize) -> State {
        if self.edges.len() > 1 {
            self.edges.order_by(|edge| edge.priority.order());
            for (index, closed) in self.closed_tokens().into_iter().enumerate() {
                let (edge, later) =
                    self.edges[index..].split_first_mut().expect("there is a set for each edge");
                edge.plain.unless.add(&closed);
                if edge.priority != Priority::Plain {
                    let beaten = |(other, index): (&DraftEdge, usize)| {
                        Some((index, edge.priority.strength_over(&other.priority)?))
                    };
                    edge.plain.outranks = later.iter().zip(index + 1..).filter_map(beaten).collect_vec();
                }
            }
        }
        let finish = |edge: DraftEdge| Edge { max_floor: edge.plain.max_floor.min(floors - 1), ..edge.plain };
        State {
            registers: self.registers,
            origin: self.origin,
            edges: self.edges.into_iter().map(finish).collect_vec(),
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

    /// Makes the siblings of a greedy edge with a guard ask for that guard to fail, before its tokens.
    fn yield_to_greedy_guards(&mut self, function: FunctionId, state: StateId) {
        let DraftState { registers, edges, .. } = &self.all[function].states[state];
        let greedy = edges.iter().enumerate().filter_map(|(index, edge)| match &edge.priority {
            Priority::Greedy(tokens, Some(guard)) => Some((index, tokens.clone(), *guard)),
            _ => None,
        });
        let (registers, count) = (*registers, edges.len());
        for (winner, tokens, guard) in greedy.collect_vec() {
            let others = TokenSet::from_iter(self.grammar.tokens.ids()).without(&tokens);
            for index in 0..count {
                let edge = self.all[function].states[state].edges[index].clone();
                if index <= winner && matches!(edge.priority, Priority::Greedy(_, Some(_))) {
                    continue;
                }
                let (behind, mut gate) = (self.new_state(registers), self.new_state(registers));
                let states = &mut self.all[function].states;
                let behind = states.push(DraftState { edges: vec![edge.clone()], ..behind });
                for (step, unless) in [(Step::Pass, &tokens), (Step::Check(Check::Unless(guard)), &others)] {
                    let mut way = edge.beside(step, behind, Term::registers(registers));
                    way.plain.unless = unless.clone();
                    gate.edges.push(way);
                }
                let gate = edge.pass(states.push(gate), Term::registers(registers));
                states[state].edges[index] = DraftEdge { priority: edge.priority, ..gate };
            }
        }
    }

    pub fn finish(mut self) -> Machine {
        for function in self.all.ids() {
            for state in self.all[function].states.ids() {
                self.yield_to_greedy_guards(function, state);
            }
        }
        Machine {
            functions: self.all.into_iter().map(Draft::finish).collect(),
            entries: self.grammar.public_rules().map(|rule| (rule, Self::function_of(rule))).collect_vec(),
            types: self.types,
        }
    }
}
