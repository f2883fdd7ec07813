//! The machine as the runtime sees it: one graph, with no values, markers or floors.

use model::decision::Numbering;
use model::grammar::{Ambiguity, Grammar, HookId, TokenId, TokenSet};
use model::id::{IdVec, ids};
use model::lists::CollectVec;
use model::machine::{self, Check, Claim, Floor, FunctionId, Machine, Marker, Strength};
use model::ordered::{Map, Sort};
use parsegen_runtime::__private::predict::{self as runtime, Step};

use super::numbering::skip_silent;

ids! {
    /// A state of the network.
    pub struct StateId;
    /// A function at one floor.
    pub struct InstanceId;
}

impl StateId {
    pub const RETURN: StateId = StateId(runtime::RETURN);
    pub const ACCEPT: StateId = StateId(runtime::ACCEPT);
}

#[derive(Clone)]
pub struct Flat<'a> {
    /// A state that no entry reaches has no edges.
    pub states: IdVec<StateId, Vec<Edge>>,
    /// Where each public rule starts.
    pub entries: Vec<StateId>,
    /// Where each instance returns to, and in which instance. An entry returns to [`StateId::ACCEPT`] in none.
    pub callers: IdVec<InstanceId, Vec<(StateId, Option<InstanceId>)>>,
    pub instance_of: IdVec<StateId, Option<InstanceId>>,
    pub forks: Vec<Fork<'a>>,
    pub all_tokens: TokenSet,
}

/// An edge of the network. Those of a fork have the same indices as in the machine.
#[derive(Clone)]
pub struct Edge {
    /// The next tokens for which it is open, if not all.
    pub lookahead: Option<TokenSet>,
    pub step: Step,
    pub claim: Claim,
    pub hook: Option<HookId>,
    pub target: StateId,
    /// Whether an action runs before the callee's first state is reached, and before the target is.
    pub acts_before_callee: bool,
    pub acts_before_target: bool,
}

