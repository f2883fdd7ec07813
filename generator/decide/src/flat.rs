//! The machine as the runtime sees it: one graph, with no values, markers or floors.

use model::decision::Numbering;
use model::grammar::{Ambiguity, Grammar, TokenId, TokenSet};
use model::id::{IdVec, ids};
use model::machine::{self, Check, Claim, Floor, FunctionId, Machine, Marker, StateId, Strength};
use model::ordered::{Map, Sort};
use parsegen_runtime::__private::predict::{self as runtime, Step};

use super::numbering::skip_silent;

ids! {
    /// A state of the network.
    pub struct NodeId;
    /// A function at one floor.
    pub struct InstanceId;
}

impl NodeId {
    pub const RETURN: NodeId = NodeId(runtime::RETURN);
    pub const ACCEPT: NodeId = NodeId(runtime::ACCEPT);
}

#[derive(Clone)]
pub struct Flat<'a> {
    /// A node that no entry reaches has no arcs.
    pub nodes: IdVec<NodeId, Vec<Arc>>,
    /// Where each public rule starts.
    pub entries: Vec<NodeId>,
    /// Where each instance returns to, and in which instance. An entry returns to [`NodeId::ACCEPT`] in none.
    pub callers: IdVec<InstanceId, Vec<(NodeId, Option<InstanceId>)>>,
    pub instance_of: IdVec<NodeId, Option<InstanceId>>,
    pub forks: Vec<Fork<'a>>,
    pub all_tokens: TokenSet,
}

/// An edge of the network. A fork's arcs have the indices of its state's edges.
#[derive(Clone, Debug)]
pub struct Arc {
    /// The next tokens for which it is open, if not all.
    pub lookahead: Option<TokenSet>,
    pub step: Step,
    pub claim: Claim,
    pub target: NodeId,
    /// Whether an action runs before the callee's first node is reached, and before the target is.
    pub acts_before_callee: bool,
    pub acts_before_target: bool,
}

impl Arc {
    pub fn new(lookahead: Option<TokenSet>, step: Step, target: NodeId) -> Self {
        Self {
            lookahead,
            step,
            claim: Claim::No,
            target,
            acts_before_callee: false,
            acts_before_target: false,
        }
    }

    pub fn is_guard(&self) -> bool {
        matches!(self.step, Step::Guard(_))
    }

    /// Those of `tokens` for which it is open.
    pub fn admitted(&self, tokens: &TokenSet) -> TokenSet {
        self.lookahead.as_ref().map_or_else(|| tokens.clone(), |open| open.intersection(tokens))
    }
}

/// A decision at one floor.
#[derive(Clone, Copy, Debug)]
pub struct Fork<'a> {
    pub node: NodeId,
    pub instance: InstanceId,
    pub function: FunctionId,
    pub state: StateId,
    pub floor: Floor,
    pub source: &'a machine::State,
    states: &'a IdVec<StateId, machine::State>,
    pub first_wins: bool,
}

impl Fork<'_> {
    /// Whether `edge` is a copy of the edge of `other` that has the index `theirs`.
    pub fn has_copy(&self, edge: usize, other: &Fork, theirs: usize) -> bool {
        let [(ours, our_next), (theirs, their_next)] =
            [(self, edge), (other, theirs)].map(|(fork, index)| {
                let edge = &fork.source.edges[index];
                (&edge.step, edge.next().map(|next| fork.states[next].origin))
            });
        our_next == their_next
            && match (ours, theirs) {
                (machine::Step::Mark(ours, _), machine::Step::Mark(theirs, _)) => ours == theirs,
                _ => ours == theirs,
            }
    }

    /// How `edge` wins where `other` can parse the input too.
    pub fn strength(&self, edge: usize, other: usize) -> Option<Strength> {
        self.source.edges[edge]
            .strength_over(other)
            .or((self.first_wins && edge < other).then_some(Strength::Weak))
    }
}

impl<'a> Flat<'a> {
    pub fn new(grammar: &Grammar, machine: &'a Machine, numbering: &Numbering) -> Self {
        let mut flat = Flat {
            nodes: (0..numbering.len).map(|_| Vec::new()).collect(),
            entries: Vec::new(),
            callers: IdVec::default(),
            instance_of: (0..numbering.len).map(|_| None).collect(),
            forks: Vec::new(),
            all_tokens: grammar.tokens.ids().collect(),
        };
        flat.nodes[NodeId::RETURN].push(Arc::new(None, Step::Return, NodeId::RETURN));
        flat.nodes[NodeId::ACCEPT].push(Arc::new(
            Some(TokenSet::of(TokenId::END)),
            Step::Token,
            NodeId::RETURN,
        ));
        let mut builder =
            Builder { grammar, machine, numbering, flat, instances: Map::new(), work: Vec::new() };
        for &(_, function) in &machine.entries {
            let (start, _) = builder.call(function, 0, (NodeId::ACCEPT, None));
            builder.flat.entries.push(start);
        }
        while let Some((node, place, state)) = builder.work.pop() {
            builder.fill(node, place, state);
        }
        builder.flat.forks.order_by(|fork| fork.node);
        for callers in builder.flat.callers.values_mut() {
            callers.order();
            callers.dedup();
        }
        builder.flat
    }
}

