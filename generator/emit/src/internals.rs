//! Prints what stands behind the public functions: tables, the scanner, and the procedures of each plan.

use model::analysis::Analysis;
use model::decision::Openings;
use model::grammar::{Encoding, Grammar, RuleId, TokenSet};
use model::graph;
use model::id::Id;
use model::ordered::{Map, Set, Sort};
use model::plan::{DEFAULT_MAX_DEPTH, Operation, Plan, Product, Statement};
use model::source::Sources;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::actions::Actions;
use super::entries::Entry;
use super::headings::headings;
use super::names::{self, number};
use super::procedures::{Frame, Printer};
use super::scanner::{self, Start};
use super::tokens::Tokens;
use super::{Form, completion, hooks, salvage, sources, tree};

pub struct Internals<'a> {
    actions: Actions<'a>,
    analysis: &'a Analysis,
    form: &'a Form,
    /// The type that reads tokens, if the grammar has a lexer.
    scanner: TokenStream,
    /// The tables by which characters are read without it, if they are.
    alphabet: Option<TokenStream>,
    /// The procedures, and all else.
    pub rules: TokenStream,
    pub items: TokenStream,
    /// The code of each public function.
    pub bodies: Map<(RuleId, Entry), TokenStream>,
}

impl<'a> Internals<'a> {
    pub fn new(grammar: &'a Grammar, sources: &'a Sources, analysis: &'a Analysis, form: &'a Form) -> Self {
        let (actions, (scanner, rules, items, bodies)) =
            (Actions { grammar, sources, types: &analysis.machine.types }, Default::default());
        let mut internals = Self { actions, analysis, form, scanner, alphabet: None, rules, items, bodies };
        let mut tokens = Tokens::new(grammar, analysis.thresholds.pattern_ranges);
        let starts = analysis.lexicon.as_ref().and_then(|_| scanner::define(grammar, analysis, &mut tokens));
        for (id, automaton) in analysis.decided.decisions.automata.iter() {
            let (name, table) =
                (format_ident!("__AUTOMATON_{}", id.0), Literal::byte_string(&automaton.table));
            tokens.constant(&name, &quote!(&[u8]), &table);
        }
        internals.scanner.extend(
            analysis
                .lexicon
                .as_ref()
                .map(|_| sources::scanner(grammar, analysis, starts.is_some(), &mut tokens)),
        );
        let joins_characters = analysis.tree.is_some() && grammar.policies.joins_characters;
        let characters = analysis.characters().filter(|_| analysis.is_recognized || joins_characters);
        internals.alphabet = characters.map(|characters| sources::alphabet(characters, &mut tokens));
        if let Some(plan) = &analysis.values {
            let starts = starts.as_deref().filter(|starts| can_fuse(analysis, plan, starts));
            internals.values(plan, starts, &mut tokens);
        }
        if let Some(plan) = analysis.tree.as_ref().filter(|_| grammar.options.hooks.is_some()) {
            internals.with_hooks(plan, &mut tokens);
        } else {
            if let Some(plan) = &analysis.tree {
                let is_small = analysis.machine.functions.len() <= analysis.thresholds.twice_printed;
                let starts = starts.as_deref().filter(|starts| is_small && !joins_characters && can_fuse(analysis, plan, starts));
                internals.trees(plan, starts, &mut tokens);
            }
            internals.prefixes();
        }
        if let Some(plan) = &analysis.salvage {
            let starts = starts.as_deref().filter(|starts| can_fuse(analysis, plan, starts));
            internals.salvage(plan, starts, &mut tokens);
        }
        analysis.openings.iter().for_each(|openings| internals.completions(openings, &mut tokens));
        internals.recognizers();
        internals.items.extend(
            grammar.options.tokens.as_ref().map(|own| sources::classifier(grammar, own, &mut tokens)),
        );
        let network = internals.network();
        internals.items.extend([tokens.module(&names::library(grammar)), network, tables(grammar, analysis)]);
        internals
    }

