//! Lets `miette` show an [`Error`]. Attach the input with `Report::with_source_code`.

use alloc::boxed::Box;
use core::fmt::Display;

use miette::{Diagnostic, LabeledSpan};

use super::{Error, ErrorKind};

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
        Some(Box::new(core::iter::once(LabeledSpan::at(self.span().range(), "here"))))
    }
}
