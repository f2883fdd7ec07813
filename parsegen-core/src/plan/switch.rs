//! Merges a state's decisions, one for each floor, into one switch on the next token.

use std::ops::RangeInclusive;

use crate::decide::{Choice, Decision};
use crate::grammar::{AlternativeId, TokenSet};
use crate::machine::{Edge, Floor, FunctionId, StateId, Step};

#[derive(Debug)]
pub struct Switch {
    pub state: (FunctionId, StateId),
    /// No two hold for the same token and floor.
    pub cases: Vec<Case>,
    /// The edge for all other tokens, which checks for itself what it needs. Without one they fail.
    pub default: Option<usize>,
    /// The tokens that must not go where a case leads. Any other that no case has is bound to fail there too.
    pub reserved: TokenSet,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub tokens: TokenSet,
    /// `None` for every floor.
    pub floors: Option<RangeInclusive<Floor>>,
    pub choice: Choice,
    /// Whether the edge that it leads to may consume the token without looking at it again.
    pub consumes: bool,
}

impl Switch {
    pub(super) fn new(state: (FunctionId, StateId), edges: &[Edge], by_floor: &[Decision]) -> Self {
        let default = default_edge(edges, by_floor);
        let mut reserved = TokenSet::default();
        edges.iter().for_each(|edge| _ = reserved.add(&edge.unless));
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
                runs.extend(longer.into_iter().chain([(fresh, floor..=floor, choice)]));
                runs.retain(|(tokens, ..)| !tokens.is_empty());
            }
        }
        let case = |(tokens, floors, choice): (_, RangeInclusive<Floor>, &Choice)| {
            let floors = (floors != (0..=by_floor.len() - 1)).then_some(floors);
            let mut case = Case { tokens, floors, choice: choice.clone(), consumes: false };
            case.consumes = edges
                .iter()
                .enumerate()
                .any(|(index, edge)| matches!(edge.step, Step::Token(_)) && case.may_choose(index, edge));
            case
        };
        Self { state, cases: runs.into_iter().map(case).collect(), default, reserved }
    }

    /// The cases that may lead to an edge.
    pub(super) fn ways_to<'a>(&'a self, index: usize, edge: &'a Edge) -> impl Iterator<Item = &'a Case> {
        self.cases.iter().filter(move |case| case.may_choose(index, edge))
    }

    /// Whether it may look beyond the next token, or at a guard.
    pub fn is_plain(&self) -> bool {
        self.cases.iter().all(|case| matches!(case.choice, Choice::Edge(_)))
    }
}

impl Case {
    fn may_choose(&self, index: usize, edge: &Edge) -> bool {
        let fits = !matches!(&edge.step, Step::Token(tokens) if !tokens.overlaps(&self.tokens));
        any_outcome(&self.choice, None, &|outcome| match outcome {
            Choice::Edge(chosen) => *chosen == index,
            _ => fits,
        })
    }

    /// Whether it can lead to an edge without `guard` having held.
    pub(super) fn bypasses(&self, guard: AlternativeId, index: usize) -> bool {
        let leads_there = |outcome: &Choice| !matches!(outcome, Choice::Edge(chosen) if *chosen != index);
        any_outcome(&self.choice, Some(guard), &leads_there)
    }

    pub(super) fn is_adaptive(&self) -> bool {
        any_outcome(&self.choice, None, &|outcome| matches!(outcome, Choice::Adaptive(_)))
    }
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
