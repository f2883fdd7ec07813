//! Parses one sentence in every way the marks leave, to see whether it really has two readings.

use model::budget::Budget;
use model::grammar::{AlternativeId, TokenId};
use model::lists::CollectVec;
use model::ordered::Set;
use model::source::Location;

use super::derivation::Derivation;
use super::guards::Question;
use super::network::{Network, UnitId};
use super::steps::{Failing, Path, Point, PointId, Steps};

/// How many readings of a sentence are compared.
const MOST_READINGS: usize = 16;

/// A sentence with two readings that a user could tell apart, and between which the parser cannot rightly choose.
pub struct Witness {
    pub sentence: Vec<TokenId>,
    pub derivations: [Derivation; 2],
    /// What each reading takes where the two part.
    pub parting: [(AlternativeId, Location); 2],
    /// Which public rule it is a sentence of, and which guards must fail for it to have these readings.
    root: usize,
    failing: Failing,
    /// The guard that would choose, if it ran in time.
    pub late_guard: Option<AlternativeId>,
}

/// `sentence` ends with [`TokenId::END`].
pub fn witness(
    network: &Network,
    question: Question,
    root: UnitId,
    sentence: &[TokenId],
    budget: &mut Budget,
) -> Option<Witness> {
    let all = Steps::new(network, (root, sentence), Failing::None, budget)?;
    let (paths, failing, late_guard) = match question {
        Question::LateGuard => {
            misled(network, &all).map(|(paths, guard)| (paths, Failing::None, Some(guard)))?
        }
        _ => {
            let guards =
                Set::from_iter(all.onward.values().flatten().filter_map(|&(edge, _)| network.guard(edge)));
            let mut cases = network.has_guards.then_some(Failing::All).into_iter().collect_vec();
            cases.extend(guards.iter().copied().map(Failing::Only));
            rivals(network, all, budget).map(|paths| (paths, Failing::None, None)).or_else(|| {
                cases.into_iter().find_map(|failing| {
                    let steps = Steps::new(network, (root, sentence), failing, budget)?;
                    Some((rivals(network, steps, budget)?, failing, None))
                })
            })?
        }
    };
    let (&(_, one), &(_, other)) = paths[0].iter().zip(&paths[1]).find(|(one, other)| one != other)?;
    Some(Witness {
        sentence: sentence.split_last()?.1.to_vec(),
        derivations: paths.each_ref().map(|path| Derivation::along(network, path)),
        parting: network.pieces([one, other])?,
        root: network.roots.iter().position(|&unit| unit == root)?,
        failing,
        late_guard,
    })
}

/// The readings that the sentence of `witness` has in another network of its grammar.
pub fn winners(network: &Network, witness: &Witness, budget: &mut Budget) -> Option<Vec<Derivation>> {
    let sentence = [&witness.sentence[..], &[TokenId::END]].concat();
    let mut steps = Steps::new(network, (network.roots[witness.root], &sentence), witness.failing, budget)?;
    steps.keep_winners();
    Some(
        steps
            .paths(PointId::START)
            .take(MOST_READINGS)
            .map(|path| Derivation::along(network, &path))
            .collect_vec(),
    )
}

/// Two winning readings that differ, with no guard to favour the first.
fn rivals(network: &Network, mut steps: Steps, budget: &mut Budget) -> Option<[Path; 2]> {
    steps.keep_winners();
    let guards = |path: &[_]| {
        let guard = |&(point, edge): &_| Some((network.guard(edge)?, steps.points[point].position));
        path.iter().filter_map(guard).collect_vec()
    };
    let is_favoured = |first: &Path, later: &Path| {
        let shared = first.iter().zip(later).take_while(|(one, other)| one == other).count();
        let (ours, theirs) = (guards(&first[shared..]), guards(&later[shared..]));
        let parting = steps.points[first[shared].0].position;
        // At the token where they part, a guard that both pass favours the inner one.
        let [our_depth, their_depth] = [first, later].map(|path| {
            let mut at_parting =
                path[shared..].iter().take_while(|step| steps.points[step.0].position == parting);
            at_parting.find(|step| network.guard(step.1).is_some()).map(|step| steps.points[step.0].depth)
        });
        ours.iter().any(|guard| !theirs.contains(guard)) || our_depth > their_depth
    };
    let mut earlier: Vec<(Path, Derivation)> = Vec::new();
    for path in steps.paths(PointId::START).take(MOST_READINGS) {
        budget.spend(path.len()).ok()?;
        if earlier.iter().any(|(first, _)| is_favoured(first, &path)) {
            continue;
        }
        let derivation = Derivation::along(network, &path);
        if let Some(index) = earlier.iter().position(|(_, other)| other.nodes != derivation.nodes) {
            return Some([earlier.swap_remove(index).0, path]);
        }
        earlier.push((path, derivation));
    }
    None
}

/// The reading that the parser takes, and one that it has left behind by the time a guard on the first may fail.
fn misled(network: &Network, all: &Steps) -> Option<([Path; 2], AlternativeId)> {
    let mut winners = all.clone();
    winners.keep_winners();
    let taken = winners.paths(PointId::START).next()?;
    taken.iter().enumerate().find_map(|(index, &(point, edge))| {
        let guard = network.guard(edge).filter(|&guard| network.grammar.guard_reads_state(guard))?;
        let (mut rest, position) = (all.clone(), all.points[point].position);
        for point in all.points.ids().filter(|&point| all.points[point].position == position) {
            rest.onward[point].retain(|&(edge, _)| network.guard(edge) != Some(guard));
        }
        rest.drop_dead_ends();
        let last_chance = taken[..=index].iter().rposition(|&(point, _)| !rest.onward[point].is_empty())?;
        let Point { state: fork, position: at, depth, .. } = all.points[taken[last_chance].0];
        // The decision has run this guard, or has made up its mind by another.
        let other = [&taken[..last_chance], &rest.paths(taken[last_chance].0).next()?].concat();
        let [ours, theirs] = [&taken, &other].map(|path| {
            let is_near = |point: Point| point.position == at && point.depth >= depth;
            let first_steps =
                path[last_chance..].iter().take_while(|&&(point, _)| is_near(all.points[point]));
            first_steps.filter_map(|&(_, edge)| network.guard(edge)).collect_vec()
        });
        let has_run = ours.iter().any(|&guard| !theirs.contains(&guard) && network.runs((guard, fork)));
        (!has_run).then(|| ([taken.clone(), other], guard))
    })
}
