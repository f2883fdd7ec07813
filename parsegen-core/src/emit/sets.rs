//! Prints tests of a token's kind: small sets as patterns, large ones as bit sets that all their uses share.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::number;
use crate::grammar::TokenSet;
use crate::ordered::Map;

pub struct Sets {
    max_ranges: usize,
    tests: Map<TokenSet, Test>,
    items: TokenStream,
}

/// The head of a `match` arm.
#[derive(Clone)]
pub struct Test {
    pub pattern: TokenStream,
    pub condition: Option<TokenStream>,
}

impl Test {
    /// The head of an arm that also needs `more` to hold.
    pub fn and(&self, more: Option<TokenStream>) -> TokenStream {
        let pattern = &self.pattern;
        match &Vec::from_iter(more.iter().chain(&self.condition))[..] {
            [] => pattern.clone(),
            conditions => quote!(#pattern if #(#conditions)&&*),
        }
    }
}

impl Sets {
    pub fn new(max_ranges: usize) -> Self {
        Self { max_ranges, tests: Map::new(), items: TokenStream::new() }
    }

    pub fn test(&mut self, tokens: &TokenSet) -> Test {
        if let Some(test) = self.tests.get(tokens) {
            return test.clone();
        }
        let kinds = Vec::from_iter(tokens.iter().map(|token| token.0 as usize));
        let test = match ranges(&kinds, number) {
            ranges if (1..=self.max_ranges).contains(&ranges.len()) => {
                Test { pattern: quote!(#(#ranges)|*), condition: None }
            }
            _ => {
                let mut bits = vec![0; kinds.last().map_or(0, |last| last / 8 + 1)];
                kinds.iter().for_each(|kind| bits[kind / 8] |= 1 << (kind % 8));
                let (name, bits) = (format_ident!("__SET_{}", self.tests.len()), Literal::byte_string(&bits));
                self.items.extend(quote!(const #name: &[u8] = #bits;));
                Test { pattern: quote!(__kind), condition: Some(quote!(__rt::has(#name, __kind))) }
            }
        };
        self.tests.insert(tokens.clone(), test.clone());
        test
    }

    /// The bit sets that the tests have used.
    pub fn items(self) -> TokenStream {
        self.items
    }
}

/// The fewest patterns for some sorted numbers.
pub fn ranges(numbers: &[usize], literal: impl Fn(usize) -> Literal) -> Vec<TokenStream> {
    let range = |run: &[usize]| {
        let (first, last) = (literal(run[0]), literal(run[run.len() - 1]));
        if run.len() == 1 { quote!(#first) } else { quote!(#first..=#last) }
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect()
}
