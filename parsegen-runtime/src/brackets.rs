//! Tells brackets by their text, so that an error can point at the one that is still open.

use crate::Span;
use crate::glossary::is_punctuation;
use crate::network::Network;
use crate::token::{END, Kind};

/// A token's part in a pair of brackets, with the last character of the pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Open(u8),
    Close(u8),
}

impl Bracket {
    /// `${` opens and `}}` closes, but `[]` and `}{` do neither.
    pub fn of(text: &[u8]) -> Option<Self> {
        let opens = match text.last()? {
            b'(' => Some(b')'),
            b'[' => Some(b']'),
            b'{' => Some(b'}'),
            _ => None,
        };
        match (opens, text[0]) {
            (None, first @ (b')' | b']' | b'}')) => Some(Self::Close(first)),
            (Some(_), b')' | b']' | b'}') => None,
            _ => opens.map(Self::Open),
        }
    }
}

/// A bracket that nothing has closed yet.
#[derive(Clone, Copy)]
pub(crate) struct Unclosed {
    pub span: Span,
    pub closer: u8,
}

impl Unclosed {
    /// Whether it is the likely cause of an error at a token of the kind `found`, where these `names` were expected.
    pub fn explains<'a>(
        self,
        network: Network<'_>,
        found: Kind,
        mut names: impl Iterator<Item = &'a str>,
    ) -> bool {
        let ends_something = network.spelling(found).is_some_and(|text| text != "," && is_punctuation(text));
        // Where nothing is skipped, a bracket may be a character of a string.
        (found == END && !network.skips_nothing())
            || ((found == END || ends_something)
                && names.any(|name| name.as_bytes().starts_with(&[b'"', self.closer])))
    }
}
