//! Runs a lookahead automaton that the generator built.
//!
//! A table holds rows of little-endian 16-bit cells, the first of which starts. A row is a count,
//! then that many pairs of a last token and a [`Target`]. The pairs are sorted, and cover every token. A dense
//! row has a count of 0, the number of tokens, and a target for each. A row that starts with [`GUARD_ROW`] reads no
//! token: it has a guard, and a target each for when that fails and holds before the last token.

use super::{Ahead, Budget, Stuck};
use crate::token::Kind;

/// No row has this many pairs.
pub const GUARD_ROW: u16 = u16::MAX;

/// Where a token leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// No edge can parse it.
    Fail,
    /// It settles the decision for this edge.
    Edge(usize),
    /// To the row that starts at this cell.
    Row(usize),
}

impl Target {
    /// The target as it is stored, if it fits.
    #[must_use]
    pub fn to_cell(self) -> Option<u16> {
        u16::try_from(match self {
            Self::Fail => 0,
            Self::Edge(edge) => 2 * edge + 1,
            Self::Row(start) => 2 * start + 2,
        })
        .ok()
    }

    /// The target that a cell holds.
    #[inline(always)]
    #[must_use]
    pub fn from_cell(cell: usize) -> Self {
        match cell {
            _ if cell % 2 == 1 => Self::Edge(cell / 2),
            0 => Self::Fail,
            _ => Self::Row(cell / 2 - 1),
        }
    }
}

/// The edge to take, by an automaton with neither a cycle nor a guard.
///
/// # Errors
///
/// If no edge can parse `tokens`.
#[inline]
pub fn run_automaton(table: &[u8], tokens: &mut impl Ahead) -> Result<usize, Stuck> {
    run(table, |cells, row| Ok(target(cells, row, tokens.read())))
}

/// The edge to take, by any automaton.
///
/// # Errors
///
/// If no edge can parse `tokens`, or the budget is spent.
#[inline]
pub fn run_far_automaton(table: &[u8], tokens: &mut impl Ahead, budget: &mut Budget) -> Result<usize, Stuck> {
    run(table, |cells, row| {
        budget.spend(1)?;
        let cell = |index: usize| u16::from_le_bytes(cells[row + index]);
        if cell(0) != GUARD_ROW {
            // Automata are told apart by their address.
            let address = table.as_ptr().addr() as u64;
            let stack = &mut [u32::MAX, address as u32, (address >> 32) as u32].into_iter();
            let known =
                tokens.point().and_then(|(trails, position)| trails.visit(position, row as u32, stack));
            return Ok(known.map_or_else(|| target(cells, row, tokens.read()), Target::Edge));
        }
        let holds = tokens.guard(cell(1).into()) != Some(false);
        Ok(Target::from_cell(cell(2 + usize::from(holds)).into()))
    })
}

#[inline(always)]
fn run(
    table: &[u8],
    mut step: impl FnMut(&[[u8; 2]], usize) -> Result<Target, Stuck>,
) -> Result<usize, Stuck> {
    let (cells, mut row) = (table.as_chunks().0, 0);
    loop {
        match step(cells, row)? {
            Target::Fail => return Err(Stuck::Syntax),
            Target::Edge(edge) => return Ok(edge),
            Target::Row(next) => row = next,
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn target(cells: &[[u8; 2]], row: usize, kind: Kind) -> Target {
    let cell = |index: usize| usize::from(u16::from_le_bytes(cells[index]));
    let Some(mut high) = cell(row).checked_sub(1) else {
        return Target::from_cell(cell(row + 2 + usize::from(kind)));
    };
    let mut low = 0;
    while low < high {
        let middle = (low + high) / 2;
        if cell(row + 1 + 2 * middle) < usize::from(kind) { low = middle + 1 } else { high = middle }
    }
    Target::from_cell(cell(row + 2 + 2 * low))
}
