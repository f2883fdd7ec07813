//! Prints the user's code where it runs: actions, guards, and values that must have their rule's type.
//!
//! Each block becomes a closure, so that `return`, `break` and `?` in it cannot leave the parser's function.

use model::grammar::{Action, AlternativeId, Grammar, TokenId};
use model::machine::{Marker, Types};
use model::rust::{Block, Pattern, Type, Uses};
use model::source::{Location, Sources};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::{names, types};

/// Makes an expression of an action and the call of its block.
pub type Settle<'a> = &'a dyn Fn(&Action, TokenStream) -> TokenStream;

#[derive(Clone, Copy)]
pub struct Actions<'a> {
    pub grammar: &'a Grammar,
    pub sources: &'a Sources,
    pub types: &'a Types,
}

impl Actions<'_> {
    /// The expression that runs the action of `marker`, and leaves the parser if that fails.
    pub fn run(self, marker: Marker, start: Option<Ident>, operands: &[Ident]) -> TokenStream {
        let span = match marker {
            Marker::TokenAction(_) => Some(operands[0].to_token_stream()),
            _ => start.map(|start| quote!(__rt::span(#start, __p.input.end()))),
        };
        self.evaluate(marker, span, operands, &|action, call| match (
            action.is_fallible,
            &self.grammar.options.error,
        ) {
            (false, _) => call,
            (true, error) => {
                let settle = if error.is_some() {
                    quote!(keep(__span, __result, __kept))
                } else {
                    quote!(settle(__span, __result))
                };
                let value = or_fail(&quote!(__p.#settle));
                quote!({ let __result = #call; #value })
            }
        })
    }

    /// The same with `span` as its place, where `settle` takes the value or the result of the block.
    pub fn evaluate(
        self,
        marker: Marker,
        span: Option<TokenStream>,
        operands: &[Ident],
        settle: Settle,
    ) -> TokenStream {
        let Some(action) = marker.action(self.grammar) else { return quote!(()) };
        let span = span.map(|span| quote!(let __span = #span;));
        let (alternative, value_type) = match marker {
            Marker::TokenAction(token) => return self.of_token(token, action, span, settle),
            Marker::GroupAction(alternative) => {
                (alternative, types::of_group_action(self.grammar, alternative))
            }
            Marker::Node(alternative) | Marker::LateNode(alternative) => {
                (alternative, types::of_rule(self.grammar, self.grammar.alternatives[alternative].rule))
            }
        };
        let labels = self.grammar.action_labels(alternative);
        let scope = self.scope(&action.block, |name| labels.iter().any(|label| label.name == name));
        let keys = &self.types.of_labels[&alternative];
        let labels = labels.into_iter().zip(operands).zip(keys).map(|((label, value), &key)| {
            let name = names::rust_name(&label.name, self.sources.spans(label.location).0);
            let mutable = label.is_mutable.then(|| quote_spanned!(name.span()=> mut));
            let label_type = types::of_key(self.grammar, self.types, key);
            let value = self.located(value, label.location);
            // A lint is allowed only where the label breaks it, since a crate may forbid it.
            let allow = match label.name.chars().any(char::is_uppercase) || label.name.contains("__") {
                true => Some(quote!(#[allow(non_snake_case)])),
                false => label
                    .name
                    .starts_with('_')
                    .then(|| quote!(#[allow(clippy::no_effect_underscore_binding)])),
            };
            quote!(#allow let #mutable #name: #label_type = #value;)
        });
        let call = settle(action, self.call(action, &value_type, &labels.collect()));
        if span.is_none() && scope.is_empty() { call } else { quote!({ #span #scope #call }) }
    }

    fn of_token(
        self,
        token: TokenId,
        action: &Action,
        span: Option<TokenStream>,
        settle: Settle,
    ) -> TokenStream {
        let pattern = self.grammar.tokens[token].matcher.as_ref();
        let scope = self.scope(&action.block, |name| {
            pattern.is_some_and(|it| names::words_in(&it.0).iter().any(|word| word == name))
        });
        let mut call = settle(action, self.call(action, &types::of_token(self.grammar, token), &quote!()));
        if let Some(Pattern(pattern)) = pattern {
            call = quote! {
                match __p.input.take()? {
                    #pattern => #call,
                    _ => return __rt::None,
                }
            };
        }
        quote!({ #span #scope #call })
    }

    /// Binds those of `span`, `text` and `state` that `block` uses. A label or a pattern may hide one.
    pub fn scope(self, block: &Block, is_bound: impl Fn(&str) -> bool) -> TokenStream {
        let Uses { span, text, state, .. } = block.uses;
        let variables = [
            (span, "span", quote!(__span)),
            (text, "text", types::slice(self.grammar, &quote!(__span))),
            (state && self.grammar.options.state.is_some(), "state", quote!(&mut *__state)),
        ];
        let used = variables.iter().filter(|(is_used, ..)| *is_used);
        used.map(|(_, name, value)| bind(block, name, value, is_bound(name))).collect()
    }

    /// The body of a guard's closure, in which `__next` is the next token's text.
    pub fn guard(self, alternative: AlternativeId) -> TokenStream {
        let Some(block) = &self.grammar.alternatives[alternative].guard else { return quote!(true) };
        let has_state = self.grammar.options.state.is_some() && block.uses.state;
        let state = has_state.then(|| bind(block, "state", &quote!(&*__state), false));
        let next = types::as_text(self.grammar, &quote!(__next));
        let (next, block) = (block.uses.next.then(|| bind(block, "next", &next, false)), &block.tokens);
        quote!({ #state #next (|| -> bool #block)() })
    }

    /// `value`, as the type of the rule of `alternative`. A mismatch is reported there.
    pub fn checked(self, alternative: AlternativeId, value: &Ident) -> TokenStream {
        let alternative = &self.grammar.alternatives[alternative];
        let value_type = types::of_rule(self.grammar, alternative.rule);
        let value = self.located(value, alternative.location);
        quote!({ let __value: #value_type = #value; __value })
    }

    /// The value of the block of `action`, or its result if it is fallible.
    pub fn call(self, action: &Action, value_type: &TokenStream, labels: &TokenStream) -> TokenStream {
        call(action, value_type, self.grammar.options.error.as_ref(), labels)
    }

    fn located(self, local: &Ident, location: Location) -> Ident {
        let mut ident = local.clone();
        ident.set_span(local.span().located_at(self.sources.spans(location).0));
        ident
    }
}

fn span_of(block: &Block) -> Span {
    block.tokens.clone().into_iter().next().map_or_else(Span::call_site, |braces| braces.span())
}

/// The variable takes its hygiene from the block, so that the block sees it even under `macro_rules!`.
fn bind(block: &Block, name: &str, value: &TokenStream, may_be_hidden: bool) -> TokenStream {
    let name = Ident::new(name, span_of(block));
    // A macro too may take the word and not read the variable, which rustc would then call unused.
    let touch = (may_be_hidden || block.tokens.to_string().contains('!')).then(|| quote!(_ = &#name;));
    quote!(let #name = #value; #touch)
}

/// The `labels` are bound inside the closure, which keeps them out of the parser's own stack frame.
fn call(
    action: &Action,
    value_type: &TokenStream,
    error: Option<&Type>,
    labels: &TokenStream,
) -> TokenStream {
    let body = match action.block.tokens.clone().into_iter().next() {
        // One expression has no items that could change what the labels' types mean.
        Some(TokenTree::Group(braces))
            if braces.delimiter() == Delimiter::Brace && !has_statements(&braces) =>
        {
            let mut body =
                Group::new(Delimiter::Brace, labels.clone().into_iter().chain(braces.stream()).collect());
            body.set_span(braces.span());
            quote!(#body)
        }
        _ if labels.is_empty() => action.block.tokens.clone(),
        _ => {
            let block = inner_block(&action.block);
            quote!({ #labels #block })
        }
    };
    // Where the value does not fit what takes it, rustc points at this call.
    let at = Span::call_site().located_at(span_of(&action.block));
    let block = || inner_block(&action.block);
    match (error.map(|written| &written.tokens), action.block.exits_early) {
        _ if !action.is_fallible => quote_spanned!(at=> (|| -> #value_type #body)()),
        (None, false) => quote!(__rt::Fallible((|| -> __rt::Result<#value_type, _> #body)()).settle()),
        (Some(error), false) => quote!((|| -> __rt::Result<#value_type, #error> #body)()),
        // The block's value and its `return`s each convert their own error, and leave in an `Ok`. So the closure's one
        // error type is left to `?`, or to a macro such as `bail!`.
        (None, true) => {
            let block = block();
            quote!(__rt::Fallible((|| -> __rt::Result<__rt::Result<#value_type, __rt::ActionError>, _> {
                #labels
                let __exit = __rt::Exit::<#value_type>::NEW;
                let __result: __rt::Result<#value_type, _> = #block;
                __rt::Result::Ok(__exit.with(__result).settle())
            })()).settle().unwrap_or_else(__rt::Result::Err))
        }
        (Some(error), true) => {
            let block = block();
            quote!((|| -> __rt::Result<__rt::Result<#value_type, #error>, #error> {
                #labels
                let __exit = __rt::ExitWith::<#value_type, #error>::NEW;
                __rt::Result::Ok(__exit.with(#block).settle())
            })().unwrap_or_else(__rt::Result::Err))
        }
    }
}

fn has_statements(braces: &Group) -> bool {
    braces
        .stream()
        .into_iter()
        .any(|token| matches!(token, TokenTree::Punct(mark) if ";#".contains(mark.as_char())))
}

/// `block` with braces that count as generated, so that rustc does not call them unnecessary.
fn inner_block(block: &Block) -> TokenStream {
    block.tokens.clone().into_iter().map(as_generated).collect()
}

/// `pattern` with names that count as generated, so that rustc does not call its bindings unused.
pub fn quiet_pattern(pattern: TokenStream) -> TokenStream {
    let convert = |token| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), quiet_pattern(group.stream())).into(),
        TokenTree::Ident(ref name) if name != "$crate" => as_generated(token),
        other => other,
    };
    pattern.into_iter().map(convert).collect()
}

pub fn as_generated(mut token: TokenTree) -> TokenTree {
    token.set_span(Span::call_site().located_at(token.span()));
    token
}

/// The value in `option`, or else failure.
pub fn or_fail(option: &TokenStream) -> TokenStream {
    quote!(match #option { __rt::Some(__value) => __value, __rt::None => return __rt::None })
}
