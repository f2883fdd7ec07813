//! The table from which a tree knows its grammar.

use parsegen_runtime::__private::tree::{Shape, encode_schema};

use crate::grammar::Grammar;
use crate::lists::CollectVec;

/// A shape for each alternative that names its rule, which is all that a tree without typed views needs.
pub fn plain_shapes(grammar: &Grammar) -> Vec<Shape> {
    grammar
        .alternatives
        .values()
        .map(|alternative| Shape { rule: alternative.rule.0, ..Shape::default() })
        .collect_vec()
}

pub fn encode(grammar: &Grammar, shapes: &[Shape]) -> Vec<u8> {
    let rule_names: Vec<&str> = grammar.rules.values().map(|rule| rule.name.as_str()).collect_vec();
    let token_names: Vec<&str> = grammar.tokens.values().map(|token| token.name.as_str()).collect_vec();
    encode_schema(&rule_names, &token_names, shapes)
}
