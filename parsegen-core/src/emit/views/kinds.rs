//! Prints the two enums by which a program matches on any node: `AnyRule` and `TokenKind`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::model::RuleViews;
use super::names::{Scope, camel_case, code, spell};
use super::types::{self, Variant};
use crate::grammar::{Grammar, Token, TokenId};
use crate::ordered::Sort;

pub fn any_rule(grammar: &Grammar, rules: &[RuleViews]) -> TokenStream {
    let variants = rules.iter().map(|rule| Variant {
        name: &rule.name.of_type,
        doc: format!("The rule {}.", code(&grammar.rules[rule.id].name)),
        of_type: &rule.name.of_type,
        numbers: rule.views.iter().map(|view| view.number).collect(),
    });
    let doc = "The view of a node of any rule, to `match` on.".to_owned();
    types::of_enum(&format_ident!("AnyRule"), &[doc], &variants.collect::<Vec<_>>())
}

pub fn token_kind(grammar: &Grammar) -> TokenStream {
    let names = token_names(grammar);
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
            pub fn of(node: __rt::Node<'_>) -> __rt::Option<Self> {
                let all: &[Self] = &[#(Self::#names),*];
                __rt::Option::Some(all[__rt::kind_of(node, &__SCHEMA)?])
            }
        }
    }
}

/// The name of each token's variant. Tokens that the user named choose first.
fn token_names(grammar: &Grammar) -> Vec<Ident> {
    let has_name =
        |token: &Token| token.name.starts_with(|first: char| first == '_' || first.is_alphabetic());
    let mut tokens: Vec<(TokenId, &Token)> = grammar.tokens.iter().collect();
    tokens.order_by(|&(id, token)| id == TokenId::END || id == TokenId::INVALID || !has_name(token));
    let mut scope = Scope::new(&[]);
    let claim = |(id, token): (TokenId, &Token)| {
        let words = match (id, &token.literal) {
            (TokenId::END, _) => "eof".to_owned(),
            (TokenId::INVALID, _) => "invalid".to_owned(),
            _ if has_name(token) => token.name.clone(),
            (_, Some(literal)) => spell(literal),
            _ if token.is_skipped => "skipped".to_owned(),
            _ => spell(token.name.trim_matches(['"', '\''])),
        };
        (id, scope.claim(&camel_case(&words)))
    };
    let mut names: Vec<(TokenId, Ident)> = tokens.into_iter().map(claim).collect();
    names.order_by(|&(id, _)| id);
    names.into_iter().map(|(_, name)| name).collect()
}
