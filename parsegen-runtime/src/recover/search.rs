//! Gathers the repairs for one error, and has them race.

use alloc::vec::Vec;

use super::costs::{Cost, DISTANCE, Sort};
use super::edits::{self, Candidate, Dropped, MAX_BACKUP, Way};
use super::habits::{self, Sample};
use super::input::{Input, Point};
use super::race::{self, Effort};
use super::trail::{Suspicion, Trail};
use crate::brackets::Bracket;
use crate::stepper::Stacks;
use crate::token::{END, Kind};

/// Further back than so many insertions, only brackets and delimiters are tried. That keeps many keywords quick.
const ENOUGH_INSERTIONS: usize = 200;

/// Once there is no work to spare: how many tokens before its error a repair may be, and how many it may make up.
const HURRIED_BACKUP: usize = 3;
const HURRIED_MISSING: usize = 12;

/// How many missing tokens a repair may make up, other than at the end of the input.
const MAX_MISSING: usize = 64;

/// How many tokens a repair may drop and still race with the smaller ones, and how many it may then make up.
const MAX_SHORT: usize = 6;

/// The repair for the error of `trail`. There is none only past a limit, or where guards or `#[greedy]` have led into a dead
/// end. If the error is a token that was never closed, all that starts before the offset `spoiled` is dropped.
pub(super) fn find_repair(input: &mut Input<'_>, trail: &Trail, spoiled: Option<usize>) -> Option<Candidate> {
    let length = if input.has_leisure() { MAX_MISSING } else { HURRIED_MISSING };
    let way = Way::new(input, trail.error, length);
    let separators = way.separators(input);
    if spoiled.is_none() {
        let mut candidates = nearby(input, trail);
        add_longer(input, &way, &separators, &mut candidates);
        weigh_by_habit(input, trail, &mut candidates, Cost::MAX);
        let unsuspected = candidates.len();
        add_suspected(input, trail, &mut candidates);
        // No habit outweighs what the layout shows.
        weigh_by_habit(input, trail, &mut candidates[unsuspected..], habits::NEUTRAL);
        if let Some(winner) = race::run(input, candidates, trail.error, Effort::Thorough) {
            return Some(winner);
        }
    }
    skip(input, way, &separators, spoiled.unwrap_or(0))
}

/// The edits of one token, at the error or a little before it. A bracket may have had to close much earlier.
fn nearby(input: &mut Input<'_>, trail: &Trail) -> Vec<Candidate> {
    let (mut candidates, mut tried) = (Vec::new(), 0);
    let closer = input.layouts.bracket(trail.error.layout).map(|open| Bracket::Close(open.closer));
    let kinds = 0..input.stepper.network().tokens();
    let closers = Vec::from_iter(
        kinds.filter(|&kind| closer.is_some() && input.traits[usize::from(kind)].bracket == closer),
    );
    for (distance, &point) in [&trail.error].into_iter().chain(trail.recent.iter().rev()).enumerate() {
        if distance > HURRIED_BACKUP && !input.has_leisure() {
            break;
        }
        let known = candidates.len();
        if distance <= MAX_BACKUP {
            let kinds = match distance == 0 || (tried < ENOUGH_INSERTIONS && input.has_leisure()) {
                true => input.insertions(point.stacks),
                false => edits::fitting(input, point, Sort::is_structural).into(),
            };
            tried += kinds.len();
            edits::of_one_token(input, point, &kinds, &mut candidates);
        } else {
            let nothing = Dropped::nothing(input, point);
            candidates.extend(closers.iter().filter_map(|&kind| nothing.replaced_by_one(input, kind)));
        }
        let cost = DISTANCE * distance.min(MAX_BACKUP) as Cost;
        candidates[known..].iter_mut().for_each(|candidate| candidate.cost += cost);
    }
    candidates
}

/// Adds the repairs at the error that close several rules, or drop a few tokens.
fn add_longer(input: &mut Input<'_>, way: &Way, separators: &[(usize, Kind)], found: &mut Vec<Candidate>) {
    let mut dropped = Dropped::nothing(input, way.points[0]);
    for count in 0..=MAX_SHORT {
        let most = if count == 0 { way.tokens.len() } else { way.tokens.len().min(MAX_SHORT) };
        let least = if count < 2 { 2 } else { 0 };
        found.extend((least..=most).filter_map(|steps| way.candidate(input, dropped, steps)));
        let longer = separators.iter().filter(|(steps, _)| steps + 1 >= least);
        found.extend(longer.filter_map(|&separator| way.separated(input, dropped, separator)));
        let (token, after) = input.token(Point { place: dropped.to, ..dropped.from });
        if token.kind == END || input.is_line_break(token) || !input.has_leisure() {
            break;
        }
        dropped = dropped.and(input, token, after);
    }
}

