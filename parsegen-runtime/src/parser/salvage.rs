//! A parser that goes on after a missing value or a failed action.

use super::{Cursor, Parser, Source, span};
use crate::network::Network;
use crate::salvage::{Damage, End, Listed, Outcome, Place, Run, Stretch};
use crate::source::Scan;
use crate::stack::StackPolicy;
use crate::text::Slice;

impl<'input, I: Source<'input>, A> Parser<I, A> {
    /// Parses the whole input by `rule`, which is the network's entry with this index.
    #[inline]
    pub fn salvage<V, E, R: Run>(
        mut self,
        (network, entry): (&Network<'_>, usize),
        stack: impl StackPolicy,
        damage: &mut Damage<E, R>,
        mut rule: impl FnMut(&mut Self, &mut Damage<E, R>) -> Option<Option<V>>,
    ) -> Outcome<V> {
        let (length, mut value) = (if damage.is_dry() { 0 } else { self.input.length() }, None);
        let mut parse = |limit| {
            self.stack_limit = limit;
            value = rule(&mut self, damage).filter(|_| self.input.is_at_end());
            value.is_some() && damage.is_clean()
        };
        match stack.limit(length) {
            Some(limit) => _ = parse(limit),
            None => stack.run(length, &mut parse),
        }
        value.ok_or_else(
            || if damage.is_dry() { self.error.take() } else { Some(self.explain(network, entry)) },
        )
    }
}

impl<'input, T, A> Parser<Listed<'_, 'input, T>, A> {
    /// Runs a guard that reads `state`. It holds in a dry run, and wherever the input could not go on otherwise.
    #[inline]
    pub fn doubted_guard<E>(
        &mut self,
        damage: &Damage<E>,
        guard: u32,
        reads_next: bool,
        holds: impl FnOnce(Slice<'input>) -> bool,
    ) -> bool {
        let held = damage.is_dry() || self.guard(holds) || self.input.overrules(guard, &self.guards);
        self.log_guard(guard, reads_next, held)
    }
}

impl<S: Scan> Cursor<'_, S> {
    /// The tokens of a match, which no repair has touched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn stretch(&self, start: Place, end: End) -> Stretch {
        span(start.start, end.offset).into()
    }
}
