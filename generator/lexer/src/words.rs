//! The words for mistakes in the patterns of tokens.

use model::diagnostic::{Diagnostic, Severity};
use model::grammar::{Fragment, Token};
use model::source::Location;

pub fn empty_token(at: Location, token: &Token, is_fatal: bool) -> Diagnostic {
    let message = format!("{} can match the empty string", subject(token));
    let help = "make it match at least one character: `+` in place of `*`, or no `?` around all of it";
    let severity = if is_fatal { Severity::Error } else { Severity::Warning };
    Diagnostic { severity, ..Diagnostic::error("empty-token", at, message, help) }
}

pub fn shadowed_token(at: Location, token: &Token, winner: Option<(Location, &Token)>) -> Diagnostic {
    let message = format!("{} can never win", subject(token));
    let Some((location, winner)) = winner else {
        let help = "remove it, or correct its pattern";
        return Diagnostic::warning("shadowed-token", at, message, help).note("no text matches it");
    };
    Diagnostic::warning("shadowed-token", at, message, "declare it before the other, or remove it")
        .label(location, format!("{} matches the same text, and wins the tie", subject(winner)))
}

pub fn takes_line_break(at: Location, token: &Token, text: &str, newline: &Token) -> Diagnostic {
    let message =
        format!("{} matches {text:?}, and so takes a line break from `{}`", subject(token), newline.name);
    let help = match token.is_skipped {
        true => {
            r#"skip blanks within a line only, as in `skip r"[ \t]+";`; the lexer skips blank lines itself"#
                .into()
        }
        false => format!("write `{}` for the end of a line", newline.name),
    };
    Diagnostic::error("stolen-line-break", at, message, help)
}

/// For fragments that start with each other, in the order in which they were declared.
pub fn left_recursive(cycle: &[&Fragment]) -> Diagnostic {
    let message = format!("the pattern of `{}` can start with itself", cycle[0].name);
    let help = "write the repetition with `*` or `+`: only rules may be left-recursive";
    let diagnostic = Diagnostic::error("left-recursive-token", cycle[0].location, message, help);
    cycle[1..].iter().fold(diagnostic, |diagnostic, other| {
        diagnostic.label(other.location, format!("by way of `{}`", other.name))
    })
}

pub fn deep_conditions(at: Location, limit: usize) -> Diagnostic {
    let message = format!("a condition here depends on itself, or on more than {limit} others in a row");
    let help = "let it mention a fragment that has the same pattern without the condition";
    Diagnostic::error("invalid-pattern", at, message, help)
}

pub fn too_large(at: Location, what: &str, limit: usize) -> Diagnostic {
    let help = "simplify this pattern: let it match more, and check the rest in an action";
    Diagnostic::error("too-large", at, format!("the lexer needs more than {limit} {what}"), help)
}

fn subject(token: &Token) -> String {
    let is_named = token.name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    if token.is_skipped && (!is_named || token.name == "skip") {
        "this skipped pattern".into()
    } else {
        format!("the token `{}`", token.name)
    }
}
