//! JSON, to a borrowed value or merely checked.

use super::class::{Digit, Space, StringBody};
use super::cursor::{self, Parsed, Trivia};
use crate::model::{Build, Json};

type Cursor<'a> = cursor::Cursor<'a, Spaces>;

struct Spaces;

impl Trivia for Spaces {
    #[inline(always)]
    fn skip(cursor: &Cursor, at: usize) -> usize {
        cursor.gap_end::<Space>(at)
    }
}

pub fn parse<'a, V: Build<'a>>(source: &'a str) -> Result<V, String> {
    Cursor::run(source, value)
}

#[inline(always)]
fn value<'a, V: Build<'a>>(cursor: &mut Cursor<'a>) -> Parsed<V> {
    match cursor.peek() {
        b'"' => string(cursor).map(|text| V::leaf(|| Json::Str(text))),
        b'-' | b'0'..=b'9' => number(cursor).map(|text| V::leaf(|| Json::Num(text))),
        b'[' => cursor.nested(array),
        b'{' => cursor.nested(object),
        b'n' => keyword(cursor, b"null").map(|()| V::leaf(|| Json::Null)),
        b't' => keyword(cursor, b"true").map(|()| V::leaf(|| Json::Bool(true))),
        b'f' => keyword(cursor, b"false").map(|()| V::leaf(|| Json::Bool(false))),
        _ => Err(cursor.expected("value")),
    }
}

fn array<'a, V: Build<'a>>(cursor: &mut Cursor<'a>) -> Parsed<V> {
    let mut items = Vec::new();
    cursor.bump();
    if cursor.peek() != b']' {
        loop {
            items.push(value(cursor)?);
            if !cursor.eat(b',') {
                break;
            }
        }
    }
    cursor.expect("]")?;
    Ok(V::array(items))
}

fn object<'a, V: Build<'a>>(cursor: &mut Cursor<'a>) -> Parsed<V> {
    let mut members = Vec::new();
    cursor.bump();
    if cursor.peek() != b'}' {
        loop {
            if cursor.peek() != b'"' {
                return Err(cursor.expected("string"));
            }
            let key = string(cursor)?;
            cursor.expect(":")?;
            members.push((V::key(|| key), value(cursor)?));
            if !cursor.eat(b',') {
                break;
            }
        }
    }
    cursor.expect("}")?;
    Ok(V::object(members))
}

/// The text between the quotes.
#[inline(always)]
fn string<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    let Some(end) = string_end(cursor) else { return Err(cursor.expected("string")) };
    // SAFETY: the string ends at `end`, and has a quote at each side.
    unsafe {
        let quoted = cursor.take(end);
        Ok(quoted.get_unchecked(1..quoted.len() - 1))
    }
}

#[inline(always)]
fn number<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    let Some(end) = number_end(cursor) else { return Err(cursor.expected("number")) };
    // SAFETY: the number ends at `end`.
    Ok(unsafe { cursor.take(end) })
}

#[inline(always)]
fn keyword<const N: usize>(cursor: &mut Cursor, word: &[u8; N]) -> Parsed<()> {
    if cursor.chunk(cursor.position) != Some(*word) {
        return Err(cursor.expected("value"));
    }
    cursor.advance(cursor.position + N);
    Ok(())
}

#[inline(always)]
fn string_end(cursor: &Cursor) -> Option<usize> {
    let mut at = cursor.position + 1;
    loop {
        at = cursor.run_end::<StringBody>(at);
        match cursor.byte(at) {
            b'"' => return Some(at + 1),
            b'\\' => match cursor.byte(at + 1) {
                b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => at += 2,
                b'u' if (2..6).all(|offset| cursor.byte(at + offset).is_ascii_hexdigit()) => at += 6,
                _ => return None,
            },
            _ => return None,
        }
    }
}

#[inline(always)]
fn number_end(cursor: &Cursor) -> Option<usize> {
    let mut at = cursor.position;
    if cursor.byte(at) == b'-' {
        at += 1;
    }
    at = if cursor.byte(at) == b'0' { at + 1 } else { digits_end(cursor, at)? };
    if cursor.byte(at) == b'.' {
        at = digits_end(cursor, at + 1)?;
    }
    if cursor.byte(at) | 0x20 == b'e' {
        at = digits_end(cursor, at + 1 + usize::from(matches!(cursor.byte(at + 1), b'+' | b'-')))?;
    }
    Some(at)
}

#[inline(always)]
fn digits_end(cursor: &Cursor, at: usize) -> Option<usize> {
    if cursor.byte(at).is_ascii_digit() { Some(cursor.run_end::<Digit>(at + 1)) } else { None }
}
