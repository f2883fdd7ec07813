//! Minimizes the deterministic automaton.

use std::iter::once;

use model::hashed::HashMap;
use model::id::{Id, IdVec};
use model::lexicon::{Dfa, StateId};
use model::lists::CollectVec;

/// Minimizing makes the code of a small lexer shorter. A lexer that needs more steps is a table anyway.
const MINIMIZING_STEPS: usize = 1_000_000;

/// Splits groups of states until the members of each behave alike (Moore, 1956), and merges them.
pub fn minimized(dfa: Dfa) -> Dfa {
    let cost_of_round = dfa.rows.len() * (dfa.rows[StateId::DEAD].len() + 30);
    if cost_of_round > MINIMIZING_STEPS / 8 {
        return dfa;
    }
    // Short of the horizon a state may accept nothing ever, and yet be on the way to a counted match.
    let is_counting = |state| state != StateId::DEAD && !dfa.uncounted_starts.is_empty();
    let (mut groups, mut members) = group(
        dfa.rows.ids().map(|state| (dfa.tied(state).collect_vec(), dfa.tests[state], is_counting(state))),
    );
    for _ in 0..MINIMIZING_STEPS / cost_of_round {
        let behaviours = dfa
            .rows
            .iter()
            .map(|(state, row)| row.iter().chain(once(&state)).map(|&next| groups[next].0).collect_vec());
        let count = members.len();
        (groups, members) = group(behaviours);
        if members.len() == count {
            return Dfa {
                starts: dfa.starts.map(|&start| groups[start]),
                uncounted_starts: dfa.uncounted_starts.map(|&start| groups[start]),
                tests: members.map(|&member| dfa.tests[member]),
                accepted: members.map(|&member| dfa.accepted[member]),
                outranked: members.map(|&member| dfa.outranked[member].clone()),
                rows: members.map(|&member| dfa.rows[member].iter().map(|&next| groups[next]).collect_vec()),
            };
        }
    }
    dfa
}

/// The group of each state, by its key, and a member of each group. The dead state stays the first.
fn group<Key: Eq + std::hash::Hash>(
    keys: impl Iterator<Item = Key>,
) -> (IdVec<StateId, StateId>, IdVec<StateId, StateId>) {
    let (mut known, mut members) = (HashMap::new(), IdVec::default());
    let groups = keys
        .enumerate()
        .map(|(state, key)| *known.entry(key).or_insert_with(|| members.push(StateId::new(state))));
    (groups.collect(), members)
}
