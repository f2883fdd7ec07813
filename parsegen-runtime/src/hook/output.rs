//! Makes the leaves of a lossless tree from the tokens that hooks let through, whatever those leave out.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::Token;
use super::places::Places;
use super::private::Names;
use crate::error::Locator;
use crate::leaves::{Leaves, Piece};
use crate::text::Slice;
use crate::token::{END, INVALID, Kind};
use crate::{ErrorKind, Span};

pub(super) struct Output<'input, G: Names> {
    pub leaves: Leaves<'input>,
    /// All of them, if the parser has hooks that may read them.
    pub tokens: Vec<Token<G::Kind>>,
    /// The index of each leaf to which a hook has given a text, and the number of that.
    pub spelled: Vec<(u32, u32)>,
    /// The latest that the parser will read.
    pub previous: Option<Token<G::Kind>>,
    pub has_ended: bool,
    /// Where the latest piece ends.
    end: usize,
    /// Matches that have not been emitted. They fill the holes between the tokens that are.
    fillers: VecDeque<(Kind, Span)>,
    locator: Locator<'input>,
}

impl<'input, G: Names> Output<'input, G> {
    pub fn new(text: Slice<'input>) -> Self {
        Self {
            leaves: Leaves::with_room(text),
            tokens: Vec::new(),
            spelled: Vec::new(),
            previous: None,
            has_ended: false,
            end: 0,
            fillers: VecDeque::new(),
            locator: Locator::new(text),
        }
    }

    /// Tells whether `token` has a place: after the others, and between characters. An empty one is moved after them.
    #[inline]
    pub fn push(&mut self, mut token: Token<G::Kind>, places: &Places<'_>) -> bool {
        let (Span { start, end }, kind) = (token.span, G::number(token.kind));
        if self.has_ended {
            return true;
        } else if kind == END {
            self.has_ended = true;
            self.spelled.push((self.leaves.read.len() as u32, token.spelling));
            return true;
        } else if start == end && start < self.end {
            token.span = Span { start: self.end, end: self.end };
        } else if start < self.end
            || end < start
            || ![start, end].iter().all(|&at| places.text.is_char_boundary(at))
        {
            return false;
        }
        if self.end < token.span.start {
            self.fill_until(token.span.start);
        }
        if token.channel == 0 {
            if token.spelling != 0 {
                self.note_spelling(token, places);
            }
            self.leaves.push(kind, self.end);
            self.previous = Some(token);
        } else if start < end {
            self.push_skipped(kind);
        }
        if G::ARE_IN_PARSER {
            self.tokens.push(token);
        }
        self.end = token.span.end;
        true
    }

    /// The text of an invalid token says what is wrong with it.
    fn note_spelling(&mut self, token: Token<G::Kind>, places: &Places<'_>) {
        let index = self.leaves.read.len();
        match places.spelling(token.spelling) {
            Some(message) if G::number(token.kind) == INVALID => {
                let error = self.locator.error(ErrorKind::Lexical, token.span, message.into());
                self.leaves.complaints.push((index, error));
            }
            _ => self.spelled.push((index as u32, token.spelling)),
        }
    }

    /// Keeps a match in the tree, as far as no token will cover it.
    #[inline]
    pub fn keep(&mut self, kind: Kind, span: Span) {
        if self.end < span.end {
            self.fillers.push_back((kind, span));
        }
    }

    /// Makes one invalid token of the rest of the input.
    pub fn abort(&mut self, kind: ErrorKind, span: Span, message: &str) {
        let length = self.leaves.text.len();
        self.fill_until(span.start.max(self.end));
        self.leaves.complaints.push((self.leaves.read.len(), self.locator.error(kind, span, message.into())));
        self.leaves.push(INVALID, self.end);
        if G::ARE_IN_PARSER {
            self.tokens.push(Token::new(G::KINDS[usize::from(INVALID)], self.end..length));
        }
        self.end = length;
    }

    pub fn finish(mut self) -> Self {
        let length = self.leaves.text.len();
        self.fill_until(length);
        Self { leaves: self.leaves.finish(length), ..self }
    }

    fn fill_until(&mut self, limit: usize) {
        while let Some(&(kind, span)) = self.fillers.front().filter(|(_, span)| span.start < limit) {
            let (start, end) = (span.start.max(self.end), span.end.min(limit));
            if start < end {
                self.leaves.push_gap(self.end, start);
                self.end = start;
                self.push_skipped(kind);
                self.end = end;
            }
            if span.end > limit {
                break;
            }
            self.fillers.pop_front();
        }
        self.leaves.push_gap(self.end, limit);
        self.end = limit;
    }

    fn push_skipped(&mut self, kind: Kind) {
        let kind = G::TWINS.iter().find(|twins| twins[0] == kind).map_or(kind, |twins| twins[1]);
        self.leaves.pieces.push(Piece::skipped(kind, self.end));
    }
}
