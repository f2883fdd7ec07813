//! Prints a lexer as Rust.
//!
//! Every lexer has a table. One of modest size with a single mode also gets code: a function for each
//! group of first bytes, which a parser can call straight from its own `match` on the byte. The code covers
//! only the common cases. For a fallback, an invalid token or most characters beyond ASCII, it has the table
//! read the token again, so the two cannot differ there.

mod body;
mod bytes;
mod keywords;
mod moves;
mod skip;
mod starts;
mod steps;

use model::grammar::{Grammar, Symbol, TokenId, TokenSet};
use model::lexicon::{Lexicon, Rules};
use model::thresholds::Thresholds;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use self::bytes::{ByteSet, REST};
use self::keywords::Lookups;
use self::moves::Moves;
use self::starts::Group;
use super::names::{self, Scope};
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

/// Defines the items that read tokens, among them these two:
///
/// - `token(lexer, at) -> (Kind, usize)`: the kind and the end of the token at `at`, skipped or not.
/// - `skip(lexer, at) -> usize`: the start of the first token from `at` on that is not skipped.
///
/// Gives a partition of the bytes that can start a token, unless a parser must call `token` for each.
pub fn define(
    grammar: &Grammar,
    lexicon: &Lexicon,
    thresholds: &Thresholds,
    tokens: &mut Tokens,
) -> Option<Vec<Start>> {
    let starts = define_code(grammar, lexicon, thresholds, tokens);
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

fn define_code(
    grammar: &Grammar,
    lexicon: &Lexicon,
    thresholds: &Thresholds,
    tokens: &mut Tokens,
) -> Option<Vec<Start>> {
    let (rules, automata) = (Rules::new(grammar), &lexicon.automata);
    let has_state = rules.all.values().any(|rule| rule.continues || !rule.mode_changes.is_empty());
    if has_state || automata.dfa.rows.len() > thresholds.scanner_states {
        return None;
    }
    let moves = Moves::new(&rules, automata);
    let lookups = Lookups::new(&rules, &automata.keywords, thresholds.hashed_keywords, tokens);
    let mut scope = Scope::new(&[]);
    let groups = Vec::from_iter(starts::groups(&moves).into_iter().map(|group| {
        // Of a name and its keywords, the name tells more.
        let token = group.tokens.iter().min_by_key(|&token| grammar.tokens[token].literal.is_some());
        let token = names::snake_case(&tokens.names[token.unwrap_or(TokenId::INVALID)].to_string());
        let name = scope.claim(&format!("scan_{}{token}", if group.is_rare { "rare_" } else { "" }));
        (group, name)
    }));
    let mentions = mentions(grammar);

    let mut all_steps = 0;
    for (group, name) in &groups {
        let copies = mentions.iter().filter(|tokens| tokens.overlaps(&group.tokens)).count();
        let (function, steps) = function(&moves, &lookups, group, name, copies, thresholds);
        all_steps += steps;
        if all_steps > thresholds.scanner_steps {
            return None;
        }
        tokens.define(name, function);
    }
    tokens.define(&format_ident!("token"), token_function(&groups));
    skip::define(&moves, &groups, mentions.len() <= thresholds.inlined_gaps, tokens);

    let starts = groups.into_iter().map(|(group, function)| Start {
        bytes: group.bytes.iter().collect(),
        tokens: group.tokens.iter().filter(|&token| !grammar.tokens[token].is_skipped).collect(),
        single: group.single,
        function,
    });
    Some(starts.filter(|start| !start.tokens.is_empty()).collect())
}

/// The function of a group that the parser calls in about `copies` places, and how many steps it has.
fn function(
    moves: &Moves,
    lookups: &Lookups,
    group: &Group,
    name: &Ident,
    copies: usize,
    thresholds: &Thresholds,
) -> (TokenStream, usize) {
    let steps = (!group.is_rare).then(|| steps::steps(moves, group.bytes, thresholds.token_steps)).flatten();
    let code =
        steps.and_then(|steps| Some((body::body(&steps, lookups, thresholds.nested_joins)?, steps.len())));
    let (body, steps) = code.unwrap_or_else(|| (body::rare(), 0));
    let inline = if steps * copies <= thresholds.inlined_token_steps { inline() } else { quote!(#[inline]) };
    let function = quote! {
        #inline
        pub(super) fn #name(lexer: &mut __rt::lexer::Lexer<'_>, start: usize) -> (__rt::Kind, usize) {
            #body
        }
    };
    (function, steps)
}

fn token_function(groups: &[(Group, Ident)]) -> TokenStream {
    let (mut singles, mut kinds, mut arms) = (ByteSet::default(), [0; 128], Vec::new());
    for (group, function) in groups.iter().filter(|(group, _)| !group.is_rare) {
        match group
            .single
            .filter(|_| group.tokens.len() == 1)
            .and_then(|token| u8::try_from(token.kind()).ok())
        {
            Some(kind) if !group.bytes.contains(REST) => {
                singles = singles.union(group.bytes);
                group.bytes.iter().for_each(|byte| kinds[usize::from(byte)] = kind);
            }
            _ => {
                let bytes = group.bytes.listed();
                arms.push(quote!(#bytes => #function(lexer, at),));
            }
        }
    }
    // One arm for all the tokens of one byte leaves the jump fewer targets to mispredict.
    if !singles.is_empty() {
        let (bytes, kinds) = (singles.listed(), Literal::byte_string(&kinds));
        arms.push(quote!(byte @ (#bytes) => (#kinds[byte as usize] as __rt::Kind, at + 1),));
    }
    quote! {
        #[inline]
        pub(super) fn token(lexer: &mut __rt::lexer::Lexer<'_>, at: usize) -> (__rt::Kind, usize) {
            match lexer.byte(at) { #(#arms)* _ => lexer.rare_token(at) }
        }
    }
}

/// The tokens of each place in the rules that reads one.
fn mentions(grammar: &Grammar) -> Vec<&TokenSet> {
    let mut mentions = Vec::new();
    for rule in grammar.rules.values() {
        grammar.walk(&rule.alternatives, &mut |item| {
            if let Symbol::Tokens { set, .. } = &item.symbol {
                mentions.push(set);
            }
        });
    }
    mentions
}

/// Unoptimized, inlining only makes stack frames larger and builds slower.
fn inline() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}
