//! A place in a tree, and the ways from it to others.

use core::hash::{Hash, Hasher};
use core::ops::Range;
use core::{fmt, iter, ptr};

use super::Tree;
use super::element::{Element, NO_PARENT};
use crate::Span;
use crate::leaves::Tag;

/// A rule, a token or an error in a [`Tree`]. Two are equal if they are the same place in the same tree.
#[derive(Clone, Copy)]
pub struct Node<'tree> {
    pub(super) tree: &'tree Tree<'tree>,
    pub(super) index: u32,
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

impl Tree<'_> {
    pub(super) fn node(&self, index: u32) -> Node<'_> {
        Node { tree: self, index }
    }

    pub(super) fn nodes(&self, indices: Range<u32>) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        indices.map(|index| self.node(index))
    }

    /// The outermost of these elements.
    pub(super) fn siblings(
        &self,
        Range { start, end }: Range<u32>,
    ) -> impl Iterator<Item = Node<'_>> + Clone {
        let at = move |index| (index < end).then(|| self.node(index));
        iter::successors(at(start), move |node| at(node.element().after))
    }
}

impl<'tree> Node<'tree> {
    /// What it is.
    #[must_use]
    pub fn kind(self) -> NodeKind<'tree> {
        let (tag, schema) = (self.tag(), self.tree.schema);
        match () {
            () if tag.has(Tag::RULE) => NodeKind::Rule(schema.rule_name(schema.rule(tag.number()))),
            () if tag.has(Tag::ERROR) => NodeKind::Error,
            () if tag == Tag::GAP => NodeKind::Skipped(""),
            () if tag.has(Tag::SKIPPED) => NodeKind::Skipped(schema.token_name(tag.kind())),
            () if tag.has(Tag::MISSING) => NodeKind::Missing(schema.token_name(tag.kind())),
            () => NodeKind::Token(schema.token_name(tag.kind())),
        }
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
    pub fn text(self) -> &'tree str {
        &self.tree.text[self.span().range()]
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

    /// Every token in it, the skipped and the missing ones too.
    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.subtree().filter(|node| node.is_token())
    }

    /// The skipped tokens between the token before it and its own first one, but for white space.
    pub fn comments_before(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.tree.count_starting_before(self.span().start);
        let skipped = self.tree.nodes(0..end).rev().take_while(|node| node.is_skipped()).count();
        self.tree.nodes(end - skipped as u32..end).filter(|node| !node.is_blank())
    }

    /// The skipped tokens between its last token and the next one, but for white space.
    pub fn comments_after(self) -> impl Iterator<Item = Self> + Clone {
        let first = self.tree.count_starting_before(self.span().end + 1) - 1;
        let following = self.tree.nodes(first..self.tree.elements.len() as u32 - 1);
        following.take_while(|node| node.is_skipped()).filter(|node| !node.is_blank())
    }

    fn is_blank(self) -> bool {
        self.text().chars().all(|character| character.is_whitespace() || character == '\u{feff}')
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

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && ptr::eq(self.tree, other.tree)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

/// Its line in a [`dump`](Node::dump).
impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = self.span().range();
        match self.kind() {
            NodeKind::Rule(name) => write!(formatter, "{name} {span:?}"),
            NodeKind::Token(name) => write!(formatter, "{name} {span:?} {:?}", self.text()),
            NodeKind::Skipped(_) => write!(formatter, "<skipped> {span:?} {:?}", self.text()),
            NodeKind::Missing(name) => write!(formatter, "<missing {name}> {span:?}"),
            NodeKind::Error => write!(formatter, "<error> {span:?}"),
        }
    }
}
