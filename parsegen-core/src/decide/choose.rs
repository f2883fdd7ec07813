//! Turns each fork into a [`Decision`], and shares out the budget for automata.

use parsegen_runtime::__private::predict::{Network, Stepper};

use super::explore::{Exploration, Explorer, Known, Witness};
use super::flat::{Flat, Fork};
use super::guards::{Hoisted, Veto};
use super::sets::{Sets, callers_node};
use super::{AutomatonId, Choice, Conflict, ConflictKind, Decision, Decisions, automaton};
use crate::grammar::{AlternativeId, Grammar, TokenSet};
use crate::machine::Machine;
use crate::ordered::{Map, Sort};

/// The steps for all automata, and the most for those of one fork. A step takes a few microseconds unoptimized.
const TOTAL_STEPS: u64 = 200_000;
pub const FORK_STEPS: u64 = 40_000;

/// Under `linear` an automaton is the only way, so it is worth this many times as much.
const LINEAR_FACTOR: u64 = 20;

#[derive(Default)]
pub struct Chosen {
    pub decisions: Decisions,
    pub conflicts: Vec<Conflict>,
    pub late_guards: Vec<(AlternativeId, Conflict)>,
    pub vetoes: Vec<Veto>,
}

pub struct Chooser<'a> {
    pub grammar: &'a Grammar,
    pub flat: &'a Flat<'a>,
    pub sets: &'a Sets,
    pub hoisted: &'a Hoisted,
    pub stepper: Stepper<'a>,
    pub chosen: Chosen,
    /// The steps that are left for the current fork.
    pub budget: u64,
    automata: Map<Vec<u8>, AutomatonId>,
}

/// Tokens, and the edges that they all open.
type Group = (TokenSet, Vec<usize>);

impl<'a> Chooser<'a> {
    pub fn new(
        grammar: &'a Grammar,
        flat: &'a Flat,
        sets: &'a Sets,
        hoisted: &'a Hoisted,
        network: Network<'a>,
    ) -> Self {
        let (stepper, chosen) = (Stepper::new(network), Chosen::default());
        Self { grammar, flat, sets, hoisted, stepper, chosen, budget: 0, automata: Map::new() }
    }

    pub fn choose_all(mut self, machine: &Machine) -> Chosen {
        for (id, function) in machine.functions.iter() {
            for (state, _) in function.states.iter().filter(|(_, state)| state.edges.len() > 1) {
                self.chosen
                    .decisions
                    .by_state
                    .insert((id, state), vec![Decision(Vec::new()); function.floors]);
            }
        }
        let flat = self.flat;
        let groups = Vec::from_iter(flat.forks.iter().map(|fork| groups(flat, fork)));
        let is_contested = |groups: &[Group]| groups.iter().any(|(_, edges)| edges.len() > 1);
        let mut contested = groups.iter().filter(|groups| is_contested(groups)).count() as u64;
        let factor = if self.grammar.options.linear { LINEAR_FACTOR } else { 1 };
        let mut total = TOTAL_STEPS * factor;
        for (fork, groups) in flat.forks.iter().zip(groups) {
            // Most forks need far less than their share, so each may take several.
            let allowance = (4 * total / contested.max(4)).min(FORK_STEPS * factor);
            contested -= u64::from(is_contested(&groups));
            self.budget = allowance;
            let decision = self.choose(fork, groups);
            total -= allowance - self.budget;
            self.chosen.decisions.by_state.entry((fork.function, fork.state)).or_default()[fork.floor] =
                decision;
        }
        self.chosen
    }

    fn choose(&mut self, fork: &Fork, groups: Vec<Group>) -> Decision {
        let mut choices = Vec::new();
        for (tokens, edges) in groups {
            let guarded = self.guarded_tokens(fork, &edges).intersection(&tokens);
            for token in guarded.iter() {
                choices.extend(
                    self.choose_by_guards(fork, &edges, token).map(|choice| (TokenSet::of(token), choice)),
                );
            }
            match (tokens.without(&guarded), &edges[..]) {
                (tokens, _) if tokens.is_empty() => {}
                (tokens, &[edge]) => choices.push((tokens, Choice::Edge(edge))),
                (tokens, _) => {
                    let found = self.explorer(fork, &edges, &[]).explore(&tokens);
                    choices.extend(self.adopt(fork, &edges, &[], found));
                }
            }
        }
        merged(choices)
    }

