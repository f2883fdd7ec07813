//! The parser, as its hooks see it.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::Token;
use super::places::Places;
use super::private::Names;
use crate::Span;
use crate::leaves::{Leaves, Tag};
use crate::token::END;
use crate::tree::{Child, OpenRule};

/// The tokens around a hook of the parser, and the rule that is open.
///
/// A predicate also runs for the decisions that can see it. The open rule is then the one that decides.
pub struct Parser<'a, G: Names> {
    pub(super) places: &'a Places<'a>,
    pub(super) stream: &'a Stream<G::Kind>,
    pub(super) open: OpenRule<'a>,
    pub(super) rejections: &'a mut Vec<(Span, String)>,
}

impl<'a, G: Names> Parser<'a, G> {
    /// The whole input.
    #[must_use]
    pub fn input(&self) -> &'a G::Text {
        self.places.text.part(0..self.places.text.len())
    }

    /// A token that is not hidden, as ANTLR's `LT`: 1 is the next, and -1 the one before. Where there is none it is `Eof`.
    #[must_use]
    pub fn token(&self, nth: isize) -> Token<G::Kind> {
        let none = || Token::new(G::KINDS[usize::from(END)], 0..0);
        self.index(nth).map_or_else(none, |index| self.stream.token(index))
    }

    /// The kind of that token.
    #[must_use]
    pub fn kind(&self, nth: isize) -> G::Kind {
        self.token(nth).kind
    }

    /// The text of that token.
    #[must_use]
    pub fn text(&self, nth: isize) -> &'a G::Text {
        self.text_of(self.token(nth))
    }

    /// The hidden tokens between that token and the one before it, in order.
    #[must_use]
    pub fn hidden_before(&self, nth: isize) -> &'a [Token<G::Kind>] {
        let Stream { tokens, read } = self.stream;
        let first = |index: usize| index.checked_sub(1).map_or(0, |before| read[before] + 1);
        self.index(nth).map_or(&[], |index| &tokens[first(index)..read[index]])
    }

    /// The text that a hook has given to `token`, or else the input in its span.
    #[must_use]
    pub fn text_of(&self, token: Token<G::Kind>) -> &'a G::Text {
        let text = self.places.text_of(&token);
        text.part(0..text.len())
    }

    /// The line and the column of an offset, both from 1.
    #[must_use]
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        self.places.locate(offset)
    }

    /// The name of the open rule.
    #[must_use]
    pub fn rule(&self) -> &'a str {
        self.open.name()
    }

    /// The children that the open rule has so far, without hidden tokens.
    pub fn children(&self) -> impl Iterator<Item = Child<'a, G::Text>> + Clone + use<'a, G> {
        self.open.children()
    }

    /// Adds an error to those of the parse, which goes on.
    pub fn reject(&mut self, span: impl Into<Span>, message: impl Display) {
        self.rejections.push((span.into(), message.to_string()));
    }

    fn index(&self, nth: isize) -> Option<usize> {
        let index = self.open.position().checked_add_signed(if nth > 0 { nth - 1 } else { nth })?;
        (nth != 0).then(|| index.min(self.stream.read.len() - 1))
    }
}

/// The tokens on all channels. The last is the end of the input.
pub(super) struct Stream<K> {
    tokens: Vec<Token<K>>,
    /// The index of each that is not hidden.
    read: Vec<usize>,
}

impl<K: Copy> Stream<K> {
    pub fn new(mut tokens: Vec<Token<K>>, end: Token<K>) -> Self {
        tokens.push(end);
        Self { read: (0..tokens.len()).filter(|&index| !tokens[index].is_hidden()).collect(), tokens }
    }

    /// The one with this index among those that are not hidden.
    pub fn token(&self, index: usize) -> Token<K> {
        self.tokens[self.read[index]]
    }

    /// The same tokens after the repairs that have made `leaves` of them.
    pub fn repaired(&self, leaves: &Leaves<'_>, kinds: &[K]) -> Self {
        let (end, mut rest) = (self.tokens[self.tokens.len() - 1], self.tokens.iter().copied().peekable());
        let (mut tokens, mut read) = (Vec::new(), leaves.read.iter().peekable());
        for (index, piece) in leaves.pieces.iter().enumerate() {
            let is_read = read.next_if(|leaf| leaf.piece as usize == index).is_some();
            if piece.tag.has(Tag::MISSING) {
                let at = piece.start as usize;
                tokens.push(Token::new(kinds[usize::from(piece.tag.kind())], at..at));
            } else if !piece.tag.has(Tag::SKIPPED | Tag::ERROR) {
                tokens.extend(core::iter::from_fn(|| rest.next_if(Token::is_hidden)));
                tokens.extend(rest.next().filter(|_| is_read));
            }
        }
        tokens.extend(rest.filter(Token::is_hidden));
        Self::new(tokens, end)
    }
}
