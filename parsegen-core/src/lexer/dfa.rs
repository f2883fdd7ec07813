//! The deterministic automaton of all modes, and its minimization.

use std::collections::HashMap;

use parsegen_runtime::__private::lexer::format;

use super::{ClassId, LexerRuleId};
use crate::grammar::ModeId;
use crate::graph::Graph;
use crate::id::{Id, IdVec, ids};
use crate::ordered::Sort;

ids! {
    pub struct StateId;
}

impl StateId {
    pub const DEAD: Self = Self(format::DEAD as u32);
}

/// Minimizing makes the code of a small lexer shorter. A lexer that needs more steps is a table anyway.
const MINIMIZING_STEPS: usize = 1_000_000;

#[derive(Debug, Default)]
pub struct Dfa {
    pub starts: IdVec<ModeId, StateId>,
    pub accepted: IdVec<StateId, Option<LexerRuleId>>,
    /// The next state for each class.
    pub rows: IdVec<StateId, Vec<StateId>>,
}

impl Dfa {
    pub fn next(&self, state: StateId, class: ClassId) -> StateId {
        self.rows[state][class.index()]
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

    /// Splits groups of states until the members of each behave alike (Moore, 1956), and merges them.
    pub fn minimized(self) -> Self {
        let cost_of_round = self.rows.len() * (self.rows[StateId::DEAD].len() + 30);
        if cost_of_round > MINIMIZING_STEPS / 8 {
            return self;
        }
        let (mut groups, mut members) = group(self.accepted.values());
        for _ in 0..MINIMIZING_STEPS / cost_of_round {
            let behaviours = self.rows.iter().map(|(state, row)| {
                row.iter().chain([&state]).map(|&next| groups[next].0).collect::<Vec<_>>()
            });
            let count = members.len();
            (groups, members) = group(behaviours);
            if members.len() == count {
                return Self {
                    starts: self.starts.map(|&start| groups[start]),
                    accepted: members.map(|&member| self.accepted[member]),
                    rows: members.map(|&member| self.rows[member].iter().map(|&next| groups[next]).collect()),
                };
            }
        }
        self
    }
}

/// The group of each state, by its key, and a member of each group. The dead state stays the first.
fn group<Key: Eq + std::hash::Hash>(
    keys: impl Iterator<Item = Key>,
) -> (IdVec<StateId, StateId>, IdVec<StateId, StateId>) {
    let (mut known, mut members) = (HashMap::new(), IdVec::default());
    let groups = keys
        .enumerate()
        .map(|(state, key)| *known.entry(key).or_insert_with(|| members.push(StateId::new(state))));
    (groups.collect(), members)
}
