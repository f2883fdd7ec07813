//! Collapses a chain of left-recursive levels into one function that climbs precedence.
//!
//! ```text
//! test ::= test "<" expr | expr;         is parsed as     test ::= factor
//! expr ::= expr "+" term | term;                                 > test "*" factor
//! term ::= term "*" factor | factor;                             > test "+" test
//!                                                                > test "<" test;
//! ```
//!
//! An operand then costs one call instead of one for each level. It is the same parser as long as no operator
//! of a level can also follow that level, and nothing sees the unit alternatives that are dropped.

use model::grammar::{FirstSets, Grammar, TokenSet, propagate};
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::machine::{
    Edge, Floor, Function, FunctionId, Machine, Marker, State, StateId, Step, Strength, Term,
};
use model::ordered::Map;

use super::facts::{EMPTY, Facts};
use super::tidy;

/// Of two levels the plan inlines one into the other, which is faster still.
const MIN_LEVELS: usize = 3;

/// Tells whether there was any. A grammar with trees has none, since they show the unit alternatives.
pub fn collapse_chains(grammar: &Grammar, machine: &mut Machine) -> bool {
    let has_trees = grammar.options.tree || grammar.options.hooks.is_some();
    let chains = if has_trees { Vec::new() } else { find_chains(grammar, machine) };
    if chains.is_empty() {
        return false;
    }
    let mut moved = Map::new();
    for (chain, origin) in chains.iter().zip(machine.unused_origin()..) {
        let head = chain[0].function;
        machine.functions[head] = collapse(machine, chain, origin);
        moved.extend(chain.iter().enumerate().map(|(floor, level)| (level.function, (head, floor))));
    }
    tidy::redirect_calls(machine, |callee, floor| moved.get(&callee).copied().unwrap_or((callee, floor)));
    tidy::drop_unused_functions(machine);
    true
}

/// A function whose only way out is from a loop over operator tokens, which holds the start and the value.
#[derive(Clone)]
struct Level {
    function: FunctionId,
    head: StateId,
    operators: TokenSet,
    /// The function of the first operand and of every operator's last, if that is all there is to the level.
    operand: Option<FunctionId>,
}

/// Each chain of enough levels, the loosest first.
fn find_chains(grammar: &Grammar, machine: &Machine) -> Vec<Vec<Level>> {
    let mut levels =
        Map::from_iter(machine.functions.ids().filter_map(|id| Some((id, level(grammar, machine, id)?))));
    if levels.len() < MIN_LEVELS {
        return Vec::new();
    }
    let facts = Facts::new(machine, &FirstSets::new(grammar));
    let follow = follow_sets(machine, &facts);
    let type_of = |id: FunctionId| {
        grammar.rules[machine.functions[id].rule].value_type.as_ref().map(|code| code.tokens.to_string())
    };
    let can_join = |outer: &Level, inner: &Level| {
        !inner.operators.overlaps(&follow[inner.function])
            && type_of(inner.function) == type_of(outer.function)
            && machine.entries.iter().all(|&(_, entry)| entry != inner.function)
    };
    let mut chains = Vec::new();
    for id in facts.bottom_up.iter().rev() {
        let mut chain = levels.remove(id).into_iter().collect_vec();
        while let Some(outer) = chain.last()
            && let Some(inner) = outer.operand
            && levels.get(&inner).is_some_and(|inner| can_join(outer, inner))
        {
            chain.extend(levels.remove(&inner));
        }
        chains.extend((chain.len() >= MIN_LEVELS).then_some(chain));
    }
    chains
}

fn level(grammar: &Grammar, machine: &Machine, id: FunctionId) -> Option<Level> {
    let function = &machine.functions[id];
    let mut exits =
        function.states.iter().filter(|(_, state)| state.edges.iter().any(|edge| edge.target.is_none()));
    let (Some((head, state)), None, 1) = (exits.next(), exits.next(), function.floors) else { return None };
    let [loops @ .., Edge { step: Step::Return(_), .. }] = &state.edges[..] else { return None };
    let mut operators = TokenSet::default();
    for edge in loops {
        let Step::Token(tokens) = &edge.step else { return None };
        operators.add(tokens);
    }
    let has_value = grammar.rules[function.rule].value_type.is_some();
    let ends_node = |edge: &Edge| match (&edge.step, &edge.target) {
        (Step::Mark(Marker::Node(alternative), operands), Some((_, held))) => {
            grammar.alternatives[*alternative].rule == function.rule
                && held[..] == [operands[0].clone(), Term::Result][..1 + usize::from(has_value)]
        }
        _ => false,
    };
    // `#[recover]` sees the unit alternative of its rule.
    let is_level = !loops.is_empty()
        && grammar.rules[function.rule].recovery.is_none()
        && state.edges.iter().all(|edge| edge.unless.is_empty())
        && edges_to(function, head).all(|(_, edge)| ends_node(edge));
    is_level.then(|| Level { function: id, head, operators, operand: operand(grammar, function, head) })
}

