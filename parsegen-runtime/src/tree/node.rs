//! A place in a tree, and the ways from it to others.

use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::Range;
use core::{fmt, iter, ptr};

use super::Store;
use super::element::{Element, NO_PARENT};
use super::schema::Schema;
use crate::leaves::Tag;
use crate::text::Slice;
use crate::{Span, Text};

/// A rule, a token or an error in a [`Tree`](super::Tree). Two are equal if they are the same place in the same tree.
pub struct Node<'tree, T: ?Sized = str> {
    pub(super) tree: &'tree Store<'tree>,
    pub(super) index: u32,
    text_type: PhantomData<&'tree T>,
}

/// What a [`Node`] is. Names are as the grammar writes them, so that of a literal has its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind<'tree> {
    /// A match of this rule.
    Rule(&'tree str),
    /// A token that was read, or one in an error node.
    Token(&'tree str),
    /// A token that the grammar skips. The name is empty where no token covers the text: for a byte-order
    /// mark, and between the tokens of your own lexer.
    Skipped(&'tree str),
    /// A token that the input lacks. It has no text.
    Missing(&'tree str),
    /// Tokens that fit no rule, and text that is no token.
    Error,
}

impl<'tree> NodeKind<'tree> {
    pub(super) fn of(tag: Tag, schema: Schema<'tree>) -> Self {
        match () {
            () if tag.has(Tag::RULE) => Self::Rule(schema.rule_name(schema.rule(tag.number()))),
            () if tag.has(Tag::ERROR) => Self::Error,
            () if tag == Tag::GAP => Self::Skipped(""),
            () if tag.has(Tag::SKIPPED) => Self::Skipped(schema.token_name(tag.kind())),
            () if tag.has(Tag::MISSING) => Self::Missing(schema.token_name(tag.kind())),
            () => Self::Token(schema.token_name(tag.kind())),
        }
    }
}

impl Store<'_> {
    pub(super) fn node<T: ?Sized>(&self, index: u32) -> Node<'_, T> {
        Node { tree: self, index, text_type: PhantomData }
    }

    pub(super) fn nodes<T: Text + ?Sized>(
        &self,
        indices: Range<u32>,
    ) -> impl DoubleEndedIterator<Item = Node<'_, T>> + Clone {
        indices.map(|index| self.node(index))
    }

    /// The outermost of these elements.
    pub(super) fn siblings<T: Text + ?Sized>(
        &self,
        Range { start, end }: Range<u32>,
    ) -> impl Iterator<Item = Node<'_, T>> + Clone {
        let at = move |index| (index < end).then(|| self.node::<T>(index));
        iter::successors(at(start), move |node| at(node.element().after))
    }
}

