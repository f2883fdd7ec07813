//! Steps over the input's tokens and over made-up ones.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::completion::Completions;
use super::costs::{self, Gap, Sort, Traits};
use super::course::{Course, Place};
use super::habits::Habits;
use super::layout::{self, Layout, Layouts};
use crate::Span;
use crate::network::Network;
use crate::stepper::{Stacks, Stepper};
use crate::text::Slice;
use crate::token::{END, INVALID, Kind, Token};

/// The stepper's allowance for any input, and for each token.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_TOKEN: u64 = 256;

/// The part of it that may go into finding better repairs than the first that will do: for any input, for each kind of
/// token, and for each token. It keeps a text that is all errors from taking much more memory than one without.
const BASE_LEISURE: u64 = 1 << 19;
const LEISURE_PER_KIND: u64 = 1 << 12;
const LEISURE_PER_TOKEN: u64 = 128;

/// How many tokens may be read far from their error: in any input, and for each of its tokens.
const BASE_CREDIT: usize = 1 << 16;
const CREDIT_PER_TOKEN: usize = 8;

/// How many bytes of stacks and layouts may be held between two errors: for any input, for each kind of token, and for each
/// byte that had to be kept when the rest was last forgotten.
const BASE_MEMORY: usize = 16 << 20;
const MEMORY_PER_KIND: usize = 64 << 10;
const MEMORY_PER_KEPT: usize = 8;

/// The parser's stacks at a place, and how well the way there fits the layout.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub place: Place,
    pub stacks: Stacks,
    pub layout: Layout,
}

/// The tokens, and the means to step over them.
pub(super) struct Input<'a> {
    pub text: Slice<'a>,
    pub course: &'a mut dyn Course,
    pub stepper: Stepper<'a>,
    pub completions: Completions<'a>,
    pub layouts: Layouts,
    pub habits: Habits,
    /// By kind.
    pub traits: Vec<Traits<'a>>,
    /// How many more tokens may be read far from their error.
    pub credit: usize,
    insertions: BTreeMap<Stacks, Rc<[Kind]>>,
    /// The index of the furthest token that was tried.
    furthest: usize,
    allowance: u64,
    kept_bytes: usize,
}

impl<'a> Input<'a> {
    pub fn new(network: Network<'a>, text: Slice<'a>, course: &'a mut dyn Course) -> Self {
        Self {
            text,
            course,
            stepper: Stepper::new(network),
            completions: Completions::new(network),
            layouts: Layouts::new(text),
            habits: Habits::default(),
            traits: costs::traits(network),
            credit: BASE_CREDIT,
            insertions: BTreeMap::new(),
            furthest: 0,
            kept_bytes: 0,
            allowance: BASE_WORK + LEISURE_PER_KIND * u64::from(network.tokens()),
        }
    }

    /// Before the first token, in the public rule with this index.
    pub fn start(&mut self, entry: usize) -> Point {
        let stacks = self.stepper.start(entry);
        let mut layout = Layout::default();
        layout.rest = self.completions.length(&self.stepper, stacks);
        Point { place: Place::default(), stacks, layout }
    }

    /// `point`, after which no other is used again. If the repairs that were tried take much memory, they are forgotten.
    pub fn commit(&mut self, point: Point) -> Point {
        let bytes = self.bytes();
        if bytes < BASE_MEMORY + MEMORY_PER_KIND * self.traits.len() + MEMORY_PER_KEPT * self.kept_bytes {
            return point;
        }
        let stacks = self.stepper.forget_all_but(point.stacks);
        let layout = self.layouts.forget_all_but(point.layout);
        self.completions.forget();
        self.insertions.clear();
        self.kept_bytes = self.bytes();
        // Some of it has to be worked out again.
        self.allow_work(bytes as u64 / 128);
        Point { stacks, layout, ..point }
    }

    fn bytes(&self) -> usize {
        self.stepper.memory.bytes() + self.layouts.bytes()
    }

    pub fn sort(&self, kind: Kind) -> Sort {
        self.traits[usize::from(kind)].sort
    }

    pub fn index(&self, point: Point) -> usize {
        self.course.index(point.place)
    }

    /// The token at `point`, and the place after it.
    pub fn token(&mut self, Point { place, stacks, .. }: Point) -> (Token, Place) {
        if self.course.is_exhausted() {
            self.stepper.set_work_limit(0);
        }
        let index = self.course.index(place);
        let new = index.saturating_sub(self.furthest);
        if new > 0 {
            self.allow_work(WORK_PER_TOKEN * new as u64);
            (self.furthest, self.credit) = (index, self.credit + CREDIT_PER_TOKEN * new);
        }
        let (network, stepper) = (self.stepper.network(), &mut self.stepper);
        let (token, after) = self.course.token(place, &mut |(leading, count), kind, text| {
            let mut advance =
                |stacks, kind, text| stepper.advance(stacks, kind, &mut |it| network.guard(it, text));
            let led =
                (0..count).try_fold(stacks, |stacks, _| advance(stacks, leading, Some(Slice::default())));
            led.and_then(|stacks| advance(stacks, kind, text)).is_some()
        });
        if new > 0 {
            self.traits[usize::from(token.kind)].count += 1;
        }
        (token, after)
    }

