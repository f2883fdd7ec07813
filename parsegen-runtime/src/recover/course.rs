//! The tokens that recovery steps over. Where they are contextual, each repair may lead to other ones.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::error::{Expected, Locator};
use crate::leaves::{Leaves, Piece};
use crate::lexer::{Contest, Fits, Lexer, State, Table};
use crate::text::Slice;
use crate::token::Token;
use crate::{Error, Span};

/// How much of the text the lexer may read, for any input and for each byte.
const BASE_STEPS: usize = 1 << 26;
const STEPS_PER_BYTE: usize = 1024;

/// A place between two tokens. The default is the start.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Place(usize);

pub(super) trait Course {
    /// The token at `place`, and the place after it.
    fn token(&mut self, place: Place, fits: Fits<'_>) -> (Token, Place);

    /// How many tokens lead to `place`.
    fn index(&self, place: Place) -> usize;

    /// How far on it is, whichever tokens lead there.
    fn progress(&self, place: Place) -> usize;

    /// The error for the token before `place`, which is none of the `expected`.
    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error;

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
    fn token(&mut self, Place(index): Place, _: Fits<'_>) -> (Token, Place) {
        (self.leaves.token(index), Place(index + 1))
    }

    fn index(&self, place: Place) -> usize {
        place.0
    }

    fn progress(&self, place: Place) -> usize {
        place.0
    }

    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        self.leaves.unexpected(place.0 - 1, locator, expected, self.unfinished)
    }
}

/// The tree of all the ways in which a text has been cut into tokens.
pub(super) struct Branching<'input> {
    lexer: Lexer<'input>,
    contest: Contest,
    nodes: Vec<Node>,
    skipped: Vec<Piece>,
}

/// A place, and the way there from its parent.
struct Node {
    parent: Place,
    skipped: Range<usize>,
    token: Token,
    index: usize,
    state: State,
    first_child: Option<Place>,
    sibling: Option<Place>,
}

impl<'input> Branching<'input> {
    pub fn new(table: &'input Table<'input>, text: Slice<'input>) -> Self {
        let lexer = Lexer::new(table, text);
        let (token, state) = (Token::end(lexer.start()), lexer.state());
        let root = Node {
            parent: Place(0),
            skipped: 0..0,
            token,
            index: 0,
            state,
            first_child: None,
            sibling: None,
        };
        Self { lexer, contest: Contest::default(), nodes: vec![root], skipped: Vec::new() }
    }

    /// The tokens on the way to `last`, which lies after the end of the input.
    pub fn leaves(&self, last: Place) -> Leaves<'input> {
        let upwards =
            core::iter::successors(Some(&self.nodes[last.0]), |node| Some(&self.nodes[node.parent.0]));
        let way = Vec::from_iter(upwards.take_while(|node| node.index > 0));
        let mut leaves = Leaves::new(self.lexer.text(), way.len());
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

impl Course for Branching<'_> {
    fn token(&mut self, place: Place, fits: Fits<'_>) -> (Token, Place) {
        let Node { token, index, state, first_child, .. } = self.nodes[place.0];
        let (mut start, first_skipped) = (token.span.end, self.skipped.len());
        self.lexer.restore(state);
        let token = loop {
            let (kind, end) = self.contest.token(&mut self.lexer, start, fits);
            if !self.lexer.table().is_skipped(kind) {
                break Token { kind, span: Span { start, end } };
            }
            self.skipped.push(Piece::skipped(kind, start));
            start = end;
        };
        let mut children = core::iter::successors(first_child, |child| self.nodes[child.0].sibling);
        if let Some(known) = children.find(|child| self.nodes[child.0].token == token) {
            self.skipped.truncate(first_skipped);
            self.nodes[known.0].state = self.lexer.state();
            return (token, known);
        }
        let child = Place(self.nodes.len());
        self.nodes[place.0].first_child = Some(child);
        self.nodes.push(Node {
            parent: place,
            skipped: first_skipped..self.skipped.len(),
            token,
            index: index + 1,
            state: self.lexer.state(),
            first_child: None,
            sibling: first_child,
        });
        (token, child)
    }

    fn index(&self, place: Place) -> usize {
        self.nodes[place.0].index
    }

    fn progress(&self, place: Place) -> usize {
        self.nodes[place.0].token.span.end
    }

    fn unexpected(&self, place: Place, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        let Node { token, state, .. } = self.nodes[place.0];
        locator.instead_of(expected, token, state.flaw(token.span.start), state.unfinished())
    }

    fn is_exhausted(&self) -> bool {
        self.lexer.steps().saturating_sub(BASE_STEPS) / STEPS_PER_BYTE > self.lexer.text().len()
    }
}
