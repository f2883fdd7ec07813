//! Prints the views of a rule.

use model::grammar::Grammar;
use model::id::Id;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::accessors::{Children, Key};
use super::node_and_view;
use super::rules::{RuleViews, View};
use crate::names::{Scope, code, snake_case};

pub fn of_rule(grammar: &Grammar, rules: &[RuleViews], rule: &RuleViews) -> TokenStream {
    let written = &grammar.rules[rule.id];
    let rule_name = code(&written.name);
    let docs = match &written.docs[..] {
        [] => &[format!("A match of the rule {rule_name}.")][..],
        docs => docs,
    };
    let mut printed = TokenStream::new();
    let mut variants = Vec::new();
    for view in &rule.views {
        let Some(variant) = &view.variant else { return of_struct(grammar, rules, view, docs) };
        let doc = match &grammar.alternatives[view.alternatives[0]].name {
            Some(name) => format!("The alternative {} of the rule {rule_name}.", code(name)),
            None => format!("An alternative of the rule {rule_name} that has no name."),
        };
        printed.extend(of_struct(grammar, rules, view, std::slice::from_ref(&doc)));
        variants.push(Variant {
            name: variant,
            doc,
            of_type: &view.name.of_type,
            numbers: vec![view.number],
        });
    }
    printed.extend(of_enum(grammar, &rule.name.of_type, docs, &variants));
    printed
}

/// A variant of an enum of views.
pub struct Variant<'a> {
    pub name: &'a Ident,
    pub doc: String,
    pub of_type: &'a Ident,
    /// Of the structs that it can hold.
    pub numbers: Vec<u32>,
}

pub fn of_enum(grammar: &Grammar, name: &Ident, docs: &[String], variants: &[Variant]) -> TokenStream {
    let [node, view_trait] = node_and_view(grammar);
    let declarations = variants
        .iter()
        .map(|Variant { name, doc, of_type, .. }| quote!(#[doc = #doc] #name(#of_type<'tree>)));
    let casts = variants.iter().map(
        |Variant { name, numbers, .. }| quote!(#(#numbers)|* => __rt::View::cast(node).map(Self::#name)),
    );
    let names = variants.iter().map(|variant| variant.name);
    quote! {
        #(#[doc = #docs])*
        #[derive(Clone, Copy, Debug)]
        pub enum #name<'tree> { #(#declarations),* }

        impl<'tree> #view_trait for #name<'tree> {
            #[inline]
            fn cast(node: #node) -> __rt::Option<Self> {
                match __rt::variant_of(node, &__SCHEMA)? { #(#casts,)* _ => __rt::Option::None }
            }

            #[inline]
            fn node(self) -> #node {
                match self { #(Self::#names(view) => __rt::View::node(view)),* }
            }
        }
    }
}

fn of_struct(grammar: &Grammar, rules: &[RuleViews], view: &View, docs: &[String]) -> TokenStream {
    let (name, number) = (&view.name.of_type, view.number);
    let [node, view_trait] = node_and_view(grammar);
    let mut scope = Scope::new(&[]);
    let accessors =
        (0..view.accessors.0.len()).map(|index| accessor(grammar, rules, &mut scope, view, index));
    quote! {
        #(#[doc = #docs])*
        #[derive(Clone, Copy, Debug)]
        pub struct #name<'tree> { node: #node }

        impl<'tree> #name<'tree> { #(#accessors)* }

        impl<'tree> #view_trait for #name<'tree> {
            #[inline]
            fn cast(node: #node) -> __rt::Option<Self> {
                match __rt::variant_of(node, &__SCHEMA)? {
                    #number => __rt::Option::Some(Self { node }),
                    _ => __rt::Option::None,
                }
            }

            #[inline]
            fn node(self) -> #node { self.node }
        }
    }
}

/// Being `#[inline]`, an accessor that nobody calls is never compiled to machine code.
fn accessor(grammar: &Grammar, rules: &[RuleViews], scope: &mut Scope, of: &View, at: usize) -> TokenStream {
    let ((key, children), label) = (&of.accessors.0[at], at as u32);
    let (what, written) = match key {
        Key::Label(name) => ("labelled", name),
        Key::Rule(rule) => ("of the rule", &grammar.rules[*rule].name),
        Key::Token(token) => ("of the token", &grammar.tokens[*token].name),
    };
    let name = if let Key::Rule(rule) = key { grammar.rules[*rule].name_in_rust() } else { written };
    let name = scope.claim(&snake_case(name));
    let view = children.rule.map(|rule| &rules[rule.index()].name.of_type);
    let [node, _] = node_and_view(grammar);
    let view = view.map_or(node, |view| quote!(#view<'tree>));
    let (subject, result, find) = match children {
        Children { may_be_many: true, .. } => ("children", quote!(__rt::Vec<#view>), quote!(all_labelled)),
        Children { may_be_none: true, .. } => ("child", quote!(__rt::Option<#view>), quote!(labelled)),
        _ => ("child", view, quote!(required_labelled)),
    };
    let doc = format!("The {subject} {what} {}.", code(written));
    quote! {
        #[doc = #doc]
        #[inline]
        pub fn #name(self) -> #result { __rt::#find(self.node, #label) }
    }
}
