//! Prints a diagnostic as plain text, for a macro to hand to rustc.

use std::fmt::Write;

use model::diagnostic::Diagnostic;
use model::source::{Location, Source, Sources};
use proc_macro2::Span;

/// How many characters a snippet shows before a location, and from its start on.
const WIDTH: usize = 60;

/// Gives the line and the text of a run of a macro's tokens, which only a macro can find out.
pub type Quote<'a> = &'a dyn Fn(&[Span]) -> Option<(usize, String)>;

/// A location in a file gets a snippet. One in a macro's input gets none, since rustc underlines it.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, quote: Quote) -> String {
    let mut text = format!("{} [{}]", diagnostic.message, diagnostic.code);
    text += &snippet(diagnostic.location, sources).unwrap_or_default();
    for (at, label) in &diagnostic.labels {
        let place = snippet(*at, sources).or_else(|| quotation(*at, sources, quote));
        _ = write!(text, "\nnote: {label}{}", place.unwrap_or_default());
    }
    for note in &diagnostic.notes {
        _ = write!(text, "\nnote: {}", note.trim_end().replace('\n', "\n      "));
    }
    format!("{text}\nhelp: {}", diagnostic.help)
}

fn quotation(at: Location, sources: &Sources, quote: Quote) -> Option<String> {
    let Source::Tokens(spans) = &sources.0[at.source] else { return None };
    let (line, text) = quote(spans.get(at.start as usize..at.end as usize)?)?;
    let shown = first_line(&text);
    Some(format!("\n  {line} | {shown}{}", if shown.len() < text.len() { " ..." } else { "" }))
}

fn snippet(at: Location, sources: &Sources) -> Option<String> {
    let Source::File { path, text, .. } = &sources.0[at.source] else { return None };
    let (before, from) = text.split_at_checked(at.start as usize).filter(|_| !text.is_empty())?;
    let line = before.matches('\n').count() + 1;
    let before = before.rsplit('\n').next().unwrap_or_default();
    let column = before.chars().count() + 1;
    let before = first_line(&String::from_iter(before.chars().skip((column - 1).saturating_sub(WIDTH))));
    let marked = first_line(from.get(..at.end.saturating_sub(at.start) as usize).unwrap_or_default());
    let (indent, carets) = (" ".repeat(width(&before)), "^".repeat(width(&marked).max(1)));
    let (shown, margin) = (before + &first_line(from), " ".repeat(line.to_string().len()));
    Some(format!(
        "\n  --> {path}:{line}:{column}\n  {line} | {}\n  {margin} | {indent}{carets}",
        shown.trim_end()
    ))
}

/// At most [`WIDTH`] characters of it, with none that would move a terminal's cursor.
fn first_line(text: &str) -> String {
    let line = text.chars().take_while(|&next| next != '\n').take(WIDTH);
    line.map(|next| if next.is_control() { ' ' } else { next }).collect()
}

/// In columns of a terminal, where the letters of East Asia take two.
fn width(text: &str) -> usize {
    let is_wide = |letter| matches!(letter, '\u{2e80}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff60}');
    text.chars().map(|letter| 1 + usize::from(is_wide(letter))).sum()
}
