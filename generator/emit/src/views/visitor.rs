//! Prints the `Visitor` trait.

use model::grammar::Grammar;
use proc_macro2::TokenStream;
use quote::quote;

use super::rules::{Name, RuleViews};
use crate::names::code;

pub fn visitor(grammar: &Grammar, rules: &[RuleViews]) -> TokenStream {
    let [node, view_trait] = super::node_and_view(grammar);
    let methods = rules.iter().map(|rule| methods(grammar, rule));
    let calls = rules.iter().map(|RuleViews { name: Name { of_type, of_method }, .. }| {
        quote!(AnyRule::#of_type(view) => visitor.#of_method(view))
    });
    quote! {
        /// Computes a value from a tree, with a method for each rule and each named alternative.
        ///
        /// By default a method has the node's children visited, which takes no room on the call stack.
        pub trait Visitor<'tree> {
            /// What a visit gives. It is the default value where no method gives one.
            type Value: ::core::default::Default;

            /// Calls the method for `view`, which may be a plain node, and gives its value.
            fn visit(&mut self, view: impl #view_trait) -> Self::Value {
                __rt::visit(self, view.node(), __offer, Self::combine)
            }

            /// Visits the children of `view`, and combines their values.
            fn visit_children(&mut self, view: impl #view_trait) -> Self::Value {
                __rt::visit_children(self, view.node(), __offer, Self::combine)
            }

            /// Joins the value of `parent`'s earlier children and that of the next. By default the later wins.
            fn combine(&mut self, parent: #node, earlier: Self::Value, later: Self::Value) -> Self::Value {
                _ = (parent, earlier);
                later
            }

            /// Visits a token that is read or missing.
            fn visit_token(&mut self, _: #node) -> __rt::Visit<Self::Value> { __rt::Visit::Children }

            /// Visits an error node.
            fn visit_error(&mut self, _: #node) -> __rt::Visit<Self::Value> { __rt::Visit::Children }

            #(#methods)*
        }

        fn __offer<'tree, __V>(visitor: &mut __V, node: #node) -> __rt::Visit<__V::Value>
        where
            __V: Visitor<'tree> + ?::core::marker::Sized,
        {
            match __rt::View::cast(node) {
                __rt::Option::Some(rule) => match rule { #(#calls),* },
                _ if node.is_token() => visitor.visit_token(node),
                _ => visitor.visit_error(node),
            }
        }
    }
}

fn methods(grammar: &Grammar, rule: &RuleViews) -> TokenStream {
    let rule_name = code(&grammar.rules[rule.id].name);
    let walks = |name, doc: String| method(name, &doc, &quote!(_), &quote!(__rt::Visit::Children));
    let (mut printed, mut arms) = (TokenStream::new(), Vec::new());
    for view in &rule.views {
        let Some(variant) = &view.variant else {
            return walks(&view.name, format!("Visits the rule {rule_name}."));
        };
        let (of_type, of_method) = (&rule.name.of_type, &view.name.of_method);
        arms.push(quote!(#of_type::#variant(view) => self.#of_method(view)));
        printed.extend(walks(
            &view.name,
            format!("Visits the alternative `{variant}` of the rule {rule_name}."),
        ));
    }
    let doc = format!("Visits the rule {rule_name}. By default it calls the method for the alternative.");
    printed.extend(method(&rule.name, &doc, &quote!(view), &quote!(match view { #(#arms),* })));
    printed
}

fn method(name: &Name, doc: &str, parameter: &TokenStream, body: &TokenStream) -> TokenStream {
    let Name { of_type, of_method } = name;
    quote! {
        #[doc = #doc]
        fn #of_method(&mut self, #parameter: #of_type<'tree>) -> __rt::Visit<Self::Value> { #body }
    }
}
