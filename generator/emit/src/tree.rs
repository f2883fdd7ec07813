//! Prints the module that holds what a grammar with `tree` adds.

use model::grammar::{Encoding, Grammar};
use model::schema;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

#[cfg(feature = "views")]
use super::views::items as views;
use super::{Form, names};

/// The runtime's `tree`, with the type of text that the grammar parses.
pub fn in_text_type(grammar: &Grammar, tree: TokenStream) -> TokenStream {
    if grammar.options.encoding == Encoding::Bytes { quote!(__rt::tree::of_bytes(#tree)) } else { tree }
}

/// The `entries` are its only values, so they cannot clash with the rest.
pub fn module(grammar: &Grammar, form: &Form, entries: &TokenStream) -> TokenStream {
    let (name, mut shapes) = (form.module("tree"), schema::plain_shapes(grammar));
    let views = views(grammar, &names::library(grammar), &mut shapes);
    let table = schema::encode(grammar, &shapes);
    let (length, table) = (table.len(), Literal::byte_string(&table));
    quote! {
        /// Syntax trees of this grammar: a typed view of each rule, and a visitor.
        pub mod #name {
            #entries #views

            #[doc(hidden)]
            pub mod __schema {
                pub static TABLE: [u8; #length] = *#table;
            }
        }
    }
}

/// Without the feature, whoever names a view is told there why it is of no use.
#[cfg(not(feature = "views"))]
fn views<Shapes>(grammar: &Grammar, _: &TokenStream, _: &mut Shapes) -> TokenStream {
    let mut scope = names::Scope::new(&names::BESIDE_VIEWS);
    let views = grammar.rules.values().map(|rule| scope.claim(&names::camel_case(rule.name_in_rust())));
    let note = "typed views take the feature `views` of parsegen, which is off [needs-feature]";
    let off = quote!(#[doc(hidden)] #[deprecated(note = #note)]);
    quote! {
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug)]
        pub enum __ViewsAreOff {}
        #(#off pub type #views<'tree> = &'tree __ViewsAreOff;)*
        #off pub type AnyRule<'tree> = &'tree __ViewsAreOff;
        #off pub type TokenKind = __ViewsAreOff;
        #off pub trait Visitor<'tree> {}
    }
}
