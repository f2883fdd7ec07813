//! Finds the repair with which the input as a whole is likeliest.
//!
//! All candidates read on side by side. Each has the cost of its edit, and gains the strain of the lines that it reads. One
//! that meets another error repairs that too, at a cost, since the right repair stops at the next mistake while a wrong one
//! may swallow it. Of those that come to the same stacks the cheapest stays, and the race ends when one candidate is left.

use alloc::vec::Vec;

use super::costs::{Cost, DROPPED_NAME, FURTHER_CLOSER, FURTHER_ERROR, Gap, Sort};
use super::course::Progress;
use super::edits::{self, Candidate, Dropped, MAX_BACKUP, Way};
use super::input::{Input, Point};
use super::layout::OUTDENTED;
use crate::token::{END, INVALID};

/// How many tokens in a row a repair must let through, for the next error to be a mistake of its own.
const CONVINCING: usize = 3;

/// So many runners go on from one place past the error, and so many further than [`NEAR`] tokens from it.
const FIELD: usize = 24;
pub(super) const FINALISTS: usize = 6;
const NEAR: usize = 32;

/// A runner is out if it costs so much more than the best.
const MARGIN: Cost = 320;

/// How many further errors are repaired in one race, and how many of them at one place.
const MAX_SEQUELS: usize = 12;
const SEQUELS_PER_PLACE: usize = 3;
/// How many closers such a repair may make up.
const MAX_CLOSERS: usize = 3;

/// What it costs a runner to be stuck, and what it gains for each token that it has passed.
const STUCK: i64 = 300;
const PER_TOKEN: i64 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// A runner is out at its first error.
    Quick,
    Thorough,
}

#[derive(Clone, Copy)]
struct Runner {
    /// Its index among the candidates.
    candidate: usize,
    point: Point,
    progress: Progress,
    /// The cost of its edits, and how many came after the first.
    edits: Cost,
    sequels: usize,
    /// The strain up to its first edit.
    first_strain: Cost,
    /// How many tokens it has read from the error on, and how many of them since its last edit.
    read: usize,
    streak: usize,
    is_convincing: bool,
    /// Before the first token of its line, if it has made no edit since.
    line_start: Option<Point>,
}

impl Runner {
    fn cost(&self) -> Cost {
        self.edits.saturating_add(self.point.layout.strain)
    }
}

struct Race<'a, 'input> {
    input: &'a mut Input<'input>,
    error: Point,
    runners: Vec<Runner>,
    sequels_left: usize,
    /// The score of the best runner that has left the race, where less is better, and its candidate.
    best: Option<(i64, usize)>,
}

/// The best of the candidates that get convincingly past the token at `error`. The earliest wins a tie.
pub(super) fn run(
    input: &mut Input<'_>,
    mut candidates: Vec<Candidate>,
    error: Point,
    effort: Effort,
) -> Option<Candidate> {
    let runners = Vec::from_iter(candidates.iter().enumerate().map(|(candidate, it)| Runner {
        candidate,
        point: it.resumes,
        progress: input.course.progress(it.resumes.place),
        edits: it.cost,
        sequels: 0,
        first_strain: it.resumes.layout.strain,
        read: 0,
        streak: 0,
        is_convincing: false,
        line_start: None,
    }));
    let sequels_left = if effort == Effort::Thorough { MAX_SEQUELS } else { 0 };
    let mut race = Race { input, error, runners, sequels_left, best: None };
    let mut wave = Vec::new();
    while let Some(last) = race.runners.iter().map(|runner| runner.progress).min() {
        wave.extend(race.runners.extract_if(.., |runner| runner.progress == last));
        if !race.step(&mut wave) {
            break;
        }
    }
    for runner in core::mem::take(&mut race.runners) {
        race.leave(&runner, 0);
    }
    Some(candidates.swap_remove(race.best?.1))
}

impl Race<'_, '_> {
    /// Lets the `wave`, the runners that are furthest behind, read a token each. Tells whether the race goes on.
    fn step(&mut self, wave: &mut Vec<Runner>) -> bool {
        let (index, error) = (self.input.index(wave[0].point), self.input.index(self.error));
        let is_past = wave[0].progress > self.input.course.progress(self.error.place);
        let is_far = index.abs_diff(error) > NEAR;
        // Runners with the same stacks at one place share their fate, if they expect the same of the next line.
        let fate =
            |runner: &Runner| (runner.point.stacks, self.input.layouts.construct(runner.point.layout).body);
        wave.sort_unstable_by_key(|runner| (fate(runner), runner.cost(), runner.candidate));
        wave.dedup_by_key(|runner| fate(runner));
        wave.sort_unstable_by_key(|runner| (runner.cost(), runner.candidate));
        if is_past {
            let most = wave[0].cost().saturating_add(MARGIN);
            wave.retain(|runner| runner.cost() <= most);
            wave.truncate(FIELD);
        }
        if is_far {
            wave.truncate(FINALISTS);
            self.input.credit = self.input.credit.saturating_sub(wave.len());
        }
        if self.is_decided(wave)
            || (is_far && is_past && (self.input.credit == 0 || !self.input.has_leisure()))
        {
            self.runners.append(wave);
            return false;
        }
        let mut repaired = 0;
        for runner in wave.drain(..) {
            if !self.advance(runner) && self.fail(&runner, repaired < SEQUELS_PER_PLACE) {
                repaired += 1;
            }
        }
        true
    }

