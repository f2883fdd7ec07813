//! Cuts a `.y` file into lexemes, up to its second `%%`. A piece of code is one lexeme.

use std::borrow::Cow;

use model::diagnostic::{Parsed, words::unclosed};
use model::source::{Location, SourceId};

use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Identifier,
    Character,
    String,
    Number,
    /// Such as `%token`.
    Directive,
    /// In braces, or a predicate.
    Code,
    /// `%{ ... %}`.
    Prologue,
    /// `<type>`.
    Tag,
    /// `[name]`.
    Label,
    Colon,
    Semicolon,
    Bar,
    Equals,
    /// The first `%%`.
    Separator,
    End,
}

pub struct Lexeme<'a> {
    pub kind: Kind,
    /// As written, except that each character has only one spelling.
    pub text: Cow<'a, str>,
    pub location: Location,
    /// The lines of the `/** */` and `///` comments before it.
    pub docs: Vec<String>,
}

/// The last lexeme is [`Kind::End`].
pub fn scan(text: &str, source: SourceId) -> Parsed<Vec<Lexeme<'_>>> {
    let mut scanner = Scanner { text, source, at: 0 };
    let (mut lexemes, mut is_in_rules) = (Vec::new(), false);
    while lexemes.last().is_none_or(|last: &Lexeme| last.kind != Kind::End) {
        let mut lexeme = scanner.lexeme()?;
        if lexeme.kind == Kind::Separator && std::mem::replace(&mut is_in_rules, true) {
            lexeme.kind = Kind::End;
        }
        lexemes.push(lexeme);
    }
    Ok(lexemes)
}

