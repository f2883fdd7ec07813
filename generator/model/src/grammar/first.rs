//! Which parts of the grammar as written can match nothing, and which tokens they can start with.

use super::{AlternativeId, Grammar, Item, RuleId, Symbol, TokenId, TokenSet};
use crate::graph::{self, Graph};
use crate::id::{Id, IdVec};

/// `EOF` consumes nothing, so it is nullable, and [`TokenId::END`] is its first token.
pub struct FirstSets<'a> {
    pub grammar: &'a Grammar,
    pub nullable: IdVec<RuleId, bool>,
    pub first: IdVec<RuleId, TokenSet>,
    /// Whether a rule has a guard, or mentions one that leads to a guard.
    pub leads_to_guard: IdVec<RuleId, bool>,
}

impl<'a> FirstSets<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (nullable, first) = (grammar.rules.map(|_| false), grammar.rules.map(|_| TokenSet::default()));
        let (references, guarded) =
            (grammar.references(), grammar.alternatives.values().filter(|it| it.guard.is_some()));
        let leads_to_guard = graph::reachable(&graph::reversed(&references), guarded.map(|it| it.rule));
        let mut sets = Self { grammar, nullable, first, leads_to_guard };
        graph::fixpoint(&references, |rule| {
            let alternatives = &grammar.rules[rule].alternatives;
            let (is_nullable, first) =
                (sets.any_is_nullable(alternatives), sets.of_alternatives(alternatives));
            let was_nullable = std::mem::replace(&mut sets.nullable[rule], is_nullable);
            sets.first[rule].add(&first) || was_nullable != is_nullable
        });
        sets
    }

    pub fn is_nullable(&self, item: &Item) -> bool {
        match &item.symbol {
            Symbol::Tokens { .. } => false,
            Symbol::End | Symbol::Optional(..) => true,
            Symbol::Rule { rule, .. } => self.nullable[*rule],
            Symbol::Group(alternatives) => self.any_is_nullable(alternatives),
            Symbol::Repeat(repeat) => repeat.times.min == 0 || self.is_nullable(&repeat.item),
        }
    }

    pub fn all_are_nullable(&self, items: &[Item]) -> bool {
        items.iter().all(|item| self.is_nullable(item))
    }

    fn any_is_nullable(&self, alternatives: &[AlternativeId]) -> bool {
        alternatives
            .iter()
            .any(|&alternative| self.all_are_nullable(&self.grammar.alternatives[alternative].items))
    }

    pub fn of_item(&self, item: &Item) -> TokenSet {
        match &item.symbol {
            Symbol::Tokens { set, .. } => set.clone(),
            Symbol::End => TokenSet::of(TokenId::END),
            Symbol::Rule { rule, .. } => self.first[*rule].clone(),
            Symbol::Group(alternatives) => self.of_alternatives(alternatives),
            Symbol::Optional(inner, _) => self.of_item(inner),
            Symbol::Repeat(repeat) => self.of_items(repeat.parts()),
        }
    }

    /// Of the items in sequence.
    pub fn of_items<'i>(&self, items: impl IntoIterator<Item = &'i Item>) -> TokenSet {
        let mut first = TokenSet::default();
        for item in items {
            first.add(&self.of_item(item));
            if !self.is_nullable(item) {
                break;
            }
        }
        first
    }

    fn of_alternatives(&self, alternatives: &[AlternativeId]) -> TokenSet {
        TokenSet::union(alternatives.iter().map(|&it| self.of_items(&self.grammar.alternatives[it].items)))
    }
}

/// Adds to each node's set those of all the nodes it can reach. FIRST and FOLLOW of other forms end with this.
pub fn propagate<I: Id>(graph: &Graph<I>, sets: &mut IdVec<I, TokenSet>) {
    for members in graph::components(graph) {
        let mut union = std::mem::take(&mut sets[members[0]]);
        for &successor in members.iter().flat_map(|&member| &graph[member]) {
            union.add(&sets[successor]);
        }
        for &member in members[1..].iter() {
            sets[member].clone_from(&union);
        }
        sets[members[0]] = union;
    }
}
