//! The call stacks of a search through the nodes of a token.

use alloc::vec::Vec;

use crate::memo::Memo;

/// A stack is 0 if it is empty, or else one more than the index of its top frame. Equal stacks are the same number.
#[derive(Default)]
pub(super) struct Frames {
    /// The top of each stack, and the stack below.
    all: Vec<(usize, usize)>,
    stacks: Memo,
}

impl Frames {
    pub fn push(&mut self, top: usize, below: usize) -> usize {
        let key = [below as u32, top as u32, (top as u64 >> 32) as u32];
        let stack = self.stacks.get(key).unwrap_or_else(|| {
            self.all.push((top, below));
            self.stacks.insert(key, self.all.len() as u32);
            self.all.len() as u32
        });
        stack as usize
    }

    /// The top of a `stack` that is not empty, and the stack below.
    #[inline]
    pub fn pop(&self, stack: usize) -> (usize, usize) {
        self.all[stack - 1]
    }
}
