//! Lossless syntax trees.
//!
//! A generated parser drives a builder, which writes tokens and nodes into one flat array for [`Node`] and the typed views
//! to read. Where it can, it reads the text itself. Otherwise, and after an error, the text is first cut into `Leaves`.

mod build;
mod builder;
mod characters;
mod check;
mod element;
mod fused;
mod late;
mod node;
mod open;
mod patch;
mod print;
mod schema;
mod spellings;
mod view;
mod walk;
mod writer;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;

pub use node::{Node, NodeKind};
pub use open::Child;
pub(crate) use open::OpenRule;
pub use view::View;
pub use walk::{Event, Visit, Walk};

use crate::error::Locator;
use crate::leaves::Tag;
use crate::text::{Held, Slice};
use crate::{Error, ErrorKind, Span, Text};
use element::Element;
use schema::Shapes;

/// What generated code and the generator use.
pub(crate) mod private {
    pub use alloc::vec::Vec;
    pub use core::option::Option;

    pub use super::build::{Outcome, Parse, build};
    pub use super::builder::Builder;
    pub use super::characters::{CharacterBuilder, build_of_characters, join_characters, join_in_rules};
    pub use super::check::check;
    pub use super::fused::FusedBuilder;
    pub use super::schema::{Instruction, Shape, Shapes, encode_schema};
    pub use super::view::{all_labelled, kind_of, labelled, required_labelled, variant_of};
    pub use super::walk::{visit, visit_children};
    pub use super::writer::Mark;
    pub use super::{Node, Tree, View, Visit, of_bytes};
    pub use crate::leaves::Leaves;
    pub use crate::recover::{Recover, recover, recover_in_context, recover_spelled};
}

/// A syntax tree of the grammar as written, with the errors that were met on the way.
///
/// It is lossless: its [`tokens`](Self::tokens) concatenate to the input, valid or not. It is one array of 16
/// bytes for each node or token, and nothing recurses on it, however deep it is.
///
/// `T` is `[u8]` for a grammar with the option `bytes`.
pub struct Tree<'input, T: ?Sized = str> {
    store: Store<'input>,
    text_type: PhantomData<&'input T>,
}

/// A tree of either type of text.
#[derive(Clone)]
struct Store<'input> {
    text: Held<'input>,
    shapes: Shapes,
    elements: Vec<Element>,
    root: u32,
    /// Whether the grammar has a `#[newline]` token, so that a token with no text is one that the lexer made.
    has_lines: bool,
    errors: Vec<Error>,
    spellings: spellings::Spellings,
}

impl<T: Text + ?Sized> Tree<'_, T> {
    /// The node of the rule that was parsed. Skipped text before and after it lies outside it.
    ///
    /// Where the parser could not go on, as past the nesting limit, it is an error node of all the tokens.
    #[must_use]
    pub fn root(&self) -> Node<'_, T> {
        self.store.node(self.store.root)
    }

    /// The mistakes in the input, in order. The first is the one that the plain entry function returns.
    #[must_use]
    pub fn errors(&self) -> &[Error] {
        &self.store.errors
    }

    /// Turns your own complaints about the input into errors of the kind [`ErrorKind::Action`], with line and
    /// column. If they come in order, that takes one pass over the input.
    pub fn locate(&self, complaints: impl IntoIterator<Item = (Span, impl fmt::Display)>) -> Vec<Error> {
        let mut locator = Locator::new(self.store.text.slice());
        let located = complaints
            .into_iter()
            .map(|(span, message)| locator.error(ErrorKind::Action, span, message.to_string()));
        located.collect()
    }

    /// The whole input.
    #[must_use]
    pub fn text(&self) -> &T {
        self.store.text.slice().part(0..self.store.text.slice().len())
    }

    /// Every token in order, the skipped and the missing ones too.
    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = Node<'_, T>> + Clone {
        self.store.nodes(self.store.all()).filter(|node| node.is_token())
    }

    /// The token, skipped or not, that holds the byte at `offset`. Its [`ancestors`](Node::ancestors) are the
    /// other nodes that do.
    #[must_use]
    pub fn node_at(&self, offset: usize) -> Option<Node<'_, T>> {
        (offset < self.store.text.slice().len())
            .then(|| self.store.node(self.store.count_starting_before(offset + 1) - 1))
    }

    /// The same tree with a copy of its text, so that it can outlive that. It is `Send` and `Sync`, as any tree is.
    #[must_use]
    pub fn into_owned(self) -> Tree<'static, T> {
        let Store { text, shapes, elements, root, has_lines, errors, spellings } = self.store;
        Store { text: text.into_owned(), shapes, elements, root, has_lines, errors, spellings }.into_tree()
    }

    /// The tree on one line: [`Node::to_sexpr`] of the root.
    #[must_use]
    pub fn to_sexpr(&self) -> String {
        self.root().to_sexpr()
    }

    /// The tree in indented lines: [`Node::dump`] of the root and of the skipped text around it.
    #[must_use]
    pub fn dump(&self) -> String {
        self.store.siblings::<T>(self.store.all()).map(Node::dump).collect()
    }
}

impl<'input> Store<'input> {
    /// That of a sentence.
    #[inline]
    fn new(shapes: Shapes, text: Slice<'input>, elements: Vec<Element>) -> Self {
        let root = elements.iter().take_while(|element| element.tag.has(Tag::SKIPPED)).count() as u32;
        let (errors, spellings) = Default::default();
        Self { text: text.into(), shapes, elements, root, has_lines: false, errors, spellings }
    }

    fn into_tree<T: ?Sized>(self) -> Tree<'input, T> {
        Tree { store: self, text_type: PhantomData }
    }

    /// The indices of the elements, without the one that marks the end.
    #[inline]
    fn all(&self) -> Range<u32> {
        0..self.elements.len() as u32 - 1
    }

    fn count_starting_before(&self, offset: usize) -> u32 {
        self.elements.partition_point(|element| (element.start as usize) < offset) as u32
    }
}

/// The same tree, with the text in the type that it was parsed as.
#[must_use]
pub fn of_bytes(tree: Tree<'_>) -> Tree<'_, [u8]> {
    tree.store.into_tree()
}

impl<T: ?Sized> Clone for Tree<'_, T> {
    fn clone(&self) -> Self {
        self.store.clone().into_tree()
    }
}

impl<T: Text + ?Sized> fmt::Debug for Tree<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.dump())?;
        self.store.errors.iter().try_for_each(|error| writeln!(formatter, "error: {error}"))
    }
}
