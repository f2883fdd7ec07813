//! The whole input as tokens: those that the parser reads, and those that stand between them.

mod tag;

use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::tag::Tag;
use crate::error::{Expected, Locator};
use crate::growth::{self, FIRST_ROOM};
use crate::lexer::{Flaw, Lexer, Table};
use crate::source::Lexing;
use crate::text::Slice;
use crate::token::{END, INVALID, Kind, Token};
use crate::{Error, Span};

/// The longest input that a tree's offsets can hold.
const MAX_INPUT: usize = u32::MAX as usize;

/// A token, skipped or not, or after recovery the start of an error node. It ends where the next piece starts.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub tag: Tag,
    pub start: u32,
}

impl Piece {
    #[inline]
    pub fn skipped(kind: Kind, start: usize) -> Self {
        Self { tag: Tag::new(Tag::SKIPPED, kind.into()), start: start as u32 }
    }
}

/// A token that the parser reads.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub kind: Kind,
    /// Its index among the pieces.
    pub piece: u32,
}

/// A tokenized input, with no byte left out.
pub struct Leaves<'input> {
    pub(crate) text: Slice<'input>,
    /// Ends with an empty gap at the end of the text.
    pub(crate) pieces: Vec<Piece>,
    /// Ends with [`END`], whose piece is that gap.
    pub(crate) read: Vec<Leaf>,
    /// What a user's lexer said of each of its [`INVALID`] tokens, by the token's index.
    pub(crate) complaints: Vec<(usize, Error)>,
    /// See [`Lexing::first_error`].
    pub(crate) first_error: Option<Error>,
    /// What is wrong with the last token, if it is [`INVALID`]. The others can only be unrecognized.
    pub(crate) last_flaw: Flaw,
    /// The lexer's table, unless the user brought the tokens.
    pub(crate) table: Option<&'input Table<'input>>,
}

impl<'input> Leaves<'input> {
    /// Reads all the tokens of the built-in lexer.
    #[inline]
    pub fn scan(mut tokens: impl Lexing<'input>, is_skipped: impl Fn(Kind) -> bool) -> Self {
        let lexer = tokens.lexer();
        let text = lexer.text();
        let mut leaves = Self::with_room(text);
        if !Self::can_hold(text) {
            return leaves;
        }
        (leaves.table, leaves.first_error) = (Some(lexer.table()), tokens.first_error().cloned());
        let mut at = lexer.start();
        leaves.push_gap(0, at);
        loop {
            let (kind, end) = tokens.token(at);
            if kind == END {
                leaves.last_flaw =
                    tokens.lexer().flaw(leaves.read.last().map_or(0, |leaf| leaves.start(leaf.piece)));
                return leaves.finish(at);
            } else if is_skipped(kind) {
                leaves.push_piece(Piece::skipped(kind, at));
            } else {
                leaves.push(kind, at);
            }
            at = end;
        }
    }

