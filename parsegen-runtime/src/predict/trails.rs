//! Remembers how long lookaheads ended, so that the next ones over the same stretch of the input can stop early.
//!
//! In `(" "+ "a" | " ")*` the choice at each blank reads to the end of the run. The second such lookahead is soon in the same
//! state at the same place as the first, and so has the same outcome (Reps, 1998). Lookahead is mostly short, so a parse
//! leaves trails only once it has spent many times the length of its input.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::memo::{Key, Memo};

/// A trail has a point at each position that is a multiple of this.
const STRIDE: usize = 8;

/// The trails that reach past the parser's position.
#[derive(Debug, Default)]
pub struct Trails {
    /// The edge that a lookahead came to from each point.
    outcomes: Memo,
    furthest: usize,
    /// The points of the running lookahead.
    points: Vec<Key>,
    /// The number of each stack, by its top and the number of the rest.
    stacks: Memo,
    stack_count: u32,
    /// The frames of the latest stack, each with the number of the stack up to it.
    latest: Vec<(u32, u32)>,
}

impl Trails {
    /// Begins a lookahead at `position` with the trails that a parser has `kept`, or with new ones.
    pub(crate) fn start(kept: &mut Option<Box<Self>>, position: usize) -> &mut Self {
        let trails = kept.get_or_insert_default();
        trails.points.clear();
        if position > trails.furthest && trails.furthest > 0 {
            **trails = Self::default();
        }
        trails
    }

    /// Whether a lookahead that has moved between these positions is at a point.
    #[inline]
    pub(crate) fn is_point([from, to]: [usize; 2]) -> bool {
        from / STRIDE != to / STRIDE
    }

    /// The outcome of an earlier lookahead that was in this `state` here, above the same `stack`.
    pub(super) fn visit(
        &mut self,
        position: usize,
        state: u32,
        stack: &mut dyn Iterator<Item = u32>,
    ) -> Option<usize> {
        let high_bits = (position as u64 >> 31) as u32;
        let point = [position as u32 & !(1 << 31), state, self.number(&mut stack.chain([high_bits]))];
        self.furthest = self.furthest.max(position);
        let known = self.outcomes.get(point);
        self.points.extend(known.is_none().then_some(point));
        known.map(|edge| edge as usize)
    }

    /// Ends the running lookahead.
    pub(crate) fn finish(&mut self, edge: usize) {
        self.points.drain(..).for_each(|point| self.outcomes.insert(point, edge as u32));
    }

    fn number(&mut self, stack: &mut dyn Iterator<Item = u32>) -> u32 {
        let mut below = 0;
        for (height, frame) in stack.enumerate() {
            if self.latest.get(height).is_none_or(|&(known, _)| known != frame) {
                let number = self.stacks.get([below, frame, 0]).unwrap_or_else(|| {
                    self.stack_count += 1;
                    self.stacks.insert([below, frame, 0], self.stack_count);
                    self.stack_count
                });
                self.latest.truncate(height);
                self.latest.push((frame, number));
            }
            below = self.latest[height].1;
        }
        below
    }
}