    /// The token at `point` and the point after it, if it fits.
    pub fn read(&mut self, point: Point) -> Option<(Token, Point)> {
        let ((token, place), network, text) = (self.token(point), self.stepper.network(), self.text);
        let guards = &mut |guard| network.guard(guard, Some(text.get(token.span.range())));
        let stacks = self.stepper.advance(point.stacks, token.kind, guards)?;
        Some((token, Point { place, stacks, layout: self.layout_after(point, token, stacks) }))
    }

    /// The point after a made-up token, if it fits.
    pub fn insert(&mut self, point: Point, kind: Kind) -> Option<Point> {
        let stacks = made_up(&mut self.stepper, point.stacks, kind)?;
        let layout = self.layout_after(point, Token { kind, span: Span::default() }, stacks);
        Some(Point { stacks, layout, ..point })
    }

    fn layout_after(&mut self, point: Point, Token { kind, span }: Token, stacks: Stacks) -> Layout {
        let (indent, rest) =
            (self.layouts.indent_of(self.text, span), self.completions.length(&self.stepper, stacks));
        self.layouts.after(point.layout, &self.traits[usize::from(kind)], span, indent, rest)
    }

    /// The made-up tokens that fit, the likeliest first. Of those that lead to the same stacks there is only the first.
    pub fn insertions(&mut self, stacks: Stacks) -> Rc<[Kind]> {
        if let Some(known) = self.insertions.get(&stacks) {
            return known.clone();
        }
        let mut fitting = Vec::new();
        for kind in INVALID + 1..self.stepper.network().tokens() {
            let Some(next) = made_up(&mut self.stepper, stacks, kind) else { continue };
            let Traits { sort, count, .. } = self.traits[usize::from(kind)];
            // A keyword that fits where a name does is likely to be one that can also be a name.
            let sort = if sort == Sort::Delimiter { Sort::Symbol } else { sort };
            fitting.push((next, (sort.cost_to_insert(Gap::Space), Reverse(count), kind)));
        }
        fitting.sort_unstable();
        fitting.dedup_by_key(|(next, _)| *next);
        fitting.iter_mut().for_each(|(next, _)| *next = Stacks::NONE);
        fitting.sort_unstable();
        let kinds = Rc::from_iter(fitting.into_iter().map(|(_, (.., kind))| kind));
        self.insertions.entry(stacks).or_insert(kinds).clone()
    }

    /// Whether a made-up name would do as well at `point` as the keyword that leads to `reached`.
    pub fn name_would_do(&mut self, point: Point, reached: Point) -> bool {
        (0..self.stepper.network().tokens()).any(|kind| {
            self.sort(kind) == Sort::Name
                && made_up(&mut self.stepper, point.stacks, kind).is_some_and(|stacks| {
                    self.completions.length(&self.stepper, stacks) <= reached.layout.rest
                })
        })
    }

    /// Whether `token` is the first of its line, or the end of the input.
    pub fn starts_line(&self, token: Token) -> bool {
        token.kind == END || layout::margin_of(self.text, token.span).is_some()
    }

    /// Whether `token` ends a line, in a grammar where that counts. It is never taken for a mistake.
    pub fn is_line_break(&self, token: Token) -> bool {
        let text = self.text.get(token.span.range());
        text.is_blank() && text.as_bytes().iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Once the stepper is exhausted it stays so, since results that it gave meanwhile are incomplete.
    pub fn allow_work(&mut self, more: u64) {
        if !self.stepper.is_exhausted() {
            self.allowance += more;
            self.stepper.set_work_limit(self.allowance);
        }
    }

    /// Whether the stepper has work to spare for a better repair than the first that will do.
    pub fn has_leisure(&self) -> bool {
        let (kinds, tokens) = (self.traits.len() as u64, self.furthest as u64);
        self.stepper.work() < BASE_LEISURE + LEISURE_PER_KIND * kinds + LEISURE_PER_TOKEN * tokens
    }
}

/// The stacks after a made-up token, if it fits. Every guard holds before it, as in the parser.
pub(super) fn made_up(stepper: &mut Stepper<'_>, stacks: Stacks, kind: Kind) -> Option<Stacks> {
    stepper.advance(stacks, kind, &mut |_| Some(true))
}
