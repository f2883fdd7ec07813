//! Prints the places where a parser looks at its next token.

use std::ops::RangeInclusive;

use model::decision::{Choice, Prediction};
use model::grammar::{AlternativeId, TokenId, TokenSet};
use model::id::Id;
use model::machine::{Bans, Check, Floor, FunctionId, StateId};
use model::ordered::{Map, Set, Sort};
use model::plan::{Body, Case, Product, Run, Statement, Switch};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::actions::or_fail;
use super::fused::{self, Dispatch, Outcome};
use super::names::number;
use super::procedures::{Printer, with_counters};
use super::scanner::{ByteSet, Start};

impl Printer<'_> {
    pub(super) fn switch(&mut self, switch: &Switch, arms: &[(usize, Body)], is_last: bool) -> TokenStream {
        let run = switch.run.as_ref().and_then(|run| self.pass(run));
        let choice = self.switch_alone(switch, arms, is_last);
        quote!(#run #choice)
    }

    /// A statement that passes those tokens of `run` that are one byte, where the input is read by the byte.
    fn pass(&self, Run { tokens, node }: &Run) -> Option<TokenStream> {
        let bytes = match self.plan.product {
            Product::Values | Product::Salvage => {
                let is_in_run = |start: &&Start| start.single.is_some_and(|token| tokens.contains(token));
                Vec::from_iter(self.starts?.iter().filter(is_in_run).flat_map(|start| start.bytes.clone()))
            }
            Product::Tree => {
                let kinds = self.analysis.characters()?.bytes;
                (0..=u8::MAX)
                    .filter(|&byte| tokens.contains(TokenId(kinds[usize::from(byte)].into())))
                    .collect()
            }
        };
        let class = bytes.into_iter().map(ByteSet::of).reduce(ByteSet::union)?.class();
        Some(match node.map(|alternative| number(alternative.index())) {
            Some(alternative) => quote!(__p.input.pass_nodes::<#class>(#alternative);),
            None => quote!(__p.input.pass_run::<#class>();),
        })
    }

    fn switch_alone(&mut self, switch: &Switch, arms: &[(usize, Body)], is_last: bool) -> TokenStream {
        let outcomes = switch.cases.iter().map(|case| outcome(case, self.choice(switch, &case.choice)));
        let outcomes = Vec::from_iter(outcomes);
        let dispatch = self.starts.map(|starts| Dispatch::new(starts, &outcomes, &switch.reserved));
        if switch.is_plain() && arms.iter().all(|arm| can_stand_in_place(switch, dispatch.as_ref(), arm)) {
            return self.switch_in_place(switch, arms, is_last);
        }
        let fail = quote!(return __rt::None);
        let arms = Map::from_iter(arms.iter().map(|(edge, body)| (*edge, self.body(body, is_last))));
        // Where an edge is chosen in several places, the optimizer threads these two matches into one.
        let otherwise = switch.default.map(number).map_or(fail.clone(), |edge| quote!(#edge));
        let edge = self.choose(&outcomes, &switch.reserved, &otherwise);
        let (edges, arms) = (arms.keys().copied().map(number), arms.values());
        quote!(let __edge: usize = #edge; match __edge { #(#edges => { #arms })* _ => #fail })
    }

    /// A switch with each arm where its edge is chosen.
    fn switch_in_place(&mut self, switch: &Switch, arms: &[(usize, Body)], is_last: bool) -> TokenStream {
        let groups = self.siblings(switch, arms);
        let shared = Set::from_iter(groups.iter().flatten().map(|operator| operator.edge));
        let arms = arms.iter().filter(|(edge, _)| !shared.contains(edge));
        let arms = Map::from_iter(arms.map(|(edge, body)| (*edge, self.body(body, is_last))));
        let mut outcomes = Vec::from_iter(switch.cases.iter().filter_map(|case| match case.choice {
            Choice::Edge(edge) => Some(outcome(case, arms.get(&edge)?.clone())),
            _ => None,
        }));
        let tokens = Vec::from_iter(
            groups.iter().map(|group| TokenSet::union(group.iter().map(|it| &it.case.tokens))),
        );
        for (group, tokens) in groups.iter().zip(&tokens) {
            outcomes.push(Outcome { tokens, ..outcome(group[0].case, self.shared_arm(group, is_last)) });
        }
        let fail = quote!(return __rt::None);
        self.choose(&outcomes, &switch.reserved, switch.default.map_or(&fail, |edge| &arms[&edge]))
    }

    pub(super) fn expect(&mut self, tokens: &TokenSet) -> TokenStream {
        match (self.starts.map(|starts| fused::only_byte(starts, tokens)), tokens.iter().next()) {
            (Some(Some(byte)), _) => {
                self.frame.sets_end = true;
                quote!(if __p.input.byte() != #byte { return __rt::None } __end = __p.input.byte_end())
            }
            (None, Some(token)) if tokens.len() == 1 => {
                let kind = self.tokens.kind(token);
                quote!(if __p.input.kind() != #kind { return __rt::None })
            }
            _ => self.test(tokens, quote!(), &quote!(return __rt::None)),
        }
    }

    pub(super) fn refuse(&mut self, tokens: &TokenSet) -> TokenStream {
        self.test(tokens, quote!(return __rt::None), &quote!())
    }

    /// Whether the guard of `alternative` holds.
    pub(super) fn guard(&self, alternative: AlternativeId) -> TokenStream {
        self.guard_in(None, alternative)
    }

    /// The same, where it takes part in the decision of `switch`.
    fn guard_in(&self, switch: Option<&Switch>, alternative: AlternativeId) -> TokenStream {
        let id = number(alternative.index());
        let condition = match self.plan.product {
            Product::Values | Product::Salvage => self.actions.guard(alternative),
            Product::Tree => quote!(__guard(#id, __rt::Some(__next)) == __rt::Some(true)),
        };
        let grammar = self.actions.grammar;
        if !grammar.guard_reads_state(alternative) {
            return quote!(__p.guard(|__next| #condition));
        }
        let reads_next =
            grammar.alternatives[alternative].guard.as_ref().is_some_and(|guard| guard.uses.next);
        if self.plan.product == Product::Salvage {
            let decision = self.address(switch.filter(|it| it.counters == 0).map(|it| it.state));
            let decision = decision.map_or(quote!(__rt::None), |address| quote!(__rt::Some(#address)));
            return quote!(__p.doubted_guard((&__NETWORK, __damage), (#id, #decision), #reads_next, |__next| #condition));
        }
        quote!(__p.logged_guard(#id, #reads_next, |__next| #condition))
    }

    pub(super) fn fit_prefix(&self, state: (FunctionId, StateId), guards: &[AlternativeId]) -> TokenStream {
        let ids = Vec::from_iter(guards.iter().map(|guard| number(guard.index())));
        let (address, conditions) =
            (self.address(Some(state)), guards.iter().map(|&guard| self.actions.guard(guard)));
        let run = quote!(|__guard, __next| match __guard { #(#ids => #conditions,)* _ => false });
        quote!(if !__p.fit_prefix(&__NETWORK, (#address, __VISITED), &[#(#ids),*], #run) { return __rt::None })
    }

    pub(super) fn check(&self, check: Check) -> TokenStream {
        let fails = match check {
            Check::Guard(alternative) => {
                let holds = self.guard(alternative);
                quote!(!#holds)
            }
            Check::Unless(alternative) => self.guard(alternative),
            Check::Hook(hook) => {
                let hook = number(hook.index());
                quote!(!__p.hook(#hook))
            }
            Check::Unbanned(Bans(bans)) => quote!(__p.is_banned(#bans)),
            Check::Ban(Bans(bans)) => return quote!(__p.ban(#bans)),
            Check::Count(_) => unreachable!("a plan names the counter"),
        };
        quote!(if #fails { return __rt::None })
    }

    /// The network's number for a state at the current floor, unless all that is left there is to return.
    pub(super) fn address(&self, state: Option<(FunctionId, StateId)>) -> Option<TokenStream> {
        let (function, state) = state?;
        let address = self.analysis.decided.numbering.address(function, state)?;
        let (base, stride) = (number(address.base as usize), number(address.stride as usize));
        Some(if address.stride == 0 { quote!(#base) } else { quote!(#base + __floor * #stride) })
    }

    fn test(&mut self, tokens: &TokenSet, value: TokenStream, otherwise: &TokenStream) -> TokenStream {
        self.choose(
            &[Outcome { tokens, condition: None, is_read: true, value }],
            &TokenSet::default(),
            otherwise,
        )
    }

    fn choose(&mut self, outcomes: &[Outcome], reserved: &TokenSet, otherwise: &TokenStream) -> TokenStream {
        if let Some(starts) = self.starts {
            let dispatch = Dispatch::new(starts, outcomes, reserved);
            self.frame.sets_end |= dispatch.sets_end(outcomes);
            return dispatch.print(self.tokens, outcomes, otherwise);
        }
        let mut arms =
            Vec::from_iter(outcomes.iter().map(|outcome| (self.tokens.test(outcome.tokens), outcome)));
        arms.order_by(|(test, _)| test.condition.is_some());
        let arms = arms.into_iter().map(|(test, Outcome { condition, value, .. })| {
            let head = test.and(condition.clone());
            quote!(#head => { #value })
        });
        quote!(match __p.input.kind() { #(#arms)* _ => { #otherwise } })
    }

    /// The index of the edge to take.
    fn choice(&mut self, switch: &Switch, choice: &Choice) -> TokenStream {
        match choice {
            Choice::Edge(edge) => {
                let edge = number(*edge);
                quote!(#edge)
            }
            Choice::Automaton(id) => {
                let table = self.tokens.path(&format_ident!("__AUTOMATON_{}", id.0));
                match self.analysis.decided.decisions.automata[*id].is_simple() {
                    true => or_fail(&quote!(__p.look(#table))),
                    false => or_fail(&quote!(__p.look_far(#table, &__NETWORK))),
                }
            }
            Choice::Adaptive(Prediction { guards, race }) => {
                let address = race
                    .as_ref()
                    .map(|(state, _)| quote!(#state))
                    .or_else(|| self.address(Some(switch.state)));
                let mut edge = or_fail(&quote!(__p.predict(#address)));
                if switch.counters > 0 {
                    let predict = with_counters(switch.counters, &quote!(let __edge = #edge;));
                    edge = quote!({ #predict __edge });
                }
                if let Some((_, edges)) = race {
                    let edges = edges.iter().copied().map(number);
                    edge = quote!([#(#edges),*][#edge]);
                }
                let guards = Vec::from_iter(guards.iter().map(|&guard| self.guard_in(Some(switch), guard)));
                if guards.is_empty() { edge } else { quote!({ #(#guards;)* #edge }) }
            }
            Choice::Guarded { guards, otherwise } => {
                let conditions =
                    Vec::from_iter(guards.iter().map(|(guard, _)| self.guard_in(Some(switch), *guard)));
                let choices = Vec::from_iter(guards.iter().map(|(_, choice)| self.choice(switch, choice)));
                let otherwise = otherwise.as_ref().map(|choice| self.choice(switch, choice));
                let otherwise = otherwise.unwrap_or(quote!(return __rt::None));
                quote!(#(if #conditions { #choices } else)* { #otherwise })
            }
        }
    }
}

fn outcome(case: &Case, value: TokenStream) -> Outcome<'_> {
    Outcome {
        tokens: &case.tokens,
        condition: case.floors.as_ref().map(floor_test),
        is_read: case.consumes,
        value,
    }
}

/// Whether an arm can be printed where its edge is chosen: that is in one place, or the arm is only a jump.
fn can_stand_in_place(switch: &Switch, dispatch: Option<&Dispatch>, (edge, body): &(usize, Body)) -> bool {
    let cases = (0..switch.cases.len()).filter(|&case| switch.cases[case].choice == Choice::Edge(*edge));
    let ways = cases.map(Some).chain((switch.default == Some(*edge)).then_some(None));
    let copies: usize = ways.map(|way| dispatch.map_or(1, |dispatch| dispatch.copies(way))).sum();
    copies <= 1
        || matches!(body[..], [] | [Statement::Break(_) | Statement::Continue(_) | Statement::Return(_)])
}

fn floor_test(floors: &RangeInclusive<Floor>) -> TokenStream {
    let (lowest, highest) = (number(*floors.start()), number(*floors.end()));
    if *floors.start() == 0 {
        quote!(__floor <= #highest)
    } else {
        quote!((#lowest..=#highest).contains(&__floor))
    }
}
