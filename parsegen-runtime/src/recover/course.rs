//! The tokens that recovery steps over. With contextual tokens or lines, each repair may lead to other ones.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::error::{Expected, Locator};
use crate::leaves::{Leaves, Piece};
use crate::lexer::{Contest, Lexer, State, Table};
use crate::lines::{Lead, Lines, Read, first_that_fits};
use crate::stepper::{Stacks, Stepper};
use crate::text::Slice;
use crate::token::{Kind, Token};
use crate::{Error, Span};

/// How much of the text the lexer may read, for any input and for each byte.
const BASE_STEPS: usize = 1 << 26;
const STEPS_PER_BYTE: usize = 1024;

/// A place between two tokens. The default is the start.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Place(usize);

/// Whether the parser can take a token of this kind after some that lead a line: one with the given text, or else any.
pub(super) type FitsAfter<'a> = &'a mut dyn FnMut(Lead, Kind, Option<Slice<'_>>) -> bool;

/// How far on a place is, whichever tokens lead there: an offset, and how many empty tokens end at it.
pub(super) type Progress = (usize, usize);

pub(super) trait Course {
    /// Notes that the parser is to read on from `place` with `stacks`, up to the next error.
    fn resume(&mut self, _: Place, _: Stacks, _: &mut Stepper<'_>) {}

    /// The token at `place`, and the place after it.
    fn token(&mut self, place: Place, fits: FitsAfter<'_>) -> (Token, Place);

    /// How many tokens lead to `place`.
    fn index(&self, place: Place) -> usize;

    fn progress(&self, place: Place) -> Progress;

    /// Where the token before `place` ends.
    fn end(&self, place: Place) -> usize {
        self.progress(place).0
    }

    /// Where to go on after the tokens between two places have become the `inserted` ones, if that can work.
    fn mend(&mut self, _from: Place, to: Place, _inserted: &[Kind]) -> Option<Place> {
        Some(to)
    }

    /// The kind that a line break at `place` would have, were it not for open brackets.
    fn suspended_newline(&self, _: Place) -> Option<Kind> {
        None
    }

    /// The error for the token before `place`, which is none of the `expected`.
    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error;

    /// All the tokens, if their indices are the same on every way.
    fn listed(&self) -> Option<&Leaves<'_>> {
        None
    }

    fn is_exhausted(&self) -> bool {
        false
    }
}

/// Tokens that are the same whatever comes before them.
pub(super) struct Listed<'a> {
    pub leaves: &'a Leaves<'a>,
    pub unfinished: Option<usize>,
}

impl Course for Listed<'_> {
    fn token(&mut self, Place(index): Place, _: FitsAfter<'_>) -> (Token, Place) {
        (self.leaves.token(index), Place(index + 1))
    }

    fn index(&self, place: Place) -> usize {
        place.0
    }

    fn progress(&self, place: Place) -> Progress {
        (place.0, 0)
    }

    fn listed(&self) -> Option<&Leaves<'_>> {
        Some(self.leaves)
    }

    fn end(&self, place: Place) -> usize {
        place.0.checked_sub(1).map_or(0, |before| self.leaves.token(before).span.end)
    }

    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        self.leaves.unexpected(place.0 - 1, locator, expected, self.unfinished)
    }
}

/// The tree of all the ways in which a text has been cut into tokens.
pub(super) struct Branching<'input, const HAS_LINES: bool> {
    pub lexer: Lexer<'input>,
    contest: Contest,
    nodes: Vec<Node>,
    /// Those of each node, if the grammar has lines.
    lines: Vec<Lines>,
    skipped: Vec<Piece>,
}

/// A place, and the way there from its parent.
#[derive(Clone)]
struct Node {
    parent: Place,
    skipped: Range<usize>,
    token: Token,
    index: usize,
    /// How many empty tokens in a row end here.
    empty_tokens: usize,
    state: State,
    first_child: Option<Place>,
    sibling: Option<Place>,
}

impl<'input, const HAS_LINES: bool> Branching<'input, HAS_LINES> {
    pub fn new(table: &'input Table<'input>, text: Slice<'input>) -> Self {
        let lexer = Lexer::new(table, text);
        let (token, state) = (Token::end(lexer.start()), lexer.state());
        let root = Node {
            parent: Place(0),
            skipped: 0..0,
            token,
            index: 0,
            empty_tokens: 0,
            state,
            first_child: None,
            sibling: None,
        };
        let lines = if HAS_LINES { vec![Lines::new(&lexer)] } else { Vec::new() };
        Self { lexer, contest: Contest::default(), nodes: vec![root], lines, skipped: Vec::new() }
    }

    /// The place after `token`, which follows `place` with nothing skipped.
    pub fn after(&mut self, place: Place, token: Token) -> Place {
        self.child(place, token, self.skipped.len(), None)
    }

