//! Nullable, FIRST and FOLLOW, for the command to show.

use model::grammar::TokenSet;
use model::id::IdVec;

use super::sets::{Useful, terminals};
use super::{Bnf, Nonterminal, ProductionId, Terminal};

/// The textbook's sets of a grammar, from the productions that some sentence uses.
#[doc(hidden)]
pub struct Sets<'a> {
    grammar: Useful<'a>,
    follow: IdVec<Nonterminal, TokenSet>,
}

impl<'a> Sets<'a> {
    /// Computes them all.
    pub fn new(bnf: &'a Bnf) -> Self {
        let grammar = Useful::new(bnf);
        Self { follow: grammar.follow(), grammar }
    }

    /// Those that some sentence uses.
    pub fn productions(&self, left: Nonterminal) -> &[ProductionId] {
        &self.grammar.productions[left]
    }

    /// Whether it derives the empty string.
    pub fn is_nullable(&self, nonterminal: Nonterminal) -> bool {
        self.grammar.nullable[nonterminal]
    }

    /// The terminals that it can start with.
    pub fn first(&self, nonterminal: Nonterminal) -> impl Iterator<Item = Terminal> {
        terminals(&self.grammar.first[nonterminal])
    }

    /// The terminals that can come after it.
    pub fn follow(&self, nonterminal: Nonterminal) -> impl Iterator<Item = Terminal> {
        terminals(&self.follow[nonterminal])
    }

    /// The terminals that can come next once the first `dot` symbols of a production are read.
    pub fn next(&self, production: ProductionId, dot: usize) -> Vec<Terminal> {
        let mut next = TokenSet::default();
        if self.grammar.add_first(&self.grammar.right(production)[dot..], &mut next) {
            next.add(&self.follow[self.grammar.bnf.productions[production].left]);
        }
        terminals(&next).collect()
    }
}
