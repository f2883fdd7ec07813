//! What the methods of a `hooks` type see and change, in place of the code of an ANTLR grammar.
//!
//! The module `hook` of a grammar has these types with its own kinds and modes filled in.
//!
//! The whole input is lexed first, and once. The parser then reads the tokens, and again if they had to be repaired.

mod hooked;
mod lexer;
mod output;
mod parser;
mod places;
mod prefix;
mod run;
mod scan;

pub use self::lexer::Lexer;
pub use self::parser::Parser;
use crate::token::Kind;
pub use crate::tree::Child;
use crate::{Span, Text};

/// What generated code uses.
pub(crate) mod private {
    pub use super::hooked::Hooked;
    pub use super::prefix::prefix;
    pub use super::run::{Plan, tree};
    pub use super::scan::leaves;
    pub use super::{Child, Lexer, Parser, Token};
    use super::{Kind, Text};

    /// The tokens and modes of one grammar, and what its lexer's table does not say.
    pub trait Names: 'static {
        /// The enum of its tokens.
        type Kind: Copy + 'static;
        /// The enum of its modes.
        type Mode: Copy + 'static;
        /// What it parses.
        type Text: Text + ?Sized;

        /// By their numbers. Twins have the same one.
        const KINDS: &'static [Self::Kind];
        /// By their numbers.
        const MODES: &'static [Self::Mode];
        /// The number of a token that the parser reads, and that of the skipped token of the same name.
        const TWINS: &'static [[Kind; 2]];
        /// Those of each lexer rule that has any.
        const EFFECTS: &'static [(u16, Effects)];
        /// For each hook its text, and the only rule whose decisions can see it, if that is so.
        const HOOKS: &'static [(&'static str, Option<u32>)];
        /// Whether the parser has hooks.
        const ARE_IN_PARSER: bool;

        /// The first number of `kind`.
        fn number(kind: Self::Kind) -> Kind;
        /// The number of `mode`.
        fn mode_number(mode: Self::Mode) -> usize;
    }

    /// Runs each hook of a grammar, by its number, on the user's value.
    pub trait Calls<G: Names> {
        /// Runs a predicate of the lexer.
        fn lexer_predicate(&self, hook: u32, lexer: &Lexer<'_, G>) -> bool;
        /// Runs an action of the lexer.
        fn lexer_action(&mut self, hook: u32, lexer: &mut Lexer<'_, G>);
        /// Runs the filter.
        fn filter(&mut self, lexer: &mut Lexer<'_, G>, token: Token<G::Kind>);
        /// Runs a hook of the parser, and tells whether it holds. An action always does.
        fn parser_hook(&mut self, hook: u32, parser: &mut Parser<'_, G>) -> bool;
        /// Gives the value the state that it had at the first call of this.
        fn rewind(&mut self);
    }

    /// What a match of a lexer rule does, apart from changing modes.
    #[derive(Clone, Copy, Debug)]
    pub struct Effects {
        /// The actions that run where it ends.
        pub actions: &'static [u32],
        /// Instead of those, the condition of the table that passes its actions.
        pub trace: Option<u16>,
        /// What its commands make of the text.
        pub fate: Option<Fate>,
        /// The channel that they name.
        pub channel: Option<u32>,
    }

    /// What becomes of the text that a lexer rule has matched.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Fate {
        /// It is a token.
        Emit,
        /// Only the tree holds it.
        Skip,
        /// It is the beginning of the next token.
        More,
    }
}

/// A token, as hooks see it. `K` is the grammar's `hook::Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<K> {
    /// Which token it is.
    pub kind: K,
    /// The part of the input that it stands for, which may be empty.
    pub span: Span,
    /// The parser reads only the tokens on channel 0.
    pub channel: u32,
    /// 0, or else the number of the text that a hook has given it.
    spelling: u32,
}

impl<K> Token<K> {
    /// A token for the parser to read.
    pub fn new(kind: K, span: impl Into<Span>) -> Self {
        Self { kind, span: span.into(), channel: 0, spelling: 0 }
    }

    /// Whether the parser passes over it.
    pub fn is_hidden(&self) -> bool {
        self.channel != 0
    }
}
