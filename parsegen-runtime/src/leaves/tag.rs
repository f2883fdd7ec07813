//! What a piece of the input, or a node above it, is.

use crate::token::{END, Kind};

/// The number of a token or an alternative, under some flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag(u32);

impl Tag {
    /// The number is an alternative's.
    pub const RULE: u32 = 1 << 31;
    /// A token that the lexer skips.
    pub const SKIPPED: u32 = 1 << 30;
    /// A token that recovery made up.
    pub const MISSING: u32 = 1 << 29;
    /// An error node.
    pub const ERROR: u32 = 1 << 28;
    /// While a tree is written: a node that belongs before its previous sibling.
    pub const LATE: u32 = 1 << 27;
    /// While a tree is written: a node that has taken the element of its first child.
    pub const WRAPS: u32 = 1 << 26;
    pub const MAX_NUMBER: u32 = Self::WRAPS - 1;

    /// While a tree is written: a mark at which no node has ended.
    pub const VACANT: Tag = Tag::new(Tag::RULE, Tag::MAX_NUMBER);
    /// The leaf for `EOF`.
    pub const END: Tag = Tag::new(0, END as u32);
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

    /// Whether it is a token of the input that is not skipped.
    #[inline]
    pub const fn is_read_token(self) -> bool {
        self.0 <= Self::MAX_NUMBER
    }

    #[inline]
    pub const fn with(self, flags: u32) -> Self {
        Self(self.0 | flags)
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
