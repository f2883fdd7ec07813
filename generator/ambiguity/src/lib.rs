//! Proves a grammar unambiguous, or finds a sentence that shows it is not.
//!
//! Two readings of a sentence must part at a decision that lookahead has left open: a *fork*. Forks are cleared
//! by following both readings without their stacks (`apart`), or all at once if the grammar as written is LR(1)
//! (`written`). From those that are left, `search` looks for a sentence, and `readings` parses it to make sure.
//! No method can answer for every grammar, so each has a budget of steps, and what remains is a warning.
//!
//! The same means find the guards that read `state` too late to be run by a decision that hangs on them.

mod advice;
mod apart;
mod derivation;
mod draw;
mod guards;
mod network;
mod pairs;
mod readings;
mod search;
mod shortest;
mod steps;
#[cfg(test)]
mod tests;
mod unroll;
mod words;
mod written;

use model::budget::Budget;
use model::decision::Decided;
use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, Ambiguity, Grammar, RuleId, TokenId};
use model::lists::CollectVec;
use model::machine::Machine;
use model::ordered::{Map, Sort};

pub use advice::Rebuild;
pub use draw::sentence;
use guards::Question;
use network::Network;
use pairs::Fork;
use search::{Outcome, Terrain};
use shortest::Shortest;

/// Finding advice for a witness takes about as long as a build.
const MOST_REPORTED: usize = 8;
const SEARCH_STEPS_IN_ALL: usize = 400_000;
const SEARCH_STEPS_PER_RULE: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Unambiguous(Proof),
    /// Each of these sentences has two readings.
    Ambiguous(Vec<Vec<TokenId>>),
    NotProven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Lookahead built at compile time, a mark or a guard makes every choice.
    Lookahead,
    /// No two readings that part can meet again.
    Pairs,
    /// The grammar as written has no conflict under this method.
    Lr(lr::Method),
}

/// Reports at most one ambiguity for each rule, and nothing under `ambiguity = "first"`.
pub fn check(
    grammar: &Grammar,
    machine: &Machine,
    decided: &Decided,
    rebuild: Rebuild,
    diagnostics: &mut Vec<Diagnostic>,
) -> Verdict {
    if decided.proves_unambiguous() {
        return Verdict::Unambiguous(Proof::Lookahead);
    }
    let network = &Network::new(grammar, machine, decided);
    let shortest = &Shortest::new(network);
    let (ranks, contests) = (&shortest.ranks(), pairs::contests(network, Question::Ambiguity));
    let findings = apart::examine(network, ranks, &contests, Question::Ambiguity);
    if findings.suspects.is_empty() {
        return Verdict::Unambiguous(Proof::Pairs);
    }
    if let Some(method) = written::conflict_free_method(grammar) {
        return Verdict::Unambiguous(Proof::Lr(method));
    }
    let mut forks: Map<RuleId, Vec<&Fork>> = Map::new();
    for (contest, _) in findings.suspects {
        forks
            .entry(network.units[network.states[contest.state].unit].rule)
            .or_default()
            .extend(&contest.open);
    }
    let has_uncertain_extent = &findings.has_uncertain_extent;
    let terrain = Terrain { network, shortest, ranks, has_uncertain_extent, question: Question::Ambiguity };
    let (verdict, found) = refute(grammar, terrain, forks.values(), rebuild);
    if grammar.options.ambiguity == Ambiguity::Deny {
        diagnostics.extend(found);
    }
    verdict
}

/// Reports each guard that reads `state` and may be all that separates two readings, after they have parted.
///
/// The parser would have to guess, so here a doubt is an error too.
pub fn check_guards(
    grammar: &Grammar,
    machine: &Machine,
    decided: &Decided,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if decided.conflicts.is_empty() || !grammar.alternatives.ids().any(|id| grammar.guard_reads_state(id)) {
        return;
    }
    let (network, question) = (&Network::new(grammar, machine, decided), Question::LateGuard);
    let shortest = &Shortest::new(network);
    let (ranks, contests) = (&shortest.ranks(), pairs::contests(network, question));
    let findings = apart::examine(network, ranks, &contests, question);
    if findings.suspects.iter().all(|(_, late)| late.is_none())
        || written::conflict_free_method(grammar).is_some()
    {
        return;
    }
    let terrain =
        Terrain { network, shortest, ranks, has_uncertain_extent: &findings.has_uncertain_extent, question };
    let (mut budget, mut errors) = (Budget(SEARCH_STEPS_IN_ALL), Map::<AlternativeId, Diagnostic>::new());
    for &(contest, late) in &findings.suspects {
        let Some(late) = late.filter(|late| !errors.contains_key(late)) else { continue };
        let forks = contest.open.iter().collect_vec();
        match budget.lend(SEARCH_STEPS_PER_RULE, |budget| search::search(terrain, &forks, budget)) {
            Outcome::Exhausted => {}
            Outcome::Found(witness) => {
                let (guard, sentence) =
                    (witness.late_guard.unwrap_or(late), sentence(grammar, &witness.sentence));
                errors.insert(guard, words::late_guard(grammar, guard, witness.parting, Some(&sentence)));
            }
            Outcome::GaveUp => {
                let rivals = network.pieces(forks[0].edges);
                rivals.map(|rivals| errors.insert(late, words::late_guard(grammar, late, rivals, None)));
            }
        }
    }
    diagnostics.extend(errors.into_values());
}

/// Searches from each group of forks. Doubts are dropped beside an ambiguity, which is often their cause.
fn refute<'f>(
    grammar: &Grammar,
    terrain: Terrain,
    groups: impl Iterator<Item = &'f Vec<&'f Fork>>,
    rebuild: Rebuild,
) -> (Verdict, Vec<Diagnostic>) {
    let mut budget = Budget(SEARCH_STEPS_IN_ALL);
    let (mut witnesses, mut doubts) = (Vec::new(), Vec::new());
    for forks in groups {
        match budget.lend(SEARCH_STEPS_PER_RULE, |budget| search::search(terrain, forks, budget)) {
            Outcome::Found(witness) => witnesses.push(witness),
            Outcome::Exhausted => {}
            Outcome::GaveUp => {
                let rivals = forks.first().and_then(|fork| terrain.network.pieces(fork.edges));
                doubts.extend(rivals.map(|rivals| words::not_proven(grammar, rivals)));
            }
        }
    }
    if witnesses.is_empty() {
        return (
            if doubts.is_empty() { Verdict::Unambiguous(Proof::Pairs) } else { Verdict::NotProven },
            doubts,
        );
    }
    witnesses.order_by(|witness| witness.sentence.len());
    let mut by_place = Map::new();
    for witness in witnesses.into_iter().take(MOST_REPORTED) {
        let trees = derivation::difference(witness.derivations.each_ref().map(|it| &it.nodes[..]));
        let advice = advice::advise(grammar, &witness, trees, rebuild);
        let first = advice.map_or(0, |(_, reading)| reading);
        let drawings = [first, 1 - first]
            .map(|own| draw::reading(grammar, &witness.sentence, trees[own], trees[1 - own]));
        let (advice, sentence) = (advice.map(|(advice, _)| advice), sentence(grammar, &witness.sentence));
        let error = words::ambiguous(grammar, advice, witness.parting, &sentence, drawings);
        by_place.entry(error.location).or_insert((witness.sentence, error));
    }
    let (sentences, errors) = by_place.into_values().unzip();
    (Verdict::Ambiguous(sentences), errors)
}
