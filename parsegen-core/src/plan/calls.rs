//! What each call must check and note, given where it stands in the call graph.

use super::{Plan, Procedure, ProcedureId};
use crate::graph::{self, Graph};
use crate::id::IdVec;

/// What a call must check before it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// Nothing: it is on no cycle, or it is inlined.
    Flat,
    /// That there is stack left.
    Recursive,
    /// That too, and `max_depth`. Every cycle holds such a call.
    Counted,
}

/// A procedure's place in the call graph.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    component: usize,
    closes_a_cycle: bool,
    reaches_adaptive: bool,
}

pub fn places(procedures: &IdVec<ProcedureId, Procedure>) -> IdVec<ProcedureId, Place> {
    let calls: Graph<ProcedureId> = procedures.map(|procedure| procedure.callees.clone());
    let adaptive = procedures.ids().filter(|&id| procedures[id].is_adaptive);
    let reaches_adaptive = graph::reachable(&graph::reversed(&calls), adaptive);
    let mut places = reaches_adaptive.map(|&reaches_adaptive| Place { reaches_adaptive, ..Place::default() });
    for (component, members) in graph::components(&calls).into_iter().enumerate() {
        members.into_iter().for_each(|member| places[member].component = component);
    }
    let seen_through = |callee: &ProcedureId| {
        if procedures[*callee].is_inlined { calls[*callee].clone() } else { vec![*callee] }
    };
    let real_calls = calls.map(|callees| callees.iter().flat_map(seen_through).collect::<Vec<_>>());
    let post_order = graph::post_order(&real_calls);
    for (caller, callees) in real_calls.iter() {
        for &callee in callees.iter().filter(|&&callee| post_order[callee] >= post_order[caller]) {
            places[callee].closes_a_cycle = true;
        }
    }
    places
}

impl Plan {
    pub fn nesting(&self, caller: ProcedureId, callee: ProcedureId) -> Nesting {
        let (from, to) = (self.places[caller], self.places[callee]);
        if from.component != to.component || self.procedures[callee].is_inlined {
            Nesting::Flat
        } else if to.closes_a_cycle {
            Nesting::Counted
        } else {
            Nesting::Recursive
        }
    }

    /// Whether adaptive prediction may run during this procedure, and so may ask who called it.
    pub fn reaches_adaptive(&self, procedure: ProcedureId) -> bool {
        self.places[procedure].reaches_adaptive
    }
}
