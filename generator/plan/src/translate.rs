//! Gives each node its straight-line code.
//!
//! Every register of every state is a local of its own here, filled by the edges that lead there. `locals`
//! then removes most of them.

use model::grammar::{AlternativeId, TokenId, TokenSet};
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::machine::{Check, Constructor, Count, Edge, EdgeId, Floor, FunctionId, Marker, Step, Term};
use model::ordered::{Map, Set};
use model::plan::{Body, Call, Local, Operation, ProcedureId, Product, Role, Slot, SlotId, Statement};

use super::nodes::{Node, NodeId, Nodes};
use super::tail_calls::tail_callee;
use super::{Context, Roles, switch};

#[derive(Default)]
pub struct Code {
    pub bodies: IdVec<NodeId, Body>,
    pub locals: usize,
    pub slots: IdVec<SlotId, Slot>,
    /// The slot of each node that is resumed instead of jumped to.
    pub slot_of: Map<NodeId, SlotId>,
    pub callees: Vec<ProcedureId>,
}

/// What the terms of an edge stand for.
#[derive(Clone)]
struct Scope {
    registers: Vec<Local>,
    start: Local,
    end: Local,
    result: Local,
}

struct Translator<'a> {
    context: &'a Context<'a>,
    nodes: &'a Nodes,
    roles: &'a mut Roles,
    /// The locals that each node is entered with.
    parameters: IdVec<NodeId, Vec<Local>>,
    code: Code,
    body: Body,
}

/// `dispatched` are the entries of the loops that have several.
pub fn translate(context: &Context, nodes: &Nodes, dispatched: &Set<NodeId>, roles: &mut Roles) -> Code {
    let (parameters, code, body) = Default::default();
    let mut translator = Translator { context, nodes, roles, parameters, code, body };
    let registers = |function: FunctionId, state| context.machine.functions[function].states[state].registers;
    for (id, &node) in nodes.list.iter() {
        let (count, slot) = match node {
            Node::State(function, state) => (registers(function, state), None),
            Node::Unwind(_) => (1, None),
            Node::Resumed(call) => (registers(call.function, call.state) + 2, Some(Slot::Pending)),
            Node::Edge(_) | Node::Finish(_) => (0, None),
        };
        let parameters = (0..count).map(|_| translator.local()).collect_vec();
        translator.parameters.push(parameters);
        if let Some(slot) = slot.or(dispatched.contains(&id).then_some(Slot::Entry)) {
            translator.code.slot_of.insert(id, translator.code.slots.push(slot));
        }
    }
    for id in nodes.list.ids() {
        translator.node(id);
        translator.code.bodies.push(std::mem::take(&mut translator.body));
    }
    translator.code
}

