//! What is known of a grammar before any state is built: useful productions, and nullable, FIRST and FOLLOW.

use model::grammar::{TokenId, TokenSet, propagate};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;

use super::{Bnf, Item, Nonterminal, ProductionId, Symbol, Terminal};

impl Terminal {
    /// Sets of terminals are the bit sets that the other passes use for tokens.
    pub(super) fn bit(self) -> TokenId {
        TokenId(self.0)
    }
}

pub(super) fn terminals(set: &TokenSet) -> impl Iterator<Item = Terminal> {
    set.iter().map(|bit| Terminal(bit.0))
}

/// A grammar without the productions that no sentence uses.
pub(super) struct Useful<'a> {
    pub bnf: &'a Bnf,
    pub productions: IdVec<Nonterminal, Vec<ProductionId>>,
    pub nullable: IdVec<Nonterminal, bool>,
    pub first: IdVec<Nonterminal, TokenSet>,
}

impl<'a> Useful<'a> {
    pub fn new(bnf: &'a Bnf) -> Self {
        let mut productions = bnf.nonterminals.map(|_| Vec::new());
        let mut mentions: Graph<Nonterminal> = bnf.nonterminals.map(|_| Vec::new());
        let productive = deriving(bnf, true);
        for (id, production) in bnf.productions() {
            if nonterminals(&production.right).all(|part| productive[part]) {
                productions[production.left].push(id);
                mentions[production.left].extend(nonterminals(&production.right));
            }
        }
        let reached = graph::reachable(&mentions, [Nonterminal::ACCEPT]);
        for left in bnf.nonterminals().filter(|&left| !reached[left]) {
            productions[left].clear();
        }
        let useful = Self { bnf, productions, nullable: deriving(bnf, false), first: IdVec::default() };
        Self { first: useful.find_first(), ..useful }
    }

    pub fn start_items(&self, left: Nonterminal) -> impl Iterator<Item = Item> {
        self.productions[left].iter().map(|&production| Item { production, dot: 0 })
    }

    pub fn right(&self, production: ProductionId) -> &'a [Symbol] {
        &self.bnf.productions[production].right
    }

    pub fn is_nullable(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Nonterminal(nonterminal) if self.nullable[nonterminal])
    }

    fn find_first(&self) -> IdVec<Nonterminal, TokenSet> {
        let mut first = self.productions.map(|_| TokenSet::default());
        let mut starts_with = self.productions.map(|_| Vec::new());
        for (left, right) in self.all() {
            for &symbol in right {
                match symbol {
                    Symbol::Terminal(terminal) => first[left].insert(terminal.bit()),
                    Symbol::Nonterminal(inner) => starts_with[left].push(inner),
                }
                if !self.is_nullable(symbol) {
                    break;
                }
            }
        }
        propagate(&starts_with, &mut first);
        first
    }

    /// Adds to `set` what `symbols` can start with, and tells whether they can all vanish.
    pub fn add_first(&self, symbols: &[Symbol], set: &mut TokenSet) -> bool {
        symbols.iter().all(|&symbol| {
            match symbol {
                Symbol::Terminal(terminal) => set.insert(terminal.bit()),
                Symbol::Nonterminal(nonterminal) => _ = set.add(&self.first[nonterminal]),
            }
            self.is_nullable(symbol)
        })
    }

    pub fn follow(&self) -> IdVec<Nonterminal, TokenSet> {
        let mut follow = self.productions.map(|_| TokenSet::default());
        let mut ends = self.productions.map(|_| Vec::new());
        for (left, mut right) in self.all() {
            while let [symbol, rest @ ..] = right {
                if let Symbol::Nonterminal(inner) = *symbol
                    && self.add_first(rest, &mut follow[inner])
                {
                    ends[inner].push(left);
                }
                right = rest;
            }
        }
        propagate(&ends, &mut follow);
        follow
    }

    fn all(&self) -> impl Iterator<Item = (Nonterminal, &'a [Symbol])> {
        self.productions.iter().flat_map(move |(left, ids)| ids.iter().map(move |&id| (left, self.right(id))))
    }
}

fn nonterminals(symbols: &[Symbol]) -> impl Iterator<Item = Nonterminal> {
    symbols.iter().filter_map(|&symbol| match symbol {
        Symbol::Terminal(_) => None,
        Symbol::Nonterminal(nonterminal) => Some(nonterminal),
    })
}

/// Which nonterminals derive a string of terminals or, without `allows_terminals`, the empty string.
fn deriving(bnf: &Bnf, allows_terminals: bool) -> IdVec<Nonterminal, bool> {
    let mut missing = bnf.productions.map(|production| match allows_terminals {
        true => nonterminals(&production.right).count(),
        false => production.right.len(),
    });
    let mut users = bnf.nonterminals.map(|_| Vec::new());
    for (id, production) in bnf.productions() {
        for part in nonterminals(&production.right) {
            users[part].push(id);
        }
    }
    let mut derives = bnf.nonterminals.map(|_| false);
    let mut complete: Vec<ProductionId> = missing.ids().filter(|&id| missing[id] == 0).collect_vec();
    while let Some(id) = complete.pop() {
        let left = bnf.productions[id].left;
        derives[left] = true;
        for user in std::mem::take(&mut users[left]) {
            missing[user] -= 1;
            if missing[user] == 0 {
                complete.push(user);
            }
        }
    }
    derives
}
