//! Removes from a machine what does nothing: `Pass` edges, dead registers, and all that is never reached.

use model::grammar::Grammar;
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{Edge, Floor, Function, FunctionId, Machine, StateId, Step, Term};
use model::names::Taken;
use model::ordered::Set;

pub fn tidy(machine: &mut Machine) {
    machine.functions.values_mut().for_each(tidy_function);
    drop_unused_functions(machine);
    drop_unused_floors(machine);
}

pub fn tidy_function(function: &mut Function) {
    drop_unreachable_states(function);
    drop_dead_registers(function);
    skip_passes(function);
    drop_unreachable_states(function);
    absorb_steps(function);
    drop_unreachable_states(function);
    drop_dead_registers(function);
}

/// Makes the names of the functions that the rewrite added differ from each other and from all rules'.
pub fn name_variants(grammar: &Grammar, machine: &mut Machine) {
    let mut taken: Taken = grammar.rules.values().map(|rule| &rule.name).collect();
    for function in machine.functions.values_mut() {
        if function.name != grammar.rules[function.rule].name {
            function.name = taken.unique(&function.name, &|_| false);
        }
    }
}

/// Leads each edge past the states whose only edge does nothing.
fn skip_passes(function: &mut Function) {
    // Later states first, so that a run of them is skipped in one hop.
    for state in function.states.ids().rev() {
        for index in 0..function.states[state].edges.len() {
            for _ in 0..function.states.len() {
                let Some(beyond) = past_pass(function, &function.states[state].edges[index]) else { break };
                function.states[state].edges[index].target = Some(beyond);
            }
        }
    }
}

fn past_pass(function: &Function, edge: &Edge) -> Option<(StateId, Vec<Term>)> {
    let (next, holds) = edge.target.as_ref()?;
    let [pass @ Edge { step: Step::Pass, .. }] = &function.states[*next].edges[..] else { return None };
    let (beyond, mut terms) = pass.target.clone()?;
    let mut reads_position = false;
    for term in &mut terms {
        term.walk(&mut |term| reads_position |= matches!(term, Term::Start | Term::End));
        term.substitute(holds);
    }
    (function.is_always_open(pass) && (!reads_position || edge.step == Step::Pass)).then_some((beyond, terms))
}

/// Lets a `Pass` take the step after it, if nothing else leads there. So no action is printed twice.
fn absorb_steps(function: &mut Function) {
    let ways_in = graph::reversed(&function.successors()).map(Vec::len);
    for state in function.states.ids() {
        for index in 0..function.states[state].edges.len() {
            while let Edge { step: Step::Pass, target: Some((next, _)), .. } =
                function.states[state].edges[index]
                && ways_in[next] == 1
                && function.states[next].edges.len() == 1
            {
                let mut second = function.states[next].edges.remove(0);
                let edges = &mut function.states[state].edges;
                let is_decision = edges.len() > 1;
                let first = &mut edges[index];
                let holds = first.target.take().map(|(_, terms)| terms).unwrap_or_default();
                for term in second.terms_mut() {
                    term.substitute(&holds);
                }
                first.unless.add(&second.unless);
                first.max_floor = first.max_floor.min(second.max_floor);
                if let Step::Token(tokens) = &second.step {
                    first.unless = first.unless.intersection(tokens);
                }
                (first.step, first.claim, first.target) = (second.step, second.claim, second.target);
                if !is_decision {
                    (first.alternative, first.location) = (second.alternative, second.location);
                }
            }
        }
    }
}

/// Also numbers the states in the order of a depth-first walk.
fn drop_unreachable_states(function: &mut Function) {
    let mut old: IdVec<StateId, _> = std::mem::take(&mut function.states).into_iter().map(Some).collect();
    let mut renamed = old.map(|_| StateId::START);
    let mut work = vec![StateId::START];
    while let Some(id) = work.pop() {
        if let Some(state) = old[id].take() {
            work.extend(state.edges.iter().rev().filter_map(Edge::next));
            renamed[id] = function.states.push(state);
        }
    }
    for (next, _) in edges_mut(function).filter_map(|edge| edge.target.as_mut()) {
        *next = renamed[*next];
    }
}

fn drop_dead_registers(function: &mut Function) {
    let mut live = function.states.map(|state| vec![false; state.registers]);
    let predecessors = graph::reversed(&function.successors());
    let mut work = function.states.ids().collect_vec();
    while let Some(state) = work.pop() {
        let mut used = live[state].clone();
        for edge in &function.states[state].edges {
            let passed = edge.target.iter().flat_map(|(next, terms)| terms.iter().zip(&live[*next]));
            for term in passed.filter_map(|(term, live)| live.then_some(term)).chain(edge.step.operands()) {
                term.walk(&mut |part| {
                    if let Term::Register(index) = part {
                        used[*index] = true;
                    }
                });
            }
        }
        if used != live[state] {
            live[state] = used;
            work.extend(&predecessors[state]);
        }
    }
    for (state, own) in function.states.values_mut().zip(live.values()) {
        for (next, terms) in state.edges.iter_mut().filter_map(|edge| edge.target.as_mut()) {
            let mut is_live = live[*next].iter();
            terms.retain(|_| is_live.next() == Some(&true));
        }
        if own.contains(&false) {
            state.registers = 0;
            let mut renamed = Vec::new();
            for &is_live in own {
                renamed.push(Term::Register(state.registers));
                state.registers += usize::from(is_live);
            }
            for term in state.edges.iter_mut().flat_map(Edge::terms_mut) {
                term.substitute(&renamed);
            }
        }
    }
}

pub fn drop_unused_functions(machine: &mut Machine) {
    let is_used = graph::reachable(&machine.calls(), machine.entries.iter().map(|&(_, function)| function));
    let mut renamed = is_used.map(|_| FunctionId(0));
    let all = is_used.ids().zip(std::mem::take(&mut machine.functions));
    for (id, function) in all.filter(|&(id, _)| is_used[id]) {
        renamed[id] = machine.functions.push(function);
    }
    redirect_calls(machine, |callee, floor| (renamed[callee], floor));
    for (_, function) in machine.entries.iter_mut() {
        *function = renamed[*function];
    }
}

/// Keeps floor 0 and the floors at which a function is called.
fn drop_unused_floors(machine: &mut Machine) {
    let mut used = machine.functions.map(|_| Set::of(0));
    for edge in machine.functions.values().flat_map(Function::edges) {
        if let Step::Call(callee, floor) = edge.step {
            used[callee].insert(floor);
        }
    }
    let renamed = |used: &[Floor], floor| used.partition_point(|&other| other <= floor) - 1;
    redirect_calls(machine, |callee, floor| (callee, renamed(&used[callee], floor)));
    for (function, used) in machine.functions.values_mut().zip(used.values()) {
        if std::mem::replace(&mut function.floors, used.len()) != used.len() {
            for edge in edges_mut(function) {
                edge.max_floor = renamed(used, edge.max_floor);
            }
        }
    }
}

pub fn redirect_calls(machine: &mut Machine, redirect: impl Fn(FunctionId, Floor) -> (FunctionId, Floor)) {
    for edge in machine.functions.values_mut().flat_map(edges_mut) {
        if let Step::Call(callee, floor) = &mut edge.step {
            (*callee, *floor) = redirect(*callee, *floor);
        }
    }
}

fn edges_mut(function: &mut Function) -> impl Iterator<Item = &mut Edge> {
    function.states.values_mut().flat_map(|state| &mut state.edges)
}
