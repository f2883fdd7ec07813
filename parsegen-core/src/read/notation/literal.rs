//! The value of a Rust literal, from the way it is written.

use std::str::Chars;

use super::Kind;

#[derive(Clone, Debug)]
pub enum Fault {
    /// `"("expr`, which Rust reads as one token.
    Suffix {
        literal: String,
        suffix: String,
    },
    /// `b"x"` or `c"x"`.
    NotText,
    Escape,
    /// `'ab'`.
    NotOneCharacter,
}

pub fn kind_of(written: &str) -> Kind {
    if written.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return Kind::Number(written.to_owned());
    }
    let is_raw = written.starts_with('r');
    match value_of(written, is_raw) {
        Ok(value) => Kind::Text { value, is_raw },
        Err(fault) => Kind::BadLiteral(fault),
    }
}

fn value_of(written: &str, is_raw: bool) -> Result<String, Fault> {
    if !is_raw && !written.starts_with(['"', '\'']) {
        return Err(Fault::NotText);
    }
    let (literal, suffix) = written.split_at(written.rfind(['"', '\'', '#']).map_or(0, |last| last + 1));
    if !suffix.is_empty() {
        return Err(Fault::Suffix { literal: literal.to_owned(), suffix: suffix.to_owned() });
    }
    let quoted = literal.trim_start_matches('r').trim_matches('#');
    let inside = quoted.get(1..quoted.len().saturating_sub(1)).ok_or(Fault::NotText)?.replace("\r\n", "\n");
    let value = if is_raw { inside } else { unescape(&inside).ok_or(Fault::Escape)? };
    if written.starts_with('\'') && value.chars().count() != 1 {
        return Err(Fault::NotOneCharacter);
    }
    Ok(value)
}

fn unescape(text: &str) -> Option<String> {
    let (mut value, mut rest) = (String::new(), text.chars());
    while let Some(next) = rest.next() {
        if next != '\\' {
            value.push(next);
        } else if rest.as_str().starts_with('\n') {
            rest = rest.as_str().trim_start_matches([' ', '\t', '\n', '\r']).chars();
        } else {
            value.push(escaped(&mut rest)?);
        }
    }
    Some(value)
}

/// The character that `rest`, the text after a backslash, starts with.
fn escaped(rest: &mut Chars) -> Option<char> {
    let letter = rest.next()?;
    let (digits, after) = match letter {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        '0' => return Some('\0'),
        '\\' | '\'' | '"' => return Some(letter),
        'x' => rest.as_str().split_at_checked(2)?,
        'u' => rest.as_str().strip_prefix('{')?.split_once('}')?,
        _ => return None,
    };
    *rest = after.chars();
    let code = u32::from_str_radix(&digits.replace('_', ""), 16).ok().filter(|_| !digits.starts_with('+'))?;
    char::from_u32(code).filter(|value| letter == 'u' || value.is_ascii())
}
