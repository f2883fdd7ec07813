//! The tree of a grammar in which neighbouring characters are one leaf.
//!
//! Valid text is read as it is, with no list of tokens. Recovery needs that list, so for broken text the nodes are written
//! into an ordinary [`Builder`], and its leaves are joined afterwards.

use alloc::vec::Vec;

use super::build::Outcome;
use super::builder::Builder;
use super::element::Element;
use super::schema::Shapes;
use super::writer::{Mark, Writer, relink};
use super::{Store, Tree};
use crate::Span;
use crate::alphabet::{Alphabet, TEXT};
use crate::growth::FIRST_ROOM;
use crate::leaves::{Leaves, Tag};
use crate::lexer::Table;
use crate::parser::{Buffered, Input};
use crate::scan::{self, is_in};
use crate::text::Slice;
use crate::token::{END, INVALID, Kind};

const LEAF: Tag = Tag::new(0, TEXT as u32);

/// Stands for each byte of a character but its first.
const CONTINUED: Kind = Kind::MAX;

/// The room reserved for the elements of a short text. Rules for single characters take that much.
const ELEMENTS_PER_BYTE: usize = 2;

/// A position in the characters, and the tree up to there.
pub struct CharacterBuilder<'input> {
    text: Slice<'input>,
    /// The text if positions are offsets, and else none.
    bytes: scan::Input<'input>,
    /// The kind at each position, and then [`END`].
    kinds: Vec<Kind>,
    /// The offset of each position, unless that is the position itself.
    offsets: Vec<usize>,
    position: usize,
    next: Kind,
    /// The position of the first character that is in no leaf yet.
    written: usize,
    writer: Writer,
}

/// Runs the entry rule.
type Parse<'a, 'input> = &'a mut dyn FnMut(&mut CharacterBuilder<'input>) -> Outcome;

/// The tree of `text`. `build_anyway` runs [`build`](super::build::build) on its tokens, with the parser that it is given.
pub fn build_of_characters<'input>(
    shapes: Shapes,
    (table, alphabet): (&Table<'_>, &Alphabet<'_>),
    text: impl Into<Slice<'input>>,
    parse: Parse<'_, 'input>,
    build_anyway: impl FnOnce(super::build::Parse<'_, 'input>) -> Tree<'input>,
) -> Tree<'input> {
    let text = text.into();
    if Leaves::can_hold(text) {
        let mut builder = CharacterBuilder::new(text, kinds(alphabet, text), Vec::new());
        builder.pass_byte_order_mark(table.start(text));
        if matches!(parse(&mut builder), Outcome::Done) && builder.next == END {
            return Store::new(shapes, text, builder.finish()).into_tree();
        }
    }
    join_characters(build_anyway(&mut |builder| copy_nodes(parse, builder)))
}

/// `tree` with one leaf for each run of tokens in a node.
#[must_use]
pub fn join_characters(mut tree: Tree<'_>) -> Tree<'_> {
    tree.store.elements = relink(&tree.store.elements, &[], Some(LEAF));
    tree
}

/// The same only in the nodes of the bit set `rules`, with leaves of this `kind`.
#[must_use]
pub fn join_in_rules<'input>(mut tree: Tree<'input>, rules: &[u8], kind: Kind) -> Tree<'input> {
    let (Store { elements, shapes, .. }, leaf) = (&mut tree.store, Tag::new(0, kind.into()));
    for index in 1..elements.len() {
        let (Element { tag, parent, .. }, before) = (elements[index], elements[index - 1]);
        let around =
            elements.get(parent as usize).filter(|node| tag.is_read_token() && node.tag.has(Tag::RULE));
        let rule = around.map(|node| shapes.schema().rule(node.tag.number()) as usize);
        if rule.is_some_and(|rule| rules[rule / 8] >> (rule % 8) & 1 == 1) {
            let goes_on = before.parent == parent && [leaf, Tag::VACANT].contains(&before.tag);
            elements[index].tag = if goes_on { Tag::VACANT } else { leaf };
        }
    }
    *elements = relink(elements, &[], None);
    tree
}

fn kinds(alphabet: &Alphabet<'_>, text: Slice<'_>) -> Vec<Kind> {
    let mut kinds = Vec::with_capacity(text.len() + 1);
    kinds.extend(text.as_bytes().iter().map(|&byte| alphabet.bytes[usize::from(byte)]));
    if !text.as_str().is_ascii() {
        for at in 0..text.len() {
            if kinds[at] == INVALID {
                let (kind, end) = alphabet.token(text, at);
                kinds[at..end].fill(CONTINUED);
                kinds[at] = kind;
            }
        }
    }
    kinds.push(END);
    kinds
}

