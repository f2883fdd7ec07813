//! Finds out what kind of ambiguity a witness shows, and so where to point and which mark to suggest.

use super::derivation::{self, Node};
use super::draw;
use super::readings::Witness;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::ambiguity::{self as words, Cause};
use crate::grammar::{Grammar, Item, Symbol};

pub fn explain(grammar: &Grammar, witness: &Witness) -> Diagnostic {
    let trees =
        derivation::difference(witness.derivations.each_ref().map(|derivation| &derivation.nodes[..]));
    let draw = |own: usize| draw::reading(grammar, &witness.sentence, trees[own], trees[1 - own]);
    let cause = operators(grammar, trees).unwrap_or_else(|| choice(grammar, witness));
    words::ambiguous(grammar, &cause, &draw::sentence(grammar, &witness.sentence), [draw(0), draw(1)])
}

/// Two alternatives of one rule that fight over an operand, so that each is the other's child in one tree.
fn operators(grammar: &Grammar, trees: [&[Node]; 2]) -> Option<Cause> {
    [[trees[0], trees[1]], [trees[1], trees[0]]].into_iter().find_map(|[leans_left, leans_right]| {
        let (later, earlier) = (derivation::root(leans_left), derivation::root(leans_right));
        let on_the_left =
            |node: &Node| node.alternative == earlier.alternative && node.tokens.start == later.tokens.start;
        let on_the_right =
            |node: &Node| node.alternative == later.alternative && node.tokens.end == earlier.tokens.end;
        let [one, other] = [earlier, later].map(|node| &grammar.alternatives[node.alternative]);
        let is_rotation = one.rule == other.rule
            && leans_left.iter().rev().skip(1).any(|node| on_the_left(node) && node.tokens != later.tokens)
            && leans_right
                .iter()
                .rev()
                .skip(1)
                .any(|node| on_the_right(node) && node.tokens != earlier.tokens);
        let is_unranked = grammar.rules[one.rule].levels.is_empty();
        (is_rotation && is_unranked).then(|| match earlier.alternative == later.alternative {
            true => Cause::Associativity(earlier.alternative),
            false => Cause::Precedence([earlier.alternative, later.alternative]),
        })
    })
}

/// The choice at which the two readings part.
fn choice(grammar: &Grammar, witness: &Witness) -> Cause {
    let [(one, ours), (other, theirs)] = witness.parting;
    let mut extent = None;
    for alternative in [one, other] {
        grammar.walk(&grammar.rules[grammar.alternatives[alternative].rule].alternatives, &mut |item| {
            if matches!(item.symbol, Symbol::Optional(..) | Symbol::Repeat(_))
                && [ours, theirs].contains(&item.location)
            {
                extent = extent.or(Some((alternative, item)));
            }
        });
    }
    match extent {
        Some((alternative, Item { symbol, location, .. })) => {
            Cause::Extent { alternative, at: *location, repeats: matches!(symbol, Symbol::Repeat(_)) }
        }
        None => Cause::Alternatives([one, other]),
    }
}
