//! Lays out the leaves and the log of nodes as the elements of a tree.
//!
//! Post-order read backward meets each node before its children, and the last child first. So one backward
//! pass fills the array from its end. A node's own index is known on meeting it: it is the number of leaves,
//! fillers and nodes that end before it, plus its ancestors.
//!
//! A filler goes to the innermost node that has tokens on both sides of it.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::builder::Closed;
use super::element::{Element, NO_PARENT, Tag};
use super::leaves::{Filler, Leaf, Leaves};

/// A node whose later children are placed, and whose earlier ones are not.
#[derive(Clone, Copy)]
struct Open {
    /// Its place in the log.
    logged: usize,
    /// Its place in the tree.
    index: u32,
    after: u32,
}

/// What is still to be placed. Each slice loses its end as the pass goes on.
struct Layout<'a> {
    leaves: &'a [Leaf],
    fillers: &'a [Filler],
    elements: &'a mut [Element],
    /// The start of the element placed last.
    start: u32,
}

/// The elements, and the root's index. The root is logged last. `damage` spans the fillers that are error
/// nodes, which the root takes in even at its edges.
pub(super) fn lay_out(
    leaves: &Leaves<'_>,
    log: &[Closed],
    damage: Option<Range<usize>>,
) -> (Vec<Element>, u32) {
    let mut elements = vec![Element::default(); leaves.read.len() + leaves.fillers.len() + log.len()];
    let (read, end) = (&leaves.read[..leaves.read.len() - 1], leaves.text.len() as u32);
    let mut layout = Layout { leaves: read, fillers: &leaves.fillers, elements: &mut elements, start: end };
    layout.place_leaf(Tag::GAP, end, NO_PARENT);

    let mut first = leaves.read[0].fillers as usize;
    let mut last = read.last().map_or(0, |leaf| leaf.fillers as usize);
    if let Some(damage) = &damage {
        (first, last) = (first.min(damage.start), last.max(damage.end));
    }
    layout.place_fillers(last.max(first), NO_PARENT);
    layout.place_nodes(log, first);
    layout.place_fillers(0, NO_PARENT);
    if damage.is_some() {
        fill_error_nodes(&mut elements);
    }
    (elements, first as u32)
}

/// An error node is laid out as a leaf, whose number tells how many of the next leaves are its children.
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

impl Layout<'_> {
    /// Places the root and all that is in it, but for the first `fillers_outside` fillers.
    fn place_nodes(&mut self, log: &[Closed], fillers_outside: usize) {
        let root = Open { logged: log.len() - 1, index: fillers_outside as u32, after: self.unplaced() };
        let (mut parent, mut ancestors) = (root, Vec::new());
        for (logged, node) in log[..root.logged].iter().enumerate().rev() {
            self.place_leaves(node.tokens as usize, parent.index);
            // An empty node keeps to the edge of its parent, where it must not bring skipped text in.
            let mut fillers_before = self.fillers.len() as u32;
            if let (Some(first), Some(last)) =
                (self.leaves.get(node.from.tokens as usize), self.leaves.last())
            {
                fillers_before = first.fillers;
                self.place_fillers(last.fillers as usize, parent.index);
            }
            ancestors.push(parent);
            let index = node.from.tokens + fillers_before + node.from.nodes + ancestors.len() as u32;
            parent = Open { logged, index, after: self.unplaced() };

            while log[parent.logged].from.nodes as usize == logged
                && let Some(outer) = ancestors.pop()
            {
                let complete = log[parent.logged];
                self.place_leaves(complete.from.tokens as usize, parent.index);
                self.place(complete.tag, parent.after, outer.index);
                parent = outer;
            }
        }
        self.place_leaves(0, root.index);
        self.place_fillers(fillers_outside, root.index);
        self.place(log[root.logged].tag, root.after, NO_PARENT);
    }

    /// Places all leaves but the first `kept`, and the fillers after each.
    #[inline(always)]
    fn place_leaves(&mut self, kept: usize, parent: u32) {
        while self.leaves.len() > kept
            && let [earlier @ .., leaf] = self.leaves
        {
            self.leaves = earlier;
            self.place_fillers(leaf.fillers as usize, parent);
            self.place_leaf(leaf.tag, leaf.start, parent);
        }
    }

    /// Places all fillers but the first `kept`.
    #[inline(always)]
    fn place_fillers(&mut self, kept: usize, parent: u32) {
        while self.fillers.len() > kept
            && let [earlier @ .., filler] = self.fillers
        {
            self.fillers = earlier;
            self.place_leaf(filler.tag, filler.start, parent);
        }
    }

    #[inline(always)]
    fn place_leaf(&mut self, tag: Tag, start: u32, parent: u32) {
        self.start = start;
        self.place(tag, self.unplaced(), parent);
    }

    #[inline(always)]
    fn place(&mut self, tag: Tag, after: u32, parent: u32) {
        if let [earlier @ .., element] = core::mem::take(&mut self.elements) {
            *element = Element { tag, start: self.start, after, parent };
            self.elements = earlier;
        }
    }

    #[inline(always)]
    fn unplaced(&self) -> u32 {
        self.elements.len() as u32
    }
}