    /// Prints the procedures of `plan` in the order of their rules, and returns a closure that runs each entry.
    fn procedures(&mut self, plan: &Plan, starts: Option<&[Start]>, tokens: &mut Tokens) -> Vec<TokenStream> {
        let (actions, analysis, machine) = (self.actions, self.analysis, &self.analysis.machine);
        let headings = headings(actions.grammar, machine, (plan, starts.is_some()), &tokens.names);
        let frame = Frame::default();
        let mut printer = Printer { actions, analysis, plan, headings, starts, tokens, frame };
        let guards = actions.grammar.alternatives.values().flat_map(|alternative| &alternative.guard);
        let guard_words = Set::from_iter(guards.flat_map(|guard| names::words_in(&guard.tokens)));
        let mut order = Vec::from_iter(plan.procedures.iter().map(|(id, procedure)| (id, procedure.role)));
        order.order_by(|&(_, role)| (machine.functions[role.function()].rule, role));
        for (id, _) in order {
            self.rules.extend(printer.function(id, printer.locals(id, &guard_words)));
        }
        let depth = Literal::u32_unsuffixed(actions.grammar.options.max_depth.unwrap_or(DEFAULT_MAX_DEPTH));
        let calls = plan.entries.iter().map(|&(_, entry)| printer.invocation(entry, &quote!(#depth), 0));
        let closure = |(&(rule, _), call): (&(RuleId, _), _)| match (
            plan.product,
            &actions.grammar.rules[rule].value_type,
        ) {
            (Product::Salvage, Some(_)) => quote!(|__p, __damage| #call),
            (Product::Salvage, None) => quote!(|__p, __damage| #call.map(__rt::Some)),
            _ => quote!(|__p| #call),
        };
        plan.entries.iter().zip(calls).map(closure).collect()
    }

    /// What the parser of `plan` needs of the stack.
    fn stack(&self, plan: &Plan) -> TokenStream {
        let grammar = self.actions.grammar;
        if let Some(bytes) = grammar.options.max_stack.map(Literal::u32_unsuffixed) {
            return quote!(__rt::MaxStack(#bytes));
        }
        let all = plan.statements();
        let has_actions = all.iter().any(|it| matches!(it.operation(), Some(Operation::Mark { .. })));
        let statements = number(all.len());
        if plan.product == Product::Tree {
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

    fn values(&mut self, plan: &Plan, starts: Option<&[Start]>, module: &mut Tokens) {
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
            let (rule, run) = (plan.entries[index].0, quote!(run(&__NETWORK, #entry, #stack, #run)));
            let parser = quote!(__Parser::new(#input::new(#source), #adaptive));
            let parse = if starts.is_some() && analysis.has_splits() {
                let exact = sources::lexed(analysis, None, index);
                quote!(let mut __parser = #parser; __parser.#run.map_err(|__error| __parser.explain_by(#exact, &__NETWORK, #entry, __error)))
            } else {
                quote!(#parser.#run)
            };
            self.bodies.insert((rule, Entry::Whole), quote!(#state #parse));
            if options.tokens.is_none() {
                let source = if starts.is_some() {
                    source
                } else {
                    sources::lexed_prefix(analysis, Some(&scanner), index)
                };
                let parser = quote!(let mut __parser = __Parser::new(#input::of_prefix(#source, __prefix), #adaptive););
                let rest = super::types::as_text(self.actions.grammar, &quote!(__parser.rest()));
                let parse = quote!(#state #parser __parser.#run.map(|__value| (__value, #rest)).map_err(|__error| __parser.judged(&__NETWORK, #entry, __error)));
                self.bodies.insert((rule, Entry::Prefix), parse);
            }
        }
    }

    /// With `starts`, the plan is printed a second time, to read the bytes of a text that has no error.
    fn trees(&mut self, plan: &Plan, starts: Option<&[Start]>, module: &mut Tokens) {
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
        let trees = tree::module_name(self.form);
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
            let tree = joined.unwrap_or(tree);
            let tree = if self.actions.grammar.options.encoding == Encoding::Bytes {
                quote!(__rt::tree::of_bytes(#tree))
            } else {
                tree
            };
            self.bodies.insert((rule, Entry::Tree), tree);
        }
    }

    /// The function that finds the errors in some leaves.
    fn recover(&self) -> TokenStream {
        if self.analysis.has_splits_in_sentences() {
            return quote!(__rt::tree::recover_spelled);
        }
        let has_lines = self.analysis.has_lines();
        let reads_again = has_lines || self.analysis.needs_context();
        let recover = if reads_again { quote!(recover_in_context::<#has_lines>) } else { quote!(recover) };
        quote!(__rt::tree::#recover)
    }

    /// With `starts`, the plan is printed a second time, to read the bytes of a text that needs no repair.
    fn salvage(&mut self, plan: &Plan, starts: Option<&[Start]>, module: &mut Tokens) {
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

    fn completions(&mut self, openings: &Openings, module: &mut Tokens) {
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

    /// Every public function of a grammar with hooks runs the tree's parser.
    fn with_hooks(&mut self, plan: &Plan, module: &mut Tokens) {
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
    fn leaves(&self, entry: usize, module: &mut Tokens) -> TokenStream {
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

    /// The network, with a function for the guards that need no parser.
    fn network(&self) -> TokenStream {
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
            fn __guard<'input>(__alternative: u32, __next: __rt::Option<__rt::Slice<'input>>) -> __rt::Option<bool> {
                match __alternative { #arms _ => __rt::None }
            }
            #head.with_guards(&__guard);
        }
    }

    /// Puts the runtime's automaton before each plain function's parser, where that is faster.
    fn recognizers(&mut self) {
        let Some(alphabet) = self.alphabet.as_ref().filter(|_| self.analysis.is_recognized) else { return };
        for (index, &(rule, _)) in self.analysis.machine.entries.iter().enumerate() {
            let (entry, parse) = (number(index), &self.bodies[&(rule, Entry::Whole)]);
            let body = quote! {
                __rt::predict::recognize((__NETWORK, #entry, &__POOL), #alphabet, text).unwrap_or_else(|| { #parse })
            };
            self.bodies.insert((rule, Entry::Whole), body);
        }
    }

    /// The stepper finds how long the prefix is, so that no decision need allow for an early end.
    fn prefixes(&mut self) {
        let decisions = Vec::from_iter(self.analysis.visited().into_iter().map(Literal::u32_unsuffixed));
        let visited = if decisions.is_empty() { quote!(&[]) } else { quote!(__VISITED) };
        let has_prefixes = self.actions.grammar.options.tokens.is_none();
        let is_used = has_prefixes && !decisions.is_empty();
        self.items.extend(has_prefixes.then(|| {
            quote!(
                static __MEASURES: __rt::predict::Measures = __rt::predict::Measures::new();
            )
        }));
        self.items.extend(is_used.then(|| quote!(const __VISITED: &[u32] = &[#(#decisions),*];)));
        for (index, &(rule, _)) in self.analysis.machine.entries.iter().enumerate() {
            // Without values there is nothing left for a parser to find out.
            let parse = self.bodies.remove(&(rule, Entry::Prefix));
            let parse = parse.unwrap_or(quote!(__rt::Result::Ok(((), &text[__prefix.end..]))));
            let entry = number(index);
            let is_plain = !self.analysis.needs_context() && !self.analysis.has_lines();
            let source = sources::lexed_prefix(self.analysis, is_plain.then_some(&self.scanner), index);
            let body = quote! {
                let __prefix = __rt::predict::longest_prefix((__NETWORK, #entry, &__MEASURES), #visited, &mut #source)?;
                #parse
            };
            self.bodies.insert((rule, Entry::Prefix), body);
        }
    }
}

fn tables(grammar: &Grammar, analysis @ Analysis { lexicon, decided, .. }: &Analysis) -> TokenStream {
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
    items
}

/// Adaptive prediction reads too many tokens again for that to pay, unless they are characters. Tokens that depend on
/// their place can be read only in order.
fn can_fuse(analysis: &Analysis, plan: &Plan, starts: &[Start]) -> bool {
    let arms = |tokens: &TokenSet| starts.iter().filter(|start| start.tokens.overlaps(tokens)).count();
    let counts = plan.statements().into_iter().map(|statement| match statement {
        Statement::Switch(switch, _) => switch.cases.iter().map(|case| arms(&case.tokens)).sum(),
        Statement::Run(Operation::Expect(tokens)) => arms(tokens),
        _ => 0,
    });
    (!analysis.decided.is_adaptive() || analysis.characters().is_some())
        && !analysis.has_splits_in_sentences()
        && !analysis.needs_context()
        && !analysis.has_lines()
        && counts.sum::<usize>() <= analysis.thresholds.fused_arms
}
