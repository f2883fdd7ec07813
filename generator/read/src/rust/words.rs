//! The words for mistakes in the user's Rust.

use model::diagnostic::Diagnostic;
use model::source::Location;

pub fn not_rust(at: Location, what: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("syntax", at, format!("this is not {what}: {reason}"), "write it as you would in Rust")
}

pub fn rust_too_deep(at: Location) -> Diagnostic {
    let message = "this Rust code has a statement that is too long or nests too deeply";
    Diagnostic::error("too-large", at, message, "split it into several")
}
