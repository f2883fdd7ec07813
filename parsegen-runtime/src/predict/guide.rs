//! Follows the tokens of a whole input, to tell a lexer which can come next.
//!
//! It is a prediction with one edge that never ends. So it is a deterministic pushdown automaton whose transitions are
//! learnt once and kept for later parses, and a token mostly costs it one look-up and no branch.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use super::adaptive::{Move, Node, Predictor, Transition};
use super::{Budget, Pool};
use crate::network::Network;
use crate::stepper::Stacks;
use crate::text::Slice;
use crate::token::Kind;

/// It may be asked about several kinds for one token, so it has the budget of an input this many times as long.
const QUESTIONS: usize = 8;

/// The bits of an index into the recent moves.
const RECENT_BITS: u32 = 11;

pub(crate) struct Guide<'a> {
    predictor: Predictor<'a>,
    /// The upper parts of the stacks, and what is set aside below them, on top of [`Stacks::NONE`].
    readings: Stacks,
    set_aside: Vec<Stacks>,
    budget: Budget,
    /// Whether it has passed a limit, and so has said that a token cannot come without knowing.
    pub is_exhausted: bool,
}

impl<'a> Guide<'a> {
    /// At the start of the public rule with this index, in an input of `length` bytes.
    pub fn new(network: Network<'a>, entry: usize, pool: &'a Pool, length: usize) -> Self {
        let mut predictor = Predictor::new(network, pool);
        let readings = predictor.with_stepper(|stepper, cache| {
            cache.recent_moves.resize(1 << RECENT_BITS, Move::FAIL);
            stepper.start(entry)
        });
        let budget = Budget::for_input(length.saturating_mul(QUESTIONS));
        Self { predictor, readings, set_aside: vec![Stacks::NONE], budget, is_exhausted: false }
    }

    /// Whether a token can come next. A guard that reads `state`, or a `text` that is not given, may go either way.
    pub fn fits(&mut self, kind: Kind, text: Option<Slice<'_>>) -> bool {
        self.find(kind, || text).readings != Stacks::NONE
    }

    /// Moves over a token, if it can come next.
    #[inline]
    pub fn consume<'t>(&mut self, kind: Kind, text: impl Fn() -> Slice<'t>) -> bool {
        let Move { readings, pops, pushes, .. } = self.find(kind, || Some(text()));
        if readings == Stacks::NONE {
            return false;
        }
        let kept = self.set_aside.len() - usize::from(pops);
        self.readings = readings;
        self.set_aside.truncate(kept);
        self.set_aside.push(pushes);
        self.set_aside.truncate(kept + usize::from(pushes != Stacks::NONE));
        true
    }

    /// Lets `ask` have the guide as it would be after `count` empty tokens of this kind, if they can come.
    pub fn suppose<R>(
        &mut self,
        (kind, count): (Kind, usize),
        ask: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        let (readings, kept) = (self.readings, self.set_aside.len().saturating_sub(count));
        let at_risk = self.set_aside[kept..].to_vec();
        let answer = (0..count).all(|_| self.consume(kind, Slice::default)).then(|| ask(self));
        self.readings = readings;
        self.set_aside.splice(kept.., at_risk);
        answer
    }

    #[inline(always)]
    fn find<'t>(&mut self, kind: Kind, text: impl Fn() -> Option<Slice<'t>>) -> Move {
        let below = self.set_aside.last().map_or(0, |below| below.0);
        let from = (u64::from(self.readings.0) << 32 | u64::from(below), kind);
        let slot = ((from.0 ^ u64::from(kind) << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - RECENT_BITS)) as usize;
        match self.predictor.cache.as_ref().and_then(|cache| cache.recent_moves.get(slot)) {
            Some(known) if known.from == from => *known,
            _ => self.work_out(from, slot, text()),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, from @ (stacks, kind): (u64, Kind), slot: usize, text: Option<Slice<'_>>) -> Move {
        let Predictor { network, cache: Some(cache), .. } = &mut self.predictor else { return Move::FAIL };
        let (has_asked, budget) = (Cell::new(false), &mut self.budget);
        let guards = &mut |guard| {
            has_asked.set(true);
            network.guard(guard, text)
        };
        let readings = Node::Readings(self.readings);
        let mut found =
            budget.spend(1).and_then(|()| cache.transition(network, readings, kind.into(), guards, budget));
        // What was set aside takes a token before it returns, so one frame settles it.
        if let Ok(Transition::Branch(branch)) = found {
            found = cache.transition(network, Node::Branch(branch), stacks as u32, guards, budget);
        }
        let step = match found {
            Ok(Transition::Readings { readings, pops, pushes }) => Move { from, readings, pops, pushes },
            _ => Move { from, ..Move::FAIL },
        };
        self.is_exhausted |= found.is_err();
        if found.is_ok() && !has_asked.get() {
            cache.recent_moves[slot] = step;
        }
        step
    }
}
