//! All the readings of one sentence, as a graph of the steps that they take.
//!
//! This trusts neither the search nor the lookahead analysis: it reads only the machine's own edges.

use model::budget::Budget;
use model::grammar::{AlternativeId, TokenId};
use model::graph::{self, Graph};
use model::hashed::HashMap;
use model::id::{Id, IdVec, ids};
use model::lists::CollectVec;
use model::machine::{Bans, Check, Claim, Step, Strength};

use super::network::{Action, EdgeId, Network, StateId, UnitId};
use super::unroll;

ids! {
    struct StackId;
    struct CountsId;
    pub struct PointId;
}

impl PointId {
    const DONE: PointId = PointId(0);
    pub const START: PointId = PointId(1);
}

/// How far a reading has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point {
    pub state: StateId,
    pub position: usize,
    stack: Option<StackId>,
    pub depth: usize,
    bans: Bans,
    /// Those of all open repetitions, in its callers too.
    counts: CountsId,
}

/// An edge, and the point that takes it.
pub type Path = Vec<(PointId, EdgeId)>;

#[derive(Clone)]
pub struct Steps<'a> {
    network: &'a Network<'a>,
    /// It ends with [`TokenId::END`].
    sentence: &'a [TokenId],
    pub points: IdVec<PointId, Point>,
    /// The edges that each point can take, and where they lead.
    pub onward: IdVec<PointId, Vec<(EdgeId, PointId)>>,
}

/// Which guards fail, wherever they run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failing {
    None,
    Only(AlternativeId),
    All,
}

impl Failing {
    fn includes(self, guard: AlternativeId) -> bool {
        self == Failing::All || self == Failing::Only(guard)
    }
}

/// How the readings from some point on take the next token.
#[derive(Clone, Copy, Default)]
struct Taking {
    is_claimed: bool,
    /// The deepest call that one of them stays inside until it takes the token.
    depth: usize,
}

