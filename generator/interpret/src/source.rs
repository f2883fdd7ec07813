//! The runtime's source of tokens for any grammar, chosen at run time where generated code names a type.

use parsegen_runtime::__private::error::{Expected, Locator};
use parsegen_runtime::__private::lexer::{Flaw, Lexer, Table};
use parsegen_runtime::__private::predict::{Goal, Network, Pool};
use parsegen_runtime::__private::{
    Guided, Indented, Kind, Lexed, Lexing, Slice, Spelled, TableScan, Token, Tokens,
};
use parsegen_runtime::Error;

pub enum Source<'input> {
    Lexed(Lexed<'input, TableScan>),
    Guided(Guided<'input, TableScan>),
    Indented(Indented<Lexed<'input, TableScan>>),
    Both(Indented<Guided<'input, TableScan>>),
    Spelled(Spelled<'input>),
}

macro_rules! any {
    ($value:expr, $source:ident => $body:expr) => {
        match $value {
            Source::Lexed($source) => $body,
            Source::Guided($source) => $body,
            Source::Indented($source) => $body,
            Source::Both($source) => $body,
            Source::Spelled($source) => $body,
        }
    };
}

impl<'input> Source<'input> {
    /// Tokens that depend on their place need a `guide`: the network, and the index of the start rule in it. With a
    /// `goal` they are searched for.
    pub fn new(
        table: &'input Table<'input>,
        text: Slice<'input>,
        guide: Option<(Network<'input>, usize, &'input Pool)>,
        goal: Option<Goal>,
    ) -> Self {
        if let Some((guide, goal)) = guide.zip(goal) {
            return Self::Spelled(Spelled::new(table, text, guide, goal));
        }
        match (guide, table.has_lines()) {
            (None, false) => Self::Lexed(Lexed::new(table, text)),
            (None, true) => Self::Indented(Indented::new(Lexed::new(table, text))),
            (Some(guide), false) => Self::Guided(Guided::new(table, text, guide)),
            (Some(guide), true) => Self::Both(Indented::new(Guided::new(table, text, guide))),
        }
    }
}

impl<'input> Tokens<'input> for Source<'input> {
    fn text(&self) -> Slice<'input> {
        any!(self, source => source.text())
    }

    fn pull(&mut self) -> Token {
        any!(self, source => source.pull())
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        any!(self, source => source.unexpected(token, expected, locator))
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        any!(self, source => source.built_in_lexer())
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        any!(self, source => source.again(read))
    }
}

impl<'input> Lexing<'input> for Source<'input> {
    fn lexer(&self) -> &Lexer<'input> {
        any!(self, source => source.lexer())
    }

    fn token(&mut self, at: usize) -> (Kind, usize) {
        any!(self, source => source.token(at))
    }

    fn first_error(&self) -> Option<&Error> {
        any!(self, source => source.first_error())
    }

    fn blame(&self, token: Token) -> (Token, Flaw) {
        any!(self, source => source.blame(token))
    }
}
