//! Prints what the functions of the module `complete` know of the grammar.

use model::decision::Openings;
use model::grammar::Grammar;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

pub fn vocabulary(
    grammar: &Grammar,
    Openings { sets, of_states, of_entries, first }: &Openings,
) -> TokenStream {
    let list = |numbers: &Vec<u32>| {
        let numbers = numbers.iter().copied().map(Literal::u32_unsuffixed);
        quote!(&[#(#numbers),*])
    };
    let (sets, of_states, of_entries) = (sets.iter().map(list), list(of_states), list(of_entries));
    let tokens = grammar.tokens.values().map(|token| &token.name);
    let (rules, first) =
        (grammar.rules.values().map(|rule| &rule.name), first.iter().map(|bits| Literal::byte_string(bits)));
    let has_words = !grammar.policies.has_no_lexer;
    quote! {
        static __VOCABULARY: __rt::Vocabulary<'static> = __rt::Vocabulary {
            tokens: &[#(#tokens),*],
            rules: &[#((#rules, #first)),*],
            sets: &[#(#sets),*],
            of_states: #of_states,
            of_entries: #of_entries,
            has_words: #has_words,
        };
    }
}
