//! The lexer rules of all modes, numbered in one sequence.

use std::ops::Range;

use crate::grammar::{Grammar, LexerRule, ModeId, Token};
use crate::id::{IdVec, ids};

ids! {
    /// Within a mode, the lower wins a tie.
    pub struct LexerRuleId;
}

pub struct Rules<'a> {
    pub grammar: &'a Grammar,
    pub all: IdVec<LexerRuleId, &'a LexerRule>,
    pub mode_of: IdVec<LexerRuleId, ModeId>,
    pub of_mode: IdVec<ModeId, Range<LexerRuleId>>,
}

impl<'a> Rules<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (all, mode_of, of_mode) = Default::default();
        let mut rules = Self { grammar, all, mode_of, of_mode };
        for (id, mode) in grammar.modes.iter() {
            let first = LexerRuleId(rules.all.len() as u32);
            for rule in &mode.rules {
                rules.all.push(rule);
                rules.mode_of.push(id);
            }
            rules.of_mode.push(first..LexerRuleId(rules.all.len() as u32));
        }
        rules
    }

    pub fn token(&self, rule: LexerRuleId) -> &'a Token {
        &self.grammar.tokens[self.all[rule].token]
    }

    /// Whether the text that `rule` matches is its token, and nothing else happens.
    pub fn is_plain(&self, rule: LexerRuleId) -> bool {
        let rule = self.all[rule];
        !rule.continues && rule.mode_changes.is_empty() && rule.finisher.is_none() && rule.keeps.is_none()
    }
}
