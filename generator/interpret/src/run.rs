//! Executes the statements of a plan. Calls and blocks are kept on the heap, so nothing here recurses.

use std::slice;

use std::sync::atomic::Ordering;

use model::decision::Choice;
use model::grammar::{AlternativeId, TokenId, TokenSet};
use model::id::IdVec;
use model::machine::{Check, Constructor, Count, Floor, FunctionId, Marker, StateId};
use model::plan::{
    Body, Call, DEFAULT_MAX_DEPTH, Label, Local, Nesting, Operation, Plan, ProcedureId, Product, Role,
    SlotId, Statement, Switch,
};
use parsegen_runtime::__private::{Adaptive, Input, Parser, Slice, Token, span};

use super::input::{Decision, Positions, Watched};
use super::value::Value;
use super::{Event, Interpreter};

pub struct Run<'a, 'grammar, 'input, I> {
    interpreter: &'input Interpreter<'input>,
    plan: &'a Plan,
    parser: &'a mut Parser<Watched<I>, Adaptive<'grammar>>,
    watch: &'a mut dyn FnMut(Event),
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
}

#[derive(Default)]
struct Frame<'a> {
    procedure: Option<ProcedureId>,
    depth: u32,
    floor: Floor,
    locals: IdVec<Local, Value>,
    counters: Vec<u32>,
    /// The bodies that are open, outermost first.
    open: Vec<Open<'a>>,
    deferred: Vec<(SlotId, Vec<Value>)>,
    /// Where the value of the open call goes, and how many notes prediction was given for that call.
    awaits: (Option<Local>, usize),
}

struct Open<'a> {
    rest: slice::Iter<'a, Statement>,
    label: Option<Label>,
    /// The whole body, if it is a loop's.
    repeats: Option<&'a Body>,
}

