//! The Rust types of a grammar's values.
//!
//! Inference would find most of them, but not that of a `None` on a path where the option is never present.

use model::grammar::{AlternativeId, Encoding, Grammar, RuleId, Symbol, TokenId};
use model::machine::{Type, TypeKey, Types};
use proc_macro2::TokenStream;
use quote::quote;

/// The type of the input, and of any part of it.
pub fn text(grammar: &Grammar) -> TokenStream {
    let text = grammar.options.encoding.rust_type();
    quote!(&'input #text)
}

/// `slice`, one of the runtime's, in that type.
pub fn as_text(grammar: &Grammar, slice: &TokenStream) -> TokenStream {
    if grammar.options.encoding == Encoding::Bytes {
        quote!(#slice.as_bytes())
    } else {
        quote!(#slice.as_str())
    }
}

/// The runtime's `Tree`, `Node` or `View` for this type of input.
pub fn of_tree(grammar: &Grammar, path: &TokenStream, lifetime: &TokenStream) -> TokenStream {
    let text = (grammar.options.encoding == Encoding::Bytes).then(|| quote!(, [u8]));
    quote!(#path<#lifetime #text>)
}

/// The input in the span that `span` gives.
pub fn slice(grammar: &Grammar, span: &TokenStream) -> TokenStream {
    let text = grammar.options.encoding.rust_type();
    quote!(__p.slice::<#text>(#span))
}

pub fn of_rule(grammar: &Grammar, rule: RuleId) -> TokenStream {
    grammar.rules[rule].value_type.as_ref().map_or_else(|| quote!(()), |written| written.tokens.clone())
}

pub fn of_token(grammar: &Grammar, token: TokenId) -> TokenStream {
    let token = &grammar.tokens[token];
    match (&token.value_type, &token.action) {
        (Some(written), _) => written.tokens.clone(),
        (None, Some(_)) => quote!(_),
        (None, None) => text(grammar),
    }
}

/// Known where the group gives the value of its rule, as in `bytes: Vec<u8> ::= (N =>? { text.parse() })*`.
pub fn of_group_action(grammar: &Grammar, wanted: AlternativeId) -> TokenStream {
    let rule = &grammar.rules[grammar.alternatives[wanted].rule];
    let inside = rule.value_type.as_ref().and_then(|written| {
        rule.alternatives.iter().find_map(|&outer| type_inside(grammar, outer, &written.tokens, wanted))
    });
    inside.unwrap_or(quote!(_))
}

/// The type of the alternative `wanted`, if it gives the only value of `outer`, whose type is `known`.
fn type_inside(
    grammar: &Grammar,
    outer: AlternativeId,
    known: &TokenStream,
    wanted: AlternativeId,
) -> Option<TokenStream> {
    let alternative = &grammar.alternatives[outer];
    if alternative.action.is_some() {
        return (outer == wanted).then(|| known.clone());
    }
    let mut values = alternative.items.iter().filter(|item| grammar.gives_value(item));
    let (mut item, mut known) = (values.next().filter(|_| values.next().is_none())?, known.clone());
    while item.label.is_none() {
        item = match &item.symbol {
            Symbol::Optional(inner, _) => inner,
            Symbol::Repeat(repeat) => &repeat.item,
            Symbol::Group(inner) => {
                return inner.iter().find_map(|&inner| type_inside(grammar, inner, &known, wanted));
            }
            _ => return None,
        };
        known = quote!(<#known as ::core::iter::IntoIterator>::Item);
    }
    None
}

pub fn of_key(grammar: &Grammar, types: &Types, key: TypeKey) -> TokenStream {
    let print = |&inner: &TypeKey| of_key(grammar, types, inner);
    match &types.all[key] {
        Type::Text => text(grammar),
        Type::Span => quote!(__rt::Span),
        Type::Rule(rule) => of_rule(grammar, *rule),
        Type::Token(token) => of_token(grammar, *token),
        Type::Action(_) => quote!(_),
        Type::Tuple(parts) => {
            let parts = parts.iter().map(print);
            quote!((#(#parts),*))
        }
        wrapper @ (Type::Option(inner) | Type::List(inner)) => {
            let inner = print(inner);
            if let Type::List(_) = wrapper { quote!(__rt::Vec<#inner>) } else { quote!(__rt::Option<#inner>) }
        }
    }
}
