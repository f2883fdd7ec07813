//! Makes a choice that branches on the guards before a token, and looks ahead where they leave several edges.

use model::decision::Choice;
use model::grammar::{AlternativeId, TokenId, TokenSet};
use model::lists::CollectVec;
use model::ordered::Set;
use parsegen_runtime::__private::predict::{Flags, Stacks};

use super::choose::Chooser;
use super::explore::Known;
use super::flat::Fork;

/// Up to this many guards before one token get a branch for every combination of outcomes. With more, lookahead
/// takes over from the first that holds.
const MAX_COMBINED_GUARDS: usize = 4;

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
            |&edge: &usize| self.hoisted.of_edge(self.flat, self.sets, &self.flat.states[fork.state][edge]);
        edges.iter().flat_map(|edge| ahead(edge).guards).collect_vec()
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
                candidates.iter().flat_map(|candidate| candidate.pending.iter().copied()).collect_vec();
            let edges = candidates.iter().map(|candidate| candidate.edge).collect_vec();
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
            let closed = self.closed_by_guards.get(&(question.fork.state, edge));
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
        let advanced = self.stepper.step_by(question.fork.state.0, edge, next, &mut |guard| {
            let guard = Some(AlternativeId(guard)).filter(|guard| question.guards.contains(guard))?;
            let outcome = known.iter().find(|(known, _)| *known == guard).map(|&(_, held)| held);
            candidate.is_favoured |= outcome == Some(true);
            candidate.pending.extend(outcome.is_none().then_some(guard));
            outcome
        });
        (advanced.returns() || advanced.stacks != Stacks::NONE).then_some(candidate)
    }
}
