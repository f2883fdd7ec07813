//! The machine as one graph, with a copy of each function for each floor it is called at.
//!
//! Each public rule gets a root that calls it and then consumes [`TokenId::END`].

use model::decision::{Choice, Conflict, ConflictKind, Decided, Decision};
use model::grammar::{AlternativeId, Grammar, RuleId, TokenId, TokenSet};
use model::graph::Graph;
use model::hashed::HashMap;
use model::id::{Id, IdVec, ids};
use model::lists::CollectVec;
use model::machine::{self, Check, Count, Floor, FunctionId, Machine, Step, Strength};
use model::source::Location;

ids! {
    pub struct UnitId;
    pub struct StateId;
    pub struct EdgeId;
}

pub struct Network<'a> {
    pub grammar: &'a Grammar,
    pub has_guards: bool,
    pub has_counters: bool,
    pub units: IdVec<UnitId, Unit>,
    pub states: IdVec<StateId, State<'a>>,
    pub edges: IdVec<EdgeId, Edge<'a>>,
    pub roots: Vec<UnitId>,
    pub all_tokens: TokenSet,
}

/// A function at one floor, or a root.
pub struct Unit {
    pub rule: RuleId,
    pub start: StateId,
    /// The edges that call it, each with the state it returns to.
    pub callers: Vec<(EdgeId, StateId)>,
}

#[derive(Clone)]
pub struct State<'a> {
    pub unit: UnitId,
    pub edges: Vec<EdgeId>,
    /// Where fixed lookahead cannot rule out that several edges parse the same input.
    pub conflicts: Vec<&'a Conflict>,
    pub decision: Option<&'a Decision>,
    /// How many of its unit's counted repetitions it is in. The edges of a counter are all open here.
    pub counters: usize,
}

#[derive(Clone)]
pub struct Edge<'a> {
    pub from: StateId,
    pub action: Action,
    /// The machine's edge that it copies, and that edge's index in its state. The edges of a root have none.
    pub source: Option<(&'a machine::Edge, usize)>,
    /// The next tokens with which the grammar lets a reading take it.
    pub allowed: TokenSet,
    /// Those of them on which the parser does not always take another.
    pub open: TokenSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Pass(StateId),
    Token(StateId),
    Call(UnitId, StateId),
    Return,
}

impl<'a> Network<'a> {
    pub fn new(grammar: &'a Grammar, machine: &'a Machine, decided: &'a Decided) -> Self {
        let all_tokens = grammar.tokens.ids().filter(|&token| token != TokenId::INVALID).collect();
        let has_guards = grammar.alternatives.values().any(|alternative| alternative.guard.is_some());
        let (units, states, edges, roots) = Default::default();
        let counters = machine.functions.map(machine::Function::counters);
        let has_counters = counters.values().flat_map(IdVec::values).any(|&open| open > 0);
        let network = Self { grammar, has_guards, has_counters, units, states, edges, roots, all_tokens };
        let mut conflicts: HashMap<Original, Vec<&Conflict>> = HashMap::new();
        for conflict in decided.conflicts.iter().filter(|conflict| conflict.kind != ConflictKind::Cyclic) {
            conflicts.entry((conflict.function, conflict.floor, conflict.state)).or_default().push(conflict);
        }
        let (copies, work) = Default::default();
        let mut builder = Builder { machine, decided, counters, conflicts, network, copies, work };
        for &(rule, function) in machine.entries.iter() {
            builder.add_root(rule, function);
        }
        while let Some((state, original)) = builder.work.pop() {
            builder.add_edges(state, original);
        }
        builder.network
    }

    /// The same units, with their starts still to be set.
    pub fn without_states(&self) -> Self {
        let units = self.units.map(|unit| Unit { callers: Vec::new(), ..*unit });
        let (states, edges) = Default::default();
        Self { units, states, edges, roots: self.roots.clone(), all_tokens: self.all_tokens.clone(), ..*self }
    }

    pub fn unit_of(&self, edge: EdgeId) -> UnitId {
        self.states[self.edges[edge].from].unit
    }

    /// The units that call each unit.
    pub fn callers(&self) -> Graph<UnitId> {
        self.units.map(|unit| unit.callers.iter().map(|&(edge, _)| self.unit_of(edge)).collect_vec())
    }

    /// How `winner` wins where both it and `loser`, an edge of the same state, can parse the input.
    pub fn strength(&self, winner: EdgeId, loser: EdgeId) -> Option<Strength> {
        self.edges[winner].source?.0.strength_over(self.edges[loser].source?.1)
    }

    /// What two edges stand for in the grammar as written.
    pub fn pieces(&self, edges: [EdgeId; 2]) -> Option<[(AlternativeId, Location); 2]> {
        let [one, other] = edges
            .map(|outgoing| self.edges[outgoing].source.map(|(edge, _)| (edge.alternative, edge.location)));
        Some([one?, other?])
    }

