//! The numbers by which the network, and so generated code, knows the machine's states.
//!
//! A state that only passes on, or sets a marker, shares the number of the state it leads to.

use parsegen_runtime::__private::predict::ACCEPT;

use crate::id::IdVec;
use crate::machine::{Edge, Floor, Function, FunctionId, Machine, StateId, Step};

#[derive(Clone, Debug)]
pub struct Numbering {
    addresses: IdVec<FunctionId, IdVec<StateId, Option<Address>>>,
    /// How many states the network has.
    pub(super) len: u32,
}

/// The number of a state at each floor of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: u32,
    /// 0 in a function with one floor.
    pub stride: u32,
}

impl Address {
    pub fn at(self, floor: Floor) -> u32 {
        self.base + floor as u32 * self.stride
    }
}

impl Numbering {
    pub(super) fn new(machine: &Machine) -> Self {
        let mut len = ACCEPT + 1;
        let addresses = machine.functions.map(|function| {
            let mut count = 0;
            let slots = IdVec::<StateId, _>::from_iter(function.states.ids().map(|state| {
                silent_edge(function, state).is_none().then(|| {
                    count += 1;
                    len + count - 1
                })
            }));
            len += count * function.floors as u32;
            let stride = if function.floors > 1 { count } else { 0 };
            let address =
                |state| Some(Address { base: slots[skip_silent(function, state, |_| {})?]?, stride });
            function.states.ids().map(address).collect()
        });
        Self { addresses, len }
    }

    /// `None` if all that is left is to return, so that a call need push nothing.
    pub fn address(&self, function: FunctionId, state: StateId) -> Option<Address> {
        self.addresses[function][state]
    }
}

/// The first state from `state` on that matters to the language, unless the function returns first.
pub(super) fn skip_silent(
    function: &Function,
    mut state: StateId,
    mut on_skipped: impl FnMut(&Edge),
) -> Option<StateId> {
    // Every state can reach a return, so silent edges form no cycle.
    while let Some(edge) = silent_edge(function, state) {
        on_skipped(edge);
        state = edge.target.as_ref()?.0;
    }
    Some(state)
}

fn silent_edge(function: &Function, state: StateId) -> Option<&Edge> {
    let [edge] = &function.states[state].edges[..] else { return None };
    let is_always_open = edge.unless.is_empty() && edge.max_floor >= function.floors - 1;
    (is_always_open && matches!(edge.step, Step::Pass | Step::Mark(..) | Step::Return(_))).then_some(edge)
}
