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
mod course;
mod race;
mod report;
mod search;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use crate::error::Locator;
use crate::leaves::Leaves;
use crate::network::Network;
use crate::stepper::{Stacks, Stepper};
use crate::text::Slice;
use crate::token::{END, Kind, Token};
use crate::{Error, ErrorKind, Span};
use completion::Completions;
use course::{Branching, Course, Listed, Place};
use race::Candidate;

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

/// What recovery has made of an input.
pub struct Recovery<'input> {
    /// In order, one for each error. There are none if recovery gave up, which the last error then says.
    pub(crate) repairs: Option<Vec<Repair>>,
    pub(crate) errors: Vec<Error>,
    /// The tokens that the repairs are for, if those are not the ones that were given.
    pub(crate) leaves: Option<Leaves<'input>>,
}

/// Finds the errors in some leaves, for the public rule of the network with this index.
pub type Recover = for<'input> fn(Network<'input>, usize, &Leaves<'input>) -> Recovery<'input>;

/// Recovery for tokens that do not depend on the parser.
#[cold]
#[must_use]
pub fn recover<'input>(network: Network<'input>, entry: usize, leaves: &Leaves<'input>) -> Recovery<'input> {
    repair(network, entry, leaves.text, &mut Listed { leaves, unfinished: leaves.unfinished() }).0
}

/// Recovery for contextual tokens and for lines, which reads the text again after each repair that it tries.
#[cold]
#[must_use]
pub fn recover_in_context<'input, const HAS_LINES: bool>(
    network: Network<'input>,
    entry: usize,
    leaves: &Leaves<'input>,
) -> Recovery<'input> {
    let Some(table) = leaves.table else { return recover(network, entry, leaves) };
    let mut course = Branching::<HAS_LINES>::new(table, leaves.text);
    let (recovery, last) = repair(network, entry, leaves.text, &mut course);
    Recovery { leaves: last.map(|last| course.leaves(last)), ..recovery }
}

/// Also gives the place after the end of the input, unless it gave up.
fn repair<'input>(
    network: Network<'_>,
    entry: usize,
    text: Slice<'_>,
    course: &mut dyn Course,
) -> (Recovery<'input>, Option<Place>) {
    let mut input = Input { text, course, stepper: Stepper::new(network), furthest: 0, allowance: BASE_WORK };
    let (mut completions, mut locator) = (Completions::new(network), Locator::new(text));
    let (mut repairs, mut errors, mut fix_locator) = (Vec::new(), Vec::<Error>::new(), Locator::new(text));
    let mut resumed = Point { place: Place::default(), stacks: input.stepper.start(entry) };
    loop {
        let trail = match input.read_to_end(resumed) {
            Ok(last) => return (Recovery { repairs: Some(repairs), errors, leaves: None }, Some(last)),
            Err(trail) => trail,
        };
        let failed = trail[trail.len() - 1];
        input.allow_work(WORK_PER_KIND * u64::from(network.tokens()));
        let (token, after) = input.token(failed);
        let expected = input.stepper.expected_instead(
            failed.stacks,
            token.kind,
            text.get(token.span.range()),
            &mut |_| None,
        );
        if !input.stepper.is_exhausted() {
            errors.push(input.course.unexpected(after, &expected, &mut locator));
        }
        let found = search::find_repair(&mut input, &mut completions, &trail);
        let Some(found) = found.filter(|_| !input.stepper.is_exhausted()) else {
            let message = "cannot recover from the errors in this input".into();
            errors.push(locator.error(ErrorKind::Limit, token.span, message));
            return (Recovery { repairs: None, errors, leaves: None }, None);
        };
        resumed = found.resumes;
        let dropped = input.course.index(found.from)..input.course.index(resumed.place);
        let first = trail.iter().position(|point| point.place == found.from).unwrap_or(0);
        let mut span = input.token(trail[first]).0.span;
        if dropped.is_empty() {
            let end = input.course.end(found.from);
            span = Span { start: end, end };
        } else {
            span.end = input.course.end(resumed.place).max(span.start);
        }
        if let Some(error) = errors.last_mut() {
            error.set_fix(Some(report::fix(network, text, &mut fix_locator, span, &found.inserted)));
        }
        repairs.push(Repair { dropped, inserted: found.inserted });
    }
}

/// The parser's stacks at a place.
#[derive(Clone, Copy)]
struct Point {
    place: Place,
    stacks: Stacks,
}

/// The tokens, and the means to step over them.
struct Input<'a> {
    text: Slice<'a>,
    course: &'a mut dyn Course,
    stepper: Stepper<'a>,
    /// The index of the furthest token that was tried.
    furthest: usize,
    allowance: u64,
}

impl Input<'_> {
    /// The place after the end of the input, or else the last few points up to an error, which is at the last one.
    fn read_to_end(&mut self, mut point: Point) -> Result<Place, Vec<Point>> {
        let mut trail = VecDeque::with_capacity(MAX_BACKUP + 1);
        loop {
            if trail.len() > MAX_BACKUP {
                trail.pop_front();
            }
            trail.push_back(point);
            match self.read(point) {
                None => return Err(trail.into()),
                Some((Token { kind: END, .. }, next)) => return Ok(next.place),
                Some((_, next)) => point = next,
            }
        }
    }

    /// The token at `point`, and the place after it.
    fn token(&mut self, Point { place, stacks }: Point) -> (Token, Place) {
        let index = self.course.index(place);
        if index > self.furthest {
            self.allow_work(WORK_PER_TOKEN * (index - self.furthest) as u64);
            self.furthest = index;
        }
        if self.course.is_exhausted() {
            self.stepper.set_work_limit(0);
        }
        let (network, stepper) = (self.stepper.network(), &mut self.stepper);
        self.course.token(place, &mut |(leading, count), kind, text| {
            let mut advance =
                |stacks, kind, text| stepper.advance(stacks, kind, &mut |it| network.guard(it, text));
            let led =
                (0..count).try_fold(stacks, |stacks, _| advance(stacks, leading, Some(Slice::default())));
            led.and_then(|stacks| advance(stacks, kind, text)).is_some()
        })
    }

    /// The token at `point` and the point after it, if it fits.
    fn read(&mut self, point: Point) -> Option<(Token, Point)> {
        let ((token, place), network, text) = (self.token(point), self.stepper.network(), self.text);
        let guards = &mut |guard| network.guard(guard, Some(text.get(token.span.range())));
        Some((token, Point { place, stacks: self.stepper.advance(point.stacks, token.kind, guards)? }))
    }

    /// The repair that puts the `inserted` tokens, which lead to `stacks`, in the place of those between two places.
    fn candidate(&mut self, [from, to]: [Place; 2], inserted: &[Kind], stacks: Stacks) -> Option<Candidate> {
        let place = self.course.mend(from, to, inserted)?;
        Some(Candidate { from, inserted: inserted.to_vec(), resumes: Point { place, stacks } })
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

    /// The tokens that fit next for some outcome of the guards.
    fn possible(&mut self, stacks: Stacks) -> Vec<Kind> {
        self.stepper.expected(stacks, &mut |_| None)
    }

    /// Whether `token` ends a line, in a grammar where that counts. It is never taken for a mistake.
    fn is_line_break(&self, token: Token) -> bool {
        let text = self.text.get(token.span.range());
        text.is_blank() && text.as_bytes().iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Once the stepper is exhausted it stays so, since results that it gave meanwhile are incomplete.
    fn allow_work(&mut self, more: u64) {
        if !self.stepper.is_exhausted() {
            self.allowance += more;
            self.stepper.set_work_limit(self.allowance);
        }
    }
}
