//! Writes the elements of a tree in their final order, while the parser runs.
//!
//! A node gets its place where it starts, and its tag where it ends. Left recursion ends several nodes that start at
//! one place, each around the last. The subtree then moves to make room. In a long chain that would take quadratic
//! time, so once many have moved a large one stays, and [`relink`] makes room for all such nodes in one more pass.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::element::{Element, NO_PARENT};
use super::late;
use crate::growth;
use crate::leaves::Tag;

/// The most elements that always move for a node to be put around them.
const MAX_MOVED: u32 = 32;

/// How many elements of larger subtrees may move, for each that is written.
const MOVES_PER_ELEMENT: u64 = 4;

/// Where a node starts: the index of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub(super) u32);

/// A node that has given its element to a node around it.
#[derive(Clone, Copy)]
pub(super) struct Displaced {
    /// With [`Tag::WRAPS`], `inner` is the index of the next such node inside it.
    pub tag: Tag,
    pub inner: u32,
    /// How many elements its subtree has.
    pub size: u32,
}

pub(super) struct Writer {
    pub elements: Vec<Element>,
    /// The innermost mark at which no node has ended.
    parent: u32,
    pub displaced: Vec<Displaced>,
    /// Whether it has passed a mark at which no node ever ends.
    has_vacancies: bool,
    has_late_nodes: bool,
    /// The elements of the skipped text before the next token, once they are written.
    pub gap: Range<u32>,
    moved: u64,
    /// The length of the text.
    length: usize,
    /// Whether it may have forgotten the element of a mark.
    pub forgets: bool,
}

impl Writer {
    /// With room for so many `elements`, of a text of this `length`.
    pub fn new(elements: usize, length: usize) -> Self {
        let (elements, displaced) = (Vec::with_capacity(elements), Vec::new());
        Self {
            elements,
            parent: NO_PARENT,
            displaced,
            has_vacancies: false,
            has_late_nodes: false,
            gap: 0..0,
            moved: 0,
            length,
            forgets: false,
        }
    }

    /// Drops all that is written. The rest is then no tree.
    pub fn forget(&mut self) {
        self.elements.clear();
        (self.parent, self.gap) = (NO_PARENT, 0..0);
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.elements.len() as u32
    }

