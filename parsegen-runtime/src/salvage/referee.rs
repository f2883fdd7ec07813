//! Finds the syntax errors that hang on `state`, which no repair can know of.
//!
//! The tokens are a sentence if every guard that reads `state` holds. In C's `T x;` the guard fails where `T` is no
//! type, and no other reading gets past `x`. The referee then reports the error at `x`, and overrules the guard, so that
//! the parser goes on with the declaration, as a broken one.

use alloc::vec::Vec;

use super::list::Row;
use crate::Error;
use crate::error::Locator;
use crate::guard_log::Logged;
use crate::lexer::Flaw;
use crate::network::{Network, State};
use crate::stepper::{Advanced, Position, Stacks, Stepper};
use crate::text::Slice;
use crate::token::Kind;

/// The stepper's allowance, and how far the referee may look ahead: for any input, and for each byte.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_BYTE: u64 = 64;

/// Its positions are those of the parser's input.
#[derive(Default)]
pub(crate) struct Referee<'input> {
    /// The positions, in order, at which the dry run took a guarded alternative, with those guards.
    pub reliances: Vec<(usize, u32)>,
    /// Before this position the parser may be on another way than the dry run's, and so may need any guard.
    pub wary_until: usize,
    overruled: Vec<(usize, u32)>,
    walk: Option<Walk<'input>>,
    pub errors: Vec<Error>,
}

/// A guard that has failed, and all that the referee needs to judge it.
pub(crate) struct Doubt<'a, 'input> {
    pub guard: u32,
    pub position: usize,
    /// The earlier outcomes.
    pub log: &'a [Logged],
    pub position_of: Position,
    pub text: Slice<'input>,
    pub start: (Network<'input>, usize),
}

/// A stepper that follows the parser, but only as far as it is asked to.
struct Walk<'input> {
    stepper: Stepper<'input>,
    stacks: Stacks,
    /// That of the next token.
    index: usize,
    /// How many entries of the parser's log lie before that token.
    logged: usize,
    steps_left: u64,
    locator: Locator<'input>,
}

/// Gives the kind of each coming token, its text unless it is made up, and the position after it.
type Ahead<'a, 'input> = &'a mut dyn FnMut() -> (Kind, Option<Slice<'input>>, usize);

impl<'input> Referee<'input> {
    #[inline]
    pub fn has_overruled(&self, position: usize, guard: u32) -> bool {
        self.overruled.iter().rev().take_while(|(at, _)| *at == position).any(|&(_, other)| other == guard)
    }

    /// Whether the parser may need the alternative of `guard` at `position`.
    #[inline]
    pub fn may_need(&self, position: usize, guard: u32) -> bool {
        let from = &self.reliances[self.reliances.partition_point(|&(at, _)| at < position)..];
        position < self.wary_until
            || from.iter().take_while(|(at, _)| *at == position).any(|it| it.1 == guard)
    }

    /// Whether the readings from `decision` on get as far without the guard, whichever rules are open, as for C's
    /// `sizeof (x)`. That spares valid text the walk from its start.
    #[cold]
    pub fn is_harmless(
        &mut self,
        doubt: &Doubt<'_, 'input>,
        decision: State,
        ahead: Ahead<'_, 'input>,
    ) -> bool {
        let walk = self.walk.get_or_insert_with(|| Walk::new(doubt));
        let here = &doubt.log[doubt.log.partition_point(|entry| entry.at < doubt.position)..];
        let (mut sides, mut here) = ([walk.stepper.push(decision, Stacks::EMPTY_STACK); 2], Some(here));
        while walk.steps_left > 0 {
            let (kind, text, after) = ahead();
            let [without, with] = walk.step_both(sides, (kind, text), doubt.guard, here.take());
            if walk.stepper.is_exhausted() || (with.returns() && with.returned != without.returned) {
                return false;
            } else if with.stacks == Stacks::NONE || with.stacks == without.stacks {
                self.wary_until = self.wary_until.max(after);
                return true;
            } else if without.stacks == Stacks::NONE {
                return false;
            }
            sides = [without.stacks, with.stacks];
        }
        false
    }

