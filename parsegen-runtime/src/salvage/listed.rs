//! The input of a parser that reads a [`List`].

use super::damage::{End, Place, Stretch};
use super::list::{List, Row};
use crate::error::{Expected, Locator};
use crate::lexer::{Flaw, Lexer};
use crate::parser::{Buffered, Cursor, Input, Source, span};
use crate::source::{Scan, Tokens};
use crate::text::Slice;
use crate::token::{END, Kind, Token};
use crate::{Error, Span};

/// A position in a list.
pub struct Listed<'a, 'input, T = ()> {
    list: &'a mut List<'input, T>,
    position: usize,
    next: Kind,
}

impl<'a, 'input, T> Listed<'a, 'input, T> {
    #[inline]
    pub(super) fn new(list: &'a mut List<'input, T>) -> Self {
        Self { next: list.row.kind(0), list, position: 0 }
    }

    /// Moves past the next token.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_stretch(&mut self) -> Stretch {
        let is_made_up = self.list.row.is_made_up(self.position);
        Stretch { span: self.take_span(), is_whole: !is_made_up, is_made_up }
    }

    /// The tokens of a match.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stretch(&mut self, start: Place, end: End) -> Stretch {
        let (is_whole, is_made_up) = match self.list.row.is_repaired() {
            true => self.judge(start.position, end.position),
            false => (true, false),
        };
        Stretch { span: span(start.start, end.offset), is_whole, is_made_up }
    }

    #[cold]
    fn judge(&mut self, start: usize, end: usize) -> (bool, bool) {
        self.list.row.note_match(start..end);
        let (made_up, has_gap) = self.list.row.repairs_in(start..end);
        (made_up == 0 && !has_gap, made_up > 0 && made_up == end - start)
    }

    /// The user's token that was consumed last, for its action.
    #[inline]
    pub fn take(&mut self) -> Option<T> {
        self.list.payloads.get_mut(self.position - 1)?.take()
    }
}

/// An input whose tokens can be had in a row.
pub trait Rowed<'input>: Source<'input> {
    /// Those tokens. An input that has not kept them reads them into `spare`, once.
    fn row<'a>(&'a mut self, spare: &'a mut Option<Row>) -> &'a Row {
        spare.get_or_insert_with(|| self.again(|tokens| Row::pull(tokens)))
    }
}

impl<'input, S: Scan> Rowed<'input> for Cursor<'input, S> {}

impl<'input, T> Rowed<'input> for Listed<'_, 'input, T> {
    fn row<'a>(&'a mut self, _: &'a mut Option<Row>) -> &'a Row {
        &self.list.row
    }
}

impl<'input, T> Input<'input> for Listed<'_, 'input, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&self) -> Slice<'input> {
        self.list.text
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_span(&mut self) -> Span {
        self.list.row.token(self.position).span
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        (self.list.row.kind(self.position + distance), distance + 1)
    }

    #[inline]
    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        let (row, index) = (&self.list.row, self.position + distance);
        (!row.is_made_up(index)).then(|| row.token(index).span)
    }
}

impl<'input, T> Buffered<'input> for Listed<'_, 'input, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn kind(&self) -> Kind {
        self.next
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bump(&mut self) {
        self.position += 1;
        self.next = self.list.row.kind(self.position);
    }
}

impl<'input, T> Source<'input> for Listed<'_, 'input, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(&self) -> usize {
        self.list.row.token(self.position).span.start
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(&self) -> usize {
        self.position.checked_sub(1).map_or(0, |last| self.list.row.token(last).span.end)
    }

    fn length(&self) -> usize {
        self.list.row.len().max(self.list.text.len())
    }

    #[inline]
    fn is_at_end(&self) -> bool {
        self.next == END
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        read(&mut Listed::new(self.list))
    }

    fn position_of(index: usize, _: Token) -> usize {
        index
    }
}

impl<'input, T> Tokens<'input> for Listed<'_, 'input, T> {
    fn text(&self) -> Slice<'input> {
        self.list.text
    }

    fn pull(&mut self) -> Token {
        Token { kind: self.next, span: self.take_span() }
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        locator.instead_of(expected, token, Flaw::Unrecognized, None)
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        None
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        Source::again(self, read)
    }
}
