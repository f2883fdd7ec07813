//! Finds the syntax errors that hang on `state`, which no repair can know of.
//!
//! The tokens are a sentence if every guard that reads `state` holds. In C's `T x;` the guard fails where `T` is no
//! type, and no other reading gets past `x`. The referee then reports the error at `x`, and overrules the guard, so that
//! the parser goes on with the declaration, as a broken one.

use alloc::vec::Vec;

use super::list::Row;
use crate::Error;
use crate::error::Locator;
use crate::lexer::Flaw;
use crate::network::Network;
use crate::stepper::{Logged, Stacks, Stepper};
use crate::text::Slice;
use crate::token::END;

/// The stepper's allowance, and how far the referee may look ahead: for any input, and for each token.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_TOKEN: u64 = 256;

pub(super) struct Referee<'input> {
    pub network: Network<'input>,
    pub entry: usize,
    text: Slice<'input>,
    /// The positions, in order, at which the latest dry run took a guarded alternative, with those guards.
    reliances: Vec<(usize, u32)>,
    pending: Vec<(usize, u32)>,
    /// Before this position the parser may be on another way than the dry run's, and so may need any guard.
    wary_until: usize,
    overruled: Vec<(usize, u32)>,
    walk: Option<Walk<'input>>,
    pub errors: Vec<Error>,
}

/// A stepper that follows the parser, but only as far as it is asked to.
struct Walk<'input> {
    stepper: Stepper<'input>,
    stacks: Stacks,
    position: usize,
    /// How many entries of the parser's log lie before `position`.
    logged: usize,
    steps_left: u64,
    locator: Locator<'input>,
}

impl<'input> Referee<'input> {
    #[inline]
    pub fn new(network: Network<'input>, entry: usize, text: Slice<'input>) -> Self {
        let (reliances, pending, overruled, errors) = Default::default();
        Self { network, entry, text, reliances, pending, wary_until: 0, overruled, walk: None, errors }
    }

    #[inline]
    pub fn note_reliance(&mut self, position: usize, guard: u32) {
        self.pending.push((position, guard));
    }

    #[inline]
    pub fn end_dry_run(&mut self, has_succeeded: bool) {
        self.reliances = core::mem::take(&mut self.pending);
        self.wary_until = if has_succeeded { 0 } else { usize::MAX };
    }

    #[inline]
    pub fn has_overruled(&self, position: usize, guard: u32) -> bool {
        self.overruled.iter().rev().take_while(|(at, _)| *at == position).any(|&(_, other)| other == guard)
    }

    /// Whether no reading goes on if `guard` fails before the token at `position`.
    #[inline]
    pub fn overrules(&mut self, row: &Row, position: usize, guard: u32, log: &[Logged]) -> bool {
        let from = &self.reliances[self.reliances.partition_point(|&(at, _)| at < position)..];
        let was_taken = from.iter().take_while(|(at, _)| *at == position).any(|&(_, other)| other == guard);
        (was_taken || position < self.wary_until)
            && (self.has_overruled(position, guard) || self.judge(row, position, guard, log).is_some())
    }

    /// Follows the readings with the guard and without it, until they meet or one side has none left.
    #[cold]
    fn judge(&mut self, row: &Row, position: usize, guard: u32, log: &[Logged]) -> Option<()> {
        let text = self.text;
        let walk = self.walk.get_or_insert_with(|| Walk::new(self.network, self.entry, text, row.len()));
        walk.catch_up(row, text, position, log)?;
        let here = &log[walk.logged..];
        let (mut sides, mut index) = ([walk.stacks; 2], position);
        loop {
            walk.steps_left = walk.steps_left.checked_sub(1)?;
            let outcomes = |held| {
                move |other| match () {
                    () if index > position => None,
                    () if other == guard => Some(held),
                    () => Logged::find(here, other),
                }
            };
            let [without, with] = [false, true]
                .map(|held| walk.advance(sides[usize::from(held)], row, text, index, &outcomes(held)));
            self.wary_until = self.wary_until.max(index + 1);
            let (token, with) = (row.token(index), with.filter(|_| !walk.stepper.is_exhausted())?);
            match without {
                Some(without) if without == with || token.kind == END => return None,
                Some(without) => (sides, index) = ([without, with], index + 1),
                None => {
                    // A repair on the way has an error already.
                    if row.repairs_in(position..index + 1) == (0, false) {
                        let found = text.get(token.span.range());
                        let expected =
                            walk.stepper.expected_instead(sides[0], token.kind, found, &mut |_| None);
                        self.errors.push(walk.locator.instead_of(&expected, token, Flaw::Unrecognized, None));
                    }
                    self.overruled.push((position, guard));
                    return Some(());
                }
            }
        }
    }
}

impl<'input> Walk<'input> {
    fn new(network: Network<'input>, entry: usize, text: Slice<'input>, tokens: usize) -> Self {
        let (mut stepper, work) = (Stepper::new(network), BASE_WORK + WORK_PER_TOKEN * tokens as u64);
        stepper.set_work_limit(work);
        let stacks = stepper.start(entry);
        Self { stepper, stacks, position: 0, logged: 0, steps_left: work, locator: Locator::new(text) }
    }

    fn catch_up(&mut self, row: &Row, text: Slice<'_>, position: usize, log: &[Logged]) -> Option<()> {
        while self.position < position {
            let rest = &log[self.logged..];
            let here = &rest[..rest.iter().take_while(|entry| entry.at <= self.position).count()];
            self.stacks =
                self.advance(self.stacks, row, text, self.position, &|guard| Logged::find(here, guard))?;
            (self.position, self.logged) = (self.position + 1, self.logged + here.len());
        }
        Some(())
    }

    /// Moves over the token at `index`. `outcomes` tells of the guards that read `state`.
    fn advance(
        &mut self,
        stacks: Stacks,
        row: &Row,
        text: Slice<'_>,
        index: usize,
        outcomes: &dyn Fn(u32) -> Option<bool>,
    ) -> Option<Stacks> {
        let (token, network) = (row.token(index), self.stepper.network());
        self.stepper.advance(stacks, token.kind, &mut |guard| match row.is_made_up(index) {
            true => Some(true),
            false => network.guard(guard, Some(text.get(token.span.range()))).or_else(|| outcomes(guard)),
        })
    }
}
