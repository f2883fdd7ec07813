//! Errors and warnings as data, for the macro and the command to render.
//!
//! A pass records facts, and its own module `words` gives them a code and a message.

mod allow;
pub mod words;

use crate::source::Location;
pub use allow::{WARNINGS, settle};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Severity {
    #[default]
    Error,
    Warning,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The heading in `docs/diagnostics.md`, such as `undefined-name`.
    pub code: &'static str,
    pub message: String,
    pub location: Location,
    /// Other places that take part, each with what it contributes.
    pub labels: Vec<(Location, String)>,
    /// Evidence, such as an input. A note may have several lines.
    pub notes: Vec<String>,
    /// The suggested fix.
    pub help: String,
}

/// What was parsed, or the first mistake in it.
pub type Parsed<T> = Result<T, Box<Diagnostic>>;

impl Diagnostic {
    pub fn error(
        code: &'static str,
        location: Location,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { code, location, message: message.into(), help: help.into(), ..Self::default() }
    }

    pub fn warning(
        code: &'static str,
        location: Location,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, location, message, help) }
    }

    pub fn label(mut self, location: Location, text: impl Into<String>) -> Self {
        self.labels.push((location, text.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }
}

/// Whether any of `diagnostics` stops the build.
pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}
