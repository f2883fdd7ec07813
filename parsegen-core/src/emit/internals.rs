//! Prints what stands behind the public functions: tables, the scanner, and the procedures of each plan.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::actions::Actions;
use super::entries::{self, Entry};
use super::names::{self, number};
use super::procedures::Printer;
use super::scanner::{Scanner, Start};
use super::sets::Sets;
use super::{Form, views};
use crate::grammar::{AlternativeId, Grammar, RuleId, TokenSet};
use crate::id::Id;
use crate::ordered::Map;
use crate::pipeline::Analysis;
use crate::plan::{DEFAULT_MAX_DEPTH, Operation, Plan, ProcedureId, Reading, Statement};
use crate::rust::Type;

pub struct Internals<'a> {
    actions: Actions<'a>,
    analysis: &'a Analysis,
    form: &'a Form,
    pub items: TokenStream,
    /// The code of each public function.
    pub bodies: Map<(RuleId, Entry), TokenStream>,
}

impl<'a> Internals<'a> {
    pub fn new(actions: Actions<'a>, analysis: &'a Analysis, form: &'a Form) -> Self {
        let mut internals = Self { actions, analysis, form, items: tables(analysis), bodies: Map::new() };
        let grammar = actions.grammar;
        let scanner =
            analysis.lexicon.as_ref().map(|lexicon| Scanner::new(grammar, lexicon, &analysis.thresholds));
        let mut sets = Sets::new(analysis.thresholds.pattern_ranges);
        internals.items.extend(scanner.as_ref().map(|scanner| scanner_module(grammar, scanner)));
        internals.items.extend(grammar.options.tokens.as_ref().map(|tokens| classifier(grammar, tokens)));
        if let Some(plan) = &analysis.tree {
            internals.trees(plan, &mut sets);
        }
        if let Some(plan) = &analysis.values {
            let starts = scanner.as_ref().and_then(Scanner::starts);
            internals.values(plan, starts.filter(|starts| can_fuse(analysis, plan, starts)), &mut sets);
        }
        if grammar.options.tree || scanner.is_some() {
            internals.guards();
        }
        internals.prefixes();
        internals.items.extend(sets.items());
        internals
    }

