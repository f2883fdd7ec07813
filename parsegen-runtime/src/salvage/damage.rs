//! Keeps count of the breaks that no `#[recover]` has taken yet, and holds the errors of actions.
//!
//! A break is a value that is missing, or an action that has failed. A match is broken if the count has grown since
//! its start. Markers come in post-order whatever the rewrite did, so the first to end after a break is the innermost.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt::Display;

use super::list::Row;
use super::referee::Referee;
use crate::error::{Locator, sorted};
use crate::parser::{Gather, Source, Start};
use crate::text::Slice;
use crate::{ActionError, ErrorWith, Span};

/// What has gone wrong in one run of a parser. `E` is the type of the option `error`.
pub struct Damage<'input, E, R = bool> {
    run: R,
    breaks: usize,
    failures: Vec<(Span, ActionError, Option<E>)>,
    /// There is none until a guard that reads `state` calls for it. With it come the tokens, if it had to read them.
    pub(crate) referee: Option<Box<(Referee<'input>, Option<Row>)>>,
    /// The index of the public rule.
    pub(crate) entry: usize,
}

/// The purpose of a run. As a `bool` it lets one compiled parser serve both.
pub trait Run: Copy {
    /// Whether it only checks the tokens, so that no action runs.
    fn is_dry(self) -> bool;
}

impl Run for bool {
    #[inline(always)]
    fn is_dry(self) -> bool {
        self
    }
}

/// A purpose that the optimizer knows, so that a dry run is a bare recognizer.
#[derive(Clone, Copy)]
pub struct Known<const IS_DRY: bool>;

impl<const IS_DRY: bool> Run for Known<IS_DRY> {
    #[inline(always)]
    fn is_dry(self) -> bool {
        IS_DRY
    }
}

/// Where a match starts.
#[derive(Clone, Copy)]
pub struct Place {
    pub(crate) start: Start,
    pub(crate) position: usize,
    breaks: usize,
}

/// Where one ends.
#[derive(Clone, Copy)]
pub struct End {
    pub(crate) offset: usize,
    pub(crate) position: usize,
}

/// The end of the last token of `input`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn end<'input>(input: &impl Source<'input>) -> End {
    End { offset: input.end(), position: input.position() }
}

/// Some tokens, and what repairs have done to them.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// Where they stand.
    pub span: Span,
    /// Whether none was made up, and none dropped between them.
    pub is_whole: bool,
    /// Whether there are some, and all were made up.
    pub is_made_up: bool,
}

impl Stretch {
    /// Tokens that no repair has touched.
    #[inline(always)]
    #[must_use]
    pub fn whole(span: Span) -> Self {
        Self { span, is_whole: true, is_made_up: false }
    }
}

/// What a tuple is built from.
pub trait Part {
    /// What the tuple holds of it.
    type Value;

    /// That, unless it is missing.
    fn value(self) -> Option<Self::Value>;
}

impl<T> Part for Option<T> {
    type Value = T;

    #[inline(always)]
    fn value(self) -> Self {
        self
    }
}

impl Part for Stretch {
    type Value = Span;

    #[inline(always)]
    fn value(self) -> Option<Span> {
        Some(self.span)
    }
}

/// A list that is being filled.
pub trait Push<T> {
    /// Adds an item.
    fn add(&mut self, item: T);
}

impl<T> Push<T> for Vec<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, item: T) {
        self.push(item);
    }
}

impl<T> Push<T> for Gather<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, item: T) {
        self.push(item);
    }
}

/// A list that lacks an item is missing itself.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn append<T>(list: &mut Option<impl Push<T>>, item: Option<T>) {
    match (list.as_mut(), item) {
        (Some(items), Some(item)) => items.add(item),
        (Some(_), None) => *list = None,
        (None, _) => {}
    }
}

impl<'input, E, R: Run> Damage<'input, E, R> {
    #[inline]
    pub(super) fn new(run: R) -> Self {
        Self { run, breaks: 0, failures: Vec::new(), referee: None, entry: 0 }
    }

    /// For the `run` after this dry one.
    #[inline]
    pub(super) fn followed_by<Next: Run>(self, run: Next) -> Damage<'input, E, Next> {
        Damage { referee: self.referee, ..Damage::new(run) }
    }

    pub(super) fn referee(&mut self) -> &mut Referee<'input> {
        &mut self.referee.get_or_insert_default().0
    }

    /// Notes that the parser takes the alternative of a guard that reads `state`. That is a break if the guard has failed.
    #[inline]
    pub fn rely(&mut self, guard: u32, input: &impl Source<'input>) {
        if self.is_dry() {
            self.referee().reliances.push((input.position(), guard));
        } else if self.referee.as_ref().is_some_and(|it| it.0.has_overruled(input.position(), guard)) {
            self.breaks += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn is_dry(&self) -> bool {
        self.run.is_dry()
    }

    #[inline]
    pub(crate) fn has_breaks(&self) -> bool {
        self.breaks > 0
    }

    /// Whether the run has only built values, and dropped none.
    #[inline]
    pub(crate) fn is_clean(&self) -> bool {
        self.breaks == 0
            && self.failures.is_empty()
            && self.referee.as_ref().is_none_or(|it| it.0.errors.is_empty())
    }

    /// The place of the next token of `input`, where spans have this `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn place(&self, start: impl Into<Start>, input: &impl Source<'input>) -> Place {
        Place { start: start.into(), position: input.position(), breaks: self.breaks }
    }

    /// A new list, unless the run builds no values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn list<L: Default>(&self) -> Option<L> {
        if self.is_dry() { None } else { Some(L::default()) }
    }

    /// Whether the text of `stretch` is a value.
    #[inline(always)]
    pub fn has_text(&self, stretch: Stretch) -> bool {
        !self.is_dry() && stretch.is_whole
    }

    /// Whether an action may run on what was matched since `start`.
    #[inline(always)]
    pub fn is_sound(&self, start: Place) -> bool {
        !self.is_dry() && self.breaks == start.breaks
    }

    /// Counts a break, and gives its missing value.
    #[inline(always)]
    pub fn broken<T>(&mut self) -> Option<T> {
        self.breaks += usize::from(!self.is_dry());
        None
    }

    /// Lets `#[recover]` take the breaks since `start`, and tells whether its action is to run.
    #[inline(always)]
    pub fn mend(&mut self, start: Place) -> bool {
        if !self.is_dry() {
            self.breaks = start.breaks;
        }
        !self.is_dry()
    }

    /// The value of a fallible action that covers `span`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle<T>(&mut self, span: Span, result: Result<T, ActionError>) -> Option<T> {
        result.map_err(|error| self.fail(span, error, None)).ok()
    }

    /// The same with the option `error`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keep<T>(&mut self, span: Span, result: Result<T, E>) -> Option<T>
    where
        E: Display,
    {
        result.map_err(|error| self.fail(span, ActionError::from(&error), Some(error))).ok()
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, span: Span, error: ActionError, original: Option<E>) {
        self.breaks += 1;
        self.failures.push((error.span_or(span), error, original));
    }

    /// The errors of the actions, in the order of their places.
    pub(super) fn into_errors(self, text: Slice<'_>) -> Vec<ErrorWith<E>> {
        let mut locator = Locator::new(text);
        let located = |(span, error, original): (Span, ActionError, _)| {
            ErrorWith::new(error.located(span, &mut locator), original)
        };
        sorted(self.failures, |&(span, ..)| span).into_iter().map(located).collect()
    }
}
