//! What a generated parser drives: it reads the tokens from here, and says where nodes start and end.
//!
//! Skipped text goes to the innermost node that has tokens on both sides of it.

use alloc::vec::Vec;

use super::element::Element;
use super::late;
use super::writer::{Mark, Writer};
use crate::Span;
use crate::leaves::{Leaves, Tag};
use crate::text::Slice;
use crate::token::{END, Kind, Token};

/// The room reserved for elements, which is what a grammar with a few levels of precedence needs.
const ELEMENTS_PER_PIECE: usize = 3;

/// A position in the tokens, and the tree up to there.
pub struct Builder<'input> {
    pub(crate) leaves: Leaves<'input>,
    pub(super) writer: Writer,
    has_late_nodes: bool,
    position: usize,
    next: Kind,
    /// The index of the next token's piece, and that of the first piece which is not in the tree yet.
    next_piece: u32,
    pub(super) written: u32,
    /// If the skipped text before the next token is in the tree, the index of its first element, and else 0.
    skipped_at: u32,
}

impl<'input> Builder<'input> {
    pub(crate) fn new(leaves: Leaves<'input>) -> Self {
        let writer = Writer::with_capacity(leaves.pieces.len() * ELEMENTS_PER_PIECE);
        let (next, next_piece) = (leaves.read[0].kind, leaves.read[0].piece);
        Self {
            leaves,
            writer,
            has_late_nodes: false,
            position: 0,
            next,
            next_piece,
            written: 0,
            skipped_at: 0,
        }
    }

    /// The whole input.
    #[inline]
    pub fn text(&self) -> Slice<'input> {
        self.leaves.text
    }

    /// All the tokens that are not skipped, from the first one on, and then [`END`] for ever.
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
        self.position
    }

    /// Where the token with this index stands, unless recovery made it up.
    pub(crate) fn span_at(&self, index: usize) -> Option<Span> {
        let is_missing =
            |leaf: &crate::leaves::Leaf| self.leaves.pieces[leaf.piece as usize].tag.has(Tag::MISSING);
        (!self.leaves.read.get(index).is_some_and(is_missing)).then(|| self.leaves.token(index).span)
    }

    /// Consumes the next token, which is not [`END`].
    #[inline(never)]
    pub fn bump(&mut self) {
        self.write_pieces(self.next_piece + 1);
        self.position += 1;
        let next = self.leaves.read[self.position];
        (self.next, self.next_piece, self.skipped_at) = (next.kind, next.piece, 0);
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
        self.has_late_nodes = true;
        self.close_as(Tag::new(Tag::RULE | Tag::LATE, alternative), from);
    }

    /// Makes an `<EOF>` leaf.
    pub fn end_of_input(&mut self) {
        let mark = self.mark();
        self.close_as(Tag::END, mark);
    }

    #[inline]
    pub(super) fn close_as(&mut self, tag: Tag, from: Mark) {
        if from.0 < self.skipped_at {
            self.take_back_skipped(from);
        }
        self.writer.close(tag, from);
    }

    #[inline(never)]
    fn write_skipped(&mut self) {
        self.skipped_at = self.writer.len();
        self.write_pieces(self.next_piece);
    }

    /// Only empty nodes have come after the skipped text, which must not be the end of the node that started at `from`.
    #[inline(never)]
    fn take_back_skipped(&mut self, from: Mark) {
        let pieces = self.leaves.gap_before(self.position);
        self.writer.remove(self.skipped_at..self.skipped_at + pieces.len() as u32, from);
        (self.written, self.skipped_at) = (pieces.start as u32, 0);
    }

    #[inline(always)]
    fn write_pieces(&mut self, end: u32) {
        for piece in &self.leaves.pieces[self.written as usize..end as usize] {
            self.writer.leaf(piece.tag, piece.start);
        }
        self.written = end;
    }

    /// The elements, in which an error node is still a leaf before its children.
    pub(super) fn finish(mut self) -> (Vec<Element>, Leaves<'input>) {
        self.write_pieces(self.leaves.pieces.len() as u32);
        let elements = self.writer.finish(None);
        (if self.has_late_nodes { late::reorder(&elements) } else { elements }, self.leaves)
    }

    #[inline]
    pub(crate) fn kind_at(&self, index: usize) -> Kind {
        self.leaves.read.get(index).map_or(END, |leaf| leaf.kind)
    }
}