struct Scanner<'a> {
    text: &'a str,
    source: SourceId,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn lexeme(&mut self) -> Parsed<Lexeme<'a>> {
        let docs = self.skip_blanks()?;
        // `_("text")` marks an alias for translation.
        let is_translated = self.rest().starts_with("_(\"") && self.eat("_(");
        let start = self.at;
        let kind = self.kind(start)?;
        let (written, location) = (&self.text[start..self.at], self.since(start));
        if is_translated && !self.eat(")") {
            return Err(unclosed(location, ")").into());
        }
        let text = match kind {
            Kind::Character => character(written).ok_or_else(|| words::not_one_character(location))?.into(),
            Kind::String if written.contains(char::is_control) => {
                String::from_iter(written.chars().map(visible)).into()
            }
            _ => written.into(),
        };
        Ok(Lexeme { kind, text, location, docs })
    }

    fn kind(&mut self, start: usize) -> Parsed<Kind> {
        let Some(first) = self.advance() else { return Ok(Kind::End) };
        let is_in_name = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '.' | '-');
        let (kind, missing) = match first {
            ':' => (Kind::Colon, None),
            ';' => (Kind::Semicolon, None),
            '|' => (Kind::Bar, None),
            '=' => (Kind::Equals, None),
            '\'' => (Kind::Character, self.quoted('\'').err()),
            '"' => (Kind::String, self.quoted('"').err()),
            '{' => (Kind::Code, self.code("}").err()),
            '<' => (Kind::Tag, self.tag().err()),
            '[' => {
                self.skip_while(|next| is_in_name(next) || next.is_whitespace());
                (Kind::Label, (!self.eat("]")).then_some("]"))
            }
            '%' if self.eat("%") => (Kind::Separator, None),
            '%' if self.eat("{") => (Kind::Prologue, self.code("%}").err()),
            '%' if self.eat("?") => {
                self.skip_while(char::is_whitespace);
                (Kind::Code, if self.eat("{") { self.code("}").err() } else { Some("}") })
            }
            '%' | '0'..='9' | 'a'..='z' | 'A'..='Z' | '_' | '.' => {
                self.skip_while(is_in_name);
                match first {
                    '%' => (Kind::Directive, None),
                    '0'..='9' => (Kind::Number, None),
                    _ => (Kind::Identifier, None),
                }
            }
            _ => return Err(words::stray(self.since(start), first).into()),
        };
        let opener = Location { end: start as u32 + 1, ..self.since(start) };
        missing.map_or(Ok(kind), |closer| Err(unclosed(opener, closer).into()))
    }

    /// Gives the lines of the documentation among the comments.
    fn skip_blanks(&mut self) -> Parsed<Vec<String>> {
        let mut docs = Vec::new();
        loop {
            self.skip_while(|next| next.is_whitespace() || next == ',');
            let start = self.at;
            if self.eat("//") || self.eat("#line ") {
                self.skip_line();
                let line =
                    self.text[start..self.at].strip_prefix("///").filter(|line| !line.starts_with('/'));
                docs.extend(line.map(|line| line.trim_end().to_owned()));
            } else if self.eat("/*") {
                let opener = self.since(start);
                let inside = self.skip_past("*/").ok_or_else(|| unclosed(opener, "*/"))?;
                let lines = inside.strip_prefix('*').filter(|text| !text.starts_with('*')).map(str::lines);
                docs.extend(
                    lines.into_iter().flatten().map(|line| line.trim().trim_start_matches('*').to_owned()),
                );
            } else {
                return Ok(docs);
            }
        }
    }

    /// Passes the rest of a literal, or else of its line. This and the next two fail with what is missing.
    fn quoted(&mut self, quote: char) -> Result<(), &'static str> {
        while let Some(next) = self.advance().filter(|&next| next != '\n') {
            if next == quote {
                return Ok(());
            } else if next == '\\' && !self.eat("\r\n") {
                self.advance();
            }
        }
        Err(if quote == '"' { "\"" } else { "'" })
    }

    /// Passes code in a language like C, in whose comments and literals a brace does not count.
    fn code(&mut self, closer: &'static str) -> Result<(), &'static str> {
        let mut depth = 0usize;
        while depth > 0 || !self.eat(closer) {
            match self.advance().ok_or(closer)? {
                '{' if closer == "}" => depth += 1,
                '}' if closer == "}" => depth -= 1,
                '/' if self.eat("*") => _ = self.skip_past("*/").ok_or(closer)?,
                '/' if self.eat("/") => self.skip_line(),
                '"' => _ = self.quoted('"'),
                // Any other apostrophe is part of a number or of a lifetime.
                '\'' if self.rest().starts_with('\\') || self.rest().chars().nth(1) == Some('\'') => {
                    _ = self.quoted('\'');
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn tag(&mut self) -> Result<(), &'static str> {
        let mut depth = 1usize;
        while depth > 0 {
            match self.advance().ok_or(">")? {
                '-' => _ = self.eat(">"),
                '<' => depth += 1,
                '>' => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn advance(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.at += next.len_utf8())
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.rest().starts_with(wanted).then(|| self.at += wanted.len()).is_some()
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }

    fn skip_line(&mut self) {
        self.skip_while(|next| !matches!(next, '\n' | '\r'));
    }

    /// Gives what stood before `closer`.
    fn skip_past(&mut self, closer: &str) -> Option<&'a str> {
        let (inside, _) = self.rest().split_once(closer)?;
        self.at += inside.len() + closer.len();
        Some(inside)
    }

    fn since(&self, start: usize) -> Location {
        Location { source: self.source, start: start as u32, end: self.at as u32 }
    }
}

/// The escapes of C that name a control character.
const ESCAPES: [(char, char); 7] =
    [('a', '\x07'), ('b', '\x08'), ('t', '\t'), ('n', '\n'), ('v', '\x0b'), ('f', '\x0c'), ('r', '\r')];

/// The one spelling of a literal such as `'\x41'`, if it holds one character.
fn character(written: &str) -> Option<String> {
    let inside = &written[1..written.len() - 1];
    let numbered = |digits, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    let value = match inside.as_bytes() {
        [b'\\', b'0'..=b'7', ..] => numbered(&inside[1..], 8)?,
        [b'\\', b'x' | b'u' | b'U', ..] => numbered(&inside[2..], 16)?,
        &[b'\\', letter @ (b'\\' | b'\'' | b'"' | b'?')] => letter.into(),
        &[b'\\', letter] => ESCAPES.iter().find(|(name, _)| *name == char::from(letter))?.1,
        _ => inside.parse().ok()?,
    };
    Some(if matches!(value, '\\' | '\'') { format!("'\\{value}'") } else { format!("'{}'", visible(value)) })
}

fn visible(character: char) -> String {
    match ESCAPES.iter().find(|(_, value)| *value == character) {
        Some((name, _)) => format!("\\{name}"),
        None if character.is_control() => format!("\\{:03o}", u32::from(character)),
        None => character.into(),
    }
}
