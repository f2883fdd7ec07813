//! The type of a rule with parameters, in which a parameter stands for the type of its argument.

use model::diagnostic::Parsed;
use model::rust::Type;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::words;
use super::{Lowering, Meaning};
use crate::notation::syntax::{Alternative, Item, Rule, Term};
use crate::rust;

/// The most tokens that an argument's type may have, since `twice!(x): (x, x)` doubles them with each use.
const MAX_TOKENS: usize = 1000;

/// A parameter and its argument.
type Binding<'a> = (&'a str, &'a Item);

impl Lowering<'_> {
    /// The type of the rule that `template` becomes with these `arguments`, and the parameters that it names.
    pub(super) fn instance_type<'t>(
        &mut self,
        template: &'t Rule,
        arguments: &'t [Item],
    ) -> Parsed<(Option<Type>, Vec<Binding<'t>>)> {
        let Some(written) = &template.value_type else { return Ok((None, Vec::new())) };
        let (mut named, mut mistake) = (Vec::new(), None);
        let value_type = rust::substitute((written.tokens.clone(), written.location), &mut |name| {
            let mut pairs = template.parameters.iter().map(|parameter| &*parameter.text).zip(arguments);
            let pair = pairs.find(|(parameter, _)| *parameter == name).filter(|_| mistake.is_none())?;
            named.push(pair);
            self.argument_type(pair.1).map_err(|found| mistake = Some(found)).ok()
        })?;
        mistake.map_or(Ok((Some(value_type), named)), Err)
    }

    /// Whether `argument` gives a value only where one is wanted, as a literal does.
    pub(super) fn is_only_text(&mut self, argument: &Item) -> Parsed<bool> {
        Ok(self.type_of(argument, false)?.is_none() && self.type_of(argument, true)?.is_some())
    }

    /// What a label on `argument` would bind.
    fn argument_type(&mut self, argument: &Item) -> Parsed<TokenStream> {
        let tokens = self.type_of(argument, true)?.unwrap_or_else(|| quote!(()));
        if size(tokens.clone()) > MAX_TOKENS {
            return Err(words::type_too_large(argument.location, MAX_TOKENS).into());
        }
        Ok(tokens)
    }

    /// `None` if the item gives no value. A literal gives one only where it `is_wanted`.
    fn type_of(&mut self, item: &Item, is_wanted: bool) -> Parsed<Option<TokenStream>> {
        let library =
            self.settings.options.library.as_ref().map_or(quote!(::parsegen), |path| path.0.clone());
        let text = self.encoding().rust_type();
        let (text, is_wanted) = (quote!(&'input #text), is_wanted || item.label.is_some());
        let written = |code: &Option<Type>| code.as_ref().map(|code| code.tokens.clone());
        let value = match &item.term {
            Term::Bare(word) if self.is_bare_literal(word) => is_wanted.then_some(text),
            Term::Literal { .. }
            | Term::Range(..)
            | Term::Class(_)
            | Term::Utf8Range(..)
            | Term::Regex(_) => is_wanted.then_some(text),
            Term::Bare(name) | Term::Angled(name) => match self.meaning(name) {
                Some(Meaning::Rule(rule)) if self.grammar.rules[rule].is_borrowed => {
                    item.label.as_ref().map(|_| text)
                }
                Some(Meaning::Rule(rule)) => written(&self.grammar.rules[rule].value_type),
                Some(Meaning::Token(token)) if self.grammar.tokens[token].is_made_by_lexer() => {
                    is_wanted.then_some(text)
                }
                Some(Meaning::Token(token)) => {
                    Some(written(&self.grammar.tokens[token].value_type).unwrap_or(text))
                }
                _ => None,
            },
            Term::Call(name, arguments) => {
                self.instance(name, arguments)?.and_then(|rule| written(&self.grammar.rules[rule].value_type))
            }
            Term::Group(alternatives) => {
                self.alternative_type(&alternatives[0])?.or(is_wanted.then_some(text))
            }
            Term::Optional(inner, _) => {
                self.type_of(inner, is_wanted)?.map(|inner| quote!(::core::option::Option<#inner>))
            }
            Term::Repeat(repeat) => {
                self.type_of(&repeat.item, is_wanted)?.map(|inner| quote!(#library::__private::Vec<#inner>))
            }
        };
        Ok(match &item.label {
            Some(label) if label.is_discard() => None,
            Some(label) if label.with_span => {
                Some(value.map_or(quote!(((), #library::Span)), |value| quote!((#value, #library::Span))))
            }
            _ => value,
        })
    }

    fn alternative_type(&mut self, alternative: &Alternative) -> Parsed<Option<TokenStream>> {
        if alternative.action.is_some() {
            return Err(words::argument_without_type(alternative.location).into());
        }
        let types = alternative.items.iter().filter_map(|item| self.type_of(item, false).transpose());
        let mut types = types.collect::<Parsed<Vec<_>>>()?;
        Ok(if types.len() < 2 { types.pop() } else { Some(quote!((#(#types),*))) })
    }
}

fn size(tokens: TokenStream) -> usize {
    tokens
        .into_iter()
        .map(|tree| if let TokenTree::Group(group) = tree { 1 + size(group.stream()) } else { 1 })
        .sum()
}
