//! Prints what stands behind the public functions: tables, the scanner, and the procedures of each plan.

mod broken;
mod statics;
mod trees;
mod values;

use model::analysis::Analysis;
use model::grammar::{Grammar, RuleId, TokenSet};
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
use super::{Form, sources};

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
        let fused = |plan| starts.as_deref().filter(|starts| can_fuse(analysis, plan, starts));
        let values = analysis.values.as_ref().map(|plan| (plan, fused(plan)));
        let finds_prefixes =
            values.is_some_and(|(plan, starts)| starts.is_some() && internals.finds_prefixes(plan));
        if analysis.lexicon.is_some() {
            let needs_ends = finds_prefixes || analysis.values.as_ref().is_some_and(asks_for_ends);
            internals.scanner =
                sources::scanner(grammar, analysis, starts.is_some(), needs_ends, &mut tokens);
        }
        let joins_characters = analysis.tree.is_some() && grammar.policies.joins_characters;
        let characters = analysis.characters().filter(|_| analysis.is_recognized || joins_characters);
        internals.alphabet = characters.map(|characters| sources::alphabet(characters, &mut tokens));
        if let Some((plan, starts)) = values {
            internals.values(plan, starts, finds_prefixes, &mut tokens);
        }
        if let Some(plan) = analysis.tree.as_ref().filter(|_| grammar.options.hooks.is_some()) {
            internals.with_hooks(plan, &mut tokens);
        } else {
            if let Some(plan) = &analysis.tree {
                let is_small = analysis.machine.functions.len() <= analysis.thresholds.twice_printed;
                let starts = (is_small && !joins_characters).then(|| fused(plan)).flatten();
                internals.trees(plan, starts, &mut tokens);
            }
            internals.prefixes(finds_prefixes);
        }
        if let Some(plan) = &analysis.salvage {
            internals.salvage(plan, fused(plan), &mut tokens);
        }
        analysis.openings.iter().for_each(|openings| internals.completions(openings, &mut tokens));
        internals.recognizers();
        internals.items.extend(
            grammar.options.tokens.as_ref().map(|own| sources::classifier(grammar, own, &mut tokens)),
        );
        let network = internals.network();
        internals.items.extend([
            tokens.module(&names::library(grammar)),
            network,
            statics::tables(grammar, analysis),
        ]);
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
        && !analysis.lexes_in_order()
        && counts.sum::<usize>() <= analysis.thresholds.fused_arms
}

fn asks_for_ends(plan: &Plan) -> bool {
    let mut operations = plan.statements().into_iter().filter_map(Statement::operation);
    operations.any(|it| matches!(it, Operation::End | Operation::Mark { start: Some(_), .. }))
}
