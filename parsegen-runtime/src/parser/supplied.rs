//! The input of a parser whose user brings the tokens.

use alloc::vec::Vec;
use core::fmt::Display;

use super::input::{Buffered, Input, Source};
use crate::error::Locator;
use crate::network::Network;
use crate::stepper::{GuardOutcome, replay};
use crate::token::{END, INVALID, Kind, Token};
use crate::{Error, ErrorKind, Span};

/// Gives each of a user's tokens its kind, drops those that have none, and locates the lexer's errors.
pub fn classify<T, E: Display, S: Into<Span>>(
    text: &str,
    tokens: impl IntoIterator<Item = (Result<T, E>, S)>,
    kind_of: impl Fn(&T) -> Option<Kind>,
) -> impl Iterator<Item = Result<(Token, T), Error>> {
    let mut locator = Locator::new(text);
    tokens.into_iter().filter_map(move |(token, span)| match (token, span.into()) {
        (Ok(payload), span) => kind_of(&payload).map(|kind| Ok((Token { kind, span }, payload))),
        (Err(error), span) => Some(Err(locator.error(ErrorKind::Lexical, span, alloc::format!("{error}")))),
    })
}

/// All the tokens up to the lexer's first error. They are kept, since the replay needs them again.
pub struct Supplied<'input, T> {
    text: &'input str,
    /// The last is the end of the input, or the lexer's error.
    tokens: Vec<Token>,
    payloads: Vec<Option<T>>,
    position: usize,
    complaint: Option<Error>,
}

impl<'input, T> Supplied<'input, T> {
    /// At the first of the tokens that [`classify`] gives.
    pub fn new(text: &'input str, classified: impl Iterator<Item = Result<(Token, T), Error>>) -> Self {
        let mut complaint = None;
        let valid = classified.map_while(|token| token.map_err(|error| complaint = Some(error)).ok());
        let (mut tokens, payloads): (Vec<_>, _) =
            valid.map(|(token, payload)| (token, Some(payload))).unzip();
        tokens.push(match &complaint {
            Some(error) => Token { kind: INVALID, span: error.span() },
            None => Token { kind: END, span: Span { start: text.len(), end: text.len() } },
        });
        Self { text, tokens, payloads, position: 0, complaint }
    }

    /// The user's token that was consumed last, for its action.
    #[inline]
    pub fn take(&mut self) -> Option<T> {
        self.payloads[self.position - 1].take()
    }
}

impl<'input, T> Input<'input> for Supplied<'input, T> {
    #[inline]
    fn text(&self) -> &'input str {
        self.text
    }

    #[inline]
    fn next_span(&mut self) -> Span {
        self.tokens[self.position].span
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        (self.tokens.get(self.position + distance).map_or(END, |token| token.kind), distance + 1)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        self.tokens.get(self.position + distance).or(self.tokens.last()).map(|token| token.span)
    }
}

impl<'input, T> Buffered<'input> for Supplied<'input, T> {
    #[inline]
    fn kind(&self) -> Kind {
        self.tokens[self.position].kind
    }

    #[inline]
    fn bump(&mut self) {
        self.position += 1;
    }
}

impl<'input, T> Source<'input> for Supplied<'input, T> {
    #[inline]
    fn start(&self) -> usize {
        self.tokens[self.position].span.start
    }

    #[inline]
    fn end(&self) -> usize {
        self.position.checked_sub(1).map_or(0, |last| self.tokens[last].span.end)
    }

    fn length(&self) -> usize {
        self.tokens.len()
    }

    fn is_at_end(&self) -> bool {
        self.kind() == END
    }

    fn replay(&mut self, network: Network<'_>, entry: usize, guards: &[GuardOutcome]) -> Error {
        let error = replay(network, entry, self.text, &mut self.tokens.iter().copied(), guards);
        let is_the_same =
            |complaint: &Error| error.kind() == complaint.kind() && error.span() == complaint.span();
        self.complaint.take().filter(is_the_same).unwrap_or(error)
    }
}
