//! Finds the longest beginning of a text that is a sentence. The parser then reads that beginning alone.
//!
//! The guards that read `state` cannot run before the actions do, so at first each may both hold and fail. No longer
//! beginning can then parse. As the parser reaches such guards, [`Remeasure`] moves the end closer.
//!
//! Where those guards count, as in a list after its length, guessing them leaves ever more readings. So a walk stops at
//! a *gate*: a place where the only reading comes to such a decision. The prefix is left open, and measured on from there.

use alloc::vec::Vec;
use core::mem;

use super::next::AT_END;
use super::recent::Move;
use super::replay::{Position, Walk};
use super::{Advanced, Memory, Outcomes, Stacks, judged};
use crate::Error;
use crate::budget::{Budget, Stuck};
use crate::guard_log::GuardLog;
use crate::network::{Network, State};
use crate::pool::Pool;
use crate::source::Tokens;
use crate::token::{END, Token};

/// What a walk has learnt is kept for the next, unless it takes more bytes than this.
const MAX_KEPT: usize = 16 << 20;

/// What has been learnt in measuring the prefixes of one grammar.
pub type Measures = Pool<Memory>;

/// A beginning of a text.
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    /// Where its last token ends. An open one has all of the text.
    pub end: usize,
    /// How many tokens it has at most.
    pub(crate) tokens: usize,
    /// The token after it.
    pub(crate) next: Token,
    /// The index of the public rule that it is for.
    entry: usize,
}

/// The longest sentence at the start of `tokens`. The parser measures it again at the `visited` decisions, which are sorted.
///
/// # Errors
///
/// If there is none, the error of the whole text.
pub fn longest_prefix<'input>(
    (network, entry, measures): (Network<'_>, usize, &Measures),
    visited: &[State],
    tokens: &mut impl Tokens<'input>,
) -> Result<Prefix, Error> {
    let length = tokens.text().len();
    let open = Prefix { end: length, tokens: usize::MAX, next: Token::end(length), entry };
    measure((network, measures), open, visited, tokens).map_err(|error| {
        tokens.again(|tokens| judged(error, (network, entry), tokens, |index, _| index, &GuardLog::default()))
    })
}

fn measure(
    (network, measures): (Network<'_>, &Measures),
    open: Prefix,
    visited: &[State],
    tokens: &mut dyn Tokens<'_>,
) -> Result<Prefix, Error> {
    let mut memory = measures.take().unwrap_or_default();
    let mut walk = Walk::with_memory(network, open.entry, tokens.text(), mem::take(&mut memory));
    let result = match walk.longest(open, visited, tokens, &mut |_| {}) {
        Ok(prefix) => Ok(prefix.unwrap_or(open)),
        Err(stuck) => Err(walk.error(stuck, &[], tokens)),
    };
    if !walk.stepper.is_exhausted() && walk.stepper.memory.bytes() <= MAX_KEPT {
        *memory = walk.stepper.memory;
        measures.give(memory);
    }
    result
}

/// A place between two tokens, and the stacks that reach it.
#[derive(Clone, Copy)]
struct Place {
    prefix: Prefix,
    stacks: Stacks,
}

/// What a walk has found so far.
#[derive(Default)]
struct Ends {
    /// The number of tokens in the longest sentence, and before the first gate.
    longest: Option<usize>,
    gate: Option<usize>,
}

impl Ends {
    /// Whether the parser is sure to get to the gate, unless it fails.
    fn are_open(&self) -> bool {
        self.gate.is_some() && (self.longest.is_none() || self.longest >= self.gate)
    }
}

/// Measures a prefix again when the outcomes of some guards are known.
///
/// It walks on only until a gate, or until the stacks are those of the last walk, which is mostly a few tokens.
pub(crate) struct Remeasure<'a> {
    walk: Walk<'a>,
    /// Every place that a walk has reached, up to the end of the prefix.
    places: Vec<Place>,
    position: Position,
    visited: &'a [State],
    is_open: bool,
    /// While it is open, the last place from which the last walk leads on to its gate.
    known_until: usize,
    /// The place of the latest decision, and the stacks at it. Its guards had these `outcomes`.
    latest: Option<(usize, Stacks)>,
    outcomes: Vec<(u32, bool)>,
}

