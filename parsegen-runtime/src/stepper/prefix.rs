//! Finds the longest beginning of a text that is a sentence. The parser then reads that beginning alone.
//!
//! The guards that read `state` cannot run before the actions do, so at first each may both hold and fail. No longer
//! beginning can then parse. As the parser reaches such guards, [`Remeasure`] moves the end closer.

use alloc::vec::Vec;

use super::next::AT_END;
use super::replay::{Position, Walk};
use super::{Outcomes, Stacks};
use crate::Error;
use crate::budget::{Budget, Stuck};
use crate::network::Network;
use crate::source::Tokens;
use crate::token::{END, Token};

/// A beginning of a text.
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    /// Where its last token ends.
    pub end: usize,
    /// How many tokens it has.
    pub(crate) tokens: usize,
    /// The token after it.
    pub(crate) next: Token,
    /// The index of the public rule that it is for.
    entry: usize,
}

/// The longest sentence at the start of `tokens`.
///
/// # Errors
///
/// If there is none, the error of the whole text.
pub fn longest_prefix(
    network: Network<'_>,
    entry: usize,
    tokens: &mut dyn Tokens<'_>,
) -> Result<Prefix, Error> {
    let mut walk = Walk::new(network, entry, tokens.text());
    walk.longest(entry, tokens, &mut |_| {}).map_err(|stuck| walk.error(stuck, &[], tokens))
}

/// A place between two tokens, and the stacks that reach it.
#[derive(Clone, Copy)]
struct Place {
    prefix: Prefix,
    stacks: Stacks,
}

/// Measures a prefix again when the outcomes of some guards are known.
///
/// It walks on only until the stacks are those of the last walk, which is mostly a few tokens.
pub(crate) struct Remeasure<'a> {
    walk: Walk<'a>,
    /// Every place up to the end of the prefix.
    places: Vec<Place>,
    position: Position,
}

impl<'a> Remeasure<'a> {
    /// For the `prefix` that [`longest_prefix`] has found in `tokens`.
    pub fn new(
        network: Network<'a>,
        prefix: Prefix,
        tokens: &mut dyn Tokens<'a>,
        position: Position,
    ) -> Self {
        let (mut walk, mut places) = (Walk::new(network, prefix.entry, tokens.text()), Vec::new());
        _ = walk.longest(prefix.entry, tokens, &mut |place| {
            places.extend((place.prefix.tokens <= prefix.tokens).then_some(place));
        });
        Self { walk, places, position }
    }

    /// The new prefix, if these outcomes of `guards` at this `position` make it shorter. It cannot end
    /// before that place, since the parser has come so far.
    pub fn shorten(
        &mut self,
        position: usize,
        guards: Outcomes<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Prefix>, Stuck> {
        let here = self
            .places
            .partition_point(|Place { prefix, .. }| (self.position)(prefix.tokens, prefix.next) < position);
        let mut longest = None;
        for (index, place) in self.places.iter_mut().enumerate().skip(here) {
            budget.spend(1)?;
            if index == here {
                self.walk.stacks = place.stacks;
            } else if core::mem::replace(&mut place.stacks, self.walk.stacks) == self.walk.stacks {
                return Ok(None);
            }
            let guards = &mut |guard| if index == here { guards(guard) } else { None };
            let (may_end, goes_on) = self.walk.try_to_end_and_go_on(place.prefix.next, guards);
            longest = may_end.then_some(index).or(longest);
            if !goes_on {
                break;
            }
        }
        if self.walk.stepper.is_exhausted() {
            return Err(Stuck::Limit);
        }
        Ok(longest.map(|index| {
            self.places.truncate(index + 1);
            self.places[index].prefix
        }))
    }
}

impl Walk<'_> {
    /// The longest prefix, or else the token at which the walk is stuck.
    fn longest(
        &mut self,
        entry: usize,
        source: &mut dyn Tokens<'_>,
        visit: &mut dyn FnMut(Place),
    ) -> Result<Prefix, Token> {
        self.stepper.doubts_end = true;
        let (mut end, mut tokens, mut longest) = (0, 0, None);
        loop {
            let next = source.pull();
            let prefix = Prefix { end, tokens, next, entry };
            visit(Place { prefix, stacks: self.stacks });
            let (may_end, goes_on) = self.try_to_end_and_go_on(next, &mut |_| None);
            longest = may_end.then_some(prefix).or(longest);
            if !goes_on {
                return longest.filter(|_| !self.stepper.is_exhausted()).ok_or(next);
            }
            (end, tokens) = (next.span.end, tokens + 1);
        }
    }

    /// Whether a sentence can end before `token`, and whether the walk has then moved over it.
    fn try_to_end_and_go_on(&mut self, token: Token, state_guards: Outcomes<'_>) -> (bool, bool) {
        let (network, next) = (self.stepper.network, self.text.get(token.span.range()));
        let guards = &mut |guard| match guard {
            AT_END => Some(token.kind == END),
            _ => network.guard(guard, Some(next)).or_else(|| state_guards(guard)),
        };
        let may_end = self.stepper.advance(self.stacks, END, guards).is_some();
        (may_end, token.kind != END && self.consume(token.kind, guards))
    }
}
