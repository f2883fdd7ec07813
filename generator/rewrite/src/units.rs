//! Passes `#[prefer]` on from an alternative that is only a rule, where the two are left-recursive together.
//!
//! ```text
//! e   ::= ID > e e > "-" e > #[prefer] sub;
//! sub ::= e "-" e;
//! ```
//!
//! The marked alternative is reached only after the `-` is taken, so `sub` claims its tokens instead. That is right
//! only if nothing else calls it, which the levels see to by copying their helpers.

use model::grammar::{Alternative, Preference};
use model::graph;
use model::lists::CollectVec;
use model::machine::Claim;

use super::draft::{DraftEdge, Drafts};

pub fn pass_marks_on(drafts: &mut Drafts) {
    let grammar = drafts.grammar;
    let is_marked_unit = |it: &Alternative| it.preference == Preference::Prefer && it.sole_rule().is_some();
    if !grammar.alternatives.values().any(is_marked_unit) {
        return;
    }
    let callees = drafts.all.map(|draft| draft.edges().filter_map(DraftEdge::callee).collect_vec());
    let entries = || grammar.public_rules().map(Drafts::function_of);
    let (is_used, cycle_of) = (graph::reachable(&callees, entries()), drafts.cycle_of());
    let mut calls = drafts.all.map(|_| 0);
    let used = callees.iter().filter(|&(caller, _)| is_used[caller]).flat_map(|(_, callees)| callees);
    for callee in used.copied().chain(entries()) {
        calls[callee] += 1;
    }

    let mut work = drafts.all.ids().filter(|&id| is_used[id]).map(|id| (id, false)).collect_vec();
    while let Some((function, inherits)) = work.pop() {
        let heir = |edge: &DraftEdge| {
            let (written, callee) = (&grammar.alternatives[edge.plain.alternative], edge.callee()?);
            let is_whole = grammar.rules[written.rule].alternatives.contains(&edge.plain.alternative);
            let is_corner = cycle_of[function].is_some() && cycle_of[callee] == cycle_of[function];
            let is_marked = is_marked_unit(written) || (inherits && written.sole_rule().is_some());
            (is_whole && is_marked && is_corner && calls[callee] == 1).then_some(callee)
        };
        for heir in drafts.all[function].edges().filter_map(heir).collect_vec() {
            let edges = drafts.all[heir].states.values_mut().flat_map(|state| &mut state.edges);
            for edge in edges.filter(|edge| edge.plain.step.may_consume()) {
                edge.plain.claim = Claim::Yes;
            }
            work.push((heir, true));
        }
    }
}
