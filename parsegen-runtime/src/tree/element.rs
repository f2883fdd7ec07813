//! How a tree is stored: one array of elements in pre-order, nodes and tokens alike.
//!
//! An element's text ends where the element after its subtree starts. A last, empty element stands at the
//! end of the input to make that true of all the others.

use crate::leaves::Tag;

/// The parent of the root, and of the skipped text around it.
pub(super) const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Element {
    pub tag: Tag,
    /// The offset of its text.
    pub start: u32,
    /// The index after its subtree.
    pub after: u32,
    pub parent: u32,
}

const _: () = assert!(size_of::<Element>() == 16);
