//! What each call must check and note, given where it stands in the call graph.

use model::graph::{self, Graph};
use model::id::{Id, IdVec};
use model::machine::{Floor, Function, StateId};
use model::plan::{CallFacts, Procedure, ProcedureId};

/// The highest floor at which each state of `function` can be reached.
pub fn highest_floors(function: &Function) -> IdVec<StateId, Floor> {
    let mut highest = function.states.map(|_| None);
    let mut work = vec![(StateId::START, function.floors - 1)];
    while let Some((state, floor)) = work.pop() {
        if highest[state] < Some(floor) {
            highest[state] = Some(floor);
            let edges = function.states[state].edges.iter();
            work.extend(edges.filter_map(|edge| Some((edge.next()?, floor.min(edge.max_floor)))));
        }
    }
    highest.map(|floor| floor.unwrap_or(0))
}

pub fn facts(procedures: &IdVec<ProcedureId, Procedure>) -> IdVec<ProcedureId, CallFacts> {
    let calls: Graph<ProcedureId> = procedures.map(|procedure| procedure.callees.clone());
    let adaptive = procedures.ids().filter(|&id| procedures[id].is_adaptive);
    let reaches_adaptive = graph::reachable(&graph::reversed(&calls), adaptive);
    let component_of = graph::component_of(&calls);
    let facts = |id| CallFacts {
        component: component_of[id],
        closes_a_cycle: false,
        reaches_adaptive: reaches_adaptive[id],
    };
    let mut call_facts: IdVec<ProcedureId, _> = calls.ids().map(facts).collect();
    // No cycle is inlined whole, so this ends.
    let real_calls = calls.map(|callees| {
        let (mut work, mut real) = (callees.clone(), Vec::new());
        while let Some(callee) = work.pop() {
            if procedures[callee].is_inlined { work.extend(&calls[callee]) } else { real.push(callee) }
        }
        real.reverse();
        real
    });
    let post_order = post_order(&real_calls);
    for (caller, callees) in real_calls.iter() {
        for &callee in callees.iter().filter(|&&callee| post_order[callee] >= post_order[caller]) {
            call_facts[callee].closes_a_cycle = true;
        }
    }
    call_facts
}

/// When a depth-first search leaves each node. Only an edge that closes a cycle leads to no lower number.
pub fn post_order<I: Id>(graph: &Graph<I>) -> IdVec<I, usize> {
    let (mut order, mut seen, mut time) = (graph.map(|_| 0), graph.map(|_| false), 0);
    let mut path = Vec::new();
    for root in graph.ids() {
        if !std::mem::replace(&mut seen[root], true) {
            path.push((root, graph[root].iter()));
        }
        while let Some((node, successors)) = path.last_mut() {
            match successors.next() {
                Some(&next) if std::mem::replace(&mut seen[next], true) => {}
                Some(&next) => path.push((next, graph[next].iter())),
                None => {
                    (order[*node], time) = (time, time + 1);
                    path.pop();
                }
            }
        }
    }
    order
}
