//! A parser that goes on after a missing value or a failed action.

use super::checks::text_at;
use super::{Cursor, Parser, Source, span};
use crate::guard_log::{Event, Logged};
use crate::network::{Network, State};
use crate::salvage::{Damage, Doubt, End, Outcome, Place, Rowed, Run, Stretch};
use crate::source::Scan;
use crate::stack::StackPolicy;
use crate::text::Slice;

impl<'input, I: Source<'input>, A> Parser<I, A> {
    /// Parses the whole input by `rule`, which is the network's entry with this index.
    #[inline]
    pub fn salvage<V, E, R: Run>(
        &mut self,
        (network, entry): (&Network<'_>, usize),
        stack: impl StackPolicy,
        damage: &mut Damage<'input, E, R>,
        mut rule: impl FnMut(&mut Self, &mut Damage<'input, E, R>) -> Option<Option<V>>,
    ) -> Outcome<V> {
        damage.entry = entry;
        let (length, mut value) = (if damage.is_dry() { 0 } else { self.input.length() }, None);
        let mut parse = |limit| {
            self.begin(limit);
            value = rule(self, damage).filter(|_| self.input.is_at_end());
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

impl<'input, I: Rowed<'input>, A> Parser<I, A> {
    /// Runs a guard that reads `state`. It holds in a dry run, and wherever the input could not go on otherwise.
    /// With it comes the state of its decision, if that is known.
    #[inline]
    pub fn doubted_guard<E>(
        &mut self,
        (network, damage): (&Network<'input>, &mut Damage<'input, E, impl Run>),
        (guard, decision): (u32, Option<State>),
        reads_next: bool,
        holds: impl FnOnce(Slice<'input>) -> bool,
    ) -> bool {
        let mut held = damage.is_dry() || self.guard(holds);
        let position = self.input.position();
        if let Some((referee, spare)) =
            damage.referee.as_deref_mut().filter(|it| !held && it.0.may_need(position, guard))
        {
            let (text, log, start) = (self.input.text(), self.guards.latest(), (*network, damage.entry));
            let doubt = Doubt { guard, position, log, position_of: I::position_of, text, start };
            let (input, mut distance) = (&mut self.input, 0);
            let ahead = &mut || {
                let ((kind, after), text) = (input.peek(distance), text_at(input, distance));
                distance = after;
                (kind, text, position + after)
            };
            held = decision.is_none_or(|state| !referee.is_harmless(&doubt, state, ahead))
                && referee.overrules(&doubt, self.input.row(spare));
        }
        self.guards.push_unpacked(Logged { at: position, event: Event::Guard { guard, held, reads_next } });
        held
    }
}

impl<S: Scan> Cursor<'_, S> {
    /// The tokens of a match, which no repair has touched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn stretch(&self, start: Place, end: End) -> Stretch {
        Stretch::whole(span(start.start, end.offset))
    }
}
