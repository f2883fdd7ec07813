//! Prints the generic parameters of a parser's functions: `'input`, and those of the option `generics`.

use model::grammar::Grammar;
use model::rust::Parameter;
use proc_macro2::TokenStream;
use quote::quote;

use super::actions::as_generated;
use super::names::words_in;

#[derive(Default)]
pub struct Generics<'a>(Vec<&'a Parameter>);

impl<'a> Generics<'a> {
    /// Those of a function that runs actions.
    pub fn all(grammar: &'a Grammar) -> Self {
        Self(grammar.options.generics.iter().collect())
    }

    /// Those that the type of the user's tokens needs. A caller could not infer any other.
    pub fn of_tokens(grammar: &'a Grammar) -> Self {
        let all = &grammar.options.generics;
        let mut needed = vec![false; all.len()];
        let mut work = Vec::from_iter(grammar.options.tokens.iter().map(|written| &written.tokens));
        while let Some(words) = work.pop().map(words_in) {
            for (parameter, is_needed) in all.iter().zip(&mut needed) {
                if words.contains(&parameter.name.to_string()) && !std::mem::replace(is_needed, true) {
                    work.push(&parameter.declaration);
                }
            }
        }
        Self(
            all.iter()
                .zip(needed)
                .filter_map(|(parameter, is_needed)| is_needed.then_some(parameter))
                .collect(),
        )
    }

    /// What follows the name of a function. The user may declare `'input` too, to give it bounds.
    pub fn declared(&self) -> TokenStream {
        let has_input = self.0.iter().any(|parameter| parameter.is_lifetime && parameter.name == "input");
        // As generated, a lifetime is not reported in the functions that have little or no use for it.
        let own = self.0.iter().map(|Parameter { declaration, is_lifetime, .. }| match is_lifetime {
            true => declaration.clone().into_iter().map(as_generated).collect(),
            false => declaration.clone(),
        });
        let all = (!has_input).then(|| quote!('input)).into_iter().chain(own);
        quote!(<#(#all),*>)
    }

    /// What follows it in a call.
    pub fn passed(&self) -> Option<TokenStream> {
        let names =
            Vec::from_iter(self.0.iter().filter(|it| !it.is_lifetime).map(|parameter| &parameter.name));
        (!names.is_empty()).then(|| quote!(::<#(#names),*>))
    }
}
