//! Sets of bytes, and how generated code tests for them.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// A bit for each ASCII byte, and one for each of the others. In text, a set holds all of those or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteSet {
    low: u128,
    high: u128,
}

/// The first byte beyond ASCII. In text it stands for all of them.
pub const REST: u8 = 0x80;

impl ByteSet {
    pub const BEYOND_ASCII: Self = Self { low: 0, high: u128::MAX };

    pub fn of(byte: u8) -> Self {
        let bit = 1 << (byte % REST);
        if byte < REST { Self { low: bit, high: 0 } } else { Self { low: 0, high: bit } }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn contains(self, byte: u8) -> bool {
        (if byte < REST { self.low } else { self.high }) >> (byte % REST) & 1 == 1
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low | other.low, high: self.high | other.high }
    }

    pub fn without(self, other: Self) -> Self {
        Self { low: self.low & !other.low, high: self.high & !other.high }
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.contains(byte))
    }

    /// Its byte, if it has only one.
    pub fn only(self) -> Option<u8> {
        self.iter().next().filter(|&first| self == Self::of(first))
    }

    /// An expression for whether `byte` is one of these.
    pub fn test(self, byte: &TokenStream) -> TokenStream {
        let class = self.class();
        match self.only().map(Literal::byte_character) {
            Some(only) => quote!((#byte == #only)),
            None => quote!(__rt::scan::is_in::<#class>(#byte)),
        }
    }

    /// What stands before the `=>` of a match arm. Where ranges would take several branches, it is a guard.
    pub fn pattern(self) -> TokenStream {
        let bytes = Vec::from_iter(self.iter());
        let ranges = Vec::from_iter(bytes.chunk_by(|&one, &next| one + 1 == next));
        if ranges.len() > 2 {
            let test = self.test(&quote!(byte));
            return quote!(byte if #test);
        }
        let ranges = ranges.iter().map(|range| {
            let [first, last] = [range[0], range[range.len() - 1]].map(Literal::byte_character);
            if range.len() == 1 { quote!(#first) } else { quote!(#first..=#last) }
        });
        quote!(#(#ranges)|*)
    }

    /// A pattern that names each byte, since rustc makes a jump table of those but not of ranges.
    pub fn listed(self) -> TokenStream {
        let has_rest = self.high == u128::MAX;
        let named = self.iter().take_while(|&byte| byte < REST || !has_rest).map(Literal::byte_character);
        let parts = named.map(|byte| quote!(#byte)).chain(has_rest.then(|| quote!(0x80..)));
        quote!(#(#parts)|*)
    }

    /// The runtime's pair of constants.
    pub fn class(self) -> TokenStream {
        let [low, high] = [self.low, self.high].map(hexadecimal);
        if self.high == u128::MAX { quote!(#low, { !0 }) } else { quote!(#low, #high) }
    }
}

/// A literal with its digits in groups of four.
pub fn hexadecimal(number: impl Into<u128>) -> Literal {
    let digits = format!("{:x}", number.into());
    let groups = Vec::from_iter(digits.as_bytes().rchunks(4).rev().map(String::from_utf8_lossy));
    format!("0x{}", groups.join("_")).parse().expect("hexadecimal digits make a literal")
}

/// Up to eight bytes as a word, the first lowest.
pub fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}