/// Parses the tokens of `builder`, and gives it the nodes.
#[cold]
fn copy_nodes<'input>(parse: Parse<'_, 'input>, builder: &mut Builder<'input>) -> Outcome {
    let tokens = builder.tokens().take(builder.leaves.read.len());
    let (kinds, offsets) = tokens.map(|token| (token.kind, token.span.start)).unzip();
    let mut characters = CharacterBuilder::new(builder.text(), kinds, offsets);
    let outcome = parse(&mut characters);
    if !matches!(outcome, Outcome::Done) {
        return outcome;
    }
    let mut open: Vec<(Element, Mark)> = Vec::new();
    for (element, index) in characters.finish().into_iter().zip(0..) {
        while builder.position() < element.start as usize {
            builder.bump();
        }
        while let Some((node, mark)) = open.pop_if(|(node, _)| node.after == index) {
            builder.close_as(node.tag, mark);
        }
        open.extend(element.tag.has(Tag::RULE).then(|| (element, builder.mark())));
    }
    outcome
}

impl<'input> CharacterBuilder<'input> {
    fn new(text: Slice<'input>, kinds: Vec<Kind>, offsets: Vec<usize>) -> Self {
        let (writer, next) =
            (Writer::new(FIRST_ROOM.min(ELEMENTS_PER_BYTE * kinds.len()), kinds.len()), kinds[0]);
        let bytes = scan::Input::new(if offsets.is_empty() { text } else { Slice::default() });
        Self { text, bytes, kinds, offsets, position: 0, next, written: 0, writer }
    }

    fn pass_byte_order_mark(&mut self, length: usize) {
        if length > 0 {
            self.writer.leaf(Tag::GAP, 0);
            (self.position, self.written, self.next) = (length, length, self.kinds[length]);
        }
    }

    /// Notes that a node may start here.
    #[inline]
    pub fn mark(&mut self) -> Mark {
        if !self.writer.has_room() {
            return self.mark_slowly();
        }
        self.write_leaf();
        self.writer.open(self.position as u32)
    }

    #[cold]
    #[inline(never)]
    fn mark_slowly(&mut self) -> Mark {
        self.writer.make_room(self.position as u32);
        self.mark()
    }

    /// Makes a node of all that was consumed and closed since `from`.
    #[inline]
    pub fn close(&mut self, alternative: u32, from: Mark) {
        self.write_leaf();
        self.writer.close(Tag::new(Tag::RULE, alternative), from);
    }

    /// Consumes a run of characters that are each one of these bytes.
    #[inline]
    pub fn pass_run<const LOW: u128, const HIGH: u128>(&mut self) {
        if is_in::<LOW, HIGH>(self.bytes.byte(self.position)) && !self.bytes.is_end(self.position) {
            self.position = self.bytes.short_run::<LOW, HIGH>(self.position + 1);
            self.next = self.kinds[self.position];
        }
    }

    /// The same, and makes a node of each.
    #[inline]
    pub fn pass_nodes<const LOW: u128, const HIGH: u128>(&mut self, alternative: u32) {
        let end = self.bytes.run::<LOW, HIGH>(self.position);
        if end > self.position {
            self.write_leaf();
            self.writer
                .nodes_of_bytes([Tag::new(Tag::RULE, alternative), LEAF], self.position as u32..end as u32);
            (self.position, self.written, self.next) = (end, end, self.kinds[end]);
        }
    }

    /// See [`Builder::close_late`].
    pub fn close_late(&mut self, alternative: u32, from: Mark) {
        let tag = self.writer.late(alternative);
        self.writer.close(tag, from);
    }

    #[inline(always)]
    fn write_leaf(&mut self) {
        if self.written < self.position {
            self.writer.leaf(LEAF, self.written as u32);
            self.written = self.position;
        }
    }

    fn finish(mut self) -> Vec<Element> {
        self.writer.leaf(Tag::GAP, self.position as u32);
        self.writer.finish(Some(LEAF))
    }

    /// The position and the kind of the first character that starts at `position` or later.
    #[inline(always)]
    fn first_from(&self, mut position: usize) -> (usize, Kind) {
        loop {
            match self.kinds.get(position) {
                Some(&CONTINUED) => position += 1,
                kind => return (position, kind.copied().unwrap_or(END)),
            }
        }
    }

    fn span_at(&self, position: usize) -> Span {
        let [start, end] =
            [position, self.first_from(position + 1).0].map(|position| match &self.offsets[..] {
                [] => position.min(self.text.len()),
                offsets => offsets.get(position).copied().unwrap_or(self.text.len()),
            });
        Span { start, end }
    }
}

impl<'input> Input<'input> for &mut CharacterBuilder<'input> {
    #[inline]
    fn text(&self) -> Slice<'input> {
        self.text
    }

    fn next_span(&mut self) -> Span {
        self.span_at(self.position)
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }

    #[inline(always)]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        let (position, kind) = self.first_from(self.position + distance);
        (kind, position + 1 - self.position)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        Some(self.span_at(self.first_from(self.position + distance).0))
    }
}

impl<'input> Buffered<'input> for &mut CharacterBuilder<'input> {
    #[inline(always)]
    fn kind(&self) -> Kind {
        self.next
    }

    #[inline(always)]
    fn bump(&mut self) {
        (self.position, self.next) = self.first_from(self.position + 1);
    }
}
