//! The numbers by which the states and rules of an LR table are shown, which are Bison's.

use parsegen_core::id::{Id, IdVec};
use parsegen_core::lr::{Action, Automaton, Item, ProductionId, StateId, Symbol, Table, Terminal};

use super::Plain;

pub struct Listing<'a> {
    pub plain: &'a Plain<'a>,
    pub automaton: &'a Automaton,
    pub table: &'a Table<'a>,
    /// The productions that some sentence uses, which are numbered before the rest.
    pub useful: Vec<ProductionId>,
    pub useless: Vec<ProductionId>,
    pub rule_numbers: IdVec<ProductionId, usize>,
    /// A state that precedence has cut off leaves no gap.
    pub state_numbers: IdVec<StateId, usize>,
}

impl<'a> Listing<'a> {
    pub fn new(plain: &'a Plain<'a>, automaton: &'a Automaton, table: &'a Table<'a>) -> Self {
        let useful = automaton.useful_productions();
        let all = plain.bnf.productions().map(|(id, _)| id);
        let useless = Vec::from_iter(all.filter(|id| useful.binary_search(id).is_err()));
        let rule_numbers = numbers(useful.len() + useless.len(), useful.iter().chain(&useless).copied());
        let state_numbers = numbers(automaton.states().count(), table.states());
        Self { plain, automaton, table, useful, useless, rule_numbers, state_numbers }
    }

    /// What an item has after its left side, with the lookahead if its dot is at the end.
    pub fn item(&self, state: StateId, item: Item) -> String {
        let right = self.plain.right(item.production, Some(item.dot));
        let lookahead = self.lookahead(state, item.production);
        if item.dot < self.plain.bnf.production(item.production).right.len() || lookahead.is_empty() {
            return right;
        }
        format!("{right}  [{}]", self.plain.names(lookahead, ", "))
    }

    /// The terminals on which `state` may still reduce by `production` once precedence is applied.
    pub fn lookahead(&self, state: StateId, production: ProductionId) -> Vec<Terminal> {
        let reductions = self.automaton.state(state).reductions();
        let Ok(index) = reductions.binary_search_by_key(&production, |reduction| reduction.production())
        else {
            return Vec::new();
        };
        let settled = self.table.resolutions(state).iter().filter(|settled| settled.production == production);
        let lost = settled.filter(|settled| !matches!(settled.action, Action::Reduce(_)));
        let lost = Vec::from_iter(lost.map(|settled| settled.terminal));
        reductions[index].lookahead().filter(|terminal| lost.binary_search(terminal).is_err()).collect()
    }

    /// The transitions of `state` that precedence has left.
    pub fn transitions(&self, state: StateId) -> impl Iterator<Item = (Symbol, StateId)> {
        self.automaton.state(state).transitions().iter().copied().filter(
            move |&(symbol, target)| match symbol {
                Symbol::Terminal(next) => self.table.action(state, next) == Action::Shift(target),
                Symbol::Nonterminal(_) => true,
            },
        )
    }

    /// Every reduction that `state` has, by terminal and then by production.
    pub fn reductions(&self, state: StateId) -> Vec<(Terminal, ProductionId)> {
        let productions =
            self.automaton.state(state).reductions().iter().map(|reduction| reduction.production());
        let pairs =
            |production| self.lookahead(state, production).into_iter().map(move |next| (next, production));
        let mut all = Vec::from_iter(productions.flat_map(pairs));
        all.sort_unstable();
        all
    }

    pub fn accepts(&self, state: StateId) -> bool {
        self.table.action(state, Terminal::END) == Action::Accept
    }
}

fn numbers<I: Id>(count: usize, in_order: impl Iterator<Item = I>) -> IdVec<I, usize> {
    let mut numbers = IdVec::from_iter(vec![0; count]);
    in_order.enumerate().for_each(|(number, id)| numbers[id] = number);
    numbers
}
