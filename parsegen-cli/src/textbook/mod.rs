//! The grammar as written in plain BNF, and the textbook's parsers for it.
//!
//! Guards, `#[prefer]` and `#[greedy]` have no place here. Precedence settles conflicts, as it does in yacc.

pub mod conflicts;
mod expand;
mod levels;
pub mod listing;
pub mod ll1;
pub mod loops;
pub mod shift_reduce;

use parsegen_core::grammar::{AlternativeId, RuleId, TokenId};
use parsegen_core::id::IdVec;
use parsegen_core::lr::{self, Automaton, Bnf, Method, Nonterminal, ProductionId, Table, Terminal};

use self::levels::Levels;
use crate::failure::{Failure, Outcome};
use crate::layout::joined;
use crate::progress;
use crate::subject::Subject;

/// The most steps that an LR automaton may take to build.
const LR_STEPS: usize = 30_000_000;

pub struct Plain<'a> {
    pub subject: &'a Subject,
    pub bnf: Bnf,
    /// There is none for a token that no rule mentions.
    terminals: IdVec<TokenId, Option<Terminal>>,
    pub nonterminals: IdVec<RuleId, Nonterminal>,
    /// There is none for the productions of `$accept` and of helpers.
    origins: IdVec<ProductionId, Option<AlternativeId>>,
}

/// How a repetition is written out: LR parsers take more grammars the first way, and LL parsers need the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    LeftRecursive,
    RightRecursive,
}

/// LALR(1), unless a `.y` file asks for more.
pub fn default_method(subject: &Subject) -> Method {
    subject.yacc.as_ref().map_or(Method::Lalr, |yacc| yacc.table.method)
}

impl Plain<'_> {
    pub fn automaton(&self, method: Method) -> Outcome<Automaton> {
        self.try_automaton(method).map_err(|error| Failure::Refused(error.to_string()))
    }

    pub fn try_automaton(&self, method: Method) -> Result<Automaton, lr::Error> {
        progress::during("building the LR automaton", || Automaton::new(&self.bnf, method, LR_STEPS))
    }

    /// With the grammar's precedence applied.
    pub fn table<'t>(&self, automaton: &'t Automaton) -> Table<'t> {
        if let Some(yacc) = &self.subject.yacc {
            let table = Table::new(&self.bnf, automaton);
            return if yacc.table.keeps_unreachable_states { table.with_unreachable_states() } else { table };
        }
        let levels = Levels::new(self);
        Table::grouped_by(&self.bnf, automaton, |state, production, next| {
            levels.grouping(state, production, next)
        })
    }

    pub fn terminal(&self, token: TokenId) -> Option<Terminal> {
        self.terminals[token]
    }

    /// The tokens that have a terminal, each with it.
    pub fn tokens(&self) -> impl Iterator<Item = (TokenId, Terminal)> {
        self.terminals.iter().filter_map(|(token, terminal)| Some((token, (*terminal)?)))
    }

    pub fn rule_of(&self, production: ProductionId) -> Option<RuleId> {
        self.origins[production].map(|alternative| self.subject.grammar.alternatives[alternative].rule)
    }

    /// `expr ::= expr "+" term`.
    pub fn production(&self, id: ProductionId) -> String {
        let sign = self.subject.grammar.policies.style.sign;
        format!("{} {sign} {}", self.bnf.name(self.bnf.production(id).left), self.right(id, None))
    }

    /// The right side of a production, with a dot before the symbol of this index.
    pub fn right(&self, id: ProductionId, dot: Option<usize>) -> String {
        let mut words =
            Vec::from_iter(self.bnf.production(id).right.iter().map(|&symbol| self.bnf.name(symbol)));
        dot.into_iter().for_each(|dot| words.insert(dot, "•"));
        if self.bnf.production(id).right.is_empty() {
            words.insert(0, "ε");
        }
        words.join(" ")
    }

    pub fn names(&self, terminals: impl IntoIterator<Item = Terminal>, separator: &str) -> String {
        joined(terminals.into_iter().map(|terminal| self.bnf.name(terminal)), separator)
    }
}
