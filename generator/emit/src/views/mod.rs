//! The typed face of a grammar's trees: from a checked grammar, the contents of its `tree` module.
//!
//! A view is a node in a wrapper, and an accessor is one call into the runtime, which finds the children by
//! the patterns in the schema. So the code for a rule is short, however long the rule is.

mod accessors;
mod kinds;
mod pattern;
mod rules;
mod types;
mod visitor;

use model::grammar::Grammar;
use model::id::Id;
use parsegen_runtime::__private::tree::Shape;
use proc_macro2::TokenStream;
use quote::quote;

/// The runtime's `Node` and `View`, for the grammar's type of input.
fn node_and_view(grammar: &Grammar) -> [TokenStream; 2] {
    [quote!(__rt::Node), quote!(__rt::View)].map(|path| crate::types::of_tree(grammar, &path, &quote!('tree)))
}

/// The views, the kinds and the visitor. The `shapes` of the schema gain the patterns that they need.
pub fn items(grammar: &Grammar, library: &TokenStream, shapes: &mut [Shape]) -> TokenStream {
    let rules = rules::views(grammar);
    for (rule, view) in rules.iter().flat_map(|rule| rule.views.iter().map(move |view| (rule.id.0, view))) {
        for &alternative in &view.alternatives {
            let pattern = pattern::compile(grammar, alternative, &view.accessors);
            shapes[alternative.index()] = Shape { rule, variant: view.number, pattern };
        }
    }
    let types = rules.iter().map(|rule| types::of_rule(grammar, &rules, rule));
    let (any_rule, token_kind) = (kinds::any_rule(grammar, &rules), kinds::token_kind(grammar));
    let visitor = visitor::visitor(grammar, &rules);
    quote! {
        use self::__schema::TABLE as __SCHEMA;
        use #library::__private::tree as __rt;

        #(#types)* #any_rule #token_kind #visitor
    }
}
