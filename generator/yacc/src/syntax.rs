//! A `.y` file as written, without its code and the directives that only concern code.

use lr::Associativity;
use model::source::Location;

use super::{Expectations, TableOptions};

#[derive(Default)]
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
    /// Whether a production without `%prec` has no precedence, instead of that of its last token.
    pub needs_prec: bool,
    pub is_glr: bool,
    pub table: TableOptions,
    pub expected: Expectations,
}

/// An identifier, or a literal with its quotes.
#[derive(Clone, Default)]
pub struct Name {
    pub text: String,
    pub location: Location,
    pub docs: Vec<String>,
}

#[derive(Default)]
pub struct Production {
    pub left: Name,
    pub right: Vec<Name>,
    pub location: Location,
    /// From `%prec`.
    pub precedence_of: Option<Name>,
    pub expected: Expectations,
}

impl Name {
    pub fn is_literal(&self) -> bool {
        self.text.starts_with(['\'', '"'])
    }

    pub fn is_mid_rule(&self) -> bool {
        self.text.starts_with('$')
    }
}
