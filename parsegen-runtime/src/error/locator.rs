//! Makes errors: finds their line and column, and words them.

use alloc::boxed::Box;
use alloc::string::String;

use super::{ActionError, Details, Error, ErrorKind, Expected, NAME_END, Shown, Unclosed};
use crate::Span;
use crate::lexer::Flaw;
use crate::text::Slice;
use crate::token::{END, INVALID, Token};

/// How many characters of a token a message quotes.
const MAX_QUOTED: usize = 32;

/// Makes the errors of one text. It counts lines on from the previous error, so all of them together take
/// linear time if they come in order.
#[derive(Clone, Debug)]
pub struct Locator<'input> {
    text: Slice<'input>,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'input> Locator<'input> {
    /// A locator at the start of `text`.
    #[must_use]
    pub fn new(text: impl Into<Slice<'input>>) -> Self {
        let text = text.into();
        let offset = if text.as_str().starts_with('\u{feff}') { 3 } else { 0 };
        Self { text, offset, line: 1, column: 1 }
    }

    /// The line and the column of an offset.
    pub(crate) fn place(&mut self, offset: usize) -> (usize, usize) {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        // The spans of a user's lexer may lie outside the text, or inside a character.
        let start = offset.min(self.text.len()).max(self.offset);
        let passed = &self.text.as_bytes()[self.offset..start];
        let line_start = passed.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if line_start > 0 {
            (self.line, self.column) = (self.line + count(&passed[..line_start], |byte| byte == b'\n'), 1);
        }
        self.column += count(&passed[line_start..], |byte| !self.text.is_str() || byte & 0xc0 != 0x80);
        self.offset = start;
        (self.line, self.column)
    }

    /// An error that expects nothing.
    #[cold]
    pub fn error(&mut self, kind: ErrorKind, span: Span, message: String) -> Error {
        let (line, column) = self.place(span.start);
        let expected = String::new();
        Error(Box::new(Details {
            kind,
            span,
            line,
            column,
            is_incomplete: false,
            #[cfg(feature = "miette")]
            last_character: (self.offset == self.text.len())
                .then(|| super::miette::last_character(self.text.as_str()))
                .flatten(),
            #[cfg(feature = "miette")]
            excerpt: (!self.text.is_str())
                .then(|| super::miette::Source::new(self.text.as_bytes(), span, line, column)),
            message,
            expected,
            names_its_cause: false,
            unclosed: None,
            shown: None,
            opening: None,
            fix: None,
            repair: None,
        }))
    }

    /// The error for a token that no sentence continues with. `flaw` counts only if the token is invalid.
    pub fn unexpected<'name>(
        &mut self,
        token: Token,
        flaw: Flaw,
        expected: impl Iterator<Item = &'name str>,
        skips_nothing: bool,
    ) -> Error {
        let mut all = Expected::default();
        for name in expected {
            all.add(name);
            all.list(name, false);
        }
        all.is_familiar =
            !all.names.is_empty() && is_ordinary(self.text.get(token.span.range()), skips_nothing);
        self.unexpected_among(token, flaw, &all)
    }

    /// The same, from what the stepper expected and where the lexer met a token that the input cut short.
    pub(crate) fn instead_of(
        &mut self,
        expected: &Expected,
        token: Token,
        flaw: Flaw,
        unfinished: Option<usize>,
    ) -> Error {
        let mut error = self.unexpected_among(token, flaw, expected);
        if expected.is_refused && !expected.names.is_empty() && token.kind != END {
            error.0.message.push_str(", which is not allowed here");
            error.0.names_its_cause = true;
        } else if expected.is_misread {
            error.0.message.extend([", which was read as ", &expected.found]);
            error.0.names_its_cause = true;
        }
        let (start, unclosed) = match (token.kind, flaw, unfinished) {
            (INVALID, Flaw::Unrecognized | Flaw::CutShort, _) if self.is_cut_off(token, flaw) => {
                (token.span.start, Unclosed::of(self.text.get(token.span.range())))
            }
            (_, _, Some(start)) if error.kind() != ErrorKind::Limit => {
                (start, Unclosed::before(self.text, start, token.span.start))
            }
            _ => (0, None),
        };
        if let Some(unclosed) = unclosed.filter(|_| self.text.is_str()) {
            let (line, column) = self.place(start);
            let span = Span { start, end: start + unclosed.opener_length() };
            (error.0.message, error.0.unclosed) = (unclosed.message().into(), Some(unclosed));
            (error.0.shown, error.0.opening) = (Some(Shown { span, line, column }), Some((span, line)));
        }
        error.0.is_incomplete |=
            error.kind() != ErrorKind::Limit && unfinished.is_some_and(|start| start <= token.span.start);
        error
    }

    /// Whether an invalid token was on its way to an end when the input or its line ended.
    fn is_cut_off(&self, token: Token, flaw: Flaw) -> bool {
        let is_line_end = matches!(self.text.as_bytes().get(token.span.end), Some(b'\n' | b'\r'));
        flaw == Flaw::CutShort || (is_line_end && token.span.end - token.span.start > 1)
    }

    #[cold]
    fn unexpected_among(&mut self, token: Token, flaw: Flaw, expected: &Expected) -> Error {
        let (kind, complaint) = match (token.kind, flaw) {
            (INVALID, Flaw::Unrecognized) if expected.is_familiar => (ErrorKind::Lexical, ""),
            (INVALID, Flaw::Unrecognized) => (ErrorKind::Lexical, "unrecognized text "),
            (INVALID, Flaw::CutShort) => (ErrorKind::Lexical, "the input ends inside the token "),
            (INVALID, Flaw::TooAmbiguous) => (ErrorKind::Limit, "there are too many ways to read the token "),
            (INVALID, Flaw::Misaligned) => {
                (ErrorKind::Lexical, "this line is indented like no block around it")
            }
            (INVALID, Flaw::MixedTabs) => {
                (ErrorKind::Lexical, "this line is indented with other tabs and spaces than its block")
            }
            _ => (ErrorKind::Syntax, ""),
        };
        let mut message = String::from(complaint);
        if complaint.is_empty() {
            expected.write(&mut message);
            message.push_str(if expected.listed.is_empty() { "unexpected " } else { ", found " });
        }
        let description = match flaw {
            Flaw::Misplaced(role) => role.description(),
            Flaw::Misaligned | Flaw::MixedTabs => Some(""),
            _ => None,
        };
        match self.text.get(token.span.range()) {
            _ if token.kind == END => message.push_str("end of input"),
            _ if description.is_some() => message.extend(description),
            found if found.is_empty() && expected.found.is_empty() => {
                message.push_str("a token with no text")
            }
            found if found.is_empty() && kind == ErrorKind::Syntax => message.push_str(&expected.found),
            found => message.push_str(&quoted(found)),
        }
        let mut error = self.error(kind, token.span, message);
        error.0.is_incomplete = token.kind == END || (token.kind, flaw) == (INVALID, Flaw::CutShort);
        if kind != ErrorKind::Limit {
            for name in &expected.names {
                error.0.expected.push_str(name);
                error.0.expected.push(NAME_END);
            }
        }
        error
    }
}

