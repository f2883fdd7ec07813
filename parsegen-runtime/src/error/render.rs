//! Shows an error with its source line, in time that does not depend on the length of the line.

use alloc::string::String;
use core::fmt::{self, Write};
use core::ops::Range;

use super::{Error, Shown};
use crate::Span;
use crate::text::Slice;

/// How many characters are shown before the start of the span, and how many from there on.
const BEFORE: usize = 60;
const AFTER: usize = 80;

pub(super) struct Rendered<'a> {
    pub error: &'a Error,
    pub text: Slice<'a>,
}

impl fmt::Display for Rendered<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { error, text } = *self;
        let Shown { span, line, column } = error.shown();
        let excerpt_at = |span| match text.is_str() {
            true => excerpt(text.as_str(), span),
            false => Ok(super::bytes::excerpt(text.as_bytes(), span)),
        };
        let (shown, marked) = excerpt_at(span)?;
        let gutter = line.ilog10() as usize + 1;
        writeln!(formatter, "error: {}", Printable(error.message()))?;
        writeln!(formatter, "{:gutter$}--> {line}:{column}", "")?;
        writeln!(formatter, "{:gutter$} |", "")?;
        let mut marks = String::new();
        if let Some((opening, opening_line)) = error.0.opening.filter(|(it, _)| it.start < span.start) {
            let (earlier, dashes) = excerpt_at(opening)?;
            write!(marks, "{:1$}{0:-<2$}", "", dashes.start, dashes.len().max(1))?;
            if opening_line != line || earlier != shown || marks.len() > marked.start {
                writeln!(formatter, "{opening_line:gutter$} | {earlier}")?;
                writeln!(formatter, "{:gutter$} | {} opened here", "", core::mem::take(&mut marks))?;
            }
        }
        let (indent, carets) = (marked.start, marked.len().max(1));
        writeln!(formatter, "{line} | {shown}")?;
        write!(formatter, "{:gutter$} | {marks:indent$}{:^<carets$}", "", "")
    }
}

/// The line on which `span` starts, and the columns of the span in it.
fn excerpt(text: &str, span: Span) -> Result<(String, Range<usize>), fmt::Error> {
    let start = (0..=span.start.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (before, after) = text.split_at(start);
    let before = before.strip_prefix('\u{feff}').unwrap_or(before);

    let mut shown = String::new();
    let length: usize =
        before.chars().rev().take(BEFORE).take_while(|&next| next != '\n').map(char::len_utf8).sum();
    let (hidden, before) = before.split_at(before.len() - length);
    if !hidden.is_empty() && !hidden.ends_with('\n') {
        shown.push_str("...");
    }
    before.chars().try_for_each(|character| show(&mut shown, character))?;
    let indent = width(&shown);
    let mut marked = shown.len();
    for (count, (offset, character)) in after.char_indices().enumerate() {
        if character == '\n' || after[offset..].starts_with("\r\n") {
            break;
        }
        if count == AFTER {
            shown.push_str("...");
            break;
        }
        show(&mut shown, character)?;
        if start + offset < span.end {
            marked = shown.len();
        }
    }
    let end = width(&shown[..marked]);
    Ok((shown, indent..end))
}

fn show(line: &mut String, character: char) -> fmt::Result {
    if character == '\t' { line.write_str("    ") } else { write_printable(line, character) }
}

/// The columns that a terminal gives `text`, for the common cases of combining and wide characters.
fn width(text: &str) -> usize {
    let columns = |character| match u32::from(character) {
        0x300..=0x36f | 0x200c..=0x200d | 0x20d0..=0x20ff | 0xfe00..=0xfe0f => 0,
        0x1100..=0x115f | 0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0xfe30..=0xfe6f => 2,
        0xff00..=0xff60 | 0xffe0..=0xffe6 | 0x1f300..=0x1faff | 0x20000..=0x3fffd => 2,
        _ => 1,
    };
    text.chars().map(columns).sum()
}

/// Text on one line, with nothing in it that a terminal would obey.
pub(super) struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| write_printable(formatter, character))
    }
}

/// Escapes control characters, and those that are invisible, end a line or turn text round.
pub(super) fn write_printable(out: &mut dyn Write, character: char) -> fmt::Result {
    match u32::from(character) {
        0x09 => out.write_str("\\t"),
        0x0a => out.write_str("\\n"),
        0x0d => out.write_str("\\r"),
        code @ (..0x20 | 0x7f..0xa0 | 0x200b | 0x2028..=0x202e | 0x2066..=0x2069 | 0xfeff) => {
            write!(out, "\\u{{{code:x}}}")
        }
        _ => out.write_char(character),
    }
}
