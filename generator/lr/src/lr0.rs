//! The LR(0) item sets of a grammar, by closure and goto. Their reductions have no lookahead yet.

use model::budget::{Budget, OverBudget};
use model::grammar::TokenSet;
use model::hashed::HashMap;
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::ordered::Sort;

use super::sets::Useful;
use super::state::States;
use super::{Item, Nonterminal, ProductionId, Reduction, State, StateId, Symbol};

pub(super) fn states(grammar: &Useful, budget: &mut Budget) -> Result<States, OverBudget> {
    let start = grammar.start_items(Nonterminal::ACCEPT).collect_vec();
    let mut kernels: IdVec<StateId, Vec<Item>> = IdVec::of(start);
    let mut by_kernel: HashMap<Vec<Item>, StateId> = HashMap::new();
    let mut closure = Closure::new(grammar);
    // A symbol mostly leads where it led the last time, which saves hashing the kernel.
    let mut latest = vec![StateId::START; closure.advanced.len()];
    let mut states = States::default();
    while states.len() < kernels.len() {
        let kernel = kernels[StateId::new(states.len())].clone();
        budget.spend(closure.fill(&kernel))?;

        let mut transitions = Vec::with_capacity(closure.symbols.len());
        for symbol in closure.symbols.drain(..) {
            let slot = slot(grammar, symbol);
            let (next, target) = (&mut closure.advanced[slot], &mut latest[slot]);
            next.order();
            if kernels[*target] != *next {
                *target = *by_kernel.entry(next.clone()).or_insert_with(|| kernels.push(next.clone()));
            }
            next.clear();
            transitions.push((symbol, *target));
        }
        let reduce = |production| Reduction { production, lookahead: TokenSet::default() };
        states.push(State {
            kernel,
            transitions,
            reductions: closure.complete.drain(..).map(reduce).collect_vec(),
        });
    }
    Ok(states)
}

/// The items of one state, sorted by what comes after their dot. Its buffers serve every state in turn.
struct Closure<'a> {
    grammar: &'a Useful<'a>,
    /// The symbols after a dot, in order.
    symbols: Vec<Symbol>,
    /// At the [`slot`] of each of those, the items with their dot moved past it.
    advanced: Vec<Vec<Item>>,
    /// The productions with the dot at their end, in order.
    complete: Vec<ProductionId>,
}

impl<'a> Closure<'a> {
    fn new(grammar: &'a Useful<'a>) -> Self {
        let advanced = vec![Vec::new(); grammar.bnf.terminals.len() + grammar.productions.len()];
        Self { grammar, symbols: Vec::new(), advanced, complete: Vec::new() }
    }

    /// Closes `kernel`, and tells how many items that makes.
    fn fill(&mut self, kernel: &[Item]) -> usize {
        let (mut work, mut count) = (kernel.to_vec(), 0);
        while let Some(Item { production, dot }) = work.pop() {
            count += 1;
            let Some(&symbol) = self.grammar.right(production).get(dot) else {
                self.complete.push(production);
                continue;
            };
            let advanced = &mut self.advanced[slot(self.grammar, symbol)];
            if advanced.is_empty() {
                self.symbols.push(symbol);
                if let Symbol::Nonterminal(next) = symbol {
                    work.extend(self.grammar.start_items(next));
                }
            }
            advanced.push(Item { production, dot: dot + 1 });
        }
        self.symbols.order();
        self.complete.order();
        count
    }
}

/// Numbers all symbols in one range.
fn slot(grammar: &Useful, symbol: Symbol) -> usize {
    match symbol {
        Symbol::Terminal(terminal) => terminal.index(),
        Symbol::Nonterminal(nonterminal) => grammar.bnf.terminals.len() + nonterminal.index(),
    }
}
