//! Error recovery: tokens that are no sentence go in, and out come their errors and the repairs that make
//! them one. The ordinary parser then reads the repaired tokens, so generated code knows nothing of this.
//!
//! At each error, candidate repairs race over the tokens that follow, and the cheapest wins. The first field is the edits of
//! one token, there or a little earlier (Burke and Fisher, 1987), short runs of edits at the error (as in Diekmann and
//! Tratt's CPCT+, 2020), and the closers that the indentation suggests. If none gets far enough, tokens are dropped up to one
//! that fits somewhere along the shortest way to finish the input (Röhrich, 1980).
//!
//! It takes linear time: no repair reaches back past the one before it, a race has a bounded field, what it reads far from its
//! error is paid from a credit for each token, and so is the stepper's work.

mod completion;
mod costs;
mod course;
mod edits;
mod habits;
mod input;
mod layout;
mod race;
mod report;
mod respelled;
mod search;
mod trail;

use alloc::vec::Vec;
use core::ops::Range;

use crate::error::{Locator, Unclosed};
use crate::leaves::Leaves;
use crate::network::Network;
use crate::text::Slice;
use crate::token::{INVALID, Kind};
use crate::{Error, ErrorKind};
use course::{Branching, Course, Listed, Place};
use input::Input;
use report::Reporter;
use respelled::Respelled;

/// The stepper's allowance at each error, for each kind of token.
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
    repair(network, entry, leaves, &mut Listed { leaves, unfinished: leaves.unfinished() }).0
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
    let (recovery, last) = repair(network, entry, leaves, &mut course);
    Recovery { leaves: last.map(|last| course.leaves(last)), ..recovery }
}

/// Recovery for a grammar without a lexer, which cuts the text into literals again after each repair.
#[cold]
#[must_use]
pub fn recover_spelled<'input>(
    network: Network<'input>,
    entry: usize,
    leaves: &Leaves<'input>,
) -> Recovery<'input> {
    let Some(table) = leaves.table else { return recover(network, entry, leaves) };
    let mut course = Respelled::new(table, leaves.text);
    let (recovery, last) = repair(network, entry, leaves, &mut course);
    Recovery { leaves: last.map(|last| course.ways.leaves(last)), ..recovery }
}

/// Also gives the place after the end of the input, unless it gave up.
fn repair<'input>(
    network: Network<'_>,
    entry: usize,
    leaves: &Leaves<'_>,
    course: &mut dyn Course,
) -> (Recovery<'input>, Option<Place>) {
    let (text, mut known) = (leaves.text, leaves.first_error.clone());
    let mut input = Input::new(network, text, course);
    let (mut locator, mut reporter) = (Locator::new(text), Reporter::new(text));
    let (mut repairs, mut errors) = (Vec::new(), Vec::new());
    let mut resumed = input.start(entry);
    loop {
        let trail = match trail::follow(&mut input, resumed) {
            Ok(last) => return (Recovery { repairs: Some(repairs), errors, leaves: None }, Some(last)),
            Err(trail) => trail,
        };
        input.allow_work(WORK_PER_KIND * u64::from(network.tokens()));
        let (token, after) = input.token(trail.error);
        let found = text.get(token.span.range());
        let expected = input.stepper.expected_instead(trail.error.stacks, token.kind, found, &mut |_| None);
        let is_known = !input.stepper.is_exhausted();
        let known = known.take().filter(|error| error.span().start == token.span.start);
        let mut error = known.unwrap_or_else(|| input.course.unexpected(after, &expected, &mut locator));
        reporter.blame_bracket(&input, &mut error, trail.error, token);
        let spoiled = error.unclosed().map(|unclosed| end_of(unclosed, text, token.span.start));
        let repair = search::find_repair(&mut input, &trail, spoiled.filter(|_| token.kind != INVALID));
        let Some(repair) = repair.filter(|_| !input.stepper.is_exhausted()) else {
            let message = "cannot recover from the errors in this input".into();
            errors.extend(is_known.then_some(error));
            errors.push(locator.error(ErrorKind::Limit, token.span, message));
            return (Recovery { repairs: None, errors, leaves: None }, None);
        };
        reporter.report(&mut input, &mut error, &expected, &repair);
        errors.push(error);
        resumed = input.commit(repair.resumes);
        repairs.push(Repair {
            dropped: input.index(repair.from)..input.index(resumed),
            inserted: repair.inserted,
        });
    }
}

/// Where a string or a comment that is open at `offset` is taken to end.
fn end_of(unclosed: Unclosed, text: Slice<'_>, offset: usize) -> usize {
    let line_end = text.as_bytes().iter().skip(offset).position(|byte| matches!(byte, b'\n' | b'\r'));
    match (unclosed, line_end) {
        (Unclosed::String(_), Some(length)) => offset + length,
        _ => text.len(),
    }
}
