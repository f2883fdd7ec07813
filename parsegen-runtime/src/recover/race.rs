//! Finds which of some repairs lets parsing get furthest.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::course::{Place, Progress};
use super::{Input, Point};
use crate::token::{END, INVALID, Kind};

/// How many tokens a repair must let through, for the next error to be a mistake of its own.
const CONVINCING: usize = 3;

/// After this many tokens only the first [`FINALISTS`] stay in the race.
const HEAT: usize = 32;
const FINALISTS: usize = 8;

/// A repair: it drops the tokens between two places, and puts made-up ones there.
pub(super) struct Candidate {
    pub from: Place,
    pub inserted: Vec<Kind>,
    pub resumes: Point,
}

struct Runner {
    /// Its index among the candidates.
    candidate: usize,
    point: Point,
    progress: Progress,
    /// How many tokens it has read from the error on, and whether one of them ends a line.
    read: usize,
    has_ended_line: bool,
}

/// The candidate that gets furthest past the token at `error`, if that is convincing. The earliest wins a tie.
pub(super) fn run(input: &mut Input<'_>, mut candidates: Vec<Candidate>, error: Place) -> Option<Candidate> {
    let mut runners = Vec::from_iter(candidates.iter().enumerate().map(|(candidate, it)| {
        let progress = input.course.progress(it.resumes.place);
        Runner { candidate, point: it.resumes, progress, read: 0, has_ended_line: false }
    }));
    let (error, mut winner) = (input.course.progress(error), None);
    // Those that are furthest behind read a token each.
    while let Some(last) = runners.iter().map(|runner| runner.progress).min() {
        // Runners with the same stacks at one place share their fate.
        runners.sort_unstable_by_key(|runner| (runner.progress, runner.point.stacks, runner.candidate));
        runners.dedup_by_key(|runner| {
            (runner.progress == last).then_some(runner.point.stacks).ok_or(runner.candidate)
        });
        runners.sort_unstable_by_key(|runner| runner.candidate);
        if runners.iter().any(|runner| runner.read >= HEAT) {
            runners.truncate(FINALISTS);
        }
        runners.retain_mut(|runner| {
            if runner.progress > last {
                return true;
            }
            let Some((token, point)) = input.read(runner.point) else { return false };
            let progress =
                if token.kind == END { (usize::MAX, 0) } else { input.course.progress(point.place) };
            (runner.point, runner.progress) = (point, progress);
            if last >= error || progress > error {
                runner.read += 1;
                runner.has_ended_line |= input.is_line_break(token);
                if token.kind == END || convinces(input, runner) {
                    winner = winner.max(Some((progress, Reverse(runner.candidate))));
                }
            }
            token.kind != END
        });
        if matches!((&runners[..], winner), ([only], Some((_, Reverse(best)))) if only.candidate == best) {
            break;
        }
    }
    Some(candidates.swap_remove(winner?.1.0))
}

/// Fewer tokens will do where what follows cannot be the same mistake: a new line, or text that is no token.
fn convinces(input: &mut Input<'_>, runner: &Runner) -> bool {
    runner.read >= CONVINCING || runner.has_ended_line || input.token(runner.point).0.kind == INVALID
}
