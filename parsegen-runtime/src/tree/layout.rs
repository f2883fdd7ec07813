//! Lays out the pieces of the input and the log of nodes as the elements of a tree.
//!
//! Post-order read backward meets each node before its children, and the last child first. So one backward
//! pass fills the array from its end, and touches its memory only once. A node's own index is known on meeting
//! it: it is the number of pieces and nodes that end before it, plus its ancestors.
//!
//! Skipped text goes to the innermost node that has tokens on both sides of it.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::builder::Closed;
use super::element::{Element, NO_PARENT};
use crate::leaves::{Leaf, Leaves, Piece, Tag};

/// Enough for most trees, so that the list of them seldom grows.
const EXPECTED_ANCESTORS: usize = 40;
/// A shorter chain costs less node by node.
const MIN_CHAIN: usize = 2;

/// A node whose later children are placed, and whose earlier ones are not.
#[derive(Clone, Copy)]
struct Open {
    /// Its place in the log.
    logged: u32,
    /// How many nodes under it are each the only child of the one before, as the levels of an expression are.
    /// They are opened and placed with it.
    chain: u32,
    after: u32,
    parent: u32,
    /// Where its subtree starts among the pieces, and in the log.
    first_piece: u32,
    first_node: u32,
}

/// What is still to be placed. Each slice loses its end as the pass goes on.
struct Layout<'a> {
    pieces: &'a [Piece],
    elements: &'a mut [MaybeUninit<Element>],
    /// The start of the element placed last.
    start: u32,
}

/// The elements, and the root's index. The root is logged last.
pub(super) fn lay_out(leaves: &Leaves<'_>, log: &[Closed]) -> (Vec<Element>, u32) {
    let (count, root) = (leaves.pieces.len() + log.len(), root_pieces(leaves));
    let mut elements = Vec::with_capacity(count);
    let mut layout =
        Layout { pieces: &leaves.pieces, elements: &mut elements.spare_capacity_mut()[..count], start: 0 };
    layout.place_pieces(root.end, NO_PARENT);
    layout.place_nodes(log, &leaves.read, root.start);
    layout.place_pieces(0, NO_PARENT);
    assert!(layout.elements.is_empty());
    // SAFETY: a place leaves `layout.elements` only by being written, and none of the `count` is left.
    unsafe { elements.set_len(count) };
    if leaves.is_repaired {
        fill_error_nodes(&mut elements);
    }
    (elements, root.start)
}

/// From the first token to the last, and round all the error nodes.
fn root_pieces(leaves: &Leaves<'_>) -> Range<u32> {
    let mut first = leaves.read[0].piece;
    let mut end = leaves.read.iter().nth_back(1).map_or(0, |last| last.piece + 1);
    if leaves.is_repaired {
        for (index, piece) in (0..).zip(&leaves.pieces).filter(|(_, piece)| piece.tag.has(Tag::ERROR)) {
            (first, end) = (first.min(index), end.max(index + 1 + piece.tag.number()));
        }
    }
    first..end.max(first)
}

/// An error node is laid out as a piece, whose number tells how many of the next pieces are its children.
fn fill_error_nodes(elements: &mut [Element]) {
    for index in 0..elements.len() {
        let tag = elements[index].tag;
        if tag.has(Tag::ERROR) {
            elements[index].after += tag.number();
            let children = &mut elements[index + 1..][..tag.number() as usize];
            children.iter_mut().for_each(|child| child.parent = index as u32);
        }
    }
}

/// How many of the last nodes of `log` have the extent of `node`, if they are enough to be a chain.
#[inline(always)]
fn chain_under(node: &Closed, log: &[Closed]) -> usize {
    let is_link = |inner: &&Closed| (inner.from, inner.tokens) == (node.from, node.tokens);
    match log.iter().nth_back(MIN_CHAIN - 1).filter(is_link) {
        Some(_) => log.iter().rev().take_while(is_link).count(),
        None => 0,
    }
}

impl Layout<'_> {
    /// Places the root and all that is in it.
    #[inline(always)]
    fn place_nodes(&mut self, mut log: &[Closed], read: &[Leaf], root_index: u32) {
        let (whole_log, root_after) = (log, self.unplaced());
        let Some(root) = log.split_off_last() else { return };
        let (mut open, mut parent, mut depth) = (Vec::with_capacity(EXPECTED_ANCESTORS), root_index, 1);
        while let Some(node) = log.split_off_last() {
            let (logged, first_node) = (log.len() as u32, node.from.nodes);
            let mut first_piece = read[node.from.tokens as usize].piece;
            if node.from.tokens < node.tokens {
                self.place_pieces(read[node.tokens as usize - 1].piece + 1, parent);
            } else {
                // An empty node keeps to the edge of its parent, where it must not bring skipped text in.
                self.place_pieces(first_piece, parent);
                first_piece = self.pieces.len() as u32;
            }
            let (index, after) = (first_piece + first_node + depth, self.unplaced());
            if first_node == logged {
                self.place_pieces(first_piece, index);
                self.place(node.tag, after, parent);
            } else {
                let chain = chain_under(node, log) as u32;
                open.push(Open { logged, chain, after, parent, first_piece, first_node });
                (log, parent, depth) = (&log[..(logged - chain) as usize], index + chain, depth + 1 + chain);
            }
            while let Some(node) = open.pop_if(|node| node.first_node as usize == log.len()) {
                self.place_pieces(node.first_piece, parent);
                for link in &whole_log[(node.logged - node.chain) as usize..node.logged as usize] {
                    parent -= 1;
                    self.place(link.tag, node.after, parent);
                }
                self.place(whole_log[node.logged as usize].tag, node.after, node.parent);
                (parent, depth) = (node.parent, depth - 1 - node.chain);
            }
        }
        self.place_pieces(root_index, root_index);
        self.place(root.tag, root_after, NO_PARENT);
    }

    /// Places all pieces but the first `kept`.
    #[inline(always)]
    fn place_pieces(&mut self, kept: u32, parent: u32) {
        while self.pieces.len() > kept as usize
            && let [earlier @ .., piece] = self.pieces
        {
            (self.pieces, self.start) = (earlier, piece.start);
            self.place(piece.tag, self.unplaced(), parent);
        }
    }

    #[inline(always)]
    fn place(&mut self, tag: Tag, after: u32, parent: u32) {
        if let [earlier @ .., element] = core::mem::take(&mut self.elements) {
            element.write(Element { tag, start: self.start, after, parent });
            self.elements = earlier;
        }
    }

    #[inline(always)]
    fn unplaced(&self) -> u32 {
        self.elements.len() as u32
    }
}
