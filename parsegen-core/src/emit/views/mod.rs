//! The typed face of a grammar's trees: from a checked grammar, the contents of its `tree` module.
//!
//! A view is a node in a wrapper, and an accessor is one call into the runtime, which finds the children by
//! the patterns in the schema. So the code for a rule is short, however long the rule is.

mod accessors;
mod kinds;
mod model;
mod pattern;
mod types;
mod visitor;

use parsegen_runtime::__private::tree::{Shape, encode_schema};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names;
use crate::grammar::Grammar;
use crate::id::Id;
use model::RuleViews;

/// The table from which a tree knows its grammar.
pub fn schema(grammar: &Grammar) -> Vec<u8> {
    schema_of(grammar, &model::views(grammar))
}

/// All of the `tree` module but its entry functions. It defines no value, so they cannot clash with it.
pub fn items(grammar: &Grammar, library: &TokenStream) -> TokenStream {
    let rules = model::views(grammar);
    let table = schema_of(grammar, &rules);
    let (length, table) = (table.len(), Literal::byte_string(&table));
    let types = rules.iter().map(|rule| types::of_rule(grammar, &rules, rule));
    let (any_rule, token_kind) = (kinds::any_rule(grammar, &rules), kinds::token_kind(grammar));
    let visitor = visitor::visitor(grammar, &rules);
    quote! {
        use self::__schema::TABLE as __SCHEMA;
        use #library::__private::tree as __rt;

        #(#types)* #any_rule #token_kind #visitor

        #[doc(hidden)]
        pub mod __schema {
            pub static TABLE: [u8; #length] = *#table;
        }
    }
}

/// The schema of [`items`], as the `tree` module names it. Views know their own trees by its address.
pub fn schema_path() -> TokenStream {
    quote!(__schema::TABLE)
}

/// The module that holds the views of a derived parser: `sql_lite_tree` for `SqlLite`.
pub fn derived_module(parser: &Ident) -> Ident {
    let name = names::snake_case(parser.to_string().trim_start_matches("r#"));
    format_ident!("{name}_tree", span = parser.span())
}

fn schema_of(grammar: &Grammar, rules: &[RuleViews]) -> Vec<u8> {
    let mut shapes = vec![Shape::default(); grammar.alternatives.len()];
    for rule in rules {
        for view in &rule.views {
            for &alternative in &view.alternatives {
                let pattern = pattern::compile(grammar, alternative, &view.accessors);
                shapes[alternative.index()] = Shape { rule: rule.id.0, variant: view.number, pattern };
            }
        }
    }
    let rule_names: Vec<&str> = grammar.rules.values().map(|rule| rule.name.as_str()).collect();
    let token_names: Vec<&str> = grammar.tokens.values().map(|token| token.name.as_str()).collect();
    encode_schema(&rule_names, &token_names, &shapes)
}
