//! What a generated parser drives: it reads the tokens from here, and says where nodes start and end.
//!
//! Skipped text goes to the innermost node that has tokens on both sides of it.

use alloc::vec::Vec;

use super::check::Feed;
use super::element::Element;
use super::writer::{Mark, Writer};
use crate::Span;
use crate::growth::FIRST_ROOM;
use crate::leaves::{Leaf, Leaves, Tag};
use crate::text::Slice;
use crate::token::{Kind, Token};

/// The room reserved for the elements of a short text, which is what a grammar with a few levels of precedence needs.
const ELEMENTS_PER_PIECE: usize = 3;

/// A position in the tokens, and the tree up to there.
pub struct Builder<'input> {
    pub(crate) leaves: Leaves<'input>,
    pub(super) writer: Writer,
    /// Where more leaves come from, if it does not have all, and how many tokens it has dropped before them.
    feed: Option<Feed<'input>>,
    dropped: usize,
    /// The index of the next token among the leaves.
    position: usize,
    next: Kind,
    /// The index of the next token's piece, and that of the first piece which is not in the tree yet.
    next_piece: u32,
    pub(super) written: u32,
}

impl<'input> Builder<'input> {
    pub(crate) fn new(leaves: Leaves<'input>) -> Self {
        let writer = Writer::new(FIRST_ROOM.min(leaves.pieces.len() * ELEMENTS_PER_PIECE), leaves.text.len());
        let (next, next_piece) = (leaves.read[0].kind, leaves.read[0].piece);
        Self { leaves, writer, feed: None, dropped: 0, position: 0, next, next_piece, written: 0 }
    }

    /// One that keeps no tree, and no token that it has consumed.
    pub(super) fn forgetful(text: Slice<'input>, mut feed: Feed<'input>) -> Self {
        let mut leaves = Leaves::with_room(text);
        feed.shift(&mut leaves, 0);
        let mut builder = Self::new(leaves);
        (builder.feed, builder.writer.forgets) = (Some(feed), true);
        builder
    }

    /// The whole input.
    #[inline]
    pub fn text(&self) -> Slice<'input> {
        self.leaves.text
    }

    /// All the tokens that are not skipped, from the first one on, and then the end of the input for ever.
    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        (0..).map(|index| self.leaves.token(index))
    }

    /// The kind of the next token.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.next
    }

    /// Where the next token stands.
    pub fn next_span(&self) -> Span {
        self.leaves.token(self.position).span
    }

    /// How many tokens have been consumed.
    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.dropped + self.position
    }

    /// The kind of the token that comes so many after the next.
    #[inline]
    pub(crate) fn peek(&mut self, distance: usize) -> Kind {
        self.leaves.read.get(self.position + distance).copied().unwrap_or_else(|| self.read_on(distance)).kind
    }

    /// Where that token stands, unless recovery made it up.
    pub(crate) fn peek_span(&self, distance: usize) -> Option<Span> {
        let index = self.position + distance;
        let is_missing = |leaf: &Leaf| self.leaves.pieces[leaf.piece as usize].tag.has(Tag::MISSING);
        (!self.leaves.read.get(index).is_some_and(is_missing)).then(|| self.leaves.token(index).span)
    }

    /// Consumes the next token, which is not the end of the input.
    #[inline(never)]
    pub fn bump(&mut self) {
        let (pieces, after) = (&self.leaves.pieces[..], self.leaves.read.get(self.position + 1));
        match (pieces.get(self.written as usize..=self.next_piece as usize), after, self.writer.has_room()) {
            (Some(&[token]), Some(&after), true) => {
                self.writer.leaf(token.tag, token.start);
                self.arrive_at(after);
            }
            (Some(&[skipped, token]), Some(&after), true) => {
                self.writer.leaf(skipped.tag, skipped.start);
                self.writer.leaf(token.tag, token.start);
                self.arrive_at(after);
            }
            _ => self.bump_slowly(),
        }
    }

    #[inline(never)]
    fn bump_slowly(&mut self) {
        self.write_pieces(self.next_piece + 1);
        self.writer.make_room(self.leaves.pieces[self.next_piece as usize].start);
        self.peek(1);
        self.arrive_at(self.leaves.read[self.position + 1]);
    }

    /// Moves past the next token, which is written.
    #[inline(always)]
    fn arrive_at(&mut self, after: Leaf) {
        (self.position, self.written, self.writer.gap) = (self.position + 1, self.next_piece + 1, 0..0);
        (self.next, self.next_piece) = (after.kind, after.piece);
    }

    /// The token at `distance`, which comes just after the leaves.
    #[cold]
    #[inline(never)]
    fn read_on(&mut self, distance: usize) -> Leaf {
        if let Some(feed) = &mut self.feed {
            // Moving the tokens ahead must not cost more than consuming those behind.
            let dropped = if distance <= self.position { self.position } else { 0 };
            feed.shift(&mut self.leaves, dropped);
            (self.dropped, self.position) = (self.dropped + dropped, self.position - dropped);
            self.next_piece = self.leaves.read[self.position].piece;
            self.written = self.next_piece;
            self.writer.forget();
        }
        self.leaves.read[(self.position + distance).min(self.leaves.read.len() - 1)]
    }

    /// Notes that a node may start here.
    #[inline]
    pub fn mark(&mut self) -> Mark {
        if self.written < self.next_piece {
            self.write_skipped();
        }
        self.writer.open(self.leaves.pieces[self.next_piece as usize].start)
    }

    /// Makes a node of all that was consumed and closed since `from`.
    #[inline]
    pub fn close(&mut self, alternative: u32, from: Mark) {
        self.close_as(Tag::new(Tag::RULE, alternative), from);
    }

    /// Makes an empty node that belongs before the last node that [`Self::close`] made.
    pub fn close_late(&mut self, alternative: u32, from: Mark) {
        let tag = self.writer.late(alternative);
        self.close_as(tag, from);
    }

    /// Makes an `<EOF>` leaf.
    pub fn end_of_input(&mut self) {
        let mark = self.mark();
        self.close_as(Tag::END, mark);
    }

    #[inline]
    pub(super) fn close_as(&mut self, tag: Tag, from: Mark) {
        if self.writer.ends_in_gap(from) {
            self.take_back_skipped(from);
        }
        self.writer.close(tag, from);
    }

    #[inline(never)]
    fn write_skipped(&mut self) {
        let first = self.writer.len();
        match self.leaves.pieces.get(self.written as usize..self.next_piece as usize) {
            Some(&[only]) if self.writer.has_room() => {
                self.writer.leaf(only.tag, only.start);
                self.written = self.next_piece;
            }
            _ => self.write_pieces(self.next_piece),
        }
        self.writer.gap = first..self.writer.len();
    }

    #[inline(never)]
    fn take_back_skipped(&mut self, from: Mark) {
        if !self.writer.forgets {
            self.writer.take_back_gap(from);
            self.written = self.leaves.gap_before(self.position).start as u32;
        }
    }

    #[inline(never)]
    fn write_pieces(&mut self, end: u32) {
        for piece in &self.leaves.pieces[self.written as usize..end as usize] {
            self.writer.leaf(piece.tag, piece.start);
        }
        self.written = end;
    }

    /// The elements, in which an error node is still a leaf before its children.
    pub(super) fn finish(mut self, keeps_leaves: bool) -> (Vec<Element>, Leaves<'input>) {
        self.write_pieces(self.leaves.pieces.len() as u32);
        if !keeps_leaves {
            // Finishing may copy the elements.
            (self.leaves.pieces, self.leaves.read) = Default::default();
        }
        (self.writer.finish(None), self.leaves)
    }
}
