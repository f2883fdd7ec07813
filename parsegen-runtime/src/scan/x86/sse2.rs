//! Tests a chunk of bytes with the vector instructions that every x86-64 has.

use core::arch::x86_64::{
    _mm_add_epi8, _mm_cmpeq_epi8, _mm_cmpgt_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_or_si128,
    _mm_set1_epi8, _mm_setzero_si128,
};

use crate::scan::CHUNK;
use crate::scan::class::{Range, Ranges};

/// The index of the first byte that is not in a class.
#[inline(always)]
pub fn first_outside(ranges: &Ranges, chunk: &[u8; CHUNK]) -> Option<usize> {
    let outside = outside(ranges, chunk);
    (outside != 0).then(|| outside.trailing_zeros() as usize)
}

/// A bit for each byte that is not in a class.
#[inline(always)]
pub fn outside(ranges: &Ranges, chunk: &[u8; CHUNK]) -> u32 {
    // SAFETY: this module is compiled only where SSE2 is enabled, and the load reads exactly `chunk`.
    let in_ranges = unsafe {
        let splat = |byte: u8| _mm_set1_epi8(byte as i8);
        let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
        let mut hits = _mm_setzero_si128();
        for &Range { first, last, free_bits } in &ranges.tests[..ranges.count] {
            let bytes = _mm_or_si128(bytes, splat(free_bits));
            let hit = if first == last {
                _mm_cmpeq_epi8(bytes, splat(first))
            } else {
                // The comparison is signed, so the range is moved to end at the greatest signed byte.
                _mm_cmpgt_epi8(
                    _mm_add_epi8(bytes, splat(0x7f_u8.wrapping_sub(last))),
                    splat(0x7e_u8.wrapping_sub(last - first)),
                )
            };
            hits = _mm_or_si128(hits, hit);
        }
        _mm_movemask_epi8(hits) as u32
    };
    if ranges.is_negated { in_ranges } else { in_ranges ^ 0xffff }
}
