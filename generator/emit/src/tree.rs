//! Prints the module that holds what a grammar with `tree` adds.

use model::grammar::Grammar;
use model::schema;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

#[cfg(feature = "views")]
use super::views::items as views;
use super::{Form, names};

/// `tree`, or for a derived parser `sql_lite_tree` beside `SqlLite`.
pub fn module_name(form: &Form) -> Ident {
    let Form::Derive(parser) = form else { return format_ident!("tree") };
    let name = names::snake_case(parser.to_string().trim_start_matches("r#"));
    format_ident!("{name}_tree", span = parser.span())
}

/// The `entries` are its only values, so they cannot clash with the rest.
pub fn module(grammar: &Grammar, form: &Form, entries: &TokenStream) -> TokenStream {
    let (name, mut shapes) = (module_name(form), schema::plain_shapes(grammar));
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
