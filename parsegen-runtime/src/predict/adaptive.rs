//! Adaptive prediction: a lookahead automaton that is built while it runs, and kept for later parses.
//!
//! It is ALL(*) (Parr, Harwell and Fisher, 2014) with two changes.
//!
//! - ALL(*) first guesses at the callers, and starts again if the guess is not enough. This automaton branches
//!   on the real frames of the call stack, when an edge returns while another is still viable. Those branches
//!   are cached like the rest.
//! - When all edges are inside the same construct, such as a list of arguments, what tells them apart is set
//!   aside on a stack until it ends. The states in between are shared by every decision and every depth of
//!   nesting. Without that, real Java makes new states at most tokens, for ever.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;

use super::guarded::Guarded;
use super::learn::Branch;
use super::recent::{Packed, Recent};
use super::recognizer::Automaton;
use super::{Ahead, Budget, COUNT, Pool, Stuck};
use crate::memo::{Key, Memo};
use crate::network::{ACCEPT, Flags, Network, State};
use crate::stepper::{Memory, Stacks, Stepper};
use crate::token::Kind;

/// A cache that has grown past this many bytes is emptied before the next prediction.
const MAX_CACHE_BYTES: usize = 96 << 20;

/// What is known of the predictions of one grammar.
#[derive(Debug, Default)]
pub struct Cache {
    /// From a [`Node`] and its input to an index into `transitions`.
    pub(super) table: Memo,
    pub(super) transitions: Vec<Transition>,
    pub(super) recent: Recent,
    pub(super) branches: Vec<Branch>,
    pub(super) guarded: Guarded,
    pub(super) memory: Memory,
    pub(super) is_full: bool,
    /// What the running prediction has set aside.
    pub(super) set_aside: Vec<Stacks>,
    /// For a guide: each slot holds the latest move with its hash.
    pub(super) recent_moves: Vec<Move>,
    pub(super) automaton: Automaton,
}

/// A state of the automaton.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    /// Reads the first token of this decision, which is reached with these flags.
    Decision(State, Flags),
    /// Reads a token. The rank of each stack is its edge plus 1, or 0 if its bottom is set aside.
    Readings(Stacks),
    /// Reads the frame that the readings return to: what was set aside last, or else the next of the call stack.
    Branch(u32),
}

impl Node {
    #[inline(always)]
    pub fn key(self, input: u32) -> Key {
        match self {
            Self::Decision(state, flags) => [state, input | flags.0 & Flags::BLIND.0, flags.0 << 2],
            Self::Readings(readings) => [readings.0, input, 1],
            Self::Branch(branch) => [branch, input, 2],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Transition {
    Edge(u32),
    Fail,
    Branch(u32),
    Readings {
        readings: Stacks,
        /// Whether they have taken over the frames that were read for this token.
        pops: bool,
        /// What to set aside after that, if anything.
        pushes: Stacks,
    },
}

/// What a token does to some readings and the latest part that was set aside below them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub from: (u64, Kind),
    /// There are none if the token cannot come.
    pub readings: Stacks,
    pub pops: bool,
    pub pushes: Stacks,
}

impl Move {
    pub const FAIL: Self = Self { from: (0, 0), readings: Stacks::NONE, pops: false, pushes: Stacks::NONE };
}

impl Cache {
    pub fn note_size(&mut self) {
        let lists =
            size_of_val(&self.transitions[..]) + size_of_val(&self.branches[..]) + self.guarded.bytes();
        self.is_full |= self.table.bytes() + lists + self.memory.bytes() > MAX_CACHE_BYTES;
    }

    /// The frame of `state`, whose counts are on top of `stack` if it has any.
    #[inline(always)]
    fn frame(&mut self, network: &Network<'_>, state: State, stack: &mut &[State]) -> State {
        match stack {
            [.., COUNT..=State::MAX] => self.counted_frame(network, state, stack),
            _ => state,
        }
    }

    /// Follows recent transitions from `node` on, as long as each only leads to more readings. Gives the last node, the
    /// token that was read there, and its transition if that is recent too.
    #[inline(always)]
    fn skim(
        &self,
        mut node: Node,
        tokens: &mut impl Ahead,
        budget: &mut Budget,
    ) -> (Node, u32, Option<Packed>) {
        let (mut input, mut steps) = (tokens.read().into(), 1);
        let mut found = self.recent.find(node, input);
        while let Some(readings) = found.and_then(Packed::readings).filter(|_| tokens.point().is_none()) {
            (node, input, steps) = (Node::Readings(readings), tokens.read().into(), steps + 1);
            found = self.recent.find(node, input);
        }
        budget.0 = budget.0.saturating_sub(steps);
        (node, input, found)
    }
}

/// Makes the adaptive decisions of one parse, with a cache borrowed from its grammar's pool.
pub struct Predictor<'a> {
    pub(super) network: Network<'a>,
    pool: &'a Pool,
    pub(super) cache: Option<Box<Cache>>,
}

impl<'a> Predictor<'a> {
    /// `pool` must serve no other network.
    #[inline]
    #[must_use]
    pub fn new(network: Network<'a>, pool: &'a Pool) -> Self {
        Self { network, pool, cache: None }
    }

