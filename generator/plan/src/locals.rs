//! Removes the locals that only copy another, and then all that nothing needs.

use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use model::plan::{Body, Local, SlotId, Statement};

use super::translate::Code;

pub fn simplify(code: &mut Code) {
    let originals = originals(code);
    for statement in code.bodies.values_mut().flatten() {
        if let Statement::Move(pairs) = statement {
            pairs.retain(|&(to, from)| originals[to] == to && originals[from] != to);
        }
        for local in statement.locals() {
            *local = originals[*local];
        }
    }
    let unpacked = unpacked(code);
    let needed = needed(code, &unpacked);
    for body in code.bodies.values_mut() {
        *body = sweep(std::mem::take(body), &needed, &unpacked);
    }
}

/// For each local, the one that it always equals: a local that moves fill from just one other is that other
/// (Braun and others, "Simple and efficient construction of static single assignment form", 2013).
fn originals(code: &Code) -> IdVec<Local, Local> {
    let mut sources: Graph<Local> = (0..code.locals).map(|_| Vec::new()).collect();
    for statement in code.bodies.values().flatten() {
        if let Statement::Move(pairs) = statement {
            for &(to, from) in pairs.iter() {
                sources[to].push(from);
            }
        }
    }
    let mut originals: IdVec<Local, Local> = sources.ids().collect();
    let find = |originals: &IdVec<Local, Local>, mut local| {
        while originals[local] != local {
            local = originals[local];
        }
        local
    };
    let mut open = sources.ids().filter(|&local| !sources[local].is_empty()).collect_vec();
    loop {
        let count = open.len();
        open.retain(|&local| {
            let mut others =
                sources[local].iter().map(|&from| find(&originals, from)).filter(|&from| from != local);
            let only = others.next().filter(|&first| others.all(|other| other == first));
            originals[local] = only.unwrap_or(local);
            only.is_none()
        });
        if open.len() == count {
            return originals.ids().map(|local| find(&originals, local)).collect();
        }
    }
}

/// The locals that take the values of each slot.
fn unpacked(code: &Code) -> IdVec<SlotId, Vec<Local>> {
    let mut unpacked = code.slots.map(|_| Vec::new());
    for (&node, &slot) in &code.slot_of {
        if let Some(Statement::Unpack(locals)) = code.bodies[node].first() {
            unpacked[slot].clone_from(locals);
        }
    }
    unpacked
}

fn needed(code: &mut Code, unpacked: &IdVec<SlotId, Vec<Local>>) -> IdVec<Local, bool> {
    let mut made_from: Graph<Local> = (0..code.locals).map(|_| Vec::new()).collect();
    let mut used = Vec::new();
    for statement in code.bodies.values_mut().flatten() {
        match statement {
            Statement::Set(local, operation) if operation.is_pure() => {
                made_from[*local].extend(operation.operands().into_iter().map(|operand| *operand));
            }
            Statement::Set(_, operation) | Statement::Run(operation) => {
                used.extend(operation.operands().into_iter().map(|operand| *operand));
            }
            Statement::Move(pairs) => {
                for &(to, from) in pairs.iter() {
                    made_from[to].push(from);
                }
            }
            Statement::Append { list, item } => made_from[*list].push(*item),
            Statement::Defer(slot, values) => {
                for (&to, from) in unpacked[*slot].iter().zip(values) {
                    made_from[to].push(*from);
                }
            }
            Statement::Return(value) => used.extend(*value),
            _ => {}
        }
    }
    graph::reachable(&made_from, used)
}

fn sweep(body: Body, needed: &IdVec<Local, bool>, unpacked: &IdVec<SlotId, Vec<Local>>) -> Body {
    let keep = |statement| match statement {
        Statement::Set(local, operation) if !needed[local] => {
            (!operation.is_pure()).then_some(Statement::Run(operation))
        }
        Statement::Append { list, .. } if !needed[list] => None,
        Statement::Move(mut pairs) => {
            pairs.retain(|&(to, _)| needed[to]);
            (!pairs.is_empty()).then_some(Statement::Move(pairs))
        }
        Statement::Defer(slot, values) => {
            let wanted = unpacked[slot].iter().zip(values).filter(|&(&to, _)| needed[to]);
            Some(Statement::Defer(slot, wanted.map(|(_, from)| from).collect_vec()))
        }
        Statement::Unpack(mut locals) => {
            locals.retain(|&local| needed[local]);
            Some(Statement::Unpack(locals))
        }
        other => Some(other),
    };
    body.into_iter().filter_map(keep).collect_vec()
}
