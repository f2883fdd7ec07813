//! What the guards that read `state` have said. The replay cannot run them again, since actions have changed that.
//!
//! An error may hang on any earlier outcome, so none is dropped. All but the latest are packed.

mod packed;

use alloc::boxed::Box;
use alloc::vec::Vec;

use self::packed::Packed;
use crate::network::State;

/// How many entries gather before they are packed.
const BATCH: usize = 1 << 10;

/// The entries of one parse, in order.
#[derive(Default)]
pub(crate) struct GuardLog {
    older: Option<Box<Older>>,
    latest: Vec<Logged>,
}

#[derive(Default)]
struct Older {
    /// Each event, above a bit for whether the position has moved.
    events: Packed,
    moves: Packed,
    position: usize,
}

/// An entry in a parser's log of what hangs on `state`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Logged {
    /// The input's position.
    pub at: usize,
    pub event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// The parser has come to this decision, in which such guards take part.
    Visit(State),
    /// The guard of this alternative has run. Unless it `reads_next`, it would have said the same before any token.
    Guard { guard: u32, held: bool, reads_next: bool },
}

impl Logged {
    /// What `guard` said, if this is an entry of it.
    pub fn of(&self, wanted: u32) -> Option<bool> {
        match self.event {
            Event::Guard { guard, held, .. } if guard == wanted => Some(held),
            _ => None,
        }
    }

    pub fn guard(&self) -> Option<(u32, bool)> {
        if let Event::Guard { guard, held, .. } = self.event { Some((guard, held)) } else { None }
    }

    /// The outcome of `guard` among those before one token, unless it has none or both.
    pub fn find(outcomes: &[Self], guard: u32) -> Option<bool> {
        let mut all = outcomes.iter().filter_map(|outcome| outcome.of(guard));
        let first = all.next()?;
        all.all(|held| held == first).then_some(first)
    }

    /// The same, if it holds for any other token in that place.
    pub fn before_any(outcomes: &[Self], wanted: u32) -> Option<bool> {
        let is_general =
            |it: &Self| matches!(it.event, Event::Guard { guard, reads_next: false, .. } if guard == wanted);
        Self::find(outcomes, wanted).filter(|_| outcomes.iter().any(is_general))
    }
}

impl GuardLog {
    #[inline]
    pub fn push(&mut self, entry: Logged) {
        if self.latest.len() >= BATCH && self.latest.last().is_some_and(|last| last.at < entry.at) {
            self.pack();
        }
        self.latest.push(entry);
    }

    /// The same for a parser that reads all its entries again as it runs.
    #[inline]
    pub fn push_unpacked(&mut self, entry: Logged) {
        self.latest.push(entry);
    }

    /// Those that are not packed, which include all at the latest position.
    #[inline]
    pub fn latest(&self) -> &[Logged] {
        &self.latest
    }

    pub fn entries(&self) -> impl Iterator<Item = Logged> {
        let mut older = self.older.as_ref().map(|older| (older.events.numbers(), older.moves.numbers()));
        let (mut latest, mut at) = (self.latest.iter(), 0);
        core::iter::from_fn(move || {
            if let Some((events, moves)) = &mut older
                && let Some(event) = events.next()
            {
                at += if event & 1 == 1 { moves.next()? as usize } else { 0 };
                return Some(Logged { at, event: Event::from_number(event >> 1) });
            }
            latest.next().copied()
        })
    }

    #[cold]
    fn pack(&mut self) {
        let older = self.older.get_or_insert_default();
        for Logged { at, event } in self.latest.drain(..) {
            older.events.push(event.to_number() << 1 | u64::from(at != older.position));
            if at != older.position {
                older.moves.push((at - core::mem::replace(&mut older.position, at)) as u64);
            }
        }
    }
}

impl Event {
    fn to_number(self) -> u64 {
        match self {
            Self::Visit(state) => u64::from(state) << 1,
            Self::Guard { guard, held, reads_next } => {
                u64::from(guard) << 3 | u64::from(held) << 2 | u64::from(reads_next) << 1 | 1
            }
        }
    }

    fn from_number(number: u64) -> Self {
        match number & 1 {
            0 => Self::Visit((number >> 1) as State),
            _ => Self::Guard {
                guard: (number >> 3) as u32,
                held: number & 4 != 0,
                reads_next: number & 2 != 0,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_every_entry_and_keeps_those_of_the_latest_position_at_hand() {
        let (mut random, mut log, mut all) = (fastrand::Rng::with_seed(1), GuardLog::default(), Vec::new());
        let mut at = 0;
        for index in 0..20 * BATCH {
            // One position gets more entries than a batch has.
            at += if index / BATCH / 2 == 3 { 0 } else { [0, 0, 1, 5, 300][random.usize(..5)] };
            let (guard, held, reads_next) = (random.u32(..3) * 70_000, random.bool(), random.bool());
            let event =
                if random.bool() { Event::Visit(guard) } else { Event::Guard { guard, held, reads_next } };
            log.push(Logged { at, event });
            all.push(Logged { at, event });
            assert!(log.latest().ends_with(&all[all.partition_point(|entry| entry.at < at)..]));
        }
        assert!(log.latest().len() < 2 * BATCH);
        assert!(log.entries().eq(all));
    }
}
