//! Keeps a rule from deriving itself and nothing more, in a grammar that may say so.
//!
//! Such a derivation is left recursion, and so has become a loop that can go round with no token. Each state at which
//! the loop turns gets a copy of the ways on from there, which turn at no state twice.

use model::graph;
use model::lists::CollectVec;
use model::machine::StateId;
use model::ordered::{Map, Set};

use super::TooLarge;
use super::draft::{Draft, DraftState, Drafts, Role};
use super::hidden::Splitter;

pub fn cut(drafts: &mut Drafts) -> Result<(), TooLarge> {
    // The token of a round may now lie before the turn.
    let states = drafts.all.values_mut().flat_map(|draft| draft.states.values_mut());
    for edge in states.flat_map(|state| &mut state.edges).filter(|edge| edge.role == Role::RoundEnd) {
        edge.role = Role::Plain;
    }
    let mut splitter = Splitter::new(drafts);
    for function in splitter.drafts.all.ids() {
        // The empty derivations of a callee, which are copied in, may bring their own loops.
        while let Some(cycle) =
            graph::cycles(&splitter.drafts.silent_graph(&splitter.drafts.all[function])).pop()
        {
            let (written, cycle) = (splitter.drafts.all[function].clone(), Set::from_iter(cycle));
            let mut draft = written.clone();
            for &state in cycle.iter().filter(|&&state| is_turn(&written.states[state])) {
                unroll(&mut splitter, (&written, &cycle), state, &mut draft)?;
            }
            draft.trim();
            splitter.drafts.all[function] = draft;
        }
    }
    splitter.finish(Vec::new())
}

fn is_turn(state: &DraftState) -> bool {
    state.edges.iter().any(|edge| edge.role == Role::Corner)
}

/// The search is depth first, and leaves out each edge that leads back to a turn on its way.
fn unroll(
    splitter: &mut Splitter,
    (written, cycle): (&Draft, &Set<StateId>),
    from: StateId,
    draft: &mut Draft,
) -> Result<(), TooLarge> {
    let edges_of = |state: StateId, twin, depth| {
        written.states[state].edges.iter().rev().map(move |edge| (twin, edge, depth))
    };
    let (mut turns, mut twins, mut work) = (vec![from], Map::new(), edges_of(from, from, 1).collect_vec());
    draft.states[from].edges.clear();
    while let Some((at, edge, depth)) = work.pop() {
        splitter.drafts.spend(1, written.rule)?;
        turns.truncate(depth);
        let Some(next) =
            edge.plain.next().filter(|next| splitter.drafts.can_vanish(edge) && cycle.contains(next))
        else {
            draft.states[at].edges.push(edge.clone());
            continue;
        };
        let is_back = turns.contains(&next);
        turns.extend(is_turn(&written.states[next]).then_some(next));
        let mut new_twin = || draft.states.push(splitter.drafts.new_state(written.states[next].registers));
        let twin = if is_back {
            new_twin()
        } else {
            *twins.entry((turns[turns.len() - 1], next)).or_insert_with(|| {
                let twin = new_twin();
                work.extend(edges_of(next, twin, turns.len()));
                twin
            })
        };
        let edges = splitter.lead_to(twin, edge.clone(), draft.states[at].registers, draft)?;
        draft.states[at].edges.extend(edges);
    }
    Ok(())
}
