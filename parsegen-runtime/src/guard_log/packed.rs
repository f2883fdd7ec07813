//! A list of small numbers that takes about a byte for each surprise in it.
//!
//! Each number is guessed to be what last came after the same 64 numbers, or else the same 8. Only wrong guesses are
//! written, and how many right ones lie between them.

use alloc::vec::Vec;
use core::mem;

const SLOTS: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Packed {
    /// In groups of seven bits: twice a number, or twice a count of right guesses plus 1.
    bytes: Vec<u8>,
    /// The right guesses after those.
    hits: u64,
    guesses: Guesses,
}

#[derive(Default)]
struct Guesses {
    /// Hashes of the last 64 numbers and of the last 8.
    long: u64,
    short: u64,
    /// A long hash and what came after it, and what came after a short one.
    after_long: Vec<(u64, u64)>,
    after_short: Vec<u64>,
}

impl Packed {
    /// It must be less than 2^63.
    pub fn push(&mut self, number: u64) {
        if self.guesses.take(Some(number)) == number {
            self.hits += 1;
            return;
        }
        let hits = mem::take(&mut self.hits);
        for mut code in (hits > 0).then_some(hits << 1 | 1).into_iter().chain([number << 1]) {
            while code >= 0x80 {
                self.bytes.push(code as u8 | 0x80);
                code >>= 7;
            }
            self.bytes.push(code as u8);
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        let groups = self.bytes.split_inclusive(|&byte| byte < 0x80);
        let codes =
            groups.map(|group| group.iter().rfold(0, |code, &byte| code << 7 | u64::from(byte & 0x7f)));
        let (mut codes, mut hits, mut guesses) = (codes.chain([self.hits << 1 | 1]), 0, Guesses::default());
        core::iter::from_fn(move || {
            while hits == 0 {
                let code = codes.next()?;
                if code & 1 == 0 {
                    guesses.take(Some(code >> 1));
                    return Some(code >> 1);
                }
                hits = code >> 1;
            }
            hits -= 1;
            Some(guesses.take(None))
        })
    }
}

impl Guesses {
    /// The guess for the next number, which turns out to be `actual`, or else the guess.
    fn take(&mut self, actual: Option<u64>) -> u64 {
        if self.after_long.is_empty() {
            (self.after_long, self.after_short) = (alloc::vec![(0, 0); SLOTS], alloc::vec![0; SLOTS]);
        }
        let slot = |hash: u64| (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        let (long, short) = (&mut self.after_long[slot(self.long)], &mut self.after_short[slot(self.short)]);
        let guess = if long.0 == self.long { long.1 } else { *short };
        let number = actual.unwrap_or(guess);
        (*long, *short) = ((self.long, number), number);
        self.long = (self.long << 1).wrapping_add(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        self.short = self.short << 8 ^ number;
        guess
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed_bytes(numbers: &[u64]) -> usize {
        let mut packed = Packed::default();
        numbers.iter().for_each(|&number| packed.push(number));
        assert!(packed.numbers().eq(numbers.iter().copied()));
        packed.bytes.len()
    }

    #[test]
    fn a_pattern_takes_no_room_and_noise_about_a_byte_each() {
        let mut random = fastrand::Rng::with_seed(1);
        let pattern = [3, 3, 1, 0, 3, 1 << 40, 3, 3, 7];
        assert!(packed_bytes(&pattern.repeat(10_000)) < 50);
        assert!(packed_bytes(&Vec::from_iter((0..10_000).map(|_| random.u64(..20)))) < 11_000);
        assert_eq!(packed_bytes(&[]), 0);
    }
}
