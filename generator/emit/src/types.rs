//! The Rust types of a grammar's values.
//!
//! Inference would find most of them, but not that of a `None` on a path where the option is never present.

use model::grammar::{AlternativeId, Grammar, Item, RuleId, Symbol, TokenId};
use proc_macro2::TokenStream;
use quote::quote;

pub fn of_rule(grammar: &Grammar, rule: RuleId) -> TokenStream {
    grammar.rules[rule].value_type.as_ref().map_or_else(|| quote!(()), |written| written.tokens.clone())
}

pub fn of_token(grammar: &Grammar, token: TokenId) -> TokenStream {
    let token = &grammar.tokens[token];
    match (&token.value_type, &token.action) {
        (Some(written), _) => written.tokens.clone(),
        (None, Some(_)) => quote!(_),
        (None, None) => quote!(&'input str),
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

/// The type of the label `name` in the action of `alternative`, if it binds one.
pub fn of_label(grammar: &Grammar, alternative: AlternativeId, name: &str) -> Option<TokenStream> {
    grammar.alternatives[alternative].items.iter().find_map(|item| of_label_in(grammar, item, name))
}

fn of_label_in(grammar: &Grammar, item: &Item, name: &str) -> Option<TokenStream> {
    match (&item.label, &item.symbol) {
        (Some(label), _) => (label.name == name).then(|| of_item(grammar, item)),
        (None, Symbol::Optional(inner, _)) => of_label_in(grammar, inner, name).map(option),
        (None, Symbol::Repeat(repeat)) => {
            let mut parts = [&repeat.item].into_iter().chain(&repeat.separator);
            parts.find_map(|part| of_label_in(grammar, part, name)).map(list)
        }
        (None, Symbol::Group(alternatives)) => {
            let binds = |&inner: &AlternativeId| {
                grammar.alternatives[inner].action.is_none().then(|| of_label(grammar, inner, name)).flatten()
            };
            let bound = Vec::from_iter(alternatives.iter().filter_map(binds));
            let is_always_bound = bound.len() == alternatives.len();
            bound.into_iter().next().map(|first| if is_always_bound { first } else { option(first) })
        }
        (None, _) => None,
    }
}

/// Of an item whose value is wanted.
fn of_item(grammar: &Grammar, item: &Item) -> TokenStream {
    let value = match &item.symbol {
        Symbol::Tokens { named: Some(token), .. } => of_token(grammar, *token),
        Symbol::Tokens { named: None, .. } => quote!(&'input str),
        Symbol::Rule { rule, .. } => of_rule(grammar, *rule),
        Symbol::End => quote!(_),
        Symbol::Optional(inner, _) => option(of_item(grammar, inner)),
        Symbol::Repeat(repeat) => list(of_item(grammar, &repeat.item)),
        Symbol::Group(alternatives) => of_group(grammar, alternatives),
    };
    if item.label.as_ref().is_some_and(|label| label.with_span) {
        quote!((#value, __rt::Span))
    } else {
        value
    }
}

fn of_group(grammar: &Grammar, alternatives: &[AlternativeId]) -> TokenStream {
    if !alternatives.iter().any(|&inner| grammar.alternative_gives_value(inner)) {
        return quote!(&'input str);
    }
    let mut plain = alternatives.iter().map(|&inner| &grammar.alternatives[inner]);
    let Some(plain) = plain.find(|inner| inner.action.is_none()) else { return quote!(_) };
    let values = plain.items.iter().filter(|item| grammar.gives_value(item));
    match &Vec::from_iter(values.map(|item| of_item(grammar, item)))[..] {
        [] => quote!(_),
        [one] => one.clone(),
        several => quote!((#(#several),*)),
    }
}

fn option(inner: TokenStream) -> TokenStream {
    quote!(__rt::Option<#inner>)
}

fn list(inner: TokenStream) -> TokenStream {
    quote!(__rt::Vec<#inner>)
}
