//! Prints the functions that users call, and lays them out for a module or for a struct.

use model::grammar::{Grammar, RuleId};
use model::rust::Type;
use model::source::Sources;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::{Form, names, tree, types};

/// The ways to call a public rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    Whole,
    Prefix,
    Tree,
}

/// The public items, between the functions of the `rules` and the other `internals`.
/// `body` gives the code of a function, which sees `text`, and
/// `tokens` and `state` if the grammar has them.
pub fn public_items(
    grammar: &Grammar,
    sources: &Sources,
    form: &Form,
    [rules, internals]: [&TokenStream; 2],
    rewritten: &str,
    mut body: impl FnMut(RuleId, Entry) -> TokenStream,
) -> TokenStream {
    let library = names::library(grammar);
    let entries = [
        Some(Entry::Whole),
        grammar.options.tokens.is_none().then_some(Entry::Prefix),
        grammar.options.tree.then_some(Entry::Tree),
    ];
    let mut items = TokenStream::new();
    let rewritten = quote! {
        /// The grammar after rewriting. Its text may change from one release of parsegen to the next.
        pub const REWRITTEN: &'static str = #rewritten;
    };
    let (mut prefixes, mut trees) = (TokenStream::new(), TokenStream::new());
    for (rule, entry) in
        grammar.public_rules().flat_map(|rule| entries.iter().flatten().map(move |&entry| (rule, entry)))
    {
        let span = Span::call_site().located_at(sources.spans(grammar.rules[rule].location).0);
        let own_name = names::rust_name(&grammar.rules[rule].name, span);
        let name = function_name(form, &own_name, entry);
        let is_exported = matches!(form, Form::Module) && entry != Entry::Whole;
        items.extend(is_exported.then(|| quote!(#[doc(hidden)])));
        items.extend(function(grammar, rule, entry, &name, &body(rule, entry)));
        if is_exported {
            let exports = if entry == Entry::Tree { &mut trees } else { &mut prefixes };
            let restriction = grammar.rules[rule].restriction.as_ref();
            let visibility = restriction.map_or(quote!(pub), |restriction| restriction.in_submodule.clone());
            exports.extend(quote!(#[doc(inline)] #visibility use super::#name as #own_name;));
        }
    }
    let imports = quote!(use #library::__private::{self as __rt, Buffered as _, Settle as _, Source as _};);
    let tree_module = grammar.options.tree.then(|| tree::module(grammar, form, &trees));
    let prefix_module = (!prefixes.is_empty()).then(|| {
        quote! {
            /// Each public rule again, to parse the beginning of a text and get the rest.
            pub mod prefix { #prefixes }
        }
    });
    match form {
        Form::Module => quote!(#imports #rules #items #prefix_module #tree_module #rewritten #internals),
        Form::Derive(name) => {
            quote!(#tree_module const _: () = { #imports #rules impl #name { #items #rewritten } #internals };)
        }
    }
}

/// In a module every function stands where the user's types resolve, and `prefix` and `tree` export theirs.
fn function_name(form: &Form, rule: &Ident, entry: Entry) -> Ident {
    match (form, entry) {
        (_, Entry::Whole) => rule.clone(),
        (Form::Module, Entry::Prefix) => format_ident!("__prefix_{}", rule),
        (Form::Module, Entry::Tree) => format_ident!("__tree_{}", rule),
        (Form::Derive(_), Entry::Prefix) => format_ident!("{}_prefix", rule),
        (Form::Derive(_), Entry::Tree) => format_ident!("{}_tree", rule),
    }
}

fn function(grammar: &Grammar, rule: RuleId, entry: Entry, name: &Ident, body: &TokenStream) -> TokenStream {
    let (library, value_type) = (names::library(grammar), types::of_rule(grammar, rule));
    let tokens = grammar.options.tokens.as_ref().map(|Type { tokens, .. }| {
        let token = quote!(::core::result::Result<#tokens, impl ::core::fmt::Display>);
        let span = quote!(impl ::core::convert::Into<#library::Span>);
        quote!(tokens: impl ::core::iter::IntoIterator<Item = (#token, #span)>,)
    });
    let state = grammar.options.state.as_ref().filter(|_| entry != Entry::Tree);
    let state = state.map(|Type { tokens, .. }| quote!(state: &mut #tokens));
    let text = types::text(grammar);
    let result = match entry {
        Entry::Whole => quote!(::core::result::Result<#value_type, #library::Error>),
        Entry::Prefix => quote!(::core::result::Result<(#value_type, #text), #library::Error>),
        Entry::Tree => types::of_tree(grammar, &quote!(#library::Tree), &quote!('input)),
    };
    let must_use = (entry == Entry::Tree).then(|| quote!(#[must_use]));
    let restriction = grammar.rules[rule].restriction.as_ref();
    let visibility = restriction.map_or(quote!(pub), |restriction| restriction.tokens.clone());
    let docs = docs(grammar, rule, entry);
    quote! {
        #(#[doc = #docs])*
        #must_use
        #visibility fn #name<'input>(text: #text, #tokens #state) -> #result { #body }
    }
}

fn docs(grammar: &Grammar, rule: RuleId, entry: Entry) -> Vec<String> {
    let rule = &grammar.rules[rule];
    let (summary, errors) = match entry {
        Entry::Whole => {
            ("Parses all of `text`", "The first mistake in the text, a failed action, or a limit.")
        }
        Entry::Prefix => (
            "Parses the longest beginning of `text` that it can, and gives the rest too,",
            "No beginning of the text parses, an action fails, or a limit is reached.",
        ),
        Entry::Tree => ("Builds the syntax tree of `text`, errors and all,", ""),
    };
    let mut lines = rule.docs.clone();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(format!(" {summary} by the rule `{}`.", rule.name));
    if !errors.is_empty() {
        lines.extend([String::new(), " # Errors".to_owned(), String::new(), format!(" {errors}")]);
    }
    lines
}
