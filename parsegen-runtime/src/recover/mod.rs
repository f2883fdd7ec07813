//! Error recovery: tokens that are no sentence go in, and out come their errors and the repairs that make
//! them one. The ordinary parser then reads the repaired tokens, so generated code knows nothing of this.
//!
//! At each error, candidate repairs race over the tokens that follow, and the one that gets furthest wins.
//! The first field is the edits of one token, there or a little earlier (Burke and Fisher, 1987), and the
//! beginnings of the shortest way to finish the input. If none gets far enough, tokens are dropped up to one
//! that fits somewhere along that way (Röhrich, 1980).
//!
//! It takes linear time: a race ends where its winner fails, no repair reaches back past the one before it,
//! and the stepper has an allowance for each token.

mod completion;
mod race;
mod search;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use crate::error::{Expected, Locator};
use crate::leaves::Leaves;
use crate::network::Network;
use crate::stepper::{Stacks, Stepper};
use crate::token::{END, Kind};
use crate::{Error, ErrorKind};
use completion::Completions;

/// How many tokens before its error a repair may be.
const MAX_BACKUP: usize = 16;

/// The stepper's allowance: for any input, for each token, and at each error for each kind of token.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_TOKEN: u64 = 256;
const WORK_PER_KIND: u64 = 64;

/// Puts made-up tokens in the place of some of the input's. Either may be none.
#[derive(Clone, Debug)]
pub(crate) struct Repair {
    pub dropped: Range<usize>,
    pub inserted: Vec<Kind>,
}

pub(crate) struct Recovery {
    /// In order, one for each error. There are none if recovery gave up, which the last error then says.
    pub repairs: Option<Vec<Repair>>,
    pub errors: Vec<Error>,
}

#[cold]
pub(crate) fn recover(network: Network<'_>, entry: usize, leaves: &Leaves<'_>) -> Recovery {
    let mut input = Input { leaves, stepper: Stepper::new(network), furthest: 0, allowance: BASE_WORK };
    let mut completions = Completions::new(network);
    let mut locator = Locator::new(leaves.text);
    let unfinished = leaves.unfinished();
    let (mut repairs, mut errors) = (Vec::new(), Vec::new());
    let mut resumed = Point { index: 0, stacks: input.stepper.start(entry) };
    while let Some(trail) = input.read_to_error(resumed) {
        let failed = trail[trail.len() - 1];
        input.allow_work(WORK_PER_KIND * u64::from(network.tokens()));
        let expected = input.expected(failed);
        if !input.stepper.is_exhausted() {
            errors.push(leaves.unexpected(failed.index, &mut locator, &expected, unfinished));
        }
        let found = search::find_repair(&mut input, &mut completions, &trail);
        let Some(found) = found.filter(|_| !input.stepper.is_exhausted()) else {
            let message = "cannot recover from the errors in this input".into();
            errors.push(locator.error(ErrorKind::Limit, leaves.token(failed.index).span, message));
            return Recovery { repairs: None, errors };
        };
        resumed = Point { index: found.repair.dropped.end, stacks: found.stacks };
        repairs.push(found.repair);
    }
    Recovery { repairs: Some(repairs), errors }
}

/// The parser's stacks before the token at an index.
#[derive(Clone, Copy)]
struct Point {
    index: usize,
    stacks: Stacks,
}

/// The tokens, and the means to step over them.
struct Input<'a> {
    leaves: &'a Leaves<'a>,
    stepper: Stepper<'a>,
    /// The index of the furthest token that was tried.
    furthest: usize,
    allowance: u64,
}

impl Input<'_> {
    /// The last few points from `point` up to the next error, which is at the last one.
    fn read_to_error(&mut self, mut point: Point) -> Option<Vec<Point>> {
        let mut trail = VecDeque::with_capacity(MAX_BACKUP + 1);
        loop {
            if trail.len() > MAX_BACKUP {
                trail.pop_front();
            }
            trail.push_back(point);
            match self.read(point) {
                None => return Some(trail.into()),
                Some(_) if self.kind(point.index) == END => return None,
                Some(stacks) => point = Point { index: point.index + 1, stacks },
            }
        }
    }

    /// The stacks after the token at `point`, if it fits.
    fn read(&mut self, Point { index, stacks }: Point) -> Option<Stacks> {
        if index > self.furthest {
            self.allow_work(WORK_PER_TOKEN * (index - self.furthest) as u64);
            self.furthest = index;
        }
        let (kind, leaves, network) = (self.kind(index), self.leaves, self.stepper.network());
        self.stepper.advance(stacks, kind, &mut |guard| network.guard(guard, Some(leaves.token_text(index))))
    }

    /// The stacks after a made-up token, if it fits. Every guard holds before it, as in the parser.
    fn insert(&mut self, stacks: Stacks, kind: Kind) -> Option<Stacks> {
        self.stepper.advance(stacks, kind, &mut |_| Some(true))
    }

    /// Each of the stacks that a made-up token leads to, with the first such token.
    fn insertions(&mut self, stacks: Stacks) -> Vec<(Kind, Stacks)> {
        let mut insertions: Vec<(Kind, Stacks)> = Vec::new();
        for kind in END + 1..self.stepper.network().tokens() {
            let is_new = |next: &Stacks| insertions.iter().all(|(_, known)| known != next);
            insertions.extend(self.insert(stacks, kind).filter(is_new).map(|next| (kind, next)));
        }
        insertions
    }

    /// What an error at `point` says was expected.
    fn expected(&mut self, Point { index, stacks }: Point) -> Expected {
        self.stepper.expected_instead(stacks, self.kind(index), self.leaves.token_text(index), &mut |_| None)
    }

    /// The tokens that fit next for some outcome of the guards.
    fn possible(&mut self, stacks: Stacks) -> Vec<Kind> {
        self.stepper.expected(stacks, &mut |_| None)
    }

    fn kind(&self, index: usize) -> Kind {
        self.leaves.token(index).kind
    }

    /// Whether the token at `index` ends a line, in a grammar where that counts. It is never taken for a mistake.
    fn is_line_break(&self, index: usize) -> bool {
        let text = self.leaves.token_text(index);
        text.trim_start().is_empty() && text.contains(['\n', '\r'])
    }

    /// Once the stepper is exhausted it stays so, since results that it gave meanwhile are incomplete.
    fn allow_work(&mut self, more: u64) {
        if !self.stepper.is_exhausted() {
            self.allowance += more;
            self.stepper.set_work_limit(self.allowance);
        }
    }
}
