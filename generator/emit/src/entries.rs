//! Prints the functions that users call, and lays them out for a module or for a struct.

use model::grammar::{Grammar, RuleId};
use model::ordered::Map;
use model::rust::Type;
use model::source::Sources;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::generics::Generics;
use super::{Form, names, tree, types};

/// The ways to call a public rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    Whole,
    Prefix,
    Recover,
    Tree,
    Complete,
}

impl Entry {
    /// The module that exports its functions, which is also their suffix in a derive.
    fn module(self) -> Option<&'static str> {
        match self {
            Self::Whole => None,
            Self::Prefix => Some("prefix"),
            Self::Recover => Some("recover"),
            Self::Tree => Some("tree"),
            Self::Complete => Some("complete"),
        }
    }

    fn runs_actions(self) -> bool {
        !matches!(self, Self::Tree | Self::Complete)
    }
}

/// The public items, between the functions of the `rules` and the other `internals`.
///
/// `body` gives the code of a function, which sees `text`, and `tokens` and `state` if the grammar has them.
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
        grammar.recovers().then_some(Entry::Recover),
        grammar.options.tree.then_some(Entry::Tree),
        grammar.options.complete.then_some(Entry::Complete),
    ];
    let mut items = TokenStream::new();
    let rewritten = quote! {
        /// The grammar after rewriting. Its text may change from one release of parsegen to the next.
        pub const REWRITTEN: &'static str = #rewritten;
    };
    let mut exports: Map<Entry, TokenStream> = Map::new();
    for (rule, entry) in
        grammar.public_rules().flat_map(|rule| entries.iter().flatten().map(move |&entry| (rule, entry)))
    {
        let span = Span::call_site().located_at(sources.spans(grammar.rules[rule].location).0);
        let own_name = names::rust_name(grammar.rules[rule].name_in_rust(), span);
        let name = function_name(form, &own_name, entry);
        let is_exported = matches!(form, Form::Module) && entry != Entry::Whole;
        items.extend(is_exported.then(|| quote!(#[doc(hidden)])));
        items.extend(function(grammar, rule, entry, &name, &body(rule, entry)));
        if is_exported {
            let exports = exports.entry(entry).or_default();
            let restriction = grammar.rules[rule].restriction.as_ref();
            let visibility = restriction.map_or(quote!(pub), |restriction| restriction.in_submodule.clone());
            exports.extend(quote!(#[doc(inline)] #visibility use super::#name as #own_name;));
        }
    }
    let imports = quote!(use #library::__private::{self as __rt, Buffered as _, Settle as _, Source as _};);
    let trees = exports.remove(&Entry::Tree).unwrap_or_default();
    let tree_module = grammar.options.tree.then(|| tree::module(grammar, form, &trees));
    let modules = exports.iter().map(|(&entry, functions)| match entry {
        Entry::Complete => quote! {
            /// Each public rule again, to tell what could come at an offset of a text.
            pub mod complete { #functions }
        },
        Entry::Recover => quote! {
            /// Each public rule again, to get a value and all the errors of a broken text.
            pub mod recover { #functions }
        },
        _ => quote! {
            /// Each public rule again, to parse the beginning of a text and get the rest.
            pub mod prefix { #functions }
        },
    });
    match form {
        Form::Module => quote!(#imports #rules #items #(#modules)* #tree_module #rewritten #internals),
        Form::Derive(name) => {
            quote!(#tree_module const _: () = { #imports #rules impl #name { #items #rewritten } #internals };)
        }
    }
}

/// In a module every function stands where the user's types resolve, and `prefix` and the like export theirs.
fn function_name(form: &Form, rule: &Ident, entry: Entry) -> Ident {
    match (form, entry.module()) {
        (_, None) => rule.clone(),
        (Form::Module, Some(module)) => format_ident!("__{}_{}", module, rule),
        (Form::Derive(_), Some(module)) => format_ident!("{}_{}", rule, module),
    }
}

fn function(grammar: &Grammar, rule: RuleId, entry: Entry, name: &Ident, body: &TokenStream) -> TokenStream {
    let (library, value_type) = (names::library(grammar), types::of_rule(grammar, rule));
    let tokens = grammar.options.tokens.as_ref().map(|Type { tokens, .. }| {
        let token = quote!(::core::result::Result<#tokens, impl ::core::fmt::Display>);
        let span = quote!(impl ::core::convert::Into<#library::Span>);
        quote!(tokens: impl ::core::iter::IntoIterator<Item = (#token, #span)>,)
    });
    let state = grammar.options.state.as_ref().filter(|_| entry.runs_actions());
    let state = state.map(|Type { tokens, .. }| quote!(state: &mut #tokens));
    let hooks = grammar.options.hooks.iter().map(|Type { tokens, .. }| quote!(hooks: &mut #tokens));
    let state = state.into_iter().chain(hooks);
    let text = types::text(grammar);
    let (error, body) = match (&grammar.options.error, entry) {
        (None, _) => (quote!(#library::Error), body.clone()),
        (Some(Type { tokens, .. }), Entry::Whole | Entry::Prefix) => {
            (quote!(#library::ErrorWith<#tokens>), quote!(__rt::error::with_action(|__kept| { #body })))
        }
        (Some(Type { tokens, .. }), _) => (quote!(#library::ErrorWith<#tokens>), body.clone()),
    };
    let has_state = entry.runs_actions() || grammar.options.hooks.is_some();
    let generics = if has_state { Generics::all(grammar) } else { Generics::of_tokens(grammar) };
    let generics = generics.declared();
    let result = match entry {
        Entry::Whole => quote!(::core::result::Result<#value_type, #error>),
        Entry::Prefix => quote!(::core::result::Result<(#value_type, #text), #error>),
        Entry::Recover => quote!((::core::option::Option<#value_type>, __rt::Vec<#error>)),
        Entry::Complete => quote!(#library::Completion),
        Entry::Tree => types::of_tree(grammar, &quote!(#library::Tree), &quote!('input)),
    };
    let offset = (entry == Entry::Complete).then(|| quote!(offset: usize,));
    let must_use = (!matches!(entry, Entry::Whole | Entry::Prefix)).then(|| quote!(#[must_use]));
    let restriction = grammar.rules[rule].restriction.as_ref();
    let visibility = restriction.map_or(quote!(pub), |restriction| restriction.tokens.clone());
    let docs = docs(grammar, rule, entry);
    quote! {
        #(#[doc = #docs])*
        #must_use
        #visibility fn #name #generics(text: #text, #offset #tokens #(#state),*) -> #result { #body }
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
        Entry::Recover => {
            ("Gives the value of `text`, as far as `#[recover]` can save it, and all its errors,", "")
        }
        Entry::Complete => ("Tells what could come at the byte `offset` of `text`, if that is parsed", ""),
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
