//! Shows bytes: printable ASCII as it is, and the rest as Rust escapes them.

use alloc::string::String;
use core::fmt::{self, Write};
use core::ops::Range;

use crate::Span;

/// How many bytes are shown before the start of a span, and how many from there on.
const BEFORE: usize = 16;
const AFTER: usize = 24;

pub(crate) fn write_byte(out: &mut dyn Write, byte: u8) -> fmt::Result {
    match byte {
        b'"' | b'\'' => out.write_char(byte.into()),
        _ => write!(out, "{}", byte.escape_ascii()),
    }
}

/// A literal for `bytes`, or for the first `most` of them.
#[must_use]
pub fn quoted_bytes(bytes: &[u8], most: usize) -> String {
    let shown = &bytes[..bytes.len().min(most)];
    let mut literal = String::from(if shown.is_ascii() { "\"" } else { "b\"" });
    for &byte in shown {
        literal.extend((byte == b'"').then_some('\\'));
        _ = write_byte(&mut literal, byte);
    }
    literal + if shown.len() < bytes.len() { "\"..." } else { "\"" }
}

/// The bytes around `span` on one line, and where the span stands in that. A line break may be data, so it shows too.
pub(super) fn excerpt(bytes: &[u8], span: Span) -> (String, Range<usize>) {
    let start = span.start.min(bytes.len());
    let (first, last) = (start.saturating_sub(BEFORE), bytes.len().min(start + AFTER));
    let end = span.end.clamp(start, last);
    let mut shown = String::from(if first > 0 { "..." } else { "" });
    let [from, to, _] = [first..start, start..end, end..last].map(|part| {
        bytes[part].iter().for_each(|&byte| _ = write_byte(&mut shown, byte));
        shown.len()
    });
    (shown + if last < bytes.len() { "..." } else { "" }, from..to)
}
