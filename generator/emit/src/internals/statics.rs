//! Prints the tables that the runtime reads, and the caches that it keeps.

use model::analysis::Analysis;
use model::grammar::Grammar;
use model::id::Id;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Internals;
use crate::names::number;

impl Internals<'_> {
    /// The network, with a function for the guards that need no parser.
    pub(super) fn network(&self) -> TokenStream {
        let (grammar, table) = (self.actions.grammar, Literal::byte_string(&self.analysis.decided.table));
        let arms = grammar.alternatives.iter().filter_map(|(id, alternative)| {
            let guard = alternative.guard.as_ref().filter(|_| !grammar.guard_reads_state(id))?;
            let (id, condition) = (number(id.index()), self.actions.guard(id));
            Some(match guard.uses.next {
                true => quote!(#id => __next.map(|__next| #condition),),
                false => quote!(#id => __rt::Some(#condition),),
            })
        });
        let arms = TokenStream::from_iter(arms);
        let head =
            quote!(static __NETWORK: __rt::predict::Network<'static> = __rt::predict::Network::new(#table));
        if arms.is_empty() {
            return quote!(#head;);
        }
        quote! {
            pub(super) fn __guard<'input>(__alternative: u32, __next: __rt::Option<__rt::Slice<'input>>) -> __rt::Option<bool> {
                match __alternative { #arms _ => __rt::None }
            }
            #head.with_guards(&__guard);
        }
    }
}

pub(super) fn tables(
    grammar: &Grammar,
    analysis @ Analysis { lexicon, decided, .. }: &Analysis,
) -> TokenStream {
    let mut items = TokenStream::new();
    if let Some(lexicon) = lexicon {
        let (table, finishers) = (Literal::byte_string(&lexicon.table), lexicon.finishers.iter());
        let text = grammar.options.encoding.rust_type();
        let finishers = finishers.map(|path| {
            let path = &path.tokens;
            quote!(|__matched, __rest| __rt::lexer::finish::<#text, _>(#path, __matched, __rest))
        });
        items.extend(quote! {
            static __LEXER: __rt::lexer::Table<'static> = __rt::lexer::Table::new(#table, &[#(#finishers),*]);
        });
    }
    let needs_pool = decided.is_adaptive()
        || analysis.needs_context()
        || analysis.is_recognized
        || grammar.options.hooks.is_some();
    let pools = [needs_pool.then(|| quote!(__POOL)), analysis.has_splits().then(|| quote!(__SPELLINGS))];
    let pools = pools.iter().flatten();
    items.extend(quote!(#(static #pools: __rt::predict::Pool = __rt::predict::Pool::new();)*));
    let measures = quote!(
        static __MEASURES: __rt::predict::Measures = __rt::predict::Measures::new();
    );
    items.extend(grammar.options.tokens.is_none().then_some(measures));
    items
}
