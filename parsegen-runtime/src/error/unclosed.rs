//! Recognises a string or a comment that is never closed, by how its text begins.

use crate::text::Slice;

/// How far after such a beginning, in bytes, an error on the same line is put down to it.
const MAX_DISTANCE: usize = 256;

const COMMENTS: [&str; 8] = ["/*", "(*", "{-", "<!--", "#|", "#=", "--[", "<#"];

/// What has been begun, and the length of the text that opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unclosed {
    String(usize),
    Comment(usize),
}

impl Unclosed {
    /// For `text`, which the lexer took for the beginning of a token that did not end.
    pub(super) fn of(text: Slice<'_>) -> Option<Self> {
        let bytes = text.as_bytes();
        if let Some(opener) = COMMENTS.iter().find(|opener| bytes.starts_with(opener.as_bytes())) {
            return Some(Self::Comment(opener.len()));
        }
        // A quote may have a prefix, as in `br#"`.
        let is_prefix = |byte: &&u8| byte.is_ascii_alphabetic() || b"#@$".contains(byte);
        let prefix = bytes.iter().take(3).take_while(is_prefix).count();
        matches!(bytes.get(prefix), Some(b'"' | b'\'' | b'`')).then_some(Self::String(prefix + 1))
    }

    /// For a token that runs from `start` to the end of `text`, and was read as shorter ones up to an error at `at`.
    pub(super) fn before(text: Slice<'_>, start: usize, at: usize) -> Option<Self> {
        let between = text.as_bytes().get(start..at)?;
        Self::of(text.get(start..text.len()))
            .filter(|_| between.len() < MAX_DISTANCE && !between.contains(&b'\n'))
    }

    pub(super) fn message(self) -> &'static str {
        match self {
            Self::String(_) => "this string is never closed",
            Self::Comment(_) => "this comment is never closed",
        }
    }

    pub(super) fn opener_length(self) -> usize {
        let (Self::String(length) | Self::Comment(length)) = self;
        length
    }
}
