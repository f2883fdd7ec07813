//! What the generated parser of a grammar with hooks does differently: it runs them, and its predictions ask them.

use crate::network::Flags;
use crate::parser::{Adaptive, Judge, Parser, Reader};
use crate::tree::private::{Builder, Mark};

/// The hooks of any grammar, over all the parses of one input.
pub(super) trait Runs {
    fn holds(&mut self, hook: u32, builder: &Builder<'_>, open: (u32, Option<Mark>)) -> bool;

    fn is_seen_from(&self, hook: u32, rule: u32) -> bool;

    fn note_failure(&mut self, hook: u32, position: usize);
}

/// What a parser with hooks keeps, in the place of [`Adaptive`].
pub struct Hooked<'a> {
    pub(super) predicates: Predicates<'a>,
    pub(super) is_lenient: bool,
    pub(super) adaptive: Adaptive<'static>,
}

pub(super) struct Predicates<'a> {
    pub session: &'a mut dyn Runs,
    /// The rule that is open, and where its node starts.
    pub open: (u32, Option<Mark>),
}

impl AsMut<Adaptive<'static>> for Hooked<'_> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut Adaptive<'static> {
        &mut self.adaptive
    }
}

/// Predicates count only before the next token.
impl Judge<&mut Builder<'_>> for &mut Predicates<'_> {
    #[inline]
    fn guard(&mut self, builder: &mut &mut Builder<'_>, hook: u32, distance: usize) -> Option<bool> {
        let counts = distance == 0 && self.session.is_seen_from(hook, self.open.0);
        counts.then(|| self.session.holds(hook, builder, self.open))
    }
}

impl Parser<&mut Builder<'_>, Hooked<'_>> {
    /// Notes what the next hooks find open.
    #[inline]
    pub fn open_rule(&mut self, rule: u32, start: Option<Mark>) {
        self.adaptive.predicates.open = (rule, start);
    }

    /// Runs a hook, and tells whether the parser may go on.
    #[inline(never)]
    pub fn hook(&mut self, hook: u32) -> bool {
        let Predicates { session, open } = &mut self.adaptive.predicates;
        let (position, holds) = (self.input.position(), session.holds(hook, self.input, *open));
        // A repair has its error already.
        if !holds && !self.input.leaves.is_repaired_before(position) {
            session.note_failure(hook, position);
        }
        holds || self.adaptive.is_lenient
    }

    /// The edge to take from this state of the network.
    #[inline(never)]
    pub fn predict(&mut self, state: u32) -> Option<usize> {
        let Hooked { predicates, is_lenient, adaptive: Adaptive { predictor, network, calls } } =
            &mut self.adaptive;
        let flags = if *is_lenient { Flags::BLIND } else { Flags::NONE };
        let edge = Reader::new(&mut self.input, predicates)
            .run((&mut self.budget, &mut self.trails), |tokens, budget| {
                predictor.predict(state, calls, flags, tokens, budget)
            });
        let edge = if *is_lenient { edge.map(|edge| edge % network.edge_ids(state).len()) } else { edge };
        self.unless_stuck(edge)
    }
}
