//! Remembers which of the coming bytes are in a class, a bit for each.
//!
//! A token cannot be read before the one before it has ended, and a vector takes long to tell where that is. With the bits
//! at hand it takes one load, and no loop whose end the processor must guess. They are worked out far ahead, and in bulk.

use core::mem::MaybeUninit;

use super::avx2::{Avx2, BLOCK};
use crate::scan::{Input, WINDOWS, long_run};

/// The least and the most bytes of a window. It grows with the text that is behind it, since a prefix may end soon.
const SHORTEST: usize = 4 * BLOCK;
const LONGEST: usize = 64 * BLOCK;

/// How many bytes one look tells of, at least.
const SEEN: usize = 56;

/// For some classes, the bits of a stretch of one text. A set bit is a byte outside the class.
#[derive(Debug)]
pub(crate) struct Windows {
    stretches: [Stretch; WINDOWS],
    /// The words for the `length` of a stretch are written, and unless that is 0, two more.
    words: [[MaybeUninit<u32>; LONGEST / BLOCK + 2]; WINDOWS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    start: usize,
    /// At most [`LONGEST`].
    length: usize,
}

impl Windows {
    #[inline(always)]
    pub fn new() -> Self {
        // With a literal, the compiler would zero the words too.
        let mut windows = MaybeUninit::<Self>::uninit();
        // SAFETY: the words need no value, and the only other field is written.
        unsafe {
            (&raw mut (*windows.as_mut_ptr()).stretches).write(Default::default());
            windows.assume_init()
        }
    }

    /// [`Input::run`], by the window with this `INDEX`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<const INDEX: usize, const LOW: u128, const HIGH: u128>(
        &mut self,
        input: &Input<'_>,
        at: usize,
    ) -> usize {
        match self.outside_from(INDEX, at).unwrap_or(0) {
            0 => self.run_on::<INDEX, LOW, HIGH>(input.text.as_bytes(), at),
            outside => at + outside.trailing_zeros() as usize,
        }
    }

    /// Follows a run through as many stretches as it takes.
    #[cold]
    #[inline(never)]
    fn run_on<const INDEX: usize, const LOW: u128, const HIGH: u128>(
        &mut self,
        text: &[u8],
        mut at: usize,
    ) -> usize {
        let Some(avx2) = Avx2::detect() else { return long_run::<LOW, HIGH>(text, at) };
        loop {
            match self.outside_from(INDEX, at) {
                Some(0) => at += SEEN,
                Some(outside) => return at + outside.trailing_zeros() as usize,
                None => {
                    let blocks = at.clamp(SHORTEST, LONGEST) / BLOCK;
                    avx2.classify::<LOW, HIGH>(text, at, &mut self.words[INDEX][..blocks + 2]);
                    self.stretches[INDEX] = Stretch { start: at, length: blocks * BLOCK };
                }
            }
        }
    }

    /// The bits from `at` on, the first lowest, unless the window lies elsewhere.
    #[inline(always)]
    fn outside_from(&self, index: usize, at: usize) -> Option<u64> {
        let offset = at.wrapping_sub(self.stretches[index].start);
        // SAFETY: these eight bytes start among the words for the length, and so end within the two after them.
        let read =
            || unsafe { self.words[index].as_ptr().byte_add(offset / 8).cast::<u64>().read_unaligned() };
        (offset < self.stretches[index].length).then(|| read() >> (offset % 8))
    }
}
