//! The transitions that predictions have taken lately, in a table where each is found by one load.

use alloc::vec::Vec;

use super::adaptive::{Node, Transition};
use crate::network::Flags;
use crate::stepper::Stacks;

const MOST_SLOTS: usize = 1 << 15;

/// Each slot holds the latest transition with its hash.
#[derive(Debug, Default)]
pub(super) struct Recent {
    /// Their number is 0 or a power of two.
    slots: Vec<(u64, Packed)>,
}

/// A [`Transition`] that fits two registers. No id of a cache takes more than 29 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packed {
    tagged: u32,
    pushes: Stacks,
}

impl Recent {
    #[inline(always)]
    pub fn find(&self, node: Node, input: u32) -> Option<Packed> {
        let key = key(node, input)?;
        self.slots.get(self.slot(key)).filter(|slot| slot.0 == key).map(|slot| slot.1)
    }

    /// It has room in proportion to the number of all the `known` transitions.
    pub fn remember(&mut self, node: Node, input: u32, transition: Transition, known: usize) {
        let Some(key) = key(node, input) else { return };
        let wanted = (2 * known).next_power_of_two().min(MOST_SLOTS);
        if self.slots.len() < wanted {
            self.slots = alloc::vec![(key, transition.into()); wanted];
        }
        let slot = self.slot(key);
        self.slots[slot] = (key, transition.into());
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - MOST_SLOTS.ilog2());
        hash as usize & self.slots.len().wrapping_sub(1)
    }
}

/// There is none for a decision with flags, which is rare.
#[inline(always)]
fn key(node: Node, input: u32) -> Option<u64> {
    let (id, input) = match node {
        Node::Readings(readings) => (readings.0, input),
        Node::Decision(state, Flags::NONE) => (state, 1 << 16 | input),
        Node::Decision(..) => return None,
        Node::Branch(branch) => (1 << 31 | branch, input),
    };
    Some(u64::from(input) << 32 | u64::from(id))
}

impl Packed {
    /// The next readings, if the transition only leads to those.
    #[inline(always)]
    pub fn readings(self) -> Option<Stacks> {
        (self.tagged >> 29 == 0).then_some(Stacks(self.tagged))
    }

    /// The edge, if the transition names one.
    #[inline(always)]
    pub fn edge(self) -> Option<usize> {
        (self.tagged >> 29 == 4).then_some((self.tagged & !0 >> 3) as usize)
    }
}

impl From<Transition> for Packed {
    fn from(transition: Transition) -> Self {
        let (tag, id, pushes) = match transition {
            Transition::Readings { readings, pops, pushes } => {
                (u32::from(pops) | u32::from(pushes != Stacks::NONE) << 1, readings.0, pushes)
            }
            Transition::Edge(edge) => (4, edge, Stacks::NONE),
            Transition::Branch(branch) => (5, branch, Stacks::NONE),
            Transition::Fail => (6, 0, Stacks::NONE),
        };
        Self { tagged: tag << 29 | id, pushes }
    }
}

impl From<Packed> for Transition {
    #[inline(always)]
    fn from(Packed { tagged, pushes }: Packed) -> Self {
        let id = tagged & !0 >> 3;
        match tagged >> 29 {
            tag @ ..4 => Self::Readings { readings: Stacks(id), pops: tag & 1 == 1, pushes },
            4 => Self::Edge(id),
            5 => Self::Branch(id),
            _ => Self::Fail,
        }
    }
}
