//! Finds what the decisions show to be wrong with a grammar.

use model::decision::{Choice, Conflict, ConflictKind, Decided, Decisions};
use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, Grammar};
use model::lists::CollectVec;
use model::machine::{Edge, Function, FunctionId, Machine, StateId, Step};
use model::ordered::Set;

use crate::words;

/// Reports what `linear` refuses, and alternatives that are never taken.
pub fn report(grammar: &Grammar, machine: &Machine, decided: &Decided, diagnostics: &mut Vec<Diagnostic>) {
    let rivals = |conflict: &Conflict| {
        let edges = &machine.functions[conflict.function].states[conflict.state].edges;
        [&edges[conflict.edges[0]], &edges[conflict.edges[1]]]
    };
    if grammar.options.linear {
        // The copies of a decision, at other floors too, are one mistake.
        let mut places = Set::new();
        for conflict in decided.conflicts.iter().filter(|conflict| conflict.kind != ConflictKind::Overlap) {
            if places.insert(rivals(conflict).map(|edge| edge.location)) {
                diagnostics.push(words::unbounded_lookahead(grammar, rivals(conflict), &conflict.example));
            }
        }
    }
    // After an overlap, the loser is an ambiguity to report and not a harmless leftover.
    if !decided.conflicts.iter().any(Conflict::is_unranked_overlap) {
        diagnostics
            .extend(never_taken(machine, &decided.decisions).map(|dead| words::never_taken(grammar, dead)));
    }
}

/// The alternatives that a decision could enter and never does, here or anywhere else.
fn never_taken(machine: &Machine, decisions: &Decisions) -> impl Iterator<Item = AlternativeId> {
    let mut work = machine.entries.iter().map(|&(_, function)| (function, StateId::START)).collect_vec();
    let (mut reached, mut entered, mut ended, mut refused) = (Set::new(), Set::new(), Set::new(), Set::new());
    while let Some((function, state)) = work.pop() {
        if !reached.insert((function, state)) {
            continue;
        }
        let edges = &machine.functions[function].states[state].edges;
        for (edge, is_taken) in edges.iter().zip(taken(decisions, function, state, edges.len())) {
            if !is_taken {
                refused.insert(edge.alternative);
                continue;
            }
            entered.insert(edge.alternative);
            ended.extend(ends(edge));
            work.extend(edge.next().map(|next| (function, next)));
            if let Step::Call(callee, _) = edge.step {
                work.push((callee, StateId::START));
            }
        }
    }
    // A shared prefix belongs to one of its alternatives only, so a marker is the better witness.
    let edges = machine.functions.values().flat_map(Function::edges);
    let marked = Set::from_iter(edges.filter_map(ends));
    refused
        .into_iter()
        .filter(move |dead| !if marked.contains(dead) { &ended } else { &entered }.contains(dead))
}

fn ends(edge: &Edge) -> Option<AlternativeId> {
    if let Step::Mark(marker, _) = edge.step { marker.alternative() } else { None }
}

/// Whether each edge of a state may be taken at some floor.
fn taken(decisions: &Decisions, function: FunctionId, state: StateId, edges: usize) -> Vec<bool> {
    let Some(floors) = decisions.by_state.get(&(function, state)) else { return vec![true; edges] };
    let mut taken = vec![false; edges];
    for choice in floors.iter().flat_map(|decision| &decision.0).flat_map(|(_, choice)| choice.outcomes()) {
        match choice {
            Choice::Edge(edge) => taken[*edge] = true,
            Choice::Automaton(id) => {
                for &edge in decisions.automata[*id].edges.iter() {
                    taken[edge] = true;
                }
            }
            _ => return vec![true; edges],
        }
    }
    taken
}
