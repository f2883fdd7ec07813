//! The names by which the page links to its entries.

use std::collections::HashSet;

use parsegen_core::grammar::{Grammar, RuleId, Token, TokenId};
use parsegen_core::id::{Id, IdVec};

/// The anchor of each token that has an entry.
pub type TokenAnchors = IdVec<TokenId, Option<String>>;

pub fn rule_anchor(grammar: &Grammar, rule: RuleId) -> String {
    format!("rule-{}", grammar.rules[rule].name)
}

/// A literal needs no entry, unless it has documentation.
pub fn token_anchors(grammar: &Grammar, is_defined: impl Fn(TokenId) -> bool) -> TokenAnchors {
    let mut taken = HashSet::new();
    let anchor = |(id, token): (TokenId, &Token)| {
        let is_named = !token.is_quoted() && !token.name.starts_with('\'');
        let has_entry = !token.docs.is_empty() || (is_defined(id) && (is_named || token.is_skipped));
        let is_plain = parsegen_core::names::is_identifier(&token.name) && taken.insert(token.name.clone());
        has_entry
            .then(|| format!("token-{}", if is_plain { token.name.clone() } else { id.index().to_string() }))
    };
    grammar.tokens.iter().map(anchor).collect()
}
