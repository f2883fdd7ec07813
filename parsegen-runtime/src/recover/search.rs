//! Proposes the repairs for one error, the likelier ones first.

use alloc::vec;
use alloc::vec::Vec;
use core::slice;

use super::completion::Completions;
use super::course::Place;
use super::race::{self, Candidate};
use super::{Input, Point};
use crate::stepper::Stacks;
use crate::token::{END, Kind};

/// No edit is proposed further back once there are this many, which keeps a grammar with many keywords quick.
const ENOUGH_EDITS: usize = 400;

/// How many missing tokens a repair may make up, other than at the end of the input.
const MAX_MISSING: usize = 64;

/// The repair for the error at the end of `trail`. There is none only past a limit, or where guards or
/// `#[greedy]` have led into a dead end.
pub(super) fn find_repair(
    input: &mut Input<'_>,
    completions: &mut Completions<'_>,
    trail: &[Point],
) -> Option<Candidate> {
    let (&error, earlier) = trail.split_last()?;
    let mut way = Way { error, tokens: Vec::new(), stacks: vec![error.stacks] };
    way.extend(input, completions, MAX_MISSING);

    let mut candidates = edits(input, error);
    for &point in earlier.iter().rev() {
        let (token, _) = input.token(point);
        if candidates.len() >= ENOUGH_EDITS || input.is_line_break(token) {
            break;
        }
        candidates.extend(edits(input, point));
    }
    candidates.extend(way.candidates(input, error.place, 2..way.stacks.len()));
    race::run(input, candidates, error.place).or_else(|| skip(input, completions, way))
}

/// Each way to insert a token before the one at `point`, to drop that, or to replace it.
fn edits(input: &mut Input<'_>, point @ Point { place: from, stacks }: Point) -> Vec<Candidate> {
    let (insertions, (token, after)) = (input.insertions(stacks), input.token(point));
    let may_drop = token.kind != END && !input.is_line_break(token);
    let insert = |to| insertions.iter().map(move |(kind, stacks)| (to, slice::from_ref(kind), *stacks));
    let drop = [(after, &[][..], stacks)].into_iter().chain(insert(after)).filter(|_| may_drop);
    let edits = insert(from).chain(drop);
    edits.filter_map(|(to, inserted, stacks)| input.candidate([from, to], inserted, stacks)).collect()
}

/// Drops tokens up to one that fits somewhere on the `way`. The end of the input fits at its end.
fn skip(input: &mut Input<'_>, completions: &mut Completions<'_>, mut way: Way) -> Option<Candidate> {
    // Each token that fits on the way, and after how many of its steps.
    let mut anchors: Vec<(Kind, usize)> = Vec::new();
    for (steps, &stacks) in way.stacks.iter().enumerate() {
        anchors.extend(input.possible(stacks).into_iter().map(|kind| (kind, steps)));
    }
    anchors.sort_unstable();

    // A contextual token competes if it fits anywhere on the way.
    let stacks = way.stacks.iter().fold(Stacks::NONE, |all, &stacks| input.stepper.union(all, stacks));
    let (mut place, (mut token, mut after)) = (way.error.place, input.token(way.error));
    // Once the way has closed the open brackets, a line break may come before the next token.
    let newline = input.course.suspended_newline(place);
    while token.kind != END && !input.stepper.is_exhausted() {
        place = after;
        (token, after) = input.token(Point { place, stacks });
        let steps = [token.kind].into_iter().chain(newline).flat_map(|kind| {
            let fitting = anchors[anchors.partition_point(|&(anchor, _)| anchor < kind)..].iter();
            fitting.take_while(move |&&(anchor, _)| anchor == kind).map(|&(_, steps)| steps)
        });
        let candidates = way.candidates(input, place, steps);
        if let Some(winner) = race::run(input, candidates, place) {
            return Some(winner);
        }
    }
    way.extend(input, completions, MAX_MISSING * (MAX_MISSING + input.course.index(place)));
    let resumes = Point { place, stacks: way.stacks[way.tokens.len()] };
    input.read(resumes).map(|_| Candidate { from: way.error.place, inserted: way.tokens, resumes })
}

/// The beginning of the shortest way to finish the input from an error.
struct Way {
    error: Point,
    tokens: Vec<Kind>,
    /// Before each of the tokens, and after the last.
    stacks: Vec<Stacks>,
}

impl Way {
    fn extend(&mut self, input: &mut Input<'_>, completions: &mut Completions<'_>, length: usize) {
        while self.tokens.len() < length
            && let steps = completions.steps(input, self.stacks[self.tokens.len()])
            && !steps.is_empty()
        {
            self.tokens.extend(steps.iter().map(|&(kind, _)| kind));
            self.stacks.extend(steps.iter().map(|&(_, stacks)| stacks));
        }
    }

    /// The repairs that drop all up to the token at `place`, and take so many `steps` that it fits.
    fn candidates(
        &self,
        input: &mut Input<'_>,
        place: Place,
        steps: impl Iterator<Item = usize>,
    ) -> Vec<Candidate> {
        let candidate = |steps: usize| {
            let candidate =
                input.candidate([self.error.place, place], &self.tokens[..steps], self.stacks[steps])?;
            input.read(candidate.resumes).map(|_| candidate)
        };
        steps.filter_map(candidate).collect()
    }
}
