//! Finds which of some repairs lets parsing get furthest.

use alloc::vec::Vec;

use super::{Input, Point, Repair};
use crate::stepper::Stacks;
use crate::token::{END, INVALID};

/// How many tokens a repair must let through, for the next error to be a mistake of its own.
const CONVINCING: usize = 3;

/// After this many tokens only the first [`FINALISTS`] stay in the race.
const HEAT: usize = 32;
const FINALISTS: usize = 8;

/// A repair, and the stacks right after it.
pub(super) struct Candidate {
    pub repair: Repair,
    pub stacks: Stacks,
}

/// The candidate that gets furthest past the token at `error`, if that is convincing. The earliest wins a tie.
pub(super) fn run(input: &mut Input<'_>, mut candidates: Vec<Candidate>, error: usize) -> Option<Candidate> {
    let start = |candidate: &Candidate| candidate.repair.dropped.end;
    let mut index = candidates.iter().map(start).min()?;
    // The stacks of each runner, and its place among the candidates.
    let mut runners: Vec<(Stacks, usize)> = Vec::new();
    let mut winner = None;
    let last_start = candidates.iter().map(start).max()?;
    while index <= last_start || !runners.is_empty() {
        let starters = candidates.iter().enumerate().filter(|(_, candidate)| start(candidate) == index);
        if index <= last_start {
            runners.extend(starters.map(|(place, candidate)| (candidate.stacks, place)));
        }
        // Runners with the same stacks share their fate.
        runners.sort_unstable();
        runners.dedup_by_key(|&mut (stacks, _)| stacks);
        runners.sort_unstable_by_key(|&(_, place)| place);
        if index >= error + HEAT {
            runners.truncate(FINALISTS);
        }
        runners.retain_mut(|(stacks, _)| {
            input.read(Point { index, stacks: *stacks }).map(|next| *stacks = next).is_some()
        });

        let is_convincing =
            |place: usize| index >= error && convinces(input, error.max(start(&candidates[place])), index);
        winner = runners.iter().map(|&(_, place)| place).find(|&place| is_convincing(place)).or(winner);
        let is_decided = index >= last_start && matches!(runners[..], [(_, only)] if winner == Some(only));
        if is_decided || input.kind(index) == END {
            break;
        }
        index += 1;
    }
    Some(candidates.swap_remove(winner?))
}

/// Whether it is enough to read the tokens from `first` to `last`.
///
/// Fewer will do where what follows cannot be the same mistake: a new line, or text that is no token.
fn convinces(input: &Input<'_>, first: usize, last: usize) -> bool {
    last + 1 - first >= CONVINCING
        || input.kind(last) == END
        || input.kind(last + 1) == INVALID
        || (first..=last).any(|index| input.is_line_break(index))
}
