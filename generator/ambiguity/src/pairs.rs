//! What the proof and the search share: where two readings can part, and how they walk on side by side.

use model::decision::ConflictKind;
use model::grammar::TokenSet;
use model::id::IdVec;
use model::machine::Strength;
use model::ordered::Map;

use super::guards::Question;
use super::network::{ArcId, Move, Network, NodeId, UnitId};

/// Two arcs of one node, and the next tokens on which both are contested.
pub struct Fork {
    pub arcs: [ArcId; 2],
    pub next: TokenSet,
}

/// The forks of one node.
pub struct Contest {
    pub node: NodeId,
    /// Those that the question is about.
    pub open: Vec<Fork>,
    /// The others, which may still make a unit's extent uncertain.
    pub settled: Vec<Fork>,
}

pub fn contests(network: &Network, question: Question) -> Vec<Contest> {
    let mut contests = Vec::new();
    for (id, node) in network.nodes.iter().filter(|(_, node)| !node.conflicts.is_empty()) {
        let mut forks = [Map::<[ArcId; 2], TokenSet>::new(), Map::new()];
        for conflict in &node.conflicts {
            let is_late = question == Question::LateGuard;
            if !is_late && conflict.kind == ConflictKind::Overlap && conflict.unranked.is_empty() {
                continue;
            }
            let with_index = |&arc: &ArcId| Some((arc, network.arcs[arc].edge?.1));
            let rivals =
                node.arcs.iter().filter_map(with_index).filter(|(_, edge)| conflict.edges.contains(edge));
            let rivals = Vec::from_iter(rivals);
            for (index, &(one, our_edge)) in rivals.iter().enumerate() {
                for &(other, their_edge) in &rivals[index + 1..] {
                    let next = conflict.tokens.intersection(&network.arcs[one].open);
                    let next = next.intersection(&network.arcs[other].open);
                    let is_open = is_late || conflict.unranked.contains(&[our_edge, their_edge]);
                    forks[usize::from(is_open)].entry([one, other]).or_default().add(&next);
                    // By a claim, the later arc may be the one that the parser takes.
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
            .map(|forks| Vec::from_iter(forks.iter().map(|(&arcs, next)| Fork { arcs, next: next.clone() })));
        contests.push(Contest { node: id, open, settled });
    }
    contests
}

/// Which of two readings, both before the same token, takes its arc next. A reading is 0 or 1.
pub enum Turn {
    Pass(usize, NodeId),
    Return(usize),
    Call(usize, UnitId, NodeId),
    /// Both call this unit.
    SameCall(UnitId, [NodeId; 2]),
    /// Both consume the token.
    Token([NodeId; 2]),
}

/// Calls come as late as they can, outermost first, so that both readings are seen to call the same unit.
///
/// A reading that `is_outermost`, and so has no frame of its own to return to, returns after the other.
pub fn turn(moves: [Move; 2], is_outermost: [bool; 2], ranks: &IdVec<UnitId, usize>) -> Turn {
    match moves {
        [Move::Pass(target), _] => Turn::Pass(0, target),
        [Move::Return, _] if !is_outermost[0] => Turn::Return(0),
        [_, Move::Pass(target)] => Turn::Pass(1, target),
        [_, Move::Return] if !is_outermost[1] => Turn::Return(1),
        [Move::Return, _] => Turn::Return(0),
        [_, Move::Return] => Turn::Return(1),
        [Move::Call(one, ours), Move::Call(other, theirs)] if one == other => {
            Turn::SameCall(one, [ours, theirs])
        }
        [Move::Call(one, _), Move::Call(other, after)] if ranks[other] > ranks[one] => {
            Turn::Call(1, other, after)
        }
        [Move::Call(callee, after), _] => Turn::Call(0, callee, after),
        [_, Move::Call(callee, after)] => Turn::Call(1, callee, after),
        [Move::Token(ours), Move::Token(theirs)] => Turn::Token([ours, theirs]),
    }
}

/// The arcs of `node` that are open on some of `next`, each with those tokens.
pub fn open_arcs(network: &Network, node: NodeId, next: &TokenSet) -> Vec<(ArcId, TokenSet)> {
    let mut open = Vec::new();
    for &arc in &network.nodes[node].arcs {
        if network.arcs[arc].open.overlaps(next) {
            open.push((arc, network.arcs[arc].open.intersection(next)));
        }
    }
    open
}

/// The pairs of arcs, one from each of `nodes`, that are open on the same token, each with those tokens.
pub fn open_pairs(network: &Network, nodes: [NodeId; 2], next: &TokenSet) -> Vec<Fork> {
    let mut pairs = Vec::new();
    for (one, next) in open_arcs(network, nodes[0], next) {
        let others = open_arcs(network, nodes[1], &next);
        pairs.extend(others.into_iter().map(|(other, next)| Fork { arcs: [one, other], next }));
    }
    pairs
}
