//! The code points of a Unicode property, by the name that it has in `\p{..}`.

use model::lists::CollectVec;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::syntax::CodePoints;

const BLOCKS: &str = include_str!("blocks.txt");

/// The names that `regex-syntax` lacks or reads differently, each with the inside of a class that it knows.
const DERIVED: [(&str, &str); 14] = [
    ("alnum", r"\p{Alphabetic}\p{Nd}"),
    ("blank", r"\t\p{Zs}"),
    ("graph", r"^\p{White_Space}\p{Cc}\p{Cn}"),
    ("print", r"^\p{Zl}\p{Zp}\p{Cc}\p{Cn}"),
    ("xdigit", r"\p{Nd}\p{Hex_Digit}"),
    ("control", r"\p{C}"),
    ("cs", r"a&&b"),
    ("surrogate", r"a&&b"),
    ("ep", r"\p{Extended_Pictographic}"),
    ("emojirk", r"\p{Regional_Indicator}*#0-9©®™〰〽"),
    ("emojinrk", r"\p{Emoji}--[\p{Regional_Indicator}*#0-9©®™〰〽]"),
    ("emojipresentation=emojidefault", r"\p{Emoji}&&\p{Emoji_Presentation}"),
    ("emojipresentation=textdefault", r"\p{Emoji}--\p{Emoji_Presentation}"),
    ("emojipresentation=text", r"\P{Emoji}"),
];

/// `None` for an unknown name.
pub fn ranges(name: &str, is_negated: bool) -> Option<Vec<CodePoints>> {
    let name = normalized(name);
    let mut class = block(&name).or_else(|| property(&name))?;
    if is_negated {
        class.negate();
    }
    Some(class.iter().map(|range| (range.start().into(), range.end().into())).collect_vec())
}

fn normalized(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_ascii_lowercase()
}

fn block(name: &str) -> Option<ClassUnicode> {
    let wanted = ["in", "block=", "blk="].iter().find_map(|prefix| name.strip_prefix(prefix))?;
    let character = |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    BLOCKS.lines().find_map(|line| match line.splitn(3, ' ').collect_vec()[..] {
        [first, last, names] if names.split('|').any(|name| normalized(name) == wanted) => {
            let range = character(first).zip(character(last));
            Some(ClassUnicode::new(range.map(|(first, last)| ClassUnicodeRange::new(first, last))))
        }
        _ => None,
    })
}

fn property(name: &str) -> Option<ClassUnicode> {
    let pattern = match DERIVED.iter().find(|(derived, _)| *derived == name) {
        Some((_, inside)) => format!("[{inside}]"),
        None => format!(r"\p{{{name}}}"),
    };
    match regex_syntax::parse(&pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
        // What a class of one character is turned into.
        HirKind::Literal(literal) => {
            let characters = str::from_utf8(&literal.0).ok()?.chars();
            Some(ClassUnicode::new(characters.map(|only| ClassUnicodeRange::new(only, only))))
        }
        _ => None,
    }
}
