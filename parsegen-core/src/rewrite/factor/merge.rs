//! Chooses which moves go together, so that the reading that wins stays the same.
//!
//! Moves with the same step become one edge, which outranks or loses to another edge as a whole. So they merge
//! only if they stand alike to every other move that could take the same input. Where the first alternative
//! wins, that leaves only neighbours.

use std::collections::{HashMap, HashSet};

use super::moves::{Expander, Move, Turn};
use super::thread::Subset;
use crate::grammar::{Ambiguity, TokenSet};
use crate::machine::{Machine, Step};
use crate::ordered::{Map, Set, Sort};
use crate::rewrite::facts::EMPTY;

/// Which moves of one subset outrank which.
pub struct Ranking<'a> {
    pub machine: &'a Machine,
    pub subset: &'a Subset,
    pub ambiguity: Ambiguity,
}

impl Ranking<'_> {
    /// `one` must come before `other`.
    fn beats(&self, one: &Move, other: &Move) -> bool {
        if self.ambiguity == Ambiguity::First {
            return true;
        } else if one.thread != other.thread {
            return self.subset.beats.binary_search(&(one.thread, other.thread)).is_ok();
        }
        let fork = one.turns.iter().zip(&other.turns).find(|(ours, theirs)| ours != theirs);
        fork.is_some_and(|(ours, theirs)| self.outranked_by(ours).binary_search(&theirs.edge).is_ok())
    }

    /// Whether `one` outranks anything. Few do, which saves comparing all pairs.
    fn is_ranked(&self, one: &Move) -> bool {
        self.ambiguity == Ambiguity::First
            || self.subset.beats.binary_search_by_key(&one.thread, |&(winner, _)| winner).is_ok()
            || one.turns.iter().any(|turn| !self.outranked_by(turn).is_empty())
    }

    fn outranked_by(&self, turn: &Turn) -> &[usize] {
        &self.machine.functions[turn.function].states[turn.state].edges[turn.edge].outranks
    }

    /// The later ones of `moves` that the one at `index` outranks.
    pub fn beaten(&self, moves: &[&Move], index: usize) -> Vec<usize> {
        if !self.is_ranked(moves[index]) {
            return Vec::new();
        }
        (index + 1..moves.len()).filter(|&later| self.beats(moves[index], moves[later])).collect()
    }

    /// The threads after `group` has made its step. Nobody can tell equal ones apart, so the first is kept.
    pub fn successor(&self, group: &[Move]) -> Subset {
        let mut seen = HashSet::new();
        let kept = Vec::from_iter(
            group.iter().filter(|it| it.after.as_ref().is_some_and(|after| seen.insert(after))),
        );
        let beats = match self.ambiguity {
            Ambiguity::First => Vec::new(),
            Ambiguity::Deny => {
                let pairs = |index| self.beaten(&kept, index).into_iter().map(move |later| (index, later));
                (0..kept.len()).flat_map(pairs).collect()
            }
        };
        Subset { threads: kept.into_iter().filter_map(|it| it.after.clone()).collect(), beats }
    }

    /// `members`, which have the same step, divided by how they stand to the moves that compete with them.
    fn alike(&self, moves: &[Move], members: &[usize]) -> Vec<Vec<usize>> {
        let mut first = TokenSet::default();
        members.iter().for_each(|&member| _ = first.add(&moves[member].first));
        let competes = |other: &Move| {
            let is_open = other.first.contains(EMPTY) && !first.is_subset(&other.edge.unless);
            is_open || first.contains(EMPTY) || first.overlaps(&other.first)
        };
        let rivals = (0..moves.len())
            .filter(|index| members.binary_search(index).is_err() && competes(&moves[*index]));
        let rivals = Vec::from_iter(rivals);
        let mut classes: Map<Vec<Option<bool>>, Vec<usize>> = Map::new();
        for &member in members {
            let wins = |&rival: &usize| {
                self.beats(&moves[member.min(rival)], &moves[member.max(rival)]).then_some(member < rival)
            };
            classes.entry(rivals.iter().map(wins).collect()).or_default().push(member);
        }
        classes.into_values().collect()
    }

    /// The indices of `moves` in groups that can be one edge, in order.
    fn partition(&self, expander: &Expander, moves: &[Move]) -> Vec<Vec<usize>> {
        let (contested, length) = (expander.contested(moves), &expander.facts.length);
        let (mut groups, mut by_step) = (Vec::new(), HashMap::<_, Vec<usize>>::new());
        for (index, it) in moves.iter().enumerate() {
            let can_merge = match it.edge.step {
                Step::Pass => false,
                // In `s: a 'x' | a; a: 'k' 'x'?`, a shared `a` would take the `x` that the first alternative needs.
                Step::Call(callee, _) => self.ambiguity == Ambiguity::Deny || length[callee].is_some(),
                _ => true,
            };
            if can_merge && it.first.overlaps(&contested) {
                by_step.entry((&it.edge.step, &it.edge.unless, it.edge.max_floor)).or_default().push(index);
            } else {
                groups.push(vec![index]);
            }
        }
        let has_ranks = moves.iter().any(|it| self.is_ranked(it));
        let mut work = Vec::from_iter(by_step.into_values());
        while let Some(members) = work.pop() {
            let classes =
                if has_ranks && members.len() > 1 { self.alike(moves, &members) } else { vec![members] };
            if classes.len() > 1 { work.extend(classes) } else { groups.extend(classes) }
        }
        groups.order();
        groups
    }

    /// The edges of a new state, each as the moves that it makes. A seed stays shut unless opening it shares a step.
    pub fn groups(&self, expander: &Expander, opened: Vec<Move>, seeds: Vec<Move>) -> Vec<Vec<Move>> {
        let merged = self.partition(expander, &opened).into_iter().filter(|group| group.len() > 1).flatten();
        let sharing = Set::from_iter(merged.map(|index| opened[index].seed));
        let mut moves = Vec::from_iter(opened.into_iter().filter(|it| sharing.contains(&it.seed)));
        moves.extend(seeds.into_iter().filter(|it| !sharing.contains(&it.seed)));
        moves.order_by(|it| it.seed);
        let groups = self.partition(expander, &moves);
        let mut moves = Vec::from_iter(moves.into_iter().map(Some));
        groups
            .into_iter()
            .map(|group| group.into_iter().filter_map(|index| moves[index].take()).collect())
            .collect()
    }
}
