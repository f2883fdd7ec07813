//! Cuts a file into lexemes by Rust's lexical rules.
//!
//! `TokenStream::from_str` follows the same rules, but inside a macro it tells no positions.

use model::diagnostic::Parsed;
use model::source::{Location, SourceId};
use proc_macro2::Delimiter;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::lexeme::kind_of_literal;
use super::{Kind, Lexeme};
use super::{foreign, words};

/// How deeply brackets may nest in a file, those of its Rust code included.
const MAX_BRACKETS: usize = 256;
const PUNCTUATION: &str = "~!@#$%^&*-=+|;:,<.>/?";

/// Those of `text` from `offset` on.
pub fn lexemes_of_file(text: &str, offset: usize, source: SourceId) -> Parsed<Vec<Lexeme>> {
    let mut scanner = Scanner { text, source, offset, lexemes: Vec::new(), open: Vec::new() };
    while let Some(first) = scanner.rest().chars().next() {
        scanner.step(first)?;
    }
    match scanner.open.last() {
        Some(bracket) => Err(words::unclosed(scanner.one_byte(bracket.start), "bracket").into()),
        None => Ok(scanner.lexemes),
    }
}

struct Scanner<'a> {
    text: &'a str,
    source: SourceId,
    offset: usize,
    /// Those since the innermost open bracket.
    lexemes: Vec<Lexeme>,
    open: Vec<Bracket>,
}

struct Bracket {
    delimiter: Delimiter,
    start: usize,
    before: Vec<Lexeme>,
}

