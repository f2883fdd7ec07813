//! The tokens of a grammar in which each is one character.

use crate::text::Slice;
use crate::token::{END, INVALID, Kind};

/// In a grammar whose trees join neighbouring characters, the kind of their leaf.
pub const TEXT: Kind = 2;

/// Gives a character's kind without a lexer.
#[derive(Clone, Copy, Debug)]
pub struct Alphabet<'a> {
    /// The kind of each byte. It is [`INVALID`] for a part of a longer character.
    pub bytes: &'a [Kind; 256],
    /// For text, the first of each stretch of characters beyond ASCII that are of one kind.
    pub stretches: &'a [(u32, Kind)],
}

impl Alphabet<'_> {
    /// The kind and the end of the token at `at`.
    #[inline]
    pub(crate) fn token(&self, text: Slice<'_>, at: usize) -> (Kind, usize) {
        match text.as_bytes().get(at) {
            None => (END, at),
            Some(0x80..) if text.is_str() => {
                let character = text.as_str()[at..].chars().next().unwrap_or_default();
                let after = self.stretches.partition_point(|&(first, _)| first <= character.into());
                (self.stretches[..after].last().map_or(INVALID, |it| it.1), at + character.len_utf8())
            }
            Some(&byte) => (self.bytes[usize::from(byte)], at + 1),
        }
    }

    /// The bytes that belong only to characters whose kind `is_wanted`, as a bit for each below 128 and each from there on.
    pub(crate) fn bytes_of(&self, mut is_wanted: impl FnMut(Kind) -> bool) -> [u128; 2] {
        let mut halves = [0; 2];
        for (byte, _) in self.bytes.iter().enumerate().filter(|&(_, &kind)| is_wanted(kind)) {
            halves[byte / 128] |= 1 << (byte % 128);
        }
        if !self.stretches.is_empty() && self.stretches.iter().all(|&(_, kind)| is_wanted(kind)) {
            halves[1] = u128::MAX;
        }
        halves
    }
}
