//! Where the parts of a grammar were written.

use proc_macro2::Span;

use crate::id::{IdVec, ids};

ids! {
    #[derive(Default)]
    pub struct SourceId;
}

/// A stretch of a source: bytes of a file, or tokens of a macro's input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Location {
    /// From the start of this location to the end of `last`.
    pub fn to(self, last: Location) -> Location {
        Location { end: last.end, ..self }
    }
}

#[derive(Debug)]
pub enum Source {
    /// The span of each token that a macro was given.
    Tokens(Vec<Span>),
    /// A file, and the span of the option that led to it.
    File { path: String, text: String, span: Span },
}

/// All that a grammar was read from.
#[derive(Debug, Default)]
pub struct Sources(pub IdVec<SourceId, Source>);

impl Sources {
    /// The path and the text. A macro's input has neither.
    pub fn file(&self, source: SourceId) -> Option<(&str, &str)> {
        if let Source::File { path, text, .. } = &self.0[source] { Some((path, text)) } else { None }
    }

    pub fn text(&self, source: SourceId) -> Option<&str> {
        Some(self.file(source)?.1)
    }

    /// The spans of a location's first and last token, which is how a macro underlines a stretch.
    pub fn spans(&self, location: Location) -> (Span, Span) {
        match &self.0[location.source] {
            Source::Tokens(spans) => {
                let span = |index: u32| {
                    spans.get(index as usize).or(spans.last()).map_or(Span::call_site(), |&span| span)
                };
                (span(location.start), span(location.end.saturating_sub(1).max(location.start)))
            }
            Source::File { span, .. } => (*span, *span),
        }
    }
}
