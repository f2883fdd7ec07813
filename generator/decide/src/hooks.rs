//! Finds the decisions that can see a hook's predicate.
//!
//! As in ANTLR, a decision sees the predicates before its first token: in its own function, in those that it calls, and
//! in those that it returns to. Which these are depends on the real callers, so prediction makes such a decision and
//! runs them on its way. To every analysis a hook is a step that does nothing.

use model::grammar::{Grammar, TokenSet};
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use parsegen_runtime::__private::predict::{Flags, Step};

use super::flat::{Edge, Flat, Fork, InstanceId, StateId};
use super::sets::Sets;

/// The next tokens before which a predicate may come. Both are empty in a grammar that has none.
#[derive(Default)]
pub struct Sight {
    /// From each state on, before its function returns.
    inside: IdVec<StateId, TokenSet>,
    after_return: IdVec<InstanceId, TokenSet>,
}

impl Sight {
    pub fn new(grammar: &Grammar, flat: &Flat, sets: &Sets) -> Self {
        let mut sight = Self::default();
        if !grammar.hooks.are_in_parser() {
            return sight;
        }
        sight.inside = flat.states.map(|_| TokenSet::default());
        sight.after_return = flat.callers.map(|_| TokenSet::default());
        graph::fixpoint(&sets.silent_successors, |state| {
            let seen =
                TokenSet::union(flat.states[state].iter().map(|it| sight.within(grammar, flat, sets, it)));
            sight.inside[state].add(&seen)
        });
        let callers =
            flat.callers.map(|callers| callers.iter().filter_map(|&(_, caller)| caller).collect_vec());
        graph::fixpoint(&callers, |instance| {
            let seen = TokenSet::union(flat.callers[instance].iter().map(|&(state, caller)| {
                let further =
                    caller.map(|it| sight.after_return[it].intersection(&sets.starts[state].returns));
                TokenSet::union([&sight.inside[state], &further.unwrap_or_default()])
            }));
            sight.after_return[instance].add(&seen)
        });
        sight
    }

    /// The tokens before which an edge of `fork` may meet a predicate.
    pub fn of(&self, grammar: &Grammar, flat: &Flat, sets: &Sets, fork: &Fork, edge: &Edge) -> TokenSet {
        if self.inside.is_empty() {
            return TokenSet::default();
        }
        let mut seen = self.within(grammar, flat, sets, edge);
        seen.add(&sets.of_edge(flat, edge).returns.intersection(&self.after_return[fork.instance]));
        seen
    }

    fn within(&self, grammar: &Grammar, flat: &Flat, sets: &Sets, edge: &Edge) -> TokenSet {
        let seen = match (edge.step, edge.hook.map(|hook| &grammar.hooks.all[hook])) {
            (Step::Token | Step::Return, _) => TokenSet::default(),
            (_, Some(hook)) if hook.hides_predicates => TokenSet::default(),
            (_, Some(hook)) if hook.role.is_predicate() => {
                let after = sets.of_edge(flat, edge);
                TokenSet::union([&after.first, &after.returns])
            }
            (Step::Call(callee), _) => {
                let later = sets.starts[StateId(callee)].returns.intersection(&self.inside[edge.target]);
                TokenSet::union([&self.inside[StateId(callee)], &later])
            }
            _ => self.inside[edge.target].clone(),
        };
        edge.admitted(&seen)
    }
}

/// Gives the hooks the steps by which prediction knows them.
pub fn reveal(grammar: &Grammar, flat: &mut Flat) {
    for edge in flat.states.values_mut().flatten() {
        match edge.hook.map(|id| (id, &grammar.hooks.all[id])) {
            Some((id, hook)) if hook.role.is_predicate() => edge.step = Step::Guard(id.0),
            Some((_, hook)) if hook.hides_predicates => edge.step = Step::Raise(Flags::BLIND),
            _ => {}
        }
    }
}
