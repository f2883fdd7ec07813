//! The words for mistakes that looking up the names of a grammar finds.

use model::diagnostic::{Diagnostic, words};
use model::grammar::LineRole;
use model::source::Location;

use crate::notation::syntax::Name;

/// `kinds` is what the name should have been, such as "rule or token".
pub fn undefined(at: Location, name: &str, kinds: &str, near: Option<&str>) -> Diagnostic {
    let advice = match kinds.contains("token") {
        true => format!("define it, or write `\"{name}\"` for the literal"),
        false => format!("define this {kinds}"),
    };
    words::undefined(at, name, kinds, near, advice)
}

pub fn undeclared_literal(at: Location, quoted: &str) -> Diagnostic {
    let help = format!("with the option `tokens`, declare each literal: `token {quoted} ::= Pattern;`");
    Diagnostic::error("undefined-name", at, format!("there is no token `{quoted}`"), help)
}

pub fn reserved(at: Location, name: &str) -> Diagnostic {
    Diagnostic::error("duplicate-name", at, format!("`{name}` already has a meaning"), "choose another name")
}

pub fn fragment_in_rule(at: Location, name: &str) -> Diagnostic {
    let message = format!("`{name}` is a fragment, which only a token can use");
    Diagnostic::error("misused-name", at, message, "declare it with `token` in place of `fragment`")
}

pub fn rule_in_token(at: Location, name: &str) -> Diagnostic {
    let message = format!("`{name}` is a rule, which a token cannot use");
    Diagnostic::error("misused-name", at, message, "declare it with `fragment` before its name")
}

pub fn tighter_token(at: Location, name: &str) -> Diagnostic {
    let message = format!("`{name}` is no rule, so it cannot be `#[tighter]`");
    Diagnostic::error("misused-name", at, message, "remove the mark")
}

pub fn argument_count(at: Location, name: &str, wanted: usize, given: usize) -> Diagnostic {
    let plural = if wanted == 1 { "" } else { "s" };
    let help = match wanted {
        0 => format!("write just `{name}`"),
        _ => format!("write `{name}!({})`", vec!["..."; wanted].join(", ")),
    };
    let message = format!("`{name}` takes {wanted} argument{plural}, but is given {given}");
    Diagnostic::error("misused-name", at, message, help)
}

pub fn public_template(at: Location, name: &str) -> Diagnostic {
    let message = format!("`{name}` has parameters, so it cannot be public");
    Diagnostic::error("misused-name", at, message, format!("make a public rule that uses `{name}!(...)`"))
}

pub fn argument_without_type(at: Location) -> Diagnostic {
    let message = "the rule's type needs that of this argument, which only rustc can infer from its action";
    Diagnostic::error("missing-value", at, message, "move the argument to a rule with a type")
}

pub fn endless_expansion(at: Location, name: &str) -> Diagnostic {
    let help = "a rule with parameters must not use itself with ever larger arguments";
    Diagnostic::error("too-large", at, format!("the uses of `{name}!` expand too far"), help)
}

pub fn type_too_large(at: Location, limit: usize) -> Diagnostic {
    let message = format!("the type of this argument has more than {limit} tokens");
    Diagnostic::error("too-large", at, message, "move the argument to a rule whose type is an alias")
}

pub fn opens_and_closes(at: Location, name: &str) -> Diagnostic {
    let message = format!("`{name}` cannot be both `#[open]` and `#[close]`");
    Diagnostic::error("invalid-mark", at, message, "keep one; a mark on a literal counts in every mode")
}

pub fn second_line_token(mark: &Name, earlier: Location) -> Diagnostic {
    let message = format!("a grammar has only one `#[{}]` token", mark.text);
    Diagnostic::error("invalid-mark", mark.location, message, "keep one").label(earlier, "the other is here")
}

pub fn lone_line_mark(mark: &Name, needed: LineRole) -> Diagnostic {
    let (needed, example) = match needed {
        LineRole::Indent => ("indent", "INDENT"),
        LineRole::Dedent => ("dedent", "DEDENT"),
        LineRole::Open => ("open", r#""(""#),
        LineRole::Close => ("close", r#"")""#),
        LineRole::Newline | LineRole::Margin => ("newline", "NEWLINE"),
    };
    let message = format!("`#[{}]` needs a token that is marked `#[{needed}]`", mark.text);
    Diagnostic::error("invalid-mark", mark.location, message, format!("add `#[{needed}] token {example};`"))
}

pub fn empty_token_in_pattern(at: Location, name: &str) -> Diagnostic {
    let message = format!("`{name}` has no text, so a token cannot use it");
    Diagnostic::error("misused-name", at, message, "use it in a rule")
}

pub fn second_recovery(at: Location, earlier: Location) -> Diagnostic {
    Diagnostic::error("invalid-mark", at, "this rule has a `#[recover]` alternative already", "keep one")
        .label(earlier, "the first is here")
}

pub fn lone_recovery(at: Location) -> Diagnostic {
    let message = "`#[recover]` cannot be the only alternative of a rule, since it matches no text";
    Diagnostic::error("invalid-mark", at, message, "add the alternatives that it stands in for")
}
