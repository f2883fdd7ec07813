//! Hooks for `java/java` of antlr/grammars-v4.

use crate::grammar::Hooks;
use crate::grammar::hook::{Child, Kind, Parser};

#[derive(Default)]
pub struct Java;

impl Hooks for Java {
    /// In an annotation, `name = value` sets an element, and is no assignment.
    fn is_not_identifier_assign(&self, parser: &Parser<'_>) -> bool {
        parser.kind(2) != Kind::Assign
    }

    /// Only the last component of a record may have a variable arity.
    fn do_last_record_component(&self, parser: &Parser<'_>) -> bool {
        let is_variable = |component: &Child<'_>| component.children().any(|part| part.text() == "...");
        parser.children().skip_while(|child| !is_variable(child)).nth(1).is_none()
    }
}
