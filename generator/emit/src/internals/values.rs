//! Prints the plain functions and those for prefixes.

use model::plan::{Operation, Plan, Statement};
use proc_macro2::Literal;
use quote::quote;

use super::Internals;
use crate::entries::Entry;
use crate::names::number;
use crate::scanner::Start;
use crate::tokens::Tokens;
use crate::{sources, types};

impl Internals<'_> {
    pub(super) fn values(
        &mut self,
        plan: &Plan,
        starts: Option<&[Start]>,
        finds_prefixes: bool,
        module: &mut Tokens,
    ) {
        let options = &self.actions.grammar.options;
        let (analysis, scanner) = (self.analysis, self.scanner.clone());
        let input_type = match (&options.tokens, starts) {
            (Some(_), _) => quote!(__rt::Stream<'input, __rt::Supplied<'lexer, 'input, Token>>),
            (None, Some(_)) => quote!(__rt::Cursor<'input, #scanner>),
            (None, None) => {
                let source = sources::lexed_type(analysis, &scanner);
                quote!(__rt::Stream<'input, #source>)
            }
        };
        let (adaptive_type, adaptive) = self.adaptive();
        let generics = if options.tokens.is_some() { quote!('lexer, 'input, Token) } else { quote!('input) };
        self.items.extend(quote!(type __Parser<#generics> = __rt::Parser<#input_type, #adaptive_type>;));
        let stack = self.stack(plan);
        let state = options.state.as_ref().map(|_| quote!(let __state = state;));
        for (index, run) in self.procedures(plan, starts, module).into_iter().enumerate() {
            let (input, source) = match (&options.tokens, starts) {
                (Some(_), _) => {
                    let tokens = sources::classified(self.actions.grammar);
                    (quote!(__rt::Stream), quote!(__rt::Supplied::new(text, #tokens)))
                }
                (None, Some(_)) => (quote!(__rt::Cursor), quote!(&__LEXER, text)),
                (None, None) => (quote!(__rt::Stream), sources::lexed(analysis, Some(&scanner), index)),
            };
            let entry = number(index);
            let parser = quote!(__Parser::new(#input::new(#source), #adaptive));
            let search =
                quote!(#state #parser.find_prefix(#stack, #run, __measure).map(|__end| ((), &text[__end..])));
            let (rule, run) = (plan.entries[index].0, quote!(run(&__NETWORK, #entry, #stack, #run)));
            let parse = if starts.is_some() && analysis.has_splits() {
                let exact = sources::lexed(analysis, None, index);
                quote!(let mut __parser = #parser; __parser.#run.map_err(|__error| __parser.explain_by(#exact, &__NETWORK, #entry, __error)))
            } else {
                quote!(#parser.#run)
            };
            self.bodies.insert((rule, Entry::Whole), quote!(#state #parse));
            if finds_prefixes {
                self.bodies.insert((rule, Entry::Prefix), search);
            } else if options.tokens.is_none() {
                let source = if starts.is_some() {
                    source
                } else {
                    sources::lexed_prefix(analysis, Some(&scanner), index)
                };
                let parser = quote!(let mut __parser = __Parser::new(#input::of_prefix(#source, __prefix), #adaptive););
                let rest = types::as_text(self.actions.grammar, &quote!(__parser.rest()));
                let parse = quote!(#state #parser __parser.#run.map(|__value| (__value, #rest)).map_err(|__error| __parser.judged(&__NETWORK, #entry, __error)));
                self.bodies.insert((rule, Entry::Prefix), parse);
            }
        }
    }

    /// Puts the runtime's automaton before each plain function's parser, where that is faster.
    pub(super) fn recognizers(&mut self) {
        let Some(alphabet) = self.alphabet.as_ref().filter(|_| self.analysis.is_recognized) else { return };
        for (index, &(rule, _)) in self.analysis.machine.entries.iter().enumerate() {
            let (entry, parse) = (number(index), &self.bodies[&(rule, Entry::Whole)]);
            let body = quote! {
                __rt::predict::recognize((__NETWORK, #entry, &__POOL), #alphabet, text).unwrap_or_else(|| { #parse })
            };
            self.bodies.insert((rule, Entry::Whole), body);
        }
    }

    /// The stepper finds how long the prefix is, so that no decision need allow for an early end. It runs before the parser,
    /// unless it `is_last_resort`.
    pub(super) fn prefixes(&mut self, is_last_resort: bool) {
        let decisions = Vec::from_iter(self.analysis.visited().into_iter().map(Literal::u32_unsuffixed));
        let visited = if decisions.is_empty() { quote!(&[]) } else { quote!(__VISITED) };
        let is_used = self.actions.grammar.options.tokens.is_none() && !decisions.is_empty();
        self.items.extend(is_used.then(|| quote!(const __VISITED: &[u32] = &[#(#decisions),*];)));
        for (index, &(rule, _)) in self.analysis.machine.entries.iter().enumerate() {
            // Without values there is nothing left for a parser to find out.
            let parse = self.bodies.remove(&(rule, Entry::Prefix));
            let parse = parse.unwrap_or(quote!(__rt::Result::Ok(((), &text[__prefix.end..]))));
            let entry = number(index);
            let is_plain = !self.analysis.lexes_in_order();
            let source = sources::lexed_prefix(self.analysis, is_plain.then_some(&self.scanner), index);
            let measure = quote!(__rt::predict::longest_prefix((__NETWORK, #entry, &__MEASURES), #visited, &mut #source));
            let body = match is_last_resort {
                true => quote!(let __measure = || #measure; #parse),
                false => quote!(let __prefix = #measure?; #parse),
            };
            self.bodies.insert((rule, Entry::Prefix), body);
        }
    }

    /// Whether the parser of `plan` can look for the end of a prefix by itself. It may pass that end, so it must run no code.
    /// Where it stops is the end, if one token settles each of its decisions.
    pub(super) fn finds_prefixes(&self, plan: &Plan) -> bool {
        let grammar = self.actions.grammar;
        let is_simple = |statement: &Statement| match statement {
            Statement::Switch(switch, _) => switch.is_plain(),
            _ => !matches!(statement.operation(), Some(Operation::Mark { .. })),
        };
        grammar.rules.values().all(|rule| rule.value_type.is_none())
            && grammar.alternatives.values().all(|alternative| alternative.guard.is_none())
            && !self.analysis.has_splits()
            && plan.statements().into_iter().all(is_simple)
    }
}
