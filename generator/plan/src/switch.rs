//! Merges a state's decisions, one for each floor, into one switch on the next token.

use std::iter::once;
use std::ops::RangeInclusive;

use model::decision::{Choice, Decision};
use model::grammar::{AlternativeId, TokenSet};
use model::lists::CollectVec;
use model::machine::{Edge, Floor, FunctionId, StateId, Step};
use model::plan::{Case, Switch};

pub fn merge(state: (FunctionId, StateId), edges: &[Edge], by_floor: &[Decision], counters: usize) -> Switch {
    let default = default_edge(edges, by_floor);
    let mut reserved = TokenSet::union(edges.iter().map(|edge| &edge.unless));
    let mut runs: Vec<(TokenSet, RangeInclusive<Floor>, &Choice)> = Vec::new();
    for (floor, decision) in by_floor.iter().enumerate() {
        for (tokens, choice) in &decision.0 {
            if default.map(Choice::Edge).as_ref() == Some(choice) {
                reserved.add(tokens);
                continue;
            }
            let mut fresh = tokens.clone();
            let mut longer = Vec::new();
            for (earlier, floors, same) in &mut runs {
                if floors.end() + 1 == floor && *same == choice && earlier.overlaps(tokens) {
                    longer.push((earlier.intersection(tokens), *floors.start()..=floor, choice));
                    fresh = fresh.without(earlier);
                    *earlier = earlier.without(tokens);
                }
            }
            runs.extend(longer.into_iter().chain(once((fresh, floor..=floor, choice))));
            runs.retain(|(tokens, ..)| !tokens.is_empty());
        }
    }
    let case = |(tokens, floors, choice): (_, RangeInclusive<Floor>, &Choice)| {
        let floors = (floors != (0..=by_floor.len() - 1)).then_some(floors);
        let mut case = Case { tokens, floors, choice: choice.clone(), consumes: false };
        case.consumes = edges
            .iter()
            .enumerate()
            .any(|(index, edge)| matches!(edge.step, Step::Token(_)) && may_choose(&case, index, edge));
        case
    };
    let cases = runs.into_iter().map(case).collect_vec();
    Switch { state, cases, counters, default, reserved, run: None }
}

/// The cases that may lead to an edge.
pub fn ways_to<'a>(switch: &'a Switch, index: usize, edge: &'a Edge) -> impl Iterator<Item = &'a Case> {
    switch.cases.iter().filter(move |case| may_choose(case, index, edge))
}

fn may_choose(case: &Case, index: usize, edge: &Edge) -> bool {
    let fits = !matches!(&edge.step, Step::Token(tokens) if !tokens.overlaps(&case.tokens));
    any_outcome(&case.choice, None, &|outcome| match outcome {
        Choice::Edge(chosen) => *chosen == index,
        _ => fits,
    })
}

/// Whether it can lead to an edge without `guard` having held.
pub fn bypasses(case: &Case, guard: AlternativeId, index: usize) -> bool {
    let leads_there = |outcome: &Choice| !matches!(outcome, Choice::Edge(chosen) if *chosen != index);
    any_outcome(&case.choice, Some(guard), &leads_there)
}

/// Tests the choices that guards lead to, but for those behind the guard `except`.
fn any_outcome(choice: &Choice, except: Option<AlternativeId>, test: &impl Fn(&Choice) -> bool) -> bool {
    let Choice::Guarded { guards, otherwise } = choice else { return test(choice) };
    let guarded = guards.iter().filter(|(guard, _)| Some(*guard) != except).map(|(_, inner)| inner);
    guarded.chain(otherwise.as_deref()).any(|inner| any_outcome(inner, except, test))
}

/// Of the edges that do not start with a token, the one with the most tokens: those need not be listed.
fn default_edge(edges: &[Edge], by_floor: &[Decision]) -> Option<usize> {
    let mut counts = vec![0; edges.len()];
    for (tokens, choice) in by_floor.iter().flat_map(|decision| &decision.0) {
        if let Choice::Edge(index) = *choice {
            counts[index] += tokens.len();
        }
    }
    let can_be_default = |&index: &usize| counts[index] > 0 && !matches!(edges[index].step, Step::Token(_));
    (0..edges.len()).filter(can_be_default).max_by_key(|&index| counts[index])
}
