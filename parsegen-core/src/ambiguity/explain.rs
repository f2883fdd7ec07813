//! Finds out what kind of ambiguity a witness shows, and so where to point and which mark to suggest.

use super::derivation::{self, Node};
use super::draw;
use super::readings::Witness;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::ambiguity::{self as words, Cause, Extent, Place};
use crate::grammar::{AlternativeId, Grammar, Preference, RuleId, Symbol};
use crate::source::Location;

pub fn explain(grammar: &Grammar, witness: &Witness) -> Diagnostic {
    let trees =
        derivation::difference(witness.derivations.each_ref().map(|derivation| &derivation.nodes[..]));
    let (cause, first) = operators(grammar, trees).unwrap_or_else(|| choice(grammar, witness, trees));
    let draw = |own: usize| draw::reading(grammar, &witness.sentence, trees[own], trees[1 - own]);
    words::ambiguous(
        grammar,
        &cause,
        &draw::sentence(grammar, &witness.sentence),
        [draw(first), draw(1 - first)],
    )
}

/// Two alternatives of one rule that fight over an operand, so that each is the other's child in one tree. Also
/// gives the reading in which the earlier operator is applied first.
fn operators(grammar: &Grammar, trees: [&[Node]; 2]) -> Option<(Cause, usize)> {
    [0, 1].into_iter().find_map(|left| {
        let (leans_left, leans_right) = (trees[left], trees[1 - left]);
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
        let cause = match earlier.alternative == later.alternative {
            true => Cause::Associativity(earlier.alternative),
            false => Cause::Precedence([earlier.alternative, later.alternative]),
        };
        (is_rotation && is_unranked).then_some((cause, left))
    })
}

/// The choice at which the two readings part, and the reading that `#[prefer]` there would give.
fn choice(grammar: &Grammar, witness: &Witness, trees: [&[Node]; 2]) -> (Cause, usize) {
    let places = [0, 1].map(|side| place_to_mark(grammar, witness, trees, side));
    let side = usize::from(match places {
        [None, Some(_)] | [Some(Place::Alternative(_)), Some(Place::Extent(_))] => true,
        [Some(Place::Alternative(one)), Some(Place::Alternative(other))] => other < one,
        _ => false,
    });
    // Of two alternatives that start alike and nest, the mark goes to the inner one: `if (if go else go)`.
    let is_outer = |own: AlternativeId| {
        let [root, rival] = [side, 1 - side].map(|side| derivation::root(trees[side]).alternative);
        let nests = trees[1 - side].iter().any(|node| node.alternative == own);
        root == own
            && rival != own
            && nests
            && grammar.alternatives[own].last_shared_item(&grammar.alternatives[rival]).is_some()
    };
    match places[side] {
        Some(place @ Place::Alternative(own)) if is_outer(own) => {
            (Cause::Choice { place, rival: None }, 1 - side)
        }
        Some(place) => (Cause::Choice { place, rival: places[1 - side] }, side),
        None => (Cause::Marked(witness.parting), 0),
    }
}

/// What one reading takes and the other does not, unless that is marked already.
fn place_to_mark(grammar: &Grammar, witness: &Witness, trees: [&[Node]; 2], side: usize) -> Option<Place> {
    let ((alternative, at), (_, rival)) = (witness.parting[side], witness.parting[1 - side]);
    let rule = &grammar.rules[grammar.alternatives[alternative].rule];
    let extents = extents(grammar, grammar.alternatives[alternative].rule);
    let is_apart = |whole: Location| at == rival || !is_inside(rival, whole);
    let mut taken =
        extents.iter().filter(|it| witness.goes_on[side] && is_inside(at, it.at) && is_apart(it.at));
    if let Some(&extent) = taken.rfind(|extent| !extent.is_marked) {
        return Some(Place::Extent(extent));
    }
    // The edge that ends an option or a repetition stands for all of it, and that of a left-recursive chain for its rule.
    if at == rule.location || extents.iter().any(|extent| extent.at == at && is_inside(rival, at)) {
        return None;
    }
    // A step that several alternatives share names only the first, which this reading may not take.
    let nodes = || witness.derivations[side].nodes.iter();
    let is_taken =
        !rule.alternatives.contains(&alternative) || nodes().any(|node| node.alternative == alternative);
    let is_own = |node: &&Node| {
        !trees[1 - side].iter().any(|it| (it.alternative, &it.tokens) == (node.alternative, &node.tokens))
    };
    let taken = Vec::from_iter(
        is_taken
            .then_some(alternative)
            .into_iter()
            .chain(trees[side].iter().filter(is_own).map(|node| node.alternative)),
    );
    let place = taken.iter().find(|&&id| has_siblings(grammar, id)).or(taken.first())?;
    (!grammar.alternatives[*place].is_marked()).then_some(Place::Alternative(*place))
}

/// The options and repetitions of `rule`, each before those inside it.
fn extents(grammar: &Grammar, rule: RuleId) -> Vec<Extent> {
    let mut leading = Vec::new();
    for (id, alternative) in grammar.alternatives.iter().filter(|(_, it)| it.rule == rule) {
        leading.extend(
            alternative.items.first().filter(|_| has_siblings(grammar, id)).map(|item| item.location),
        );
    }
    let mut extents = Vec::new();
    grammar.walk(&grammar.rules[rule].alternatives, &mut |item| {
        let (mark, repeats) = match &item.symbol {
            Symbol::Optional(_, mark) => (*mark, false),
            Symbol::Repeat(repeat) => (repeat.preference, true),
            _ => return,
        };
        let (at, is_marked) = (item.location, mark != Preference::None);
        extents.push(Extent { rule, at, repeats, is_marked, is_first: leading.contains(&at) });
    });
    extents
}

fn is_inside(part: Location, whole: Location) -> bool {
    part != whole && part.source == whole.source && whole.start <= part.start && part.end <= whole.end
}

fn has_siblings(grammar: &Grammar, alternative: AlternativeId) -> bool {
    let all = &grammar.rules[grammar.alternatives[alternative].rule].alternatives;
    let mut found = all.len() > 1 && all.contains(&alternative);
    grammar.walk(all, &mut |item| {
        found |= matches!(&item.symbol, Symbol::Group(inner) if inner.len() > 1 && inner.contains(&alternative));
    });
    found
}
