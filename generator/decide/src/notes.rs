//! Notes what a plan needs to know of a decision besides its choices.

use model::decision::{Choice, Decisions};

use super::flat::Flat;
use super::guards::Hoisted;
use super::sets::Sets;

pub fn add(decisions: &mut Decisions, flat: &Flat, sets: &Sets, hoisted: &Hoisted) {
    for fork in &flat.forks {
        let state = (fork.function, fork.original);
        for guard in hoisted.state_guards(fork) {
            decisions.state_guards.entry(state).or_default().insert(guard);
        }
        let Some(decision) = decisions.by_state.get(&state).and_then(|by_floor| by_floor.get(fork.floor))
        else {
            continue;
        };
        for (tokens, _) in decision.0.iter().filter(|(_, choice)| !matches!(choice, Choice::Edge(_))) {
            let returns = sets.starts[fork.state].returns.intersection(&sets.follow[fork.instance]);
            decisions.open_ends.entry(fork.function).or_default().add(&tokens.intersection(&returns));
        }
    }
}