    /// Takes the tokens of a user's lexer. Spans that overlap, or are no part of `text`, are cut to fit.
    pub fn collect(
        text: impl Into<Slice<'input>>,
        tokens: impl Iterator<Item = Result<Token, Error>>,
    ) -> Self {
        let text = text.into();
        let mut leaves = Self::new(text, 0);
        if !Self::can_hold(text) {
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

    /// None yet, with room for those of a short `text`.
    pub(crate) fn with_room(text: Slice<'input>) -> Self {
        Self::new(text, (text.len() / 2).min(FIRST_ROOM))
    }

    pub(crate) fn new(text: Slice<'input>, expected: usize) -> Self {
        let (pieces, read) = (Vec::with_capacity(2 * expected + 2), Vec::with_capacity(expected + 1));
        Self {
            text,
            pieces,
            read,
            complaints: Vec::new(),
            first_error: None,
            last_flaw: Flaw::Unrecognized,
            table: None,
        }
    }

    #[inline]
    pub(crate) fn has_lines(&self) -> bool {
        self.table.is_some_and(Table::has_lines)
    }

    pub(crate) fn can_hold(text: Slice<'_>) -> bool {
        text.len() <= MAX_INPUT
    }

    #[inline]
    pub(crate) fn push(&mut self, kind: Kind, start: usize) {
        self.push_read(Piece { tag: Tag::new(0, kind.into()), start: start as u32 });
    }

    #[inline]
    pub(crate) fn push_read(&mut self, piece: Piece) {
        let leaf = Leaf { kind: piece.tag.kind(), piece: self.pieces.len() as u32 };
        growth::push(&mut self.read, leaf, piece.start, self.text.len());
        self.push_piece(piece);
    }

    #[inline]
    fn push_piece(&mut self, piece: Piece) {
        growth::push(&mut self.pieces, piece, piece.start, self.text.len());
    }

    pub(crate) fn push_gap(&mut self, start: usize, end: usize) {
        if start < end {
            self.pieces.push(Piece { tag: Tag::GAP, start: start as u32 });
        }
    }

    pub(crate) fn finish(mut self, at: usize) -> Self {
        self.push_gap(at, self.text.len());
        self.push_read(Piece { tag: Tag::GAP, start: self.text.len() as u32 });
        self
    }

    /// The token at `index`, or the end of the input if there are not so many.
    pub(crate) fn token(&self, index: usize) -> Token {
        let Leaf { kind, piece } = self.read[index.min(self.read.len() - 1)];
        Token { kind, span: Span { start: self.start(piece), end: self.start(piece + 1) } }
    }

    fn start(&self, piece: u32) -> usize {
        self.pieces.get(piece as usize).map_or(self.text.len(), |piece| piece.start as usize)
    }

    /// Where the lexer met an unfinished token. It is read again, since a generated scanner takes no such note.
    pub(crate) fn unfinished(&self) -> Option<usize> {
        let mut lexer = Lexer::new(self.table?, self.text);
        let mut at = lexer.start();
        while at < self.text.len() {
            (_, at) = lexer.token(at);
        }
        lexer.state().unfinished()
    }

    /// The error for the token at `index`, which is none of the `expected`.
    pub(crate) fn unexpected(
        &self,
        index: usize,
        locator: &mut Locator<'_>,
        expected: &Expected,
        unfinished: Option<usize>,
    ) -> Error {
        if let Ok(found) = self.complaints.binary_search_by_key(&index, |&(index, _)| index) {
            return self.complaints[found].1.clone();
        }
        let flaw = if index + 2 == self.read.len() { self.last_flaw } else { Flaw::Unrecognized };
        locator.instead_of(expected, self.token(index), flaw, unfinished)
    }

    /// Whether the token at `index` is made up, or follows a repair.
    pub(crate) fn is_repaired_before(&self, index: usize) -> bool {
        let gap = self.gap_before(index);
        self.pieces[gap.start.saturating_sub(1)..=gap.end]
            .iter()
            .any(|it| it.tag.has(Tag::MISSING | Tag::ERROR))
    }

    /// The same with only the first so many `tokens` to read.
    pub(crate) fn beginning(&self, tokens: usize) -> Self {
        let (end, mut leaves) = (self.gap_before(tokens).start, Self::new(self.text, 0));
        leaves.pieces.extend(&self.pieces[..end]);
        leaves.read.extend(&self.read[..tokens]);
        leaves.finish(self.pieces[end].start as usize)
    }

    /// The pieces between the token at `index` and the one before it.
    pub(crate) fn gap_before(&self, index: usize) -> Range<usize> {
        let first = index.checked_sub(1).map_or(0, |previous| self.read[previous].piece + 1);
        first as usize..self.read[index].piece as usize
    }
}

/// The boundary of a character that is nearest to `wanted` without passing it, but at least `least`.
pub(crate) fn boundary(text: Slice<'_>, least: usize, wanted: usize) -> usize {
    (least..=wanted.min(text.len())).rev().find(|&offset| text.is_char_boundary(offset)).unwrap_or(least)
}
