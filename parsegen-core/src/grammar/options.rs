//! The options that outlive reading. `start`, `file` and `nocase` are already part of the grammar.

use crate::source::{Code, Location};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub tree: bool,
    pub linear: bool,
    pub ambiguity: Ambiguity,
    pub max_depth: Option<u32>,
    /// The type that actions and guards see as `state`.
    pub state: Option<Code>,
    /// The type of the user's own tokens.
    pub tokens: Option<Code>,
    /// The path by which generated code names this library, if not `::parsegen`.
    pub library: Option<Code>,
    pub allowances: Vec<Allowance>,
    /// Whether the grammar is ANTLR's, so that what ANTLR accepts must not be an error.
    pub is_antlr: bool,
}

/// A warning that the user does not want.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub code: &'static str,
    /// The declaration it is limited to.
    pub scope: Option<Location>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ambiguity {
    /// An ambiguity that no mark settles is an error.
    #[default]
    Deny,
    /// The first alternative wins, and a loop goes on.
    First,
}
