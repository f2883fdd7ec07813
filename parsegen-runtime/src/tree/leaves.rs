//! The whole input as tokens: those that the parser reads, and those that stand between them.

use alloc::vec::Vec;

use super::element::Tag;
use crate::error::Locator;
use crate::lexer::{Flaw, Lexer};
use crate::token::{END, INVALID, Kind, Token};
use crate::{Error, Span};

/// The longest input that a tree's offsets can hold.
const MAX_INPUT: usize = u32::MAX as usize;

/// A token that the parser reads. It ends where the next leaf or filler starts.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub tag: Tag,
    pub start: u32,
    /// How many fillers stand before it in the input.
    pub fillers: u32,
}

/// What the parser does not see: skipped text, and after recovery the error nodes and their tokens.
#[derive(Clone, Copy)]
pub(super) struct Filler {
    pub tag: Tag,
    pub start: u32,
}

/// A tokenized input, with no byte left out.
pub struct Leaves<'input> {
    pub(crate) text: &'input str,
    /// Ends with [`END`].
    pub(super) read: Vec<Leaf>,
    pub(super) fillers: Vec<Filler>,
    /// What a user's lexer said of each of its [`INVALID`] tokens, by the token's index.
    pub(super) complaints: Vec<(usize, Error)>,
    /// What is wrong with the last token, if it is [`INVALID`]. The others can only be unrecognized.
    pub(super) last_flaw: Flaw,
}

impl<'input> Leaves<'input> {
    /// Runs a generated lexer, which gives the kind and the end of the token at an offset.
    #[inline]
    pub fn scan(
        mut lexer: Lexer<'input>,
        mut token_at: impl FnMut(&mut Lexer<'input>, usize) -> (Kind, usize),
        is_skipped: impl Fn(Kind) -> bool,
    ) -> Self {
        let text = lexer.text();
        let mut leaves = Self::new(text, text.len() / 8);
        if leaves.is_too_long() {
            return leaves;
        }
        let mut at = lexer.start();
        leaves.push_gap(0, at);
        loop {
            let (kind, end) = token_at(&mut lexer, at);
            if kind == END {
                leaves.last_flaw = lexer.flaw(leaves.read.last().map_or(0, |leaf| leaf.start as usize));
                return leaves.finish(at);
            } else if is_skipped(kind) {
                leaves.fillers.push(Filler { tag: Tag::new(Tag::SKIPPED, kind.into()), start: at as u32 });
            } else {
                leaves.push(kind, at);
            }
            at = end;
        }
    }

    /// Takes the tokens of a user's lexer. Spans that overlap, or are no part of `text`, are cut to fit.
    pub fn collect(text: &'input str, tokens: impl Iterator<Item = Result<Token, Error>>) -> Self {
        let mut leaves = Self::new(text, 0);
        if leaves.is_too_long() {
            return leaves;
        }
        let mut at = 0;
        for token in tokens {
            let Token { kind, span } = token.unwrap_or_else(|error| {
                let span = error.span();
                leaves.complaints.push((leaves.read.len(), error));
                Token { kind: INVALID, span }
            });
            if kind == END {
                break;
            }
            let start = boundary(text, at, span.start);
            leaves.push_gap(at, start);
            leaves.push(kind, start);
            at = boundary(text, start, span.end);
        }
        leaves.finish(at)
    }

    pub(super) fn new(text: &'input str, expected: usize) -> Self {
        let expected = if text.len() > MAX_INPUT { 0 } else { expected };
        let (read, fillers) = (Vec::with_capacity(expected + 1), Vec::with_capacity(expected / 2));
        Self { text, read, fillers, complaints: Vec::new(), last_flaw: Flaw::Unrecognized }
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.text.len() > MAX_INPUT
    }

    #[inline]
    pub(super) fn push(&mut self, kind: Kind, start: usize) {
        let fillers = self.fillers.len() as u32;
        self.read.push(Leaf { tag: Tag::new(0, kind.into()), start: start as u32, fillers });
    }

    fn push_gap(&mut self, start: usize, end: usize) {
        if start < end {
            self.fillers.push(Filler { tag: Tag::GAP, start: start as u32 });
        }
    }

    fn finish(mut self, at: usize) -> Self {
        self.push_gap(at, self.text.len());
        self.push(END, self.text.len());
        self
    }

    /// The token at `index`, or the end of the input if there are not so many.
    pub(crate) fn token(&self, index: usize) -> Token {
        let leaf = self.read[index.min(self.read.len() - 1)];
        let end = match self.read.get(index + 1) {
            Some(next) if next.fillers > leaf.fillers => self.fillers[leaf.fillers as usize].start,
            Some(next) => next.start,
            None => leaf.start,
        };
        Token { kind: leaf.tag.kind(), span: Span { start: leaf.start as usize, end: end as usize } }
    }

    /// The text of the token at `index`.
    pub(crate) fn token_text(&self, index: usize) -> &'input str {
        &self.text[self.token(index).span.range()]
    }

    /// The error for the token at `index`, which is none of the `expected`.
    pub(crate) fn unexpected<'a>(
        &self,
        index: usize,
        locator: &mut Locator<'input>,
        expected: impl Iterator<Item = &'a str>,
    ) -> Error {
        if let Ok(found) = self.complaints.binary_search_by_key(&index, |&(index, _)| index) {
            return self.complaints[found].1.clone();
        }
        let flaw = if index + 2 == self.read.len() { self.last_flaw } else { Flaw::Unrecognized };
        locator.unexpected(self.token(index), flaw, expected)
    }

    /// The fillers between the token at `index` and the one before it.
    pub(super) fn fillers_before(&self, index: usize) -> &[Filler] {
        let first = index.checked_sub(1).map_or(0, |previous| self.read[previous].fillers);
        &self.fillers[first as usize..self.read[index].fillers as usize]
    }
}

/// The boundary of a character that is nearest to `wanted` without passing it, but at least `least`.
fn boundary(text: &str, least: usize, wanted: usize) -> usize {
    (least..=wanted.min(text.len())).rev().find(|&offset| text.is_char_boundary(offset)).unwrap_or(least)
}
