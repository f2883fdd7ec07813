//! Settles shift/reduce conflicts by the levels of the notation, which rank alternatives and not tokens.

use parsegen_core::grammar::{Associativity, Item, RuleId, Symbol};
use parsegen_core::id::IdVec;
use parsegen_core::lr::{self, ProductionId, Sets, State, Terminal};

use super::Plain;

pub struct Levels<'a> {
    plain: &'a Plain<'a>,
    sets: Sets<'a>,
    ranks: IdVec<ProductionId, Option<Rank>>,
}

/// A level of a rule.
#[derive(Clone, Copy)]
struct Rank {
    rule: RuleId,
    level: usize,
}

impl<'a> Levels<'a> {
    pub fn new(plain: &'a Plain<'a>) -> Self {
        let grammar = &plain.subject.grammar;
        // A helper such as `sum ::= e "+" e` takes the level that mentions it.
        let mut inherited = grammar.rules.map(|_| None);
        for (rule, ranked) in grammar.rules.iter().filter(|(_, rule)| !rule.levels.is_empty()) {
            for alternative in ranked.alternatives.iter().map(|&id| &grammar.alternatives[id]) {
                if let [Item { symbol: Symbol::Rule { rule: helper, .. }, .. }] = alternative.items[..] {
                    inherited[helper] = Some(Rank { rule, level: alternative.level });
                }
            }
        }
        let ranks = plain.origins.map(|origin| {
            let alternative = &grammar.alternatives[(*origin)?];
            let (rule, level) = (alternative.rule, alternative.level);
            if grammar.rules[rule].levels.is_empty() { inherited[rule] } else { Some(Rank { rule, level }) }
        });
        Self { plain, sets: Sets::new(&plain.bnf), ranks }
    }

    /// Settles a conflict only if `production` ends in an operand, and each item that shifts `next` is an operator.
    pub fn grouping(
        &self,
        state: &State,
        production: ProductionId,
        next: Terminal,
    ) -> Option<lr::Associativity> {
        let (bnf, own) = (&self.plain.bnf, self.ranks[production]?);
        if bnf.production(production).right.last() != Some(&self.plain.nonterminals[own.rule].into()) {
            return None;
        }
        let shifting = state.kernel().iter().filter(|item| {
            item.dot < bnf.production(item.production).right.len()
                && self.sets.next(item.production, item.dot).contains(&next)
        });
        let levels = shifting.map(|item| {
            self.ranks[item.production]
                .filter(|rank| item.dot == 1 && rank.rule == own.rule)
                .map(|rank| rank.level)
        });
        // `None` is the least of all.
        let tightest = levels.min()??;
        Some(match self.plain.subject.grammar.rules[own.rule].levels[own.level] {
            _ if own.level < tightest => lr::Associativity::Left,
            _ if own.level > tightest => lr::Associativity::Right,
            Associativity::Left => lr::Associativity::Left,
            Associativity::Right => lr::Associativity::Right,
            Associativity::None => lr::Associativity::Nonassociative,
        })
    }
}
