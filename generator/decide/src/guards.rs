//! Decisions that guards take part in.
//!
//! A decision runs the guards that stand before its first token, in called functions too, unless an action comes
//! first. One that fails closes its alternative, and lookahead chooses among what is left. Lookahead runs all other
//! guards itself, unless they read `state`. Those count as holding, and `ambiguity` reports where that matters.

use model::decision::Choice;
use model::grammar::{AlternativeId, Grammar, TokenId, TokenSet};
use model::graph;
use model::id::IdVec;
use model::ordered::Set;
use parsegen_runtime::__private::predict::{Flags, Stacks, Step};

use super::choose::Chooser;
use super::explore::Known;
use super::flat::{Arc, Flat, Fork, NodeId};
use super::sets::Sets;

/// Up to this many guards before one token get a branch for every combination of outcomes. With more, lookahead
/// takes over from the first that holds.
const MAX_COMBINED_GUARDS: usize = 4;

/// What can be reached from some point before any token or action.
#[derive(Clone, Debug, Default)]
struct Ahead {
    /// Each guard, with the next tokens for which it matters.
    guards: Vec<(AlternativeId, TokenSet)>,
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

    fn of_arc(&self, flat: &Flat, sets: &Sets, arc: &Arc) -> Ahead {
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

/// One token of a fork, and the guards that may be run for it.
struct Question<'a> {
    fork: &'a Fork<'a>,
    edges: &'a [usize],
    token: TokenId,
    guards: Set<AlternativeId>,
}

/// An edge that the guards run so far leave open.
struct Candidate {
    edge: usize,
    /// Whether it meets a guard that held.
    is_favoured: bool,
    /// The guards on it that have not been run.
    pending: Vec<AlternativeId>,
}

impl Chooser<'_> {
    /// Each guard that stands before one of `edges`, with the tokens for which it does.
    pub fn leading_guards(&self, fork: &Fork, edges: &[usize]) -> Vec<(AlternativeId, TokenSet)> {
        let ahead =
            |&edge: &usize| self.hoisted.of_arc(self.flat, self.sets, &self.flat.nodes[fork.node][edge]);
        edges.iter().flat_map(|edge| ahead(edge).guards).collect()
    }

    pub fn choose_by_guards(&mut self, fork: &Fork, edges: &[usize], token: TokenId) -> Option<Choice> {
        let guards =
            self.leading_guards(fork, edges).into_iter().filter(|(_, tokens)| tokens.contains(token));
        self.branch(&Question { fork, edges, token, guards: guards.map(|(guard, _)| guard).collect() }, &[])
    }

    /// The choice once the guards of `known` have run.
    fn branch(&mut self, question: &Question, known: &Known) -> Option<Choice> {
        let may_branch = question.guards.len() <= MAX_COMBINED_GUARDS || known.is_empty();
        let (mut known, mut guards) = (known.to_vec(), Vec::new());
        let otherwise = loop {
            let candidates = self.candidates(question, &known);
            let pending =
                Vec::from_iter(candidates.iter().flat_map(|candidate| candidate.pending.iter().copied()));
            let edges = Vec::from_iter(candidates.iter().map(|candidate| candidate.edge));
            let guard = match (&edges[..], pending.first()) {
                ([], _) => break None,
                (&[edge], _) => break Some(Choice::Edge(edge)),
                (_, Some(&guard)) if may_branch => guard,
                _ => {
                    let found = self.look_ahead(
                        question.fork,
                        &edges,
                        &TokenSet::of(question.token),
                        &known,
                        &pending,
                    );
                    break found.into_iter().find(|(tokens, _)| !tokens.is_empty()).map(|(_, choice)| choice);
                }
            };
            let held = self.branch(question, &[&known[..], &[(guard, true)]].concat());
            guards.extend(held.map(|choice| (guard, choice)));
            known.push((guard, false));
        };
        if guards.is_empty() {
            otherwise
        } else {
            Some(Choice::Guarded { guards, otherwise: otherwise.map(Box::new) })
        }
    }

    fn candidates(&mut self, question: &Question, known: &Known) -> Vec<Candidate> {
        let all_hold = known.iter().all(|&(guard, held)| held || !self.grammar.guard_reads_state(guard));
        let mut candidates: Vec<Candidate> = Vec::new();
        for &edge in question.edges {
            let closed = self.closed_by_guards.get(&(question.fork.node, edge));
            let is_included = all_hold
                && closed.is_some_and(|tokens| tokens.contains(question.token))
                && candidates.iter().all(|earlier| earlier.pending.is_empty())
                && candidates.iter().any(|earlier| earlier.is_favoured);
            candidates.extend(self.candidate(question, edge, known).filter(|_| !is_included));
        }
        candidates
    }

    fn candidate(&mut self, question: &Question, edge: usize, known: &Known) -> Option<Candidate> {
        self.stepper.set_work_limit(u64::MAX);
        let mut candidate = Candidate { edge, is_favoured: false, pending: Vec::new() };
        let next = (question.token.kind(), Flags::NONE);
        let advanced = self.stepper.step_by(question.fork.node.0, edge, next, &mut |guard| {
            let guard = Some(AlternativeId(guard)).filter(|guard| question.guards.contains(guard))?;
            let outcome = known.iter().find(|(known, _)| *known == guard).map(|&(_, held)| held);
            candidate.is_favoured |= outcome == Some(true);
            candidate.pending.extend(outcome.is_none().then_some(guard));
            outcome
        });
        (advanced.returns() || advanced.stacks != Stacks::NONE).then_some(candidate)
    }
}
