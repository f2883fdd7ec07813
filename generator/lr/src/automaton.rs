//! Builds an LR automaton by one of the four methods.

use model::budget::{Budget, OverBudget};
use model::grammar::TokenSet;
use model::id::IdVec;
use model::lists::CollectVec;
use model::ordered::Sort;

use super::sets::Useful;
use super::state::{Item, State, StateId, States};
use super::{Bnf, Error, Nonterminal, ProductionId, Symbol, Terminal, canonical, lalr, lr0};

/// How the terminals are found on which a state reduces, from the coarsest way to the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// LR(0): on every terminal.
    Lr0,
    /// SLR(1): on all that can follow the nonterminal anywhere.
    Slr,
    /// LALR(1): on all that can follow it in this LR(0) state.
    Lalr,
    /// Canonical LR(1): as LALR(1), with a copy of the state for each different lookahead.
    Lr1,
}

/// The states of an LR parser, before precedence has settled any conflict.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(super) states: States,
    useful: IdVec<Nonterminal, Vec<ProductionId>>,
}

impl Automaton {
    /// Builds the automaton of `bnf` in at most `budget` steps, where a step handles about one item.
    ///
    /// # Errors
    ///
    /// [`Error::EmptyLanguage`] if the grammar has no sentence, and [`Error::OverBudget`] if the steps run
    /// out. Even an LR(0) automaton can be exponentially larger than its grammar.
    pub fn new(bnf: &Bnf, method: Method, budget: usize) -> Result<Self, Error> {
        let grammar = Useful::new(bnf);
        if grammar.productions[Nonterminal::ACCEPT].is_empty() {
            return Err(Error::EmptyLanguage);
        }
        let (budget, over) = (&mut Budget(budget.saturating_add(1)), |OverBudget| Error::OverBudget);
        let mut states = lr0::states(&grammar, budget).map_err(over)?;
        match method {
            Method::Lr0 => {
                let all: TokenSet = bnf.terminals().map(Terminal::bit).collect();
                let unless_accept =
                    |left| if left == Nonterminal::ACCEPT { TokenSet::default() } else { all.clone() };
                set_lookaheads(bnf, &mut states, &bnf.nonterminals().map(unless_accept).collect());
            }
            Method::Slr => set_lookaheads(bnf, &mut states, &grammar.follow()),
            Method::Lalr => lalr::set_lookaheads(&grammar, &mut states, budget).map_err(over)?,
            Method::Lr1 => states = canonical::split(&grammar, &states, budget).map_err(over)?,
        }
        Ok(Self { states, useful: grammar.productions })
    }

    /// All states, in order.
    pub fn states(&self) -> impl Iterator<Item = (StateId, &State)> {
        self.states.iter()
    }

    /// The state with this id.
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id]
    }

    /// All the items of a state: its kernel, then those with the dot at their start, each part in order.
    pub fn closure(&self, id: StateId) -> Vec<Item> {
        let state = &self.states[id];
        let mut items = state.kernel.clone();
        for &(symbol, _) in &state.transitions {
            if let Symbol::Nonterminal(next) = symbol {
                items.extend(self.useful[next].iter().map(|&production| Item { production, dot: 0 }));
            }
        }
        items[state.kernel.len()..].order();
        items
    }

    /// The productions that take part in some sentence, in order. No state has an item of any other.
    pub fn useful_productions(&self) -> Vec<ProductionId> {
        let mut useful: Vec<ProductionId> = self.useful.values().flatten().copied().collect_vec();
        useful.order();
        useful
    }
}

fn set_lookaheads(bnf: &Bnf, states: &mut States, by_left_side: &IdVec<Nonterminal, TokenSet>) {
    for reduction in states.values_mut().flat_map(|state| &mut state.reductions) {
        reduction.lookahead.clone_from(&by_left_side[bnf.productions[reduction.production].left]);
    }
}
