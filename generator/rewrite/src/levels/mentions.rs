//! Where each call stands in its rule.

use model::grammar::{Operand, RuleId};
use model::graph;
use model::lists::CollectVec;
use model::machine::{Check, StateId, Step};

use crate::draft::{Draft, DraftEdge, Drafts, Priority, Role, Site};

/// A call in a rule as written.
pub struct Mention {
    pub state: StateId,
    pub callee: RuleId,
    pub site: Site,
    /// Whether nothing need come before it in its rule.
    pub is_left: bool,
    /// Whether nothing need come after it.
    pub is_open: bool,
    /// Whether nothing can come after it, not even a guard or `EOF`.
    pub is_last: bool,
    /// Whether a `#[greedy]` mark stands before it, with no token in between.
    pub is_greedy: bool,
}

/// The calls of `draft`, but for those that start again at the loosest level wherever they stand.
pub fn mentions(drafts: &Drafts, draft: &Draft) -> Vec<Mention> {
    let silent = drafts.silent_graph(draft);
    let (leading, returning) = (graph::reachable(&silent, [StateId::START]), draft.returning(&silent));
    let goes_on = draft.leading_to(&draft.graph(|_| true), |edge| looks_at_input(drafts, edge));
    let greedy = draft.edges().filter(|edge| matches!(edge.priority, Priority::Greedy(..)));
    let after_greedy = graph::reachable(&silent, greedy.filter_map(|edge| edge.plain.next()));
    let mention = |state: StateId| {
        let edge = draft.states[state].edges.first()?;
        let (Role::Mention(site), next) = (edge.role, edge.plain.next()?) else { return None };
        let callee = drafts.all[edge.callee()?].rule;
        (site.operand != Operand::Loosest).then_some(Mention {
            state,
            callee,
            site,
            is_left: leading[state],
            is_open: returning[next] || site.dangles,
            is_last: !goes_on[next] && !site.dangles,
            is_greedy: after_greedy[state],
        })
    };
    draft.states.ids().filter_map(mention).collect_vec()
}

fn looks_at_input(drafts: &Drafts, edge: &DraftEdge) -> bool {
    match edge.plain.step {
        Step::Check(Check::Hook(_)) => false,
        Step::Token(_) | Step::End | Step::Check(_) => true,
        Step::Call(callee, _) => {
            let rule = drafts.all[callee].rule;
            !drafts.first.first[rule].is_empty() || drafts.first.leads_to_guard[rule]
        }
        Step::Pass | Step::Mark(..) | Step::Return(_) => false,
    }
}
