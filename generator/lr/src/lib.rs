//! LR automata and their tables: LR(0), SLR(1), LALR(1) and canonical LR(1).
//!
//! Describe a grammar as a [`Bnf`], build its [`Automaton`] by some [`Method`], and read actions and
//! conflicts from its [`Table`].
//!
//! States and conflicts are counted as GNU Bison 3.8 counts them. The end of the input is shifted like any
//! terminal, which makes one state more than a textbook has, and useless productions take no part.
//!
//! ```
//! use parsegen_core::lr::{Associativity, Automaton, Bnf, Method, Precedence, Table};
//!
//! let mut bnf = Bnf::new();
//! let (minus, n) = (bnf.add_terminal("-"), bnf.add_terminal("n"));
//! let e = bnf.add_nonterminal("e");
//! bnf.add_production(e, [e.into(), minus.into(), e.into()]);
//! bnf.add_production(e, [n.into()]);
//!
//! let automaton = Automaton::new(&bnf, Method::Lalr, usize::MAX)?;
//! assert_eq!(Table::new(&bnf, &automaton).summary().to_string(), "6 states, 1 shift/reduce, 0 reduce/reduce");
//!
//! bnf.set_precedence(minus, Precedence { level: 1, associativity: Some(Associativity::Left) });
//! assert_eq!(Table::new(&bnf, &automaton).conflicts().count(), 0);
//! # Ok::<(), parsegen_core::lr::Error>(())
//! ```

mod automaton;
mod bnf;
mod canonical;
mod lalr;
mod lr0;
mod sets;
mod state;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "explain")]
mod textbook;

use std::fmt;

pub use automaton::{Automaton, Method};
pub use bnf::{Associativity, Bnf, Nonterminal, Precedence, Production, ProductionId, Symbol, Terminal};
pub use state::{Item, Reduction, State, StateId};
pub use table::{Action, Conflict, Resolution, Summary, Table};

#[cfg(feature = "explain")]
#[doc(hidden)]
pub use textbook::Sets;

/// Why no automaton was built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The start symbol derives no sentence.
    EmptyLanguage,
    /// The automaton takes more steps to build than were allowed.
    OverBudget,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Error::EmptyLanguage => "the start symbol derives no sentence",
            Error::OverBudget => "the LR automaton is too large to build",
        })
    }
}

impl std::error::Error for Error {}
