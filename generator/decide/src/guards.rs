//! Which guards a decision runs.
//!
//! A decision runs the guards that stand before its first token, in called functions too, unless an action comes
//! first. One that fails closes its alternative, and lookahead chooses among what is left. Lookahead runs all other
//! guards itself, unless they read `state`. Those count as holding, and `ambiguity` reports where that matters.

use model::grammar::{AlternativeId, Grammar, TokenSet};
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use parsegen_runtime::__private::predict::Step;

use super::flat::{Edge, Flat, Fork, StateId};
use super::hooks::Sight;
use super::sets::Sets;

/// What can be reached from some point before any token or action.
#[derive(Clone, Default)]
pub struct Ahead {
    /// Each guard, with the next tokens for which it matters.
    pub guards: Vec<(AlternativeId, TokenSet)>,
    returns: bool,
}

impl Ahead {
    fn add(&mut self, other: &Ahead) -> bool {
        let mut grew = other.returns && !std::mem::replace(&mut self.returns, true);
        for (guard, tokens) in &other.guards {
            let index = self.guards.iter().position(|(known, _)| known == guard).unwrap_or_else(|| {
                self.guards.push((*guard, TokenSet::default()));
                self.guards.len() - 1
            });
            grew |= self.guards[index].1.add(tokens);
        }
        grew
    }
}

/// The guards that a decision may run in advance.
pub struct Hoisted<'a> {
    grammar: &'a Grammar,
    /// Empty in a grammar without guards.
    ahead: IdVec<StateId, Ahead>,
    sight: Sight,
}

impl<'a> Hoisted<'a> {
    pub fn new(grammar: &'a Grammar, flat: &Flat, sets: &Sets) -> Self {
        let mut hoisted = Self { grammar, ahead: IdVec::default(), sight: Sight::new(grammar, flat, sets) };
        if flat.states.values().flatten().any(Edge::is_guard) {
            hoisted.ahead = flat.states.map(|_| Ahead::default());
            graph::fixpoint(&sets.silent_successors, |state| {
                let ahead =
                    flat.states[state].iter().map(|edge| hoisted.of_edge(flat, sets, edge)).collect_vec();
                ahead.iter().fold(false, |grew, ahead| hoisted.ahead[state].add(ahead) | grew)
            });
        }
        hoisted
    }

    /// The next tokens for which a hook's predicate may stand before an edge of `fork` consumes anything.
    pub fn predicate_tokens(&self, flat: &Flat, sets: &Sets, fork: &Fork, edge: &Edge) -> TokenSet {
        self.sight.of(self.grammar, flat, sets, fork, edge)
    }

    /// Those, and the tokens for which a guard that reads `state` does.
    pub fn state_tokens(&self, flat: &Flat, sets: &Sets, fork: &Fork, edge: &Edge) -> TokenSet {
        let mut all = self.predicate_tokens(flat, sets, fork, edge);
        for (guard, tokens) in &self.of_edge(flat, sets, edge).guards {
            self.grammar.guard_reads_state(*guard).then(|| all.add(tokens));
        }
        all
    }

    /// The guards that read `state` and that `fork` may run.
    pub fn state_guards(&self, fork: &Fork) -> Vec<AlternativeId> {
        let guards = if self.ahead.is_empty() { &[][..] } else { &self.ahead[fork.state].guards };
        guards
            .iter()
            .map(|&(guard, _)| guard)
            .filter(|&guard| self.grammar.guard_reads_state(guard))
            .collect_vec()
    }

    pub fn of_edge(&self, flat: &Flat, sets: &Sets, edge: &Edge) -> Ahead {
        let mut ahead = Ahead::default();
        let reaches_target = match edge.step {
            _ if self.ahead.is_empty() => false,
            Step::Token => false,
            Step::Return => return Ahead { guards: Vec::new(), returns: true },
            Step::Call(_) if edge.acts_before_callee => false,
            Step::Call(callee) => {
                ahead.guards.clone_from(&self.ahead[StateId(callee)].guards);
                self.ahead[StateId(callee)].returns
            }
            Step::Guard(guard) | Step::Unless(guard) => {
                let mut start = sets.of_edge(flat, edge);
                start.first.add(&start.returns);
                ahead.guards.push((AlternativeId(guard), start.first));
                true
            }
            Step::Pass | Step::End | Step::Raise(_) | Step::Clear(_) | Step::Count(_) => true,
        };
        if reaches_target && !edge.acts_before_target {
            ahead.add(&self.ahead[edge.target]);
        }
        for (_, tokens) in ahead.guards.iter_mut() {
            *tokens = edge.admitted(tokens);
        }
        ahead
    }
}
