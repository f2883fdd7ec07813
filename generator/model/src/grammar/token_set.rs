//! Sets of tokens.

use std::borrow::Borrow;
use std::fmt;

use super::TokenId;
use crate::lists::CollectVec;

/// A bit set with no trailing zero word, so that equal sets compare and hash alike.
///
/// The loops are written out because a macro runs unoptimized, where iterators cost ten times as much.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TokenSet(Vec<u128>);

const BITS: u32 = u128::BITS;

impl TokenSet {
    pub fn of(token: TokenId) -> Self {
        let mut set = Self::default();
        set.insert(token);
        set
    }

    pub fn union(sets: impl IntoIterator<Item = impl Borrow<Self>>) -> Self {
        let mut all = Self::default();
        for set in sets {
            all.add(set.borrow());
        }
        all
    }

    /// The tokens that are in several of `sets`.
    pub fn repeated<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut seen, mut repeated) = (Self::default(), Self::default());
        for set in sets {
            if seen.overlaps(set) {
                repeated.add(&seen.intersection(set));
            }
            seen.add(set);
        }
        repeated
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Its token, if it has just one.
    pub fn only(&self) -> Option<TokenId> {
        self.iter().next().filter(|_| self.len() == 1)
    }

    pub fn contains(&self, token: TokenId) -> bool {
        self.0.get((token.0 / BITS) as usize).is_some_and(|word| word >> (token.0 % BITS) & 1 == 1)
    }

    pub fn insert(&mut self, token: TokenId) {
        let index = (token.0 / BITS) as usize;
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] |= 1 << (token.0 % BITS);
    }

    /// Adds all of `other`, and tells whether any of it was new.
    pub fn add(&mut self, other: &Self) -> bool {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        let (mut words, mut added, mut grew) = (&mut self.0[..], &other.0[..], false);
        while let ([word, more_words @ ..], [new, more_added @ ..]) = (words, added) {
            grew |= *new & !*word != 0;
            *word |= *new;
            (words, added) = (more_words, more_added);
        }
        grew
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (&self.0[..], &other.0[..]);
        while let ([one, more_ours @ ..], [another, more_theirs @ ..]) = (ours, theirs) {
            if *one & *another != 0 {
                return true;
            }
            (ours, theirs) = (more_ours, more_theirs);
        }
        false
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.without(other).is_empty()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::trimmed(self.0.iter().zip(&other.0).map(|(one, another)| one & another).collect_vec())
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut words = self.0.clone();
        for (word, removed) in words.iter_mut().zip(&other.0) {
            *word &= !removed;
        }
        Self::trimmed(words)
    }

    pub fn iter(&self) -> impl Iterator<Item = TokenId> {
        let (mut words, mut rest, mut base) = (self.0.iter(), 0_u128, 0);
        std::iter::from_fn(move || {
            while rest == 0 {
                (rest, base) = (*words.next()?, base + BITS);
            }
            let token = TokenId(base - BITS + rest.trailing_zeros());
            rest &= rest - 1;
            Some(token)
        })
    }

    /// A bit for each token, lowest first.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|word| word.to_le_bytes()).collect_vec().concat()
    }

    fn trimmed(mut words: Vec<u128>) -> Self {
        while words.last() == Some(&0) {
            words.pop();
        }
        Self(words)
    }
}

impl FromIterator<TokenId> for TokenSet {
    fn from_iter<Tokens: IntoIterator<Item = TokenId>>(tokens: Tokens) -> Self {
        let mut set = Self::default();
        for token in tokens {
            set.insert(token);
        }
        set
    }
}

impl fmt::Debug for TokenSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter().map(|token| token.0)).finish()
    }
}
