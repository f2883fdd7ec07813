//! The words for mistakes that reading a grammar finds.

use std::io;

use super::Diagnostic;
use crate::source::Location;

pub fn unreadable_file(at: Location, path: &str, error: &io::Error) -> Diagnostic {
    let help =
        "`file` starts at the folder of the crate's `Cargo.toml`, and an import at that of its grammar";
    Diagnostic::error("unreadable-file", at, format!("cannot read `{path}`: {error}"), help)
}

pub fn not_utf8(at: Location, path: &str, line: usize) -> Diagnostic {
    let message = format!("`{path}` is not UTF-8: the first invalid byte is on line {line}");
    Diagnostic::error("not-utf8", at, message, "save the file as UTF-8")
}

pub fn too_large(at: Location, what: &str, limit: usize) -> Diagnostic {
    let message = format!("the grammar has more than {limit} {what}");
    Diagnostic::error("too-large", at, message, "split it into smaller grammars")
}
