//! What the characters of literals and patterns stand for.

use crate::lists::CollectVec;
use proc_macro2::TokenStream;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// The input is a `str`.
    #[default]
    Utf8,
    /// The option `bytes`. A character up to U+00FF stands for the byte of that number, so no pass needs a second
    /// kind of literal. The reader has already spelled `"é"` as `"\u{c3}\u{a9}"`.
    Bytes,
}

impl Encoding {
    /// The type of the input, behind its reference.
    pub fn rust_type(self) -> TokenStream {
        if self == Self::Bytes { "[u8]" } else { "str" }.parse().expect("a type is Rust")
    }

    pub fn last_character(self) -> char {
        if self == Self::Bytes { '\u{ff}' } else { char::MAX }
    }

    /// The literal that matches the UTF-8 of `text`.
    pub fn literal(self, text: &str) -> String {
        if self == Self::Bytes { text.bytes().map(char::from).collect() } else { text.to_owned() }
    }

    /// The input that `literal` matches.
    pub fn bytes(self, literal: &str) -> Vec<u8> {
        if self == Self::Bytes {
            literal.chars().map(|byte| byte as u8).collect_vec()
        } else {
            literal.into()
        }
    }

    /// Whether `literal` can be shown as it is, without quotes and escapes.
    pub fn is_text(self, literal: &str) -> bool {
        self == Self::Utf8 || literal.bytes().all(|byte| matches!(byte, b' '..=b'~'))
    }

    /// `literal` as the notation writes it.
    pub fn quoted(self, literal: &str) -> String {
        let bytes = self.bytes(literal);
        match str::from_utf8(&bytes).map(|text| format!("{text:?}")) {
            Ok(text) if self == Self::Utf8 || !literal.is_ascii() && !text.contains("\\u{") => text,
            _ => parsegen_runtime::__private::error::quoted_bytes(&bytes, usize::MAX),
        }
    }
}
