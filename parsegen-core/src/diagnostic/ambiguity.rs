//! The words for an ambiguity, and for a choice that could not be shown to have none.

use super::Diagnostic;
use crate::grammar::{AlternativeId, Grammar};
use crate::source::Location;

/// Why a sentence has two readings.
pub enum Cause {
    /// An operator groups both ways with itself.
    Associativity(AlternativeId),
    /// Either of two operators can be applied first.
    Precedence([AlternativeId; 2]),
    /// An option or a repetition in `alternative` can take some tokens or leave them.
    Extent { alternative: AlternativeId, at: Location, repeats: bool },
    /// Either of two alternatives can be taken.
    Alternatives([AlternativeId; 2]),
}

pub fn ambiguous(grammar: &Grammar, cause: &Cause, sentence: &str, drawings: [String; 2]) -> Diagnostic {
    let location = |alternative: AlternativeId| grammar.alternatives[alternative].location;
    let error = |alternative: AlternativeId, at: Location, help: &str| {
        let rule = &grammar.rules[grammar.alternatives[alternative].rule].name;
        let input = if sentence.is_empty() { "the empty input".to_owned() } else { format!("`{sentence}`") };
        Diagnostic::error("ambiguous", at, format!("`{rule}` is ambiguous: {input} has two readings"), help)
    };
    let both = |[one, other]: [AlternativeId; 2], help: &str, label: &str| {
        let (one, other) = (one.min(other), one.max(other));
        let error = error(one, location(one), help);
        if one == other { error } else { error.label(location(other), label) }
    };
    let error = match *cause {
        Cause::Associativity(operator) => {
            let help = "put `#[left]` or `#[right]` before the rule's first alternative to say how operators \
                        group, or `#[nonassoc]` to forbid chaining them";
            error(operator, location(operator), help)
        }
        Cause::Precedence(operators) => {
            let help = "list the operator that binds tighter first, and write `>` in place of `|` after it";
            both(operators, help, "this operator competes for the same operand")
        }
        Cause::Extent { alternative, at, repeats: false } => error(
            alternative,
            at,
            "put `#[prefer]` before this option to take it wherever both readings parse",
        ),
        Cause::Extent { alternative, at, repeats: true } => error(
            alternative,
            at,
            "put `#[prefer]` before this repetition to go on wherever both readings parse",
        ),
        Cause::Alternatives(alternatives) => {
            let help = "put `#[prefer]` before the alternative that should win";
            both(alternatives, help, "the other reading takes this alternative")
        }
    };
    let [one, other] = drawings;
    error.note(format!("one reading:\n{one}")).note(format!("the other:\n{other}"))
}

pub fn not_proven(grammar: &Grammar, rivals: [(AlternativeId, Location); 2]) -> Diagnostic {
    let [(alternative, at), (_, other)] = rivals;
    let rule = &grammar.rules[grammar.alternatives[alternative].rule].name;
    let message = format!("`{rule}` is not proven unambiguous");
    let help = "put `#[prefer]` before the choice that should win, or `#[allow(not_proven)]` before the rule";
    let warning = Diagnostic::warning("not-proven", at, message, help).note(
        "no input with two readings was found; if there is one, the first alternative wins and a repetition goes on",
    );
    if at == other { warning } else { warning.label(other, "this may match the same input") }
}
