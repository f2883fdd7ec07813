//! Prints a lexer as Rust.
//!
//! Every lexer has a table. One of modest size with a single mode also gets code: a function for each
//! group of first bytes, which a parser can call straight from its own `match` on the byte. The code covers
//! only the common cases. For a fallback, an invalid token, a condition that one byte does not settle or most
//! characters beyond ASCII, it has the table read the token again, so the two cannot differ there.

mod body;
mod bytes;
mod keywords;
mod moves;
mod runs;
mod skip;
mod starts;
mod steps;

use model::analysis::Analysis;
use model::grammar::{Grammar, Item, TokenId, TokenSet};
use model::lexicon::Rules;
use model::thresholds::Thresholds;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

pub use self::bytes::ByteSet;
use self::bytes::REST;
use self::keywords::Lookups;
use self::moves::Moves;
use self::runs::Windows;
use self::starts::Group;
use super::names::{self, Scope, inline};
use super::tokens::Tokens;

/// Some first bytes of tokens, at an offset that `skip` has returned.
pub struct Start {
    /// In order. Byte 0 is the end of the input, or a NUL.
    pub bytes: Vec<u8>,
    /// What the token can be, if it is valid.
    pub tokens: TokenSet,
    /// The token, if the byte is always the whole of it.
    pub single: Option<TokenId>,
    /// A `fn(lexer, at) -> (Kind, usize)` that reads the token, given that it starts so.
    pub function: Ident,
}

/// Defines the items that read tokens, among them these:
///
/// - `token(lexer, at) -> (Kind, usize)`: the kind and the end of the token at `at`, skipped or not.
/// - `skip(lexer, at) -> usize`: the start of the first token from `at` on that is not skipped.
/// - `kind_of_byte(byte) -> Kind`, where there is code: the kind of a token that is just that byte.
///
/// Gives a partition of the bytes that can start a token, unless a parser must call `token` for each.
pub fn define(grammar: &Grammar, analysis: &Analysis, tokens: &mut Tokens) -> Option<Vec<Start>> {
    let starts = define_code(&Rules::new(grammar), analysis, tokens);
    if starts.is_none() {
        for (name, result) in [("token", quote!((__rt::Kind, usize))), ("skip", quote!(usize))] {
            let name = format_ident!("{name}");
            let function = quote! {
                #[inline]
                pub(super) fn #name(lexer: &mut __rt::lexer::Lexer<'_>, at: usize) -> #result { lexer.#name(at) }
            };
            tokens.define(&name, function);
        }
    }
    starts
}

fn define_code(rules: &Rules, analysis: &Analysis, tokens: &mut Tokens) -> Option<Vec<Start>> {
    let (grammar, automata, thresholds) =
        (rules.grammar, &analysis.lexicon.as_ref()?.automata, &analysis.thresholds);
    let has_state = rules.all.values().any(|rule| rule.continues || !rule.mode_changes.is_empty());
    if has_state || grammar.options.hooks.is_some() || automata.dfa.rows.len() > thresholds.scanner_states {
        return None;
    }
    let moves = Moves::new(rules, automata);
    let lookups = Lookups::new(&moves, thresholds.hashed_keywords, tokens);
    let mut scope = Scope::new(&[]);
    let groups = Vec::from_iter(starts::groups(&moves).into_iter().map(|group| {
        // Of a name and its keywords, the name tells more.
        let token = group.tokens.iter().min_by_key(|&token| grammar.tokens[token].literal.is_some());
        let token = names::snake_case(&tokens.names[token.unwrap_or(TokenId::INVALID)].to_string());
        let name = scope.claim(&format!("scan_{}{token}", if group.is_rare { "rare_" } else { "" }));
        (group, name)
    }));
    let mentions = Vec::from_iter(grammar.items().into_iter().filter_map(Item::tokens));

    let (mut all_steps, mut windows) = (0, Windows::default());
    for (group, name) in &groups {
        let copies = mentions.iter().filter(|tokens| tokens.overlaps(&group.tokens)).count();
        let (body, steps) =
            code(&moves, (&lookups, &mut windows), group, thresholds).unwrap_or_else(|| (body::rare(), 0));
        all_steps += steps;
        if all_steps > thresholds.scanner_steps {
            return None;
        }
        let inline =
            if steps * copies <= thresholds.inlined_token_steps { inline() } else { quote!(#[inline]) };
        let function = quote! {
            #inline
            pub(super) fn #name(lexer: &mut __rt::lexer::Lexer<'_>, start: usize) -> (__rt::Kind, usize) { #body }
        };
        tokens.define(name, function);
    }
    tokens.define(&format_ident!("token"), token_function(&moves, &groups));
    tokens.define(&format_ident!("kind_of_byte"), kind_function(&moves));
    skip::define(&moves, &groups, mentions.len() <= thresholds.inlined_gaps, &mut windows, tokens);

    let starts = groups.into_iter().map(|(group, function)| Start {
        bytes: group.bytes.iter().collect(),
        tokens: group.tokens.iter().filter(|&token| !grammar.tokens[token].is_skipped).collect(),
        single: group.single,
        function,
    });
    Some(starts.filter(|start| !start.tokens.is_empty()).collect())
}

/// The body of a group's function and how many steps it has, unless the table is to read its tokens.
fn code(
    moves: &Moves,
    tables: (&Lookups, &mut Windows),
    group: &Group,
    most: &Thresholds,
) -> Option<(TokenStream, usize)> {
    let steps = (!group.is_rare).then(|| steps::steps(moves, group.bytes, most.token_steps))??;
    Some((body::body(moves, group.bytes, &steps, tables, most.nested_joins)?, steps.len()))
}

fn token_function(moves: &Moves, groups: &[(Group, Ident)]) -> TokenStream {
    let (mut singles, mut arms) = (ByteSet::default(), Vec::new());
    for (group, function) in groups.iter().filter(|(group, _)| !group.is_rare) {
        if group.single.is_some()
            && group.tokens.len() == 1
            && (moves.reads_bytes || !group.bytes.contains(REST))
        {
            singles = singles.union(group.bytes);
        } else {
            let bytes = group.bytes.listed();
            arms.push(quote!(#bytes => #function(lexer, at),));
        }
    }
    let input = moves.input();
    // One arm for all the tokens of one byte leaves the jump fewer targets to mispredict.
    if !singles.is_empty() {
        let bytes = singles.listed();
        arms.push(quote!(byte @ (#bytes) => (kind_of_byte(byte), at + 1),));
    }
    quote! {
        #[inline]
        pub(super) fn token(lexer: &mut __rt::lexer::Lexer<'_>, at: usize) -> (__rt::Kind, usize) {
            match #input.byte(at) { #(#arms)* _ => lexer.rare_token(at) }
        }
    }
}

fn kind_function(moves: &Moves) -> TokenStream {
    let kinds = (0..=u8::MAX).map(|byte| starts::alone(moves, byte).unwrap_or(TokenId::INVALID).kind());
    let kinds = Vec::from_iter(kinds);
    let kind = match kinds.iter().map(|&kind| u8::try_from(kind)).collect::<Result<Vec<u8>, _>>() {
        Ok(narrow) => {
            let table = Literal::byte_string(&narrow);
            quote!(#table[byte as usize] as __rt::Kind)
        }
        Err(_) => quote!([#(#kinds),*][byte as usize]),
    };
    quote! {
        #[inline(always)]
        pub(super) fn kind_of_byte(byte: u8) -> __rt::Kind { #kind }
    }
}
