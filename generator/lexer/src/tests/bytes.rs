//! Lexers of bytes against `regex::bytes`.

use fastrand::Rng;
use regex::bytes::RegexBuilder;

use super::*;

const ATOMS: [&str; 14] = [
    "a",
    "ab",
    r"\x00",
    r"\xff",
    r"\xc3",
    "é",
    ".",
    "(?s:.)",
    "[^a]",
    r"[\x80-\xbf]",
    r"\w",
    "(?u:.)",
    "(?u:[^aé])",
    "(?u:[b-😀])",
];
const PIECES: [&[u8]; 12] = [
    b"a",
    b"b",
    b"\n",
    b"\0",
    b"\xff",
    b"\xc3",
    b"\xa9",
    "é".as_bytes(),
    "😀".as_bytes(),
    "\u{feff}".as_bytes(),
    b"\xed\xa0\x80",
    b"\xc0\x80",
];

fn pattern(random: &mut Rng, depth: u32) -> String {
    let inner = |random: &mut Rng| pattern(random, depth - 1);
    match if depth == 0 { 0 } else { random.u8(..6) } {
        0 => random.choice(ATOMS).unwrap().into(),
        1 | 2 => inner(random) + &inner(random),
        3 => format!("(?:{}|{})", inner(random), inner(random)),
        _ => format!("(?:{}){}", inner(random), random.choice(["+", "{2}", "{1,3}", "*a"]).unwrap()),
    }
}

/// The index and the end of the token at each offset.
fn matches(patterns: &[String], texts: &[Vec<u8>]) -> Vec<Option<(usize, usize)>> {
    let declare = |(index, pattern)| format!("token T{index} ::= r\"{pattern}\";");
    let tokens = String::from_iter(patterns.iter().enumerate().map(declare));
    let lexicon = lexicon(&testing::bnf_with("bytes", &(tokens + "start ::= ();")));
    let table = Table::new(&lexicon.table, &[]);
    let of_text = |text: &Vec<u8>| {
        let mut lexer = Lexer::new(&table, &text[..]);
        assert_eq!(lexer.start(), 0);
        let tokens = (0..text.len()).map(|at| lexer.token(at));
        Vec::from_iter(tokens.map(|(kind, end)| (kind != INVALID).then(|| (usize::from(kind) - 2, end))))
    };
    texts.iter().flat_map(of_text).collect()
}

#[track_caller]
fn compare(patterns: &[String], texts: &[Vec<u8>]) {
    let compile = |pattern| RegexBuilder::new(&format!("^(?:{pattern})$")).unicode(false).build().unwrap();
    let regexes = Vec::from_iter(patterns.iter().map(compile));
    let longest = |text: &[u8], at: usize| {
        let first = |end| regexes.iter().position(|regex| regex.is_match(&text[at..end]));
        (at + 1..=text.len()).rev().find_map(|end| Some((first(end)?, end)))
    };
    let expected = Vec::from_iter(texts.iter().flat_map(|text| (0..text.len()).map(|at| longest(text, at))));
    assert_eq!(matches(patterns, texts), expected, "{patterns:?} on {texts:x?}");
}

#[test]
fn the_longest_match_is_that_of_the_regex_crate() {
    let random = &mut Rng::with_seed(5);
    for _ in 0..100 {
        let patterns = Vec::from_iter((0..random.usize(1..6)).map(|index| pattern(random, index as u32 % 4)));
        let mut text =
            |_| (0..random.usize(1..9)).flat_map(|_| random.choice(PIECES).unwrap()).copied().collect();
        compare(&patterns, &Vec::from_iter((0..8).map(&mut text)));
    }
}

#[test]
fn a_unicode_class_matches_its_utf8() {
    let random = &mut Rng::with_seed(6);
    let characters = (0..2_000).filter_map(|_| char::from_u32(random.u32(..0x11_0000) >> random.u8(..12)));
    let texts = Vec::from_iter(characters.map(|character| character.to_string().into_bytes()));
    compare(&[r"(?u)\p{Lu}".into(), r"(?u)\w".into()], &texts);
}

#[test]
fn every_byte_can_have_a_class_of_its_own() {
    let patterns = Vec::from_iter((0..=u8::MAX).map(|byte| format!(r"\x{byte:02x}")));
    let expected = Vec::from_iter((0..256).map(|index| Some((index, index + 1))));
    assert_eq!(matches(&patterns, &[(0..=u8::MAX).collect()]), expected);
}
