//! Turns each fork into a [`Decision`], and shares out the budget for automata.

use model::budget::Budget;
use model::decision::{AutomatonId, Choice, Conflict, ConflictKind, Decision, Decisions, Prediction};
use model::grammar::{AlternativeId, Grammar, TokenSet};
use model::lists::CollectVec;
use model::machine::Machine;
use model::ordered::{Map, Set, Sort};
use parsegen_runtime::__private::predict::{Flags, Network, Step, Stepper};

use super::automaton;
use super::claims::{Claims, Contender, Race};
use super::explore::{Exploration, Explorer, Known, Witness};
use super::flat::{Edge, Flat, Fork, StateId};
use super::guards::Hoisted;
use super::included::ClosedByGuards;
use super::sets::{Sets, callers_state};

/// The steps for all automata, and the most for those of one fork. A step takes a few microseconds unoptimized.
const TOTAL_STEPS: usize = 200_000;
const FORK_STEPS: usize = 40_000;

/// Under `linear` an automaton is the only way, so it is worth this many times as much.
const LINEAR_FACTOR: usize = 20;

#[derive(Default)]
pub struct Chosen {
    pub decisions: Decisions,
    pub conflicts: Vec<Conflict>,
    /// The states that prediction needs beyond those of the network, from which they are numbered on.
    pub races: Vec<Vec<Edge>>,
}

pub struct Chooser<'a> {
    pub grammar: &'a Grammar,
    pub flat: &'a Flat<'a>,
    pub sets: &'a Sets,
    pub hoisted: &'a Hoisted<'a>,
    pub closed_by_guards: ClosedByGuards,
    pub stepper: Stepper<'a>,
    claims: &'a Claims<'a>,
    /// The tokens with which an operator starts that `#[nonassoc]` may have banned.
    bannable: TokenSet,
    chosen: Chosen,
    /// The steps that are left for the current fork.
    budget: Budget,
    automata: Map<Vec<u8>, AutomatonId>,
}

/// Tokens, and the edges that they all open.
type Group = (TokenSet, Vec<usize>);