/// Whether `text`, which is no token, would not look strange to a reader: a blank, or any character where each counts.
pub(crate) fn is_ordinary(text: Slice<'_>, skips_nothing: bool) -> bool {
    text.is_blank() || (skips_nothing && text.is_str())
}

/// `found` as a message shows it.
pub(crate) fn quoted(found: Slice<'_>) -> String {
    if !found.is_str() {
        return super::quoted_bytes(found.as_bytes(), MAX_QUOTED);
    }
    let mut characters = found.as_str().chars();
    let mut message = String::from('"');
    for character in characters.by_ref().take(MAX_QUOTED) {
        if matches!(character, '"' | '\\') {
            message.push('\\');
        }
        _ = super::render::write_printable(&mut message, character);
    }
    message.push_str(if characters.next().is_some() { "\"..." } else { "\"" });
    message
}

/// The error of an action whose alternative covers `span`.
#[cold]
#[must_use]
pub fn action(text: Slice<'_>, span: Span, error: ActionError) -> Error {
    error.located(span, &mut Locator::new(text))
}

/// The error for input that passes the nesting limit at `span`.
#[cold]
#[must_use]
pub fn too_deep(text: Slice<'_>, span: Span) -> Error {
    let message = "the input is nested too deeply: it passes the depth limit";
    Locator::new(text).error(ErrorKind::Limit, span, message.into())
}

/// The error for a parse whose lookahead has used up its budget at `span`.
#[cold]
#[must_use]
pub fn too_much_lookahead(text: Slice<'_>, span: Span) -> Error {
    let message = "the input needs too much lookahead: it passes the work limit";
    Locator::new(text).error(ErrorKind::Limit, span, message.into())
}

/// The error for a text whose offsets do not fit the lists of `work`.
#[cold]
pub(crate) fn too_long(work: &str) -> Error {
    let message = ["the input is too long for ", work, ", which takes less than 4 GiB"].concat();
    Locator::new("").error(ErrorKind::Limit, Span::default(), message)
}

/// The error for a prefix that ends before `span`, where the parser has taken the cut for an `EOF`.
#[cold]
#[must_use]
pub fn preferred_eof(text: Slice<'_>, span: Span) -> Error {
    let message = "cannot end a prefix here, where the grammar prefers a reading with `EOF`";
    Locator::new(text).error(ErrorKind::Limit, span, message.into())
}

/// The sum of a chunk fits a byte, so the compiler counts a vector at a time.
fn count(bytes: &[u8], is_counted: impl Fn(u8) -> bool) -> usize {
    let of_chunk = |chunk: &[u8]| chunk.iter().fold(0u8, |sum, &byte| sum + u8::from(is_counted(byte)));
    bytes.chunks(224).map(|chunk| usize::from(of_chunk(chunk))).sum()
}
