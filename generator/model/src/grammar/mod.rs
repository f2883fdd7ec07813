//! The grammar as written, with every name resolved and every difference of dialect settled.

mod encoding;
mod first;
mod hooks;
mod options;
mod rules;
mod token_set;
mod tokens;
mod values;
pub mod written;

use crate::id::{IdVec, ids};
use crate::lists::CollectVec;
pub use encoding::Encoding;
pub use first::{FirstSets, propagate};
pub use hooks::*;
pub use options::{Allowance, Ambiguity, Doubt, Options, Policies};
pub use rules::*;
pub use token_set::TokenSet;
pub use tokens::*;

ids! {
    pub struct RuleId;
    pub struct AlternativeId;
    pub struct TokenId;
    pub struct FragmentId;
    pub struct ModeId;
}

/// How deeply groups and patterns may nest. The readers enforce it, so later passes may recurse on them.
pub const MAX_NESTING: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Grammar {
    pub options: Options,
    pub policies: Policies,
    pub rules: IdVec<RuleId, Rule>,
    /// The alternatives of all rules and of all groups.
    pub alternatives: IdVec<AlternativeId, Alternative>,
    /// Starts with [`TokenId::END`] and [`TokenId::INVALID`]. An id is the token's kind at run time.
    pub tokens: IdVec<TokenId, Token>,
    pub fragments: IdVec<FragmentId, Fragment>,
    /// The lexer starts in the first. There is none when the user brings the tokens.
    pub modes: IdVec<ModeId, Mode>,
    pub hooks: Hooks,
    /// The kind of the leaves of [borrowed](Rule::is_borrowed) rules, if there are such rules.
    pub joined: Option<TokenId>,
}

impl Grammar {
    /// Whether a rule may derive itself and nothing more. That is an ambiguity, and like an empty round it is skipped.
    pub fn may_be_cyclic(&self) -> bool {
        self.policies.skips_empty_rounds && self.options.ambiguity == Ambiguity::First
    }

    pub fn public_rules(&self) -> impl Iterator<Item = RuleId> {
        self.rules.iter().filter(|(_, rule)| rule.is_public).map(|(id, _)| id)
    }

    /// Those of all modes.
    pub fn lexer_rules(&self) -> impl Iterator<Item = &LexerRule> {
        self.modes.values().flat_map(|mode| &mode.rules)
    }

    /// Whether it has a `#[newline]` token.
    pub fn has_lines(&self) -> bool {
        self.tokens.values().any(|token| token.line_role.is_some())
    }

    /// The bit set of the borrowed rules.
    pub fn borrowed_rules(&self) -> Vec<u8> {
        let mut bits = vec![0; self.rules.len().div_ceil(8)];
        for (index, rule) in self.rules.values().enumerate() {
            bits[index / 8] |= u8::from(rule.is_borrowed) << (index % 8);
        }
        bits
    }

    /// Whether it has a `#[recover]` alternative.
    pub fn recovers(&self) -> bool {
        self.rules.values().any(|rule| rule.recovery.is_some())
    }

    /// Whether an alternative has a guard that only the parser can run, and not its lookahead.
    pub fn guard_reads_state(&self, alternative: AlternativeId) -> bool {
        self.options.state.is_some()
            && self.alternatives[alternative].guard.as_ref().is_some_and(|it| it.uses.state)
    }

    /// The hook that `item` is.
    pub fn hook_of(&self, item: &Item) -> Option<HookId> {
        let Symbol::Group(inner) = &item.symbol else { return None };
        self.alternatives[*inner.first()?].hook
    }

    /// Visits the items of `alternatives` and all the items inside them, outermost first.
    pub fn walk<'a>(&'a self, alternatives: &[AlternativeId], visit: &mut dyn FnMut(&'a Item)) {
        for item in alternatives.iter().flat_map(|&alternative| &self.alternatives[alternative].items) {
            self.parts(item).into_iter().for_each(&mut *visit);
        }
    }

    /// The items that [`Self::walk`] visits.
    pub fn items_of(&self, alternatives: &[AlternativeId]) -> Vec<&Item> {
        let mut items = Vec::new();
        self.walk(alternatives, &mut |item| items.push(item));
        items
    }

    /// Those of all rules.
    pub fn items(&self) -> Vec<&Item> {
        self.rules.values().flat_map(|rule| self.items_of(&rule.alternatives)).collect_vec()
    }

    /// `item` and all the items inside it, outermost first.
    pub fn parts<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let inside = match &item.symbol {
            Symbol::Tokens { .. } | Symbol::Rule { .. } | Symbol::End => Vec::new(),
            Symbol::Group(alternatives) => self.items_of(alternatives),
            Symbol::Optional(inner, _) => self.parts(inner),
            Symbol::Repeat(repeat) => repeat.parts().flat_map(|part| self.parts(part)).collect_vec(),
        };
        [vec![item], inside].concat()
    }

    /// The rules that each rule mentions.
    pub fn references(&self) -> crate::graph::Graph<RuleId> {
        self.rules
            .map(|rule| self.items_of(&rule.alternatives).into_iter().filter_map(Item::rule).collect_vec())
    }
}