impl<'tree, T: Text + ?Sized> Node<'tree, T> {
    /// What it is.
    #[must_use]
    pub fn kind(self) -> NodeKind<'tree> {
        NodeKind::of(self.tag(), self.tree.shapes.schema())
    }

    /// Whether it is a token: read, skipped or missing.
    #[inline]
    #[must_use]
    pub fn is_token(self) -> bool {
        !self.tag().has(Tag::RULE | Tag::ERROR)
    }

    /// Whether it is a token that the grammar skips.
    #[inline]
    #[must_use]
    pub fn is_skipped(self) -> bool {
        self.tag().has(Tag::SKIPPED)
    }

    /// Whether it is a token that the input lacks.
    #[inline]
    #[must_use]
    pub fn is_missing(self) -> bool {
        self.tag().has(Tag::MISSING)
    }

    /// Whether it is, or holds at any depth, an error node or a missing token. This reads all that is in it.
    #[must_use]
    pub fn has_errors(self) -> bool {
        !self.tree.errors.is_empty() && self.subtree().any(|node| node.tag().has(Tag::ERROR | Tag::MISSING))
    }

    /// Where it stands, without skipped text at its edges.
    #[inline]
    #[must_use]
    pub fn span(self) -> Span {
        let Element { start, after, .. } = self.element();
        Span { start: start as usize, end: self.tree.elements[after as usize].start as usize }
    }

    /// The input in its span.
    #[inline]
    #[must_use]
    pub fn text(self) -> &'tree T {
        self.tree.text.slice().part(self.span().range())
    }

    /// The node that it is a child of. The root has none, nor has skipped text outside the root.
    #[inline]
    #[must_use]
    pub fn parent(self) -> Option<Self> {
        let parent = self.element().parent;
        (parent != NO_PARENT).then(|| self.tree.node(parent))
    }

    /// Its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(self.parent(), |node| node.parent())
    }

    /// Its children, without skipped tokens.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.children_with_skipped().filter(|child| !child.is_skipped())
    }

    /// All its children. Their texts concatenate to its own.
    pub fn children_with_skipped(self) -> impl Iterator<Item = Self> + Clone {
        self.tree.siblings(self.index + 1..self.element().after)
    }

    /// The next child of its parent that is not skipped.
    #[must_use]
    pub fn next_sibling(self) -> Option<Self> {
        let end = self.parent().map_or(self.tree.all().end, |parent| parent.element().after);
        self.tree.siblings(self.element().after..end).find(|node| !node.is_skipped())
    }

    /// The previous child of its parent that is not skipped.
    #[must_use]
    pub fn prev_sibling(self) -> Option<Self> {
        let parent = self.element().parent;
        // The element before a node is its parent, or else the last in its previous sibling.
        let previous = |node: &Self| {
            let last = self.tree.node::<T>(node.index.checked_sub(1).filter(|&index| index != parent)?);
            iter::once(last).chain(last.ancestors()).find(|node| node.element().parent == parent)
        };
        iter::successors(previous(&self), previous).find(|node| !node.is_skipped())
    }

    /// The first token after it that is not skipped, in whichever node. It may be a missing one.
    #[must_use]
    pub fn next_token(self) -> Option<Self> {
        let mut following = self.tree.nodes(self.element().after..self.tree.all().end);
        following.find(|node| node.is_token() && !node.is_skipped())
    }

    /// The last token before it that is not skipped, in whichever node. It may be a missing one.
    #[must_use]
    pub fn prev_token(self) -> Option<Self> {
        self.tree.nodes(0..self.index).rfind(|node| node.is_token() && !node.is_skipped())
    }

    /// Every token in it, the skipped and the missing ones too.
    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.subtree().filter(|node| node.is_token())
    }

    /// The skipped tokens between the token before it and its own first one, but for white space.
    pub fn comments_before(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.tree.count_starting_before(self.span().start);
        let skipped = self.tree.nodes::<T>(0..end).rev().take_while(|node| node.is_skipped()).count();
        self.tree.nodes::<T>(end - skipped as u32..end).filter(|node| !node.is_blank())
    }

    /// The skipped tokens between its last token and the next one, but for white space.
    pub fn comments_after(self) -> impl Iterator<Item = Self> + Clone {
        let first = self.tree.count_starting_before(self.span().end + 1) - 1;
        let following = self.tree.nodes::<T>(first..self.tree.all().end);
        following.take_while(|node| node.is_skipped()).filter(|node| !node.is_blank())
    }

    fn is_blank(self) -> bool {
        self.slice().is_blank()
    }

    pub(super) fn slice(self) -> Slice<'tree> {
        self.tree.text.slice().get(self.span().range())
    }

    /// The same node, for code that takes no [`text`](Self::text) and so need be compiled only once.
    pub(super) fn untyped(self) -> Node<'tree> {
        self.tree.node(self.index)
    }

    /// Itself and all that is in it, in pre-order.
    pub(super) fn subtree(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.tree.nodes(self.index..self.element().after)
    }

    #[inline]
    pub(super) fn element(self) -> Element {
        self.tree.elements[self.index as usize]
    }

    #[inline]
    pub(super) fn tag(self) -> Tag {
        self.element().tag
    }
}

impl<T: ?Sized> Clone for Node<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Node<'_, T> {}

impl<T: ?Sized> PartialEq for Node<'_, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && ptr::eq(self.tree, other.tree)
    }
}

impl<T: ?Sized> Eq for Node<'_, T> {}

impl<T: ?Sized> Hash for Node<'_, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

/// Its line in a [`dump`](Node::dump).
impl<T: Text + ?Sized> fmt::Debug for Node<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = self.span().range();
        match self.kind() {
            NodeKind::Rule(name) => write!(formatter, "{name} {span:?}"),
            NodeKind::Token(name) => write!(formatter, "{name} {span:?} {:?}", self.slice()),
            NodeKind::Skipped(_) => write!(formatter, "<skipped> {span:?} {:?}", self.slice()),
            NodeKind::Missing(name) => write!(formatter, "<missing {name}> {span:?}"),
            NodeKind::Error => write!(formatter, "<error> {span:?}"),
        }
    }
}
