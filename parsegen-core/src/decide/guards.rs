//! Decisions that guards take part in.
//!
//! A decision runs the guards that stand before its first token, in called functions too, unless an action comes
//! first. A guard that fails closes its alternative. One that holds beats the later guards, and beats unguarded
//! edges unless an automaton can tell them apart by the input. Every other guard counts as holding, which is
//! exact unless it is all that separates two edges: that is reported.

use parsegen_runtime::__private::predict::{Stacks, Step};

use super::Choice;
use super::choose::{Chooser, FORK_STEPS};
use super::explore::{Exploration, Known, Witness};
use super::flat::{Arc, Flat, Fork, NodeId};
use super::sets::Sets;
use crate::grammar::{AlternativeId, TokenId, TokenSet};
use crate::graph;
use crate::id::IdVec;

/// How many times the guards of one token may branch, as nested guards can double it. After that they are late.
const MAX_BRANCHES: usize = 512;

/// How many of an exploration's overlaps are tried for a late guard.
const MAX_WITNESSES: usize = 16;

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
pub struct Hoisted {
    /// Empty in a grammar without guards.
    ahead: IdVec<NodeId, Ahead>,
}

impl Hoisted {
    pub fn new(flat: &Flat, sets: &Sets) -> Self {
        let mut hoisted = Self { ahead: IdVec::default() };
        if flat.nodes.values().flatten().any(|arc| matches!(arc.step, Step::Guard(_))) {
            hoisted.ahead = flat.nodes.map(|_| Ahead::default());
            graph::fixpoint(&sets.silent_successors, |node| {
                let ahead =
                    Vec::from_iter(flat.nodes[node].iter().map(|arc| hoisted.of_arc(flat, sets, arc)));
                ahead.iter().fold(false, |grew, ahead| hoisted.ahead[node].add(ahead) | grew)
            });
        }
        hoisted
    }

    /// The next tokens for which a guard stands before `arc` consumes anything.
    pub fn tokens(&self, flat: &Flat, sets: &Sets, arc: &Arc) -> TokenSet {
        let mut all = TokenSet::default();
        self.of_arc(flat, sets, arc).guards.iter().for_each(|(_, tokens)| _ = all.add(tokens));
        all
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
            Step::Guard(guard) => {
                let mut start = sets.of_arc(flat, arc);
                start.first.add(&start.returns);
                ahead.guards.push((AlternativeId(guard), start.first));
                true
            }
            Step::Pass | Step::End | Step::Unless(_) => true,
        };
        if reaches_target && !arc.acts_before_target {
            ahead.add(&self.ahead[arc.target]);
        }
        ahead.guards.iter_mut().for_each(|(_, tokens)| *tokens = arc.admitted(tokens));
        ahead
    }
}

/// An edge that the parser does not take on a token when a guard holds. The stepper must not take it either.
pub struct Veto {
    node: NodeId,
    edge: usize,
    token: TokenId,
    guard: AlternativeId,
}

/// Puts a node in front of each vetoed edge.
pub fn install_vetoes(flat: &mut Flat, vetoes: &[Veto]) {
    for &Veto { node, edge, token, guard } in vetoes {
        let arc = flat.nodes[node][edge].clone();
        let (open, vetoed) = (arc.admitted(&flat.all_tokens), TokenSet::of(token));
        let behind = flat.nodes.push(vec![arc]);
        let gate = flat.nodes.push(vec![
            Arc::new(Some(open.without(&vetoed)), Step::Pass, behind),
            Arc::new(Some(vetoed), Step::Unless(guard.0), behind),
        ]);
        flat.nodes[node][edge] = Arc::new(Some(open), Step::Pass, gate);
    }
}

/// One token of a fork, and the guards that may be run for it.
struct Question<'a> {
    fork: &'a Fork<'a>,
    token: TokenId,
    guards: Vec<AlternativeId>,
    branches: usize,
}

/// An edge that the guards run so far leave open.
struct Candidate {
    edge: usize,
    /// Whether it is open even if all the other guards fail.
    is_certain: bool,
    /// Whether it passes a guard that held.
    is_favoured: bool,
    /// The first guard on it that has not been run.
    pending: Option<AlternativeId>,
}

