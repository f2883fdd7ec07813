//! LALR(1) lookaheads for the LR(0) states (DeRemer and Pennello, 1982).
//!
//! A *goto* is a transition on a nonterminal. What can follow one is what its target can read, also past
//! nullable nonterminals, and what can follow each goto whose production it can end. A reduction's lookahead
//! is what can follow the gotos that it can lead back to.

use model::budget::{Budget, OverBudget};
use model::grammar::{TokenSet, propagate};
use model::graph::Graph;
use model::id::{Id, IdVec, ids};
use model::lists::CollectVec;

use super::sets::Useful;
use super::state::States;
use super::{Nonterminal, ProductionId, StateId, Symbol};

ids! {
    struct GotoId;
}

pub(super) fn set_lookaheads(
    grammar: &Useful,
    states: &mut States,
    budget: &mut Budget,
) -> Result<(), OverBudget> {
    let gotos = Gotos::new(states);
    let readable = readable(grammar, states);
    let mut follow = gotos.all.map(|goto| readable[goto.to].clone());

    let mut includes: Graph<GotoId> = gotos.all.map(|_| Vec::new());
    let mut lookbacks: Vec<(StateId, ProductionId, GotoId)> = Vec::new();
    for (id, goto) in gotos.all.iter() {
        for &production in &grammar.productions[goto.on] {
            let right = grammar.right(production);
            budget.spend(right.len() + 1)?;
            let last_needed = right.iter().rposition(|&symbol| !grammar.is_nullable(symbol)).unwrap_or(0);
            let mut state = goto.from;
            for (position, &symbol) in right.iter().enumerate() {
                let index = states[state].find(symbol).expect("the state has an item with this symbol next");
                if position >= last_needed && matches!(symbol, Symbol::Nonterminal(_)) {
                    includes[gotos.id(states, state, index)].push(id);
                }
                state = states[state].transitions[index].1;
            }
            lookbacks.push((state, production, id));
        }
    }
    propagate(&includes, &mut follow);

    for (state, production, goto) in lookbacks {
        let reductions = &mut states[state].reductions;
        let index = reductions.partition_point(|reduction| reduction.production < production);
        reductions[index].lookahead.add(&follow[goto]);
    }
    Ok(())
}

/// The terminals that each state can shift, at once or after nullable nonterminals.
fn readable(grammar: &Useful, states: &States) -> IdVec<StateId, TokenSet> {
    let mut readable = states.map(|state| state.shifted());
    let past_nullable = states.map(|state| {
        let vanishing = state.transitions.iter().filter(|&&(symbol, _)| grammar.is_nullable(symbol));
        vanishing.map(|&(_, target)| target).collect_vec()
    });
    propagate(&past_nullable, &mut readable);
    readable
}

struct Goto {
    from: StateId,
    on: Nonterminal,
    to: StateId,
}

struct Gotos {
    all: IdVec<GotoId, Goto>,
    /// How many gotos each state and those before it have.
    up_to: IdVec<StateId, usize>,
}

impl Gotos {
    fn new(states: &States) -> Self {
        let mut gotos = Self { all: IdVec::default(), up_to: IdVec::default() };
        for (from, state) in states.iter() {
            for &(symbol, to) in &state.transitions {
                if let Symbol::Nonterminal(on) = symbol {
                    gotos.all.push(Goto { from, on, to });
                }
            }
            gotos.up_to.push(gotos.all.len());
        }
        gotos
    }

    /// The id of a transition. Gotos are the last transitions of their state, so it is counted from the end.
    fn id(&self, states: &States, state: StateId, index: usize) -> GotoId {
        GotoId::new(self.up_to[state] - (states[state].transitions.len() - index))
    }
}
