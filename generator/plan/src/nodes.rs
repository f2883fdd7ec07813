//! The control-flow graph of one procedure.

use std::iter::once;

use model::decision::Choice;
use model::grammar::AlternativeId;
use model::graph::Graph;
use model::id::{Id, IdVec, ids};
use model::lists::CollectVec;
use model::machine::{Edge, EdgeId, FunctionId, Marker, StateId, Step, Term};
use model::ordered::Map;
use model::plan::{Product, Role, Switch};

use super::tail_calls::{self, tail_callee};
use super::{Context, switch};

ids! {
    pub struct NodeId;
}

impl NodeId {
    pub const START: NodeId = NodeId(0);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    State(FunctionId, StateId),
    Edge(EdgeId),
    /// In a looped procedure, where a function has returned: control goes to the latest tail call that is open.
    Unwind(FunctionId),
    /// The code after that tail call.
    Resumed(EdgeId),
    /// Where the procedure returns, if no tail call is open.
    Finish(FunctionId),
}

pub struct Nodes {
    pub role: Role,
    pub list: IdVec<NodeId, Node>,
    pub ids: Map<Node, NodeId>,
    pub successors: Graph<NodeId>,
    pub switches: Map<NodeId, Switch>,
    /// The states at which a counter alone chooses, each with that counter and its bound.
    pub rounds: Map<NodeId, (usize, u32)>,
    /// The most counters that are open at once.
    pub counters: usize,
    pub has_floor: bool,
    /// Whether tail calls leave anything to do. If not they are plain jumps.
    pub defers: bool,
    /// The tail calls that are jumps here, each with its callee.
    jumps: Map<EdgeId, FunctionId>,
}

impl Context<'_> {
    /// What is returned after `edge`, if that is all that is left. Each way there then returns by itself,
    /// so that a value is built where it is returned.
    pub(super) fn returned_after(&self, edge: EdgeId) -> Option<&Term> {
        match &tail_calls::rest(&self.machine.functions[edge.function], self.machine.edge(edge)).next()?.step
        {
            Step::Return(value) => Some(value),
            _ => None,
        }
    }

    /// Whether `#[recover]` may stand in for a match of `alternative`.
    pub(super) fn may_recover(&self, alternative: AlternativeId) -> bool {
        let rule = &self.grammar.rules[self.grammar.alternatives[alternative].rule];
        self.product == Product::Salvage && rule.recovery.is_some()
    }

    /// Whether a tail call leaves a node to close, a value to give or an action to run.
    fn leaves_work(&self, call: EdgeId) -> bool {
        let function = &self.machine.functions[call.function];
        let has_action = |edge: &Edge| match edge.step {
            Step::Mark(marker @ Marker::Node(alternative), _) => {
                marker.action(self.grammar).is_some() || self.may_recover(alternative)
            }
            Step::Mark(..) => true,
            _ => false,
        };
        self.product == Product::Tree
            || self.grammar.rules[function.rule].value_type.is_some()
            || tail_calls::rest(function, self.machine.edge(call)).any(has_action)
    }

    /// The tail calls within the looped copy of `root`.
    fn jumps(&self, root: FunctionId) -> Map<EdgeId, FunctionId> {
        let members = self.tail_calls.members(root);
        let jump = |id: EdgeId| {
            Some((id, tail_callee(&self.machine.functions[id.function], self.machine.edge(id))?))
        };
        let edges = members.iter().flat_map(|&member| self.machine.edge_ids(member));
        edges.filter_map(jump).filter(|(_, callee)| members.contains(callee)).collect()
    }
}

