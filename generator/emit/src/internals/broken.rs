//! Prints the functions for text that may be broken: `recover` and `complete`.

use model::decision::Openings;
use model::graph;
use model::plan::Plan;
use proc_macro2::TokenStream;
use quote::quote;

use super::Internals;
use crate::entries::Entry;
use crate::names::number;
use crate::scanner::Start;
use crate::tokens::Tokens;
use crate::{completion, hooks, salvage, sources};

impl Internals<'_> {
    /// The function that finds the errors in some leaves.
    pub(super) fn recover(&self) -> TokenStream {
        if self.analysis.has_splits_in_sentences() {
            return quote!(__rt::tree::recover_spelled);
        }
        let has_lines = self.analysis.has_lines();
        let reads_again = self.analysis.lexes_in_order();
        let recover = if reads_again { quote!(recover_in_context::<#has_lines>) } else { quote!(recover) };
        quote!(__rt::tree::#recover)
    }

    /// With `starts`, the plan is printed a second time, to read the bytes of a text that needs no repair.
    pub(super) fn salvage(&mut self, plan: &Plan, starts: Option<&[Start]>, module: &mut Tokens) {
        let (grammar, scanner) = (self.actions.grammar, self.scanner.clone());
        let ((adaptive_type, adaptive), recover, stack) = (self.adaptive(), self.recover(), self.stack(plan));
        let is_parsed = graph::reachable(&grammar.references(), grammar.public_rules());
        self.rules.extend(salvage::menders(self.actions, |rule| is_parsed[rule]));
        self.items.extend(quote! {
            type __Salvager<'list, 'input, Token> = __rt::Parser<__rt::salvage::Listed<'list, 'input, Token>, #adaptive_type>;
        });
        self.items.extend(starts.map(|_| quote!(type __Skimmer<'input> = __rt::Parser<__rt::Cursor<'input, __rt::WithEnds<#scanner>>, #adaptive_type>;)));
        let skims = starts.map(|_| self.procedures(plan, starts, module));
        let state = grammar.options.state.as_ref().map(|_| quote!(let __state = state;));
        for (index, run) in self.procedures(plan, None, module).into_iter().enumerate() {
            let entry = number(index);
            let method = |run| quote!(salvage((&__NETWORK, #entry), #stack, __damage, #run));
            let (list, leaves) = if grammar.options.tokens.is_some() {
                let tokens = sources::classified(grammar);
                (quote!(collect(text, #tokens)), quote!(__rt::salvage::List::leaves))
            } else {
                let (source, leaves) =
                    (sources::lexed(self.analysis, Some(&scanner), index), self.leaves(index, module));
                (quote!(pull(#source)), quote!(|_| #leaves))
            };
            let run = method(&run);
            let parse = quote!(|__input, __damage| __Salvager::new(__input, #adaptive).#run);
            let mut result = quote!(__rt::salvage::salvage(__rt::salvage::List::#list, &mut #leaves, (__NETWORK, #entry, #recover), &mut #parse));
            if let Some(skim) = skims.as_ref().map(|skims| method(&skims[index])) {
                let given = if state.is_some() { quote!(__state) } else { quote!(&mut ()) };
                let skim = quote!(|__damage, __state| __Skimmer::new(__rt::Cursor::new(&__LEXER, text), #adaptive).#skim);
                let plain = &self.bodies[&(plan.entries[index].0, Entry::Whole)];
                let parse = if salvage::can_break_in_sentence(grammar) {
                    skim.clone()
                } else {
                    let name = if state.is_some() { quote!(state) } else { quote!(_) };
                    quote!(|_, #name| { #plain }.map(__rt::Some).map_err(__rt::Some))
                };
                result = quote!(__rt::salvage::salvage_sentence(text, #given, #skim, #parse).unwrap_or_else(|| #result));
            }
            if grammar.options.error.is_none() {
                result = quote!(__rt::salvage::without_actions(#result));
            }
            self.bodies.insert((plan.entries[index].0, Entry::Recover), quote!(#state #result));
        }
    }

    pub(super) fn completions(&mut self, openings: &Openings, module: &mut Tokens) {
        let (grammar, recover) = (self.actions.grammar, self.recover());
        self.items.extend(completion::vocabulary(grammar, openings));
        for (index, &(rule, _)) in self.analysis.machine.entries.iter().enumerate() {
            let (entry, leaves) = (number(index), self.leaves(index, module));
            let ask = match grammar.options.tokens {
                Some(_) => quote!(of_leaves(&#leaves, offset)),
                None if grammar.options.hooks.is_some() => hooks::completion(grammar, self.form),
                None => quote!(of_text(text, offset, &|text, __read| __read(&#leaves))),
            };
            let fields =
                quote!(vocabulary: &__VOCABULARY, network: __NETWORK, entry: #entry, recover: #recover);
            self.bodies.insert((rule, Entry::Complete), quote!(__rt::Completer { #fields }.#ask));
        }
    }
}