    /// The place after `token`, which the lexer has just read, and before it the pieces from `first_skipped` on.
    fn child(&mut self, place: Place, token: Token, first_skipped: usize, lines: Option<Lines>) -> Place {
        let Node { token: last, index, empty_tokens, first_child, .. } = self.nodes[place.0];
        let mut children = core::iter::successors(first_child, |child| self.nodes[child.0].sibling);
        if let Some(known) = children.find(|child| self.nodes[child.0].token == token) {
            self.skipped.truncate(first_skipped);
            self.nodes[known.0].state = self.lexer.state();
            lines.into_iter().for_each(|lines| self.lines[known.0] = lines);
            return known;
        }
        let child = Place(self.nodes.len());
        self.nodes[place.0].first_child = Some(child);
        self.nodes.push(Node {
            parent: place,
            skipped: first_skipped..self.skipped.len(),
            token,
            index: index + 1,
            empty_tokens: if token.span.end == last.span.end { empty_tokens + 1 } else { 0 },
            state: self.lexer.state(),
            first_child: None,
            sibling: first_child,
        });
        self.lines.extend(lines);
        child
    }

    /// The tokens on the way to `last`, which lies after the end of the input.
    pub fn leaves(&self, last: Place) -> Leaves<'input> {
        let upwards =
            core::iter::successors(Some(&self.nodes[last.0]), |node| Some(&self.nodes[node.parent.0]));
        let way = Vec::from_iter(upwards.take_while(|node| node.index > 0));
        let mut leaves = Leaves::new(self.lexer.text(), way.len());
        leaves.table = Some(self.lexer.table());
        leaves.push_gap(0, self.lexer.start());
        for (after, node) in way.iter().enumerate().rev() {
            leaves.pieces.extend(&self.skipped[node.skipped.clone()]);
            if after > 0 {
                leaves.push(node.token.kind, node.token.span.start);
            }
        }
        leaves.finish(self.lexer.text().len())
    }
}

impl<const HAS_LINES: bool> Course for Branching<'_, HAS_LINES> {
    fn token(&mut self, place: Place, fits: FitsAfter<'_>) -> (Token, Place) {
        let Node { token: last, state, first_child, .. } = self.nodes[place.0];
        if let Some(only) = first_child.filter(|_| !self.lexer.table().has_contests()) {
            return (self.nodes[only.0].token, only);
        }
        let (mut start, first_skipped) = (last.span.end, self.skipped.len());
        let mut lines = HAS_LINES.then(|| self.lines[place.0].clone());
        self.lexer.restore(state);
        let token = loop {
            let source = &mut Reader { lexer: &mut self.lexer, contest: &mut self.contest, fits };
            let (kind, end) = match &mut lines {
                Some(lines) if HAS_LINES => lines.token(source, start),
                _ => source.read(start),
            };
            if !self.lexer.table().is_skipped(kind) {
                break Token { kind, span: Span { start, end } };
            }
            self.skipped.push(Piece::skipped(kind, start));
            start = end;
        };
        (token, self.child(place, token, first_skipped, lines))
    }

    fn index(&self, place: Place) -> usize {
        self.nodes[place.0].index
    }

    fn progress(&self, place: Place) -> Progress {
        (self.nodes[place.0].token.span.end, self.nodes[place.0].empty_tokens)
    }

    fn mend(&mut self, from: Place, to: Place, inserted: &[Kind]) -> Option<Place> {
        if !HAS_LINES {
            return Some(to);
        }
        let mended = self.lines[to.0].mended(self.lexer.table(), &self.lines[from.0], inserted)?;
        if mended.is_like(&self.lines[to.0]) {
            return Some(to);
        }
        self.nodes.push(Node { first_child: None, ..self.nodes[to.0].clone() });
        self.lines.push(mended);
        Some(Place(self.nodes.len() - 1))
    }

    fn suspended_newline(&self, place: Place) -> Option<Kind> {
        self.lines.get(place.0)?.suspended_newline()
    }

    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        let Node { token, state, .. } = self.nodes[place.0];
        let blamed = HAS_LINES.then(|| self.lines[place.0].blame(&self.lexer, token)).flatten();
        let (token, flaw) = blamed.unwrap_or((token, state.flaw(token.span.start)));
        locator.instead_of(expected, token, flaw, state.unfinished())
    }

    fn is_exhausted(&self) -> bool {
        self.lexer.steps().saturating_sub(BASE_STEPS) / STEPS_PER_BYTE > self.lexer.text().len()
    }
}

/// Reads the tokens at one place.
struct Reader<'a, 'input> {
    lexer: &'a mut Lexer<'input>,
    contest: &'a mut Contest,
    fits: FitsAfter<'a>,
}

impl<'input> Read<'input> for Reader<'_, 'input> {
    fn lexer_mut(&mut self) -> &mut Lexer<'input> {
        self.lexer
    }

    fn read(&mut self, at: usize) -> (Kind, usize) {
        if !self.lexer.table().has_contests() {
            return self.lexer.token(at);
        }
        self.contest.token(self.lexer, at, &mut |kind, text| (self.fits)(Lead::default(), kind, text))
    }

    fn read_plainly(&mut self, at: usize) -> (Kind, usize) {
        Reader { lexer: self.lexer, contest: self.contest, fits: &mut |_, _, _| false }.read(at)
    }

    fn first_after(&mut self, lead: impl FnOnce() -> Lead, at: usize) -> usize {
        if !self.lexer.table().has_contests() {
            return self.lexer.skip(at);
        }
        let lead = lead();
        first_that_fits(self.lexer, self.contest, at, &mut |kind, text| (self.fits)(lead, kind, text))
    }
}
