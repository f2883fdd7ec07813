//! The moves that a walk over a text has made lately. A text makes the same few again and again, and each then costs one load.

use alloc::vec::Vec;

use super::Stacks;
use crate::token::Kind;

const SLOTS: usize = 1 << 12;

/// A short text is not worth the slots.
const FORGOTTEN_AT_FIRST: u32 = 64;

/// A move over a token in which no guard has a say.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub from: Stacks,
    pub kind: Kind,
    pub to: Stacks,
    /// Whether a sentence can end before the token, if the walk asks that.
    pub may_end: bool,
}

#[derive(Debug, Default)]
pub(super) struct Recent {
    slots: Vec<Move>,
    forgotten: u32,
}

impl Recent {
    #[inline(always)]
    pub fn find(&self, from: Stacks, kind: Kind) -> Option<&Move> {
        self.slots.get(slot(from, kind)).filter(|known| (known.from, known.kind) == (from, kind))
    }

    pub fn remember(&mut self, made: Move) {
        if self.forgotten < FORGOTTEN_AT_FIRST {
            self.forgotten += 1;
            return;
        }
        self.slots.resize(SLOTS, made);
        self.slots[slot(made.from, made.kind)] = made;
    }
}

#[inline(always)]
fn slot(from: Stacks, kind: Kind) -> usize {
    (from.0 as usize).wrapping_mul(37).wrapping_add(kind.into()) % SLOTS
}
