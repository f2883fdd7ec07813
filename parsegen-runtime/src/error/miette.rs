//! Lets `miette` show an [`Error`]. Attach the input with `Report::with_source_code`, unless it is bytes.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt::Display;
use core::ops::Range;

use miette::{
    Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::{Error, ErrorKind};
use crate::Span;

/// The last character that is not white space, or else the first.
pub(super) fn last_character(text: &str) -> Option<Span> {
    let (start, last) = text.trim_end().char_indices().next_back().or(text.char_indices().next())?;
    Some(Span { start, end: start + last.len_utf8() })
}

/// The bytes around an error, as text.
#[derive(Clone)]
pub(super) struct Source {
    shown: String,
    marked: Range<usize>,
    /// Of the error, counted from 1.
    line: usize,
    column: usize,
}

impl Source {
    pub fn new(bytes: &[u8], span: Span, line: usize, column: usize) -> Self {
        let (shown, marked) = super::bytes::excerpt(bytes, span);
        // No pointer is drawn beyond the last character.
        Self { shown: shown + " ", marked, line, column }
    }
}

impl SourceCode for Source {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (all, bytes) = ((0..self.shown.len()).into(), self.shown.as_bytes());
        Ok(Box::new(MietteSpanContents::new(bytes, all, self.line - 1, self.column - 1, 1)))
    }
}

impl Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(match self.kind() {
            ErrorKind::Syntax => "parsegen::syntax",
            ErrorKind::Lexical => "parsegen::lexical",
            ErrorKind::Action => "parsegen::action",
            ErrorKind::Limit => "parsegen::limit",
        }))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.0.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let span = self.message_span();
        let marked = self.0.excerpt.as_ref().map_or(span.range(), |excerpt| excerpt.marked.clone());
        let own = match self.0.last_character.filter(|last| span.start >= last.end) {
            Some(last) => LabeledSpan::at(last.range(), "the input ends after this"),
            None => LabeledSpan::at(marked, "here"),
        };
        let opening = self.opening().filter(|opening| self.0.excerpt.is_none() && *opening != span);
        Some(Box::new([own].into_iter().chain(opening.map(|it| LabeledSpan::at(it.range(), "opened here")))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_bring_their_own_source() {
        let error = Error::at(b"\xff\n\0\x80", 3..4, "wrong");
        let label = error.labels().unwrap().next().unwrap();
        let source = error.source_code().unwrap().read_span(label.inner(), 1, 1).unwrap();
        assert_eq!(&source.data()[label.offset()..][..label.len()], br"\x80");
        assert_eq!((source.line(), source.column()), (1, 1));
    }

    #[test]
    fn the_label_is_on_a_character_of_the_input() {
        for (text, at, wanted) in
            [("1 + 2", 2, (2, 0)), ("1 +", 3, (2, 1)), ("1 é \r\n", 7, (2, 2)), ("\n", 1, (0, 1))]
        {
            let error = Error::at(text, at..at, "wrong");
            let label = error.labels().unwrap().next().unwrap();
            assert_eq!((label.offset(), label.len()), wanted, "{text:?}");
        }
    }
}