#[derive(Clone, Copy)]
struct Place {
    function: FunctionId,
    floor: Floor,
    instance: InstanceId,
}

struct Builder<'a, 'b> {
    grammar: &'b Grammar,
    machine: &'a Machine,
    numbering: &'b Numbering,
    flat: Flat<'a>,
    instances: Map<(FunctionId, Floor), InstanceId>,
    /// The nodes that are reached and have no arcs yet.
    work: Vec<(NodeId, Place, StateId)>,
}

impl Builder<'_, '_> {
    /// As [`Self::reach`], for the start of a function.
    fn call(
        &mut self,
        function: FunctionId,
        floor: Floor,
        caller: (NodeId, Option<InstanceId>),
    ) -> (NodeId, bool) {
        let instance =
            *self.instances.entry((function, floor)).or_insert_with(|| self.flat.callers.push(Vec::new()));
        self.flat.callers[instance].push(caller);
        self.reach(Place { function, floor, instance }, StateId::START)
    }

    /// The node that stands for `state`, and whether an action runs on the way there.
    fn reach(&mut self, place: Place, state: StateId) -> (NodeId, bool) {
        let mut acts = false;
        let function = &self.machine.functions[place.function];
        let state = skip_silent(function, state, |edge| acts |= runs_action(self.grammar, &edge.step));
        let Some((state, address)) =
            state.zip(state.and_then(|state| self.numbering.address(place.function, state)))
        else {
            return (NodeId::RETURN, acts);
        };
        let node = NodeId(address.at(place.floor));
        if self.flat.instance_of[node].replace(place.instance).is_none() {
            self.work.push((node, place, state));
        }
        (node, acts)
    }

    fn fill(&mut self, node: NodeId, place: Place, state: StateId) {
        let Place { function, floor, instance } = place;
        let states = &self.machine.functions[function].states;
        let source = &states[state];
        self.flat.nodes[node] = source.edges.iter().map(|edge| self.arc(place, edge)).collect();
        if source.edges.len() > 1 {
            let first_wins = self.grammar.options.ambiguity == Ambiguity::First;
            self.flat.forks.push(Fork { node, instance, function, state, floor, source, states, first_wins });
        }
    }

    fn arc(&mut self, place: Place, edge: &machine::Edge) -> Arc {
        let mut arc = Arc::new(None, Step::Pass, NodeId::RETURN);
        if place.floor > edge.max_floor {
            arc.lookahead = Some(TokenSet::default());
            return arc;
        }
        arc.claim = edge.claim;
        if let Some((target, _)) = edge.target {
            (arc.target, arc.acts_before_target) = self.reach(place, target);
        }
        match &edge.step {
            machine::Step::Pass => {}
            machine::Step::Mark(..) => arc.acts_before_target |= runs_action(self.grammar, &edge.step),
            machine::Step::Token(tokens) => (arc.step, arc.lookahead) = (Step::Token, Some(tokens.clone())),
            machine::Step::End => (arc.step, arc.lookahead) = (Step::End, Some(TokenSet::of(TokenId::END))),
            &machine::Step::Call(function, floor) => {
                let (callee, acts) = self.call(function, floor, (arc.target, Some(place.instance)));
                (arc.step, arc.acts_before_callee) = (Step::Call(callee.0), acts);
            }
            machine::Step::Check(Check::Guard(alternative)) => arc.step = Step::Guard(alternative.0),
            machine::Step::Check(Check::Unless(alternative)) => arc.step = Step::Unless(alternative.0),
            &machine::Step::Check(Check::Ban(bans)) => arc.step = Step::Raise(bans),
            &machine::Step::Check(Check::Unbanned(bans)) => arc.step = Step::Clear(bans),
            machine::Step::Return(_) => arc.step = Step::Return,
        }
        if !edge.unless.is_empty() {
            arc.lookahead = Some(arc.admitted(&self.flat.all_tokens).without(&edge.unless));
        }
        arc
    }
}

fn runs_action(grammar: &Grammar, step: &machine::Step) -> bool {
    match *step {
        machine::Step::Mark(Marker::Node(alternative) | Marker::LateNode(alternative), _) => {
            grammar.alternatives[alternative].action.is_some()
        }
        machine::Step::Mark(..) => true,
        _ => false,
    }
}
