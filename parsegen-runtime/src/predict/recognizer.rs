//! Checks a text against a grammar about characters, where no value and no tree is wanted.
//!
//! Then no choice needs to be made. Each set of stacks is a state of a finite automaton, whose transitions are learnt once
//! and kept for later parses. So every byte is read once, however ambiguous the grammar is. Each way in which the input
//! nests has states of its own, so deep input is left to the parser, which also knows its limits.

use alloc::vec::Vec;

use super::adaptive::Predictor;
use super::{Pool, Stuck};
use crate::Error;
use crate::alphabet::Alphabet;
use crate::lexer::Table;
use crate::memo::Memo;
use crate::network::Network;
use crate::scan::{Input, Ranges};
use crate::source::{Lexed, Lexing, TableScan};
use crate::stepper::{Stacks, Stepper};
use crate::text::Slice;
use crate::token::{END, Kind};

/// The most frames in a stack of a state.
const MAX_HEIGHT: usize = 64;
/// The most steps of the stepper for one text, and the most cells of an automaton.
const MAX_WORK: u64 = 1 << 20;
const MAX_CELLS: usize = 1 << 22;

/// A cell from this on is no row, but an index into the runs. Its character leads back to the same state.
const RUN: u32 = 1 << 31;
const UNKNOWN: u32 = u32::MAX;

/// The states that texts have led to so far.
#[derive(Debug, Default)]
pub(super) struct Automaton {
    /// A row for each state: where the row starts that each kind leads to, and then the state's stacks.
    cells: Vec<u32>,
    rows: Memo,
    runs: Vec<Ranges>,
}

/// Whether `text` is a sentence of the network's `entry`, unless it takes the parser to tell. The grammar has no guard.
#[must_use]
pub fn recognize<'input>(
    (network, entry, pool): (Network<'_>, usize, &Pool),
    (table, alphabet): (&'input Table<'input>, &Alphabet<'_>),
    text: impl Into<Slice<'input>>,
) -> Option<Result<(), Error>> {
    let mut tokens = Lexed::<TableScan>::new(table, text);
    let (text, start) = (tokens.lexer().text(), tokens.lexer().start());
    Predictor::new(network, pool).with_stepper(|stepper, cache| {
        stepper.set_work_limit(MAX_WORK);
        let first = stepper.start(entry);
        let reached = cache.automaton.read(stepper, alphabet, first, (text, start));
        cache.is_full |= cache.automaton.cells.len() > MAX_CELLS;
        let (stacks, at) = reached.ok()?;
        let is_accepted = at == text.len() && stepper.advance(stacks, END, &mut |_| None).is_some();
        let result = if is_accepted { Ok(()) } else { Err(stepper.error_at(stacks, at, &mut tokens)) };
        (!stepper.is_exhausted()).then_some(result)
    })
}

impl Automaton {
    /// Reads as far as it can, and gives the stacks and the offset there.
    fn read(
        &mut self,
        stepper: &mut Stepper<'_>,
        alphabet: &Alphabet<'_>,
        first: Stacks,
        (text, mut at): (Slice<'_>, usize),
    ) -> Result<(Stacks, usize), Stuck> {
        let mut row = self.row(stepper, first)?;
        loop {
            (row, at) = self.follow(alphabet.bytes, text, row, at);
            let (kind, end) = alphabet.token(text, at);
            if kind != END && self.cells[row + usize::from(kind)] == UNKNOWN {
                self.learn(stepper, alphabet, row, kind)?;
            }
            match self.cells[row + usize::from(kind)] {
                UNKNOWN => return Ok((self.stacks(stepper, row), at)),
                next @ ..RUN => (row, at) = (next as usize, end),
                run => at = Input::new(text).run_of(&self.runs[(run - RUN) as usize], end),
            }
        }
    }

    /// Goes on while the transitions are known and each byte is a character.
    #[inline(never)]
    fn follow(&self, kinds: &[Kind; 256], text: Slice<'_>, mut row: usize, mut at: usize) -> (usize, usize) {
        let (cells, bytes, input) = (&self.cells[..], text.as_bytes(), Input::new(text));
        while at < bytes.len() {
            let cell = cells[row + kinds[bytes[at] as usize] as usize];
            if cell < RUN {
                (row, at) = (cell as usize, at + 1);
            } else if let Some(ranges) = self.runs.get((cell - RUN) as usize) {
                at = input.run_of(ranges, at + 1);
            } else {
                break;
            }
        }
        (row, at)
    }

    /// Leaves the cell unknown if no token of this kind can come.
    #[cold]
    fn learn(
        &mut self,
        stepper: &mut Stepper<'_>,
        alphabet: &Alphabet<'_>,
        row: usize,
        kind: Kind,
    ) -> Result<(), Stuck> {
        let stacks = self.stacks(stepper, row);
        let Some(after) = stepper.advance(stacks, kind, &mut |_| None) else { return Ok(()) };
        self.cells[row + usize::from(kind)] = self.row(stepper, after)? as u32;
        if after != stacks {
            return Ok(());
        }
        let kinds = 0..stepper.network().tokens();
        let staying =
            Vec::from_iter(kinds.map(|kind| stepper.advance(stacks, kind, &mut |_| None) == Some(stacks)));
        let [low, high] = alphabet.bytes_of(|kind| staying[usize::from(kind)]);
        let cell = Ranges::of(low, high).map_or(row as u32, |ranges| {
            self.runs.push(ranges);
            RUN + self.runs.len() as u32 - 1
        });
        self.cells[row..].iter_mut().zip(staying).filter(|it| it.1).for_each(|(own, _)| *own = cell);
        Ok(())
    }

    fn row(&mut self, stepper: &Stepper<'_>, stacks: Stacks) -> Result<usize, Stuck> {
        if let Some(known) = self.rows.get([stacks.0, 0, 0]) {
            return Ok(known as usize);
        }
        let row = self.cells.len();
        if row > MAX_CELLS || stepper.is_exhausted() || stepper.is_higher(stacks, MAX_HEIGHT) {
            return Err(Stuck::Limit);
        }
        self.cells.resize(row + usize::from(stepper.network().tokens()), UNKNOWN);
        self.cells.push(stacks.0);
        self.rows.insert([stacks.0, 0, 0], row as u32);
        Ok(row)
    }

    fn stacks(&self, stepper: &Stepper<'_>, row: usize) -> Stacks {
        Stacks(self.cells[row + usize::from(stepper.network().tokens())])
    }
}
