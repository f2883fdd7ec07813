//! Lays out text for a terminal, where a character may take no column or two.

use std::io::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A cell that is wider than this shifts only the rest of its own row.
const MAX_COLUMN: usize = 60;

/// A grid is printed unasked if it takes at most this many columns of a terminal.
pub const NARROW: usize = 160;

/// The columns of a table, two spaces apart.
pub struct Columns(pub Vec<usize>);

impl Columns {
    /// Wide enough for all of `rows`.
    pub fn fitting<Row: AsRef<[String]>>(rows: impl IntoIterator<Item = Row>) -> Self {
        let mut widths = Vec::new();
        for row in rows {
            widths.resize(widths.len().max(row.as_ref().len()), 0);
            for (width, cell) in widths.iter_mut().zip(row.as_ref()) {
                *width = cell.width().min(MAX_COLUMN).max(*width);
            }
        }
        Self(widths)
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|width| width + 2).sum()
    }

    pub fn write(&self, indent: &str, row: &[String], out: &mut dyn Write) -> io::Result<()> {
        let mut line = indent.to_owned();
        for (cell, width) in row.iter().zip(&self.0) {
            line += cell;
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + 2));
        }
        writeln!(out, "{}", line.trim_end())
    }
}

pub fn table<Row: AsRef<[String]>>(indent: &str, rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let columns = Columns::fitting(rows);
    rows.iter().try_for_each(|row| columns.write(indent, row.as_ref(), out))
}

/// `text` on one line, with escapes for what cannot be seen, and cut to at most `limit` columns.
pub fn excerpt(text: &str, limit: usize) -> String {
    let (mut shown, mut width) = (String::new(), 0);
    for character in visible(text) {
        width += character.width().unwrap_or(0).max(1);
        if width > limit {
            shown.pop();
            return shown + "…";
        }
        shown.push(character);
    }
    shown
}

/// The characters of `text`, with escapes for those that are invisible or that a terminal would obey.
pub fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(|character| {
        let is_hidden = character.is_control()
            || matches!(character, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        let escape = is_hidden.then(|| character.escape_default());
        escape.into_iter().flatten().chain((!is_hidden).then_some(character))
    })
}

pub fn joined<Word: AsRef<str>>(words: impl IntoIterator<Item = Word>, separator: &str) -> String {
    let mut text = String::new();
    for (index, word) in words.into_iter().enumerate() {
        text.extend([if index == 0 { "" } else { separator }, word.as_ref()]);
    }
    text
}

/// `1 rule`, `2 rules`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