    /// Whether no reading of `row` goes on without the guard.
    #[cold]
    pub fn overrules(&mut self, doubt: &Doubt<'_, 'input>, row: &Row) -> bool {
        self.has_overruled(doubt.position, doubt.guard) || self.judge(doubt, row).is_some()
    }

    /// Follows the readings with the guard and without it, until they meet or one side has none left.
    fn judge(&mut self, doubt: &Doubt<'_, 'input>, row: &Row) -> Option<()> {
        let walk = self.walk.get_or_insert_with(|| Walk::new(doubt));
        walk.catch_up(doubt, row)?;
        let (mut sides, mut here, first) = ([walk.stacks; 2], Some(&doubt.log[walk.logged..]), walk.index);
        for index in first..row.len() {
            let (token, text) = (row.token(index), text_of(row, index, doubt.text));
            let [without, with] =
                walk.step_both(sides, (token.kind, text), doubt.guard, here.take()).map(|it| it.stacks);
            self.wary_until = self.wary_until.max((doubt.position_of)(index, token) + 1);
            if walk.steps_left == 0 || walk.stepper.is_exhausted() || with == Stacks::NONE || with == without
            {
                break;
            } else if without == Stacks::NONE {
                // A repair on the way has an error already.
                if let Some(found) = text.filter(|_| row.repairs_in(first..index + 1) == (0, false)) {
                    let expected = walk.stepper.expected_instead(sides[0], token.kind, found, &mut |_| None);
                    self.errors.push(walk.locator.instead_of(&expected, token, Flaw::Unrecognized, None));
                }
                self.overruled.push((doubt.position, doubt.guard));
                return Some(());
            }
            sides = [without, with];
        }
        None
    }
}

impl<'input> Walk<'input> {
    fn new(&Doubt { start: (network, entry), text, .. }: &Doubt<'_, 'input>) -> Self {
        let (mut stepper, work) = (Stepper::new(network), BASE_WORK + WORK_PER_BYTE * text.len() as u64);
        stepper.set_work_limit(work);
        let stacks = stepper.start(entry);
        Self { stepper, stacks, index: 0, logged: 0, steps_left: work, locator: Locator::new(text) }
    }

    fn catch_up(&mut self, doubt: &Doubt<'_, '_>, row: &Row) -> Option<()> {
        loop {
            let token = row.token(self.index);
            let position = (doubt.position_of)(self.index, token);
            if position >= doubt.position {
                return Some(());
            }
            let rest = &doubt.log[self.logged..];
            let here = &rest[..rest.iter().take_while(|entry| entry.at <= position).count()];
            let next = (token.kind, text_of(row, self.index, doubt.text));
            let after = self.step(self.stacks, next, &|guard| Logged::find(here, guard)).stacks;
            self.stacks = Some(after).filter(|&after| after != Stacks::NONE)?;
            (self.index, self.logged) = (self.index + 1, self.logged + here.len());
        }
    }

    /// Moves the side without `guard` and the side with it. Before the guard's own token, `here` has the other outcomes.
    fn step_both(
        &mut self,
        sides: [Stacks; 2],
        next: Next<'_>,
        guard: u32,
        here: Option<&[Logged]>,
    ) -> [Advanced; 2] {
        self.steps_left = self.steps_left.saturating_sub(1);
        [false, true].map(|held| {
            let outcomes = |other| {
                here.and_then(|here| if other == guard { Some(held) } else { Logged::find(here, other) })
            };
            self.step(sides[usize::from(held)], next, &outcomes)
        })
    }

    /// `outcomes` tells of the guards that read `state`.
    fn step(
        &mut self,
        stacks: Stacks,
        (kind, text): Next<'_>,
        outcomes: &dyn Fn(u32) -> Option<bool>,
    ) -> Advanced {
        let network = self.stepper.network();
        let guards =
            &mut |guard| text.map_or(Some(true), |_| network.guard(guard, text).or_else(|| outcomes(guard)));
        self.stepper.step(stacks, kind, guards)
    }
}

/// The kind of a token, and its text unless it is made up.
type Next<'input> = (Kind, Option<Slice<'input>>);

fn text_of<'input>(row: &Row, index: usize, text: Slice<'input>) -> Option<Slice<'input>> {
    (!row.is_made_up(index)).then(|| text.get(row.token(index).span.range()))
}