    pub fn step(&self, edge: EdgeId) -> Option<&'a Step> {
        Some(&self.edges[edge].source?.0.step)
    }

    pub fn guard(&self, edge: EdgeId) -> Option<AlternativeId> {
        if let &Step::Check(Check::Guard(guard)) = self.step(edge)? { Some(guard) } else { None }
    }

    pub fn count(&self, edge: EdgeId) -> Option<Count> {
        if let &Step::Check(Check::Count(count)) = self.step(edge)? { Some(count) } else { None }
    }

    /// Whether `edge` leaves no trace: it ends no alternative, and keeps all values as they are.
    pub fn is_traceless(&self, edge: EdgeId) -> bool {
        let Some((machine::Edge { step, target: Some((_, terms)), .. }, _)) = self.edges[edge].source else {
            return false;
        };
        !matches!(step, Step::Mark(..)) && *terms == machine::Term::registers(terms.len())
    }

    /// Whether the decision at a state runs a guard before it looks ahead.
    pub fn runs(&self, (guard, state): (AlternativeId, StateId)) -> bool {
        self.states[state]
            .decision
            .is_some_and(|decision| decision.0.iter().any(|(_, choice)| choice.runs(guard)))
    }

    pub fn runs_state_guard(&self, state: StateId) -> bool {
        let mut alternatives = self.grammar.alternatives.ids();
        alternatives.any(|guard| self.grammar.guard_reads_state(guard) && self.runs((guard, state)))
    }

    fn add_state(&mut self, unit: UnitId) -> StateId {
        self.states.push(State {
            unit,
            edges: Vec::new(),
            conflicts: Vec::new(),
            decision: None,
            counters: 0,
        })
    }

    fn add_unit(&mut self, rule: RuleId) -> StateId {
        let start = self.add_state(UnitId::new(self.units.len()));
        self.units.push(Unit { rule, start, callers: Vec::new() });
        start
    }

    pub fn add_edge(&mut self, edge: Edge<'a>) {
        let (from, action) = (edge.from, edge.action);
        let id = self.edges.push(edge);
        self.states[from].edges.push(id);
        if let Action::Call(callee, after) = action {
            self.units[callee].callers.push((id, after));
        }
    }
}

/// What a state is the copy of.
type Original = (FunctionId, Floor, machine::StateId);

struct Builder<'a> {
    machine: &'a Machine,
    decided: &'a Decided,
    counters: IdVec<FunctionId, IdVec<machine::StateId, usize>>,
    conflicts: HashMap<Original, Vec<&'a Conflict>>,
    network: Network<'a>,
    copies: HashMap<Original, StateId>,
    /// The states that have no edges yet.
    work: Vec<(StateId, Original)>,
}

impl Builder<'_> {
    fn add_root(&mut self, rule: RuleId, function: FunctionId) {
        let callee = self.unit(function, 0);
        let network = &mut self.network;
        let start = network.add_unit(rule);
        let root = network.states[start].unit;
        let (parsed, ended) = (network.add_state(root), network.add_state(root));
        for (from, action, allowed) in [
            (start, Action::Call(callee, parsed), network.all_tokens.clone()),
            (parsed, Action::Token(ended), TokenSet::of(TokenId::END)),
            (ended, Action::Return, network.all_tokens.clone()),
        ] {
            network.add_edge(Edge { from, action, source: None, open: allowed.clone(), allowed });
        }
        network.roots.push(root);
    }

    fn unit(&mut self, function: FunctionId, floor: Floor) -> UnitId {
        let rule = self.machine.functions[function].rule;
        let start = self.copy((function, floor, machine::StateId::START), |network| network.add_unit(rule));
        self.network.states[start].unit
    }

    fn copy(&mut self, original: Original, add: impl FnOnce(&mut Network) -> StateId) -> StateId {
        *self.copies.entry(original).or_insert_with(|| {
            let state = add(&mut self.network);
            self.work.push((state, original));
            state
        })
    }

    fn add_edges(&mut self, from: StateId, (function, floor, state): Original) {
        let unit = self.network.states[from].unit;
        let decision =
            self.decided.decisions.by_state.get(&(function, state)).and_then(|floors| floors.get(floor));
        let conflicts = self.conflicts.get(&(function, floor, state)).cloned().unwrap_or_default();
        self.network.states[from].conflicts.clone_from(&conflicts);
        self.network.states[from].decision = decision;
        self.network.states[from].counters = self.counters[function][state];
        let edges = self.machine.functions[function].states[state].edges.iter().enumerate();
        for (index, edge) in edges.filter(|(_, edge)| floor <= edge.max_floor) {
            let target = (edge.target.as_ref())
                .map(|&(target, _)| self.copy((function, floor, target), |network| network.add_state(unit)));
            let action = match (&edge.step, target) {
                (_, None) => Action::Return,
                (Step::Token(_), Some(target)) => Action::Token(target),
                (&Step::Call(callee, floor), Some(target)) => Action::Call(self.unit(callee, floor), target),
                (_, Some(target)) => Action::Pass(target),
            };
            let mut allowed = self.network.all_tokens.without(&edge.unless);
            match &edge.step {
                Step::Token(tokens) => allowed = allowed.intersection(tokens),
                Step::End => allowed = allowed.intersection(&TokenSet::of(TokenId::END)),
                _ => {}
            }
            let mut open = decision.map_or(allowed.clone(), |decision| leading_to(index, decision));
            for conflict in conflicts.iter().filter(|conflict| conflict.edges.contains(&index)) {
                open.add(&conflict.tokens);
            }
            let open = open.intersection(&allowed);
            self.network.add_edge(Edge { from, action, source: Some((edge, index)), allowed, open });
        }
    }
}

/// The tokens on which `decision` may choose `edge`.
fn leading_to(edge: usize, decision: &Decision) -> TokenSet {
    TokenSet::union(decision.0.iter().filter(|(_, choice)| may_choose(edge, choice)).map(|(set, _)| set))
}

fn may_choose(edge: usize, choice: &Choice) -> bool {
    choice.outcomes().into_iter().any(|outcome| !matches!(outcome, Choice::Edge(other) if *other != edge))
}
