//! Warns of rules, tokens and fragments that play no part.

use model::diagnostic::{Diagnostic, words::unused_rule};
use model::grammar::{Fragment, Grammar, Item, TokenId, TokenSet};
use model::graph;

use crate::words;

pub fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let is_reached = graph::reachable(&grammar.references(), grammar.public_rules());
    let unreached = grammar.rules.iter().filter(|&(id, _)| !is_reached[id]);
    diagnostics.extend(unreached.map(|(_, rule)| unused_rule(rule.location, &rule.name)));

    let mut used = TokenSet::union(grammar.items().into_iter().filter_map(Item::tokens));
    used.add(&TokenSet::from_iter([TokenId::END, TokenId::INVALID]));
    // A literal that no rule uses is a reserved word, or a part of a split one.
    let named = grammar.tokens.iter().filter(|(_, token)| !token.is_skipped && !token.is_quoted());
    let unused = named.filter(|&(id, _)| !used.contains(id));
    diagnostics.extend(unused.map(|(_, token)| words::unused_token(token)));

    let roots = grammar.lexer_rules().flat_map(|rule| rule.pattern.mentions());
    let is_reached = graph::reachable(&grammar.fragments.map(|fragment| fragment.pattern.mentions()), roots);
    let unreached =
        grammar.fragments.iter().filter(|&(id, fragment)| !is_reached[id] && is_declared(grammar, fragment));
    diagnostics.extend(unreached.map(|(_, fragment)| words::unused_fragment(fragment)));
}

/// The reader makes fragments of its own, for lists and for the tokens that patterns mention.
fn is_declared(grammar: &Grammar, fragment: &Fragment) -> bool {
    !fragment.name.is_empty() && grammar.tokens.values().all(|token| token.location != fragment.location)
}
