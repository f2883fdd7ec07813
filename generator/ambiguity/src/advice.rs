//! Finds a mark that settles a witness, by trying the likely ones on a copy of the grammar.
//!
//! So the advice names the reading that the mark really gives, whatever the rewrite makes of it.

use model::budget::Budget;
use model::decision::Decided;
use model::grammar::{AlternativeId, Associativity, Grammar, Item, Preference, RuleId, Symbol};
use model::lists::CollectVec;
use model::machine::Machine;
use model::ordered::Sort;
use model::source::Location;

use super::derivation::{self, Node};
use super::network::Network;
use super::readings::{self, Witness};
use super::words::{Advice, Extent};

/// The passes before this one.
pub type Rebuild<'a> = &'a dyn Fn(&Grammar) -> Option<(Machine, Decided)>;

/// How many marks are tried for one witness.
const MOST_TRIALS: usize = 8;
const STEPS_PER_TRIAL: usize = 50_000;

/// The advice, and which of the witness's readings it gives. `trees` are where the two differ.
pub fn advise(
    grammar: &Grammar,
    witness: &Witness,
    trees: [&[Node]; 2],
    rebuild: Rebuild,
) -> Option<(Advice, usize)> {
    let mut candidates = levels(grammar, trees).into_iter().collect_vec();
    for advice in preferences(grammar, witness, trees) {
        candidates.extend((!candidates.contains(&advice)).then_some(advice));
    }
    candidates.into_iter().take(MOST_TRIALS).find_map(|advice| {
        let marked = followed(grammar, advice);
        let (machine, decided) = rebuild(&marked)?;
        let network = Network::new(&marked, &machine, &decided);
        let winners = readings::winners(&network, witness, &mut Budget(STEPS_PER_TRIAL))?;
        match witness.derivations.each_ref().map(|reading| winners.iter().any(|it| it.nodes == reading.nodes))
        {
            [true, false] => Some((advice, 0)),
            [false, true] => Some((advice, 1)),
            _ => None,
        }
    })
}

/// For two alternatives of one rule that fight over an operand, so that each is the other's child in one tree.
fn levels(grammar: &Grammar, trees: [&[Node]; 2]) -> Option<Advice> {
    [[trees[0], trees[1]], [trees[1], trees[0]]].into_iter().find_map(|[leans_left, leans_right]| {
        let (later, earlier) = (derivation::root(leans_left), derivation::root(leans_right));
        let on_the_left =
            |node: &Node| node.alternative == earlier.alternative && node.tokens.start == later.tokens.start;
        let on_the_right =
            |node: &Node| node.alternative == later.alternative && node.tokens.end == earlier.tokens.end;
        let [one, other] = [earlier, later].map(|node| &grammar.alternatives[node.alternative]);
        let is_rotation = one.rule == other.rule
            && leans_left.iter().any(|node| on_the_left(node) && node.tokens != later.tokens)
            && leans_right.iter().any(|node| on_the_right(node) && node.tokens != earlier.tokens);
        (is_rotation && grammar.rules[one.rule].levels.is_empty()).then(|| {
            match earlier.alternative == later.alternative {
                true => Advice::Associativity(earlier.alternative),
                false => Advice::Precedence([earlier.alternative, later.alternative]),
            }
        })
    })
}