impl<'a> Remeasure<'a> {
    /// For the `prefix` that [`longest_prefix`] has found in `tokens`.
    pub fn new(
        network: Network<'a>,
        prefix: Prefix,
        visited: &'a [State],
        tokens: &mut dyn Tokens<'a>,
        position: Position,
    ) -> Self {
        let (mut walk, mut places) = (Walk::new(network, prefix.entry, tokens.text()), Vec::new());
        let found = walk.longest(prefix, visited, tokens, &mut |place| {
            places.extend((place.prefix.tokens <= prefix.tokens).then_some(place));
        });
        Self {
            walk,
            places,
            position,
            visited,
            is_open: matches!(found, Ok(None)),
            known_until: 0,
            latest: None,
            outcomes: Vec::new(),
        }
    }

    /// The new prefix, if these `outcomes` of the guards of the decision `state` tell its end. It cannot end before
    /// `position`, since the parser has come so far. `ahead` has the tokens from there on.
    pub fn shorten(
        &mut self,
        (position, state): (usize, State),
        outcomes: Vec<(u32, bool)>,
        ahead: &mut dyn Iterator<Item = Token>,
        budget: &mut Budget,
    ) -> Result<Option<Prefix>, Stuck> {
        let here = self
            .places
            .partition_point(|Place { prefix, .. }| (self.position)(prefix.tokens, prefix.next) < position);
        let Some(&place) = self.places.get(here) else { return Ok(None) };
        let (mut ends, mut taken) = (Ends::default(), here);
        let (may_end, mut goes_on, is_deferred) = self.decide(here, state, outcomes);
        ends.longest = may_end.then_some(here);
        for index in here + 1.. {
            if !goes_on || is_deferred || ends.are_open() {
                break;
            }
            budget.spend(1)?;
            let stacks = self.walk.stacks;
            if index == self.places.len() {
                let skipped = index - mem::replace(&mut taken, index + 1);
                let Some(next) = self.is_open.then(|| ahead.nth(skipped)).flatten() else {
                    goes_on = false;
                    break;
                };
                let end = self.places[index - 1].prefix.next.span.end;
                self.places
                    .push(Place { prefix: Prefix { end, tokens: index, next, ..place.prefix }, stacks });
            } else if mem::replace(&mut self.places[index].stacks, stacks) == stacks
                && (!self.is_open || index <= self.known_until)
            {
                return Ok(None);
            }
            goes_on = self.walk.pass(self.places[index].prefix, self.visited, &mut ends);
        }
        if self.walk.stepper.is_exhausted() {
            return Err(Stuck::Limit);
        }
        if goes_on {
            self.known_until = ends.gate.unwrap_or(self.known_until);
            return Ok(None);
        }
        (self.known_until, self.is_open) = (self.places.len() - 1, self.is_open && ends.longest.is_none());
        Ok(ends.longest.map(|index| {
            self.places.truncate(index + 1);
            self.places[index].prefix
        }))
    }

