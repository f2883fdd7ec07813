//! Parses one sentence in every way the marks leave, to see whether it really has two readings.
//!
//! This trusts neither the search nor the lookahead analysis: it reads only the machine's own edges.

use std::collections::HashMap;

use super::Budget;
use super::derivation::Derivation;
use super::network::{ArcId, Move, Network, NodeId, UnitId};
use crate::grammar::{AlternativeId, TokenId};
use crate::graph::{self, Graph};
use crate::id::{Id, IdVec, ids};
use crate::source::Location;

/// How many readings of a sentence are compared.
const MOST_READINGS: usize = 16;

/// A sentence with two readings that a user could tell apart, and between which no mark or guard chooses.
pub struct Witness {
    pub sentence: Vec<TokenId>,
    pub derivations: [Derivation; 2],
    /// What each reading takes where the two part.
    pub parting: [(AlternativeId, Location); 2],
}

/// `sentence` ends with [`TokenId::END`].
pub fn witness(
    network: &Network,
    root: UnitId,
    sentence: &[TokenId],
    budget: &mut Budget,
) -> Option<Witness> {
    let mut steps = all_steps(network, root, sentence, budget)?;
    keep_winners(network, &mut steps);
    let sentence = sentence.split_last()?.1;
    let mut earlier: Vec<(Vec<ArcId>, Derivation)> = Vec::new();
    for path in paths(&steps).take(MOST_READINGS) {
        budget.spend(path.len()).then_some(())?;
        let derivation = Derivation::along(network, &path);
        if let Some(index) = earlier.iter().position(|(_, other)| other.rivals(&derivation)) {
            let (first_path, first) = earlier.swap_remove(index);
            let (&one, &other) = first_path.iter().zip(&path).find(|(one, other)| one != other)?;
            let parting = network.pieces([one, other])?;
            return Some(Witness { sentence: sentence.to_vec(), derivations: [first, derivation], parting });
        }
        earlier.push((path, derivation));
    }
    None
}

ids! {
    struct StackId;
    struct PointId;
}

impl PointId {
    const DONE: PointId = PointId(0);
    const START: PointId = PointId(1);
}

/// How far a reading has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    node: NodeId,
    stack: Option<StackId>,
    position: usize,
}

/// The arcs that each point can take, and where they lead. It has no cycle.
type Steps = IdVec<PointId, Vec<(ArcId, PointId)>>;

fn all_steps(network: &Network, root: UnitId, sentence: &[TokenId], budget: &mut Budget) -> Option<Steps> {
    let start = Point { node: network.units[root].start, stack: None, position: 0 };
    let (mut points, mut point_ids) = (IdVec::from_iter([start, start]), HashMap::new());
    let (mut frames, mut stack_ids) =
        (IdVec::<StackId, (NodeId, Option<StackId>)>::default(), HashMap::new());
    let mut steps = Steps::from_iter([Vec::new()]);
    while steps.len() < points.len() {
        budget.spend(1).then_some(())?;
        let point: Point = points[PointId::new(steps.len())];
        let next = sentence.get(point.position).copied().unwrap_or(TokenId::END);
        let mut onward = Vec::new();
        for &arc in
            network.nodes[point.node].arcs.iter().filter(|&&arc| network.arcs[arc].allowed.contains(next))
        {
            let reached = match (network.arcs[arc].action, point.stack) {
                (Move::Pass(node), _) => Point { node, ..point },
                (Move::Token(node), _) => Point { node, position: point.position + 1, ..point },
                (Move::Call(callee, after), below) => {
                    let stack =
                        *stack_ids.entry((after, below)).or_insert_with(|| frames.push((after, below)));
                    Point { node: network.units[callee].start, stack: Some(stack), ..point }
                }
                (Move::Return, Some(top)) => Point { node: frames[top].0, stack: frames[top].1, ..point },
                (Move::Return, None) => {
                    onward.push((arc, PointId::DONE));
                    continue;
                }
            };
            onward.push((arc, *point_ids.entry(reached).or_insert_with(|| points.push(reached))));
        }
        steps.push(onward);
    }
    Some(steps)
}

/// Drops the steps that lead nowhere, and then those that lose to one that is left.
fn keep_winners(network: &Network, steps: &mut Steps) {
    let successors: Graph<PointId> = steps.map(|onward| onward.iter().map(|&(_, point)| point).collect());
    let succeeds = graph::reachable(&graph::reversed(&successors), [PointId::DONE]);
    for onward in steps.values_mut() {
        onward.retain(|&(_, point)| succeeds[point]);
        let viable = onward.clone();
        onward.retain(|&(arc, _)| !viable.iter().any(|&(rival, _)| network.outranks(rival, arc)));
    }
}

/// Every way from the start to the end, that of the earliest arcs first.
fn paths(steps: &Steps) -> impl Iterator<Item = Vec<ArcId>> {
    let leaving = |point: PointId, depth: usize| steps[point].iter().rev().map(move |&step| (depth, step));
    let (mut path, mut untried) = (Vec::new(), Vec::from_iter(leaving(PointId::START, 0)));
    std::iter::from_fn(move || {
        loop {
            let (depth, (arc, point)) = untried.pop()?;
            path.truncate(depth);
            path.push(arc);
            if point == PointId::DONE {
                return Some(path.clone());
            }
            untried.extend(leaving(point, depth + 1));
        }
    })
}
