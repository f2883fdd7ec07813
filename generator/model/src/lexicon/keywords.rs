//! The keywords that are looked up after another rule has matched their text, and so *hidden* them.

use std::iter::once;

use super::LexerRuleId;
use crate::grammar::Encoding;
use crate::lists::CollectVec;
use crate::ordered;

/// A character, or an ASCII letter in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Letter {
    /// In lower case if `nocase`.
    pub character: char,
    pub nocase: bool,
}

#[derive(Debug)]
pub struct Keyword {
    pub rule: LexerRuleId,
    pub letters: Vec<Letter>,
    /// The rules that the automaton accepts for its text. Only those after `rule` give way to it.
    pub matched_by: Vec<LexerRuleId>,
}

/// In the order of their rules.
#[derive(Debug)]
pub struct Keywords(pub Vec<Keyword>);

impl Letter {
    pub fn cases(self) -> impl Iterator<Item = char> {
        once(self.character).chain(self.nocase.then(|| self.character.to_ascii_uppercase()))
    }
}

impl Keyword {
    /// Its bytes, and the bits to set in each byte of a text before comparing.
    pub fn bytes(&self, encoding: Encoding) -> (Vec<u8>, Vec<u8>) {
        let text: String = self.letters.iter().map(|letter| letter.character).collect();
        let free_bits = self.letters.iter().flat_map(|letter| {
            let width = if encoding == Encoding::Bytes { 1 } else { letter.character.len_utf8() };
            std::iter::repeat_n(if letter.nocase { 0x20 } else { 0 }, width)
        });
        (encoding.bytes(&text), free_bits.collect_vec())
    }

    /// The rules that match its text and give way to it.
    pub fn hiders(&self) -> impl Iterator<Item = LexerRuleId> {
        self.matched_by.iter().copied().filter(|&rule| rule > self.rule)
    }
}

impl Keywords {
    pub fn are_hidden_by(&self, rule: LexerRuleId) -> bool {
        self.0.iter().any(|keyword| keyword.rule < rule && keyword.matched_by.contains(&rule))
    }

    /// The rules that hide any keyword.
    pub fn hiders(&self) -> ordered::Set<LexerRuleId> {
        self.0.iter().flat_map(Keyword::hiders).collect()
    }
}
