//! A lookahead automaton as a graph, and as the table that the runtime runs.

use parsegen_runtime::__private::predict::Target;

use super::Automaton;
use crate::grammar::{TokenId, TokenSet};
use crate::graph::{self, Graph};
use crate::id::{IdVec, ids};
use crate::ordered::Sort;

/// A row with more runs than this gets a cell for each token, unless its runs are longer than the next.
const MAX_SEARCHED_RUNS: usize = 4;
const MAX_TOKENS_PER_RUN: usize = 32;

ids! {
    pub struct RowId;
}

/// Where tokens lead from one state. The sets are disjoint, and any other token fails.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub edges: Vec<(TokenSet, usize)>,
    pub rows: Vec<(TokenId, RowId)>,
}

/// The first row starts.
pub type Rows = IdVec<RowId, Row>;

pub fn successors(rows: &Rows) -> Graph<RowId> {
    rows.map(|row| row.rows.iter().map(|&(_, next)| next).collect())
}

/// `None` if it is too large for the table's cells.
pub fn compile(rows: &Rows, tokens: usize) -> Option<Automaton> {
    let runs = rows.map(|row| runs(row, tokens));
    let is_dense = |runs: usize| runs > MAX_SEARCHED_RUNS && tokens <= MAX_TOKENS_PER_RUN * runs;
    let table = table(&runs, tokens, &is_dense).or_else(|| table(&runs, tokens, &|_| false))?;
    Some(Automaton { table, depth: depth(&successors(rows)) })
}

fn table(
    runs: &IdVec<RowId, Vec<(u16, Target)>>,
    tokens: usize,
    is_dense: &dyn Fn(usize) -> bool,
) -> Option<Vec<u8>> {
    let mut length = 0;
    let starts = runs.map(|runs| {
        let start = length;
        length += if is_dense(runs.len()) { 2 + tokens } else { 1 + 2 * runs.len() };
        start
    });
    let mut cells = Vec::new();
    for runs in runs.values() {
        let (start, is_dense) = (cells.len(), is_dense(runs.len()));
        if is_dense {
            cells.extend([0, u16::try_from(tokens).ok()?]);
        } else {
            cells.push(u16::try_from(runs.len()).ok()?);
        }
        for &(last, target) in runs {
            let target =
                if let Target::Row(row) = target { Target::Row(starts[RowId(row as u32)]) } else { target };
            if is_dense {
                cells.resize(start + 2 + tokens.min(usize::from(last) + 1), target.to_cell()?);
            } else {
                cells.extend([last, target.to_cell()?]);
            }
        }
    }
    Some(cells.into_iter().flat_map(u16::to_le_bytes).collect())
}

/// Each run of tokens that lead the same way, by its last token. A row is named by its id.
fn runs(row: &Row, tokens: usize) -> Vec<(u16, Target)> {
    let mut targets =
        Vec::from_iter(row.rows.iter().map(|&(token, next)| (token.kind(), Target::Row(next.0 as usize))));
    for (set, edge) in &row.edges {
        targets.extend(set.iter().map(|token| (token.kind(), Target::Edge(*edge))));
    }
    targets.order_by(|&(kind, _)| kind);
    let mut runs: Vec<(u16, Target)> = Vec::new();
    let mut uncovered = 0;
    for (kind, target) in targets {
        match runs.last_mut() {
            _ if kind > uncovered => runs.extend([(kind - 1, Target::Fail), (kind, target)]),
            Some((last, previous)) if *previous == target => *last = kind,
            _ => runs.push((kind, target)),
        }
        uncovered = kind + 1;
    }
    if usize::from(uncovered) < tokens {
        runs.push((u16::MAX, Target::Fail));
    }
    runs
}

fn depth(successors: &Graph<RowId>) -> Option<usize> {
    let mut depths = successors.map(|_| None);
    for row in graph::components(successors).into_iter().flatten() {
        // On a cycle, a successor has no depth yet.
        let deepest =
            successors[row].iter().try_fold(0, |deepest: usize, &next| Some(deepest.max(depths[next]?)))?;
        depths[row] = Some(deepest + 1);
    }
    depths[RowId(0)]
}

/// The edges that a compiled automaton can name.
pub fn edges(automaton: &Automaton) -> Vec<usize> {
    let mut cells = automaton.table.chunks(2).map(|cell| usize::from(u16::from_le_bytes([cell[0], cell[1]])));
    let mut edges = Vec::new();
    while let Some(count) = cells.next() {
        let (length, stride) = if count == 0 { (cells.next().unwrap_or(0), 1) } else { (2 * count, 2) };
        for cell in cells.by_ref().take(length).skip(stride - 1).step_by(stride) {
            if let Target::Edge(edge) = Target::from_cell(cell) {
                edges.push(edge);
            }
        }
    }
    edges
}
