//! Turns a regex into a [`Pattern`].

use model::diagnostic::Parsed;
use model::grammar::{Encoding, MAX_NESTING, Pattern};
use model::lists::CollectVec;
use model::source::Location;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::{assertions, utf8};
use crate::notation::words;

pub fn pattern(regex: &str, encoding: Encoding, at: Location) -> Parsed<Pattern> {
    let is_text = encoding == Encoding::Utf8;
    let mut parser =
        ParserBuilder::new().unicode(is_text).utf8(is_text).nest_limit(MAX_NESTING as u32).build();
    let meaning = parser.parse(regex).map_err(|error| words::bad_regex(at, regex, &error))?;
    Ok(convert(&meaning, encoding))
}

/// For text, the parser has already refused whatever could match invalid UTF-8.
fn convert(regex: &Hir, encoding: Encoding) -> Pattern {
    let convert = |inner| convert(inner, encoding);
    match regex.kind() {
        &HirKind::Look(look) => assertions::pattern(look, encoding),
        HirKind::Empty => Pattern::Sequence(Vec::new()),
        HirKind::Literal(bytes) if encoding == Encoding::Bytes => {
            Pattern::Literal { text: bytes.0.iter().copied().map(char::from).collect(), nocase: false }
        }
        HirKind::Literal(bytes) => {
            Pattern::Literal { text: String::from_utf8_lossy(&bytes.0).into(), nocase: false }
        }
        HirKind::Class(Class::Unicode(class)) => {
            let ranges = class.iter().map(|range| (range.start(), range.end())).collect_vec();
            if encoding == Encoding::Bytes { utf8::class(&ranges) } else { Pattern::Class(ranges) }
        }
        HirKind::Class(Class::Bytes(class)) => {
            Pattern::Class(class.iter().map(|range| (range.start().into(), range.end().into())).collect_vec())
        }
        HirKind::Capture(capture) => convert(&capture.sub),
        HirKind::Concat(parts) => Pattern::Sequence(parts.iter().map(convert).collect_vec()),
        HirKind::Alternation(parts) => Pattern::Choice(parts.iter().map(convert).collect_vec()),
        HirKind::Repetition(repeat) => {
            let pattern = Box::new(convert(&repeat.sub));
            Pattern::Repeat { pattern, min: repeat.min, max: repeat.max, is_lazy: !repeat.greedy }
        }
    }
}
