//! Picks the functions that are worth inlining into all their callers.
//!
//! A recursive one cannot be inlined whole. In `value ::= NUMBER | STRING | "[" value* "]"` the first
//! decision and the leaves are, and the branch that recurses becomes a procedure of its own.

use crate::graph::{self, Graph};
use crate::id::IdVec;
use crate::machine::{Edge, Function, FunctionId, Machine, StateId, Step};
use crate::ordered::Set;

/// The most tokens and calls that all the copies of one function may have.
const MAX_COPIED_STEPS: usize = 24;

/// For each inlined function, the edges of its first state that stay out of line.
pub type Inlining = IdVec<FunctionId, Option<Vec<usize>>>;

pub fn choose(machine: &Machine) -> Inlining {
    let calls: Graph<FunctionId> = machine
        .functions
        .map(|function| function.states.values().flat_map(|state| &state.edges).filter_map(callee).collect());
    let callers = graph::reversed(&calls);
    let mut inlining: Inlining = calls.map(|_| None);
    // What a call of each function adds to its caller.
    let mut sizes = calls.map(|_| 1);
    for component in graph::components(&calls) {
        let recursive = Set::from_iter(component.iter().copied());
        for &id in component.iter().filter(|&&id| callers[id].len() > 1) {
            let function = &machine.functions[id];
            let size_of = |edges: &[&Edge]| -> usize {
                let size = |edge: &&Edge| callee(edge).map_or(is_token(edge).into(), |callee| sizes[callee]);
                edges.iter().map(size).sum()
            };
            let first_edges = &function.states[StateId::START].edges;
            if function.floors > 1 || first_edges.len() > MAX_COPIED_STEPS {
                continue;
            }
            let branches = Vec::from_iter(first_edges.iter().map(|edge| branch(function, edge)));
            let recurses = |&index: &usize| {
                branches[index].iter().copied().filter_map(callee).any(|callee| recursive.contains(&callee))
            };
            let (outlined, leaves): (Vec<usize>, Vec<usize>) = (0..branches.len()).partition(recurses);
            let size = outlined.len() + leaves.iter().map(|&leaf| size_of(&branches[leaf])).sum::<usize>();
            let whole = Vec::from_iter(function.states.values().flat_map(|state| &state.edges));
            let share_no_code = size_of(&branches.concat()) == size_of(&whole);
            if !leaves.is_empty() && share_no_code && size * callers[id].len() <= MAX_COPIED_STEPS {
                (inlining[id], sizes[id]) = (Some(outlined), size);
            }
        }
    }
    inlining
}

fn callee(edge: &Edge) -> Option<FunctionId> {
    if let Step::Call(callee, _) = edge.step { Some(callee) } else { None }
}

fn is_token(edge: &Edge) -> bool {
    matches!(edge.step, Step::Token(_))
}

/// `first`, and all the edges that can follow it.
fn branch<'a>(function: &'a Function, first: &'a Edge) -> Vec<&'a Edge> {
    let (mut edges, mut seen) = (vec![first], Set::new());
    let mut next = 0;
    while let Some(edge) = edges.get(next) {
        if let Some((state, _)) = edge.target
            && seen.insert(state)
        {
            edges.extend(&function.states[state].edges);
        }
        next += 1;
    }
    edges
}
