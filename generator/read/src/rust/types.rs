//! Parses types, and puts the types of a rule's arguments in place of its parameters.

use model::diagnostic::Parsed;
use model::rust::Type;
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::Parse;
use syn::visit_mut::{self as walk, VisitMut};
use syn::{TypeImplTrait, TypePath, TypeTraitObject};

use super::{Written, leaves, parse};

/// Gives the type that a name stands for, if it is a parameter.
type Arguments<'a> = &'a mut dyn FnMut(&str) -> Option<TokenStream>;

pub fn value_type(written: Written) -> Parsed<Type> {
    substitute(written, &mut |_| None)
}

/// With `item` a parameter, only the last word changes in `item::List<item>` and in `dyn Iterator<item = item>`.
pub fn substitute(written: Written, arguments: Arguments) -> Parsed<Type> {
    let mut parsed = parse(&written, "a type", syn::Type::parse)?.unwrap_or(syn::Type::Verbatim(written.0));
    Substitution(arguments).visit_type_mut(&mut parsed);
    let tokens = self_contained(&parsed);
    let is_unit = tokens.to_string().replace(' ', "") == "()";
    let borrows = |leaf| matches!(leaf, TokenTree::Punct(mark) if "&'!".contains(mark.as_char()));
    let may_borrow = leaves(&tokens).any(borrows);
    Ok(Type { tokens, location: written.1, is_unit, may_borrow })
}

fn self_contained(parsed: &syn::Type) -> TokenStream {
    match parsed {
        syn::Type::TraitObject(TypeTraitObject { bounds, .. })
        | syn::Type::ImplTrait(TypeImplTrait { bounds, .. })
            if bounds.len() > 1 =>
        {
            quote!((#parsed))
        }
        _ => parsed.to_token_stream(),
    }
}

struct Substitution<'a>(Arguments<'a>);

impl VisitMut for Substitution<'_> {
    fn visit_type_mut(&mut self, parsed: &mut syn::Type) {
        walk::visit_type_mut(self, parsed);
        let replacement = match parsed {
            syn::Type::Path(TypePath { qself: None, path, .. }) => {
                path.get_ident().and_then(|name| self.0(&name.unraw().to_string()))
            }
            // rustc ignores the invisible group around a `$t` once a procedural macro has handed it back.
            syn::Type::Group(group) => Some(self_contained(&group.elem)),
            _ => None,
        };
        if let Some(tokens) = replacement {
            *parsed = syn::Type::Verbatim(tokens);
        }
    }

    /// Where the syntax is unknown, as in a macro call, each word may be a type unless it follows `::` or `'`.
    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        let mut previous = [' '; 2];
        for tree in std::mem::take(tokens) {
            let is_qualified = matches!(previous, [':', ':'] | [_, '\'']);
            previous = [previous[1], if let TokenTree::Punct(punct) = &tree { punct.as_char() } else { ' ' }];
            let replacement = match &tree {
                TokenTree::Group(group) => {
                    let mut inner = group.stream();
                    self.visit_token_stream_mut(&mut inner);
                    let mut replaced = Group::new(group.delimiter(), inner);
                    replaced.set_span(group.span());
                    Some(replaced.into_token_stream())
                }
                TokenTree::Ident(name) if !is_qualified => self.0(&name.unraw().to_string()),
                _ => None,
            };
            tokens.extend(replacement.unwrap_or_else(|| tree.into()));
        }
    }
}
