//! The words for an ambiguity, and for a choice that could not be shown to have none.

use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, Grammar, RuleId};
use model::source::Location;

const WITHOUT_MARKS: &str = r#"rewrite the rules to leave one reading, or let the first alternative win with the option `ambiguity = "first"`"#;

/// A mark that gives a sentence the first of its two readings.
#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    /// `#[left]`, for an operator that groups both ways with itself.
    Associativity(AlternativeId),
    /// `>` between two operators, of which either can be applied first.
    Precedence([AlternativeId; 2]),
    /// `#[prefer]` on an alternative. The other reading may take a sibling.
    Alternative {
        own: AlternativeId,
        rival: Option<AlternativeId>,
    },
    Extent(Extent),
}

/// An option or a repetition.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    pub rule: RuleId,
    pub at: Location,
    pub repeats: bool,
    /// Whether a bare mark before it would be that of its alternative.
    pub is_first: bool,
}

/// `parting` is what each reading takes where the two part.
pub fn ambiguous(
    grammar: &Grammar,
    advice: Option<Advice>,
    parting: [(AlternativeId, Location); 2],
    sentence: &str,
    drawings: [String; 2],
) -> Diagnostic {
    let location = |alternative: AlternativeId| grammar.alternatives[alternative].location;
    let error = |alternative: AlternativeId, at: Location, help: &str| {
        let rule = &grammar.rules[grammar.alternatives[alternative].rule].name;
        let input = if sentence.is_empty() { "the empty input".to_owned() } else { format!("`{sentence}`") };
        let help = if grammar.policies.has_no_marks { WITHOUT_MARKS } else { help };
        Diagnostic::error("ambiguous", at, format!("`{rule}` is ambiguous: {input} has two readings"), help)
    };
    let error = match advice {
        Some(Advice::Associativity(operator)) => {
            let help = "put `#[left]` before the rule's first alternative for the first reading, `#[right]` for the \
                        other, or `#[nonassoc]` to forbid chaining";
            error(operator, location(operator), help)
        }
        Some(Advice::Precedence([earlier, later])) => {
            let help = "list this operator before the other, with `>` in place of `|` between them, for the first \
                        reading; the reverse order gives the other";
            error(earlier, location(earlier), help)
                .label(location(later), "this operator competes for the same operand")
        }
        Some(Advice::Extent(Extent { rule, at, repeats, is_first })) => {
            let (noun, verb) = if repeats { ("repetition", "go on") } else { ("option", "take it") };
            let brackets = if is_first { ", with parentheses around both," } else { "" };
            let help = format!(
                "put `#[prefer]` before this {noun}{brackets} to {verb} wherever both readings parse, as the first does"
            );
            error(grammar.rules[rule].alternatives[0], at, &help)
        }
        Some(Advice::Alternative { own, rival }) => {
            let error =
                error(own, location(own), "put `#[prefer]` before this alternative to get the first reading");
            match rival {
                Some(other) => error.label(location(other), "the other reading takes this alternative"),
                _ => error,
            }
        }
        None => {
            let [(alternative, at), (_, other)] = parting;
            let help = "no one mark settles this: write what both readings start with only once, or remove a mark \
                        that favours one of them";
            let error = error(alternative, at, help);
            if at == other { error } else { error.label(other, "the other reading goes on here") }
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
    let help = if grammar.policies.has_no_marks { WITHOUT_MARKS } else { help };
    let warning = Diagnostic::warning("not-proven", at, message, help).note(
        "no input with two readings was found; if there is one, the first alternative wins and a repetition goes on",
    );
    if at == other { warning } else { warning.label(other, "this may match the same input") }
}

/// `sentence` is one whose reading hangs on the guard, if the search found any.
pub fn late_guard(
    grammar: &Grammar,
    guard: AlternativeId,
    [(_, first), (_, second)]: [(AlternativeId, Location); 2],
    sentence: Option<&str>,
) -> Diagnostic {
    let alternative = &grammar.alternatives[guard];
    let at = alternative.guard.as_ref().map_or(alternative.location, |guard| guard.location);
    let verb = if sentence.is_some() { "is" } else { "may be" };
    let message =
        format!("this guard reads `state`, and {verb} needed for a choice that is made before it can run");
    let help = "such a guard runs at its alternative's first token, after all earlier actions: \
                move it to the head of the choice, or what comes before it in front of the choice";
    let error = Diagnostic::error("late-guard", at, message, help)
        .label(first, "the choice is between this")
        .label(second, "and this");
    match sentence {
        Some(sentence) => error.note(format!("only the guard tells how to read: {sentence}")),
        None => error,
    }
}