impl Translator<'_> {
    fn local(&mut self) -> Local {
        self.code.locals += 1;
        Local::new(self.code.locals - 1)
    }

    fn set(&mut self, operation: Operation) -> Local {
        let local = self.local();
        self.body.push(Statement::Set(local, operation));
        local
    }

    fn run(&mut self, operation: Operation) {
        self.body.push(Statement::Run(operation));
    }

    fn unit(&mut self) -> Local {
        self.set(Operation::Build(Constructor::Tuple, Vec::new()))
    }

    fn parameters_of(&self, node: Node) -> &[Local] {
        &self.parameters[self.nodes.ids[&node]]
    }

    fn node(&mut self, id: NodeId) {
        if self.code.slot_of.contains_key(&id) {
            self.body.push(Statement::Unpack(self.parameters[id].clone()));
        }
        match self.nodes.list[id] {
            Node::State(function, state) => {
                let guards = self.context.decisions.state_guards.get(&(function, state));
                if let Some(guards) = guards.filter(|_| self.context.reads_prefixes()) {
                    self.run(Operation::FitPrefix((function, state), guards.iter().copied().collect_vec()));
                }
                if self.nodes.predicts_at(id) {
                    self.open_rule(function, self.parameters[id].first().copied());
                }
            }
            Node::Unwind(_) => {}
            Node::Edge(edge) => self.edge(id, edge),
            Node::Resumed(call) => {
                let [registers @ .., start, end] = &self.parameters[id][..] else { return };
                let Step::Call(callee, _) = self.context.machine.edge(call).step else { return };
                let result = self.parameters_of(Node::Unwind(callee))[0];
                let scope = Scope { registers: registers.to_vec(), start: *start, end: *end, result };
                self.leave(id, call, scope);
            }
            Node::Finish(function) if function == self.nodes.role.function() => {
                self.finish(self.parameters_of(Node::Unwind(function))[0]);
            }
            Node::Finish(_) => self.body.push(Statement::Fail),
        }
    }

    fn edge(&mut self, node: NodeId, id: EdgeId) {
        let edge = self.context.machine.edge(id);
        let mut registers = Vec::new();
        if node != NodeId::START {
            registers.extend(self.parameters_of(Node::State(id.function, id.state)));
            if matches!(edge.step, Step::Check(Check::Hook(hook)) if !self.context.grammar.hooks.all[hook].is_empty())
            {
                self.open_rule(id.function, registers.first().copied());
            }
            self.checks(id, edge);
        }
        if self.nodes.is_outlined(self.context, id) {
            let procedure = self.callee(Role::Branch(id.function, id.index));
            let value = self.set(Operation::Call(Call {
                procedure,
                floor: 0,
                is_tighter: false,
                returns_to: None,
                counters: 0,
            }));
            return self.finish(value);
        }
        let anchor = self.context.anchors.as_ref().and_then(|anchors| anchors.get(&id));
        self.body.extend(anchor.map(|tokens| Statement::Run(Operation::Anchor(tokens.clone()))));
        let mut scope = self.scope(registers);
        match &edge.step {
            Step::End if self.context.product == Product::Tree => self.run(Operation::EndOfInput),
            Step::End if self.context.reads_prefixes() && self.may_show_eof(id) => {
                self.run(Operation::RequireTrueEnd);
            }
            &Step::Check(Check::Count(count)) => self.count(id, count),
            &Step::Check(Check::Guard(guard))
                if self.context.product == Product::Salvage
                    && self.context.grammar.guard_reads_state(guard) =>
            {
                self.run(Operation::Rely(guard));
            }
            Step::Pass | Step::Check(_) | Step::End => {}
            Step::Token(_) => scope.result = self.set(Operation::Consume),
            Step::Mark(marker, operands) => scope.result = self.mark(*marker, operands, &scope),
            &Step::Call(_, floor) if self.nodes.is_jump(id) => {
                if let Some(resumed) = self.nodes.ids.get(&Node::Resumed(id)) {
                    scope.registers.extend([scope.start, scope.end]);
                    self.body.push(Statement::Defer(self.code.slot_of[resumed], scope.registers));
                }
                self.body.extend(self.nodes.has_floor.then_some(Statement::SetFloor(floor)));
                return self.jump(node, Vec::new());
            }
            &Step::Call(callee, floor) => scope.result = self.call(id, callee, floor),
            Step::Return(value) => return self.give(node, value, &scope),
        }
        self.leave(node, id, scope);
    }

    /// A grammar with hooks is not factored, so its only register is the `start` of the rule.
    fn open_rule(&mut self, function: FunctionId, start: Option<Local>) {
        if self.context.grammar.hooks.are_in_parser() {
            self.run(Operation::OpenRule(self.context.machine.functions[function].rule, start));
        }
    }

    fn count(&mut self, id: EdgeId, count: Count) {
        let open = self.context.counters[id.function][id.state];
        let is_taken = self.context.machine.functions[id.function].bound_at(id.state).is_some();
        match count {
            Count::Open => self.run(Operation::Count(open, count)),
            Count::Again(_) | Count::Enough(_) if !is_taken => self.run(Operation::Count(open - 1, count)),
            _ => {}
        }
    }

    /// Whether the user could tell that the parser has passed the `EOF` of this edge, had it a way round.
    fn may_show_eof(&self, id: EdgeId) -> bool {
        let Context { grammar, machine, .. } = self.context;
        let edges = &machine.functions[id.function].states[id.state].edges;
        let is_bypassed = edges.iter().any(|it| it.step == Step::Pass && it.target == edges[id.index].target);
        let has_results = grammar.rules.values().any(|rule| rule.value_type.is_some())
            || grammar.alternatives.values().any(|alternative| alternative.action.is_some());
        has_results && !is_bypassed
    }

    /// Checks what the switch before `edge`, if there is one, has not made sure of.
    fn checks(&mut self, id: EdgeId, edge: &Edge) {
        let fork = self.nodes.ids[&Node::State(id.function, id.state)];
        if self.nodes.rounds.contains_key(&fork) {
            return;
        }
        let switch = self.nodes.switches.get(&fork);
        let switch = switch.filter(|switch| switch.default != Some(id.index));
        let ways = || switch.into_iter().flat_map(|switch| switch::ways_to(switch, id.index, edge));
        if switch.is_none() && edge.max_floor < self.context.machine.functions[id.function].floors - 1 {
            self.run(Operation::RequireFloor(edge.max_floor));
        }
        match &edge.step {
            Step::Token(tokens) => {
                let allowed = tokens.without(&edge.unless);
                if switch.is_none() || ways().any(|case| !case.tokens.is_subset(&allowed)) {
                    self.run(Operation::Expect(allowed));
                }
                return;
            }
            Step::End => self.run(Operation::Expect(TokenSet::of(TokenId::END))),
            &Step::Check(Check::Guard(guard))
                if switch.is_some() && !ways().any(|case| switch::bypasses(case, guard, id.index)) => {}
            Step::Check(Check::Count(_)) => {}
            &Step::Check(Check::Hook(hook)) if self.context.grammar.hooks.all[hook].is_empty() => {}
            &Step::Check(check) => self.run(Operation::Check(check)),
            _ => {}
        }
        if switch.is_none() && !edge.unless.is_empty() {
            self.run(Operation::Refuse(edge.unless.clone()));
        }
    }

    fn call(&mut self, id: EdgeId, callee: FunctionId, floor: Floor) -> Local {
        let edge = self.context.machine.edge(id);
        let is_tail = tail_callee(&self.context.machine.functions[id.function], edge).is_some();
        let returns_to = edge.target.as_ref().filter(|_| !is_tail).map(|&(state, _)| (id.function, state));
        let procedure = self.callee(self.context.tail_calls.role(callee, is_tail.then_some(id.function)));
        let highest_floor = self.context.highest_floors[id.function][id.state].min(edge.max_floor);
        let counters = self.context.counters[id.function][id.state];
        let is_tighter = self.nodes.role == Role::Whole(callee) && floor > highest_floor;
        self.set(Operation::Call(Call { procedure, floor, is_tighter, returns_to, counters }))
    }

    fn callee(&mut self, role: Role) -> ProcedureId {
        let procedure = self.roles.id(role);
        self.code.callees.push(procedure);
        procedure
    }

    fn mark(&mut self, marker: Marker, operands: &[Term], scope: &Scope) -> Local {
        let grammar = self.context.grammar;
        let mut operands = self.terms(operands, scope);
        let start = (!matches!(marker, Marker::TokenAction(_))).then(|| operands.remove(0));
        if self.context.product == Product::Tree {
            if matches!(marker, Marker::Node(_) | Marker::LateNode(_)) {
                self.run(Operation::Mark { marker, start, operands: Vec::new() });
            }
            return self.unit();
        }
        match (marker.action(grammar), marker) {
            (Some(action), _) => {
                let start = start.filter(|_| action.needs_span() || self.context.product == Product::Salvage);
                self.set(Operation::Mark { marker, start, operands })
            }
            (None, Marker::Node(alternative)) if self.looks_for_breaks(alternative) => {
                self.set(Operation::Mark { marker, start, operands })
            }
            (None, Marker::TokenAction(_)) => self.set(Operation::Build(Constructor::Text, operands)),
            (None, Marker::Node(alternative) | Marker::LateNode(alternative))
                if grammar.rules[grammar.alternatives[alternative].rule].value_type.is_some() =>
            {
                let value = operands.pop().unwrap_or_else(|| self.unit());
                if grammar.has_evident_type(alternative) {
                    return value;
                }
                self.set(Operation::Yield(alternative, value))
            }
            (None, _) => self.unit(),
        }
    }

    /// Whether a salvage has work at the end of an alternative with no action. A lone rule has checked its own value.
    fn looks_for_breaks(&self, id: AlternativeId) -> bool {
        let (grammar, alternative) = (self.context.grammar, &self.context.grammar.alternatives[id]);
        let has_own_value = grammar.rules[alternative.rule].value_type.is_some()
            && !(alternative.sole_rule().is_some() && grammar.has_evident_type(id));
        self.context.may_recover(id) || (self.context.product == Product::Salvage && has_own_value)
    }

    fn terms(&mut self, terms: &[Term], scope: &Scope) -> Vec<Local> {
        terms.iter().map(|term| self.term(term, scope)).collect_vec()
    }

    fn term(&mut self, term: &Term, scope: &Scope) -> Local {
        match term {
            Term::Register(index) => scope.registers[*index],
            Term::Result => scope.result,
            Term::Start => scope.start,
            Term::End => scope.end,
            Term::Hole => unreachable!("factoring fills every hole"),
            Term::Build(constructor, operands) => match (constructor, self.terms(operands, scope)) {
                // A value is used only once, so the longer list can be the same local.
                (Constructor::Push, operands) => {
                    self.body.push(Statement::Append { list: operands[0], item: operands[1] });
                    operands[0]
                }
                (_, operands) => self.set(Operation::Build(*constructor, operands)),
            },
        }
    }

    /// Fills the registers of the state that `edge` leads to.
    fn leave(&mut self, node: NodeId, edge: EdgeId, scope: Scope) {
        let terms = self.context.machine.edge(edge).target.as_ref().map_or(&[][..], |(_, terms)| terms);
        let registers = self.terms(terms, &scope);
        let Some(value) = self.context.returned_after(edge) else { return self.jump(node, registers) };
        let scope = self.scope(registers);
        self.give(node, value, &scope);
    }

    fn scope(&mut self, registers: Vec<Local>) -> Scope {
        let start = if self.context.anchors.is_some() { Operation::AnchoredStart } else { Operation::Start };
        let (start, end) = (self.set(start), self.set(Operation::End));
        Scope { registers, start, end, result: self.unit() }
    }

    /// Returns from a function of the machine.
    fn give(&mut self, node: NodeId, value: &Term, scope: &Scope) {
        let value = self.term(value, scope);
        if self.nodes.defers { self.jump(node, vec![value]) } else { self.finish(value) }
    }

    fn jump(&mut self, from: NodeId, values: Vec<Local>) {
        let to = self.nodes.successors[from][0];
        self.body.push(match self.code.slot_of.get(&to) {
            Some(&slot) => Statement::Defer(slot, values),
            None => Statement::Move(self.parameters[to].iter().copied().zip(values).collect_vec()),
        });
    }

    fn finish(&mut self, value: Local) {
        let rule = self.context.machine.functions[self.nodes.role.function()].rule;
        let has_value = self.context.grammar.rules[rule].value_type.is_some();
        let value = (has_value && self.context.product != Product::Tree).then_some(value);
        self.body.push(Statement::Return(value));
    }
}
