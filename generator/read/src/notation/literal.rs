//! The value of a Rust literal, from the way it is written.

use syn::Lit;

#[derive(Clone)]
pub enum Fault {
    /// `"("expr`, which Rust reads as one token.
    Suffix {
        literal: String,
        suffix: String,
    },
    /// `c"x"`.
    CString,
    /// `b"é"`.
    NotAscii,
    Escape,
    /// `'ab'`.
    NotOneCharacter,
}

/// The text of a literal that is no number. That of a byte literal has a character for each byte.
pub fn text_of(written: &str) -> Result<String, Fault> {
    Err(match escaped(written).parse().map(Lit::new) {
        Ok(literal) if !literal.suffix().is_empty() => {
            let (literal, suffix) = written.split_at(written.len() - literal.suffix().len());
            Fault::Suffix { literal: literal.to_owned(), suffix: suffix.to_owned() }
        }
        Ok(Lit::Str(text)) => return Ok(text.value()),
        Ok(Lit::Char(only)) => return Ok(only.value().into()),
        Ok(Lit::ByteStr(bytes)) => return Ok(bytes.value().into_iter().map(char::from).collect()),
        Ok(Lit::Byte(only)) => return Ok(char::from(only.value()).into()),
        _ if written.starts_with('c') => Fault::CString,
        _ if written.starts_with('b') && !written.is_ascii() => Fault::NotAscii,
        _ if written
            .trim_start_matches('b')
            .strip_prefix('\'')
            .is_some_and(|rest| !rest.starts_with('\\')) =>
        {
            Fault::NotOneCharacter
        }
        _ => Fault::Escape,
    })
}

/// The same literal, without what only a file may hold: a tab between single quotes, and the characters that
/// change the direction of text. rustc refuses both.
fn escaped(written: &str) -> String {
    let turns_text = |next: char| matches!(next, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if let Some(rest) = written.strip_prefix("'\t") {
        return format!("'\\t{rest}");
    }
    if written.starts_with('r')
        && written.contains(turns_text)
        && let Some((inside, end)) = written.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'))
    {
        return format!("\"{}\"{}", inside.escape_default(), end.trim_start_matches('#'));
    }
    let (mut literal, mut is_in_escape) = (String::new(), false);
    for next in written.chars() {
        if turns_text(next) && !is_in_escape {
            literal.extend(next.escape_unicode());
        } else {
            literal.push(next);
        }
        is_in_escape = next == '\\' && !is_in_escape;
    }
    literal
}
