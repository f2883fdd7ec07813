//! Proposes the repairs for one error, the likelier ones first.

use alloc::vec;
use alloc::vec::Vec;

use super::completion::Completions;
use super::race::{self, Candidate};
use super::{Input, Point, Repair};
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
        if candidates.len() >= ENOUGH_EDITS || input.is_line_break(point.index) {
            break;
        }
        candidates.extend(edits(input, point));
    }
    candidates.extend(way.candidates(input, error.index, 2..way.stacks.len()));
    race::run(input, candidates, error.index).or_else(|| skip(input, completions, way))
}

/// Each way to insert a token before the one at `point`, to drop that, or to replace it.
fn edits(input: &mut Input<'_>, Point { index, stacks }: Point) -> Vec<Candidate> {
    let insertions = input.insertions(stacks);
    let insert = |end: usize| {
        insertions.iter().map(move |&(kind, stacks)| Candidate {
            repair: Repair { dropped: index..end, inserted: vec![kind] },
            stacks,
        })
    };
    let mut edits: Vec<Candidate> = insert(index).collect();
    if input.kind(index) != END && !input.is_line_break(index) {
        edits.push(Candidate { repair: Repair { dropped: index..index + 1, inserted: Vec::new() }, stacks });
        edits.extend(insert(index + 1));
    }
    edits
}

/// Drops tokens up to one that fits somewhere on the `way`. The end of the input fits at its end.
fn skip(input: &mut Input<'_>, completions: &mut Completions<'_>, mut way: Way) -> Option<Candidate> {
    // Each token that fits on the way, and after how many of its steps.
    let mut anchors: Vec<(Kind, usize)> = Vec::new();
    for (steps, &stacks) in way.stacks.iter().enumerate() {
        anchors.extend(input.possible(stacks).into_iter().map(|kind| (kind, steps)));
    }
    anchors.sort_unstable();

    let mut index = way.error.index;
    while input.kind(index) != END && !input.stepper.is_exhausted() {
        index += 1;
        let kind = input.kind(index);
        let fitting = anchors[anchors.partition_point(|&(anchor, _)| anchor < kind)..].iter();
        let steps = fitting.take_while(|&&(anchor, _)| anchor == kind).map(|&(_, steps)| steps);
        let candidates = way.candidates(input, index, steps);
        if let Some(winner) = race::run(input, candidates, index) {
            return Some(winner);
        }
    }
    way.extend(input, completions, MAX_MISSING * (MAX_MISSING + index));
    way.candidates(input, index, way.tokens.len()..way.stacks.len()).pop()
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

    /// The repairs that drop all up to the token at `index`, and take so many `steps` that it fits.
    fn candidates(
        &self,
        input: &mut Input<'_>,
        index: usize,
        steps: impl Iterator<Item = usize>,
    ) -> Vec<Candidate> {
        let fitting =
            steps.filter(|&steps| input.read(Point { index, stacks: self.stacks[steps] }).is_some());
        let candidate = |steps: usize| Candidate {
            repair: Repair { dropped: self.error.index..index, inserted: self.tokens[..steps].to_vec() },
            stacks: self.stacks[steps],
        };
        fitting.map(candidate).collect()
    }
}
