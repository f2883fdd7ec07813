//! What generated scanners read the text with: bytes, words, and runs of a class of bytes.
//!
//! A class is a pair of constants: `LOW` has a bit for each ASCII byte in it, and `HIGH` for each of the others.
//! For text `HIGH` has all bits or none, so a run never stops inside a character.

mod class;
mod keywords;
#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use self::class::Class;
pub(crate) use self::class::Ranges;
pub use self::keywords::{Keywords, keyword_slot};
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use self::portable as target;
pub use self::target::Head;
pub(crate) use self::target::Windows;
use self::target::first_outside;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use self::x86 as target;
use crate::text::Slice;

/// How many bytes of a run are tested at once.
const CHUNK: usize = 16;

/// How many classes a lexer keeps a window for.
pub const WINDOWS: usize = 4;

/// Whether `byte` is in a class.
#[inline(always)]
#[must_use]
pub fn is_in<const LOW: u128, const HIGH: u128>(byte: u8) -> bool {
    if const { HIGH == 0 && (LOW >> (LOW.trailing_zeros() % 128)).trailing_ones() == LOW.count_ones() } {
        // The class is one range.
        byte.wrapping_sub(const { LOW.trailing_zeros() as u8 }) < const { LOW.count_ones() as u8 }
    } else if const { HIGH == 0 && LOW >> b' ' <= 1 } {
        // It has only blanks. The comparison nearly always tells, and a wrong guess at it shows before a load would end.
        byte <= b' ' && Class::<LOW, HIGH>::MEMBERS[byte as usize]
    } else {
        Class::<LOW, HIGH>::MEMBERS[byte as usize]
    }
}

/// A text to scan.
#[derive(Clone, Copy, Debug)]
pub struct Input<'input> {
    text: Slice<'input>,
    /// A whole chunk of the text follows each offset below this.
    chunks_end: usize,
    /// The same for the text as a `str`.
    str_chunks_end: usize,
}

impl<'input> Input<'input> {
    /// Wraps `text`.
    #[inline(always)]
    #[must_use]
    pub fn new(text: Slice<'input>) -> Self {
        let str_chunks_end = text.as_str().len().saturating_sub(CHUNK - 1);
        Self { text, chunks_end: text.len().saturating_sub(CHUNK - 1), str_chunks_end }
    }

    /// The same text, if it is a `str`. An offset that was checked against this needs no second check to cut it.
    #[inline(always)]
    #[must_use]
    pub fn of_str(self) -> Self {
        Self { text: self.text.as_str().into(), chunks_end: self.str_chunks_end, ..self }
    }

    /// The whole text.
    #[inline(always)]
    #[must_use]
    pub fn text(self) -> Slice<'input> {
        self.text
    }

    /// Its bytes before `end`, for a run that must stop there.
    #[inline(always)]
    #[must_use]
    pub fn until(self, end: usize) -> Self {
        let bytes = self.text.as_bytes();
        Self::new(bytes.get(..end).unwrap_or(bytes).into())
    }

    /// The byte at `at`, or 0 past the end.
    #[inline(always)]
    #[must_use]
    pub fn byte(self, at: usize) -> u8 {
        let bytes = self.text.as_bytes();
        if at < bytes.len() { bytes[at] } else { past_the_end() }
    }

    /// Whether the text has no byte at `at`.
    #[inline(always)]
    #[must_use]
    pub fn is_end(self, at: usize) -> bool {
        at >= self.text.len()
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
    pub fn bytewise_run<const LOW: u128, const HIGH: u128>(self, mut at: usize) -> usize {
        while at < self.text.len() && is_in::<LOW, HIGH>(self.text.as_bytes()[at]) {
            at += 1;
        }
        at
    }

    /// [`Self::run`], in less code, for a class whose runs mostly end within a chunk.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn short_run<const LOW: u128, const HIGH: u128>(self, at: usize) -> usize {
        let (false, Some(ranges)) = (cfg!(debug_assertions), const { &Class::<LOW, HIGH>::RANGES }) else {
            return self.run::<LOW, HIGH>(at);
        };
        if let Some(chunk) = self.chunk(at)
            && let Some(length) = first_outside(ranges, chunk)
        {
            return at + length;
        }
        long_run::<LOW, HIGH>(self.text.as_bytes(), at)
    }

    /// The end of the run of a class that starts at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn run<const LOW: u128, const HIGH: u128>(self, at: usize) -> usize {
        // Unoptimized, vector code is slower than a table.
        match const { &Class::<LOW, HIGH>::RANGES } {
            Some(ranges) if !cfg!(debug_assertions) => {
                self.run_by_chunks::<LOW, HIGH>(at, |chunk| first_outside(ranges, chunk))
            }
            _ => run_by_table(self.text.as_bytes(), at, Class::<LOW, HIGH>::MEMBERS),
        }
    }

    /// The same for a class that is known only at run time. It may stop short in the last chunk of the text.
    #[inline(always)]
    pub(crate) fn run_of(self, ranges: &Ranges, mut at: usize) -> usize {
        while let Some(chunk) = self.chunk(at) {
            match first_outside(ranges, chunk) {
                Some(length) => return at + length,
                None => at += CHUNK,
            }
        }
        while !self.text.is_char_boundary(at) {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn run_by_chunks<const LOW: u128, const HIGH: u128>(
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
        last_run(self.text.as_bytes(), at, Class::<LOW, HIGH>::MEMBERS)
    }

    #[inline(always)]
    fn chunk(self, at: usize) -> Option<&'input [u8; CHUNK]> {
        // SAFETY: `at < chunks_end` means that `at + CHUNK <= text.len()`, and bytes need no alignment.
        if at < self.chunks_end {
            Some(unsafe { &*self.text.as_bytes().as_ptr().add(at).cast() })
        } else {
            None
        }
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
fn long_run<const LOW: u128, const HIGH: u128>(bytes: &[u8], at: usize) -> usize {
    Input::new(bytes.into()).run::<LOW, HIGH>(at)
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