    /// Lets `task` have a stepper that knows what earlier ones have worked out.
    pub(crate) fn with_stepper<R>(&mut self, task: impl FnOnce(&mut Stepper<'a>, &mut Cache) -> R) -> R {
        let (mut stepper, cache) = (Stepper::new(self.network), renew(&mut self.cache, self.pool));
        stepper.memory = mem::take(&mut cache.memory);
        let result = task(&mut stepper, cache);
        cache.memory = stepper.memory;
        cache.note_size();
        result
    }

    /// The first edge of `state` that can parse `tokens`, given the return states on `stack`, outermost first,
    /// and the `flags` that are raised.
    ///
    /// It stops reading when one edge is left, so on faulty input it may name an edge that will fail.
    ///
    /// # Errors
    ///
    /// If no edge can parse `tokens`, or the budget is spent.
    #[inline(always)]
    pub fn predict(
        &mut self,
        state: State,
        mut stack: &[State],
        flags: Flags,
        tokens: &mut impl Ahead,
        budget: &mut Budget,
    ) -> Result<usize, Stuck> {
        let cache = match &mut self.cache {
            Some(cache) if !cache.is_full => cache,
            cache => renew(cache, self.pool),
        };
        let decision = Node::Decision(cache.frame(&self.network, state, &mut stack), flags);
        let stop @ (.., found) = cache.skim(decision, tokens, budget);
        match found.and_then(Packed::edge) {
            Some(edge) if budget.0 > 0 => Ok(edge),
            _ => cache.predict_from(&self.network, stop, stack, tokens, budget),
        }
    }
}

impl Cache {
    /// Goes on with a prediction where [`Self::skim`] has stopped.
    #[inline(never)]
    fn predict_from(
        &mut self,
        network: &Network<'_>,
        (mut node, mut input, mut found): (Node, u32, Option<Packed>),
        mut stack: &[State],
        tokens: &mut impl Ahead,
        budget: &mut Budget,
    ) -> Result<usize, Stuck> {
        self.set_aside.clear();
        // The call stack without the frames that were read for this token.
        let mut unread = stack;
        loop {
            if budget.0 == 0 {
                return Err(Stuck::Limit);
            }
            if !matches!(node, Node::Decision(..)) {
                tokens.leave_decision();
            }
            let transition = match found {
                Some(known) => known.into(),
                None => self.transition(network, node, input, &mut |it| tokens.guard(it), budget)?,
            };
            (node, input, found) = match transition {
                Transition::Edge(edge) => return Ok(edge as usize),
                Transition::Fail => return Err(Stuck::Syntax),
                Transition::Branch(branch) => {
                    budget.spend(1)?;
                    let frame = match self.set_aside.last() {
                        Some(below) => below.0,
                        None => unread
                            .split_off_last()
                            .map_or(ACCEPT, |&state| self.frame(network, state, &mut unread)),
                    };
                    (Node::Branch(branch), frame, self.recent.find(Node::Branch(branch), frame))
                }
                Transition::Readings { readings, pops, pushes } => {
                    if pops && self.set_aside.pop().is_none() {
                        stack = unread;
                    }
                    unread = stack;
                    if pushes != Stacks::NONE {
                        self.set_aside.push(pushes);
                    }
                    if let Some((trails, position)) = tokens.point() {
                        budget.spend((stack.len() + self.set_aside.len()) as u64 / 16)?;
                        let set_aside = self.set_aside.iter().map(|below| below.0);
                        let below = &mut stack.iter().copied().chain([u32::MAX]).chain(set_aside);
                        if let Some(edge) = trails.visit(position, readings.0, below) {
                            return Ok(edge);
                        }
                    }
                    self.skim(Node::Readings(readings), tokens, budget)
                }
            };
        }
    }
}

#[cold]
pub(super) fn renew<'a>(cache: &'a mut Option<Box<Cache>>, pool: &Pool) -> &'a mut Box<Cache> {
    cache.insert(pool.take().unwrap_or_default())
}

impl Drop for Predictor<'_> {
    fn drop(&mut self) {
        if let Some(cache) = self.cache.take().filter(|cache| !cache.is_full) {
            self.pool.give(cache);
        }
    }
}
