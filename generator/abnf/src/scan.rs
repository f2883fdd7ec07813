//! Cuts a file into lexemes, without comments and without the footers and headers of an RFC's pages.

use model::diagnostic::{Parsed, words::unclosed};
use model::source::{Location, SourceId};

use crate::words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// `=` or `=/`.
    Defines,
    /// `3`, `*` or `1*5`.
    Count,
    /// With its quotes, and any `%s` or `%i`.
    String,
    /// `%x41`, `%d13.10` or `%x30-39`.
    Value,
    Prose,
    Sign(char),
}

#[derive(Clone, Copy)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub location: Location,
    /// How far it is indented, if it is the first on its line.
    pub margin: Option<usize>,
}

pub fn lexemes(text: &str, source: SourceId) -> Parsed<Vec<Lexeme<'_>>> {
    let (mut lexemes, mut line_end, mut follows_footer) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        line_end += line.len();
        let is_header = follows_footer && line.trim_start().starts_with("RFC ");
        follows_footer = is_footer(line) || follows_footer && line.trim().is_empty();
        let mut rest = line.trim_start();
        let mut margin = Some(width(&line[..line.len() - rest.len()]));
        let read_until = lexemes.last().map_or(0, |last: &Lexeme| last.location.end as usize);
        if read_until > line_end - line.len() {
            (rest, margin) = (text[read_until.min(line_end)..line_end].trim_start(), None);
        }
        while !(rest.is_empty() || rest.starts_with(';') || follows_footer || is_header) {
            let start = (line_end - rest.len()) as u32;
            let at = |length: usize| Location { source, start, end: start + length as u32 };
            let (kind, length) = first(&text[start as usize..], &at)?;
            let text = &text[start as usize..][..length];
            lexemes.push(Lexeme { kind, text, location: at(length), margin: margin.take() });
            rest = rest[length.min(rest.len())..].trim_start();
        }
    }
    Ok(lexemes)
}

fn first(text: &str, at: &dyn Fn(usize) -> Location) -> Parsed<(Kind, usize)> {
    let run = |is_part: fn(u8) -> bool| 1 + text.bytes().skip(1).take_while(|&byte| is_part(byte)).count();
    let closed = |opener: usize, closer: char, stop: char| match text[opener..].find([closer, stop]) {
        Some(inside) if text[opener + inside..].starts_with(closer) => Ok(opener + inside + 1),
        _ => Err(Box::new(unclosed(at(opener), &closer.to_string()))),
    };
    Ok(match text.as_bytes() {
        [b'=', b'/', ..] => (Kind::Defines, 2),
        [b'=', ..] => (Kind::Defines, 1),
        [b'"', ..] => (Kind::String, closed(1, '"', '\n')?),
        [b'%', b's' | b'S' | b'i' | b'I', b'"', ..] => (Kind::String, closed(3, '"', '\n')?),
        [b'%', ..] => (Kind::Value, run(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))),
        // Long prose is wrapped, but does not reach into the next rule.
        [b'<', ..] => (Kind::Prose, closed(1, '>', '\n').or_else(|_| closed(1, '>', '='))?),
        [b'*' | b'0'..=b'9', ..] => (Kind::Count, run(|byte| byte.is_ascii_digit() || byte == b'*')),
        [b'a'..=b'z' | b'A'..=b'Z', ..] => {
            (Kind::Name, run(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)))
        }
        [sign @ (b'/' | b'(' | b')' | b'[' | b']'), ..] => (Kind::Sign(char::from(*sign)), 1),
        _ => {
            let stray = text.chars().next().unwrap_or_default();
            return Err(words::stray(at(stray.len_utf8()), stray).into());
        }
    })
}

/// `Crocker & Overell    Standards Track    [Page 5]`, which cannot be ABNF, since a count must have something after it.
fn is_footer(line: &str) -> bool {
    let number = line.trim_end().strip_suffix(']').and_then(|line| line.rsplit_once("[Page "));
    number.is_some_and(|(before, number)| number.parse::<u32>().is_ok() && !before.contains([';', '=']))
}

fn width(margin: &str) -> usize {
    margin.chars().fold(0, |width, blank| match blank {
        '\t' => width / 8 * 8 + 8,
        '\u{c}' => width,
        _ => width + 1,
    })
}
