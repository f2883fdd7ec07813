//! How a parser makes the decisions that its next token does not settle.

use alloc::vec::Vec;

use super::{Input, Parser};
use crate::error;
use crate::network::Network;
use crate::predict::{Pool, Predictor, Stuck, run_automaton, run_cyclic_automaton};

/// What only a parser with adaptive prediction keeps.
pub struct Adaptive<'grammar> {
    predictor: Predictor<'grammar>,
    /// The state that each open call returns to, outermost first.
    calls: Vec<u32>,
}

impl<'grammar> Adaptive<'grammar> {
    /// For one parse.
    #[must_use]
    pub fn new(network: Network<'grammar>, pool: &'grammar Pool) -> Self {
        Self { predictor: Predictor::new(network, pool), calls: Vec::new() }
    }
}

impl<'input, I: Input<'input>, A> Parser<I, A> {
    /// The edge that an automaton without a cycle names.
    #[inline]
    pub fn look(&mut self, automaton: &[u8]) -> Option<usize> {
        run_automaton(automaton, self.input.ahead()).ok()
    }

    /// The edge that an automaton with a cycle names.
    pub fn look_far(&mut self, automaton: &[u8]) -> Option<usize> {
        let edge = run_cyclic_automaton(automaton, self.input.ahead(), &mut self.budget);
        self.unless_stuck(edge)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unless_stuck(&mut self, edge: Result<usize, Stuck>) -> Option<usize> {
        if edge == Err(Stuck::Limit) {
            self.stop(error::too_much_lookahead);
        }
        edge.ok()
    }
}

impl<'input, I: Input<'input>> Parser<I, Adaptive<'_>> {
    /// Notes the state that the coming call returns to.
    #[inline]
    pub fn enter(&mut self, returns_to: u32) {
        self.adaptive.calls.push(returns_to);
    }

    /// Notes that the call has returned.
    #[inline]
    pub fn leave(&mut self) {
        self.adaptive.calls.pop();
    }

    /// The edge to take from this state of the network.
    #[inline(never)]
    pub fn predict(&mut self, state: u32) -> Option<usize> {
        let at_this_token = |outcome: &&super::GuardOutcome| outcome.at == self.input.next_span().start;
        let recent = self.guards.iter().rev().take_while(at_this_token).count();
        let guards = &self.guards[self.guards.len() - recent..];
        let Adaptive { predictor, calls } = &mut self.adaptive;
        let edge = predictor.predict(state, calls, self.input.ahead(), guards, &mut self.budget);
        self.unless_stuck(edge)
    }
}