impl Edge {
    pub fn new(lookahead: Option<TokenSet>, step: Step, target: StateId) -> Self {
        Self {
            lookahead,
            step,
            claim: Claim::No,
            hook: None,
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
#[derive(Clone, Copy)]
pub struct Fork<'a> {
    pub state: StateId,
    pub instance: InstanceId,
    pub function: FunctionId,
    pub original: machine::StateId,
    pub floor: Floor,
    pub source: &'a machine::State,
    originals: &'a IdVec<machine::StateId, machine::State>,
    pub first_wins: bool,
}

impl Fork<'_> {
    /// Whether `edge` is a copy of the edge of `other` that has the index `theirs`.
    pub fn has_copy(&self, edge: usize, other: &Fork, theirs: usize) -> bool {
        let [(ours, our_next), (theirs, their_next)] =
            [(self, edge), (other, theirs)].map(|(fork, index)| {
                let edge = &fork.source.edges[index];
                (&edge.step, edge.next().map(|next| fork.originals[next].origin))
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
            states: (0..numbering.len).map(|_| Vec::new()).collect(),
            entries: Vec::new(),
            callers: IdVec::default(),
            instance_of: (0..numbering.len).map(|_| None).collect(),
            forks: Vec::new(),
            all_tokens: grammar.tokens.ids().collect(),
        };
        flat.states[StateId::RETURN].push(Edge::new(None, Step::Return, StateId::RETURN));
        flat.states[StateId::ACCEPT].push(Edge::new(
            Some(TokenSet::of(TokenId::END)),
            Step::Token,
            StateId::RETURN,
        ));
        let mut builder =
            Builder { grammar, machine, numbering, flat, instances: Map::new(), work: Vec::new() };
        for &(_, function) in &machine.entries {
            let (start, _) = builder.call(function, 0, (StateId::ACCEPT, None));
            builder.flat.entries.push(start);
        }
        while let Some((state, within, original)) = builder.work.pop() {
            builder.fill(state, within, original);
        }
        builder.flat.forks.order_by(|fork| fork.state);
        for callers in builder.flat.callers.values_mut() {
            callers.order();
            callers.dedup();
        }
        builder.flat
    }
}

#[derive(Clone, Copy)]
struct Instance {
    function: FunctionId,
    floor: Floor,
    id: InstanceId,
}

struct Builder<'a, 'b> {
    grammar: &'b Grammar,
    machine: &'a Machine,
    numbering: &'b Numbering,
    flat: Flat<'a>,
    instances: Map<(FunctionId, Floor), InstanceId>,
    /// The states that are reached and have no edges yet.
    work: Vec<(StateId, Instance, machine::StateId)>,
}

impl Builder<'_, '_> {
    /// As [`Self::reach`], for the start of a function.
    fn call(
        &mut self,
        function: FunctionId,
        floor: Floor,
        caller: (StateId, Option<InstanceId>),
    ) -> (StateId, bool) {
        let instance =
            *self.instances.entry((function, floor)).or_insert_with(|| self.flat.callers.push(Vec::new()));
        self.flat.callers[instance].push(caller);
        self.reach(Instance { function, floor, id: instance }, machine::StateId::START)
    }

    /// The network's state for the machine's `original`, and whether an action runs on the way there.
    fn reach(&mut self, within: Instance, original: machine::StateId) -> (StateId, bool) {
        let mut acts = false;
        let function = &self.machine.functions[within.function];
        let original = skip_silent(function, original, |edge| acts |= runs_action(self.grammar, &edge.step));
        let Some((original, address)) =
            original.zip(original.and_then(|original| self.numbering.address(within.function, original)))
        else {
            return (StateId::RETURN, acts);
        };
        let state = StateId(address.at(within.floor));
        if self.flat.instance_of[state].replace(within.id).is_none() {
            self.work.push((state, within, original));
        }
        (state, acts)
    }

    fn fill(&mut self, state: StateId, within: Instance, original: machine::StateId) {
        let Instance { function, floor, id: instance } = within;
        let originals = &self.machine.functions[function].states;
        let source = &originals[original];
        self.flat.states[state] = source.edges.iter().map(|edge| self.edge(within, edge)).collect_vec();
        if self.machine.functions[function].is_decision(original) {
            let first_wins = self.grammar.options.ambiguity == Ambiguity::First;
            self.flat.forks.push(Fork {
                state,
                instance,
                function,
                original,
                floor,
                source,
                originals,
                first_wins,
            });
        }
    }

    fn edge(&mut self, within: Instance, edge: &machine::Edge) -> Edge {
        let mut copy = Edge::new(None, Step::Pass, StateId::RETURN);
        if within.floor > edge.max_floor {
            copy.lookahead = Some(TokenSet::default());
            return copy;
        }
        copy.claim = edge.claim;
        if let Some((target, _)) = edge.target {
            (copy.target, copy.acts_before_target) = self.reach(within, target);
        }
        match &edge.step {
            machine::Step::Pass => {}
            machine::Step::Mark(..) => copy.acts_before_target |= runs_action(self.grammar, &edge.step),
            machine::Step::Token(tokens) => (copy.step, copy.lookahead) = (Step::Token, Some(tokens.clone())),
            machine::Step::End => (copy.step, copy.lookahead) = (Step::End, Some(TokenSet::of(TokenId::END))),
            &machine::Step::Call(function, floor) => {
                let (callee, acts) = self.call(function, floor, (copy.target, Some(within.id)));
                (copy.step, copy.acts_before_callee) = (Step::Call(callee.0), acts);
            }
            machine::Step::Check(Check::Guard(alternative)) => copy.step = Step::Guard(alternative.0),
            machine::Step::Check(Check::Unless(alternative)) => copy.step = Step::Unless(alternative.0),
            &machine::Step::Check(Check::Hook(hook)) => copy.hook = Some(hook),
            &machine::Step::Check(Check::Ban(bans)) => copy.step = Step::Raise(bans),
            &machine::Step::Check(Check::Unbanned(bans)) => copy.step = Step::Clear(bans),
            &machine::Step::Check(Check::Count(count)) => copy.step = Step::Count(count),
            machine::Step::Return(_) => copy.step = Step::Return,
        }
        if !edge.unless.is_empty() {
            copy.lookahead = Some(copy.admitted(&self.flat.all_tokens).without(&edge.unless));
        }
        copy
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
