//! Adaptive prediction: a lookahead automaton that is built while it runs, and kept for later parses.
//!
//! It is ALL(*) (Parr, Harwell and Fisher, 2014) in one pass. Where that first guesses at the callers and
//! starts again if the guess is not enough, this automaton branches on the real frames of the call stack, at
//! the token at which an edge returns while another is still viable. Those branches are cached like the rest.

use alloc::boxed::Box;

use super::{Budget, Pool, Stuck};
use crate::network::{ACCEPT, Network, State};
use crate::stepper::{GuardOutcome, Key, Memory, Stacks, Table};
use crate::token::{END, Kind};

/// A cache that has grown past this many bytes is emptied before the next prediction.
const MAX_CACHE_BYTES: usize = 64 << 20;

/// What is known of the predictions of one grammar.
#[derive(Debug, Default)]
pub(super) struct Cache {
    /// From a [`Node`] and a token or a frame, to a [`Transition`].
    pub transitions: Table,
    /// How many [`Node::Branch`]es there are.
    pub branches: u32,
    pub memory: Memory,
    pub is_full: bool,
}

impl Cache {
    pub fn note_size(&mut self) {
        self.is_full = self.transitions.bytes() + self.memory.bytes() > MAX_CACHE_BYTES;
    }
}

/// A state of the automaton.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    /// Before the first token of this decision.
    Decision(State),
    /// Between tokens. Each top is an edge that is still viable, and below it are that edge's stacks.
    Readings(Stacks),
    /// Waiting for the next frame of the call stack.
    Branch(u32),
}

impl Node {
    #[inline(always)]
    pub fn key(self, input: u32) -> Key {
        match self {
            Self::Decision(state) => [state, input, 0],
            Self::Readings(readings) => [readings.0, input, 1],
            Self::Branch(branch) => [branch, input, 2],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Transition {
    Edge(u32),
    /// To readings that stand on the same part of the call stack as before.
    Readings(Stacks),
    /// To readings that have taken over the frames just read.
    Deeper(Stacks),
    Branch(u32),
    Fail,
}

impl Transition {
    pub fn pack(self) -> u32 {
        match self {
            Self::Edge(edge) => edge << 3,
            Self::Readings(readings) => readings.0 << 3 | 1,
            Self::Deeper(readings) => readings.0 << 3 | 2,
            Self::Branch(branch) => branch << 3 | 3,
            Self::Fail => 4,
        }
    }

    #[inline(always)]
    pub fn unpack(packed: u32) -> Self {
        match packed & 7 {
            0 => Self::Edge(packed >> 3),
            1 => Self::Readings(Stacks(packed >> 3)),
            2 => Self::Deeper(Stacks(packed >> 3)),
            3 => Self::Branch(packed >> 3),
            _ => Self::Fail,
        }
    }
}

/// Takes the innermost frame off a call stack.
#[inline(always)]
pub(super) fn pop(stack: &mut &[State]) -> State {
    let Some((&frame, outer)) = stack.split_last() else { return ACCEPT };
    *stack = outer;
    frame
}

/// Makes the adaptive decisions of one parse, with a cache borrowed from its grammar's pool.
#[derive(Debug)]
pub struct Predictor<'a> {
    network: Network<'a>,
    pool: &'a Pool,
    cache: Option<Box<Cache>>,
}

impl<'a> Predictor<'a> {
    /// `pool` must serve no other network.
    #[inline]
    #[must_use]
    pub fn new(network: Network<'a>, pool: &'a Pool) -> Self {
        Self { network, pool, cache: None }
    }

    /// The first edge of `state` that can parse `tokens`, given the return states on `stack`, outermost first,
    /// and the `guards` that have been run before the first token.
    ///
    /// It stops reading when one edge is left, so on faulty input it may name an edge that will fail.
    ///
    /// # Errors
    ///
    /// If no edge can parse `tokens`, or the budget is spent.
    #[inline]
    pub fn predict(
        &mut self,
        state: State,
        mut stack: &[State],
        mut tokens: impl Iterator<Item = Kind>,
        mut guards: &[GuardOutcome],
        budget: &mut Budget,
    ) -> Result<usize, Stuck> {
        let cache = match &mut self.cache {
            Some(cache) if !cache.is_full => cache,
            cache => renew(cache, self.pool),
        };
        let mut node = Node::Decision(state);
        loop {
            let kind = tokens.next().unwrap_or(END);
            let mut outer = stack;
            let mut known =
                if guards.is_empty() { cache.transitions.get(node.key(kind.into())) } else { None };
            let transition = loop {
                budget.spend(1)?;
                match known.map(Transition::unpack) {
                    Some(Transition::Branch(branch)) => {
                        known = cache.transitions.get(Node::Branch(branch).key(pop(&mut outer)));
                    }
                    Some(transition) => break transition,
                    None => {
                        let guards = core::mem::take(&mut guards);
                        let (transition, frames) =
                            cache.learn(&self.network, node, kind, stack, guards, budget)?;
                        outer = &stack[..stack.len().saturating_sub(frames)];
                        break transition;
                    }
                }
            };
            match transition {
                Transition::Edge(edge) => return Ok(edge as usize),
                Transition::Readings(readings) => node = Node::Readings(readings),
                Transition::Deeper(readings) => (node, stack) = (Node::Readings(readings), outer),
                Transition::Branch(_) | Transition::Fail => return Err(Stuck::Syntax),
            }
        }
    }
}

#[cold]
fn renew<'a>(cache: &'a mut Option<Box<Cache>>, pool: &Pool) -> &'a mut Box<Cache> {
    cache.insert(pool.take().unwrap_or_default())
}

impl Drop for Predictor<'_> {
    fn drop(&mut self) {
        if let Some(cache) = self.cache.take().filter(|cache| !cache.is_full) {
            self.pool.give(cache);
        }
    }
}
