//! What generated scanners read the text with: bytes, words, and runs of a class of bytes.
//!
//! A class is a pair of constants: `ASCII` has a bit for each ASCII byte in it, and `REST` tells whether
//! all the other bytes are in it too. So a run never stops inside a character.

mod class;
mod keywords;
#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2;
#[cfg(test)]
mod tests;

use self::class::Class;
pub use self::keywords::{Keywords, keyword_slot};
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use self::portable::first_outside;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use self::sse2::first_outside;

/// How many bytes of a run are tested at once.
const CHUNK: usize = 16;

/// Whether `byte` is in a class.
#[inline(always)]
#[must_use]
pub fn is_in<const ASCII: u128, const REST: bool>(byte: u8) -> bool {
    if const { !REST && (ASCII >> (ASCII.trailing_zeros() % 128)).trailing_ones() == ASCII.count_ones() } {
        // The class is one range.
        byte.wrapping_sub(const { ASCII.trailing_zeros() as u8 }) < const { ASCII.count_ones() as u8 }
    } else {
        Class::<ASCII, REST>::MEMBERS[byte as usize]
    }
}

/// The text from `start` to `end`, or none of it if those are no boundaries of characters. It cannot panic, so it
/// costs nothing where the result is unused.
#[inline(always)]
pub(crate) fn slice(text: &str, start: usize, end: usize) -> &str {
    // Unlike `str::get`, this tests only bytes that the scanner has just read.
    let is_boundary = |at: usize| text.as_bytes()[at] as i8 >= -0x40;
    if start < end && end < text.len() && is_boundary(start) & is_boundary(end) {
        // SAFETY: both offsets are in order, within the text, and at no continuation byte.
        unsafe { text.get_unchecked(start..end) }
    } else {
        rare_slice(text, start, end)
    }
}

/// A text to scan.
#[derive(Clone, Copy, Debug)]
pub struct Input<'input> {
    text: &'input str,
    /// A whole chunk of the text follows each offset below this.
    chunks_end: usize,
}

impl<'input> Input<'input> {
    /// Wraps `text`.
    #[inline(always)]
    #[must_use]
    pub fn new(text: &'input str) -> Self {
        Self { text, chunks_end: text.len().saturating_sub(CHUNK - 1) }
    }

    /// The whole text.
    #[inline(always)]
    #[must_use]
    pub fn text(self) -> &'input str {
        self.text
    }

    /// The byte at `at`, or 0 past the end.
    #[inline(always)]
    #[must_use]
    pub fn byte(self, at: usize) -> u8 {
        let bytes = self.text.as_bytes();
        if at < bytes.len() { bytes[at] } else { past_the_end() }
    }

    /// The eight bytes from `at` on, the first lowest, with 0 past the end.
    #[inline(always)]
    #[must_use]
    pub fn word(self, at: usize) -> u64 {
        match self.chunk(at) {
            Some(chunk) => u128::from_le_bytes(*chunk) as u64,
            None => last_word(self.text.as_bytes(), at),
        }
    }

    /// The first `LENGTH` bytes of [`Self::word`].
    #[inline(always)]
    #[must_use]
    pub fn prefix<const LENGTH: usize>(self, at: usize) -> u64 {
        self.word(at) & u64::MAX >> (64 - 8 * LENGTH)
    }

    /// [`Self::run`], for a class whose runs are a few bytes long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn bytewise_run<const ASCII: u128, const REST: bool>(self, mut at: usize) -> usize {
        while at < self.text.len() && is_in::<ASCII, REST>(self.text.as_bytes()[at]) {
            at += 1;
        }
        at
    }

    /// [`Self::run`], in less code, for a class whose runs mostly end within a chunk.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn short_run<const ASCII: u128, const REST: bool>(self, at: usize) -> usize {
        if cfg!(debug_assertions) || Class::<ASCII, REST>::RANGES.is_none() {
            return self.run::<ASCII, REST>(at);
        }
        if let Some(chunk) = self.chunk(at)
            && let Some(length) = first_outside::<ASCII, REST>(chunk)
        {
            return at + length;
        }
        long_run::<ASCII, REST>(self.text, at)
    }

    /// The end of the run of a class that starts at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn run<const ASCII: u128, const REST: bool>(self, at: usize) -> usize {
        // Unoptimized, vector code is slower than a table.
        if cfg!(debug_assertions) || Class::<ASCII, REST>::RANGES.is_none() {
            run_by_table(self.text.as_bytes(), at, Class::<ASCII, REST>::MEMBERS)
        } else {
            self.run_by_chunks::<ASCII, REST>(at, first_outside::<ASCII, REST>)
        }
    }

    #[inline(always)]
    fn run_by_chunks<const ASCII: u128, const REST: bool>(
        self,
        mut at: usize,
        first_outside: impl Fn(&[u8; CHUNK]) -> Option<usize>,
    ) -> usize {
        while let Some(chunk) = self.chunk(at) {
            match first_outside(chunk) {
                Some(length) => return at + length,
                None => at += CHUNK,
            }
        }
        last_run(self.text.as_bytes(), at, Class::<ASCII, REST>::MEMBERS)
    }

    #[inline(always)]
    fn chunk(self, at: usize) -> Option<&'input [u8; CHUNK]> {
        // SAFETY: `at < chunks_end` means that `at + CHUNK <= text.len()`, and bytes need no alignment.
        if at < self.chunks_end { Some(unsafe { &*self.text.as_ptr().add(at).cast() }) } else { None }
    }
}

/// Being cold, this keeps the end of the input off the straight path.
#[cold]
#[inline(always)]
fn past_the_end() -> u8 {
    0
}

#[cold]
#[inline(never)]
fn long_run<const ASCII: u128, const REST: bool>(text: &str, at: usize) -> usize {
    Input::new(text).run::<ASCII, REST>(at)
}

#[cold]
#[inline]
fn rare_slice(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end).unwrap_or_default()
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
#[inline(never)]
fn last_run(bytes: &[u8], at: usize, members: &[bool; 256]) -> usize {
    run_by_table(bytes, at, members)
}

#[inline]
fn run_by_table(bytes: &[u8], mut at: usize, members: &[bool; 256]) -> usize {
    while at < bytes.len() && members[bytes[at] as usize] {
        at += 1;
    }
    at
}