    /// Whether a sentence can end at the place `here`, whether the walk has moved over its token, and whether another
    /// such decision is sure to come first. The outcomes hold only until the function of the decision returns.
    fn decide(&mut self, here: usize, state: State, outcomes: Vec<(u32, bool)>) -> (bool, bool, bool) {
        let Place { prefix: Prefix { next, .. }, stacks } = self.places[here];
        let (stepper, text) = (&mut self.walk.stepper, self.walk.text);
        let find = |outcomes: &[(u32, bool)], guard| outcomes.iter().find(|it| it.0 == guard).map(|it| it.1);
        let from = self
            .latest
            .filter(|&(place, _)| place == here)
            .map_or((stacks, false), |(_, stacks)| (stacks, true));
        let earlier = &mut |guard| find(&self.outcomes, guard).filter(|_| from.1);
        let reached = stepper.seek(from, next.kind, &[state], earlier).stacks;
        (self.latest, self.outcomes) = (Some((here, reached)), outcomes);

        let network = stepper.network;
        let anywhere = |guard| match guard {
            AT_END => Some(next.kind == END),
            _ => network.guard(guard, Some(text.get(next.span.range()))),
        };
        let known = &mut |guard| anywhere(guard).or_else(|| find(&self.outcomes, guard));
        let is_deferred = stepper.seek((reached, true), next.kind, self.visited, known).is_certain;
        let frames = Vec::from_iter(stepper.frames(reached));
        let [ended, after] = [END, next.kind].map(|kind| {
            frames.iter().fold(Stacks::NONE, |all, &(top, below)| {
                let own = stepper.push(top, Stacks::EMPTY_STACK);
                let Advanced { stacks, returned } = stepper.step(own, kind, known);
                let (inside, resumed) = (stepper.graft(stacks, below), stepper.graft(returned, below));
                let outside = stepper.advance(resumed, kind, &mut { anywhere }).unwrap_or(Stacks::NONE);
                [inside, outside].into_iter().fold(all, |all, more| stepper.union(all, more))
            })
        });
        (ended != Stacks::NONE, next.kind != END && self.walk.move_to(after), is_deferred)
    }
}

impl Walk<'_> {
    /// The longest prefix unless it is left open, or else the token at which the walk is stuck.
    fn longest(
        &mut self,
        like: Prefix,
        visited: &[State],
        source: &mut dyn Tokens<'_>,
        visit: &mut dyn FnMut(Place),
    ) -> Result<Option<Prefix>, Token> {
        self.stepper.doubts_end = true;
        let (mut end, mut tokens, mut ends, mut longest) = (0, 0, Ends::default(), None);
        while !ends.are_open() {
            let mut next = source.pull();
            while let Some(Move { may_end, .. }) = self.repeat(next.kind) {
                if may_end {
                    longest = Some(Prefix { end, tokens, next, ..like });
                }
                (end, tokens, next) = (next.span.end, tokens + 1, source.pull());
            }
            let prefix = Prefix { end, tokens, next, ..like };
            visit(Place { prefix, stacks: self.stacks });
            let goes_on = self.pass(prefix, visited, &mut ends);
            longest = (ends.longest == Some(tokens)).then_some(prefix).or(longest);
            if !goes_on {
                return longest.filter(|_| !self.stepper.is_exhausted()).map(Some).ok_or(prefix.next);
            }
            (end, tokens) = (prefix.next.span.end, tokens + 1);
        }
        Ok(None)
    }

    /// Notes whether a sentence can end after `prefix` and whether there is a gate, and tries to move over the next token.
    fn pass(&mut self, Prefix { tokens, next, .. }: Prefix, visited: &[State], ends: &mut Ends) -> bool {
        let (network, text, before) = (self.stepper.network, self.text.get(next.span.range()), self.stacks);
        // Where there are gates, every place counts.
        let mut is_plain = visited.is_empty();
        let guards: Outcomes<'_> = &mut |guard| {
            is_plain &= guard == AT_END;
            if guard == AT_END { Some(next.kind == END) } else { network.guard(guard, Some(text)) }
        };
        if self.stepper.advance(before, END, guards).is_some() {
            ends.longest = Some(tokens);
        }
        let goes_on = next.kind != END && self.consume(next.kind, guards);
        if goes_on
            && !visited.is_empty()
            && ends.gate.is_none()
            && self.stepper.seek((before, false), next.kind, visited, guards).is_certain
            && self.stepper.is_single(before)
        {
            ends.gate = Some(tokens);
        }
        if goes_on && is_plain {
            let may_end = ends.longest == Some(tokens);
            self.stepper.memory.recent.remember(Move {
                from: before,
                kind: next.kind,
                to: self.stacks,
                may_end,
            });
        }
        goes_on
    }
}
