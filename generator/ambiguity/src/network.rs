//! The machine as one graph, with a copy of each function for each floor it is called at.
//!
//! Each public rule gets a root that calls it and then consumes [`TokenId::END`].

use std::collections::HashMap;

use model::decision::{Choice, Conflict, ConflictKind, Decided, Decision};
use model::grammar::{AlternativeId, Grammar, RuleId, TokenId, TokenSet};
use model::graph::Graph;
use model::id::{Id, IdVec, ids};
use model::machine::{Check, Edge, Floor, FunctionId, Machine, StateId, Step, Strength};
use model::source::Location;

ids! {
    pub struct UnitId;
    pub struct NodeId;
    pub struct ArcId;
}

pub struct Network<'a> {
    pub grammar: &'a Grammar,
    pub has_guards: bool,
    pub units: IdVec<UnitId, Unit>,
    pub nodes: IdVec<NodeId, Node<'a>>,
    pub arcs: IdVec<ArcId, Arc<'a>>,
    pub roots: Vec<UnitId>,
    pub all_tokens: TokenSet,
}

/// A function at one floor, or a root.
pub struct Unit {
    pub rule: RuleId,
    pub start: NodeId,
    /// The arcs that call it, each with the node it returns to.
    pub callers: Vec<(ArcId, NodeId)>,
}

pub struct Node<'a> {
    pub unit: UnitId,
    pub arcs: Vec<ArcId>,
    /// Where fixed lookahead cannot rule out that several arcs parse the same input.
    pub conflicts: Vec<&'a Conflict>,
    decision: Option<&'a Decision>,
}

pub struct Arc<'a> {
    pub from: NodeId,
    pub action: Move,
    /// The edge that it copies, and that edge's index in its state. The arcs of a root have none.
    pub edge: Option<(&'a Edge, usize)>,
    /// The next tokens with which the grammar lets a reading take it.
    pub allowed: TokenSet,
    /// Those of them on which the parser does not always take another.
    pub open: TokenSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Pass(NodeId),
    Token(NodeId),
    Call(UnitId, NodeId),
    Return,
}

impl<'a> Network<'a> {
    pub fn new(grammar: &'a Grammar, machine: &'a Machine, decided: &'a Decided) -> Self {
        let all_tokens = grammar.tokens.ids().filter(|&token| token != TokenId::INVALID).collect();
        let has_guards = grammar.alternatives.values().any(|alternative| alternative.guard.is_some());
        let (units, nodes, arcs, roots) = Default::default();
        let network = Self { grammar, has_guards, units, nodes, arcs, roots, all_tokens };
        let mut conflicts: HashMap<Place, Vec<&Conflict>> = HashMap::new();
        for conflict in decided.conflicts.iter().filter(|conflict| conflict.kind != ConflictKind::Cyclic) {
            conflicts.entry((conflict.function, conflict.floor, conflict.state)).or_default().push(conflict);
        }
        let (copies, work) = Default::default();
        let mut builder = Builder { machine, decided, conflicts, network, copies, work };
        machine.entries.iter().for_each(|&(rule, function)| builder.add_root(rule, function));
        while let Some((node, place)) = builder.work.pop() {
            builder.add_arcs(node, place);
        }
        builder.network
    }

    pub fn unit_of(&self, arc: ArcId) -> UnitId {
        self.nodes[self.arcs[arc].from].unit
    }

    /// The units that call each unit.
    pub fn callers(&self) -> Graph<UnitId> {
        self.units.map(|unit| unit.callers.iter().map(|&(arc, _)| self.unit_of(arc)).collect())
    }

    /// How `winner` wins where both it and `loser`, an arc of the same node, can parse the input.
    pub fn strength(&self, winner: ArcId, loser: ArcId) -> Option<Strength> {
        self.arcs[winner].edge?.0.strength_over(self.arcs[loser].edge?.1)
    }

    /// What two arcs stand for in the grammar as written.
    pub fn pieces(&self, arcs: [ArcId; 2]) -> Option<[(AlternativeId, Location); 2]> {
        let [one, other] =
            arcs.map(|arc| self.arcs[arc].edge.map(|(edge, _)| (edge.alternative, edge.location)));
        Some([one?, other?])
    }

