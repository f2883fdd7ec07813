//! Prints what a parser does differently where it goes on after a missing value or a failed action.
//!
//! Each value is an `Option`, each start a `Place`, and each token or span a `Stretch`. `__damage` counts the breaks.

use model::grammar::{Action, Encoding, Grammar, RuleId};
use model::id::Id;
use model::machine::{Constructor, Marker};
use model::plan::{Operation, Product};
use model::rust::Type;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::actions::Actions;
use super::generics::Generics;
use super::names::{code, snake_case};
use super::procedures::Printer;
use super::types;

/// What a procedure of `rule` gives if its tokens fit.
pub fn value_type(grammar: &Grammar, rule: RuleId) -> TokenStream {
    let written = grammar.rules[rule].value_type.as_ref();
    written.map_or(quote!(()), |Type { tokens, .. }| quote!(__rt::Option<#tokens>))
}

/// Code that `is_specialized` is compiled once for a dry run and once for the real one.
pub fn damage_type(grammar: &Grammar, is_specialized: bool) -> TokenStream {
    let error = grammar.options.error.as_ref().map_or(quote!(()), |written| written.tokens.clone());
    let run = is_specialized.then(|| quote!(, impl __rt::salvage::Run));
    quote!(__rt::salvage::Damage<'input, #error #run>)
}

/// If not, the plain parser does for a text that needs no repair.
pub fn can_break_in_sentence(grammar: &Grammar) -> bool {
    let of_tokens = grammar.tokens.values().map(|token| &token.action);
    let actions = grammar.alternatives.values().map(|alternative| &alternative.action).chain(of_tokens);
    grammar.options.error.is_some()
        || actions.flatten().any(|action| action.is_fallible)
        || grammar.alternatives.ids().any(|id| grammar.guard_reads_state(id))
}

/// A function for each `#[recover]` alternative that has an action, and whose rule is among the `parsed`.
pub fn menders(actions: Actions, parsed: impl Fn(RuleId) -> bool) -> TokenStream {
    let grammar = actions.grammar;
    let mender = |id: RuleId| {
        let action = grammar.rules[id].recovery.as_ref()?.action.as_ref()?;
        let (name, value_type) = (mender_name(grammar, id), types::of_rule(grammar, id));
        let (generics, damage) = (Generics::all(grammar).declared(), damage_type(grammar, true));
        let state = grammar.options.state.as_ref().map(|Type { tokens, .. }| quote!(__state: &mut #tokens));
        let scope = actions.scope(&action.block, |_| false);
        let value = settle(grammar, action, actions.call(action, &value_type, &quote!()));
        let docs = format!(" The `#[recover]` alternative of {}.", code(&grammar.rules[id].name));
        Some(quote! {
            #[doc = #docs]
            #[cold]
            fn #name #generics(
                __p: &__rt::Parser<impl __rt::Input<'input>, impl ::core::marker::Sized>, __span: __rt::Span, __damage: &mut #damage, #state
            ) -> __rt::Option<#value_type> { #scope #value }
        })
    };
    grammar.rules.ids().filter(|&id| parsed(id)).filter_map(mender).collect()
}

fn mender_name(grammar: &Grammar, rule: RuleId) -> Ident {
    format_ident!("__mend_{}_{}", snake_case(&grammar.rules[rule].name).trim_start_matches('_'), rule.index())
}

/// The value of an action whose block has given `call`, unless it has failed.
fn settle(grammar: &Grammar, action: &Action, call: TokenStream) -> TokenStream {
    let settle = if grammar.options.error.is_some() { quote!(keep) } else { quote!(settle) };
    match action.is_fallible {
        true => quote!({ let __result = #call; __damage.#settle(__span, __result) }),
        false => quote!(__rt::Some(#call)),
    }
}

impl Printer<'_> {
    /// The type of the parser.
    pub(super) fn salvager(&self) -> TokenStream {
        match (self.starts, &self.actions.grammar.options.tokens) {
            (Some(_), _) => quote!(__Skimmer<'input>),
            (None, None) => quote!(__Salvager<'_, 'input, ()>),
            (None, Some(Type { tokens, .. })) => quote!(__Salvager<'_, 'input, #tokens>),
        }
    }

    /// The code of `operation`, if this is a salvage and that makes a difference.
    pub(super) fn salvaging(&self, operation: &Operation, is_used: bool) -> Option<TokenStream> {
        let locals = &self.frame.locals;
        Some(match operation {
            _ if self.plan.product != Product::Salvage => return None,
            Operation::Start => quote!(__damage.place(__p.input.start(), &__p.input)),
            Operation::AnchoredStart => quote!(__damage.place(__p.anchored_start(), &__p.input)),
            Operation::End => quote!(__rt::salvage::end(&__p.input)),
            Operation::Consume if !is_used => return None,
            Operation::Consume if self.starts.is_some() => {
                quote!(__rt::salvage::Stretch::whole(__p.input.advance(__end)))
            }
            Operation::Consume => quote!(__p.input.take_stretch()),
            Operation::Build(constructor, operands) => {
                build(self.actions.grammar, *constructor, &locals.all(operands))
            }
            Operation::Gather => quote!(__damage.list::<__rt::Gather<_>>()),
            Operation::Add { list, item } => {
                let (list, item) = (locals.get(*list), locals.get(*item));
                quote!(__rt::salvage::append(&mut #list, #item))
            }
            Operation::Finish(list) => {
                let list = locals.get(*list);
                quote!(#list.as_mut().map(__rt::Gather::finish))
            }
            Operation::Yield(_, value) => {
                let value = locals.get(*value);
                quote!(#value)
            }
            Operation::Mark { marker, start: Some(start), operands } => {
                self.end_of_match(*marker, &locals.get(*start), &locals.all(operands), is_used)
            }
            Operation::Mark { marker, start: None, operands } => {
                let (token, action) = (locals.get(operands[0]), self.action(*marker, &[]));
                quote!({ let __stretch = #token; if __damage.has_text(__stretch) { #action } else { __rt::None } })
            }
            _ => return None,
        })
    }

    /// Runs the action of `marker` on `__stretch`.
    fn action(&self, marker: Marker, operands: &[Ident]) -> TokenStream {
        let settle = |action: &Action, call| settle(self.actions.grammar, action, call);
        self.actions.evaluate(marker, Some(quote!(__stretch.span)), operands, &settle)
    }

    /// The value of a match since `start`: its action's if it is sound, or else that of `#[recover]` if there is one.
    fn end_of_match(&self, marker: Marker, start: &Ident, operands: &[Ident], is_used: bool) -> TokenStream {
        let grammar = self.actions.grammar;
        let rule = match marker {
            Marker::Node(id) | Marker::LateNode(id) => Some(grammar.alternatives[id].rule),
            Marker::GroupAction(_) | Marker::TokenAction(_) => None,
        };
        let (action, parts) = (marker.action(grammar), parts(operands.len()));
        let value = match (action, marker, &parts[..]) {
            (Some(_), ..) => self.action(marker, &parts),
            (None, Marker::Node(alternative), [value]) => {
                let value = self.actions.checked(alternative, value);
                quote!(__rt::Some(#value))
            }
            (None, ..) => quote!(__rt::Some(())),
        };
        let has_value = rule.map_or(is_used, |rule| grammar.rules[rule].value_type.is_some());
        let is_there = match action.is_some_and(|action| action.block.uses.text) {
            true => Some(quote!(&&__stretch.is_whole)),
            false => has_value.then(|| quote!(&&!__stretch.is_made_up)),
        };
        let mut value = quote! {
            match (#(#operands,)*) {
                (#(__rt::Some(#parts),)*) if __damage.is_sound(#start) #is_there => { #value }
                _ => __damage.broken(),
            }
        };
        if let Some((rule, recovery)) =
            rule.and_then(|rule| Some((rule, grammar.rules[rule].recovery.as_ref()?)))
        {
            let (name, generics) = (mender_name(grammar, rule), Generics::all(grammar).passed());
            let state = grammar.options.state.as_ref().map(|_| quote!(, __state));
            let mended = match recovery.action {
                Some(_) => quote!(#name #generics(__p, __stretch.span, __damage #state)),
                None => quote!(__rt::Some(())),
            };
            value = quote! {
                let __salvaged = #value;
                if __salvaged.is_none() && __damage.mend(#start) { #mended } else { __salvaged }
            };
        }
        quote!({ let __stretch = __p.input.stretch(#start, __rt::salvage::end(&__p.input)); #value })
    }
}

fn parts(count: usize) -> Vec<Ident> {
    (0..count).map(|index| format_ident!("__part_{index}")).collect()
}

fn build(grammar: &Grammar, constructor: Constructor, operands: &[Ident]) -> TokenStream {
    let text = |stretch: &Ident| types::slice(grammar, &quote!(#stretch.span));
    match (constructor, operands) {
        (Constructor::None(_), _) => quote!(__rt::Some(__rt::None)),
        (Constructor::EmptyList(_), _) => quote!(__damage.list::<__rt::Vec<_>>()),
        (Constructor::Some, [value]) => quote!(__rt::Option::map(#value, __rt::Some)),
        (Constructor::Span, _) => quote!(__p.input.stretch(#(#operands),*)),
        (Constructor::Text, [stretch]) => {
            let text = text(stretch);
            quote!(if __damage.has_text(#stretch) { __rt::Some(#text) } else { __rt::None })
        }
        (Constructor::Literal(token), [stretch]) => {
            let (text, spelling) =
                (text(stretch), grammar.tokens[token].literal.as_deref().unwrap_or_default());
            let spelling = match grammar.options.encoding {
                Encoding::Utf8 => quote!(#spelling),
                Encoding::Bytes => {
                    let bytes = Literal::byte_string(&Encoding::Bytes.bytes(spelling));
                    quote!(&#bytes[..])
                }
            };
            quote!(if #stretch.is_made_up { __rt::Some(#spelling) } else { __damage.has_text(#stretch).then(|| #text) })
        }
        (_, []) => quote!(__rt::Some(())),
        _ => {
            let parts = parts(operands.len());
            quote!(match (#(__rt::salvage::Part::value(#operands),)*) {
                (#(__rt::Some(#parts),)*) => __rt::Some((#(#parts,)*)),
                _ => __rt::None,
            })
        }
    }
}
