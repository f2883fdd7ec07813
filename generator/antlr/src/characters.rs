//! Decodes literals, ranges and sets, and widens them for `caseInsensitive`.

use std::str::Chars;

use model::diagnostic::Parsed;
use model::lists::CollectVec;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::properties;
use super::syntax::{CharacterSet, CodePoints, Literal, Name};
use super::words;

pub fn literal(quoted: Name) -> Parsed<Literal> {
    let units = code_points(&quoted)?.into_iter().flat_map(|code| match char::from_u32(code) {
        Some(character) => character.encode_utf16(&mut [0; 2]).to_vec(),
        None => vec![code as u16],
    });
    // Through UTF-16, so that two escaped surrogates join into one character.
    Ok(Literal { text: char::decode_utf16(units).map(|unit| unit.ok()).collect(), spelling: quoted.text })
}

/// `'a'..'z'`.
pub fn range(first: &Name, last: &Name) -> Parsed<CharacterSet> {
    match (&code_points(first)?[..], &code_points(last)?[..]) {
        (&[low], &[high]) if low <= high => {
            Ok(CharacterSet { ranges: vec![(low, high)], properties: Vec::new() })
        }
        _ => Err(words::bad_range(first.location.to(last.location)).into()),
    }
}

/// `[a-z\p{Greek}]`. A dash stands for itself unless it is between two characters.
pub fn set(quoted: &Name) -> Parsed<CharacterSet> {
    let (mut set, mut rest) = (CharacterSet::default(), inside(quoted)?);
    loop {
        if let Some((name, after)) = property_name(rest.as_str()) {
            let ranges = properties::ranges(name, rest.as_str().starts_with(r"\P"));
            set.properties.extend(ranges.ok_or_else(|| words::unknown_property(quoted.location, name))?);
            rest = after.chars();
        } else if let Some(low) = code_point(&mut rest, quoted)? {
            let mut high = low;
            if let Some(after) = rest.as_str().strip_prefix('-').filter(|after| !after.is_empty()) {
                rest = after.chars();
                let last = code_point(&mut rest, quoted)?.filter(|&last| low <= last);
                high = last.ok_or_else(|| words::bad_range(quoted.location))?;
            }
            set.ranges.push((low, high));
        } else {
            return Ok(set);
        }
    }
}

impl CharacterSet {
    pub fn class(&self, ignores_case: bool) -> ClassUnicode {
        let written =
            self.ranges.iter().flat_map(|&range| if ignores_case { cases(range) } else { [range; 2] });
        ClassUnicode::new(written.chain(self.properties.iter().copied()).filter_map(without_surrogates))
    }
}

/// The range in lower and in upper case. As in ANTLR, only its ends are looked at, and one whose ends
/// differ in case, or would be further apart in one case than in the other, stays as it is.
fn cases(range: CodePoints) -> [CodePoints; 2] {
    let (Some(low), Some(high)) = (char::from_u32(range.0), char::from_u32(range.1)) else {
        return [range; 2];
    };
    let lower = |character: char| character.to_lowercase().next().unwrap_or(character) as u32;
    let upper = |character: char| match character.to_uppercase().collect_vec()[..] {
        [single] => single as u32,
        _ => character as u32,
    };
    let (lowered, raised) = ((lower(low), lower(high)), (upper(low), upper(high)));
    let is_mixed = (lowered.0 == range.0) != (lowered.1 == range.1);
    let width = |(low, high): CodePoints| i64::from(high) - i64::from(low);
    if is_mixed || width(lowered) != width(raised) { [range; 2] } else { [lowered, raised] }
}

fn without_surrogates((low, high): CodePoints) -> Option<ClassUnicodeRange> {
    let (low, high) = (char::from_u32(low).unwrap_or('\u{e000}'), char::from_u32(high).unwrap_or('\u{d7ff}'));
    (low <= high).then(|| ClassUnicodeRange::new(low, high))
}

/// The name in a leading `\p{..}` or `\P{..}`, and the text after it.
fn property_name(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix(r"\p{").or(text.strip_prefix(r"\P{"))?.split_once('}')
}

fn inside(quoted: &Name) -> Parsed<Chars<'_>> {
    match &quoted.text[1..quoted.text.len() - 1] {
        "" => Err(words::empty_literal(quoted).into()),
        inner => Ok(inner.chars()),
    }
}

fn code_points(quoted: &Name) -> Parsed<Vec<u32>> {
    let mut rest = inside(quoted)?;
    std::iter::from_fn(|| code_point(&mut rest, quoted).transpose()).collect()
}

/// Takes one character or escape of `quoted` from `rest`.
fn code_point(rest: &mut Chars, quoted: &Name) -> Parsed<Option<u32>> {
    let first = rest.next();
    if first != Some('\\') {
        return Ok(first.map(u32::from));
    }
    let letter = rest.next().unwrap_or('\\');
    let code = match letter {
        'n' => Some(0x0a),
        'r' => Some(0x0d),
        't' => Some(0x09),
        'b' => Some(0x08),
        'f' => Some(0x0c),
        'u' => hexadecimal(rest),
        _ => letter.is_ascii_punctuation().then_some(letter.into()),
    };
    code.map(Some).ok_or_else(|| words::bad_escape(quoted.location, letter).into())
}

/// Takes the `00e9` or `{e9}` that follows `\u`.
fn hexadecimal(rest: &mut Chars) -> Option<u32> {
    let (digits, after) = match rest.as_str().strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => rest.as_str().split_at_checked(4)?,
    };
    *rest = after.chars();
    u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into())
}