impl<'a> Scanner<'a> {
    fn step(&mut self, first: char) -> Parsed<()> {
        let (start, rest) = (self.offset, self.rest());
        match first {
            _ if first.is_whitespace() => self.offset += first.len_utf8(),
            '/' if rest.starts_with("//") => self.comment(rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => {
                let length = block_comment_length(rest);
                self.comment(length.ok_or_else(|| words::unclosed(self.one_byte(start), "comment"))?);
            }
            '(' | '[' | '{' => self.open(first)?,
            ')' | ']' | '}' => self.close(first)?,
            '\'' if self.is_at_prime() => return Err(foreign::prime(self.one_byte(start)).into()),
            '\'' if starts_lifetime(rest) => self.take(1, Kind::Punct(first)),
            _ if PUNCTUATION.contains(first) => self.take(1, Kind::Punct(first)),
            '0'..='9' => {
                let length = number_length(rest);
                self.take(length, Kind::Number(rest[..length].to_owned()));
            }
            _ if starts_quoted(rest) => {
                let length = quoted_length(rest);
                let length = length.ok_or_else(|| words::unclosed(self.one_byte(start), "literal"))?;
                let length = length + word_length(&rest[length..]);
                self.take(length, kind_of_literal(&rest[..length]));
            }
            _ if starts_word(rest) => {
                let prefix = if rest.strip_prefix("r#").is_some_and(starts_word) { 2 } else { 0 };
                let length = prefix + word_length(&rest[prefix..]);
                self.take(length, Kind::Word(rest[..length].to_owned()));
            }
            _ => {
                self.offset += first.len_utf8();
                let at = self.since(start);
                return Err(foreign::sign(at, first)
                    .unwrap_or_else(|| words::stray_character(at, first))
                    .into());
            }
        }
        Ok(())
    }

    /// Whether the quote that comes next touches a name, and starts neither a character nor a lifetime.
    fn is_at_prime(&self) -> bool {
        let ends_here =
            |last: &Lexeme| matches!(last.kind, Kind::Word(_)) && last.location.end as usize == self.offset;
        let mut after = self.rest().chars().skip(1);
        let is_character = matches!((after.next(), after.next()), (Some('\\'), _) | (Some(_), Some('\'')));
        self.lexemes.last().is_some_and(ends_here) && !is_character && !starts_lifetime(self.rest())
    }

    /// A doc comment becomes `#[doc = "..."]`, as it does for a macro.
    fn comment(&mut self, length: usize) {
        let (start, comment) = (self.offset, &self.rest()[..length]);
        self.offset += length;
        let line = comment.strip_prefix("///").filter(|doc| !doc.starts_with('/'));
        let block = || comment.strip_prefix("/**").filter(|doc| !doc.starts_with('*'))?.strip_suffix("*/");
        let Some(doc) = line.or_else(block) else { return };
        let location = self.since(start);
        let lexeme = |kind| Lexeme::in_file(kind, location);
        let value = Kind::Text { value: doc.to_owned(), is_raw: false };
        let mark = [Kind::Word("doc".into()), Kind::Punct('='), value].map(lexeme);
        let mark = [Kind::Punct('#'), Kind::Group(Delimiter::Bracket, mark.into())];
        self.lexemes.extend(mark.map(lexeme));
    }

    fn open(&mut self, bracket: char) -> Parsed<()> {
        if self.open.len() == MAX_BRACKETS {
            return Err(words::too_deep(self.one_byte(self.offset), MAX_BRACKETS).into());
        }
        let before = std::mem::take(&mut self.lexemes);
        self.open.push(Bracket { delimiter: delimiter_of(bracket), start: self.offset, before });
        self.offset += 1;
        Ok(())
    }

    fn close(&mut self, bracket: char) -> Parsed<()> {
        match self.open.pop() {
            Some(Bracket { delimiter, start, before }) if delimiter == delimiter_of(bracket) => {
                let kind = Kind::Group(delimiter, std::mem::replace(&mut self.lexemes, before));
                self.offset += 1;
                self.lexemes.push(Lexeme::in_file(kind, self.since(start)));
                Ok(())
            }
            open => {
                let open = open.map(|open| self.one_byte(open.start));
                Err(words::unmatched_bracket(self.one_byte(self.offset), bracket, open).into())
            }
        }
    }

    fn take(&mut self, length: usize, kind: Kind) {
        self.offset += length;
        self.lexemes.push(Lexeme::in_file(kind, self.since(self.offset - length)));
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn since(&self, start: usize) -> Location {
        Location { source: self.source, start: start as u32, end: self.offset as u32 }
    }

    fn one_byte(&self, start: usize) -> Location {
        Location { end: start as u32 + 1, ..self.since(start) }
    }
}

fn delimiter_of(bracket: char) -> Delimiter {
    match bracket {
        '(' | ')' => Delimiter::Parenthesis,
        '[' | ']' => Delimiter::Bracket,
        _ => Delimiter::Brace,
    }
}

fn starts_word(text: &str) -> bool {
    text.starts_with(|first| first == '_' || is_xid_start(first))
}

fn word_length(text: &str) -> usize {
    if starts_word(text) { tail_length(text) } else { 0 }
}

fn tail_length(text: &str) -> usize {
    text.find(|next| !is_xid_continue(next)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let whole = tail_length(text);
    match text[whole..].strip_prefix('.') {
        Some(fraction) if fraction.starts_with(|first: char| first.is_ascii_digit()) => {
            whole + 1 + tail_length(fraction)
        }
        _ => whole,
    }
}

fn starts_lifetime(text: &str) -> bool {
    let name = word_length(&text[1..]);
    name > 0 && !text[1 + name..].starts_with('\'')
}

fn starts_quoted(text: &str) -> bool {
    let text = text.strip_prefix(['b', 'c']).unwrap_or(text);
    match text.strip_prefix('r') {
        Some(raw) => raw.trim_start_matches('#').starts_with('"'),
        None => text.starts_with(['"', '\'']),
    }
}

fn quoted_length(text: &str) -> Option<usize> {
    let (prefix, rest) = text.split_at(text.find(['"', '\''])?);
    if let Some((_, hashes)) = prefix.split_once('r') {
        return Some(prefix.len() + 1 + rest[1..].find(&format!("\"{hashes}"))? + 1 + hashes.len());
    }
    let (quote, mut bytes) = (rest.as_bytes()[0], rest.bytes().enumerate().skip(1));
    loop {
        match bytes.next()? {
            (_, b'\\') => _ = bytes.next(),
            (_, b'\n') if quote == b'\'' => return None,
            (index, byte) if byte == quote => return Some(prefix.len() + index + 1),
            _ => {}
        }
    }
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 {
        (depth, length) = match text.as_bytes().get(length..length + 2)? {
            b"/*" => (depth + 1, length + 2),
            b"*/" => (depth - 1, length + 2),
            _ => (depth, length + 1),
        };
    }
    Some(length)
}
