//! Classes of bytes, and the first of sixteen bytes that is outside one.

/// A set of bytes: some ASCII ranges, or everything but those.
pub trait Class {
    const RANGES: &[(u8, u8)];
    const NEGATED: bool;
    const TABLE: [bool; 256] = {
        let mut table = [Self::NEGATED; 256];
        let mut range = 0;
        while range < Self::RANGES.len() {
            let (mut byte, last) = Self::RANGES[range];
            while byte <= last {
                table[byte as usize] = !Self::NEGATED;
                byte += 1;
            }
            range += 1;
        }
        table
    };
}

macro_rules! class {
    ($name:ident, negated: $negated:literal, $($first:literal..=$last:literal),+) => {
        pub struct $name;
        impl Class for $name {
            const RANGES: &[(u8, u8)] = &[$(($first, $last)),+];
            const NEGATED: bool = $negated;
        }
    };
}
class!(Space, negated: false, b' '..=b' ', b'\t'..=b'\n', b'\r'..=b'\r');
class!(Blank, negated: false, b' '..=b' ', b'\t'..=b'\t');
class!(Digit, negated: false, b'0'..=b'9');
class!(NameTail, negated: false, b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9', b'_'..=b'_');
class!(StringBody, negated: true, 0..=0x1f, b'"'..=b'"', b'\\'..=b'\\');
class!(CommentBody, negated: true, 0..=0, b'\n'..=b'\n');

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn first_outside<C: Class>(chunk: [u8; 16]) -> Option<usize> {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 has SSE2, and the load reads exactly `chunk`.
    let hits = unsafe {
        let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
        let mut hits = _mm_setzero_si128();
        for &(first, last) in C::RANGES {
            let offsets = _mm_sub_epi8(bytes, _mm_set1_epi8(first as i8));
            let clamped = _mm_min_epu8(offsets, _mm_set1_epi8((last - first) as i8));
            hits = _mm_or_si128(hits, _mm_cmpeq_epi8(clamped, offsets));
        }
        _mm_movemask_epi8(hits) as u32
    };
    let outside = if C::NEGATED { hits } else { hits ^ 0xffff };
    (outside != 0).then(|| outside.trailing_zeros() as usize)
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn first_outside<C: Class>(chunk: [u8; 16]) -> Option<usize> {
    chunk.iter().position(|&byte| !C::TABLE[byte as usize])
}
