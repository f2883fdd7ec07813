//! Takes the words of a `.g4` file one at a time, and drops the blanks and comments between them.
//!
//! There is no separate token pass, because `[` opens a set in a lexer rule and arguments elsewhere.

use model::diagnostic::{Diagnostic, Parsed, words::unclosed};
use model::source::{Location, SourceId};

use super::syntax::Name;
use super::words;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    source: SourceId,
    text: &'a str,
    /// Where the next word starts.
    start: usize,
    /// Where the last word ended.
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: SourceId, text: &'a str) -> Self {
        Self { source, text, start: blank_length(text), end: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.start..]
    }

    pub fn position(&self) -> usize {
        self.start
    }

    /// From `start` to the end of the last word.
    pub fn since(&self, start: usize) -> Location {
        Location { source: self.source, start: start as u32, end: self.end.max(start) as u32 }
    }

    pub fn text_since(&self, start: usize) -> &'a str {
        &self.text[start..self.end]
    }

    pub fn at(&self, mark: &str) -> bool {
        self.rest().starts_with(mark)
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        self.at(mark).then(|| self.take(mark.len())).is_some()
    }

    pub fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    /// The name or number that comes next, or else nothing.
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c));
        &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())]
    }

    pub fn at_name(&self) -> bool {
        self.rest().starts_with(char::is_alphabetic)
    }

    /// Takes `keyword` if what follows it passes `test`. Elsewhere it is an ordinary name.
    pub fn eat_keyword(&mut self, keyword: &str, test: impl Fn(&Self) -> bool) -> bool {
        let mut after = *self;
        let found = after.eat(keyword) && self.word() == keyword && test(&after);
        if found {
            *self = after;
        }
        found
    }

    pub fn name(&mut self) -> Parsed<Name> {
        // A name becomes part of a Rust identifier.
        let word = self.word();
        if self.at_name() && (word.is_ascii() || model::names::is_identifier(word)) {
            self.name_or_number()
        } else {
            Err(self.expected("a name"))
        }
    }

    pub fn name_or_number(&mut self) -> Parsed<Name> {
        match self.word().len() {
            0 => Err(self.expected("a name or a number")),
            length => Ok(self.take(length)),
        }
    }

    /// A literal or a set, from its opening character to `closer`.
    pub fn quoted(&mut self, closer: char) -> Parsed<Name> {
        match quoted_length(self.rest(), closer as u8) {
            Some(length) => Ok(self.take(length)),
            None => Err(unclosed(self.next_location(), &closer.to_string()).into()),
        }
    }

    /// Code in braces or brackets. Those in its strings and comments do not count.
    pub fn code(&mut self, opener: char, closer: char) -> Parsed<Name> {
        if !self.rest().starts_with(opener) {
            return Err(self.expected(&format!("`{opener}`")));
        }
        let (rest, mut length, mut depth) = (self.rest(), 0, 0);
        // After one quote that is not closed, as in a Rust lifetime, a search from each would take long.
        let mut has_open_quote = false;
        while let Some(next) = rest[length..].chars().next() {
            depth += usize::from(next == opener);
            depth -= usize::from(next == closer);
            has_open_quote &= next != '\n';
            length += match next {
                '"' | '\'' if !has_open_quote => {
                    let quoted = quoted_length(&rest[length..], next as u8);
                    has_open_quote = quoted.is_none();
                    quoted.unwrap_or(1)
                }
                '\\' if rest[length + 1..].starts_with([opener, closer]) => 2,
                _ => comment_length(&rest[length..]).unwrap_or(next.len_utf8()),
            };
            if depth == 0 {
                return Ok(self.take(length));
            }
        }
        Err(unclosed(self.next_location(), &closer.to_string()).into())
    }

    pub fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let location = self.next_location();
        words::expected(location, wanted, &self.text[location.start as usize..location.end as usize]).into()
    }

    pub fn next_location(&self) -> Location {
        let length = self.word().len().max(self.rest().chars().next().map_or(0, char::len_utf8));
        Location { end: (self.start + length) as u32, ..self.since(self.start) }
    }

    fn take(&mut self, length: usize) -> Name {
        let start = self.start;
        self.end = start + length;
        self.start = self.end + blank_length(&self.text[self.end..]);
        Name { text: self.text_since(start).to_owned(), location: self.since(start) }
    }
}

/// Whether there is nothing but blanks and comments between the first and last character of `code`.
pub fn is_empty_code(code: &str) -> bool {
    blank_length(&code[1..]) + 2 == code.len()
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub fn blank_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_blank);
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start_matches(is_blank);
    }
    text.len() - rest.len()
}

/// As in ANTLR, the end of the file closes a comment.
fn comment_length(text: &str) -> Option<usize> {
    let length = match text.as_bytes() {
        [b'/', b'/', ..] => text.find(['\n', '\r']),
        [b'/', b'*', ..] => text[2..].find("*/").map(|inner| inner + 4),
        _ => return None,
    };
    Some(length.unwrap_or(text.len()))
}

/// `None` if the line ends before `closer`.
fn quoted_length(text: &str, closer: u8) -> Option<usize> {
    let (bytes, mut index) = (text.as_bytes(), 1);
    loop {
        match *bytes.get(index)? {
            b'\n' | b'\r' => return None,
            b'\\' => index += 2,
            byte if byte == closer => return Some(index + 1),
            _ => index += 1,
        }
    }
}
