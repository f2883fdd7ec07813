//! Which guards a decision runs.
//!
//! A decision runs the guards that stand before its first token, in called functions too, unless an action comes
//! first. One that fails closes its alternative, and lookahead chooses among what is left. Lookahead runs all other
//! guards itself, unless they read `state`. Those count as holding, and `ambiguity` reports where that matters.

use model::grammar::{AlternativeId, Grammar, TokenSet};
use model::graph;
use model::id::IdVec;
use parsegen_runtime::__private::predict::Step;

use super::flat::{Arc, Flat, Fork, NodeId};
use super::sets::Sets;

/// What can be reached from some point before any token or action.
#[derive(Clone, Debug, Default)]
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
    ahead: IdVec<NodeId, Ahead>,
}

impl<'a> Hoisted<'a> {
    pub fn new(grammar: &'a Grammar, flat: &Flat, sets: &Sets) -> Self {
        let mut hoisted = Self { grammar, ahead: IdVec::default() };
        if flat.nodes.values().flatten().any(Arc::is_guard) {
            hoisted.ahead = flat.nodes.map(|_| Ahead::default());
            graph::fixpoint(&sets.silent_successors, |node| {
                let ahead =
                    Vec::from_iter(flat.nodes[node].iter().map(|arc| hoisted.of_arc(flat, sets, arc)));
                ahead.iter().fold(false, |grew, ahead| hoisted.ahead[node].add(ahead) | grew)
            });
        }
        hoisted
    }

    /// The next tokens for which a guard that reads `state` stands before `arc` consumes anything.
    pub fn state_tokens(&self, flat: &Flat, sets: &Sets, arc: &Arc) -> TokenSet {
        let mut all = TokenSet::default();
        for (guard, tokens) in &self.of_arc(flat, sets, arc).guards {
            self.grammar.guard_reads_state(*guard).then(|| all.add(tokens));
        }
        all
    }

    /// The guards that read `state` and that `fork` may run.
    pub fn state_guards(&self, fork: &Fork) -> Vec<AlternativeId> {
        let guards = if self.ahead.is_empty() { &[][..] } else { &self.ahead[fork.node].guards };
        guards
            .iter()
            .map(|&(guard, _)| guard)
            .filter(|&guard| self.grammar.guard_reads_state(guard))
            .collect()
    }

    pub fn of_arc(&self, flat: &Flat, sets: &Sets, arc: &Arc) -> Ahead {
        let mut ahead = Ahead::default();
        let reaches_target = match arc.step {
            _ if self.ahead.is_empty() => false,
            Step::Token => false,
            Step::Return => return Ahead { guards: Vec::new(), returns: true },
            Step::Call(_) if arc.acts_before_callee => false,
            Step::Call(callee) => {
                ahead.guards.clone_from(&self.ahead[NodeId(callee)].guards);
                self.ahead[NodeId(callee)].returns
            }
            Step::Guard(guard) | Step::Unless(guard) => {
                let mut start = sets.of_arc(flat, arc);
                start.first.add(&start.returns);
                ahead.guards.push((AlternativeId(guard), start.first));
                true
            }
            Step::Pass | Step::End | Step::Raise(_) | Step::Clear(_) => true,
        };
        if reaches_target && !arc.acts_before_target {
            ahead.add(&self.ahead[arc.target]);
        }
        ahead.guards.iter_mut().for_each(|(_, tokens)| *tokens = arc.admitted(tokens));
        ahead
    }
}
