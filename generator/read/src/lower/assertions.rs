//! Spells the assertions of a regex, such as `^` and `\b`, as conditions on the characters to either side.

use model::grammar::{Encoding, Pattern, Side};
use model::lists::CollectVec;
use regex_syntax::hir::{Class, HirKind, Look};

use super::utf8;
use Side::{Ahead, Behind};

pub fn pattern(look: Look, encoding: Encoding) -> Pattern {
    let is = |side, character| condition(side, Pattern::Class(vec![(character, character)]), true);
    let is_not = |side, character| condition(side, Pattern::Class(vec![(character, character)]), false);
    let last = encoding.last_character();
    let edge = |side| condition(side, Pattern::Class(vec![('\0', last)]), false);
    let edge_or_newline = |side| condition(side, Pattern::Class(vec![('\0', '\t'), ('\x0b', last)]), false);
    let (spelling, alternatives) = match look {
        Look::Start => (r"\A", vec![vec![edge(Behind)]]),
        Look::End => (r"\z", vec![vec![edge(Ahead)]]),
        Look::StartLF => ("(?m)^", vec![vec![edge_or_newline(Behind)]]),
        Look::EndLF => ("(?m)$", vec![vec![edge_or_newline(Ahead)]]),
        Look::StartCRLF => {
            ("(?mR)^", vec![vec![edge_or_newline(Behind)], vec![is(Behind, '\r'), is_not(Ahead, '\n')]])
        }
        Look::EndCRLF => (
            "(?mR)$",
            vec![vec![edge(Ahead)], vec![is(Ahead, '\r')], vec![is_not(Behind, '\r'), is(Ahead, '\n')]],
        ),
        _ => of_words(look, encoding),
    };
    let meaning = Box::new(Pattern::Choice(alternatives.into_iter().map(Pattern::Sequence).collect_vec()));
    Pattern::Assertion { spelling, meaning }
}

fn of_words(look: Look, encoding: Encoding) -> (&'static str, Vec<Vec<Pattern>>) {
    use Look::*;
    let is_ascii = matches!(
        look,
        WordAscii | WordAsciiNegate | WordStartAscii | WordEndAscii | WordStartHalfAscii | WordEndHalfAscii
    );
    let letters = class(if is_ascii { "[0-9A-Za-z_]" } else { r"\w" });
    let is_spelled = !is_ascii && encoding == Encoding::Bytes;
    let letters = if is_spelled { utf8::class(&letters) } else { Pattern::Class(letters) };
    let word = |side, holds| condition(side, letters.clone(), holds);
    // Some assertions fail beside bytes that are no UTF-8, so that they never split a character.
    let other = |side| match is_spelled {
        true => {
            let edge = condition(side, Pattern::Class(vec![('\0', encoding.last_character())]), false);
            Pattern::Choice(vec![edge, condition(side, utf8::class(&class(r"\W")), true)])
        }
        false => word(side, false),
    };
    let (start, end) =
        (vec![word(Behind, false), word(Ahead, true)], vec![word(Behind, true), word(Ahead, false)]);
    match look {
        WordAscii | WordUnicode => (r"\b", vec![start, end]),
        WordStartAscii | WordStartUnicode => (r"\b{start}", vec![start]),
        WordEndAscii | WordEndUnicode => (r"\b{end}", vec![end]),
        WordStartHalfAscii | WordStartHalfUnicode => (r"\b{start-half}", vec![vec![other(Behind)]]),
        WordEndHalfAscii | WordEndHalfUnicode => (r"\b{end-half}", vec![vec![other(Ahead)]]),
        _ => (r"\B", vec![vec![word(Behind, true), word(Ahead, true)], vec![other(Behind), other(Ahead)]]),
    }
}

fn condition(side: Side, pattern: Pattern, holds: bool) -> Pattern {
    Pattern::Condition { side, pattern: Box::new(pattern), is_negated: !holds }
}

fn class(regex: &str) -> Vec<(char, char)> {
    match regex_syntax::parse(regex).map(|class| class.into_kind()) {
        Ok(HirKind::Class(Class::Unicode(class))) => {
            class.iter().map(|range| (range.start(), range.end())).collect_vec()
        }
        _ => unreachable!("`{regex}` is a class"),
    }
}
