//! Reads a tree that is still being written, for the hooks of a parser.

use core::marker::PhantomData;
use core::{fmt, iter};

use super::NodeKind;
use super::builder::Builder;
use super::element::Element;
use super::schema::Schema;
use super::writer::Mark;
use crate::leaves::Tag;
use crate::{Span, Text};

/// The innermost rule that has not ended.
#[derive(Clone, Copy)]
pub(crate) struct OpenRule<'a> {
    pub builder: &'a Builder<'a>,
    pub schema: &'a [u8],
    pub rule: u32,
    /// There is none before the rule has chosen how to begin.
    pub start: Option<Mark>,
}

impl<'a> OpenRule<'a> {
    pub fn position(self) -> usize {
        self.builder.position()
    }

    pub fn name(self) -> &'a str {
        Schema::new(self.schema).rule_name(self.rule)
    }

    /// In a left-recursive rule, the node that has ended at its start is the first.
    pub fn children<T: ?Sized + 'a>(self) -> impl Iterator<Item = Child<'a, T>> + Clone {
        let elements = &self.builder.writer.elements;
        let first =
            self.start.map(|Mark(index)| index + u32::from(elements[index as usize].tag == Tag::VACANT));
        self.siblings(first.and_then(|first| self.child(first)), elements.len() as u32)
    }

    fn child<T: ?Sized>(self, index: u32) -> Option<Child<'a, T>> {
        let mut element = *self.builder.writer.elements.get(index as usize)?;
        if element.tag.has(Tag::ERROR) {
            element.after += element.tag.number();
        }
        Some(Child { open: self, index, element, text_type: PhantomData })
    }

    fn siblings<T: ?Sized + 'a>(
        self,
        first: Option<Child<'a, T>>,
        end: u32,
    ) -> impl Iterator<Item = Child<'a, T>> + Clone {
        let all = iter::successors(first, move |child| self.child(child.element.after));
        all.take_while(move |child| child.index < end).filter(|child| !child.element.tag.has(Tag::SKIPPED))
    }
}

/// A child of the open rule, or a node inside one. Its methods are those of [`Node`](super::Node).
pub struct Child<'a, T: ?Sized = str> {
    open: OpenRule<'a>,
    index: u32,
    element: Element,
    text_type: PhantomData<&'a T>,
}

impl<'a, T: Text + ?Sized> Child<'a, T> {
    /// What it is.
    #[must_use]
    pub fn kind(self) -> NodeKind<'a> {
        NodeKind::of(self.element.tag, Schema::new(self.open.schema))
    }

    /// Where it stands.
    #[must_use]
    pub fn span(self) -> Span {
        let builder = self.open.builder;
        let next = builder.writer.elements.get(self.element.after as usize).map(|next| next.start);
        let end = next.unwrap_or_else(|| builder.leaves.pieces[builder.written as usize].start);
        Span { start: self.element.start as usize, end: end as usize }
    }

    /// The input in its span.
    #[must_use]
    pub fn text(self) -> &'a T {
        self.open.builder.text().part(self.span().range())
    }

    /// Its children, without hidden tokens.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let Element { tag, parent, after, .. } = self.element;
        let first = if tag.has(Tag::WRAPS) {
            let inner = self.open.builder.writer.displaced[parent as usize];
            let element = Element {
                tag: inner.tag,
                after: self.index + inner.size,
                parent: inner.inner,
                ..self.element
            };
            Some(Self { element, ..self })
        } else {
            self.open.child(self.index + 1)
        };
        self.open.siblings(first, after)
    }
}

impl<T: ?Sized> Clone for Child<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Child<'_, T> {}

impl<T: Text + ?Sized> fmt::Debug for Child<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} {:?}", self.kind(), self.span().range())
    }
}
