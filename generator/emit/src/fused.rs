//! Prints a choice as a `match` on the next byte, which reads the token only where it must.
//!
//! That is where the byte leaves several cases open, or where the token is consumed at once. Then `__end`
//! is set to where it ends.

use model::grammar::TokenSet;
use model::ordered::{Map, Sort};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::scanner::Start;
use super::tokens::{self, Tokens};

/// What a choice gives for some tokens.
pub struct Outcome<'a> {
    pub tokens: &'a TokenSet,
    pub condition: Option<TokenStream>,
    /// Whether the token must be read even if its first byte settles the choice.
    pub is_read: bool,
    pub value: TokenStream,
}

/// The first bytes of tokens, sorted by what they tell of a choice. Outcomes are known by their index.
pub struct Dispatch<'a> {
    /// The bytes that settle each outcome.
    settled: Map<usize, Vec<u8>>,
    /// The tokens that must be read, and the outcomes that they leave open.
    read: Vec<(&'a Start, Vec<usize>)>,
}

impl<'a> Dispatch<'a> {
    /// The `reserved` tokens must get no outcome but their own.
    pub fn new(starts: &'a [Start], outcomes: &[Outcome], reserved: &TokenSet) -> Self {
        let mut dispatch = Self { settled: Map::new(), read: Vec::new() };
        for start in starts {
            let is_open = |&index: &usize| outcomes[index].tokens.overlaps(&start.tokens);
            let open = Vec::from_iter((0..outcomes.len()).filter(is_open));
            let is_settled = match open[..] {
                _ if start.single.is_some() => true,
                [only] => {
                    !outcomes[only].is_read && !start.tokens.without(outcomes[only].tokens).overlaps(reserved)
                }
                _ => open.is_empty(),
            };
            if is_settled {
                open.iter()
                    .for_each(|&index| dispatch.settled.entry(index).or_default().extend(&start.bytes));
            } else {
                dispatch.read.push((start, open));
            }
        }
        dispatch
    }

    /// How often the value of an outcome is printed, or with `None` that of `otherwise`.
    pub fn copies(&self, outcome: Option<usize>) -> usize {
        let Some(index) = outcome else { return 1 + self.read.len() };
        let after_reading = self.read.iter().filter(|(_, open)| open.contains(&index)).count();
        usize::from(self.settled.contains_key(&index)) + after_reading
    }

    /// Whether the code sets `__end`.
    pub fn sets_end(&self, outcomes: &[Outcome]) -> bool {
        !self.read.is_empty() || self.settled.keys().any(|&index| outcomes[index].is_read)
    }

    /// The value of the outcome that has the next token, or else `otherwise`.
    pub fn print(&self, module: &mut Tokens, outcomes: &[Outcome], otherwise: &TokenStream) -> TokenStream {
        let settled = self.settled.iter().map(|(&index, bytes)| {
            let Outcome { condition, is_read, value, .. } = &outcomes[index];
            let (bytes, condition) = (pattern(bytes), condition.iter());
            let end = is_read.then(|| quote!(__end = __p.input.byte_end();));
            quote!(#bytes #(if #condition)* => { #end #value })
        });
        let read = self.read.iter().map(|(start, open)| {
            let kinds = open.iter().map(|&index| {
                let Outcome { tokens, condition, value, .. } = &outcomes[index];
                let head = module.test(&tokens.intersection(&start.tokens)).and(condition.clone());
                quote!(#head => { #value })
            });
            let kinds = Vec::from_iter(kinds);
            let (bytes, scan) = (pattern(&start.bytes), module.path(&start.function));
            quote!(#bytes => match __p.input.scan(#scan, &mut __end) { #(#kinds)* _ => { #otherwise } },)
        });
        quote!(match __p.input.byte() { #(#settled)* #(#read)* _ => { #otherwise } })
    }
}

/// The byte that is always the whole token, if `tokens` are just one such.
pub fn only_byte(starts: &[Start], tokens: &TokenSet) -> Option<Literal> {
    match Vec::from_iter(starts.iter().filter(|start| start.tokens.overlaps(tokens)))[..] {
        [Start { bytes, single: Some(_), .. }] if bytes.len() == 1 => Some(Literal::byte_character(bytes[0])),
        _ => None,
    }
}

fn pattern(bytes: &[u8]) -> TokenStream {
    let mut bytes = Vec::from_iter(bytes.iter().map(|&byte| usize::from(byte)));
    bytes.order();
    tokens::pattern(&bytes, |byte| Literal::byte_character(byte as u8).into_token_stream())
}