impl<'a> Steps<'a> {
    pub fn new(
        network: &'a Network<'a>,
        (root, sentence): (UnitId, &'a [TokenId]),
        failing: Failing,
        budget: &mut Budget,
    ) -> Option<Self> {
        let start = Point {
            state: network.units[root].start,
            position: 0,
            stack: None,
            depth: 0,
            bans: Bans::NONE,
            counts: CountsId(0),
        };
        let mut steps = Self {
            network,
            sentence,
            points: [start, start].into_iter().collect(),
            onward: IdVec::of(Vec::new()),
        };
        let (mut frames, mut stack_ids) =
            (IdVec::<StackId, (StateId, Option<StackId>)>::default(), HashMap::new());
        let mut point_ids = HashMap::new();
        let mut all_counts = IdVec::<CountsId, _>::of(Vec::new());
        let mut counts_ids = HashMap::of(Vec::new(), CountsId(0));
        while steps.onward.len() < steps.points.len() {
            budget.spend(1).ok()?;
            let point = steps.points[PointId::new(steps.onward.len())];
            let (next, mut onward) = (steps.next(point), Vec::new());
            for &edge in network.states[point.state]
                .edges
                .iter()
                .filter(|&&edge| network.edges[edge].allowed.contains(next))
            {
                let bans = match network.step(edge) {
                    Some(&Step::Check(Check::Guard(guard))) if failing.includes(guard) => continue,
                    Some(&Step::Check(Check::Unless(guard))) if !failing.includes(guard) => continue,
                    Some(&Step::Check(Check::Unbanned(bans))) if point.bans.has_any(bans) => continue,
                    Some(&Step::Check(Check::Ban(bans))) => point.bans | bans,
                    _ => point.bans,
                };
                let mut counts = point.counts;
                if let Some(step) = network.count(edge) {
                    let mut after = all_counts[counts].clone();
                    if !unroll::passes(step, &mut after) {
                        continue;
                    }
                    counts = *counts_ids.entry(after).or_insert_with_key(|new| all_counts.push(new.clone()));
                }
                let reached = match (network.edges[edge].action, point.stack) {
                    (Action::Pass(state), _) => Point { state, bans, counts, ..point },
                    (Action::Token(state), _) => {
                        Point { state, position: point.position + 1, bans: Bans::NONE, ..point }
                    }
                    (Action::Call(callee, after), below) => {
                        let stack =
                            *stack_ids.entry((after, below)).or_insert_with(|| frames.push((after, below)));
                        Point {
                            state: network.units[callee].start,
                            stack: Some(stack),
                            depth: point.depth + 1,
                            ..point
                        }
                    }
                    (Action::Return, Some(top)) => {
                        Point { state: frames[top].0, stack: frames[top].1, depth: point.depth - 1, ..point }
                    }
                    (Action::Return, None) => {
                        onward.push((edge, PointId::DONE));
                        continue;
                    }
                };
                onward.push((edge, *point_ids.entry(reached).or_insert_with(|| steps.points.push(reached))));
            }
            steps.onward.push(onward);
        }
        steps.drop_dead_ends();
        Some(steps)
    }

    fn next(&self, point: Point) -> TokenId {
        self.sentence.get(point.position).copied().unwrap_or(TokenId::END)
    }

    fn successors(&self) -> Graph<PointId> {
        self.onward.map(|onward| onward.iter().map(|&(_, point)| point).collect_vec())
    }

    pub fn drop_dead_ends(&mut self) {
        let succeeds = graph::reachable(&graph::reversed(&self.successors()), [PointId::DONE]);
        for onward in self.onward.values_mut() {
            onward.retain(|&(_, point)| succeeds[point]);
        }
    }

    /// Drops each step that loses to another by a mark, a claim or a level.
    pub fn keep_winners(&mut self) {
        let (network, mut takings) = (self.network, self.points.map(|_| Taking::default()));
        for id in graph::components(&self.successors()).into_iter().flatten() {
            let point = self.points[id];
            let with_taking = |&(edge, to): &(EdgeId, PointId)| (edge, self.taking(point, edge, takings[to]));
            let viable = self.onward[id].iter().map(with_taking).collect_vec();
            takings[id].is_claimed = viable.iter().any(|(_, taking)| taking.is_claimed);
            takings[id].depth = viable.iter().map(|(_, taking)| taking.depth).max().unwrap_or(0);

            let conflicts = &network.states[point.state].conflicts;
            let is_murky = conflicts.iter().any(|it| it.is_murky && it.tokens.contains(self.next(point)));
            let beats = |&(rival, theirs): &(EdgeId, Taking), &(edge, ours): &(EdgeId, Taking)| match (
                network.strength(rival, edge),
                network.strength(edge, rival),
            ) {
                (Some(Strength::Strong), _) => true,
                _ if is_murky => false,
                (_, Some(Strength::Strong)) => false,
                _ if theirs.is_claimed != ours.is_claimed => theirs.is_claimed,
                (strength, _) => strength.is_some(),
            };
            let mut wins =
                viable.iter().map(|own| !viable.iter().any(|rival| beats(rival, own))).collect_vec();
            if !wins.contains(&true) {
                // Marks that beat each other in a circle.
                for first in wins.iter_mut().take(1) {
                    *first = true;
                }
            }
            let mut wins = wins.into_iter();
            self.onward[id].retain(|_| wins.next() == Some(true));
        }
    }

    /// That of the readings which take `edge` from `point`, and then go on as `after` says.
    fn taking(&self, point: Point, outgoing: EdgeId, after: Taking) -> Taking {
        let claims = self.network.edges[outgoing].source.is_some_and(|(edge, _)| edge.claim != Claim::No);
        match self.network.edges[outgoing].action {
            Action::Token(_) => Taking { is_claimed: claims, depth: point.depth },
            _ => Taking {
                is_claimed: after.is_claimed
                    || (claims && after.depth > point.depth)
                    || self.network.guard(outgoing).is_some(),
                depth: after.depth.min(point.depth),
            },
        }
    }

    /// Every way from `from` to the end, that of the earliest edges first.
    pub fn paths(&self, from: PointId) -> impl Iterator<Item = Path> {
        let leaving = |point: PointId, depth: usize| {
            self.onward[point].iter().rev().map(move |&step| (depth, point, step))
        };
        let (mut path, mut untried) = (Vec::new(), leaving(from, 0).collect_vec());
        std::iter::from_fn(move || {
            loop {
                let (depth, from, (edge, to)) = untried.pop()?;
                path.truncate(depth);
                path.push((from, edge));
                if to == PointId::DONE {
                    return Some(path.clone());
                }
                untried.extend(leaving(to, depth + 1));
            }
        })
    }
}
