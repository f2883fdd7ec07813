//! The tokens of a user's own lexer.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt::Display;

use super::Tokens;
use crate::error::{Expected, Locator};
use crate::lexer::{Flaw, Lexer};
use crate::text::Slice;
use crate::token::{INVALID, Kind, Token};
use crate::{Error, ErrorKind, Span};

/// How many tokens there are taken to be, if neither a text nor their iterator tells.
const UNKNOWN_LENGTH: usize = 1 << 22;

/// A token with the user's value of it, or the error of the user's lexer.
type Classified<T> = Result<(Token, T), Error>;

/// Gives each of a user's tokens its kind, drops those that have none, and locates the lexer's errors.
pub fn classify<'input, T, E: Display, S: Into<Span>>(
    text: impl Into<Slice<'input>>,
    tokens: impl IntoIterator<Item = (Result<T, E>, S)>,
    kind_of: impl Fn(&T) -> Option<Kind>,
) -> impl Iterator<Item = Result<(Token, T), Error>> {
    let mut locator = Locator::new(text);
    tokens.into_iter().filter_map(move |(token, span)| match (token, span.into()) {
        (Ok(payload), span) => kind_of(&payload).map(|kind| Ok((Token { kind, span }, payload))),
        (Err(error), span) => Some(Err(locator.error(ErrorKind::Lexical, span, alloc::format!("{error}")))),
    })
}

/// Asks the user's lexer for each token when it is needed, up to the end or the lexer's first error.
pub struct Supplied<'lexer, 'input, T> {
    text: Slice<'input>,
    /// There is none once it has ended.
    lexer: Option<Box<dyn Iterator<Item = Classified<T>> + 'lexer>>,
    length: usize,
    /// All that the lexer has given, since the replay needs them again.
    tokens: Vec<Token>,
    pulled: usize,
    /// The user's own values of the latest tokens, and how many earlier ones are gone.
    payloads: VecDeque<T>,
    taken: usize,
    complaint: Option<Error>,
}

impl<'lexer, 'input, T> Supplied<'lexer, 'input, T> {
    /// Before the first of the tokens that [`classify`] gives.
    pub fn new(
        text: impl Into<Slice<'input>>,
        lexer: impl Iterator<Item = Result<(Token, T), Error>> + 'lexer,
    ) -> Self {
        let text = text.into();
        let length = if text.is_empty() { lexer.size_hint().1.unwrap_or(UNKNOWN_LENGTH) } else { text.len() };
        let (tokens, payloads) = Default::default();
        Self {
            text,
            lexer: Some(Box::new(lexer)),
            length,
            tokens,
            pulled: 0,
            payloads,
            taken: 0,
            complaint: None,
        }
    }

    /// The user's value of the token with this index. Those before it are dropped.
    #[inline]
    pub(crate) fn take(&mut self, index: usize) -> Option<T> {
        self.payloads.drain(..index.checked_sub(self.taken)?);
        self.taken = index + 1;
        self.payloads.pop_front()
    }

    fn ask_lexer(&mut self) -> Token {
        let next = self.lexer.as_mut().and_then(Iterator::next);
        if let Some(Ok((token, payload))) = next {
            self.payloads.push_back(payload);
            return token;
        }
        self.lexer = None;
        match next {
            Some(Err(error)) => Token { kind: INVALID, span: self.complaint.insert(error).span() },
            _ => Token::end(self.text.len()),
        }
    }
}

impl<'input, T> Tokens<'input> for Supplied<'_, 'input, T> {
    #[inline]
    fn text(&self) -> Slice<'input> {
        self.text
    }

    #[inline]
    fn pull(&mut self) -> Token {
        if self.pulled == self.tokens.len() {
            let token = self.ask_lexer();
            self.tokens.push(token);
        }
        self.pulled += 1;
        self.tokens[self.pulled - 1]
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        let complaint = self.complaint.clone().filter(|it| token.kind == INVALID && it.span() == token.span);
        complaint.unwrap_or_else(|| locator.instead_of(expected, token, Flaw::Unrecognized, None))
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        None
    }

    fn length(&self) -> usize {
        self.length
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        self.pulled = 0;
        read(self)
    }
}
