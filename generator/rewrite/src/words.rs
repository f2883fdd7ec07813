//! The words for grammars that cannot be rewritten.

use model::diagnostic::Diagnostic;
use model::grammar::Rule;
use model::source::Location;

/// `what` is "action" or "guard". It stands before `recursion`, with no token between them.
pub fn code_before_recursion(what: &str, code: Location, recursion: Location, rule: &Rule) -> Diagnostic {
    let message = format!("this {what} would have to run before the left recursion of `{}`", rule.name);
    let help = format!("move the {what} after the recursion, or put a token in front of the recursion");
    Diagnostic::error("code-before-recursion", code, message, help)
        .label(recursion, "the recursion can come next, with no token in between")
        .note(format!("how often the {what} runs is known only once the input after it has been parsed"))
}

pub fn too_many_copies(at: Location) -> Diagnostic {
    let help = "move the inner counts to a rule of their own";
    Diagnostic::error("too-large", at, "these nested counts would make the parser too large", help)
}

pub fn too_large(rule: &Rule) -> Diagnostic {
    let message = format!("rewriting `{}` would make the parser too large", rule.name);
    let help = "shorten its cycle of left-recursive rules, or what can be empty in front of the recursion";
    Diagnostic::error("too-large", rule.location, message, help)
}
