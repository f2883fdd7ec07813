//! The lexer of a grammar: the table that the runtime reads, and the automaton that it was written from.

mod keywords;
mod rules;

use parsegen_runtime::__private::Kind;
use parsegen_runtime::__private::lexer::format::{self, END_CLASS};

pub use self::keywords::{Keyword, Keywords, Letter};
pub use self::rules::{LexerRuleId, Rules};
use crate::grammar::{ModeId, Side, TokenId, TokenSet};
use crate::graph::Graph;
use crate::id::{Id, IdVec, ids};
use crate::lists::CollectVec;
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
    /// For each rule with actions on its way, the condition by which the runtime finds them.
    pub traces: Vec<(LexerRuleId, ConditionId)>,
    /// Whether it matters which contextual tokens compete, so that the lexer must follow the parser.
    pub needs_context: bool,
    /// Whether it does, and yet no contextual token wins a tie against a skipped one.
    pub has_sure_skips: bool,
    /// Whether it has a `#[newline]` token.
    pub has_lines: bool,
    /// In a grammar without a lexer: each token that begins a longer one, and those that can begin the rest of that.
    pub beginnings: Vec<(TokenId, TokenSet)>,
    /// In such a grammar, if each token is one character.
    pub characters: Option<Characters>,
}

/// The fields of the runtime's `Alphabet`.
#[derive(Debug)]
pub struct Characters {
    pub bytes: [Kind; 256],
    pub stretches: Vec<(u32, Kind)>,
}

/// What a table is written from, and a scanner too.
#[derive(Debug)]
pub struct Automata {
    pub alphabet: Alphabet,
    pub dfa: Dfa,
    pub keywords: Keywords,
    /// The rules that the runtime searches, and whether each can start with each class.
    pub recursive: Vec<(LexerRuleId, Vec<bool>)>,
    /// The same for the rules with a count that is not written out.
    pub counted: Vec<(LexerRuleId, Vec<bool>)>,
    /// The automaton does not count, and is right about `counted` rules only while it has read fewer bytes.
    pub horizon: usize,
}

impl Automata {
    /// The recursive rules that can start with a character of `class`.
    pub fn recursive_rules(&self, class: ClassId) -> impl Iterator<Item = LexerRuleId> {
        starting_with(&self.recursive, class)
    }

    /// The counted rules that can.
    pub fn counted_rules(&self, class: ClassId) -> impl Iterator<Item = LexerRuleId> {
        starting_with(&self.counted, class)
    }
}

fn starting_with(rules: &[(LexerRuleId, Vec<bool>)], class: ClassId) -> impl Iterator<Item = LexerRuleId> {
    rules.iter().filter(move |(_, starts)| starts[class.index()]).map(|&(rule, _)| rule)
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

ids! {
    pub struct ConditionId;
}

/// What a state finds out about its place, in order to go on to another without reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// The class of the character on that side, which is [`ClassId::END`] if there is none.
    Class(Side),
    /// Whether the condition holds. If not, it goes on as for [`ClassId::END`], and else as for any other class.
    Holds(ConditionId),
}

#[derive(Debug, Default)]
pub struct Dfa {
    pub starts: IdVec<ModeId, StateId>,
    /// The starts for all rules but the counted ones, for a match that passes the horizon.
    pub uncounted_starts: IdVec<ModeId, StateId>,
    /// A state with a test accepts nothing.
    pub tests: IdVec<StateId, Option<Test>>,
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

    /// The distinct states to which a character of `class` can lead from `states`, however tests turn out.
    pub fn after(&self, states: &[StateId], class: ClassId) -> Vec<StateId> {
        let reading = self.settled(states.to_vec(), Some(class));
        self.settled(reading.iter().map(|&state| self.next(state, class)).collect_vec(), None)
    }

    /// The distinct states with no test that `states` can come to, before a character of `next` if that is known.
    pub fn settled(&self, mut states: Vec<StateId>, next: Option<ClassId>) -> Vec<StateId> {
        loop {
            states.order();
            states.dedup();
            if states.iter().all(|&state| self.tests[state].is_none()) {
                return states;
            }
            for state in std::mem::take(&mut states) {
                match (self.tests[state], next) {
                    (None, _) => states.push(state),
                    (Some(Test::Class(Side::Ahead)), Some(class)) => states.push(self.next(state, class)),
                    _ => states.extend(&self.rows[state]),
                }
            }
        }
    }

    /// The distinct states that follow each state, but for the dead one.
    pub fn graph(&self) -> Graph<StateId> {
        self.rows.map(|row| {
            let mut successors = row.iter().copied().filter(|&next| next != StateId::DEAD).collect_vec();
            successors.order();
            successors.dedup();
            successors
        })
    }
}
