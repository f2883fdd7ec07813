//! What the proof and the search share: where two readings can part, and how they walk on side by side.

use model::decision::ConflictKind;
use model::grammar::TokenSet;
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::Strength;
use model::ordered::Map;

use super::guards::Question;
use super::network::{Action, EdgeId, Network, StateId, UnitId};

/// Two edges of one state, and the next tokens on which both are contested.
pub struct Fork {
    pub edges: [EdgeId; 2],
    pub next: TokenSet,
}

/// The forks of one state.
pub struct Contest {
    pub state: StateId,
    /// Those that the question is about.
    pub open: Vec<Fork>,
    /// The others, which may still make a unit's extent uncertain.
    pub settled: Vec<Fork>,
}

pub fn contests(network: &Network, question: Question) -> Vec<Contest> {
    let mut contests = Vec::new();
    for (id, state) in network.states.iter().filter(|(_, state)| !state.conflicts.is_empty()) {
        let mut forks = [Map::<[EdgeId; 2], TokenSet>::new(), Map::new()];
        for conflict in &state.conflicts {
            let is_late = question == Question::LateGuard;
            if !is_late && conflict.kind == ConflictKind::Overlap && conflict.unranked.is_empty() {
                continue;
            }
            let with_index = |&outgoing: &EdgeId| Some((outgoing, network.edges[outgoing].source?.1));
            let rivals =
                state.edges.iter().filter_map(with_index).filter(|(_, edge)| conflict.edges.contains(edge));
            let rivals = rivals.collect_vec();
            for (index, &(one, our_edge)) in rivals.iter().enumerate() {
                for &(other, their_edge) in &rivals[index + 1..] {
                    let next = conflict.tokens.intersection(&network.edges[one].open);
                    let next = next.intersection(&network.edges[other].open);
                    let is_open = is_late || conflict.unranked.contains(&[our_edge, their_edge]);
                    forks[usize::from(is_open)].entry([one, other]).or_default().add(&next);
                    // By a claim, the later edge may be the one that the parser takes.
                    if is_late
                        && conflict.is_reordered
                        && network.strength(one, other) != Some(Strength::Strong)
                    {
                        forks[1].entry([other, one]).or_default().add(&next);
                    }
                }
            }
        }
        let [settled, open] = forks
            .map(|forks| forks.iter().map(|(&edges, next)| Fork { edges, next: next.clone() }).collect_vec());
        contests.push(Contest { state: id, open, settled });
    }
    contests
}

/// Which of two readings, both before the same token, takes its edge next. A reading is 0 or 1.
pub enum Turn {
    Pass(usize, StateId),
    Return(usize),
    Call(usize, UnitId, StateId),
    /// Both call this unit.
    SameCall(UnitId, [StateId; 2]),
    /// Both consume the token.
    Token([StateId; 2]),
}

/// Calls come as late as they can, outermost first, so that both readings are seen to call the same unit.
///
/// A reading that `is_outermost`, and so has no frame of its own to return to, returns after the other.
pub fn turn(moves: [Action; 2], is_outermost: [bool; 2], ranks: &IdVec<UnitId, usize>) -> Turn {
    match moves {
        [Action::Pass(target), _] => Turn::Pass(0, target),
        [Action::Return, _] if !is_outermost[0] => Turn::Return(0),
        [_, Action::Pass(target)] => Turn::Pass(1, target),
        [_, Action::Return] if !is_outermost[1] => Turn::Return(1),
        [Action::Return, _] => Turn::Return(0),
        [_, Action::Return] => Turn::Return(1),
        [Action::Call(one, ours), Action::Call(other, theirs)] if one == other => {
            Turn::SameCall(one, [ours, theirs])
        }
        [Action::Call(one, _), Action::Call(other, after)] if ranks[other] > ranks[one] => {
            Turn::Call(1, other, after)
        }
        [Action::Call(callee, after), _] => Turn::Call(0, callee, after),
        [_, Action::Call(callee, after)] => Turn::Call(1, callee, after),
        [Action::Token(ours), Action::Token(theirs)] => Turn::Token([ours, theirs]),
    }
}

/// The edges of `state` that are open on some of `next`, each with those tokens.
pub fn open_edges(network: &Network, state: StateId, next: &TokenSet) -> Vec<(EdgeId, TokenSet)> {
    let mut open = Vec::new();
    for &edge in &network.states[state].edges {
        if network.edges[edge].open.overlaps(next) {
            open.push((edge, network.edges[edge].open.intersection(next)));
        }
    }
    open
}

/// The pairs of edges, one from each of `states`, that are open on the same token, each with those tokens.
pub fn open_pairs(network: &Network, states: [StateId; 2], next: &TokenSet) -> Vec<Fork> {
    let mut pairs = Vec::new();
    for (one, next) in open_edges(network, states[0], next) {
        let others = open_edges(network, states[1], &next);
        pairs.extend(others.into_iter().map(|(other, next)| Fork { edges: [one, other], next }));
    }
    pairs
}