    pub fn explorer<'b>(
        &'b mut self,
        fork: &'b Fork,
        edges: &'b [usize],
        known: &'b Known,
    ) -> Explorer<'b, 'a> {
        let (callers, sets) = (callers_node(self.flat, fork.instance), self.sets);
        Explorer { stepper: &mut self.stepper, sets, fork, callers, edges, known, budget: &mut self.budget }
    }

    /// The choices that an exploration allows. Notes its conflicts.
    pub fn adopt(
        &mut self,
        fork: &Fork,
        edges: &[usize],
        known: &Known,
        found: Exploration,
    ) -> Vec<(TokenSet, Choice)> {
        let conflict = |witness: &Witness, kind, is_settled| Conflict {
            function: fork.function,
            state: fork.state,
            floor: fork.floor,
            edges: witness
                .edges
                .iter()
                .chain(edges.iter().filter(|edge| !witness.edges.contains(edge)))
                .copied()
                .collect(),
            tokens: found.unsettled.iter().chain(witness.input.first().copied()).collect(),
            example: witness.input.clone(),
            kind,
            is_settled,
        };
        if let Some((guard, witness)) = self.late_guard(fork, edges, known, &found) {
            self.chosen.late_guards.push((guard, conflict(witness, ConflictKind::Overlap, false)));
        }
        if let Some((witness, _)) = found.overlaps.iter().find(|(_, is_settled)| !is_settled) {
            self.chosen.conflicts.push(conflict(witness, ConflictKind::Overlap, false));
        }

        let mut choices = Vec::from_iter(
            found.settled.iter().map(|&(token, edge)| (TokenSet::of(token), Choice::Edge(edge))),
        );
        if found.dead_end.is_none() && found.rows.len() == 1 {
            return choices;
        }
        let compiled =
            found.dead_end.is_none().then(|| automaton::compile(&found.rows, self.grammar.tokens.len()));
        let choice = if let Some(automaton) = compiled.flatten() {
            self.chosen
                .conflicts
                .extend(found.cycle.iter().map(|witness| conflict(witness, ConflictKind::Cyclic, true)));
            let automata = &mut self.chosen.decisions.automata;
            Choice::Automaton(
                *self.automata.entry(automaton.table.clone()).or_insert_with(|| automata.push(automaton)),
            )
        } else {
            let too_large =
                Witness { edges: [edges[0], edges[1]], input: found.unsettled.iter().take(1).collect() };
            let is_settled = fork.first_wins
                || edges
                    .iter()
                    .all(|&edge| edges.iter().all(|&other| other <= edge || fork.outranks(edge, other)));
            let witness = found.dead_end.as_ref().unwrap_or(&too_large);
            self.chosen.conflicts.push(conflict(witness, ConflictKind::Adaptive, is_settled));
            Choice::Adaptive
        };
        choices.push((found.unsettled, choice));
        choices
    }
}

/// Splits the tokens by the edges that they open.
fn groups(flat: &Flat, fork: &Fork) -> Vec<Group> {
    let opens = Vec::from_iter(flat.nodes[fork.node].iter().map(|arc| arc.admitted(&flat.all_tokens)));
    let (mut seen, mut contested) = (TokenSet::default(), TokenSet::default());
    for open in &opens {
        if seen.overlaps(open) {
            contested.add(&seen.intersection(open));
        }
        seen.add(open);
    }
    let (mut alone, mut shared) = (Vec::new(), Vec::<Group>::new());
    for (edge, open) in opens.into_iter().enumerate() {
        if !open.overlaps(&contested) {
            alone.push((open, vec![edge]));
            continue;
        }
        alone.push((open.without(&contested), vec![edge]));
        let mut new = open.intersection(&contested);
        for index in 0..shared.len() {
            let (tokens, edges) = &mut shared[index];
            if tokens.overlaps(&open) {
                let outside = (tokens.without(&open), edges.clone());
                *tokens = tokens.intersection(&open);
                edges.push(edge);
                new = new.without(tokens);
                shared.extend((!outside.0.is_empty()).then_some(outside));
            }
        }
        shared.extend((!new.is_empty()).then(|| (new, vec![edge])));
    }
    // The cheapest first, in case the budget runs out.
    shared.order_by(|(tokens, edges)| tokens.len() * edges.len());
    alone.into_iter().filter(|(tokens, _)| !tokens.is_empty()).chain(shared).collect()
}

/// One entry for each choice, plain edges first and in order.
fn merged(choices: Vec<(TokenSet, Choice)>) -> Decision {
    let (mut edges, mut others) = (Map::<usize, TokenSet>::new(), Vec::<(TokenSet, Choice)>::new());
    for (tokens, choice) in choices {
        if let Choice::Edge(edge) = choice {
            edges.entry(edge).or_default().add(&tokens);
        } else if let Some((all, _)) = others.iter_mut().find(|(_, other)| *other == choice) {
            all.add(&tokens);
        } else {
            others.push((tokens, choice));
        }
    }
    Decision(edges.into_iter().map(|(edge, tokens)| (tokens, Choice::Edge(edge))).chain(others).collect())
}
