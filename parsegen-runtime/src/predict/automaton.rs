//! Runs a lookahead automaton that the generator built.
//!
//! A table holds rows of little-endian 16-bit cells, the first of which starts. A row is a count,
//! then that many pairs of a last token and a [`Target`]. The pairs are sorted, and cover every token. A dense
//! row has a count of 0, the number of tokens, and a target for each.

use super::{Budget, Stuck};
use crate::token::{END, Kind};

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

/// The edge to take, by an automaton without a cycle.
///
/// # Errors
///
/// If no edge can parse `tokens`.
#[inline]
pub fn run_automaton(table: &[u8], tokens: impl Iterator<Item = Kind>) -> Result<usize, Stuck> {
    run(table, tokens, || Ok(()))
}

/// The edge to take, by an automaton that may read any number of tokens.
///
/// # Errors
///
/// If no edge can parse `tokens`, or the budget is spent.
#[inline]
pub fn run_cyclic_automaton(
    table: &[u8],
    tokens: impl Iterator<Item = Kind>,
    budget: &mut Budget,
) -> Result<usize, Stuck> {
    run(table, tokens, || budget.spend(1))
}

#[inline(always)]
fn run(
    table: &[u8],
    mut tokens: impl Iterator<Item = Kind>,
    mut pay: impl FnMut() -> Result<(), Stuck>,
) -> Result<usize, Stuck> {
    let (cells, mut row) = (table.as_chunks().0, 0);
    loop {
        pay()?;
        match target(cells, row, tokens.next().unwrap_or(END)) {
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
