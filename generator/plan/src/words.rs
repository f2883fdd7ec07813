//! The words for what planning refuses.

use model::diagnostic::Diagnostic;
use model::flow::MAX_NESTING;
use model::grammar::Rule;

use super::tail_calls::MAX_LOOPED_STATES;

pub fn too_deep(rule: &Rule) -> Diagnostic {
    let message = format!("the code for `{}` would nest more than {MAX_NESTING} blocks deep", rule.name);
    Diagnostic::error("too-large", rule.location, message, "move some of its parts into rules of their own")
}

pub fn too_many_loops(rule: &Rule) -> Diagnostic {
    let message = format!(
        "the loops for `{}` and the rules that end in it would have more than {MAX_LOOPED_STATES} states",
        rule.name
    );
    let help =
        "write their lists with `*` or `+`, or let fewer of these rules be public or used from outside";
    Diagnostic::error("too-large", rule.location, message, help)
}
