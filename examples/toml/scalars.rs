//! The values of numbers and strings, whose form the grammar has checked.

use std::borrow::Cow;

pub fn integer(text: &str) -> Result<i64, &'static str> {
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text),
    };
    i64::from_str_radix(&without_underscores(digits), radix).map_err(|_| "this integer does not fit 64 bits")
}

pub fn float(text: &str) -> Result<f64, &'static str> {
    let float = without_underscores(text).parse::<f64>().ok();
    float
        .filter(|float| !float.is_infinite() || text.ends_with("inf"))
        .ok_or("this float does not fit 64 bits")
}

fn without_underscores(text: &str) -> Cow<'_, str> {
    if text.contains('_') { text.replace('_', "").into() } else { text.into() }
}

/// A string without its `quotes` at each end, and without a line break right after the first.
pub fn inside(text: &str, quotes: usize) -> &str {
    let inside = &text[quotes..text.len() - quotes];
    inside.strip_prefix('\n').or_else(|| inside.strip_prefix("\r\n")).unwrap_or(inside)
}

pub fn unescape(mut rest: &str) -> Result<Cow<'_, str>, String> {
    if !rest.contains('\\') {
        return Ok(rest.into());
    }
    let mut string = String::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        string.push_str(plain);
        let (letter, after) = escape.split_at(1);
        let digits;
        (digits, rest) = after.split_at(match letter {
            "x" => 2,
            "u" => 4,
            "U" => 8,
            _ => 0,
        });
        match letter {
            "b" => string.push('\x08'),
            "e" => string.push('\x1b'),
            "f" => string.push('\x0c'),
            "n" => string.push('\n'),
            "r" => string.push('\r'),
            "t" => string.push('\t'),
            "\"" | "\\" => string.push_str(letter),
            "x" | "u" | "U" => {
                let character = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
                string.push(character.ok_or_else(|| format!("`\\{letter}{digits}` is no character"))?);
            }
            // A backslash at the end of a line takes the blanks after it away.
            _ => rest = rest.trim_start_matches([' ', '\t', '\r', '\n']),
        }
    }
    Ok((string + rest).into())
}
