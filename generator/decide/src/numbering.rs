//! The numbers by which the network, and so generated code, knows the machine's states.
//!
//! A state that only passes on, or sets a marker, shares the number of the state it leads to.

use model::decision::{Address, Numbering};
use model::id::IdVec;
use model::machine::{Edge, Function, Machine, StateId};
use parsegen_runtime::__private::predict::ACCEPT;

pub fn number(machine: &Machine) -> Numbering {
    let mut len = ACCEPT + 1;
    let addresses = machine.functions.map(|function| {
        let mut count = 0;
        let slots = IdVec::<StateId, _>::from_iter(function.states.ids().map(|state| {
            function.silent_edge(state).is_none().then(|| {
                count += 1;
                len + count - 1
            })
        }));
        len += count * function.floors as u32;
        let stride = if function.floors > 1 { count } else { 0 };
        let address = |state| Some(Address { base: slots[skip_silent(function, state, |_| {})?]?, stride });
        function.states.ids().map(address).collect()
    });
    Numbering { addresses, len }
}

/// The first state from `state` on that matters to the language, unless the function returns first.
pub(super) fn skip_silent(
    function: &Function,
    mut state: StateId,
    mut on_skipped: impl FnMut(&Edge),
) -> Option<StateId> {
    // Every state can reach a return, so silent edges form no cycle.
    while let Some(edge) = function.silent_edge(state) {
        on_skipped(edge);
        state = edge.next()?;
    }
    Some(state)
}
