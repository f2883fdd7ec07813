//! A stretch of the input.

use core::ops::Range;

/// A stretch of the input, in bytes. It leaves out skipped text at its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last byte.
    pub end: usize,
}

impl Span {
    /// The offsets as a range, for slicing the input.
    #[inline]
    #[must_use]
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}
