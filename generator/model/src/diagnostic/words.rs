//! The words for mistakes that several passes find.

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

pub fn duplicate(at: Location, name: &str, earlier: Location, help: &str) -> Diagnostic {
    Diagnostic::error("duplicate-name", at, format!("`{name}` is defined twice"), help)
        .label(earlier, "first defined here")
}

/// `kinds` is what the name should have been, such as "rule or token". The `advice` is for when no name is `near`.
pub fn undefined(at: Location, name: &str, kinds: &str, near: Option<&str>, advice: String) -> Diagnostic {
    let help = near.map_or(advice, did_you_mean);
    Diagnostic::error("undefined-name", at, format!("there is no {kinds} `{name}`"), help)
}

pub fn did_you_mean(near: &str) -> String {
    format!("did you mean `{near}`?")
}

pub fn unclosed(at: Location, closer: &str) -> Diagnostic {
    Diagnostic::error("syntax", at, "this is never closed", format!("add the closing `{closer}`"))
}

pub fn unused_rule(at: Location, name: &str) -> Diagnostic {
    let help = "use it, remove it, or mark it `#[allow(unused_rule)]`";
    Diagnostic::warning("unused-rule", at, format!("no public rule leads to `{name}`"), help)
}

pub fn needs_lexer(at: Location, what: &str) -> Diagnostic {
    let message = format!("{what} needs the generated lexer, which the option `tokens` replaces");
    Diagnostic::error("needs-lexer", at, message, "remove one of them")
}
