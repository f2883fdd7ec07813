//! Proves that two readings which part at a fork cannot both reach the end of one sentence.
//!
//! The two are followed over the same tokens without their stacks, which makes the walk finite: a unit returns
//! to any call of it that its reading has made, or to any call at all if it was open at the fork. If even so
//! they never meet again, no sentence has both. The idea is that of Schmitz's noncanonical unambiguity test.
//!
//! Where both call one unit, the walk steps over the call if that unit has a *certain extent*: any two readings
//! that enter it at one token leave it at one token. All units are taken to have one, until a fork inside shows
//! otherwise. That is sound, because the last fork at which an extent goes wrong needs no wrong assumption.

use std::collections::VecDeque;

use model::budget::Budget;
use model::grammar::{AlternativeId, TokenSet};
use model::graph;
use model::hashed::HashMap;
use model::id::IdVec;
use model::lists::CollectVec;

use super::guards::{Passed, Question};
use super::network::{Action, EdgeId, Network, StateId, UnitId};
use super::pairs::{self, Contest, Fork, Turn};

const STEPS_IN_ALL: usize = 300_000;
const STEPS_PER_WALK: usize = 50_000;

pub struct Findings<'c> {
    /// The contests for whose open forks the answer may be yes, each with the late guard that was met, if any.
    pub suspects: Vec<(&'c Contest, Option<AlternativeId>)>,
    pub has_uncertain_extent: IdVec<UnitId, bool>,
}

pub fn examine<'c>(
    network: &Network,
    ranks: &IdVec<UnitId, usize>,
    contests: &'c [Contest],
    question: Question,
) -> Findings<'c> {
    let (callers, mut budget) = (network.callers(), Budget(STEPS_IN_ALL));
    let mut uncertain = network.units.map(|_| false);
    let mut outcomes = vec![(Outcome::Apart, None); contests.len()];
    loop {
        let mut newly_uncertain = Vec::new();
        for (contest, outcome) in contests.iter().zip(&mut outcomes) {
            let mut walk = |forks: &[Fork], question| {
                let (calls, work) = Default::default();
                let mut walk =
                    Walk { network, ranks, uncertain: &uncertain, question, calls, work, late: None };
                (budget.lend(STEPS_PER_WALK, |budget| walk.run(forks, budget)), walk.late)
            };
            if outcome.0 != Outcome::Escape {
                *outcome = walk(&contest.open, question);
            }
            // A guard inside a call that both readings make is no more the one's than the other's, unless it says
            // where that call ends.
            let unit = network.states[contest.state].unit;
            if uncertain[unit]
                || (question == Question::LateGuard && !network.runs_state_guard(contest.state))
            {
                continue;
            }
            let mut escapes = |forks| walk(forks, Question::Overlap).0 == Outcome::Escape;
            if outcome.0 == Outcome::Escape
                || escapes(&contest.settled)
                || (network.has_guards && escapes(&contest.open))
            {
                newly_uncertain.push(unit);
            }
        }
        if newly_uncertain.is_empty() {
            let suspects = contests.iter().zip(outcomes).filter(|(_, outcome)| outcome.0 != Outcome::Apart);
            let suspects = suspects.map(|(contest, (_, late))| (contest, late)).collect_vec();
            return Findings { suspects, has_uncertain_extent: uncertain };
        }
        newly_uncertain.extend(uncertain.ids().filter(|&unit| uncertain[unit]));
        uncertain = graph::reachable(&callers, newly_uncertain);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// The two readings never meet again.
    Apart,
    /// They may meet, but only before the fork's unit returns.
    Rejoin,
    /// They may meet after it has returned, or the steps ran out.
    Escape,
}

/// Where a reading is, seen from the call that holds the fork.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Depth {
    Inside,
    Level,
    Outside,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    edges: [EdgeId; 2],
    depths: [Depth; 2],
    passed: Passed,
    /// Whether a user may be able to tell the two apart by now.
    is_visible: bool,
}

/// What one reading has done with one unit.
#[derive(Default)]
struct Calls {
    return_points: Vec<(StateId, Depth)>,
    /// The pairs at which it has returned, which a return point found later must continue too.
    returns: Vec<(Pair, TokenSet)>,
}

struct Walk<'a> {
    network: &'a Network<'a>,
    ranks: &'a IdVec<UnitId, usize>,
    uncertain: &'a IdVec<UnitId, bool>,
    calls: HashMap<(usize, UnitId), Calls>,
    work: VecDeque<(Pair, TokenSet)>,
    question: Question,
    late: Option<AlternativeId>,
}

