//! The module `__tokens`: the kinds of tokens by name, sets of them, the scanner, and the automata of lookahead.
//!
//! It holds only the items that the parser names, and those that these name in turn.

use model::grammar::{Grammar, TokenId, TokenSet};
use model::id::{Id, IdVec};
use model::ordered::{Map, Set};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::{self, number};

pub struct Tokens {
    pub names: IdVec<TokenId, Ident>,
    max_ranges: usize,
    tests: Map<TokenSet, Test>,
    /// Each item, in order, and whether it can name others.
    items: Vec<(TokenStream, bool)>,
    indices: Map<String, usize>,
    used: Set<usize>,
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

impl Tokens {
    pub fn new(grammar: &Grammar, max_ranges: usize) -> Self {
        let names = names::of_tokens(grammar, names::upper_case);
        let (tests, items, indices, used) = Default::default();
        let mut tokens = Self { names: names.clone(), max_ranges, tests, items, indices, used };
        for (id, name) in names.iter() {
            tokens.constant(name, &quote!(__rt::Kind), &number(id.index()));
        }
        tokens
    }

    pub fn constant(&mut self, name: &Ident, of_type: &TokenStream, value: &Literal) {
        self.indices.insert(name.to_string(), self.items.len());
        self.items.push((quote!(pub(super) const #name: #of_type = #value;), false));
    }

    pub fn define(&mut self, name: &Ident, item: TokenStream) {
        self.indices.insert(name.to_string(), self.items.len());
        self.items.push((item, true));
    }

    /// How the parser names an item.
    pub fn path(&mut self, name: &Ident) -> TokenStream {
        self.used.insert(self.indices[&name.to_string()]);
        quote!(__tokens::#name)
    }

    pub fn kind(&mut self, token: TokenId) -> TokenStream {
        self.path(&self.names[token].clone())
    }

    /// A small set is a pattern, and a large one is a bit set that all its uses share.
    pub fn test(&mut self, tokens: &TokenSet) -> Test {
        if let Some(test) = self.tests.get(tokens) {
            return test.clone();
        }
        let kinds = Vec::from_iter(tokens.iter().map(TokenId::index));
        let test = if (1..=self.max_ranges).contains(&runs(&kinds).count()) {
            Test { pattern: pattern(&kinds, |kind| self.kind(TokenId::new(kind))), condition: None }
        } else {
            let mut bits = vec![0; kinds.last().map_or(0, |last| last / 8 + 1)];
            kinds.iter().for_each(|kind| bits[kind / 8] |= 1 << (kind % 8));
            let name = format_ident!("__SET_{}", self.tests.len());
            self.constant(&name, &quote!(&[u8]), &Literal::byte_string(&bits));
            let set = self.path(&name);
            Test { pattern: quote!(__kind), condition: Some(quote!(__rt::has(#set, __kind))) }
        };
        self.tests.insert(tokens.clone(), test.clone());
        test
    }

    pub fn module(mut self, library: &TokenStream) -> TokenStream {
        let mut work = Vec::from_iter(self.used.iter().copied());
        while let Some(index) = work.pop() {
            if let (item, true) = &self.items[index] {
                let named =
                    names::words_in(item).into_iter().filter_map(|word| self.indices.get(&word).copied());
                work.extend(named.filter(|&index| self.used.insert(index)));
            }
        }
        let items =
            (0..self.items.len()).filter(|index| self.used.contains(index)).map(|index| &self.items[index].0);
        quote!(mod __tokens { use #library::__private as __rt; #(#items)* })
    }
}

/// A pattern for some sorted numbers, with a range for each run of more than two.
pub fn pattern(numbers: &[usize], mut print: impl FnMut(usize) -> TokenStream) -> TokenStream {
    let parts = runs(numbers).map(|run| match *run {
        [first, _, .., last] => {
            let (first, last) = (print(first), print(last));
            quote!(#first..=#last)
        }
        _ => {
            let each = run.iter().map(|&number| print(number));
            quote!(#(#each)|*)
        }
    });
    quote!(#(#parts)|*)
}

fn runs(numbers: &[usize]) -> impl Iterator<Item = &[usize]> {
    numbers.chunk_by(|one, next| one + 1 == *next)
}
