//! Tests a chunk of bytes with ordinary arithmetic, eight bytes to a word.

use super::CHUNK;
use super::class::{Range, Ranges};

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