impl Walk<'_> {
    fn run(&mut self, forks: &[Fork], budget: &mut Budget) -> Outcome {
        let (network, question) = (self.network, self.question);
        let start = |fork: &Fork| {
            let passed = Passed::new(network, question, network.edges[fork.edges[0]].from);
            // Without counters, factoring has merged the readings that leave no trace.
            let is_visible = !network.has_counters;
            (Pair { edges: fork.edges, depths: [Depth::Level; 2], passed, is_visible }, fork.next.clone())
        };
        self.work.extend(forks.iter().map(start));
        let (mut outcome, mut seen) = (Outcome::Apart, HashMap::<Pair, TokenSet>::new());
        let mut paid_for = 0;
        while budget.spend(self.work.len() - paid_for).is_ok() {
            let Some((pair, next)) = self.work.pop_front() else { return outcome };
            paid_for = self.work.len();
            let seen = seen.entry(pair).or_default();
            let next = next.without(seen);
            if !seen.add(&next) {
                continue;
            }
            let moves = [self.network.edges[pair.edges[0]].action, self.network.edges[pair.edges[1]].action];
            // Inside a counted repetition, the two may have different counts.
            let is_same = pair.edges[0] == pair.edges[1]
                && network.states[network.edges[pair.edges[0]].from].counters == 0;
            self.late = self.late.or(pair.passed.at_token(network, question).and_then(|passed| passed.late));
            if pair.depths == [Depth::Level; 2] && (is_same || moves == [Action::Return; 2]) {
                let is_visible = pair.is_visible || !is_same || question != Question::Ambiguity;
                if is_visible && pair.passed.counts(network, question) {
                    outcome = Outcome::Rejoin;
                }
            } else if is_same
                && !pair.depths.contains(&Depth::Inside)
                && pair.passed.counts(network, question)
            {
                break;
            } else {
                self.step(pair, moves, next);
            }
        }
        Outcome::Escape
    }

    fn step(&mut self, mut pair: Pair, moves: [Action; 2], next: TokenSet) {
        let is_outermost = [pair.depths[0] != Depth::Inside, pair.depths[1] != Depth::Inside];
        let is_traceless = |side: usize| self.network.is_traceless(pair.edges[side]);
        let turn = match moves[1] {
            // The other may be on its way to the same edge.
            Action::Pass(target) if !pair.is_visible && !is_traceless(0) && is_traceless(1) => {
                Turn::Pass(1, target)
            }
            _ => pairs::turn(moves, is_outermost, self.ranks),
        };
        pair.is_visible = pair.is_visible
            || match turn {
                Turn::Pass(side, _) => !is_traceless(side),
                Turn::SameCall(callee, _) if self.uncertain[callee] => true,
                Turn::SameCall(..) | Turn::Token(_) => !(is_traceless(0) && is_traceless(1)),
                Turn::Return(_) | Turn::Call(..) => true,
            };
        match turn {
            Turn::Pass(side, target) => {
                pair.passed = pair.passed.along(self.network, self.question, side, pair.edges[side]);
                self.advance(pair, side, (target, pair.depths[side]), &next);
            }
            Turn::Return(side) => self.leave(pair, side, next),
            Turn::Call(side, callee, after) => self.enter(pair, side, callee, after, &next),
            Turn::SameCall(callee, after) if self.uncertain[callee] => {
                self.enter(pair, 0, callee, after[0], &next)
            }
            Turn::SameCall(_, targets) | Turn::Token(targets) => {
                let Some(passed) = pair.passed.at_token(self.network, self.question) else { return };
                pair.passed = passed;
                let forks = pairs::open_pairs(self.network, targets, &self.network.all_tokens);
                self.work
                    .extend(forks.into_iter().map(|fork| (Pair { edges: fork.edges, ..pair }, fork.next)));
            }
        }
    }

    fn enter(&mut self, pair: Pair, side: usize, callee: UnitId, after: StateId, next: &TokenSet) {
        let (calls, point) = (self.calls.entry((side, callee)).or_default(), (after, pair.depths[side]));
        if !calls.return_points.contains(&point) {
            calls.return_points.push(point);
            for (pair, next) in calls.returns.clone() {
                self.advance(pair, side, point, &next);
            }
        }
        self.advance(pair, side, (self.network.units[callee].start, Depth::Inside), next);
    }

    fn leave(&mut self, mut pair: Pair, side: usize, next: TokenSet) {
        let unit = self.network.unit_of(pair.edges[side]);
        let points = if pair.depths[side] == Depth::Inside {
            let calls = self.calls.entry((side, unit)).or_default();
            calls.returns.push((pair, next.clone()));
            calls.return_points.clone()
        } else {
            pair.passed = pair.passed.leaving(side);
            self.network.units[unit].callers.iter().map(|&(_, after)| (after, Depth::Outside)).collect_vec()
        };
        for point in points {
            self.advance(pair, side, point, &next);
        }
    }

    fn advance(&mut self, mut pair: Pair, side: usize, (state, depth): (StateId, Depth), next: &TokenSet) {
        pair.depths[side] = depth;
        for (edge, next) in pairs::open_edges(self.network, state, next) {
            pair.edges[side] = edge;
            self.work.push_back((pair, next));
        }
    }
}
