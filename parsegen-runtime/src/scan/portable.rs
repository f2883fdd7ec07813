//! Tests a chunk of bytes with ordinary arithmetic, eight bytes to a word.

use super::class::{Range, Ranges};
use super::{CHUNK, Input};

/// The index of the first byte that is not in a class.
#[inline(always)]
pub(super) fn first_outside(ranges: &Ranges, chunk: &[u8; CHUNK]) -> Option<usize> {
    let splat = |byte: u8| u64::from_le_bytes([byte; 8]);
    chunk.as_chunks().0.iter().enumerate().find_map(|(index, &word)| {
        let word = u64::from_le_bytes(word);
        let mut hits = 0;
        for &Range { first, last, free_bits } in &ranges.tests[..ranges.count] {
            // With each byte's top bit clear, a sum sets that bit instead of carrying into the next byte.
            let low = word & splat(0x7f) | splat(free_bits);
            let half = if first < 0x80 { !word } else { word };
            hits |= (low + splat(0x80 - first % 0x80)) & !(low + splat(0x7f - last % 0x80)) & half;
        }
        let outside = if ranges.is_negated { hits } else { !hits } & splat(0x80);
        (outside != 0).then(|| index * 8 + outside.trailing_zeros() as usize / 8)
    })
}

/// Without vectors, nothing is gained by testing bytes ahead.
#[derive(Debug)]
pub(crate) struct Windows;

impl Windows {
    pub fn new() -> Self {
        Self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<const INDEX: usize, const LOW: u128, const HIGH: u128>(
        &mut self,
        input: &Input<'_>,
        at: usize,
    ) -> usize {
        input.run::<LOW, HIGH>(at)
    }
}

/// The beginning of a token that has several runs of a class.
#[derive(Clone, Copy, Debug)]
pub struct Head<const LOW: u128, const HIGH: u128>;

impl<const LOW: u128, const HIGH: u128> Head<LOW, HIGH> {
    /// For runs that begin at some offset, or soon after.
    #[inline(always)]
    #[must_use]
    pub fn new(_: Input<'_>, _: usize) -> Self {
        Self
    }

    /// [`Input::run`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn run(self, input: Input<'_>, at: usize) -> usize {
        input.short_run::<LOW, HIGH>(at)
    }
}