impl<'a> Chooser<'a> {
    pub fn new(
        grammar: &'a Grammar,
        flat: &'a Flat,
        sets: &'a Sets,
        (hoisted, closed_by_guards): (&'a Hoisted, ClosedByGuards),
        claims: &'a Claims,
        network: Network<'a>,
    ) -> Self {
        let mut bannable = TokenSet::default();
        for edge in flat.states.values().flatten().filter(|edge| matches!(edge.step, Step::Clear(_))) {
            bannable.add(&sets.of_edge(flat, edge).first);
        }
        let (stepper, chosen, automata) = (Stepper::new(network), Chosen::default(), Map::new());
        Self {
            grammar,
            flat,
            sets,
            hoisted,
            closed_by_guards,
            stepper,
            claims,
            bannable,
            chosen,
            budget: Budget(0),
            automata,
        }
    }

    pub fn choose_all(mut self, machine: &Machine) -> Chosen {
        for (id, function) in machine.functions.iter() {
            for state in function.states.ids().filter(|&state| function.is_decision(state)) {
                self.chosen
                    .decisions
                    .by_state
                    .insert((id, state), vec![Decision(Vec::new()); function.floors]);
            }
        }
        let flat = self.flat;
        let groups = flat.forks.iter().map(|fork| groups(flat, fork)).collect_vec();
        let is_contested = |groups: &[Group]| groups.iter().any(|(_, edges)| edges.len() > 1);
        let mut contested = groups.iter().filter(|groups| is_contested(groups)).count();
        let factor = if self.grammar.options.linear { LINEAR_FACTOR } else { 1 };
        let mut total = TOTAL_STEPS * factor;
        for (fork, groups) in flat.forks.iter().zip(groups) {
            // Most forks need far less than their share, so each may take several.
            let allowance = (4 * total / contested.max(4)).min(FORK_STEPS * factor);
            contested -= usize::from(is_contested(&groups));
            self.budget = Budget(allowance);
            let decision = self.choose(fork, groups);
            total -= allowance - self.budget.0;
            self.chosen.decisions.by_state.entry((fork.function, fork.original)).or_default()[fork.floor] =
                decision;
        }
        self.chosen
    }

    fn choose(&mut self, fork: &Fork, groups: Vec<Group>) -> Decision {
        let mut choices = Vec::new();
        for (tokens, edges) in groups {
            if let [edge] = edges[..] {
                choices.push((tokens, Choice::Edge(edge)));
                continue;
            }
            let (tokens, predicted) = self.choose_by_predicates(fork, &edges, &tokens);
            choices.extend(predicted);
            let guarded = TokenSet::union(self.leading_guards(fork, &edges).iter().map(|(_, some)| some));
            for token in guarded.intersection(&tokens).iter() {
                choices.extend(
                    self.choose_by_guards(fork, &edges, token).map(|choice| (TokenSet::of(token), choice)),
                );
            }
            choices.extend(self.look_ahead(fork, &edges, &tokens.without(&guarded), &[], &[]));
        }
        merged(choices)
    }

    /// Splits `tokens` into those before which no hook's predicate can come, and the rest, which prediction decides.
    fn choose_by_predicates(
        &mut self,
        fork: &Fork,
        edges: &[usize],
        tokens: &TokenSet,
    ) -> (TokenSet, Option<(TokenSet, Choice)>) {
        let (flat, sets) = (self.flat, self.sets);
        let seen =
            |&edge: &usize| self.hoisted.predicate_tokens(flat, sets, fork, &flat.states[fork.state][edge]);
        let predicted = TokenSet::union(edges.iter().map(seen)).intersection(tokens);
        if predicted.is_empty() {
            return (tokens.clone(), None);
        }
        self.chosen.conflicts.push(Conflict {
            function: fork.function,
            state: fork.original,
            floor: fork.floor,
            edges: edges.to_vec(),
            tokens: predicted.clone(),
            example: predicted.iter().take(1).collect_vec(),
            kind: ConflictKind::Adaptive,
            unranked: Vec::new(),
            is_murky: false,
            is_reordered: false,
        });
        (tokens.without(&predicted), Some((predicted, Choice::Adaptive(Prediction::default()))))
    }

    /// Chooses among `edges` on each of `tokens`, after the guards of `known` and without those that are `pending`.
    pub fn look_ahead(
        &mut self,
        fork: &Fork,
        edges: &[usize],
        tokens: &TokenSet,
        known: &Known,
        pending: &[AlternativeId],
    ) -> Vec<(TokenSet, Choice)> {
        let mut choices = Vec::new();
        let races = self.claims.races((self.flat, self.sets, &mut self.stepper), fork, edges, tokens);
        for (tokens, race) in races.into_iter().filter(|(tokens, _)| !tokens.is_empty()) {
            let contenders = race.contenders(fork);
            let mut found = Explorer {
                stepper: &mut self.stepper,
                sets: self.sets,
                fork,
                callers: callers_state(self.flat, fork.instance),
                grammar: self.grammar,
                contenders: &contenders,
                known,
                runs_first_guards: pending.is_empty(),
                budget: &mut self.budget,
            }
            .explore(&tokens);
            // The winner of an overlap may be out for a reason that only the running parser knows.
            let is_doubtful = |witness: &Witness| {
                !pending.is_empty() || found.meets_count || self.bannable.contains(witness.input[0])
            };
            if let Some((witness, _)) = found.overlaps.iter().find(|(witness, _)| is_doubtful(witness)) {
                found.dead_end = Some(witness.clone());
                (found.unsettled, found.settled) = (tokens, Vec::new());
                // With different counts the two may have no input in common.
                found.overlaps.retain(|_| !found.meets_count);
            }
            let automaton = self.adopt(fork, &race, &found);
            choices
                .extend(found.settled.iter().map(|&(token, edge)| (TokenSet::of(token), Choice::Edge(edge))));
            match automaton {
                Method::None => {}
                Method::Automaton(id) => choices.push((found.unsettled, Choice::Automaton(id))),
                Method::Adaptive => {
                    let guards =
                        pending.iter().copied().filter(|&guard| self.grammar.guard_reads_state(guard));
                    let guards = Set::from_iter(guards).to_vec();
                    let race = self.race_state(fork, &contenders);
                    choices.push((found.unsettled, Choice::Adaptive(Prediction { guards, race })));
                }
            }
        }
        choices
    }

    /// The method for the tokens that an exploration has left unsettled. Notes its conflicts.
    fn adopt(&mut self, fork: &Fork, race: &Race, found: &Exploration) -> Method {
        let conflict = |witness: &Witness, kind, unranked| Conflict {
            function: fork.function,
            state: fork.original,
            floor: fork.floor,
            edges: witness
                .edges
                .into_iter()
                .chain(race.edges().filter(|edge| !witness.edges.contains(edge)))
                .collect_vec(),
            tokens: found.unsettled.iter().chain(found.overlaps.iter().map(|(it, _)| it.input[0])).collect(),
            example: witness.input.clone(),
            kind,
            unranked,
            is_murky: race.is_murky(),
            is_reordered: !race.contenders(fork).is_sorted_by_key(|contender| contender.edge),
        };
        let unsettled =
            found.overlaps.iter().find(|(_, [winner, loser])| !race.settles(fork, *winner, *loser));
        if let Some((witness, _)) = unsettled.or(found.overlaps.first()) {
            let unranked = unsettled.map(|_| race.unranked(fork)).unwrap_or_default();
            self.chosen.conflicts.push(conflict(witness, ConflictKind::Overlap, unranked));
        }
        if found.dead_end.is_none() && found.rows.len() == 1 {
            return Method::None;
        }
        let compiled =
            found.dead_end.is_none().then(|| automaton::compile(&found.rows, self.grammar.tokens.len()));
        if let Some(automaton) = compiled.flatten() {
            let cycle = found.cycle.iter().map(|witness| conflict(witness, ConflictKind::Cyclic, Vec::new()));
            self.chosen.conflicts.extend(cycle);
            let automata = &mut self.chosen.decisions.automata;
            let id = self.automata.entry(automaton.table.clone()).or_insert_with(|| automata.push(automaton));
            return Method::Automaton(*id);
        }
        let edges = race.edges().collect_vec();
        let too_large =
            Witness { edges: [edges[0], edges[1]], input: found.unsettled.iter().take(1).collect_vec() };
        let witness = found.dead_end.as_ref().unwrap_or(&too_large);
        self.chosen.conflicts.push(conflict(witness, ConflictKind::Adaptive, race.unranked(fork)));
        Method::Adaptive
    }

    /// A state with an edge for each of `contenders`, unless the fork's own will do.
    fn race_state(&mut self, fork: &Fork, contenders: &[Contender]) -> Option<(u32, Vec<usize>)> {
        let edges = contenders.iter().map(|contender| contender.edge).collect_vec();
        if edges.is_sorted() {
            return None;
        }
        let mut add = |network_edges| {
            self.chosen.races.push(network_edges);
            (self.flat.states.len() + self.chosen.races.len() - 1) as u32
        };
        let mut network_edges = Vec::new();
        for &Contender { edge, flags } in contenders {
            let outgoing = self.flat.states[fork.state][edge].clone();
            let is_whole = flags == Flags::NONE;
            network_edges.push(if is_whole {
                outgoing
            } else {
                Edge::new(None, Step::Raise(flags), StateId(add(vec![outgoing])))
            });
        }
        Some((add(network_edges), edges))
    }
}

enum Method {
    None,
    Automaton(AutomatonId),
    Adaptive,
}

/// Splits the tokens by the edges that they open.
fn groups(flat: &Flat, fork: &Fork) -> Vec<Group> {
    let opens =
        flat.states[fork.state].iter().map(|outgoing| outgoing.admitted(&flat.all_tokens)).collect_vec();
    let contested = TokenSet::repeated(&opens);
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
    alone.into_iter().filter(|(tokens, _)| !tokens.is_empty()).chain(shared).collect_vec()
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
    Decision(edges.into_iter().map(|(edge, tokens)| (tokens, Choice::Edge(edge))).chain(others).collect_vec())
}
