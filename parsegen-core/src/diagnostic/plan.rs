//! The words for what planning refuses.

use super::Diagnostic;
use crate::flow::MAX_NESTING;
use crate::grammar::Rule;

pub fn too_deep(rule: &Rule) -> Diagnostic {
    let message = format!("the code for `{}` would nest more than {MAX_NESTING} blocks deep", rule.name);
    Diagnostic::error("too-large", rule.location, message, "move some of its parts into rules of their own")
}
