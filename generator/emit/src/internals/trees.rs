//! Prints the functions that run the parser of the tree.

use model::grammar::TokenSet;
use model::plan::Plan;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Internals;
use crate::entries::Entry;
use crate::names::number;
use crate::scanner::Start;
use crate::tokens::Tokens;
use crate::{hooks, sources, tree};

impl Internals<'_> {
    /// With `starts`, the plan is printed a second time, to read the bytes of a text that has no error.
    pub(super) fn trees(&mut self, plan: &Plan, starts: Option<&[Start]>, module: &mut Tokens) {
        let (adaptive_type, adaptive) = self.adaptive();
        let alphabet = self.alphabet.clone().filter(|_| self.actions.grammar.policies.joins_characters);
        let builder = if alphabet.is_some() { quote!(CharacterBuilder) } else { quote!(Builder) };
        self.items.extend(quote! {
            type __TreeParser<'b, 'input> = __rt::Parser<&'b mut __rt::tree::#builder<'input>, #adaptive_type>;
        });
        let (recover, stack) = (self.recover(), self.stack(plan));
        let scanner = self.scanner.clone();
        self.items.extend(starts.map(|_| quote!(type __Drawer<'input> = __rt::Parser<__rt::tree::FusedBuilder<'input, #scanner>, #adaptive_type>;)));
        let draws = starts.map(|_| self.procedures(plan, starts, module));
        // Views know their own trees by the address of this table.
        let trees = self.form.module("tree");
        let schema = quote!(__rt::tree::Shapes::new(&#trees::__schema::TABLE, &__NETWORK));
        for (index, run) in self.procedures(plan, None, module).into_iter().enumerate() {
            let (rule, entry) = (plan.entries[index].0, number(index));
            let parse = quote!(&mut |__builder| __TreeParser::new(__builder, #adaptive).build(#stack, #run));
            let leaves = self.leaves(index, module);
            let build =
                |parse| quote!(__rt::tree::build(#schema, #leaves, __NETWORK, #entry, #recover, #parse));
            let tree = match &alphabet {
                Some(alphabet) => {
                    let anyway = build(quote!(__parse));
                    quote!(__rt::tree::build_of_characters(#schema, #alphabet, text, #parse, |__parse| #anyway))
                }
                None => build(parse.clone()),
            };
            self.bodies.entry((rule, Entry::Whole)).or_insert_with(|| {
                if alphabet.is_some() || self.actions.grammar.options.tokens.is_some() {
                    return quote!(__rt::first_error(&#tree));
                }
                let source = sources::lexed(self.analysis, Some(&self.scanner), index);
                quote!(__rt::tree::check((__NETWORK, #entry), || #source, #parse))
            });
            let tree = match draws.as_ref().map(|draws| &draws[index]) {
                Some(draw) => quote! {
                    __Drawer::new(__rt::tree::FusedBuilder::new(&__LEXER, text), #adaptive)
                        .draw(#schema, #stack, #draw)
                        .unwrap_or_else(|| #tree)
                },
                None => tree,
            };
            let joined = self.actions.grammar.joined.map(|kind| {
                let (rules, kind) =
                    (Literal::byte_string(&self.actions.grammar.borrowed_rules()), module.kind(kind));
                quote!(__rt::tree::join_in_rules(#tree, #rules, #kind))
            });
            let tree = tree::in_text_type(self.actions.grammar, joined.unwrap_or(tree));
            self.bodies.insert((rule, Entry::Tree), tree);
        }
    }

    /// Every public function of a grammar with hooks runs the tree's parser.
    pub(super) fn with_hooks(&mut self, plan: &Plan, module: &mut Tokens) {
        let (grammar, stack) = (self.actions.grammar, self.stack(plan));
        self.items.extend(hooks::schema(grammar));
        self.items.extend(quote! {
            type __TreeParser<'b, 'input> = __rt::Parser<&'b mut __rt::tree::Builder<'input>, __rt::hook::Hooked<'b>>;
        });
        for (index, run) in self.procedures(plan, None, module).into_iter().enumerate() {
            let parse =
                quote!(&mut |__builder, __hooked| __TreeParser::new(__builder, __hooked).build(#stack, #run));
            for (entry, body) in hooks::bodies(grammar, self.form, &number(index), &parse) {
                self.bodies.insert((plan.entries[index].0, entry), body);
            }
        }
    }

    /// All the tokens of `text`, for the tree of the public rule with this index.
    pub(super) fn leaves(&self, entry: usize, module: &mut Tokens) -> TokenStream {
        let grammar = self.actions.grammar;
        if grammar.options.tokens.is_some() {
            let tokens = sources::classified(grammar);
            return quote!(__rt::tree::Leaves::collect(text, #tokens.map(|__token| __token.map(|__token| __token.0))));
        }
        let skipped = TokenSet::from_iter(grammar.tokens.ids().filter(|&id| grammar.tokens[id].is_skipped));
        let (skipped, source) =
            (module.test(&skipped).and(None), sources::lexed(self.analysis, Some(&self.scanner), entry));
        quote!(__rt::tree::Leaves::scan(#source, |__kind| match __kind { #skipped => true, _ => false }))
    }
}
