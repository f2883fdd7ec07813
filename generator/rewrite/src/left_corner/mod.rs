//! Turns left recursion into loops, by a left-corner transform of each cycle alone (Moore, 2000).
//!
//! ```text
//! callee ::= ID | call;          becomes     call        ::= ID {callee} callee_done;
//! call   ::= callee "(" ")";                 callee_done ::= "(" ")" {call} call_done;
//!                                            call_done   ::= {callee} callee_done | ε;
//! ```
//!
//! A *corner* is a call to a member of the cycle with no token before it, and a *seed* is a way through a
//! member that has no corner. The function of a member, the *goal*, starts with any member's seed. Whenever a
//! member is done, it goes on after some corner that calls that member, or returns if the goal is done.

mod cycle;
mod goal;

use model::diagnostic::Diagnostic;
use model::graph;
use model::lists::CollectVec;
use model::machine::{StateId, Step};
use model::ordered::{Map, Set, Sort};

use self::cycle::Cycle;
use self::goal::Goal;
use crate::TooLarge;
use crate::draft::Drafts;
use crate::levels::{self, Entry};

/// Rewrites the members that the parser calls, and gives an error for all code that stands before a corner.
pub fn transform(drafts: &mut Drafts, levels: &levels::Table) -> Result<Vec<Diagnostic>, TooLarge> {
    let (mut cycle_of, mut cycles, mut misplaced) = (drafts.all.map(|_| None), Vec::new(), Vec::new());
    for members in graph::cycles(&drafts.leading_calls()) {
        for &member in members.iter() {
            cycle_of[member] = Some(cycles.len());
        }
        let cycle = Cycle::new(drafts, members.into_iter().collect())?;
        misplaced.extend(cycle.corners.iter().flat_map(|corner| corner.misplaced_code(drafts.grammar)));
        cycles.push(cycle);
    }
    misplaced.order_by(|error| error.location);
    misplaced.dedup_by_key(|error| error.location);

    let (mut is_called, mut variants) = (Set::new(), Map::new());
    let mut work = drafts.grammar.public_rules().map(Drafts::function_of).collect_vec();
    let cycle_of = |function| cycle_of.get(function).copied().flatten().map(|cycle: usize| &cycles[cycle]);
    while let Some(function) = work.pop() {
        if !is_called.insert(function) {
            continue;
        }
        if let Some(cycle) = cycle_of(function) {
            drafts.all[function] = Goal::build(drafts, cycle, function, levels, None)?;
        }
        let reached = graph::reachable(&drafts.all[function].graph(|_| true), [StateId::START]);
        for state in reached.ids().filter(|&state| reached[state]) {
            for index in 0..drafts.all[function].states[state].edges.len() {
                let edge = &drafts.all[function].states[state].edges[index];
                let Some(mut callee) = edge.callee() else { continue };
                let mut floor = 0;
                match (edge.operand.map(|operand| levels.entries[&operand]), cycle_of(callee)) {
                    (Some(Entry::Floor(own)), _) => floor = own,
                    (Some(Entry::Variant(operand)), Some(cycle)) => {
                        if !variants.contains_key(&(callee, operand)) {
                            let variant = Goal::build(drafts, cycle, callee, levels, Some(operand))?;
                            variants.insert((callee, operand), drafts.all.push(variant));
                        }
                        callee = variants[&(callee, operand)];
                    }
                    _ => {}
                }
                drafts.all[function].states[state].edges[index].plain.step = Step::Call(callee, floor);
                work.push(callee);
            }
        }
    }
    Ok(misplaced)
}
