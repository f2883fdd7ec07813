//! The options that outlive reading. `start`, `file` and `nocase` are already part of the grammar.

use super::Encoding;
use super::written::Style;
use crate::rust::{Parameter, Path, Type};
use crate::source::Location;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub tree: bool,
    pub complete: bool,
    pub linear: bool,
    pub encoding: Encoding,
    pub ambiguity: Ambiguity,
    pub max_depth: Option<u32>,
    /// In bytes.
    pub max_stack: Option<u32>,
    /// The type that actions and guards see as `state`.
    pub state: Option<Type>,
    /// The type of the user's own tokens.
    pub tokens: Option<Type>,
    /// The type of the errors of fallible actions, if they are kept.
    pub error: Option<Type>,
    pub generics: Vec<Parameter>,
    /// The type whose methods stand in for the code of an ANTLR grammar.
    pub hooks: Option<Type>,
    /// The path by which generated code names this library, if not `::parsegen`.
    pub library: Option<Path>,
    pub allowances: Vec<Allowance>,
    pub doubts: Vec<Doubt>,
}

/// Where dialects differ after reading. The reader sets these, and the default is the notation's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policies {
    /// A mistake that still leaves a working parser, such as an empty token or an endless rule, is no error.
    pub tolerates_mistakes: bool,
    /// A token that nests may read an inner opener as plain text, if that lets it end.
    pub backtracks_from_nesting: bool,
    /// A lexer whose automaton is too large searches its loops at run time, instead of being refused.
    pub searches_large_lexers: bool,
    /// A leading byte-order mark is kept if any token can start with it, even by a wide class such as `[^,]`.
    pub reads_byte_order_mark: bool,
    /// A rule can say "any token" or "any token but", so a large set is shown by what it leaves out.
    pub has_token_wildcards: bool,
    /// All tokens are literals and ranges, and a text is cut into them in whichever way parses.
    pub has_no_lexer: bool,
    /// Each token is one character, and a tree has one leaf for each run of them in a node: [`TokenId::TEXT`].
    ///
    /// [`TokenId::TEXT`]: super::TokenId::TEXT
    pub joins_characters: bool,
    /// A repetition may be of something that can be empty. Unless it is written out, it then has no empty round.
    pub skips_empty_rounds: bool,
    /// The user can write no level and no mark such as `#[prefer]`, so no message suggests one.
    pub has_no_marks: bool,
    /// How rules are printed for the user.
    pub style: Style,
}

/// Something valid that the user may have meant otherwise. It is shown only as the likely cause of an error.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// Where such an error lies.
    pub scope: Location,
    /// A place, and how it was read.
    pub cause: Option<(Location, String)>,
    pub help: String,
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