    /// Whether two more elements fit. A function that asks this first needs no call to write them, and so saves no registers.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.elements.len() + 1 < self.elements.capacity()
    }

    /// For more elements from the offset `start` on.
    pub fn make_room(&mut self, start: u32) {
        if !self.has_room() {
            growth::grow(&mut self.elements, start, self.length);
        }
    }

    #[inline(always)]
    pub fn leaf(&mut self, tag: Tag, start: u32) {
        let element = Element { tag, start, after: self.len() + 1, parent: self.parent };
        growth::push(&mut self.elements, element, start, self.length);
    }

    /// A node with one leaf for each of some `bytes`.
    #[inline(never)]
    pub fn nodes_of_bytes(&mut self, [node, leaf]: [Tag; 2], bytes: Range<u32>) {
        let (first, parent) = (self.len(), self.parent);
        self.elements.extend(bytes.clone().flat_map(|start| {
            let index = first + 2 * (start - bytes.start);
            let after = index + 2;
            [Element { tag: node, start, after, parent }, Element { tag: leaf, start, after, parent: index }]
        }));
    }

    #[inline(always)]
    pub fn open(&mut self, start: u32) -> Mark {
        let index = self.len();
        self.leaf(Tag::VACANT, start);
        self.parent = index;
        Mark(index)
    }

    /// Makes a node of all that was written since `mark`.
    #[inline(always)]
    pub fn close(&mut self, tag: Tag, mark: Mark) {
        if self.parent == mark.0 { self.fill(tag, mark) } else { self.close_again(tag, mark) }
    }

    /// The tag of an empty node that belongs before the last node that was closed.
    pub fn late(&mut self, alternative: u32) -> Tag {
        self.has_late_nodes = true;
        Tag::new(Tag::RULE | Tag::LATE, alternative)
    }

    #[inline(always)]
    fn fill(&mut self, tag: Tag, Mark(index): Mark) {
        let after = self.len();
        let element = &mut self.elements[index as usize];
        (element.tag, element.after, self.parent) = (tag, after, element.parent);
    }

    #[inline(never)]
    fn close_again(&mut self, tag: Tag, mark @ Mark(index): Mark) {
        if self.forgets {
            return;
        }
        self.abandon_marks_after(mark);
        if self.parent == index {
            return self.fill(tag, mark);
        }
        let (inner, after, parent) = (self.elements[index as usize], self.len(), self.parent);
        if after - index > MAX_MOVED && !self.may_move(after - index) {
            let displaced = Displaced { tag: inner.tag, inner: inner.parent, size: inner.after - index };
            let (tag, parent) = (tag.with(Tag::WRAPS), self.displaced.len() as u32);
            self.displaced.push(displaced);
            self.elements[index as usize] = Element { tag, after, parent, ..inner };
            return;
        }
        growth::push(&mut self.elements, inner, inner.start, self.length);
        let moved = &mut self.elements[index as usize..];
        for from in (0..moved.len() - 1).rev() {
            let Element { after, parent, .. } = moved[from];
            // A parent outside the subtree lies before it, and gives way to the new node.
            moved[from + 1] =
                Element { after: after + 1, parent: parent.wrapping_add(1).max(index), ..moved[from] };
        }
        moved[0] = Element { tag, after: after + 1, parent, ..inner };
    }

    /// An element that wraps another cannot move.
    fn may_move(&mut self, elements: u32) -> bool {
        self.moved += u64::from(elements);
        self.displaced.is_empty()
            && self.moved <= MOVES_PER_ELEMENT * (self.elements.len() + growth::FIRST_ROOM) as u64
    }

    /// Alternatives that share a prefix take a mark for every rule that may start there.
    fn abandon_marks_after(&mut self, Mark(index): Mark) {
        while self.parent > index && self.parent != NO_PARENT {
            (self.parent, self.has_vacancies) = (self.elements[self.parent as usize].parent, true);
        }
    }

    /// Whether the node that ends at `mark` has only empty nodes after the gap. Skipped text must not end a node.
    #[inline(always)]
    pub fn ends_in_gap(&self, Mark(index): Mark) -> bool {
        index < self.gap.start
    }

    /// Takes the gap out of such a node, and gives the offset of its text.
    #[cold]
    #[inline(never)]
    pub fn take_back_gap(&mut self, mark: Mark) -> u32 {
        self.abandon_marks_after(mark);
        let leaves = mem::take(&mut self.gap);
        let (start, count) = (self.elements[leaves.start as usize].start, leaves.end - leaves.start);
        for index in leaves.end..self.len() {
            let Element { tag, after, mut parent, .. } = self.elements[index as usize];
            if (leaves.end..NO_PARENT).contains(&parent) && !tag.has(Tag::WRAPS) {
                parent -= count;
            }
            self.elements[(index - count) as usize] = Element { tag, start, after: after - count, parent };
        }
        self.elements.truncate((self.len() - count) as usize);
        start
    }

    /// The elements. With `joined`, no mark that was never used parts two leaves of that tag.
    pub fn finish(&mut self, joined: Option<Tag>) -> Vec<Element> {
        let mut elements = mem::take(&mut self.elements);
        elements.shrink_to_fit();
        if self.has_vacancies || self.parent != NO_PARENT || !self.displaced.is_empty() {
            elements = relink(&elements, &self.displaced, joined);
        }
        if self.has_late_nodes { late::reorder(&elements) } else { elements }
    }
}

/// A copy of `old` with the `displaced` nodes and without vacancies. With `joined`, each run of tokens in a node becomes
/// one leaf of that tag. It reads no element's parent.
#[inline(never)]
pub(super) fn relink(old: &[Element], displaced: &[Displaced], joined: Option<Tag>) -> Vec<Element> {
    let mut new: Vec<Element> = Vec::with_capacity(old.len() + displaced.len());
    // Until a node ends, its `after` is an index into `old`.
    let (mut parent, mut parent_ends) = (NO_PARENT, u32::MAX);
    for (&Element { mut tag, start, mut after, parent: mut inner }, index) in old.iter().zip(0..) {
        while parent_ends == index {
            new[parent as usize].after = new.len() as u32;
            parent = new[parent as usize].parent;
            parent_ends = new.get(parent as usize).map_or(u32::MAX, |open| open.after);
        }
        if let Some(text) = joined.filter(|_| tag.is_read_token()) {
            if new.last().is_some_and(|last| (last.tag, last.parent) == (text, parent)) {
                continue;
            }
            tag = text;
        }
        while after > index + 1 {
            new.push(Element { tag: tag.without(Tag::WRAPS), start, after, parent });
            (parent, parent_ends) = (new.len() as u32 - 1, after);
            if !tag.has(Tag::WRAPS) {
                break;
            }
            let next = displaced[inner as usize];
            (tag, after, inner) = (next.tag, index + next.size, next.inner);
        }
        if after == index + 1 && tag != Tag::VACANT {
            new.push(Element { tag, start, after: new.len() as u32 + 1, parent });
        }
    }
    new
}