impl Chooser<'_> {
    /// The tokens for which guards must run to choose among `edges`, or to take the only one.
    pub fn guarded_tokens(&self, fork: &Fork, edges: &[usize]) -> TokenSet {
        let mut tokens = TokenSet::default();
        for arc in edges.iter().map(|&edge| &self.flat.nodes[fork.node][edge]) {
            if edges.len() > 1 || matches!(arc.step, Step::Guard(_)) {
                tokens.add(&self.hoisted.tokens(self.flat, self.sets, arc));
            }
        }
        tokens
    }

    pub fn choose_by_guards(&mut self, fork: &Fork, edges: &[usize], token: TokenId) -> Option<Choice> {
        let ahead = |&edge: &usize| {
            self.hoisted.of_arc(self.flat, self.sets, &self.flat.nodes[fork.node][edge]).guards
        };
        let guards = edges.iter().flat_map(ahead).filter(|(_, tokens)| tokens.contains(token));
        let mut question =
            Question { fork, token, guards: guards.map(|(guard, _)| guard).collect(), branches: 0 };
        self.branch(&mut question, edges, &[])
    }

    /// The choice among `edges` once the guards of `known` have run.
    fn branch(&mut self, question: &mut Question, edges: &[usize], known: &Known) -> Option<Choice> {
        let (mut known, mut guards) = (known.to_vec(), Vec::new());
        let otherwise = loop {
            let candidates =
                Vec::from_iter(edges.iter().filter_map(|&edge| self.candidate(question, edge, &known)));
            let Some(guard) = self.next_guard(question, &candidates) else {
                break self.conclude(question, &candidates, &known);
            };
            question.branches += 1;
            let held = self.branch(question, edges, &[&known[..], &[(guard, true)]].concat());
            guards.extend(held.map(|choice| (guard, choice)));
            known.push((guard, false));
        };
        if guards.is_empty() {
            otherwise
        } else {
            Some(Choice::Guarded { guards, otherwise: otherwise.map(Box::new) })
        }
    }

    fn candidate(&mut self, question: &Question, edge: usize, known: &Known) -> Option<Candidate> {
        self.stepper.set_work_limit(u64::MAX);
        let (mut is_favoured, mut pending) = (false, None);
        let mut is_open = |others: Option<bool>| {
            let advanced =
                self.stepper.step_by(question.fork.node.0, edge, question.token.kind(), &mut |guard| {
                    let guard = Some(AlternativeId(guard)).filter(|guard| question.guards.contains(guard))?;
                    let outcome = known.iter().find(|(known, _)| *known == guard).map(|&(_, held)| held);
                    is_favoured |= outcome == Some(true);
                    pending = pending.or(outcome.is_none().then_some(guard));
                    outcome.or(others)
                });
            advanced.returns() || advanced.stacks != Stacks::NONE
        };
        let is_certain = is_open(None).then(|| is_open(Some(false)))?;
        Some(Candidate { edge, is_certain, is_favoured, pending })
    }

    fn next_guard(&self, question: &Question, candidates: &[Candidate]) -> Option<AlternativeId> {
        let mut favoured = candidates.iter().filter(|candidate| candidate.is_favoured).peekable();
        if candidates.len() == 1 || question.branches >= MAX_BRANCHES {
            // An edge runs the guards behind it, but not the one that it is.
            let arcs = &self.flat.nodes[question.fork.node];
            let own = |candidate: &Candidate| {
                candidate.pending.filter(|guard| arcs[candidate.edge].step == Step::Guard(guard.0))
            };
            candidates.iter().find_map(own)
        } else if favoured.peek().is_none() {
            candidates.iter().find_map(|candidate| candidate.pending)
        } else {
            favoured.filter(|candidate| !candidate.is_certain).find_map(|candidate| candidate.pending)
        }
    }

    fn conclude(&mut self, question: &Question, candidates: &[Candidate], known: &Known) -> Option<Choice> {
        let Question { fork, token, .. } = *question;
        let edges_where = |test: fn(&Candidate) -> bool| {
            Vec::from_iter(
                candidates.iter().filter(|candidate| test(candidate)).map(|candidate| candidate.edge),
            )
        };
        let favoured = edges_where(|candidate| candidate.is_favoured);
        let contenders = edges_where(|candidate| candidate.is_favoured || candidate.is_certain);
        let mut edges = if favoured.is_empty() { edges_where(|_| true) } else { contenders };
        let mut found = None;
        if !favoured.is_empty() && edges != favoured {
            // This decides what the parser accepts, so it must not depend on what other forks have spent.
            let budget = std::mem::replace(&mut self.budget, FORK_STEPS);
            let attempt = self.explorer(fork, &edges, known).explore(&TokenSet::of(token));
            self.budget = budget;
            let is_too_slow = attempt.cycle.is_some() && self.grammar.options.linear;
            if attempt.dead_end.is_none() && attempt.overlaps.is_empty() && !is_too_slow {
                found = Some(attempt);
            } else {
                edges = favoured;
            }
        }
        if let Some(&(guard, _)) = known.iter().rfind(|(_, held)| *held) {
            let beaten = candidates.iter().filter(|candidate| !edges.contains(&candidate.edge));
            self.chosen.vetoes.extend(beaten.map(|&Candidate { edge, .. }| Veto {
                node: fork.node,
                edge,
                token,
                guard,
            }));
        }
        if edges.len() < 2 {
            return edges.pop().map(Choice::Edge);
        }
        let found = found.unwrap_or_else(|| self.explorer(fork, &edges, known).explore(&TokenSet::of(token)));
        self.adopt(fork, &edges, known, found).pop().map(|(_, choice)| choice)
    }

    /// A guard that the fork cannot run, and whose failure hands an input from one edge to a later one.
    pub fn late_guard<'w>(
        &mut self,
        fork: &Fork,
        edges: &[usize],
        known: &Known,
        found: &'w Exploration,
    ) -> Option<(AlternativeId, &'w Witness)> {
        if self.hoisted.ahead.is_empty() {
            return None;
        }
        self.stepper.set_work_limit(u64::MAX);
        let guards = self.grammar.alternatives.iter().filter(|(_, alternative)| alternative.guard.is_some());
        let guards = Vec::from_iter(guards.map(|(guard, _)| guard));
        let witnesses =
            found.overlaps.iter().map(|(witness, _)| witness).take(MAX_WITNESSES).chain(&found.dead_end);
        witnesses.flat_map(|witness| guards.iter().map(move |&guard| (guard, witness))).find(
            |&(guard, witness)| {
                let survivors = self.explorer(fork, edges, known).survivors(&witness.input, guard);
                !survivors.contains(&witness.edges[0]) && survivors.contains(&witness.edges[1])
            },
        )
    }
}
