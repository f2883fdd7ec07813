//! Finds the calls after which only markers are left, and the groups of functions that end in each other.
//!
//! In `list ::= item ("," list)?` a long list must not be deep recursion. The first item is parsed by the
//! ordinary function, so that a short list allocates nothing. Its call of `list` goes to a copy of the group in which
//! tail calls are jumps, and the markers after them wait on the heap.

use model::graph::{self, Graph};
use model::id::IdVec;
use model::machine::{Edge, Function, FunctionId, Machine, Step};
use model::ordered::Set;
use model::thresholds::Thresholds;

pub struct TailCalls {
    /// Equal for the functions of one group.
    group: IdVec<FunctionId, FunctionId>,
    post_order: IdVec<FunctionId, usize>,
}

impl TailCalls {
    /// In a group that is too large to copy, a function loops only on itself, and the rest is recursion.
    pub fn new(machine: &Machine, thresholds: &Thresholds) -> Self {
        let calls: Graph<FunctionId> = machine.functions.map(|function| {
            let edges = function.states.values().flat_map(|state| &state.edges);
            edges.filter_map(|edge| tail_callee(function, edge)).collect()
        });
        let post_order = graph::post_order(&calls);
        let mut group: IdVec<FunctionId, FunctionId> = calls.ids().collect();
        for members in graph::cycles(&calls) {
            let comes_back = |&caller: &FunctionId| {
                let (post_order, calls) = (&post_order, &calls[caller]);
                calls.iter().filter(move |&&callee| post_order[callee] >= post_order[caller])
            };
            let copies = Set::from_iter(members.iter().flat_map(comes_back)).len();
            let states: usize = members.iter().map(|&member| machine.functions[member].states.len()).sum();
            if copies * states <= thresholds.looped_states {
                members.iter().for_each(|&member| group[member] = members[0]);
            }
        }
        Self { group, post_order }
    }

    pub fn in_one_group(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.group[caller] == self.group[callee]
    }

    /// Whether a tail call closes a cycle of its group.
    pub fn comes_back(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.in_one_group(caller, callee) && self.post_order[callee] >= self.post_order[caller]
    }
}

/// The function that `edge` calls, if nothing after it looks at the input.
pub fn tail_callee(function: &Function, edge: &Edge) -> Option<FunctionId> {
    let Step::Call(callee, _) = edge.step else { return None };
    matches!(rest(function, edge).last()?.step, Step::Return(_)).then_some(callee)
}

/// The edges that follow `edge` whatever the input is.
pub fn rest<'a>(function: &'a Function, edge: &'a Edge) -> impl Iterator<Item = &'a Edge> {
    let next = |edge: &&'a Edge| match &function.states[edge.target.as_ref()?.0].edges[..] {
        [only @ Edge { step: Step::Pass | Step::Mark(..) | Step::Return(_), .. }] => {
            (only.unless.is_empty() && only.max_floor >= function.floors - 1).then_some(only)
        }
        _ => None,
    };
    std::iter::successors(Some(edge), next).skip(1)
}
