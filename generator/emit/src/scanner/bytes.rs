//! Sets of bytes, and how generated code tests for them.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// A set that holds either all of the bytes beyond ASCII or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteSet {
    ascii: u128,
    rest: bool,
}

/// Stands for every byte beyond ASCII.
pub const REST: u8 = 0x80;

impl ByteSet {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn contains(self, byte: u8) -> bool {
        if byte < REST { self.ascii >> byte & 1 == 1 } else { self.rest }
    }

    pub fn insert(&mut self, byte: u8) {
        if byte < REST { self.ascii |= 1 << byte } else { self.rest = true }
    }

    pub fn union(self, other: Self) -> Self {
        Self { ascii: self.ascii | other.ascii, rest: self.rest || other.rest }
    }

    pub fn without(self, other: Self) -> Self {
        Self { ascii: self.ascii & !other.ascii, rest: self.rest && !other.rest }
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.contains(byte))
    }

    /// Its byte, if it has only one.
    pub fn only(self) -> Option<u8> {
        (self.ascii.is_power_of_two() && !self.rest).then(|| self.ascii.ilog2() as u8)
    }

    /// An expression for the end of the run of these bytes in `input` that starts at `at`.
    pub fn run(self) -> TokenStream {
        let class = self.class();
        // Names and numbers are short. Indentation, strings and comments are not.
        if self.contains(b' ') {
            quote!(input.run::<#class>(at))
        } else {
            quote!(input.short_run::<#class>(at))
        }
    }

    /// The same, for a run of only a few bytes.
    pub fn bytewise_run(self) -> TokenStream {
        let class = self.class();
        quote!(input.bytewise_run::<#class>(at))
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

    /// A pattern that names each ASCII byte, since rustc makes a jump table of those but not of ranges.
    pub fn listed(self) -> TokenStream {
        let ascii = self.iter().take_while(|&byte| byte < REST).map(Literal::byte_character);
        let parts = ascii.map(|byte| quote!(#byte)).chain(self.rest.then(|| quote!(0x80..)));
        quote!(#(#parts)|*)
    }

    fn class(self) -> TokenStream {
        let (ascii, rest) = (hexadecimal(self.ascii), self.rest);
        quote!(#ascii, #rest)
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<Bytes: IntoIterator<Item = u8>>(bytes: Bytes) -> Self {
        let mut set = Self::default();
        bytes.into_iter().for_each(|byte| set.insert(byte));
        set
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
