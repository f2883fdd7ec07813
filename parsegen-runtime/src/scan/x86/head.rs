//! Tests the beginning of a token once, for a class that it has several runs of, as a number has of digits.

use super::sse2::outside;
use crate::scan::class::Class;
use crate::scan::{CHUNK, Input, long_run, past_the_end};

/// The bytes from some offset on that are known not to be in a class, as bits. Runs then need not wait for each other.
#[derive(Clone, Copy, Debug)]
pub struct Head<const LOW: u128, const HIGH: u128> {
    start: usize,
    outside: u32,
}

impl<const LOW: u128, const HIGH: u128> Head<LOW, HIGH> {
    /// For runs that begin at `start` or soon after.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn new(input: Input<'_>, start: usize) -> Self {
        let outside = match (const { &Class::<LOW, HIGH>::RANGES }, input.chunk(start)) {
            (Some(ranges), Some(first)) => {
                let second = input
                    .chunk(start + CHUNK)
                    .map_or_else(|| past_the_end().into(), |it| outside(ranges, it));
                outside(ranges, first) | second << CHUNK
            }
            _ => past_the_end().into(),
        };
        Self { start, outside }
    }

    /// [`Input::run`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn run(self, input: Input<'_>, at: usize) -> usize {
        let passed = at - self.start;
        match if passed < 2 * CHUNK { self.outside >> passed } else { past_the_end().into() } {
            0 => long_run::<LOW, HIGH>(input.text.as_bytes(), at),
            outside => at + outside.trailing_zeros() as usize,
        }
    }
}