/// The places for `#[prefer]`, from those where the readings part to those that only one of them passes.
fn preferences(grammar: &Grammar, witness: &Witness, trees: [&[Node]; 2]) -> Vec<Advice> {
    let mut parting = witness.parting.map(|(alternative, _)| alternative);
    let own = |side: usize| {
        let is_shared = move |node: &Node| trees[1 - side].iter().any(|it| it.is_like(node));
        trees[side].iter().rev().filter(move |node| !is_shared(node)).map(|node| node.alternative)
    };
    let roots = trees.map(|tree| derivation::root(tree).alternative);
    let passed = parting.into_iter().chain(roots).chain(own(0)).chain(own(1)).collect_vec();
    let all = passed.iter().flat_map(|&id| extents(grammar, grammar.alternatives[id].rule)).collect_vec();
    // The edge that leaves an option or a repetition stands for all of it.
    let holds = |extent: &Extent, side: usize| {
        witness.parting[side].1 != extent.at && is_inside(witness.parting[side].1, extent.at)
    };
    let entered = all.iter().rev().filter(|extent| holds(extent, 0) != holds(extent, 1));
    let near = all
        .iter()
        .filter(|extent| passed.iter().any(|&id| is_inside(extent.at, grammar.alternatives[id].location)));

    parting.order();
    let alternative = |&id: &AlternativeId| {
        let rival = parting
            .into_iter()
            .chain(roots)
            .find(|&other| other != id && siblings(grammar, id).contains(&other));
        let can_be_marked = siblings(grammar, id).len() > 1 && !grammar.alternatives[id].is_marked();
        can_be_marked.then_some(Advice::Alternative { own: id, rival })
    };
    let are_siblings = parting[0] != parting[1] && siblings(grammar, parting[0]).contains(&parting[1]);
    let first = parting.iter().filter(|_| are_siblings).filter_map(alternative);
    let [entered, near] =
        [entered.collect_vec(), near.collect_vec()].map(|it| it.into_iter().copied().map(Advice::Extent));
    first.chain(entered).chain(passed.iter().filter_map(alternative)).chain(near).collect_vec()
}

/// The options and repetitions of `rule` that have no mark, each before those inside it.
fn extents(grammar: &Grammar, rule: RuleId) -> Vec<Extent> {
    let mut extents = Vec::new();
    grammar.walk(&grammar.rules[rule].alternatives, &mut |item| {
        let repeats = match &item.symbol {
            Symbol::Optional(_, Preference::None) => false,
            Symbol::Repeat(repeat) if repeat.preference == Preference::None => true,
            _ => return,
        };
        let leads = |(id, alternative): (AlternativeId, &model::grammar::Alternative)| {
            alternative.items.first().is_some_and(|first| first.location == item.location)
                && siblings(grammar, id).len() > 1
        };
        extents.push(Extent {
            rule,
            at: item.location,
            repeats,
            is_first: grammar.alternatives.iter().any(leads),
        });
    });
    extents
}

/// The alternatives of the rule or group that `alternative` stands in.
fn siblings(grammar: &Grammar, alternative: AlternativeId) -> &[AlternativeId] {
    let mut all = &grammar.rules[grammar.alternatives[alternative].rule].alternatives[..];
    grammar.walk(all, &mut |item| match &item.symbol {
        Symbol::Group(inner) if inner.contains(&alternative) => all = inner,
        _ => {}
    });
    all
}

fn is_inside(part: Location, whole: Location) -> bool {
    part.source == whole.source && whole.start <= part.start && part.end <= whole.end
}

fn followed(grammar: &Grammar, advice: Advice) -> Grammar {
    let mut marked = grammar.clone();
    match advice {
        Advice::Associativity(operator) => {
            marked.rules[grammar.alternatives[operator].rule].levels = vec![Associativity::Left];
        }
        Advice::Precedence([tighter, looser]) => {
            marked.rules[grammar.alternatives[tighter].rule].levels = vec![Associativity::Left; 2];
            marked.alternatives[looser].level = 1;
        }
        Advice::Alternative { own, .. } => marked.alternatives[own].preference = Preference::Prefer,
        Advice::Extent(Extent { at, .. }) => {
            let items = marked.alternatives.values_mut().flat_map(|alternative| &mut alternative.items);
            for item in items {
                prefer(item, at);
            }
        }
    }
    marked
}

fn prefer(item: &mut Item, at: Location) {
    let (inner, preference) = match &mut item.symbol {
        Symbol::Optional(inner, preference) => (&mut **inner, preference),
        Symbol::Repeat(repeat) => (&mut repeat.item, &mut repeat.preference),
        _ => return,
    };
    if item.location == at { *preference = Preference::Prefer } else { prefer(inner, at) }
}
