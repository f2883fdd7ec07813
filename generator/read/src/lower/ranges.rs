//! Cuts the ranges of rules into disjoint tokens.
//!
//! `"0"..."9"`, `"0"..."7"` and `"0"` become the tokens `"0"`, `"1"..."7"` and `"8"..."9"`.

use model::grammar::{Encoding, Pattern, Token, TokenId, TokenSet};
use model::lists::CollectVec;
use model::ordered::{Map, Set};
use model::source::Location;

use super::spellings::{Mention, Spelling};
use super::{Lowering, utf8};

/// The tokens of one character, each under the first character that it matches.
type Characters = Set<(char, TokenId)>;

/// How the characters of some ranges stand in literals. Ranges that differ in this never overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelt {
    AsIs,
    /// As several bytes each, under the option `bytes`.
    InUtf8,
}

pub fn tokens_within(characters: &Characters, ranges: &[(char, char)]) -> TokenSet {
    let within = |&(first, last): &(char, char)| {
        let from = &characters[characters.partition_point(|&(start, _)| start < first)..];
        from.iter().take_while(move |&&(start, _)| start <= last)
    };
    ranges.iter().flat_map(within).map(|&(_, token)| token).collect()
}

impl Lowering<'_> {
    pub(super) fn cut_ranges(&mut self, mentions: &[(Mention, Location)], spelt: Spelt) -> Characters {
        let singles = Set::from_iter(self.singles(spelt).into_iter().map(|(single, _)| single));
        let (encoding, mut wide) = (self.encoding(), Vec::new());
        for (first, last, at) in pieces(mentions, spelt, &singles) {
            let ends = [first, last].map(String::from);
            let ([start, end], pattern) = match spelt {
                Spelt::AsIs => (ends, Pattern::Class(vec![(first, last)])),
                Spelt::InUtf8 => (ends.map(|end| encoding.literal(&end)), utf8::class(&[(first, last)])),
            };
            if first == last {
                self.spell(Spelling::new(&start, false), at);
            } else {
                let name = format!("{}...{}", encoding.quoted(&start), encoding.quoted(&end));
                let token = Token { literal: Some(start), ..Token::new(name, at) };
                wide.push((first, self.add_implicit_token(token, pattern, None)));
            }
        }
        self.singles(spelt).into_iter().chain(wide).collect()
    }

    /// The literals of one character.
    fn singles(&self, spelt: Spelt) -> Vec<(char, TokenId)> {
        if spelt == Spelt::AsIs {
            return self.literals.characters();
        }
        let decoded = |text| str::from_utf8(&Encoding::Bytes.bytes(text)).ok()?.parse().ok();
        let all = self.literals.spelled.values().flatten();
        all.filter_map(|it| Some((decoded(&it.spelling.text)?, it.token))).collect_vec()
    }
}

/// The stretches inside the ranges that neither a range's end nor one of `singles` interrupts.
fn pieces(
    mentions: &[(Mention, Location)],
    spelt: Spelt,
    singles: &Set<char>,
) -> Vec<(char, char, Location)> {
    let after = |last: char| (last..=char::MAX).nth(1);
    // Where a piece may start, with the last character of the longest range that starts there.
    let mut cuts: Map<char, Option<(char, Location)>> = Map::new();
    cuts.extend(
        singles.iter().flat_map(|&single| [Some(single), after(single)]).flatten().map(|cut| (cut, None)),
    );
    for (mention, at) in mentions {
        let ((Mention::Range(ranges), Spelt::AsIs) | (Mention::Utf8Range(ranges), Spelt::InUtf8)) =
            (mention, spelt)
        else {
            continue;
        };
        for &(first, last) in ranges {
            let longest = cuts.entry(first).or_default();
            *longest = (*longest).max(Some((last, *at)));
            if let Some(cut) = after(last) {
                cuts.entry(cut).or_default();
            }
        }
    }
    let (mut pieces, mut reach, mut cuts) = (Vec::new(), None, cuts.into_iter().peekable());
    while let Some((first, longest)) = cuts.next() {
        reach = reach.max(longest);
        if let Some((last, at)) = reach.filter(|&(last, _)| first <= last) {
            pieces.push((
                first,
                cuts.peek().and_then(|&(next, _)| (first..next).next_back()).unwrap_or(last),
                at,
            ));
        }
    }
    pieces
}
