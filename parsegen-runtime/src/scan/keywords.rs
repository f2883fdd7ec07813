//! Tells a keyword from an identifier by a perfect hash of its words, with one branch.
//!
//! Text is padded with `0xff`, which must not be in it, so comparing the words compares the lengths too.

use super::Input;
use crate::token::Kind;

/// Keywords shorter than `WORDS` words of eight bytes.
#[derive(Clone, Copy, Debug)]
pub struct Keywords<const WORDS: usize, const SLOTS: usize> {
    /// The generator finds one under which no two keywords share a slot.
    pub multiplier: u64,
    /// Whether any keyword has letters that match in either case.
    pub nocase: bool,
    /// The keyword that a text with this hash can be.
    pub slots: &'static [u8; SLOTS],
    /// The padded spelling, the bits to set in the text before comparing, and the kind.
    pub keywords: &'static [([u64; WORDS], [u64; WORDS], Kind)],
}

impl<const WORDS: usize, const SLOTS: usize> Keywords<WORDS, SLOTS> {
    /// The keyword that the text from `start` to `end` is, or else `otherwise`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn kind(self, input: Input, start: usize, end: usize, otherwise: Kind) -> Kind {
        let mut words = [0; WORDS];
        for (index, word) in words.iter_mut().enumerate() {
            let length = (end - start).saturating_sub(8 * index);
            *word = input.word(start + 8 * index) | PADDING[length.min(8)];
        }
        let slot = keyword_slot(&words, self.multiplier, self.nocase, SLOTS);
        let Some((spelling, free_bits, kind)) = self.keywords.get(usize::from(self.slots[slot])) else {
            return otherwise;
        };
        let mut difference = 0;
        for index in 0..WORDS {
            difference |= (words[index] | if self.nocase { free_bits[index] } else { 0 }) ^ spelling[index];
        }
        if difference == 0 { *kind } else { otherwise }
    }
}

/// For each length of text in a word, the rest of the word.
const PADDING: &[u64; 9] = &[!0, !0 << 8, !0 << 16, !0 << 24, !0 << 32, !0 << 40, !0 << 48, !0 << 56, 0];

/// Where padded text belongs among a number of `slots` that is a power of two.
#[inline(always)]
#[must_use]
pub fn keyword_slot(words: &[u64], multiplier: u64, nocase: bool, slots: usize) -> usize {
    let free_bits = if nocase { u64::from_le_bytes([0x20; 8]) } else { 0 };
    let mut hash = 0_u64;
    for word in words {
        hash = (hash.rotate_left(32) ^ (word | free_bits)).wrapping_mul(multiplier);
    }
    (hash >> (64 - slots.ilog2())) as usize
}
