//! Chooses which moves go together, so that the reading that wins stays the same.
//!
//! Moves with the same step become one edge, which outranks or loses to another edge as a whole. So they merge
//! only if they stand alike to every other move that could take the same input. Where the first alternative
//! wins, that leaves only neighbours. A move that claims its token merges with one that does not only if a mark
//! ranks the two already.
//!
//! The exception is `#[prefer] "if" s "else" s | "if" s`. These must share their `s`, or the outer `if` would take
//! the `else`. If they stand differently to a third move, their edge has no rank against it.

use model::grammar::{Ambiguity, Grammar, TokenSet};
use model::hashed::{HashMap, HashSet};
use model::lists::CollectVec;
use model::machine::{Claim, Machine, Step, Strength};
use model::ordered::{Map, Set, Sort};

use super::moves::{Expander, Move};
use super::thread::Subset;
use crate::facts::EMPTY;

/// Which moves of one subset outrank which.
pub struct Ranking<'a> {
    pub machine: &'a Machine,
    pub subset: &'a Subset,
    pub grammar: &'a Grammar,
    /// Whether moves with different claims may merge at all.
    pub mixes_claims: bool,
}

impl Ranking<'_> {
    /// `one` must come before `other`.
    fn beats(&self, one: &Move, other: &Move) -> Option<Strength> {
        let by_order = |strength| (self.grammar.options.ambiguity == Ambiguity::First).then_some(strength);
        if one.thread != other.thread {
            let known =
                self.subset.beats.binary_search_by_key(&(one.thread, other.thread), |&(pair, _)| pair);
            return known.ok().map(|index| self.subset.beats[index].1).or(by_order(Strength::Strong));
        }
        let fork = one.turns.iter().zip(&other.turns).find(|(ours, theirs)| ours != theirs);
        fork.and_then(|(ours, theirs)| self.machine.edge(*ours).strength_over(theirs.index))
            .or(by_order(Strength::Weak))
    }

    /// Whether `one` outranks anything. Few do, which saves comparing all pairs.
    fn is_ranked(&self, one: &Move) -> bool {
        self.grammar.options.ambiguity == Ambiguity::First
            || self.subset.beats.binary_search_by_key(&one.thread, |&((winner, _), _)| winner).is_ok()
            || one.turns.iter().any(|&turn| !self.machine.edge(turn).outranks.is_empty())
    }

    /// The later ones of `moves` that the one at `index` outranks.
    fn beaten(&self, moves: &[&Move], index: usize) -> Vec<(usize, Strength)> {
        if !self.is_ranked(moves[index]) {
            return Vec::new();
        }
        let beaten = |later| Some((later, self.beats(moves[index], moves[later])?));
        (index + 1..moves.len()).filter_map(beaten).collect_vec()
    }

    /// The later ones of `groups` that the one at `index` outranks as a whole.
    pub fn beaten_groups(
        &self,
        groups: &[Vec<Move>],
        leaders: &[&Move],
        index: usize,
    ) -> Vec<(usize, Strength)> {
        let mut beaten = self.beaten(leaders, index);
        if self.grammar.options.ambiguity == Ambiguity::Deny {
            beaten.retain_mut(|(later, strength)| {
                let over = |own| groups[*later].iter().map(move |other| self.beats(own, other));
                let weakest = groups[index].iter().flat_map(over).min().flatten();
                weakest.map(|weakest| *strength = weakest).is_some()
            });
        }
        beaten
    }

    /// The threads after `group` has made its step. Nobody can tell equal ones apart, so the first is kept.
    pub fn successor(&self, group: &[Move]) -> Subset {
        let mut seen = HashSet::new();
        let kept =
            group.iter().filter(|it| it.after.as_ref().is_some_and(|after| seen.insert(after))).collect_vec();
        // Only a claim on the first token after the readings part can overturn a weak rank.
        let least = if group[0].edge.step.may_consume() { Strength::Strong } else { Strength::Weak };
        let mut beats = Vec::new();
        if self.grammar.options.ambiguity == Ambiguity::Deny || least == Strength::Weak {
            for index in 0..kept.len() {
                let beaten = self.beaten(&kept, index).into_iter();
                beats.extend(beaten.map(|(later, strength)| ((index, later), strength.max(least))));
            }
        }
        Subset { threads: kept.into_iter().filter_map(|it| it.after.clone()).collect_vec(), beats }
    }

    /// `members`, which have the same step, divided by their claims unless marks rank all that differ.
    fn by_claim(&self, moves: &[Move], members: Vec<usize>) -> Vec<Vec<usize>> {
        let claim = |member: usize| moves[member].edge.claim;
        let is_settled = |(index, &one): (usize, &usize)| {
            members[index + 1..].iter().all(|&other| {
                (claim(one) == claim(other) && claim(one) != Claim::Partly)
                    || (self.mixes_claims && self.beats(&moves[one], &moves[other]) == Some(Strength::Strong))
            })
        };
        if members.iter().all(|&member| claim(member) == Claim::No)
            || members.iter().enumerate().all(is_settled)
        {
            return vec![members];
        }
        let has_twin = |&one: &usize| members.iter().any(|&other| self.dangle(&moves[one], &moves[other]));
        let (twins, others): (Vec<_>, Vec<_>) = members.iter().copied().partition(has_twin);
        if !twins.is_empty() && !others.is_empty() {
            return vec![twins, others];
        }
        let mut classes: Map<(Claim, Option<usize>), Vec<usize>> = Map::new();
        for member in members {
            classes
                .entry((claim(member), (claim(member) == Claim::Partly).then_some(member)))
                .or_default()
                .push(member);
        }
        classes.into_values().collect_vec()
    }

    /// `members`, which have the same step, divided by how they stand to the moves that compete with them.
    fn alike(&self, moves: &[Move], members: &[usize]) -> Vec<Vec<usize>> {
        let first = TokenSet::union(members.iter().map(|&member| &moves[member].first));
        let competes = |other: &Move| {
            let is_open = other.first.contains(EMPTY) && !first.is_subset(&other.edge.unless);
            is_open || first.contains(EMPTY) || first.overlaps(&other.first)
        };
        let rivals = (0..moves.len())
            .filter(|index| members.binary_search(index).is_err() && competes(&moves[*index]));
        let rivals = rivals.collect_vec();
        let mut classes: Map<Vec<Option<(bool, Strength)>>, Vec<usize>> = Map::new();
        for &member in members {
            let wins = |&rival: &usize| {
                self.beats(&moves[member.min(rival)], &moves[member.max(rival)])
                    .map(|it| (member < rival, it))
            };
            classes.entry(rivals.iter().map(wins).collect_vec()).or_default().push(member);
        }
        let mut joined: Vec<Vec<usize>> = Vec::new();
        for mut class in classes.into_values() {
            let dangles = |other: &mut Vec<usize>| {
                other.iter().any(|&one| class.iter().any(|&own| self.dangle(&moves[one], &moves[own])))
            };
            class.extend(joined.extract_if(.., dangles).collect_vec().concat());
            class.order();
            joined.push(class);
        }
        joined
    }

    fn dangle(&self, one: &Move, other: &Move) -> bool {
        let [one, other] = [one, other].map(|it| &self.grammar.alternatives[it.edge.alternative]);
        let ends_in_rule = one.last_shared_item(other).is_some_and(|last| one.items[last].rule().is_some());
        self.mixes_claims && one.rule == other.rule && ends_in_rule
    }

    /// The indices of `moves` in groups that can be one edge, in order.
    fn partition(&self, expander: &Expander, moves: &[Move]) -> Vec<Vec<usize>> {
        let (contested, length) = (expander.contested(moves), &expander.facts.length);
        let (mut groups, mut by_step) = (Vec::new(), HashMap::<_, Vec<usize>>::new());
        for (index, it) in moves.iter().enumerate() {
            let can_merge = match it.edge.step {
                Step::Pass => false,
                // In `s: a 'x' | a; a: 'k' 'x'?`, a shared `a` would take the `x` that the first alternative needs.
                Step::Call(callee, _) => {
                    self.grammar.options.ambiguity == Ambiguity::Deny || length[callee].is_some()
                }
                _ => true,
            };
            if can_merge && it.first.overlaps(&contested) {
                by_step.entry((&it.edge.step, &it.edge.unless, it.edge.max_floor)).or_default().push(index);
            } else {
                groups.push(vec![index]);
            }
        }
        let has_ranks = moves.iter().any(|it| self.is_ranked(it));
        let mut work = by_step.into_values().collect_vec();
        while let Some(members) = work.pop() {
            let mut classes =
                if has_ranks && members.len() > 1 { self.alike(moves, &members) } else { vec![members] };
            if classes.len() == 1 {
                classes = self.by_claim(moves, classes.concat());
            }
            if classes.len() > 1 { work.extend(classes) } else { groups.extend(classes) }
        }
        groups.order();
        groups
    }

    /// The edges of a new state, each as the moves that it makes. Each of the `seeds` is replaced by the
    /// moves that were `opened` from it only if one of those merges with another.
    pub fn groups(&self, expander: &Expander, opened: Vec<Move>, seeds: Vec<Move>) -> Vec<Vec<Move>> {
        let merged = self.partition(expander, &opened).into_iter().filter(|group| group.len() > 1).flatten();
        let sharing = Set::from_iter(merged.map(|index| opened[index].seed));
        let mut moves = opened.into_iter().filter(|it| sharing.contains(&it.seed)).collect_vec();
        moves.extend(seeds.into_iter().filter(|it| !sharing.contains(&it.seed)));
        moves.order_by(|it| it.seed);
        let groups = self.partition(expander, &moves);
        let mut moves = moves.into_iter().map(Some).collect_vec();
        groups
            .into_iter()
            .map(|group| group.into_iter().filter_map(|index| moves[index].take()).collect_vec())
            .collect_vec()
    }
}
