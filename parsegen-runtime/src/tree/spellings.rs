//! What hooks add to a finished tree: errors, and texts for tokens that are not the input's.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::{Node, Tree};
use crate::error::sorted;
use crate::leaves::Tag;
use crate::{Error, Text};

#[derive(Clone, Default)]
pub(super) struct Spellings {
    /// All of them, one after the other.
    texts: String,
    /// The element of each, in order, and where its text ends.
    ends: Vec<(u32, usize)>,
}

impl Tree<'_> {
    /// Each of the `spellings` comes with the index of its token among those of the input that are not skipped.
    pub(crate) fn spell(&mut self, spellings: &mut dyn Iterator<Item = (u32, &str)>) {
        let store = &mut self.store;
        let is_read = |tag: Tag| !tag.has(Tag::RULE | Tag::ERROR | Tag::SKIPPED | Tag::MISSING);
        let mut tokens = store.elements.iter().zip(0..).filter(|(element, _)| is_read(element.tag)).zip(0..);
        for (wanted, text) in spellings {
            let Some(((_, element), _)) = tokens.find(|&(_, index)| index == wanted) else { return };
            store.spellings.texts.push_str(text);
            store.spellings.ends.push((element, store.spellings.texts.len()));
        }
    }

    /// Adds `errors`, which are in order, to its own.
    pub(crate) fn add_errors(&mut self, errors: Vec<Error>) {
        if !errors.is_empty() {
            self.store.errors.extend(errors);
            self.store.errors = sorted(mem::take(&mut self.store.errors), Error::span);
        }
    }
}

impl<'tree, T: Text + ?Sized> Node<'tree, T> {
    /// The text that a [hook](crate::hook) has given to this token, in the place of its [`text`](Self::text) in the input.
    /// [`to_sexpr`](Self::to_sexpr) prints it. A hidden token has none.
    #[must_use]
    pub fn spelling(self) -> Option<&'tree str> {
        let Spellings { texts, ends } = &self.tree.spellings;
        let index = ends.binary_search_by_key(&self.index, |&(element, _)| element).ok()?;
        Some(&texts[index.checked_sub(1).map_or(0, |before| ends[before].1)..ends[index].1])
    }
}