impl<'a, 'grammar, 'input, I: Positions<'input>> Run<'a, 'grammar, 'input, I> {
    pub fn new(
        interpreter: &'input Interpreter<'input>,
        plan: &'a Plan,
        parser: &'a mut Parser<Watched<I>, Adaptive<'grammar>>,
        watch: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self { interpreter, plan, parser, watch, frame: Frame::default(), callers: Vec::new() }
    }

    /// The value of the plan's entry with this index, or `None` if it fails.
    pub fn entry(mut self, index: usize) -> Option<Value> {
        let depth = self.interpreter.grammar.options.max_depth.unwrap_or(DEFAULT_MAX_DEPTH);
        self.frame = self.new_frame(self.plan.entries[index].1, depth, 0);
        loop {
            let open = self.frame.open.last_mut()?;
            match (open.rest.next(), open.repeats) {
                (Some(Statement::Return(value)), _) => {
                    let value = value.map_or(Value::applied("", &[]), |value| self.take(value));
                    self.tell_of(self.frame.procedure?, Event::Return);
                    let Some(caller) = self.callers.pop() else { return Some(value) };
                    self.frame = caller;
                    let (result, notes) = self.frame.awaits;
                    self.store(result, value);
                    (0..notes).for_each(|_| self.parser.leave());
                }
                (Some(statement), _) => self.statement(statement)?,
                (None, Some(body)) => open.rest = body.iter(),
                (None, None) => _ = self.frame.open.pop(),
            }
        }
    }

    fn new_frame(&mut self, id: ProcedureId, depth: u32, floor: Floor) -> Frame<'a> {
        let procedure = &self.plan.procedures[id];
        self.tell_of(id, Event::Call(procedure.role.function()));
        let locals = (0..procedure.locals).map(|_| Value::Moved).collect();
        let open = vec![Open { rest: procedure.body.iter(), label: None, repeats: None }];
        Frame {
            procedure: Some(id),
            depth,
            floor,
            locals,
            counters: vec![0; procedure.counters],
            open,
            ..Frame::default()
        }
    }

    /// A branch is only the rest of the function that called it.
    fn tell_of(&mut self, procedure: ProcedureId, event: Event) {
        if !matches!(self.plan.procedures[procedure].role, Role::Branch(..)) {
            (self.watch)(event);
        }
    }

    fn take(&mut self, local: Local) -> Value {
        self.frame.locals[local].take()
    }

    fn take_all(&mut self, locals: &[Local]) -> Vec<Value> {
        locals.iter().map(|&local| self.take(local)).collect()
    }

    fn store(&mut self, local: Option<Local>, value: Value) {
        if let Some(local) = local {
            self.frame.locals[local] = value;
        }
    }

    fn append(&mut self, list: Local, item: Local) {
        let item = self.take(item).to_string();
        if let Value::List(items) = &mut self.frame.locals[list] {
            items.push(item);
        }
    }

    fn open(&mut self, body: &'a Body, label: Option<Label>, repeats: Option<&'a Body>) {
        self.frame.open.push(Open { rest: body.iter(), label, repeats });
    }

    /// Closes the body with this label, and all inside it.
    fn close(&mut self, label: Label) -> Option<Open<'a>> {
        std::iter::from_fn(|| self.frame.open.pop()).find(|open| open.label == Some(label))
    }

    fn statement(&mut self, statement: &'a Statement) -> Option<()> {
        match statement {
            Statement::Declare(local) => self.store(Some(*local), Value::Moved),
            Statement::Let(local, operation) | Statement::Set(local, operation) => {
                self.operation(operation, Some(*local))?;
            }
            Statement::Run(operation) => self.operation(operation, None)?,
            Statement::Move(pairs) => {
                let values = Vec::from_iter(pairs.iter().map(|&(to, from)| (to, self.take(from))));
                values.into_iter().for_each(|(to, value)| self.store(Some(to), value));
            }
            Statement::Append { list, item } => self.append(*list, *item),
            Statement::SetFloor(floor) => self.frame.floor = *floor,
            Statement::Switch(switch, arms) => {
                let edge = self.switch(switch)?;
                self.open(&arms.iter().find(|(index, _)| *index == edge)?.1, None, None);
            }
            Statement::Round { counter, bound, arms: [again, enough] } => {
                let is_again = self.count(*counter, Count::Again(*bound));
                self.open(if is_again { again } else { enough }, None, None);
            }
            Statement::Block(label, body) => self.open(body, Some(*label), None),
            Statement::Loop(label, body) => self.open(body, Some(*label), Some(body)),
            Statement::Break(label) => _ = self.close(*label),
            Statement::Continue(label) => {
                let body = self.close(*label)?.repeats?;
                self.open(body, Some(*label), Some(body));
            }
            Statement::Defer(slot, locals) => {
                let values = self.take_all(locals);
                self.frame.deferred.push((*slot, values));
            }
            Statement::Resume(slot, body) => {
                if self.frame.deferred.last().is_some_and(|(latest, _)| latest == slot) {
                    self.open(body, None, None);
                }
            }
            Statement::Unpack(locals) => {
                let (_, values) = self.frame.deferred.pop()?;
                locals.iter().zip(values).for_each(|(&local, value)| self.store(Some(local), value));
            }
            Statement::Return(_) | Statement::Fail => return None,
        }
        Some(())
    }

    fn operation(&mut self, operation: &Operation, result: Option<Local>) -> Option<()> {
        let require = |holds: bool| holds.then_some(());
        let input = &mut self.parser.input.inner;
        let value = match operation {
            Operation::Expect(tokens) => return require(self.is_next(tokens)),
            Operation::Refuse(tokens) => return require(!self.is_next(tokens)),
            Operation::RequireFloor(floor) => return require(self.frame.floor <= *floor),
            Operation::Check(Check::Guard(alternative)) => return require(self.guard(*alternative)),
            Operation::Check(Check::Unless(alternative)) => return require(!self.guard(*alternative)),
            Operation::Check(Check::Unbanned(bans)) => return require(!self.parser.is_banned(bans.0)),
            Operation::Check(Check::Ban(bans)) => {
                self.parser.ban(bans.0);
                Value::Moved
            }
            &Operation::Check(Check::Hook(hook)) => {
                let holds = |next: Slice| (self.interpreter.holds)(AlternativeId(hook.0), &next.to_string());
                return require(
                    !self.interpreter.grammar.hooks.all[hook].role.is_predicate() || self.parser.guard(holds),
                );
            }
            Operation::OpenRule(..) => {
                let next = input.text().get(input.next_span().range());
                self.interpreter.decided_at.store(next.as_bytes().as_ptr().addr(), Ordering::Relaxed);
                return Some(());
            }
            Operation::Check(Check::Count(_)) => unreachable!("a plan names the counter"),
            Operation::Count(counter, step) => return require(self.count(*counter, *step)),
            Operation::Call(call) => return self.call(call, result),
            // No action runs here, so none can tell where an empty span lies.
            Operation::Anchor(_) => Value::Moved,
            Operation::Rely(_) => unreachable!("only a salvage has it"),
            Operation::FitPrefix(state, guards) => {
                let interpreter = self.interpreter;
                let decision = Decision {
                    network: interpreter.network(),
                    states: (self.address(*state)?, &interpreter.visited),
                    guards: &Vec::from_iter(guards.iter().map(|guard| guard.0)),
                    holds: &|guard, next| (interpreter.holds)(AlternativeId(guard), &next.to_string()),
                };
                return require(I::fit_prefix(self.parser, decision));
            }
            // No action runs that could tell.
            Operation::RequireTrueEnd => Value::Moved,
            Operation::Start | Operation::AnchoredStart => input.start_value(),
            Operation::End => input.end_value(),
            Operation::EndOfInput => {
                input.mark_end_of_input();
                Value::Moved
            }
            Operation::Consume => {
                let token = Token { kind: input.kind(), span: input.take_span() };
                (self.watch)(Event::Consume(token));
                Value::Span(token.span)
            }
            Operation::Build(constructor, operands) => self.build(*constructor, operands),
            Operation::Gather => Value::List(Vec::new()),
            Operation::Add { list, item } => {
                self.append(*list, *item);
                Value::Moved
            }
            Operation::Yield(_, value) | Operation::Finish(value) => self.take(*value),
            Operation::Mark { marker, start, operands } => self.mark(*marker, *start, operands),
        };
        self.store(result, value);
        Some(())
    }

    /// Tells whether `step` passes.
    fn count(&mut self, counter: usize, step: Count) -> bool {
        let count = &mut self.frame.counters[counter];
        match step {
            Count::Open => *count = 1,
            Count::Again(bound) if *count < bound => *count += 1,
            Count::Enough(bound) if *count >= bound => {}
            Count::Relax | Count::Close => {}
            Count::Again(_) | Count::Enough(_) => return false,
        }
        true
    }

    /// Tells prediction the first so many counters.
    fn enter_counts(&mut self, open: usize) {
        self.frame.counters[..open].iter().for_each(|&count| self.parser.enter_count(count));
    }

    fn is_next(&self, tokens: &TokenSet) -> bool {
        tokens.contains(TokenId(self.parser.input.inner.kind().into()))
    }

    fn guard(&mut self, alternative: AlternativeId) -> bool {
        let holds = |next: Slice| (self.interpreter.holds)(alternative, &next.to_string());
        match self.interpreter.grammar.guard_reads_state(alternative) {
            true => self.parser.logged_guard(alternative.0, true, holds),
            false => self.parser.guard(holds),
        }
    }

    fn address(&self, (function, state): (FunctionId, StateId)) -> Option<u32> {
        Some(self.interpreter.analysis.decided.numbering.address(function, state)?.at(self.frame.floor))
    }

    fn call(&mut self, call: &Call, result: Option<Local>) -> Option<()> {
        let depth = match self.plan.nesting(self.frame.procedure?, call) {
            Nesting::Counted => self.parser.can_descend(self.frame.depth).then(|| self.frame.depth - 1)?,
            Nesting::Flat | Nesting::Recursive => self.frame.depth,
        };
        let address = self.plan.return_state(call).and_then(|state| self.address(state));
        let notes = address.map_or(0, |address| {
            self.enter_counts(call.counters);
            self.parser.enter(address);
            call.counters + 1
        });
        self.frame.awaits = (result, notes);
        let callee = self.new_frame(call.procedure, depth, call.floor);
        self.callers.push(std::mem::replace(&mut self.frame, callee));
        Some(())
    }

    fn switch(&mut self, switch: &Switch) -> Option<usize> {
        self.parser.input.lookahead = 1;
        let mut cases = switch.cases.iter().filter(|case| self.is_next(&case.tokens));
        let case =
            cases.find(|case| case.floors.as_ref().is_none_or(|floors| floors.contains(&self.frame.floor)));
        let edge = case.map_or(switch.default, |case| self.choose(switch, &case.choice))?;
        let (function, state) = switch.state;
        (self.watch)(Event::Choose { function, state, edge, lookahead: self.parser.input.lookahead });
        Some(edge)
    }

    fn choose(&mut self, switch: &Switch, choice: &Choice) -> Option<usize> {
        match choice {
            Choice::Edge(edge) => Some(*edge),
            Choice::Automaton(id) => match &self.interpreter.analysis.decided.decisions.automata[*id] {
                automaton if automaton.is_simple() => self.parser.look(&automaton.table),
                automaton => self.parser.look_far(&automaton.table, &self.interpreter.network()),
            },
            Choice::Adaptive(prediction) => {
                prediction.guards.iter().for_each(|&guard| _ = self.guard(guard));
                self.enter_counts(switch.counters);
                let edge = match &prediction.race {
                    Some((state, edges)) => edges[self.parser.predict(*state)?],
                    None => self.parser.predict(self.address(switch.state)?)?,
                };
                (0..switch.counters).for_each(|_| self.parser.leave());
                Some(edge)
            }
            Choice::Guarded { guards, otherwise } => {
                let held = guards.iter().find(|(guard, _)| self.guard(*guard));
                self.choose(switch, held.map(|(_, choice)| choice).or(otherwise.as_deref())?)
            }
        }
    }

    fn build(&mut self, constructor: Constructor, operands: &[Local]) -> Value {
        match (constructor, &self.take_all(operands)[..]) {
            (Constructor::Tuple, operands) => Value::applied("", operands),
            (Constructor::None(_), _) => Value::Shown("None".to_owned()),
            (Constructor::Some, operands) => Value::applied("Some", operands),
            (Constructor::EmptyList(_), _) => Value::List(Vec::new()),
            (Constructor::Span, &[Value::Offset(start), Value::Offset(end)]) => Value::Span(span(start, end)),
            (Constructor::Text | Constructor::Literal(_), &[Value::Span(span)]) => {
                Value::Shown(self.parser.input.text().get(span.range()).to_string())
            }
            _ => Value::Moved,
        }
    }

    fn mark(&mut self, marker: Marker, start: Option<Local>, operands: &[Local]) -> Value {
        (self.watch)(Event::Mark(marker));
        if self.plan.product == Product::Tree {
            let start = start.map_or(Value::Moved, |start| self.take(start));
            self.parser.input.inner.close_node(marker, start);
            return Value::Moved;
        }
        let block = marker.action(self.interpreter.grammar).map(|action| action.block.tokens.to_string());
        let operands = match marker {
            Marker::TokenAction(_) => vec![self.build(Constructor::Text, operands)],
            _ => self.take_all(operands),
        };
        Value::applied(block.unwrap_or_default().trim_matches(['{', '}', ' ']), &operands)
    }
}