    /// Whether all runners are of one candidate, which is the best so far.
    fn is_decided(&self, wave: &[Runner]) -> bool {
        let leader = &wave[0];
        leader.is_convincing
            && wave.iter().chain(&self.runners).all(|runner| runner.candidate == leader.candidate)
            && self.best.is_none_or(|(score, best)| best == leader.candidate || self.score(leader) < score)
    }

    /// Tells whether the next token fits.
    fn advance(&mut self, mut runner: Runner) -> bool {
        let Some((token, point)) = self.input.read(runner.point) else { return false };
        let (error, progress) =
            (self.input.course.progress(self.error.place), self.input.course.progress(point.place));
        if runner.progress >= error || progress > error {
            (runner.read, runner.streak) = (runner.read + 1, runner.streak + 1);
            // Fewer tokens will do where what follows cannot be the same mistake, or the same edit keeps working.
            runner.is_convincing = runner.is_convincing
                || runner.streak >= CONVINCING
                || token.kind == END
                || self.input.is_line_break(token)
                || (runner.sequels >= CONVINCING
                    && runner.edits as usize <= runner.read * DROPPED_NAME as usize)
                || self.input.token(point).0.kind == INVALID;
        }
        if point.layout.line.is_some() && runner.streak > 1 {
            runner.line_start = Some(runner.point);
        }
        (runner.point, runner.progress) = (point, progress);
        if token.kind == END {
            self.leave(&runner, 0)
        } else {
            self.runners.push(runner)
        }
        true
    }

    /// Deals with a runner whose next token does not fit. Tells whether it was repaired, which it `may` be.
    fn fail(&mut self, runner: &Runner, may: bool) -> bool {
        let (token, _) = self.input.token(runner.point);
        if token.kind == END {
            self.fail_at_end(runner);
            return false;
        }
        self.leave(runner, STUCK);
        if !may || runner.streak == 0 || self.sequels_left == 0 || !self.input.has_leisure() {
            return false;
        }
        self.sequels_left -= 1;
        for sequel in self.sequels(runner) {
            self.runners.push(Runner {
                point: sequel.resumes,
                progress: self.input.course.progress(sequel.resumes.place),
                edits: runner.edits.saturating_add(FURTHER_ERROR + sequel.cost),
                sequels: runner.sequels + 1,
                streak: 0,
                line_start: None,
                ..*runner
            });
        }
        true
    }

    /// Several closers may be missing in several places, and all come to light at the end of the input.
    fn fail_at_end(&mut self, runner: &Runner) {
        let (own, unrepaired) = (runner.point.layout, self.error.layout);
        let end = |point: Point| self.input.course.end(point.place);
        let missing = i64::from(own.rest);
        let penalty = if runner.streak > 0 && end(runner.point) > end(self.error) {
            i64::from(FURTHER_ERROR) + missing * i64::from(Sort::Closer.cost_to_insert(Gap::Space))
        } else if own.rest < unrepaired.rest && own.strain < unrepaired.strain {
            // Each closer that is still to be placed may ease the line where it belongs, and that of the next closer.
            let eased = (own.strain - runner.first_strain).min(own.rest.saturating_mul(2 * OUTDENTED));
            missing * i64::from(FURTHER_CLOSER) - i64::from(eased)
        } else {
            return;
        };
        self.leave(&Runner { is_convincing: true, ..*runner }, penalty - PER_TOKEN);
    }

    /// The likelier repairs for the error that `runner` has met.
    fn sequels(&mut self, runner: &Runner) -> Vec<Candidate> {
        let (input, mut found) = (&mut *self.input, Vec::new());
        let kinds = input.insertions(runner.point.stacks);
        edits::of_one_token(input, runner.point, &kinds, &mut found);
        let (way, nothing) =
            (Way::new(input, runner.point, MAX_CLOSERS), Dropped::nothing(input, runner.point));
        found.extend((2..=way.tokens.len()).filter_map(|steps| way.candidate(input, nothing, steps)));
        let index = input.index(runner.point);
        if let Some(start) = runner.line_start.filter(|&start| index - input.index(start) <= MAX_BACKUP) {
            let (kinds, nothing) =
                (edits::fitting(input, start, Sort::is_delimiter), Dropped::nothing(input, start));
            found.extend(kinds.into_iter().filter_map(|kind| nothing.replaced_by_one(input, kind)));
        }
        found
    }

    fn score(&self, runner: &Runner) -> i64 {
        i64::from(runner.cost()) - PER_TOKEN * self.input.index(runner.point) as i64
    }

    fn leave(&mut self, runner: &Runner, penalty: i64) {
        let result = (self.score(runner) + penalty, runner.candidate);
        if runner.is_convincing && self.best.is_none_or(|best| result < best) {
            self.best = Some(result);
        }
    }
}
