//! Prints where the tokens of a parse come from.

use model::analysis::Analysis;
use model::grammar::Grammar;
use model::lexicon::Characters;
use model::rust::Type;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::actions::quiet_pattern;
use super::generics::Generics;
use super::names::number;
use super::tokens::Tokens;

/// The type that runs the generated code for tokens. With hooks the table reads them all.
pub fn scanner(
    grammar: &Grammar,
    analysis: &Analysis,
    has_code: bool,
    needs_ends: bool,
    module: &mut Tokens,
) -> TokenStream {
    if grammar.options.hooks.is_some() {
        return TokenStream::new();
    }
    let skip = has_code.then(|| {
        quote! {
            #[inline(always)]
            fn skip(lexer: &mut __rt::lexer::Lexer<'_>, at: usize) -> usize { skip(lexer, at) }
        }
    });
    let kind_of_byte = (has_code && analysis.tree.is_some()).then(|| {
        quote! {
            #[inline(always)]
            fn kind_of_byte(byte: u8) -> __rt::Kind { kind_of_byte(byte) }
        }
    });
    // Only a lexer without modes gets code.
    let skips_blindly = has_code && analysis.lexicon.as_ref().is_some_and(|lexicon| lexicon.has_sure_skips);
    let skips_blindly = skips_blindly.then(|| {
        quote!(
            const SKIPS_BLINDLY: bool = true;
        )
    });
    let reads_str = grammar.options.encoding == model::grammar::Encoding::Utf8;
    let scanner = quote! {
        pub(super) struct Scanner;

        impl __rt::Scan for Scanner {
            const NEEDS_ENDS: bool = #needs_ends;
            const READS_STR: bool = #reads_str;
            const HAS_CODE: bool = #has_code;
            #skips_blindly

            #[inline(always)]
            fn token(lexer: &mut __rt::lexer::Lexer<'_>, at: usize) -> (__rt::Kind, usize) { token(lexer, at) }

            #skip #kind_of_byte
        }
    };
    module.define(&format_ident!("Scanner"), scanner);
    module.path(&format_ident!("Scanner"))
}

/// The type of the built-in lexer's source, with the code of `scanner`.
pub fn lexed_type(analysis: &Analysis, scanner: &TokenStream) -> TokenStream {
    if analysis.has_splits() {
        return quote!(__rt::Spelled<'input>);
    }
    let source = if analysis.needs_context() { quote!(Guided) } else { quote!(Lexed) };
    let source = quote!(__rt::#source<'input, #scanner>);
    if analysis.has_lines() { quote!(__rt::Indented<#source>) } else { source }
}

/// Such a source for `text` and the public rule with this index. With no `scanner` it is fit to explain an error.
pub fn lexed(analysis: &Analysis, scanner: Option<&TokenStream>, entry: usize) -> TokenStream {
    if analysis.has_splits() {
        return spelled(entry, &quote!(Whole));
    }
    let (table, entry) = (quote!(__rt::TableScan), number(entry));
    let (never_blind, scanner) =
        (scanner.is_none().then(|| quote!(.never_blind())), scanner.unwrap_or(&table));
    let source = if analysis.needs_context() {
        quote!(__rt::Guided::<#scanner>::new(&__LEXER, text, (__NETWORK, #entry, &__POOL)) #never_blind)
    } else {
        quote!(__rt::Lexed::<#scanner>::new(&__LEXER, text))
    };
    if analysis.has_lines() { quote!(__rt::Indented::new(#source)) } else { source }
}

/// The user's `tokens`, each with its kind.
pub fn classified(grammar: &Grammar) -> TokenStream {
    let generics = Generics::of_tokens(grammar).passed();
    quote!(__rt::classify(text, tokens, __kind_of #generics))
}

/// [`lexed`], for a prefix.
pub fn lexed_prefix(analysis: &Analysis, scanner: Option<&TokenStream>, entry: usize) -> TokenStream {
    if analysis.has_splits() { spelled(entry, &quote!(Prefix)) } else { lexed(analysis, scanner, entry) }
}

fn spelled(entry: usize, goal: &TokenStream) -> TokenStream {
    let entry = number(entry);
    quote!(__rt::Spelled::new(&__LEXER, text, (__NETWORK, #entry, &__SPELLINGS), __rt::predict::Goal::#goal))
}

/// The lexer's table and the `Alphabet`, of a grammar whose tokens are characters.
pub fn alphabet(Characters { bytes, stretches }: &Characters, module: &mut Tokens) -> TokenStream {
    let (name, kind) = (format_ident!("__ALPHABET"), |kind: u16| number(kind.into()));
    let (bytes, stretches) = (bytes.map(kind), stretches.iter().map(|&(first, own)| (first, kind(own))));
    let stretches = stretches.map(|(first, kind)| quote!((#first, #kind)));
    let value = quote!(__rt::Alphabet { bytes: &[#(#bytes),*], stretches: &[#(#stretches),*] });
    module.define(&name, quote!(pub(super) static #name: __rt::Alphabet<'static> = #value;));
    let path = module.path(&name);
    quote!((&__LEXER, &#path))
}

/// The function that gives the kind of a user's token, or `None` for one that is skipped.
pub fn classifier(
    grammar: &Grammar,
    Type { tokens: token_type, .. }: &Type,
    module: &mut Tokens,
) -> TokenStream {
    let arms = grammar.tokens.iter().filter_map(|(id, token)| {
        let pattern = quiet_pattern(token.matcher.as_ref()?.0.clone());
        Some(if token.is_skipped {
            quote!(#pattern => __rt::None,)
        } else {
            let kind = module.kind(id);
            quote!(#pattern => __rt::Some(#kind),)
        })
    });
    let generics = Generics::of_tokens(grammar).declared();
    quote! {
        fn __kind_of #generics(__token: &#token_type) -> __rt::Option<__rt::Kind> {
            match __token {
                #(#arms)*
                _ => __rt::Some(__rt::INVALID),
            }
        }
    }
}
