//! Cuts the ranges of rules into disjoint tokens.
//!
//! `"0"..."9"`, `"0"..."7"` and `"0"` become the tokens `"0"`, `"1"..."7"` and `"8"..."9"`.

use model::grammar::{Pattern, Token, TokenId, TokenSet};
use model::ordered::{Map, Set};
use model::source::Location;

use super::Lowering;
use super::spellings::{Mention, Spelling};

/// The tokens of one character, each under the first character that it matches.
type Characters = Set<(char, TokenId)>;

pub fn tokens_within(characters: &Characters, ranges: &[(char, char)]) -> TokenSet {
    let within = |&(first, last): &(char, char)| {
        let from = &characters[characters.partition_point(|&(start, _)| start < first)..];
        from.iter().take_while(move |&&(start, _)| start <= last)
    };
    ranges.iter().flat_map(within).map(|&(_, token)| token).collect()
}

impl Lowering<'_> {
    pub(super) fn cut_ranges(&mut self, mentions: &[(Mention, Location)]) -> Characters {
        let singles = Set::from_iter(self.literals.characters().into_iter().map(|(single, _)| single));
        let mut wide = Vec::new();
        for (first, last, at) in pieces(mentions, &singles) {
            if first == last {
                self.spell(Spelling::new(&first.to_string(), false), at);
            } else {
                let name = format!("{:?}...{:?}", first.to_string(), last.to_string());
                let token = Token { literal: Some(first.into()), ..Token::new(name, at) };
                wide.push((first, self.add_implicit_token(token, Pattern::Class(vec![(first, last)]), None)));
            }
        }
        self.literals.characters().into_iter().chain(wide).collect()
    }
}

/// The stretches inside the ranges that neither a range's end nor one of `singles` interrupts.
fn pieces(mentions: &[(Mention, Location)], singles: &Set<char>) -> Vec<(char, char, Location)> {
    let after = |last: char| (last..=char::MAX).nth(1);
    // Where a piece may start, with the last character of the longest range that starts there.
    let mut cuts: Map<char, Option<(char, Location)>> = Map::new();
    cuts.extend(
        singles.iter().flat_map(|&single| [Some(single), after(single)]).flatten().map(|cut| (cut, None)),
    );
    for (mention, at) in mentions {
        let Mention::Range(ranges) = mention else { continue };
        for &(first, last) in ranges {
            let longest = cuts.entry(first).or_default();
            *longest = (*longest).max(Some((last, *at)));
            after(last).into_iter().for_each(|cut| _ = cuts.entry(cut).or_default());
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
