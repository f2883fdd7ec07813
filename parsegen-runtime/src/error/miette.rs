//! Lets `miette` show an [`Error`]. Attach the input with `Report::with_source_code`.

use alloc::boxed::Box;
use core::fmt::Display;

use miette::{Diagnostic, LabeledSpan};

use super::{Error, ErrorKind};
use crate::Span;

/// The last character that is not white space, or else the first.
pub(super) fn last_character(text: &str) -> Option<Span> {
    let (start, last) = text.trim_end().char_indices().next_back().or(text.char_indices().next())?;
    Some(Span { start, end: start + last.len_utf8() })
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

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(core::iter::once(match self.0.last_character {
            Some(last) => LabeledSpan::at(last.range(), "the input ends after this"),
            None => LabeledSpan::at(self.span().range(), "here"),
        })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
