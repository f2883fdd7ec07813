//! Prints the two enums by which a program matches on any node: `AnyRule` and `TokenKind`.

use model::grammar::{Grammar, TokenId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::rules::RuleViews;
use super::types::{self, Variant};
use crate::names::{camel_case, code, of_tokens};

pub fn any_rule(grammar: &Grammar, rules: &[RuleViews]) -> TokenStream {
    let variants = rules.iter().map(|rule| Variant {
        name: &rule.name.of_type,
        doc: format!("The rule {}.", code(&grammar.rules[rule.id].name)),
        of_type: &rule.name.of_type,
        numbers: rule.views.iter().map(|view| view.number).collect(),
    });
    let doc = "The view of a node of any rule, to `match` on.".to_owned();
    types::of_enum(grammar, &format_ident!("AnyRule"), &[doc], &variants.collect::<Vec<_>>())
}

pub fn token_kind(grammar: &Grammar) -> TokenStream {
    let node = crate::types::of_tree(grammar, &quote!(__rt::Node), &quote!('_));
    let names = of_tokens(grammar, camel_case);
    let names = Vec::from_iter(names.values());
    let docs = grammar.tokens.iter().map(|(id, token)| match id {
        TokenId::END => "The end of the input, where a rule mentions `EOF`.".to_owned(),
        TokenId::INVALID => "Text that is no token.".to_owned(),
        _ if token.docs.is_empty() => format!("The token {}.", code(&token.name)),
        _ => token.docs.join("\n"),
    });
    quote! {
        /// The tokens of the grammar.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind { #(#[doc = #docs] #names),* }

        impl TokenKind {
            /// Which token `node` is, be it read, skipped or missing.
            #[inline]
            pub fn of(node: #node) -> __rt::Option<Self> {
                let all: &[Self] = &[#(Self::#names),*];
                __rt::Option::Some(all[__rt::kind_of(node, &__SCHEMA)?])
            }
        }
    }
}
