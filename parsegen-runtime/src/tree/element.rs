//! How a tree is stored: one array of elements in pre-order, nodes and tokens alike.
//!
//! An element's text ends where the element after its subtree starts. A last, empty element stands at the
//! end of the input to make that true of all the others.

use crate::token::{END, Kind};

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

/// What an element is: the number of a token or an alternative, under some flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tag(u32);

impl Tag {
    /// The number is an alternative's.
    pub const RULE: u32 = 1 << 31;
    /// A token that the lexer skips.
    pub const SKIPPED: u32 = 1 << 30;
    /// A token that recovery made up.
    pub const MISSING: u32 = 1 << 29;
    /// An error node.
    pub const ERROR: u32 = 1 << 28;
    /// In the builder's log only: a node that belongs before its previous sibling.
    pub const LATE: u32 = 1 << 27;
    pub const MAX_NUMBER: u32 = Self::LATE - 1;

    /// Text between the tokens of a lexer that does not say what it skips.
    pub const GAP: Tag = Tag::new(Tag::SKIPPED, END as u32);

    #[inline]
    pub const fn new(flags: u32, number: u32) -> Self {
        Self(flags | number)
    }

    #[inline]
    pub const fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline]
    pub const fn without(self, flags: u32) -> Self {
        Self(self.0 & !flags)
    }

    #[inline]
    pub const fn number(self) -> u32 {
        self.0 & Self::MAX_NUMBER
    }

    /// Of a token's tag.
    #[inline]
    pub const fn kind(self) -> Kind {
        self.0 as Kind
    }
}
