//! Finds where a long bracket closes, and turns string tokens into the bytes that they stand for.

use std::borrow::Cow;

use parsegen::{ActionError, Span};

use crate::ast::Bytes;

/// How much of `rest` belongs to the long string or comment that `opening` begins.
pub fn long_bracket(opening: &str, rest: &str) -> Option<usize> {
    let closing = opening.trim_start_matches('-').replace('[', "]");
    rest.find(&closing).map(|start| start + closing.len())
}

/// Every kind of line break stands for `\n`, and one right after the opening bracket for nothing.
pub fn long_string(token: &str) -> Bytes<'_> {
    let bracket = token.bytes().skip(1).take_while(|&byte| byte == b'=').count() + 2;
    let body = &token.as_bytes()[bracket..token.len() - bracket];
    let mut rest = after_line_break(body).unwrap_or(body);
    if !rest.contains(&b'\r') {
        return Cow::Borrowed(rest);
    }
    let mut bytes = Vec::new();
    while let [first, others @ ..] = rest {
        let (byte, after) = after_line_break(rest).map_or((*first, others), |after| (b'\n', after));
        bytes.push(byte);
        rest = after;
    }
    Cow::Owned(bytes)
}

pub fn short_string(token: &str, span: Span) -> Result<Bytes<'_>, ActionError> {
    let mut rest = &token[1..token.len() - 1];
    if !rest.contains('\\') {
        return Ok(Cow::Borrowed(rest.as_bytes()));
    }
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let backslash = span.end - escape.len() - 2;
        rest = unescape(escape, &mut bytes)
            .ok_or_else(|| ActionError::at(backslash..backslash + 1, "invalid escape sequence"))?;
    }
    bytes.extend(rest.bytes());
    Ok(Cow::Owned(bytes))
}

/// Decodes the escape that `text` begins with, its backslash gone, and gives the text after it.
fn unescape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (byte, length) = match text.bytes().next()? {
        b'a' => (0x07, 1),
        b'b' => (0x08, 1),
        b'f' => (0x0c, 1),
        b'n' => (b'\n', 1),
        b'r' => (b'\r', 1),
        b't' => (b'\t', 1),
        b'v' => (0x0b, 1),
        itself @ (b'\\' | b'"' | b'\'') => (itself, 1),
        b'\n' | b'\r' => (b'\n', text.len() - after_line_break(text.as_bytes())?.len()),
        b'x' => (hexadecimal(text.get(1..3)?)?.try_into().ok()?, 3),
        b'0'..=b'9' => {
            let digits = text.bytes().take(3).take_while(u8::is_ascii_digit).count();
            (text[..digits].parse().ok()?, digits)
        }
        b'z' => return Some(text[1..].trim_start_matches([' ', '\t', '\r', '\n', '\x0b', '\x0c'])),
        _ => {
            let (digits, rest) = text.strip_prefix("u{")?.split_once('}')?;
            encode(hexadecimal(digits).filter(|&code| code < 1 << 31)?, bytes);
            return Some(rest);
        }
    };
    bytes.push(byte);
    Some(&text[length..])
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// UTF-8 in its first form, which goes beyond what a `char` can hold: up to 31 bits in six bytes.
fn encode(code: u32, bytes: &mut Vec<u8>) {
    if code < 0x80 {
        return bytes.push(code as u8);
    }
    let continuations = (code.ilog2() - 1) / 5;
    bytes.push((0xff80 >> continuations | code >> (6 * continuations)) as u8);
    bytes.extend((0..continuations).rev().map(|index| 0x80 | (code >> (6 * index)) as u8 & 0x3f));
}

fn after_line_break(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\r', b'\n', rest @ ..] | [b'\n', b'\r', rest @ ..] | [b'\r' | b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}
