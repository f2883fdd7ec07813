//! How a parser makes the decisions that its next token does not settle.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::checks::text_at;
use super::{Input, Parser};
use crate::error;
use crate::guard_log::Logged;
use crate::network::Network;
use crate::predict::{
    Ahead, Budget, COUNT, Pool, Predictor, Stuck, Trails, run_automaton, run_far_automaton,
};
use crate::token::Kind;

/// What only a parser with adaptive prediction keeps.
pub struct Adaptive<'grammar> {
    pub(crate) predictor: Predictor<'grammar>,
    pub(crate) network: Network<'grammar>,
    /// The state that each open call returns to, outermost first.
    pub(crate) calls: Vec<u32>,
}

impl<'grammar> Adaptive<'grammar> {
    /// For one parse.
    #[must_use]
    pub fn new(network: Network<'grammar>, pool: &'grammar Pool) -> Self {
        Self { predictor: Predictor::new(network, pool), network, calls: Vec::new() }
    }
}

impl<'grammar> AsMut<Self> for Adaptive<'grammar> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

/// Tells lookahead what the guards on its way say.
pub(crate) trait Judge<I> {
    /// Whether `guard` holds before the token at `distance`, if that can be told.
    fn guard(&mut self, input: &mut I, guard: u32, distance: usize) -> Option<bool>;

    /// See [`Ahead::leave_decision`].
    fn leave_decision(&mut self) {}
}

/// Runs the guards that read no `state`, and looks up the others.
#[derive(Default)]
struct Guards<'a> {
    network: Option<&'a Network<'a>>,
    log: &'a [Logged],
}

impl<'input, I: Input<'input>> Judge<I> for Guards<'_> {
    fn guard(&mut self, input: &mut I, guard: u32, distance: usize) -> Option<bool> {
        let Some(text) = text_at(input, distance) else { return Some(true) };
        self.network?.guard(guard, Some(text)).or_else(|| {
            let here = self.log.iter().rev().take_while(|it| it.at == input.position());
            here.filter_map(|outcome| outcome.of(guard)).next()
        })
    }

    fn leave_decision(&mut self) {
        self.log = &[];
    }
}

/// Reads on from a parser's next token.
pub(crate) struct Reader<'a, I, J> {
    input: &'a mut I,
    judge: J,
    trails: Option<&'a mut Trails>,
    /// The distances of the token that was read last, and of the one after it.
    last: usize,
    coming: usize,
}

impl<'input, I: Input<'input>, J: Judge<I>> Ahead for Reader<'_, I, J> {
    #[inline(always)]
    fn read(&mut self) -> Kind {
        let (kind, coming) = self.input.peek(self.coming);
        (self.last, self.coming) = (self.coming, coming);
        kind
    }

    fn guard(&mut self, guard: u32) -> Option<bool> {
        self.judge.guard(self.input, guard, self.last)
    }

    fn leave_decision(&mut self) {
        self.judge.leave_decision();
    }

    #[inline(always)]
    fn point(&mut self) -> Option<(&mut Trails, usize)> {
        let trails = self.trails.as_deref_mut()?;
        let positions = [self.last, self.coming].map(|distance| self.input.position() + distance);
        Trails::is_point(positions).then_some((trails, positions[1]))
    }
}

impl<'a, 'input, I: Input<'input>, J> Reader<'a, I, J> {
    #[inline(always)]
    pub fn new(input: &'a mut I, judge: J) -> Self {
        Self { input, judge, trails: None, last: 0, coming: 0 }
    }

    /// Runs a lookahead of any length, which follows and leaves `trails` once the `budget` calls for that.
    #[inline(always)]
    pub fn run(
        mut self,
        (budget, trails): (&mut Budget, &'a mut Option<Box<Trails>>),
        look: impl FnOnce(&mut Self, &mut Budget) -> Result<usize, Stuck>,
    ) -> Result<usize, Stuck> {
        if budget.is_strained(self.input.text().len()) {
            self.trails = Some(Trails::start(trails, self.input.position()));
        }
        let edge = look(&mut self, budget)?;
        self.trails.into_iter().for_each(|trails| trails.finish(edge));
        Ok(edge)
    }
}

impl<'input, I: Input<'input>, A> Parser<I, A> {
    /// The edge that an automaton with neither a cycle nor a guard names.
    #[inline]
    pub fn look(&mut self, automaton: &[u8]) -> Option<usize> {
        run_automaton(automaton, &mut Reader::new(&mut self.input, Guards::default())).ok()
    }

    /// The edge that any other automaton names.
    pub fn look_far(&mut self, automaton: &[u8], network: &Network<'_>) -> Option<usize> {
        let tokens = Reader::new(&mut self.input, Guards { network: Some(network), log: &[] });
        let edge = tokens.run((&mut self.budget, &mut self.trails), |tokens, budget| {
            run_far_automaton(automaton, tokens, budget)
        });
        self.unless_stuck(edge)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unless_stuck(&mut self, edge: Result<usize, Stuck>) -> Option<usize> {
        if edge == Err(Stuck::Limit) {
            self.stop(error::too_much_lookahead);
        }
        edge.ok()
    }
}

impl<'grammar, I, A: AsMut<Adaptive<'grammar>>> Parser<I, A> {
    /// Notes the state that the coming call returns to.
    #[inline]
    pub fn enter(&mut self, returns_to: u32) {
        self.adaptive.as_mut().calls.push(returns_to);
    }

    /// Notes a counter of the state that is entered or predicted next, the outermost first.
    #[inline]
    pub fn enter_count(&mut self, count: u32) {
        self.adaptive.as_mut().calls.push(COUNT | count);
    }

    /// Takes back the latest note.
    #[inline]
    pub fn leave(&mut self) {
        self.adaptive.as_mut().calls.pop();
    }
}

impl<'input, I: Input<'input>> Parser<I, Adaptive<'_>> {
    /// The edge to take from this state of the network.
    #[inline(never)]
    pub fn predict(&mut self, state: u32) -> Option<usize> {
        let (flags, Adaptive { predictor, network, calls }) = (self.flags(), &mut self.adaptive);
        let tokens =
            Reader::new(&mut self.input, Guards { network: Some(network), log: self.guards.latest() });
        let edge = tokens.run((&mut self.budget, &mut self.trails), |tokens, budget| {
            predictor.predict(state, calls, flags, tokens, budget)
        });
        self.unless_stuck(edge)
    }
}
