//! Learns which tokens tend to follow which from the input itself, to choose among repairs that the grammar likes equally.
//!
//! In a text that has `size()` elsewhere, `f(size( + 1)` lacks a `)` after `size(`, and not at its end. The model is an
//! interpolated n-gram of the kinds and texts of the last three tokens.

use alloc::vec::Vec;
use core::ops::Range;

use super::costs::{Cost, Traits};
use crate::leaves::Leaves;
use crate::memo::Memo;
use crate::token::{END, Kind};

/// An input with fewer tokens shows no habits.
const MIN_TOKENS: usize = 64;
/// How many tokens on each side of an error are learned.
const WINDOW: usize = 2048;

/// How many tokens a context has at most.
const ORDER: usize = 3;
/// How many sightings of a context it takes to outweigh the shorter one.
const INERTIA: f32 = 2.0;

/// What a repair costs that the habits say nothing of. The most usual costs nothing, and the least twice this.
pub(super) const NEUTRAL: Cost = 40;
const COST_PER_BIT: f32 = 2.5;

/// A token as the model sees it: its kind, and a hash of its text.
type Word = (Kind, u32);

/// The next kind that stands for all of them.
const ANY: u32 = u32::MAX;

/// What has been learned.
#[derive(Default)]
pub(super) struct Habits {
    /// The index of the first token that may not have been learned.
    learned: usize,
    /// For a context and a next kind, an index into `counts`.
    seen: Memo,
    counts: Vec<u32>,
}

/// The tokens to learn from.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    leaves: &'a Leaves<'a>,
    traits: &'a [Traits<'a>],
}

impl<'a> Sample<'a> {
    pub fn new(leaves: &'a Leaves<'a>, traits: &'a [Traits<'a>]) -> Option<Self> {
        (leaves.read.len() >= MIN_TOKENS).then_some(Self { leaves, traits })
    }

    /// The nearest first.
    fn before(self, index: usize) -> [Word; ORDER] {
        [1, 2, 3].map(|distance| index.checked_sub(distance).map_or((END, 0), |index| self.word(index)))
    }

    fn word(self, index: usize) -> Word {
        /// How much of a text is hashed.
        const MAX_BYTES: usize = 32;
        let token = self.leaves.token(index);
        if self.traits[usize::from(token.kind)].spelling.is_some() {
            return (token.kind, 0);
        }
        let text = self.leaves.text.get(token.span.range()).as_bytes();
        (token.kind, text.iter().take(MAX_BYTES).fold(0, |hash, &byte| mix(hash, byte.into())))
    }
}

impl Habits {
    /// Learns the tokens around the one with this index.
    pub fn learn_around(&mut self, sample: Sample<'_>, index: usize) {
        let end = sample.leaves.read.len().min(index + WINDOW);
        let start = self.learned.max(index.saturating_sub(WINDOW));
        let mut before = sample.before(start);
        for index in start..end {
            let word = sample.word(index);
            for context in contexts(before) {
                self.add(context, ANY);
                self.add(context, word.0.into());
            }
            before = [word, before[0], before[1]];
        }
        self.learned = self.learned.max(end);
    }

    /// How unusual it is to have the `inserted` tokens in the place of the `dropped` ones.
    pub fn cost(&self, sample: Sample<'_>, dropped: Range<usize>, inserted: &[Kind]) -> Cost {
        if dropped.len() > 1 || inserted.len() > ORDER {
            return NEUTRAL;
        }
        let (start, end) = (dropped.start, sample.leaves.read.len().min(dropped.end + ORDER));
        let words = |indices: Range<usize>| indices.map(|index| sample.word(index));
        let as_written = self.bits(sample, start, &mut words(start..end), true);
        let mut repaired = inserted.iter().map(|&kind| (kind, 0)).chain(words(dropped.end..end));
        let surprise = self.bits(sample, start, &mut repaired, false) - as_written;
        (NEUTRAL as f32 + COST_PER_BIT * surprise).clamp(0.0, 2.0 * NEUTRAL as f32) as Cost
    }

    /// The information in `words` after the tokens before `start`. What stands there is no evidence for itself.
    fn bits(
        &self,
        sample: Sample<'_>,
        start: usize,
        words: &mut dyn Iterator<Item = Word>,
        is_written: bool,
    ) -> f32 {
        let (mut before, mut bits) = (sample.before(start), 0.0);
        for (index, word) in words.enumerate() {
            let mut chance = 1.0 / sample.traits.len() as f32;
            for context in contexts(before) {
                let all = self.count(context, ANY).saturating_sub((is_written || index == 0).into());
                let own = self.count(context, word.0.into()).saturating_sub(is_written.into()).min(all);
                chance = (own as f32 + INERTIA * chance) / (all as f32 + INERTIA);
            }
            bits -= log2(chance);
            before = [word, before[0], before[1]];
        }
        bits
    }

    fn count(&self, [level, hash]: [u32; 2], next: u32) -> u32 {
        self.seen.get([level, hash, next]).map_or(0, |index| self.counts[index as usize])
    }

    fn add(&mut self, [level, hash]: [u32; 2], next: u32) {
        match self.seen.get([level, hash, next]) {
            Some(index) => self.counts[index as usize] += 1,
            None => {
                self.seen.insert([level, hash, next], self.counts.len() as u32);
                self.counts.push(1);
            }
        }
    }
}

/// Each a level and a hash, from the vaguest to the most exact.
fn contexts(
    [(first, first_text), (second, second_text), (third, third_text)]: [Word; ORDER],
) -> [[u32; 2]; 6] {
    let one = mix(0, first.into());
    let two = mix(one, second.into());
    let three = mix(two, third.into());
    let two_texts = mix(mix(two, first_text), second_text);
    [
        [0, 0],
        [1, one],
        [2, two],
        [3, three],
        [4, two_texts],
        [5, mix(mix(two_texts, third.into()), third_text)],
    ]
}

fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(13) ^ value).wrapping_mul(0x9e37_79b9)
}

/// Within a tenth of a bit, since the exponent of a float is its logarithm and the mantissa nearly so.
fn log2(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