    /// Prints the procedures of `plan`, and returns a closure that runs each of its entries.
    fn procedures(&mut self, plan: &Plan, starts: Option<&[Start]>, sets: &mut Sets) -> Vec<TokenStream> {
        let (actions, analysis) = (self.actions, self.analysis);
        let mut printer = Printer { actions, analysis, plan, starts, sets, current: ProcedureId(0) };
        self.items.extend(plan.procedures.ids().map(|id| printer.function(id)));
        let depth = Literal::u32_unsuffixed(actions.grammar.options.max_depth.unwrap_or(DEFAULT_MAX_DEPTH));
        let calls = plan.entries.iter().map(|&(_, entry)| printer.invocation(entry, &quote!(#depth), 0));
        calls.map(|call| quote!(|__p| #call)).collect()
    }

    /// What the parser of `plan` needs of the stack.
    fn stack(&self, plan: &Plan) -> TokenStream {
        let grammar = self.actions.grammar;
        if let Some(bytes) = grammar.options.max_stack.map(Literal::u32_unsuffixed) {
            return quote!(__rt::MaxStack(#bytes));
        }
        let (mut statements, mut has_actions) = (0, false);
        plan.walk(&mut |statement| {
            statements += 1;
            has_actions |= matches!(statement.operation(), Some(Operation::Mark { .. }));
        });
        let statements = number(statements);
        if plan.reading == Reading::Tree {
            return quote!(const { __rt::StackUse::new(#statements, &[], false) });
        }
        let of_tokens = grammar.tokens.values().map(|token| &token.value_type);
        let types = grammar.rules.values().map(|rule| &rule.value_type).chain(of_tokens).flatten();
        let types = Map::from_iter(types.map(|written| (written.tokens.to_string(), &written.tokens)));
        let types = types.values();
        quote!(const { __rt::StackUse::new(#statements, &[#(__rt::size_of::<#types>()),*], #has_actions) })
    }

    /// The type and the value of what a parser keeps for adaptive prediction.
    fn adaptive(&self) -> (TokenStream, TokenStream) {
        if self.analysis.decided.is_adaptive() {
            (quote!(__rt::Adaptive<'static>), quote!(__rt::Adaptive::new(__NETWORK, &__POOL)))
        } else {
            (quote!(()), quote!(()))
        }
    }

    fn values(&mut self, plan: &Plan, starts: Option<&[Start]>, sets: &mut Sets) {
        let options = &self.actions.grammar.options;
        let (input_type, input, prefix) = if let Some(Type { tokens, .. }) = &options.tokens {
            let input = quote!(__rt::Supplied::new(text, __rt::classify(text, tokens, __kind_of)));
            (quote!(__rt::Supplied<'input, #tokens>), input, None)
        } else {
            self.items.extend(scan_type(plan));
            let input = if starts.is_some() { quote!(__rt::Cursor) } else { quote!(__rt::Stream) };
            let prefix = quote!(#input::of_prefix(&__LEXER, __prefix));
            (quote!(#input<'input, __Scan>), quote!(#input::new(&__LEXER, text)), Some(prefix))
        };
        let (adaptive_type, adaptive) = self.adaptive();
        self.items.extend(quote!(type __Parser<'input> = __rt::Parser<#input_type, #adaptive_type>;));
        let stack = self.stack(plan);
        let state = options.state.as_ref().map(|_| quote!(let __state = state;));
        for (index, run) in self.procedures(plan, starts, sets).into_iter().enumerate() {
            let entry = number(index);
            let body =
                |input| quote!(#state __Parser::new(#input, #adaptive).run(&__NETWORK, #entry, #stack, #run));
            let rule = plan.entries[index].0;
            self.bodies.insert((rule, Entry::Whole), body(&input));
            self.bodies.extend(prefix.as_ref().map(|input| ((rule, Entry::Prefix), body(input))));
        }
    }

    fn trees(&mut self, plan: &Plan, sets: &mut Sets) {
        let grammar = self.actions.grammar;
        let (adaptive_type, adaptive) = self.adaptive();
        self.items.extend(quote! {
            type __TreeParser<'b, 'input> = __rt::Parser<&'b mut __rt::tree::Builder<'input>, #adaptive_type>;
        });
        let leaves = if grammar.options.tokens.is_some() {
            let tokens = quote!(__rt::classify(text, tokens, __kind_of));
            quote!(__rt::tree::Leaves::collect(text, #tokens.map(|__token| __token.map(|__token| __token.0))))
        } else {
            let skipped =
                TokenSet::from_iter(grammar.tokens.ids().filter(|&id| grammar.tokens[id].is_skipped));
            let skipped = sets.test(&skipped).and(None);
            let is_skipped = quote!(|__kind| match __kind { #skipped => true, _ => false });
            let lexer = quote!(__rt::lexer::Lexer::new(&__LEXER, text));
            quote!(__rt::tree::Leaves::scan(#lexer, __scanner::__token, #is_skipped))
        };
        let stack = self.stack(plan);
        let (module, schema) = (entries::tree_module(self.form), views::schema_path());
        for (index, run) in self.procedures(plan, None, sets).into_iter().enumerate() {
            let (rule, entry) = (plan.entries[index].0, number(index));
            let parse = quote!(&mut |__builder| __TreeParser::new(__builder, #adaptive).build(#stack, #run));
            let tree =
                quote!(__rt::tree::build(&#module::#schema, #leaves, __NETWORK, #entry, &__guard, #parse));
            self.bodies.insert((rule, Entry::Whole), quote!(__rt::first_error(&#tree)));
            self.bodies.insert((rule, Entry::Tree), tree);
        }
    }

    /// Prints `__guard`, which runs a guard without a parser. It cannot run those that read `state`.
    fn guards(&mut self) {
        let guards =
            guards(self.actions.grammar, false).map(|id| (number(id.index()), self.actions.guard(id)));
        let arms = Vec::from_iter(guards.map(|(id, condition)| quote!(#id => #condition)));
        self.items.extend(quote! {
            fn __guard<'input>(__alternative: u32, __next: &'input str) -> bool {
                match __alternative { #(#arms)* _ => true }
            }
        });
    }

    /// The stepper finds how long the prefix is, so that no decision need allow for an early end.
    fn prefixes(&mut self) {
        let read_state = Vec::from_iter(guards(self.actions.grammar, true).map(|id| number(id.index())));
        for (index, &(rule, _)) in self.analysis.machine.entries.iter().enumerate() {
            // Without values there is nothing left for a parser to find out.
            let parse = self.bodies.remove(&(rule, Entry::Prefix)).unwrap_or(quote!(__rt::Result::Ok(())));
            let entry = number(index);
            let body = quote! {
                let mut __lexer = __rt::lexer::Lexer::new(&__LEXER, text);
                let __prefix =
                    __rt::predict::prefix_of_text(__NETWORK, #entry, &mut __lexer, &__guard, &[#(#read_state),*])?;
                let __result = { #parse };
                __result.map(|__value| (__value, &text[__prefix.end..]))
            };
            self.bodies.insert((rule, Entry::Prefix), body);
        }
    }
}

/// The alternatives with a guard that reads `state`, or those with one that does not.
fn guards(grammar: &Grammar, read_state: bool) -> impl Iterator<Item = AlternativeId> {
    grammar.alternatives.ids().filter(move |&id| {
        let guard = grammar.alternatives[id].guard.as_ref();
        guard.is_some_and(|guard| read_state == (grammar.options.state.is_some() && guard.uses.state))
    })
}

fn tables(Analysis { lexicon, decided, .. }: &Analysis) -> TokenStream {
    let network = Literal::byte_string(&decided.table);
    let mut items = quote! {
        static __NETWORK: __rt::predict::Network<'static> = __rt::predict::Network::new(#network);
    };
    if let Some(lexicon) = lexicon {
        let (table, finishers) = (Literal::byte_string(&lexicon.table), lexicon.finishers.iter());
        let finishers = finishers.map(|path| &path.tokens);
        items.extend(quote! {
            static __LEXER: __rt::lexer::Table<'static> = __rt::lexer::Table::new(#table, &[#(#finishers),*]);
        });
    }
    if decided.is_adaptive() {
        items.extend(quote!(
            static __POOL: __rt::predict::Pool = __rt::predict::Pool::new();
        ));
    }
    for (id, automaton) in decided.decisions.automata.iter() {
        let (name, table) = (format_ident!("__AUTOMATON_{}", id.0), Literal::byte_string(&automaton.table));
        items.extend(quote!(#[allow(dead_code)] const #name: &[u8] = #table;));
    }
    items
}

fn scanner_module(grammar: &Grammar, scanner: &Scanner) -> TokenStream {
    let (library, items) = (names::library(grammar), scanner.items());
    quote!(mod __scanner { use #library::__private as __rt; #items })
}

fn scan_type(plan: &Plan) -> TokenStream {
    let mut needs_ends = false;
    plan.walk(&mut |statement| {
        needs_ends |=
            matches!(statement.operation(), Some(Operation::End | Operation::Mark { start: Some(_), .. }));
    });
    quote! {
        struct __Scan;

        impl __rt::Scan for __Scan {
            const NEEDS_ENDS: bool = #needs_ends;

            #[inline(always)]
            fn token(__lexer: &mut __rt::lexer::Lexer<'_>, __at: usize) -> (__rt::Kind, usize) {
                __scanner::__token(__lexer, __at)
            }

            #[inline(always)]
            fn skip(__lexer: &mut __rt::lexer::Lexer<'_>, __at: usize) -> usize {
                __scanner::__skip(__lexer, __at)
            }
        }
    }
}

/// The function that gives the kind of a user's token, or `None` for one that is skipped.
fn classifier(grammar: &Grammar, Type { tokens: token_type, .. }: &Type) -> TokenStream {
    let arms = grammar.tokens.iter().filter_map(|(id, token)| {
        let (pattern, kind) = (&token.matcher.as_ref()?.tokens, number(id.index()));
        Some(if token.is_skipped {
            quote!(#pattern => __rt::None,)
        } else {
            quote!(#pattern => __rt::Some(#kind),)
        })
    });
    quote! {
        #[allow(unused_variables)]
        fn __kind_of<'input>(__token: &#token_type) -> __rt::Option<__rt::Kind> {
            match __token {
                #(#arms)*
                #[allow(unreachable_patterns)]
                _ => __rt::Some(__rt::INVALID),
            }
        }
    }
}

/// Adaptive prediction reads too many tokens again for that to pay.
fn can_fuse(analysis: &Analysis, plan: &Plan, starts: &[Start]) -> bool {
    let arms = |tokens: &TokenSet| starts.iter().filter(|start| start.tokens.overlaps(tokens)).count();
    let mut total = 0;
    plan.walk(&mut |statement| match statement {
        Statement::Switch(switch, _) => {
            total += switch.cases.iter().map(|case| arms(&case.tokens)).sum::<usize>()
        }
        Statement::Run(Operation::Expect(tokens)) => total += arms(tokens),
        _ => {}
    });
    !analysis.decided.is_adaptive() && total <= analysis.thresholds.fused_arms
}
