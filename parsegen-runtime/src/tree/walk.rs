//! Walks over a tree. They follow the links in the elements, so they need no stack.

use alloc::vec::Vec;
use core::fmt;

use super::Node;
use crate::Text;

/// A step of a [`Walk`].
pub enum Event<'tree, T: ?Sized = str> {
    /// Before the node's children.
    Enter(Node<'tree, T>),
    /// After the node's children.
    Leave(Node<'tree, T>),
}

/// The iterator of [`Node::walk`].
pub struct Walk<'tree, T: ?Sized = str> {
    top: Node<'tree, T>,
    /// The innermost node that is entered and not yet left.
    open: Option<Node<'tree, T>>,
    /// The first element that is not yet entered.
    next: u32,
}

// A derive would ask these of `T` too.
impl<T: ?Sized> Clone for Event<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Event<'_, T> {}

impl<T: ?Sized> PartialEq for Event<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Enter(a), Self::Enter(b)) | (Self::Leave(a), Self::Leave(b)) if a == b)
    }
}

impl<T: ?Sized> Eq for Event<'_, T> {}

impl<T: Text + ?Sized> fmt::Debug for Event<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enter(node) => formatter.debug_tuple("Enter").field(node).finish(),
            Self::Leave(node) => formatter.debug_tuple("Leave").field(node).finish(),
        }
    }
}

impl<T: ?Sized> Clone for Walk<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T: Text + ?Sized> fmt::Debug for Walk<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Walk")
            .field("top", &self.top)
            .field("open", &self.open)
            .finish_non_exhaustive()
    }
}

impl<T: Text + ?Sized> Walk<'_, T> {
    /// Passes over what is left of the innermost open node, so that the next event leaves it.
    pub fn skip_children(&mut self) {
        if let Some(open) = self.open {
            self.next = open.element().after;
        }
    }
}

impl<'tree, T: Text + ?Sized> Iterator for Walk<'tree, T> {
    type Item = Event<'tree, T>;

    #[inline]
    fn next(&mut self) -> Option<Event<'tree, T>> {
        match self.open {
            Some(open) if open.element().after == self.next => {
                self.open = if open == self.top { None } else { open.parent() };
                Some(Event::Leave(open))
            }
            None if self.next > self.top.index => None,
            _ => {
                let node = self.top.tree.node(self.next);
                (self.open, self.next) = (Some(node), self.next + 1);
                Some(Event::Enter(node))
            }
        }
    }
}

impl<'tree, T: Text + ?Sized> Node<'tree, T> {
    /// Enters and leaves this node and each one in it, skipped tokens too: what a listener hears.
    #[must_use]
    pub fn walk(self) -> Walk<'tree, T> {
        Walk { top: self, open: None, next: self.index }
    }

    /// This node and each one in it, parents before their children, without skipped tokens.
    pub fn preorder(self) -> impl Iterator<Item = Self> + Clone {
        self.subtree().filter(|node| !node.is_skipped())
    }

    /// This node and each one in it, children before their parents, without skipped tokens.
    pub fn postorder(self) -> impl Iterator<Item = Self> + Clone {
        self.walk().filter_map(|event| match event {
            Event::Leave(node) if !node.is_skipped() => Some(node),
            _ => None,
        })
    }
}

/// What a method of a generated `Visitor` makes of its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Visit<T> {
    /// This is the node's value. Its children are visited only if the method did so itself.
    Value(T),
    /// Visit the children, and combine their values into the node's. This takes no room on the call stack.
    Children,
}

/// The value of `top`: the one that `offer` gives it, or else those of its children, combined.
pub fn visit<'tree, Visitor: ?Sized, Input: Text + ?Sized, T: Default>(
    visitor: &mut Visitor,
    top: Node<'tree, Input>,
    offer: impl Fn(&mut Visitor, Node<'tree, Input>) -> Visit<T>,
    combine: impl Fn(&mut Visitor, Node<'tree, Input>, T, T) -> T,
) -> T {
    // The value so far of each open node that has one.
    let mut values: Vec<(Node<'tree, Input>, T)> = Vec::new();
    let mut walk = top.walk();
    while let Some(event) = walk.next() {
        let (node, value) = match event {
            Event::Enter(node) if node.is_skipped() => continue,
            Event::Enter(node) => match offer(visitor, node) {
                Visit::Value(value) => (node, value),
                Visit::Children => continue,
            },
            Event::Leave(node) => match values.pop_if(|(owner, _)| *owner == node) {
                Some(combined) => combined,
                None => continue,
            },
        };
        let Some(parent) = node.parent().filter(|_| node != top) else { return value };
        if matches!(event, Event::Enter(_)) {
            walk.skip_children();
        }
        let value = match values.pop_if(|(owner, _)| *owner == parent) {
            Some((_, earlier)) => combine(visitor, parent, earlier, value),
            None => value,
        };
        values.push((parent, value));
    }
    T::default()
}

/// The values of the children of `top`, combined.
pub fn visit_children<'tree, Visitor: ?Sized, Input: Text + ?Sized, T: Default>(
    visitor: &mut Visitor,
    top: Node<'tree, Input>,
    offer: impl Fn(&mut Visitor, Node<'tree, Input>) -> Visit<T>,
    combine: impl Fn(&mut Visitor, Node<'tree, Input>, T, T) -> T,
) -> T {
    visit(
        visitor,
        top,
        |visitor, node| if node == top { Visit::Children } else { offer(visitor, node) },
        combine,
    )
}
