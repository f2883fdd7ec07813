//! The LL(1) table: for each nonterminal and next terminal, the productions that could be meant.

use std::collections::BTreeMap;

use parsegen_core::id::IdVec;
use parsegen_core::lr::{Bnf, Nonterminal, ProductionId, Sets, Terminal};

pub struct Ll1(pub IdVec<Nonterminal, BTreeMap<Terminal, Vec<ProductionId>>>);

impl Ll1 {
    pub fn new(bnf: &Bnf, sets: &Sets) -> Self {
        let row = |left| {
            let mut cells: BTreeMap<Terminal, Vec<ProductionId>> = BTreeMap::new();
            for &production in sets.productions(left) {
                sets.next(production, 0)
                    .into_iter()
                    .for_each(|next| cells.entry(next).or_default().push(production));
            }
            cells
        };
        Self(bnf.nonterminals().map(row).collect())
    }

    pub fn cell(&self, left: Nonterminal, next: Terminal) -> &[ProductionId] {
        self.0[left].get(&next).map_or(&[], Vec::as_slice)
    }

    /// How many cells have several productions.
    pub fn conflicts(&self) -> usize {
        self.0.values().flat_map(BTreeMap::values).filter(|cell| cell.len() > 1).count()
    }
}
