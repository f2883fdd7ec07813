//! What a generated parser drives: it reads the tokens from here, and logs each node as it ends.

use alloc::vec::Vec;

use crate::Span;
use crate::leaves::{Leaves, Tag};
use crate::text::Slice;
use crate::token::{END, Kind, Token};

/// The room reserved in the log. A grammar with a rule for each level of precedence needs that much, and pages
/// that are never touched cost nothing. Besides, glibc keeps the pages of one parse for the next only if most
/// of them were one block, of less than 32 MiB.
const NODES_PER_PIECE: usize = if usize::BITS < 64 { 1 } else { 8 };
const MAX_RESERVED: usize = 2_000_000;

/// Where a node starts. Left recursion closes one mark many times, each node around the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    /// How many tokens were read before it.
    pub(super) tokens: u32,
    /// How many nodes were closed before it.
    pub(super) nodes: u32,
}

/// A node in the log, which is in post-order. A leaf with no text is logged as a node is.
#[derive(Clone, Copy)]
pub(super) struct Closed {
    pub tag: Tag,
    pub from: Mark,
    /// How many tokens were read when it ended.
    pub tokens: u32,
}

/// A position in the tokens, and the nodes that end before it.
pub struct Builder<'input> {
    pub(super) leaves: Leaves<'input>,
    pub(super) log: Vec<Closed>,
    pub(super) has_late_nodes: bool,
    position: usize,
    next: Kind,
}

impl<'input> Builder<'input> {
    pub(super) fn new(leaves: Leaves<'input>) -> Self {
        let reserved = leaves.pieces.len().saturating_mul(NODES_PER_PIECE).min(MAX_RESERVED);
        let (log, next) = (Vec::with_capacity(reserved), leaves.token(0).kind);
        Self { leaves, log, has_late_nodes: false, position: 0, next }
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
    #[inline]
    pub fn bump(&mut self) {
        self.position += 1;
        self.next = self.kind_at(self.position);
    }

    /// Notes that a node may start here.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { tokens: self.position as u32, nodes: self.log.len() as u32 }
    }

    /// Makes a node of all that was consumed and closed since `from`.
    #[inline]
    pub fn close(&mut self, alternative: u32, from: Mark) {
        self.log_node(Tag::new(Tag::RULE, alternative), from);
    }

    /// Makes an empty node that belongs before the last node that [`Self::close`] made.
    pub fn close_late(&mut self, alternative: u32, from: Mark) {
        self.has_late_nodes = true;
        self.log_node(Tag::new(Tag::RULE | Tag::LATE, alternative), from);
    }

    /// Makes an `<EOF>` leaf.
    pub fn end_of_input(&mut self) {
        self.log_node(Tag::new(0, END.into()), self.mark());
    }

    #[inline]
    fn log_node(&mut self, tag: Tag, from: Mark) {
        self.log.push(Closed { tag, from, tokens: self.position as u32 });
    }

    #[inline]
    pub(crate) fn kind_at(&self, index: usize) -> Kind {
        self.leaves.read.get(index).map_or(END, |leaf| leaf.kind)
    }
}
