//! Finds a perfect hash for the keywords that each rule hides.

use model::grammar::Encoding;
use model::id::IdVec;
use model::lexicon::{Keyword, LexerRuleId};
use model::ordered::Map;
use parsegen_runtime::__private::scan::keyword_slot;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::bytes::{hexadecimal, word};
use super::moves::Moves;
use crate::tokens::Tokens;

/// Keywords longer than this many words of eight bytes are looked up in the table.
const MAX_WORDS: usize = 3;
/// With the slots that keywords get, one multiplier in about fifty fits.
const MAX_TRIES: u64 = 1_000;

pub struct Lookups {
    /// The name of each rule's token.
    kinds: IdVec<LexerRuleId, Ident>,
    /// For each rule that hides keywords, the constant of their hash, if there is one.
    hashes: Map<LexerRuleId, Option<Ident>>,
}

impl Lookups {
    pub fn new(moves: &Moves, max_keywords: usize, tokens: &mut Tokens) -> Self {
        let (rules, keywords, dfa) = (moves.rules, &moves.automata.keywords, &moves.automata.dfa);
        // The hash pads a text with 0xff, so it cannot serve a rule that may match that byte.
        let after_padding = dfa.rows.ids().map(|state| dfa.next(state, moves.classes(0xff)[0]));
        let unhashable = if moves.reads_bytes { moves.accepted_from(after_padding) } else { Vec::new() };
        let kinds = rules.all.map(|rule| tokens.names[rule.token].clone());
        let hash = |hider: LexerRuleId| {
            let hidden = keywords.0.iter().filter(|keyword| keyword.hiders().any(|other| other == hider));
            let (hidden, name) = (Vec::from_iter(hidden), format_ident!("__KEYWORDS_{}", hider.0));
            let constant = (hidden.len() <= max_keywords && !unhashable.contains(&hider))
                .then(|| constant(&kinds, &name, &hidden, rules.grammar.options.encoding))
                .flatten();
            (hider, constant.map(|constant| tokens.define(&name, constant)).map(|()| name))
        };
        let hashes = keywords.hiders().into_iter().map(hash).collect();
        Self { kinds, hashes }
    }

    /// An expression for the kind of the text from `start` to `at`, which `rule` has matched.
    pub fn kind(&self, rule: LexerRuleId) -> TokenStream {
        let (kind, number) = (&self.kinds[rule], Literal::u32_unsuffixed(rule.0));
        match self.hashes.get(&rule) {
            None => quote!(#kind),
            Some(Some(name)) => quote!(#name.kind(input, start, at, #kind)),
            Some(None) => quote!(lexer.keyword_or(#number, start, at)),
        }
    }
}

fn constant(
    kinds: &IdVec<LexerRuleId, Ident>,
    name: &Ident,
    keywords: &[&Keyword],
    encoding: Encoding,
) -> Option<TokenStream> {
    let spellings = Vec::from_iter(keywords.iter().map(|keyword| keyword.bytes(encoding)));
    let width = spellings.iter().map(|(bytes, _)| bytes.len() / 8 + 1).max()?;
    if width > MAX_WORDS {
        return None;
    }
    let padded = |bytes: &[u8], padding| {
        let mut bytes = bytes.to_vec();
        bytes.resize(8 * width, padding);
        Vec::from_iter(bytes.chunks(8).map(word))
    };
    let texts = Vec::from_iter(spellings.iter().map(|(bytes, _)| padded(bytes, 0xff)));
    let nocase = keywords.iter().flat_map(|keyword| &keyword.letters).any(|letter| letter.nocase);
    let (multiplier, slots) = perfect_hash(&texts, nocase)?;

    let entries = keywords.iter().zip(texts).zip(&spellings).map(|((keyword, text), (_, free_bits))| {
        let [text, free_bits] = [text, padded(free_bits, 0)].map(|words| words.into_iter().map(hexadecimal));
        let kind = &kinds[keyword.rule];
        quote!(([#(#text),*], [#(#free_bits),*], #kind))
    });
    let [width, count] = [width, slots.len()].map(Literal::usize_unsuffixed);
    let (multiplier, slots) = (hexadecimal(multiplier), Literal::byte_string(&slots));
    Some(quote! {
        const #name: __rt::scan::Keywords<#width, #count> =
            __rt::scan::Keywords { multiplier: #multiplier, nocase: #nocase, slots: #slots, keywords: &[#(#entries),*] };
    })
}

/// A multiplier, and the text in each slot. A free slot names the first text, which does not hash to it.
fn perfect_hash(texts: &[Vec<u64>], nocase: bool) -> Option<(u64, Vec<u8>)> {
    let count = (texts.len().pow(2) / 8).max(2 * texts.len()).next_power_of_two();
    // The tries that have taken each slot, and for which text.
    let mut slots = vec![(0, 0); count];
    let mut multiplier = 1_u64;
    for attempt in 1..=MAX_TRIES {
        multiplier = multiplier.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let fits = texts.iter().zip(0..).all(|(text, number)| {
            let slot = &mut slots[keyword_slot(text, multiplier, nocase, count)];
            std::mem::replace(slot, (attempt, number)).0 != attempt
        });
        if fits {
            let text = |&(taken_by, number): &(u64, u8)| if taken_by == attempt { number } else { 0 };
            return Some((multiplier, slots.iter().map(text).collect()));
        }
    }
    None
}
