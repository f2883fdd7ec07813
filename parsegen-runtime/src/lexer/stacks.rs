//! Stacks that are copied by copying a number, so that a lexer can be put back to an earlier place.

use alloc::vec::Vec;

/// One of some [`Stacks`]. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stack(usize);

/// Every distinct stack so far, as a tree in which a push leads to a child.
#[derive(Debug, Default)]
pub(crate) struct Stacks(Vec<Cell>);

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    top: usize,
    depth: usize,
    below: Stack,
    /// The empty stack ends a list of children.
    first_child: Stack,
    sibling: Stack,
}

impl Stacks {
    pub fn push(&mut self, below: Stack, top: usize) -> Stack {
        if self.0.is_empty() {
            self.0.push(Cell::default());
        }
        let Cell { depth, first_child, .. } = self.0[below.0];
        let mut child = first_child;
        while child != Stack::default() && self.0[child.0].top != top {
            child = self.0[child.0].sibling;
        }
        if child == Stack::default() {
            child = Stack(self.0.len());
            self.0.push(Cell {
                top,
                depth: depth + 1,
                below,
                first_child: Stack::default(),
                sibling: first_child,
            });
            self.0[below.0].first_child = child;
        }
        child
    }

    /// The top of `stack` and what lies below it, unless it is empty.
    pub fn pop(&self, stack: Stack) -> Option<(usize, Stack)> {
        self.0.get(stack.0).filter(|cell| cell.depth > 0).map(|cell| (cell.top, cell.below))
    }

    pub fn depth(&self, stack: Stack) -> usize {
        self.0.get(stack.0).map_or(0, |cell| cell.depth)
    }
}
