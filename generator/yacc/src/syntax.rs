//! A `.y` file as written, without its code and the directives that only concern code.

use lr::{Associativity, Method};
use model::source::Location;

use super::{Expectations, TableOptions};

pub struct File {
    /// Of the first `%%`.
    pub location: Location,
    /// Each symbol where it is first known to be a token, which is the order that Bison numbers them in.
    pub tokens: Vec<Name>,
    /// From `%token NAME "alias"`.
    pub aliases: Vec<(Name, Name)>,
    /// The token that has the number 0, and so is the end of the input.
    pub end: Option<Name>,
    /// The left sides and the mid-rule actions, in order.
    pub nonterminals: Vec<Name>,
    /// Loosest first.
    pub levels: Vec<(Option<Associativity>, Vec<Name>)>,
    pub starts: Vec<Name>,
    /// The empty production of a mid-rule action stands before the one that it interrupts.
    pub productions: Vec<Production>,
    /// Whether a production without `%prec` takes the precedence of its last token.
    pub has_default_precedence: bool,
    pub is_glr: bool,
    pub table: TableOptions,
    pub expected: Expectations,
}

/// An identifier, or a literal with its quotes.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub location: Location,
    pub docs: Vec<String>,
}

pub struct Production {
    pub left: Name,
    pub right: Vec<Name>,
    pub location: Location,
    /// From `%prec`.
    pub precedence_of: Option<Name>,
    pub expected: Expectations,
}

impl File {
    pub fn new(location: Location) -> Self {
        Self {
            location,
            tokens: Vec::new(),
            aliases: Vec::new(),
            end: None,
            nonterminals: Vec::new(),
            levels: Vec::new(),
            starts: Vec::new(),
            productions: Vec::new(),
            has_default_precedence: true,
            is_glr: false,
            table: TableOptions {
                method: Method::Lalr,
                may_repeat_conflicts: false,
                keeps_unreachable_states: false,
            },
            expected: [None; 2],
        }
    }
}

impl Name {
    pub fn is_literal(&self) -> bool {
        self.text.starts_with(['\'', '"'])
    }

    pub fn is_mid_rule(&self) -> bool {
        self.text.starts_with('$')
    }
}
