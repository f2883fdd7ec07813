//! What the fuzz targets share.

use parsegen::Error;
use parsegen_core::diagnostic::{self, Diagnostic};
use parsegen_core::read::{self, Reading};
use parsegen_core::source::Sources;

/// Reads `text` as the only file there is.
pub fn read(options: &str, path: &str, text: &[u8]) -> Reading {
    read::from_file(options, path, &mut |wanted| {
        if wanted == path { Ok(text.to_vec()) } else { Err(std::io::ErrorKind::NotFound.into()) }
    })
}

/// Every diagnostic must print, with a suggested fix.
pub fn check_diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics {
        assert!(!diagnostic.help.is_empty());
        diagnostic::render(diagnostic, sources, &|_| None);
    }
}

/// An error must lie in the text, and print.
pub fn check_error(error: &Error, text: &str) {
    assert!(text.get(error.span().range()).is_some());
    assert!(!error.to_string().contains('\n'));
    error.render(text).to_string();
}
