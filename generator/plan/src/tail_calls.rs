//! Finds the calls after which only markers are left, and the groups of functions that end in each other.
//!
//! In `list ::= item ("," list)?` a long list must not be deep recursion. The first item is parsed by the
//! ordinary function, so that a short list allocates nothing. Its call of `list` goes to a looped copy, in which
//! tail calls are jumps, and the markers after them wait on the heap.
//!
//! Of each cycle of tail calls, the function that is last in post-order has a looped copy that holds the whole cycle.
//! A group in which that makes many copies gets one for each way into it instead, if those are fewer.

use model::graph::{self, Graph};
use model::id::IdVec;
use model::machine::{Edge, Function, FunctionId, Machine, Step};
use model::ordered::Set;
use model::plan::Role;
use model::thresholds::Thresholds;

use super::calls::post_order;

/// The most states that the looped copies of one group may have.
pub const MAX_LOOPED_STATES: usize = 100_000;

pub struct TailCalls {
    /// The functions of its own group that end in each function.
    callers: Graph<FunctionId>,
    post_order: IdVec<FunctionId, usize>,
    /// Whether every call of the function goes to a looped copy of its whole group.
    loops_at_once: IdVec<FunctionId, bool>,
}

impl TailCalls {
    /// Fails with a function of a group whose copies would be too large.
    pub fn new(machine: &Machine, thresholds: &Thresholds) -> Result<Self, FunctionId> {
        let mut is_entered = machine.functions.map(|_| false);
        for &(_, function) in machine.entries.iter() {
            is_entered[function] = true;
        }
        let mut calls: Graph<FunctionId> = machine.functions.map(|_| Vec::new());
        for (id, function) in machine.functions.iter() {
            for edge in function.edges() {
                match (tail_callee(function, edge), &edge.step) {
                    (Some(callee), _) => calls[id].push(callee),
                    (None, &Step::Call(callee, _)) => is_entered[callee] = true,
                    _ => {}
                }
            }
        }
        let mut all = Self {
            callers: graph::reversed(&calls),
            post_order: post_order(&calls),
            loops_at_once: calls.map(|_| false),
        };
        for group in graph::cycles(&calls) {
            let members = Set::from_iter(group.iter().copied());
            for &member in &group {
                is_entered[member] |= all.callers[member].iter().any(|caller| !members.contains(caller));
                all.callers[member].retain(|caller| members.contains(caller));
            }
            let size = |members: &Set<FunctionId>| -> usize {
                members.iter().map(|&member| machine.functions[member].states.len()).sum()
            };
            let mut late = 0;
            for &head in group.iter().filter(|&&id| all.callers[id].iter().any(|&it| all.comes_back(it, id)))
            {
                if late <= MAX_LOOPED_STATES {
                    late += size(&all.members(head));
                }
            }
            let at_once = size(&members) * group.iter().filter(|&&member| is_entered[member]).count();
            if late.min(at_once) > MAX_LOOPED_STATES {
                return Err(group[0]);
            }
            for &member in &group {
                all.loops_at_once[member] = late > thresholds.looped_states && at_once < late;
            }
        }
        Ok(all)
    }

    /// What runs for a call of `callee` that is no jump. `ending` is the caller, if the call is its last step.
    pub fn role(&self, callee: FunctionId, ending: Option<FunctionId>) -> Role {
        if self.loops_at_once[callee] || ending.is_some_and(|caller| self.comes_back(caller, callee)) {
            Role::Looped(callee)
        } else {
            Role::Whole(callee)
        }
    }

    /// The functions in the looped copy of `head`.
    pub fn members(&self, head: FunctionId) -> Set<FunctionId> {
        let (mut members, mut work) = (Set::new(), vec![head]);
        while let Some(member) = work.pop() {
            if (self.loops_at_once[head] || self.comes_back(member, head)) && members.insert(member) {
                work.extend(&self.callers[member]);
            }
        }
        members
    }

    /// Whether a chain of tail calls from `caller` to `callee` closes a cycle.
    fn comes_back(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.post_order[callee] >= self.post_order[caller]
    }
}

/// The function that `edge` calls, if nothing after it looks at the input.
pub fn tail_callee(function: &Function, edge: &Edge) -> Option<FunctionId> {
    let callee = edge.callee()?;
    matches!(rest(function, edge).last()?.step, Step::Return(_)).then_some(callee)
}

/// The edges that follow `edge` whatever the input is.
pub fn rest<'a>(function: &'a Function, edge: &'a Edge) -> impl Iterator<Item = &'a Edge> {
    let next = |edge: &Edge| function.silent_edge(edge.next()?);
    std::iter::successors(next(edge), move |edge| next(edge))
}