impl Nodes {
    pub fn new(context: &Context, role: Role) -> Self {
        let jumps = match role {
            Role::Looped(root) => context.jumps(root),
            Role::Whole(_) | Role::Branch(..) => Map::new(),
        };
        let mut functions = jumps.values().copied().chain(once(role.function()));
        let mut nodes = Self {
            role,
            list: IdVec::default(),
            ids: Map::new(),
            successors: Graph::default(),
            switches: Map::new(),
            rounds: Map::new(),
            counters: 0,
            has_floor: functions.any(|function| context.machine.functions[function].floors > 1),
            defers: jumps.keys().any(|&call| context.leaves_work(call)),
            jumps,
        };
        nodes.id(match role {
            Role::Whole(function) | Role::Looped(function) => Node::State(function, StateId::START),
            Role::Branch(function, index) => Node::Edge(EdgeId { function, state: StateId::START, index }),
        });
        while nodes.successors.len() < nodes.list.len() {
            let successors = nodes.after(context, NodeId::new(nodes.successors.len()));
            let successors = successors.into_iter().map(|node| nodes.id(node)).collect_vec();
            nodes.successors.push(successors);
        }
        nodes
    }

    pub fn is_jump(&self, edge: EdgeId) -> bool {
        self.jumps.contains_key(&edge)
    }

    /// Whether all from `edge` on is left to a procedure of its own.
    pub fn is_outlined(&self, context: &Context, edge: EdgeId) -> bool {
        let outlined = context.inlining[edge.function].as_deref().unwrap_or_default();
        matches!(self.role, Role::Whole(_)) && edge.state == StateId::START && outlined.contains(&edge.index)
    }

    pub fn is_adaptive(&self) -> bool {
        self.switches.keys().any(|&node| self.predicts_at(node))
    }

    pub fn predicts_at(&self, node: NodeId) -> bool {
        let cases = self.switches.get(&node).into_iter().flat_map(|switch| &switch.cases);
        cases.flat_map(|case| case.choice.outcomes()).any(|outcome| matches!(outcome, Choice::Adaptive(_)))
    }

    fn id(&mut self, node: Node) -> NodeId {
        *self.ids.entry(node).or_insert_with(|| self.list.push(node))
    }

    fn after(&mut self, context: &Context, id: NodeId) -> Vec<Node> {
        match self.list[id] {
            Node::State(function, state) => {
                let edges = &context.machine.functions[function].states[state].edges;
                let mut taken = (0..edges.len()).collect_vec();
                let counters = context.counters[function][state];
                self.counters = self.counters.max(counters);
                if let Some(bound) = context.machine.functions[function].bound_at(state) {
                    self.rounds.insert(id, (counters - 1, bound));
                } else if edges.len() > 1 {
                    let by_floor = context.decisions.by_state.get(&(function, state));
                    let switch = switch::merge(
                        (function, state),
                        edges,
                        by_floor.map_or(&[], Vec::as_slice),
                        counters,
                    );
                    taken.retain(|&index| {
                        switch.default == Some(index)
                            || switch::ways_to(&switch, index, &edges[index]).next().is_some()
                    });
                    self.switches.insert(id, Switch { run: context.run(function, state), ..switch });
                }
                taken.into_iter().map(|index| Node::Edge(EdgeId { function, state, index })).collect_vec()
            }
            Node::Edge(edge) if self.is_outlined(context, edge) => Vec::new(),
            Node::Edge(call) if self.is_jump(call) => vec![Node::State(self.jumps[&call], StateId::START)],
            Node::Edge(edge) | Node::Resumed(edge) => match context.machine.edge(edge).target {
                Some((state, _)) if context.returned_after(edge).is_none() => {
                    vec![Node::State(edge.function, state)]
                }
                _ if self.defers => vec![Node::Unwind(edge.function)],
                _ => Vec::new(),
            },
            Node::Unwind(function) => {
                let waiting = self.jumps.iter().filter(|&(_, &callee)| callee == function);
                waiting
                    .map(|(&call, _)| Node::Resumed(call))
                    .chain(once(Node::Finish(function)))
                    .collect_vec()
            }
            Node::Finish(_) => Vec::new(),
        }
    }
}