    pub fn step(&self, arc: ArcId) -> Option<&'a Step> {
        Some(&self.arcs[arc].edge?.0.step)
    }

    pub fn guard(&self, arc: ArcId) -> Option<AlternativeId> {
        if let &Step::Check(Check::Guard(guard)) = self.step(arc)? { Some(guard) } else { None }
    }

    /// Whether the decision at a node runs a guard before it looks ahead.
    pub fn runs(&self, (guard, node): (AlternativeId, NodeId)) -> bool {
        self.nodes[node]
            .decision
            .is_some_and(|decision| decision.0.iter().any(|(_, choice)| choice.runs(guard)))
    }

    pub fn runs_state_guard(&self, node: NodeId) -> bool {
        let mut alternatives = self.grammar.alternatives.ids();
        alternatives.any(|guard| self.grammar.guard_reads_state(guard) && self.runs((guard, node)))
    }

    fn add_node(&mut self, unit: UnitId) -> NodeId {
        self.nodes.push(Node { unit, arcs: Vec::new(), conflicts: Vec::new(), decision: None })
    }

    fn add_unit(&mut self, rule: RuleId) -> NodeId {
        let start = self.add_node(UnitId::new(self.units.len()));
        self.units.push(Unit { rule, start, callers: Vec::new() });
        start
    }

    fn add_arc(&mut self, arc: Arc<'a>) {
        let (from, action) = (arc.from, arc.action);
        let id = self.arcs.push(arc);
        self.nodes[from].arcs.push(id);
        if let Move::Call(callee, after) = action {
            self.units[callee].callers.push((id, after));
        }
    }
}

/// What a node is the copy of.
type Place = (FunctionId, Floor, StateId);

struct Builder<'a> {
    machine: &'a Machine,
    decided: &'a Decided,
    conflicts: HashMap<Place, Vec<&'a Conflict>>,
    network: Network<'a>,
    copies: HashMap<Place, NodeId>,
    /// The nodes that have no arcs yet.
    work: Vec<(NodeId, Place)>,
}

impl Builder<'_> {
    fn add_root(&mut self, rule: RuleId, function: FunctionId) {
        let callee = self.unit(function, 0);
        let network = &mut self.network;
        let start = network.add_unit(rule);
        let root = network.nodes[start].unit;
        let (parsed, ended) = (network.add_node(root), network.add_node(root));
        for (from, action, allowed) in [
            (start, Move::Call(callee, parsed), network.all_tokens.clone()),
            (parsed, Move::Token(ended), TokenSet::of(TokenId::END)),
            (ended, Move::Return, network.all_tokens.clone()),
        ] {
            network.add_arc(Arc { from, action, edge: None, open: allowed.clone(), allowed });
        }
        network.roots.push(root);
    }

    fn unit(&mut self, function: FunctionId, floor: Floor) -> UnitId {
        let rule = self.machine.functions[function].rule;
        let start = self.copy((function, floor, StateId::START), |network| network.add_unit(rule));
        self.network.nodes[start].unit
    }

    fn copy(&mut self, place: Place, add: impl FnOnce(&mut Network) -> NodeId) -> NodeId {
        *self.copies.entry(place).or_insert_with(|| {
            let node = add(&mut self.network);
            self.work.push((node, place));
            node
        })
    }

    fn add_arcs(&mut self, from: NodeId, (function, floor, state): Place) {
        let unit = self.network.nodes[from].unit;
        let decision =
            self.decided.decisions.by_state.get(&(function, state)).and_then(|floors| floors.get(floor));
        let conflicts = self.conflicts.remove(&(function, floor, state)).unwrap_or_default();
        self.network.nodes[from].conflicts.clone_from(&conflicts);
        self.network.nodes[from].decision = decision;
        let edges = self.machine.functions[function].states[state].edges.iter().enumerate();
        for (index, edge) in edges.filter(|(_, edge)| floor <= edge.max_floor) {
            let target = (edge.target.as_ref())
                .map(|&(target, _)| self.copy((function, floor, target), |network| network.add_node(unit)));
            let action = match (&edge.step, target) {
                (_, None) => Move::Return,
                (Step::Token(_), Some(target)) => Move::Token(target),
                (&Step::Call(callee, floor), Some(target)) => Move::Call(self.unit(callee, floor), target),
                (_, Some(target)) => Move::Pass(target),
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
            self.network.add_arc(Arc { from, action, edge: Some((edge, index)), allowed, open });
        }
    }
}

/// The tokens on which `decision` may choose `edge`.
fn leading_to(edge: usize, decision: &Decision) -> TokenSet {
    let mut tokens = TokenSet::default();
    decision.0.iter().filter(|(_, choice)| may_choose(edge, choice)).for_each(|(set, _)| _ = tokens.add(set));
    tokens
}

fn may_choose(edge: usize, choice: &Choice) -> bool {
    choice.outcomes().into_iter().any(|outcome| !matches!(outcome, Choice::Edge(other) if *other != edge))
}
