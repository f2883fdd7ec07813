//! Writes the tree of a sentence in one pass over its bytes, with no list of tokens.
//!
//! It knows nothing of errors. If the parse fails, [`build`](super::build::build) starts again.

use super::schema::Shapes;
use super::writer::{Mark, Writer};
use super::{Store, Tree};
use crate::Span;
use crate::growth::FIRST_ROOM;
use crate::leaves::Tag;
use crate::lexer::{Lexer, Table};
use crate::parser::{Cursor, Input, Source};
use crate::source::Scan;
use crate::text::Slice;
use crate::token::{END, INVALID, Kind};

/// A [`Cursor`], and the tree up to there. Its methods are those of the cursor and of [`Builder`](super::builder::Builder).
pub struct FusedBuilder<'input, S> {
    cursor: Cursor<'input, S>,
    writer: Writer,
    /// The kind of the next token, once it has been read.
    kind: Kind,
    /// The offset of the first text that is not in the tree yet.
    written: usize,
}

impl<'input, S: Scan> FusedBuilder<'input, S> {
    /// Before the first token of `text`.
    #[inline(always)]
    #[must_use]
    pub fn new(table: &'input Table<'input>, text: impl Into<Slice<'input>>) -> Self {
        let text = text.into();
        let (mut writer, written) =
            (Writer::new(FIRST_ROOM.min(text.len() + 16), text.len()), table.start(text));
        if written > 0 {
            writer.leaf(Tag::GAP, 0);
        }
        Self { cursor: Cursor::new(table, text), writer, kind: END, written }
    }

    /// See [`Cursor::byte`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn byte(&self) -> u8 {
        self.cursor.byte()
    }

    /// See [`Cursor::scan`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scan(
        &mut self,
        scan: impl FnOnce(&mut Lexer<'_>, usize) -> (Kind, usize),
        end: &mut usize,
    ) -> Kind {
        self.kind = self.cursor.scan(scan, end);
        self.kind
    }

    /// See [`Cursor::byte_end`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn byte_end(&mut self) -> usize {
        self.kind = S::kind_of_byte(self.byte());
        self.cursor.byte_end()
    }

    /// Consumes the next token, which ends at `end`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(&mut self, end: usize) {
        self.write_gap();
        self.writer.leaf(Tag::new(0, self.kind.into()), self.cursor.start() as u32);
        (self.written, self.writer.gap.start) = (end, 0);
        self.cursor.advance(end);
    }

    /// Notes that a node may start here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark(&mut self) -> Mark {
        let first = self.writer.len();
        if self.write_gap() {
            self.writer.gap = first..self.writer.len();
        }
        self.writer.open(self.cursor.start() as u32)
    }

    /// Makes a node of all that was consumed and closed since `from`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(&mut self, alternative: u32, from: Mark) {
        self.close_as(Tag::new(Tag::RULE, alternative), from);
    }

    /// Makes an empty node that belongs before the last node that [`Self::close`] made.
    pub fn close_late(&mut self, alternative: u32, from: Mark) {
        let tag = self.writer.late(alternative);
        self.close_as(tag, from);
    }

    /// Makes an `<EOF>` leaf.
    pub fn end_of_input(&mut self) {
        let mark = self.mark();
        self.close_as(Tag::END, mark);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_as(&mut self, tag: Tag, from: Mark) {
        if self.writer.ends_in_gap(from) {
            self.written = self.writer.take_back_gap(from) as usize;
        }
        self.writer.close(tag, from);
    }

    /// Writes the skipped tokens before the next one, and tells whether there were any. Most gaps are one blank.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_gap(&mut self) -> bool {
        let (start, end) = (self.written, self.cursor.start());
        if start < end {
            match S::kind_of_byte(self.cursor.lexer.byte(start)) {
                kind if start + 1 == end && kind != INVALID => {
                    self.writer.leaf(Tag::new(Tag::SKIPPED, kind.into()), start as u32);
                }
                _ => self.write_long_gap(),
            }
            self.written = end;
        }
        start < end
    }

    #[inline(never)]
    fn write_long_gap(&mut self) {
        let mut start = self.written;
        while start < self.cursor.start() {
            let (kind, end) = S::token(&mut self.cursor.lexer, start);
            self.writer.leaf(Tag::new(Tag::SKIPPED, kind.into()), start as u32);
            start = end;
        }
    }

    /// The tree, if no token is left.
    #[inline]
    pub(crate) fn finish(&mut self, shapes: Shapes) -> Option<Tree<'input>> {
        let text = self.cursor.is_at_end().then(|| self.text())?;
        self.write_gap();
        self.writer.leaf(Tag::GAP, text.len() as u32);
        Some(Store::new(shapes, text, self.writer.finish(None)).into_tree())
    }
}

impl<'input, S: Scan> Input<'input> for FusedBuilder<'input, S> {
    #[inline]
    fn begin(&mut self) {
        self.cursor.begin();
    }

    #[inline]
    fn text(&self) -> Slice<'input> {
        self.cursor.text()
    }

    fn next_span(&mut self) -> Span {
        self.cursor.next_span()
    }

    #[inline]
    fn position(&self) -> usize {
        self.cursor.position()
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        self.cursor.peek(distance)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        self.cursor.peek_span(distance)
    }
}
