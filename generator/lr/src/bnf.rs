//! A grammar in plain BNF, with yacc's precedence declarations.

use model::id::{IdVec, ids};
use model::lists::CollectVec;

ids! {
    /// A terminal of one [`Bnf`], numbered in the order they were added.
    pub struct Terminal;
    /// A nonterminal of one [`Bnf`], numbered in the order they were added.
    pub struct Nonterminal;
    /// A production of one [`Bnf`], numbered in the order they were added.
    pub struct ProductionId;
}

impl Terminal {
    /// `$end`, the end of the input.
    pub const END: Terminal = Terminal(0);
}

impl Nonterminal {
    /// `$accept`, the left side of [`ProductionId::ACCEPT`].
    pub const ACCEPT: Nonterminal = Nonterminal(0);
}

impl ProductionId {
    /// `$accept: start $end`, which every grammar has.
    pub const ACCEPT: ProductionId = ProductionId(0);
}

/// What a production is made of. Terminals sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// A token of the input.
    Terminal(Terminal),
    /// A symbol that productions define.
    Nonterminal(Nonterminal),
}

impl Symbol {
    pub(super) fn terminal(self) -> Option<Terminal> {
        if let Symbol::Terminal(terminal) = self { Some(terminal) } else { None }
    }
}

impl From<Terminal> for Symbol {
    fn from(terminal: Terminal) -> Self {
        Symbol::Terminal(terminal)
    }
}

impl From<Nonterminal> for Symbol {
    fn from(nonterminal: Nonterminal) -> Self {
        Symbol::Nonterminal(nonterminal)
    }
}

/// One alternative of a nonterminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Production {
    /// The nonterminal that it defines.
    pub left: Nonterminal,
    /// What that derives.
    pub right: Vec<Symbol>,
    /// The terminal whose precedence it has: its last, unless [`Bnf::set_production_precedence`] named one.
    pub precedence_of: Option<Terminal>,
}

/// How tightly a terminal binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precedence {
    /// A higher level binds tighter.
    pub level: u32,
    /// What settles a conflict within the level. With none, as for `%precedence`, the conflict stays.
    pub associativity: Option<Associativity>,
}

/// What to do when a production and the next terminal have the same level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Associativity {
    /// `%left`: reduce.
    Left,
    /// `%right`: shift.
    Right,
    /// `%nonassoc`: fail.
    Nonassociative,
}

/// A context-free grammar. Its methods panic on an id that it did not hand out.
#[derive(Clone, Debug)]
pub struct Bnf {
    pub(super) terminals: IdVec<Terminal, (String, Option<Precedence>)>,
    pub(super) nonterminals: IdVec<Nonterminal, String>,
    pub(super) productions: IdVec<ProductionId, Production>,
}

impl Bnf {
    /// A grammar with only `$end`, `$accept` and the production of `$accept`.
    pub fn new() -> Self {
        let right = vec![Nonterminal::ACCEPT.into(), Terminal::END.into()];
        Self {
            terminals: IdVec::of(("$end".to_owned(), None)),
            nonterminals: IdVec::of("$accept".to_owned()),
            productions: IdVec::of(Production { left: Nonterminal::ACCEPT, right, precedence_of: None }),
        }
    }

    /// A new terminal. The name is only for display.
    pub fn add_terminal(&mut self, name: impl Into<String>) -> Terminal {
        self.terminals.push((name.into(), None))
    }

    /// A new nonterminal. The name is only for display.
    pub fn add_nonterminal(&mut self, name: impl Into<String>) -> Nonterminal {
        self.nonterminals.push(name.into())
    }

    /// A new production. The left side of the first is the start symbol, unless [`Bnf::set_start`] names one.
    pub fn add_production(
        &mut self,
        left: Nonterminal,
        right: impl IntoIterator<Item = Symbol>,
    ) -> ProductionId {
        if self.productions[ProductionId::ACCEPT].right[0] == Nonterminal::ACCEPT.into() {
            self.set_start(left);
        }
        let right = right.into_iter().collect_vec();
        let precedence_of = right.iter().rev().find_map(|symbol| symbol.terminal());
        self.productions.push(Production { left, right, precedence_of })
    }

    /// Names the start symbol, as `%start` does.
    pub fn set_start(&mut self, start: Nonterminal) {
        self.productions[ProductionId::ACCEPT].right[0] = start.into();
    }

    /// Names several start symbols, as `%start a b` does. The input begins with the terminal that picks one.
    ///
    /// Each has a production of `$accept`. Call this once, and never beside [`Bnf::set_start`].
    pub fn set_starts(&mut self, starts: impl IntoIterator<Item = (Terminal, Nonterminal)>) {
        for (index, (pick, start)) in starts.into_iter().enumerate() {
            let right = vec![pick.into(), start.into(), Terminal::END.into()];
            let production = Production { left: Nonterminal::ACCEPT, right, precedence_of: None };
            match index {
                0 => self.productions[ProductionId::ACCEPT] = production,
                _ => _ = self.productions.push(production),
            }
        }
    }

    /// Declares a terminal's precedence, as `%left` and its kin do.
    pub fn set_precedence(&mut self, terminal: Terminal, precedence: Precedence) {
        self.terminals[terminal].1 = Some(precedence);
    }

    /// Gives a production the precedence of a terminal, as `%prec` does, or none.
    pub fn set_production_precedence(&mut self, production: ProductionId, terminal: Option<Terminal>) {
        self.productions[production].precedence_of = terminal;
    }

    /// All terminals, in order.
    pub fn terminals(&self) -> impl Iterator<Item = Terminal> + use<> {
        self.terminals.ids()
    }

    /// All nonterminals, in order.
    pub fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> + use<> {
        self.nonterminals.ids()
    }

    /// All productions, in order.
    pub fn productions(&self) -> impl Iterator<Item = (ProductionId, &Production)> {
        self.productions.iter()
    }

    /// The production with this id.
    pub fn production(&self, id: ProductionId) -> &Production {
        &self.productions[id]
    }

    /// The name that a symbol was added with.
    pub fn name(&self, symbol: impl Into<Symbol>) -> &str {
        match symbol.into() {
            Symbol::Terminal(terminal) => &self.terminals[terminal].0,
            Symbol::Nonterminal(nonterminal) => &self.nonterminals[nonterminal],
        }
    }

    /// The precedence declared for a terminal.
    pub fn precedence(&self, terminal: Terminal) -> Option<Precedence> {
        self.terminals[terminal].1
    }
}

impl Default for Bnf {
    fn default() -> Self {
        Self::new()
    }
}
