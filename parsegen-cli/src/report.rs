//! Shows mistakes on standard error, in colour where that is a terminal and `NO_COLOR` is not set.

use std::fmt::{self, Display};
use std::io::Write;
use std::ops::Range;

use annotate_snippets::renderer::{DEFAULT_ERROR_STYLE, DEFAULT_LINE_NUM_STYLE, DEFAULT_NOTE_STYLE, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use parsegen_core::diagnostic::{Diagnostic, Severity};
use parsegen_core::id::IdVec;
use parsegen_core::source::{Location, Source, SourceId, Sources};
use parsegen_runtime::__private::Slice;

/// Nobody reads further, and each snippet takes a pass over its file.
const MAX_SHOWN: usize = 100;

/// The first source is the text of `--start` and `--option`.
const CALL: SourceId = SourceId(0);

/// The files of a grammar, and where their lines start.
pub struct Places {
    pub sources: Sources,
    line_starts: IdVec<SourceId, Vec<usize>>,
}

/// It displays as `path:line:column`. Both count from 1, and columns in characters.
pub struct Place<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub line: usize,
    line_start: usize,
}

impl Places {
    pub fn new(sources: Sources) -> Self {
        let line_starts = sources.0.map(|source| match source {
            Source::File { text, .. } => {
                [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
            }
            Source::Tokens(_) => Vec::new(),
        });
        Self { sources, line_starts }
    }

    /// There is none for what is in no file.
    pub fn of(&self, at: Location) -> Option<Place<'_>> {
        let Source::File { path, text, .. } = &self.sources.0[at.source] else { return None };
        let bytes = at.start as usize..at.end.max(at.start) as usize;
        text.get(bytes.clone()).filter(|_| at.source != CALL)?;
        let starts = &self.line_starts[at.source];
        let line = starts.partition_point(|&start| start <= bytes.start);
        Some(Place { path, text, bytes, line, line_start: starts[line - 1] })
    }

    /// `line 7`.
    pub fn line(&self, at: Location) -> String {
        self.of(at).map(|place| format!("line {}", place.line)).unwrap_or_default()
    }
}

impl Place<'_> {
    pub fn column(&self) -> usize {
        1 + self.text[self.line_start..self.bytes.start].chars().count()
    }
}

impl Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path, self.line, self.column())
    }
}

pub fn error(message: &str) {
    headed(DEFAULT_ERROR_STYLE, "error", message);
}

pub fn note(message: &str) {
    headed(DEFAULT_NOTE_STYLE, "note", message);
}

pub fn diagnostics(diagnostics: &[Diagnostic], places: &Places) {
    for diagnostic in diagnostics.iter().take(MAX_SHOWN) {
        say(format_args!("{}\n", Renderer::styled().render(&[group(diagnostic, places)])));
    }
    note_the_rest(diagnostics.len());
}

/// The runtime's own snippet takes no pass over the input, so it is only given the path and colours here.
pub fn input_errors(errors: &[parsegen_runtime::Error], path: &str, input: Slice) {
    let (margin, marks) = (DEFAULT_LINE_NUM_STYLE, DEFAULT_ERROR_STYLE);
    for mistake in errors.iter().take(MAX_SHOWN) {
        let rendered = mistake.render(&input).to_string();
        let mut lines = rendered.lines();
        error(lines.next().and_then(|line| line.strip_prefix("error: ")).unwrap_or_default());
        if let Some((indent, place)) = lines.next().and_then(|line| line.split_once("--> ")) {
            say(format_args!("{indent}{margin}-->{margin:#} {path}:{place}"));
        }
        for line in lines {
            let (number, text) = line.split_once('|').unwrap_or_default();
            let style = if number.trim().is_empty() && !text.is_empty() { marks } else { Style::new() };
            say(format_args!("{margin}{number}|{margin:#}{style}{text}{style:#}"));
        }
    }
    note_the_rest(errors.len());
}

fn group<'a>(diagnostic: &'a Diagnostic, places: &'a Places) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let primary = [(diagnostic.location, AnnotationKind::Primary, None)];
    let others =
        diagnostic.labels.iter().map(|(at, label)| (*at, AnnotationKind::Context, Some(label.as_str())));
    let mut snippets: Vec<(SourceId, Snippet<_>)> = Vec::new();
    for (at, kind, label) in primary.into_iter().chain(others) {
        let Some(place) = places.of(at) else { continue };
        let earlier = snippets.pop_if(|(source, _)| *source == at.source).map(|(_, snippet)| snippet);
        let snippet = earlier.unwrap_or_else(|| Snippet::source(place.text).path(place.path));
        snippets.push((at.source, snippet.annotation(kind.span(place.bytes).label(label))));
    }
    Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code))
        .elements(snippets.into_iter().map(|(_, snippet)| snippet))
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(note.trim_end())))
        .element(Level::HELP.message(&diagnostic.help))
}

fn note_the_rest(count: usize) {
    if count > MAX_SHOWN {
        note(&format!("{} more are not shown", count - MAX_SHOWN));
    }
}

fn headed(style: Style, heading: &str, message: &str) {
    say(format_args!("{style}{heading}{style:#}: {message}"));
}

/// There is nowhere left to report a failure of this.
pub fn say(line: impl Display) {
    _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}
