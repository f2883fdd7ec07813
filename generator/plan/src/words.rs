//! The words for what planning refuses.

use model::diagnostic::Diagnostic;
use model::flow::MAX_NESTING;
use model::grammar::Rule;

pub fn too_deep(rule: &Rule) -> Diagnostic {
    let message = format!("the code for `{}` would nest more than {MAX_NESTING} blocks deep", rule.name);
    Diagnostic::error("too-large", rule.location, message, "move some of its parts into rules of their own")
}
