//! What a network says of its grammar for the sake of messages and repairs. No parse depends on it.
//!
//! It is a sorted list of pairs, each a [`Note`] and a value. A *phrase* is what a message calls a rule. Phrases and
//! spellings are names of the network, numbered after those of the tokens.

use crate::network::{Lookahead, Network, State};
use crate::token::Kind;

/// How many things a message lists before it sums them up.
pub const MAX_LISTED: usize = 12;

/// Which rules a message may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Those with a description.
    Described,
    /// Also those that have many first tokens, by their own names.
    All,
}

/// The key of some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// The phrases of the outermost rules that can start at a state, before its function returns.
    Starts(Naming, State),
    /// The set of the first tokens of a phrase.
    First(u32),
    /// The name that is the one text of a token, unless its own name is that text in quotes.
    Spelling(Kind),
    /// The phrases that stand for any one token of their set, wherever it is expected. The largest comes first.
    Classes,
    /// The set of the tokens that close or separate.
    Delimiters,
    /// It has a value if the lexer skips nothing, so that every character counts.
    SkipsNothing,
    /// The set of the patterns that may match the text of a token too, and lose to it.
    Rivals(Kind),
}

impl Note {
    /// The note as it is stored.
    #[must_use]
    pub fn to_number(self) -> u32 {
        match self {
            Self::Classes => 0,
            Self::Delimiters => 1,
            Self::SkipsNothing => 2,
            Self::Starts(naming, state) => (state + 1) << 2 | naming as u32,
            Self::First(phrase) => phrase << 2 | 2,
            Self::Spelling(kind) => u32::from(kind) << 3 | 3,
            Self::Rivals(kind) => u32::from(kind) << 3 | 7,
        }
    }
}

/// Whether a token with this text closes or separates in any language.
#[must_use]
pub fn is_punctuation(spelling: &str) -> bool {
    matches!(spelling, "," | ";" | ")" | "]" | "}")
}

/// The text that a name such as `"+"` stands for, if it has no escape.
#[must_use]
pub fn unquoted(name: &str) -> Option<&str> {
    name.strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains(['"', '\\']))
}

impl<'a> Network<'a> {
    /// The text of a token that has only one, but for letter case.
    pub(crate) fn spelling(&self, kind: Kind) -> Option<&'a str> {
        let noted = self.values(Note::Spelling(kind)).next();
        noted.map(|name| self.phrase(name)).or_else(|| unquoted(self.name(kind)))
    }

    /// Whether `kind` is among the first tokens of `phrase`.
    pub(crate) fn begins(&self, phrase: u32, kind: Kind) -> bool {
        self.is_in(Note::First(phrase), kind)
    }

    pub(crate) fn is_delimiter(&self, kind: Kind) -> bool {
        self.is_in(Note::Delimiters, kind)
    }

    pub(crate) fn skips_nothing(&self) -> bool {
        self.values(Note::SkipsNothing).next().is_some()
    }

    /// Whether the text of a token of the kind `found` might have been meant as a `wanted` one.
    pub(crate) fn is_rival(&self, found: Kind, wanted: Kind) -> bool {
        self.is_in(Note::Rivals(found), wanted)
    }

    fn is_in(&self, note: Note, kind: Kind) -> bool {
        self.values(note).any(|set| self.admits(Lookahead(set), kind))
    }
}