fn operand(grammar: &Grammar, function: &Function, head: StateId) -> Option<FunctionId> {
    let [call @ Edge { step: Step::Call(operand, 0), .. }] = &function.states[StateId::START].edges[..]
    else {
        return None;
    };
    let [unit @ Edge { step: Step::Mark(Marker::Node(alternative), operands), .. }] =
        &function.states[call.next()?].edges[..]
    else {
        return None;
    };
    let is_unit = grammar.alternatives[*alternative].action.is_none()
        && *operands == Term::registers(operands.len())
        && call
            .target
            .as_ref()
            .is_some_and(|(_, held)| [Term::Start, Term::Result].get(..operands.len()) == Some(held));
    let after_operand =
        |state| state != StateId::START && edges_to(function, state).all(|(_, edge)| edge.step == call.step);
    (is_unit && unit.next() == Some(head) && edges_to(function, head).all(|(from, _)| after_operand(from)))
        .then_some(*operand)
}

fn edges_to(function: &Function, target: StateId) -> impl Iterator<Item = (StateId, &Edge)> {
    let edges = function.states.iter().flat_map(|(id, state)| state.edges.iter().map(move |edge| (id, edge)));
    edges.filter(move |(_, edge)| edge.next() == Some(target))
}

/// The tokens that can come after each function.
fn follow_sets(machine: &Machine, facts: &Facts) -> IdVec<FunctionId, TokenSet> {
    let mut follow = machine.functions.map(|_| TokenSet::default());
    let mut ends = machine.functions.map(|_| Vec::new());
    for (caller, function) in machine.functions.iter() {
        for edge in function.edges() {
            let (&Step::Call(callee, _), Some(next)) = (&edge.step, edge.next()) else { continue };
            let after = &facts.first_at[caller][next];
            ends[callee].extend(after.contains(EMPTY).then_some(caller));
            follow[callee].add(after);
        }
    }
    propagate(&ends, &mut follow);
    follow
}

/// The states of all of `chain`, entered as the tightest level is, with one loop for all their operators.
fn collapse(machine: &Machine, chain: &[Level], origin: u32) -> Function {
    let (loosest, tightest) = (&machine.functions[chain[0].function], chain.len() - 1);
    let State { registers, edges: outermost, .. } = &loosest.states[chain[0].head];
    let head = chain[tightest].head;
    let exit_index =
        chain.iter().map(|level| machine.functions[level.function].states[level.head].edges.len() - 1).sum();
    let (mut states, mut edges) = (IdVec::default(), Vec::<Edge>::new());
    for (floor, level) in chain.iter().enumerate().rev() {
        let offset = states.len();
        for (id, state) in machine.functions[level.function].states.iter() {
            let mut state = state.clone();
            for edge in &mut state.edges {
                edge.max_floor = tightest;
                if let Some((next, _)) = &mut edge.target {
                    *next = if *next == level.head { head } else { StateId::new(offset + next.index()) };
                }
            }
            if id == level.head {
                state.edges.pop();
                edges.extend(operators(std::mem::take(&mut state.edges), floor, edges.len(), exit_index));
            }
            states.push(state);
        }
    }
    edges.extend(outermost.last().map(|exit| Edge { max_floor: tightest, ..exit.clone() }));
    states[head] = State { registers: *registers, edges, origin };
    let mut function = Function {
        name: loosest.name.clone(),
        rule: loosest.rule,
        chain: chain.iter().map(|level| machine.functions[level.function].rule).collect_vec(),
        floors: chain.len(),
        has_operators: true,
        states,
    };
    tidy::tidy_function(&mut function);
    function
}

/// The operator edges of the level at `floor`, as they stand from index `start` on in the common loop.
fn operators(mut edges: Vec<Edge>, floor: Floor, start: usize, exit_index: usize) -> Vec<Edge> {
    let own_exit = edges.len();
    for edge in &mut edges {
        // Returning before an inner level's operator would only leave it to the same loop further out.
        let strength = edge.outranks.pop_if(|(later, _)| *later == own_exit).map(|(_, strength)| strength);
        let strength = strength.or((floor > 0).then_some(Strength::Weak));
        for (later, _) in edge.outranks.iter_mut() {
            *later += start;
        }
        edge.outranks.extend(strength.map(|strength| (exit_index, strength)));
        edge.max_floor = floor;
    }
    edges
}
