//! Follows the tokens of a whole input, to tell a lexer which can come next.
//!
//! It is a prediction with one edge that never ends. So it is a deterministic pushdown automaton whose transitions are
//! learnt once and kept for later parses, and a token costs it one look-up, or two where a rule ends.

use alloc::vec::Vec;
use core::mem;

use super::adaptive::{Node, Predictor, Transition, renew};
use super::{Budget, Pool, Stuck};
use crate::network::Network;
use crate::stepper::{Stacks, Stepper};
use crate::text::Slice;
use crate::token::Kind;

/// It may be asked about several kinds for one token, so it has the budget of an input this many times as long.
const QUESTIONS: usize = 8;

pub(crate) struct Guide<'a> {
    predictor: Predictor<'a>,
    /// The upper parts of the stacks, and what is set aside below them.
    readings: Stacks,
    set_aside: Vec<Stacks>,
    budget: Budget,
    /// Whether it has passed a limit, and so has said that a token cannot come without knowing.
    pub is_exhausted: bool,
}

impl<'a> Guide<'a> {
    /// At the start of the public rule with this index, in an input of `length` bytes.
    pub fn new(network: Network<'a>, entry: usize, pool: &'a Pool, length: usize) -> Self {
        let (mut predictor, mut stepper) = (Predictor::new(network, pool), Stepper::new(network));
        let cache = renew(&mut predictor.cache, pool);
        mem::swap(&mut stepper.memory, &mut cache.memory);
        let readings = stepper.start(entry);
        cache.memory = stepper.memory;
        let budget = Budget::for_input(length.saturating_mul(QUESTIONS));
        Self { predictor, readings, set_aside: Vec::new(), budget, is_exhausted: false }
    }

    /// Whether a token can come next. A guard that reads `state`, or a `text` that is not given, may go either way.
    pub fn fits(&mut self, kind: Kind, text: Option<Slice<'_>>) -> bool {
        matches!(self.transition(kind, || text), Transition::Readings { .. })
    }

    /// Moves over a token, if it can come next.
    #[inline]
    pub fn consume<'t>(&mut self, kind: Kind, text: impl Fn() -> Slice<'t>) -> bool {
        let Transition::Readings { readings, pops, pushes } = self.transition(kind, || Some(text())) else {
            return false;
        };
        self.readings = readings;
        if pops {
            self.set_aside.pop();
        }
        if pushes != Stacks::NONE {
            self.set_aside.push(pushes);
        }
        true
    }

    #[inline]
    fn transition<'t>(&mut self, kind: Kind, text: impl Fn() -> Option<Slice<'t>>) -> Transition {
        let Predictor { network, cache: Some(cache), .. } = &mut self.predictor else {
            return Transition::Fail;
        };
        let (guards, budget) = (|guard| network.guard(guard, text()), &mut self.budget);
        let mut found = cache.transition(network, Node::Readings(self.readings), kind.into(), guards, budget);
        // What was set aside takes a token before it returns, so one frame settles it.
        if let (Ok(Transition::Branch(branch)), Some(below)) = (found, self.set_aside.last()) {
            found = cache.transition(network, Node::Branch(branch), below.0, guards, budget);
        }
        found.unwrap_or_else(|_: Stuck| {
            self.is_exhausted = true;
            Transition::Fail
        })
    }
}
