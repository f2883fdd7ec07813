//! How unlikely each edit is. People leave out punctuation more often than names, and names more often than keywords.

use alloc::vec::Vec;

use crate::brackets::Bracket;
use crate::network::Network;
use crate::token::{END, INVALID, Kind};

/// Leaving out one comma costs 100.
pub(super) type Cost = u32;

/// Of each error after the first, besides its edit.
pub(super) const FURTHER_ERROR: Cost = 50;
/// Of each token that lies between an edit and its error.
pub(super) const DISTANCE: Cost = 1;
/// Of each token that closes something, where one was already missing.
pub(super) const FURTHER_CLOSER: Cost = 70;
/// Of putting a keyword in the place of a word that is nearly the same.
pub(super) const MISSPELLING: Cost = 90;
/// Of a closer after a comma, unless each item of the list has a line of its own.
pub(super) const TRAILING_COMMA: Cost = 25;
/// Of dropping a name.
pub(super) const DROPPED_NAME: Cost = 180;

/// What sort of token a kind is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// `;`, or the end of a line or a block.
    Terminator,
    Comma,
    Closer,
    /// Any other that closes or separates, such as `end` or `then`.
    Delimiter,
    Opener,
    /// One with many texts: a name, a number or a string.
    Name,
    Symbol,
    Keyword,
    Invalid,
}

/// What stands between two tokens. A separator is followed by white space, even if it is then left out.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    None,
    Space,
    Line,
}

impl Sort {
    pub fn is_delimiter(self) -> bool {
        matches!(self, Self::Terminator | Self::Comma | Self::Closer | Self::Delimiter)
    }

    /// Whether it may start a line that is indented like the construct which it belongs to.
    pub fn is_structural(self) -> bool {
        self.is_delimiter() || self == Self::Opener
    }

    pub fn cost_to_insert(self, gap: Gap) -> Cost {
        match (self, gap) {
            (Self::Terminator, Gap::Line) => 70,
            (Self::Comma, Gap::Line) => 75,
            (Self::Closer, Gap::Line) => 90,
            (Self::Comma, Gap::Space) | (Self::Closer, _) => 100,
            (Self::Terminator, Gap::Space) => 110,
            (Self::Terminator | Self::Comma, Gap::None) | (Self::Delimiter, _) => 130,
            (Self::Name | Self::Opener, _) => 150,
            (Self::Symbol, _) => 170,
            (Self::Keyword | Self::Invalid, _) => 200,
        }
    }

    pub fn cost_to_drop(self) -> Cost {
        match self {
            Self::Invalid => 0,
            Self::Terminator | Self::Comma | Self::Closer => 140,
            Self::Symbol => 160,
            Self::Opener => 170,
            Self::Name => DROPPED_NAME,
            Self::Delimiter | Self::Keyword => 200,
        }
    }
}

/// Typing one token for another is one mistake, though a far rarer one than either of its halves. So `[1 2 3]` lacks two
/// commas, and has no `2` in the place of one.
pub(super) fn replacement(dropped: Cost, inserted: Cost) -> Cost {
    match dropped {
        // Text that is no token was probably meant for one.
        0 => inserted / 2,
        _ => dropped.saturating_add(inserted) - dropped.min(inserted) / 5,
    }
}

/// What is known of a kind of token.
#[derive(Clone, Copy)]
pub(super) struct Traits<'a> {
    pub sort: Sort,
    pub spelling: Option<&'a str>,
    pub bracket: Option<Bracket>,
    /// How often the input has had it so far.
    pub count: u32,
}

pub(super) fn traits(network: Network<'_>) -> Vec<Traits<'_>> {
    let of = |kind: Kind| {
        let spelling = network.spelling(kind);
        let bracket = spelling.and_then(|text| Bracket::of(text.as_bytes()));
        let sort = match (spelling, bracket) {
            _ if kind == INVALID => Sort::Invalid,
            (_, Some(Bracket::Open(_))) => Sort::Opener,
            (_, Some(Bracket::Close(_))) => Sort::Closer,
            (Some(";"), _) => Sort::Terminator,
            (Some(","), _) => Sort::Comma,
            (None, _) if kind == END || network.is_delimiter(kind) => Sort::Terminator,
            (None, _) => Sort::Name,
            _ if network.is_delimiter(kind) => Sort::Delimiter,
            (Some(text), _) if text.contains(char::is_alphanumeric) => Sort::Keyword,
            _ => Sort::Symbol,
        };
        Traits { sort, spelling, bracket, count: 0 }
    };
    (0..network.tokens()).map(of).collect()
}

/// Whether one slip of the fingers, or the wrong case, turns `keyword` into `word`.
pub(super) fn is_misspelling(word: &[u8], keyword: &[u8]) -> bool {
    if keyword.len() < 3 || word.len() < 3 || word.len().abs_diff(keyword.len()) > 1 {
        return false;
    }
    let same = word.iter().zip(keyword).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count();
    let (word, keyword) = (&word[same..], &keyword[same..]);
    let agree = |skipped: usize, own: usize| {
        word.get(skipped..)
            .zip(keyword.get(own..))
            .is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    };
    let is_swapped =
        matches!((word, keyword), ([a, b, ..], [c, d, ..]) if [*a, *b].eq_ignore_ascii_case(&[*d, *c]));
    agree(0, 0) || agree(1, 0) || agree(0, 1) || agree(1, 1) || (is_swapped && agree(2, 2))
}
