//! Reads a yacc or Bison grammar, without its code. Only the command does: the macro takes no `.y` file.
//!
//! `scan` cuts the file into lexemes, `parse` gives their `syntax`, and `build` looks up the names. Such a file
//! has no lexer, so `spellings` makes one that reads the names of the tokens.
//!
//! What the file means is its LR table, for which [`Declarations`] has the precedence. `marks` says as much of
//! that as it can in the notation's terms, for the passes that work from the top down.

mod build;
mod marks;
mod parse;
mod scan;
mod spellings;
mod syntax;
#[cfg(test)]
mod tests;
pub mod words;

use lr::{Method, Precedence};
use model::diagnostic::has_errors;
use model::dialect::Context;
use model::grammar::{Allowance, AlternativeId, Grammar, TokenId};
use model::id::IdVec;
use model::source::{Location, SourceId};

/// What a `.y` file declares about its LR table.
#[derive(Clone, Debug)]
pub struct Declarations {
    pub precedence: IdVec<TokenId, Option<Precedence>>,
    /// The token whose precedence each alternative has: that of its `%prec`, or else its last.
    pub precedence_of: IdVec<AlternativeId, Option<TokenId>>,
    pub table: TableOptions,
    /// The conflicts of the whole grammar.
    pub expected: Expectations,
    /// The conflicts in which each alternative could be reduced.
    pub expected_of: IdVec<AlternativeId, Expectations>,
}

/// From `%define lr.type` and `%define lr.keep-unreachable-state`.
#[derive(Clone, Copy, Debug)]
pub struct TableOptions {
    pub method: Method,
    /// IELR(1) is built as canonical LR(1), which has the same trees, but may repeat a conflict in more states.
    pub may_repeat_conflicts: bool,
    pub keeps_unreachable_states: bool,
}

impl Default for TableOptions {
    fn default() -> Self {
        Self { method: Method::Lalr, may_repeat_conflicts: false, keeps_unreachable_states: false }
    }
}

/// From `%expect` and `%expect-rr`, in this order. Once a file is read, either both are there or neither.
pub type Expectations = [Option<Expectation>; 2];

/// How many conflicts of one kind the author knows of.
#[derive(Clone, Copy, Debug)]
pub struct Expectation {
    pub count: usize,
    pub location: Location,
}

/// The token that stands for a mistake in a rule of recovery.
pub const ERROR: TokenId = TokenId(2);

pub fn is_yacc(path: &str) -> bool {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    matches!(extension.as_deref(), Some("y" | "yy" | "ypp" | "yxx" | "y++" | "yacc"))
}

/// Every alternative of the result is plain BNF, and they are numbered as Bison numbers its rules.
pub fn read(source: SourceId, mut context: Context) -> Option<(Grammar, Declarations)> {
    context.require_own_lexer("a yacc grammar");
    // Many of its tokens only name a precedence, and the lexer is not the author's.
    let allowances = ["unused-token", "shadowed-token"].map(|code| Allowance { code, scope: None });
    context.options.allowances.extend(allowances);
    let (text, diagnostics) = (context.sources.text(source)?, context.diagnostics);
    let file = scan::scan(text, source).and_then(|lexemes| parse::parse(&lexemes));
    let file = file.map_err(|mistake| diagnostics.push(*mistake)).ok()?;
    let (mut grammar, declarations) = build::build(&file, diagnostics);
    if !has_errors(diagnostics) {
        marks::add(&mut grammar, &declarations);
    }
    Some((grammar, declarations))
}
