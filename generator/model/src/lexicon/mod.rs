//! The lexer of a grammar: the table that the runtime reads, and the automaton that it was written from.

mod keywords;
mod rules;

use parsegen_runtime::__private::lexer::format::{self, END_CLASS};

pub use self::keywords::{Keyword, Keywords, Letter};
pub use self::rules::{LexerRuleId, Rules};
use crate::grammar::ModeId;
use crate::graph::Graph;
use crate::id::{Id, IdVec, ids};
use crate::ordered::Sort;
use crate::rust;

/// The lexer of a grammar.
#[derive(Debug)]
pub struct Lexicon {
    /// For the runtime's `Table::new`.
    pub table: Vec<u8>,
    /// The paths of the functions that go with the table.
    pub finishers: Vec<rust::Expression>,
    pub automata: Automata,
    /// Whether it matters which contextual tokens compete, so that the lexer must follow the parser.
    pub needs_context: bool,
    /// Whether it does, and yet no contextual token wins a tie against a skipped one.
    pub has_sure_skips: bool,
}

/// What a table is written from, and a scanner too.
#[derive(Debug)]
pub struct Automata {
    pub alphabet: Alphabet,
    pub dfa: Dfa,
    pub keywords: Keywords,
    /// The rules that the runtime searches, and whether each can start with each class.
    pub recursive: Vec<(LexerRuleId, Vec<bool>)>,
}

impl Automata {
    /// The recursive rules that can start with a character of `class`.
    pub fn recursive_rules(&self, class: ClassId) -> impl Iterator<Item = LexerRuleId> {
        self.recursive.iter().filter(move |(_, starts)| starts[class.index()]).map(|&(rule, _)| rule)
    }
}

ids! {
    /// Numbered by their first character, so the class of an ASCII character fits a byte.
    pub struct ClassId;
}

impl ClassId {
    pub const END: Self = Self(END_CLASS as u32);
}

/// Classes of characters that no rule tells apart.
#[derive(Debug)]
pub struct Alphabet {
    /// The first character of each stretch that is all of one class. One starts where ASCII ends.
    pub stretches: Vec<(u32, ClassId)>,
    pub class_count: usize,
}

impl Alphabet {
    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.class_count).map(ClassId::new)
    }

    pub fn class(&self, character: char) -> ClassId {
        self.stretches[self.stretches.partition_point(|&(first, _)| first <= character.into()) - 1].1
    }

    pub fn beyond_ascii(&self) -> &[(u32, ClassId)] {
        &self.stretches[self.stretches.partition_point(|&(first, _)| first < 0x80)..]
    }
}

ids! {
    pub struct StateId;
}

impl StateId {
    pub const DEAD: Self = Self(format::DEAD as u32);
}

#[derive(Debug, Default)]
pub struct Dfa {
    pub starts: IdVec<ModeId, StateId>,
    pub accepted: IdVec<StateId, Option<LexerRuleId>>,
    /// The later rules that accept there too, in a lexer where the first may be out.
    pub outranked: IdVec<StateId, Vec<LexerRuleId>>,
    /// The next state for each class.
    pub rows: IdVec<StateId, Vec<StateId>>,
}

impl Dfa {
    pub fn next(&self, state: StateId, class: ClassId) -> StateId {
        self.rows[state][class.index()]
    }

    /// All the rules that accept in `state`, the earliest first.
    pub fn tied(&self, state: StateId) -> impl Iterator<Item = LexerRuleId> {
        self.accepted[state].into_iter().chain(self.outranked[state].iter().copied())
    }

    /// The distinct states that follow each state, but for the dead one.
    pub fn graph(&self) -> Graph<StateId> {
        self.rows.map(|row| {
            let mut successors: Vec<_> = row.iter().copied().filter(|&next| next != StateId::DEAD).collect();
            successors.order();
            successors.dedup();
            successors
        })
    }
}