/// Adds the repairs that the layout suggests, as far back as the credit allows.
fn add_suspected(input: &mut Input<'_>, trail: &Trail, found: &mut Vec<Candidate>) {
    for &(suspicion, point) in &trail.suspects {
        let distance = input.index(trail.error) - input.index(point);
        if distance * race::FINALISTS > input.credit || !input.has_leisure() {
            continue;
        }
        let nothing = Dropped::nothing(input, point);
        match suspicion {
            Suspicion::MissingCloser { tokens } => {
                let strain_after = |input: &mut Input<'_>, point| {
                    let after = (0..tokens).try_fold(point, |point, _| Some(input.read(point)?.1));
                    after.map_or(Cost::MAX, |after| after.layout.strain)
                };
                let (way, strain) = (Way::new(input, point, MAX_SHORT), strain_after(input, point));
                let closers = way.tokens.iter().take_while(|&&kind| input.sort(kind).is_delimiter()).count();
                for steps in 1..=closers {
                    let candidate = way.candidate(input, nothing, steps);
                    found.extend(candidate.filter(|it| strain_after(input, it.resumes) < strain));
                }
            }
            Suspicion::MissingOpener => {
                let openers = edits::fitting(input, point, |sort| sort == Sort::Opener);
                found.extend(openers.into_iter().filter_map(|kind| nothing.replaced_by_one(input, kind)));
            }
            Suspicion::StrayCloser => {
                found.extend(Dropped::one(input, point).and_then(|it| it.removed(input)))
            }
        }
    }
}

fn weigh_by_habit(input: &mut Input<'_>, trail: &Trail, candidates: &mut [Candidate], most: Cost) {
    let Some(sample) = input.course.listed().and_then(|leaves| Sample::new(leaves, &input.traits)) else {
        return;
    };
    input.habits.learn_around(sample, input.course.index(trail.error.place));
    for Candidate { from, inserted, resumes, cost } in candidates {
        let dropped = input.course.index(from.place)..input.course.index(resumes.place);
        *cost += input.habits.cost(sample, dropped, inserted).min(most);
    }
}

/// Drops tokens up to one that fits somewhere on the `way`, and starts at `spoiled` or later. The end of the input fits at
/// the end of the way.
fn skip(
    input: &mut Input<'_>,
    mut way: Way,
    separators: &[(usize, Kind)],
    spoiled: usize,
) -> Option<Candidate> {
    // Each token that fits on the way, and after how many of its steps.
    let mut anchors: Vec<(Kind, usize)> = Vec::new();
    for (steps, point) in way.points.iter().enumerate() {
        anchors.extend(
            input.stepper.expected(point.stacks, &mut |_| None).into_iter().map(|kind| (kind, steps)),
        );
    }
    anchors.sort_unstable();

    // A contextual token competes if it fits anywhere on the way.
    let stacks = way.points.iter().fold(Stacks::NONE, |all, point| input.stepper.union(all, point.stacks));
    let error = way.points[0];
    let (mut dropped, (mut token, mut after)) = (Dropped::nothing(input, error), input.token(error));
    // Once the way has closed the open brackets, a line break may come before the next token.
    let newline = input.course.suspended_newline(error.place);
    while token.kind != END && !input.stepper.is_exhausted() {
        dropped = dropped.and(input, token, after);
        let point = Point { place: after, stacks, ..error };
        (token, after) = input.token(point);
        if token.span.start < spoiled {
            continue;
        }
        let steps = [token.kind].into_iter().chain(newline).flat_map(|kind| {
            let fitting = anchors[anchors.partition_point(|&(anchor, _)| anchor < kind)..].iter();
            fitting.take_while(move |&&(anchor, _)| anchor == kind).map(|&(_, steps)| steps)
        });
        let mut candidates = Vec::from_iter(steps.filter_map(|steps| way.candidate(input, dropped, steps)));
        if input.starts_line(token) {
            candidates
                .extend(separators.iter().filter_map(|&separator| way.separated(input, dropped, separator)));
        }
        if let Some(winner) = race::run(input, candidates, point, Effort::Quick) {
            return Some(winner);
        }
    }
    way.extend(input, MAX_MISSING * (MAX_MISSING + input.course.index(dropped.to)));
    let resumes = Point { place: dropped.to, ..way.points[way.tokens.len()] };
    input.read(resumes).map(|_| Candidate { from: error, inserted: way.tokens, resumes, cost: 0 })
}
