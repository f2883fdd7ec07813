//! A lookahead automaton as a graph, and as the table that the runtime runs.

use model::decision::Automaton;
use model::grammar::{AlternativeId, TokenId, TokenSet};
use model::graph::{self, Graph};
use model::id::{IdVec, ids};
use model::lists::CollectVec;
use model::ordered::{Set, Sort};
use parsegen_runtime::__private::predict::{GUARD_ROW, Target};

/// A row with more runs than this gets a cell for each token, unless its runs are longer than the next.
const MAX_SEARCHED_RUNS: usize = 4;
const MAX_TOKENS_PER_RUN: usize = 32;

ids! {
    pub struct RowId;
}

/// Where tokens lead from one state. The sets are disjoint, and any other token fails.
#[derive(Clone, Default)]
pub struct Row {
    pub edges: Vec<(TokenSet, usize)>,
    pub rows: Vec<(TokenId, RowId)>,
    /// Instead of both: a guard to run on the last token, and where it leads if that fails and if it holds. A row
    /// is named by its id.
    pub guard: Option<(AlternativeId, [Target; 2])>,
}

/// The first row starts.
pub type Rows = IdVec<RowId, Row>;

pub fn successors(rows: &Rows) -> Graph<RowId> {
    let next = |target| if let Target::Row(next) = target { Some(RowId(next as u32)) } else { None };
    rows.map(|row| {
        row.rows.iter().map(|&(_, next)| next).chain(row.outcomes().filter_map(next)).collect_vec()
    })
}

impl Row {
    fn outcomes(&self) -> impl Iterator<Item = Target> {
        self.guard.iter().flat_map(|(_, targets)| *targets)
    }
}

/// `None` if it is too large for the table's cells.
pub fn compile(rows: &Rows, tokens: usize) -> Option<Automaton> {
    let runs = rows.map(|row| runs(row, tokens));
    let is_dense = |runs: usize| runs > MAX_SEARCHED_RUNS && tokens <= MAX_TOKENS_PER_RUN * runs;
    let table = table(rows, &runs, tokens, &is_dense).or_else(|| table(rows, &runs, tokens, &|_| false))?;
    let mut edges = Set::from_iter(
        rows.values().flat_map(|row| &row.edges).filter(|it| !it.0.is_empty()).map(|&(_, edge)| edge),
    );
    for target in rows.values().flat_map(Row::outcomes) {
        edges.extend(if let Target::Edge(edge) = target { Some(edge) } else { None });
    }
    let runs_guards = rows.values().any(|row| row.guard.is_some());
    Some(Automaton { table, depth: depth(rows), runs_guards, edges: edges.to_vec() })
}

fn table(
    rows: &Rows,
    runs: &IdVec<RowId, Vec<(u16, Target)>>,
    tokens: usize,
    is_dense: &dyn Fn(usize) -> bool,
) -> Option<Vec<u8>> {
    let mut length = 0;
    let starts = IdVec::<RowId, _>::from_iter(runs.iter().map(|(id, runs)| {
        let start = length;
        length += match rows[id].guard {
            Some(_) => 4,
            None if is_dense(runs.len()) => 2 + tokens,
            None => 1 + 2 * runs.len(),
        };
        start
    }));
    let cell = |target| {
        if let Target::Row(row) = target { Target::Row(starts[RowId(row as u32)]) } else { target }.to_cell()
    };
    let mut cells = Vec::new();
    for (id, runs) in runs.iter() {
        if let Some((guard, [fails, holds])) = rows[id].guard {
            cells.extend([GUARD_ROW, u16::try_from(guard.0).ok()?, cell(fails)?, cell(holds)?]);
            continue;
        }
        let (start, is_dense) = (cells.len(), is_dense(runs.len()));
        if is_dense {
            cells.extend([0, u16::try_from(tokens).ok()?]);
        } else {
            cells.push(u16::try_from(runs.len()).ok()?);
        }
        for &(last, target) in runs {
            if is_dense {
                cells.resize(start + 2 + tokens.min(usize::from(last) + 1), cell(target)?);
            } else {
                cells.extend([last, cell(target)?]);
            }
        }
    }
    Some(cells.into_iter().flat_map(u16::to_le_bytes).collect_vec())
}

/// Each run of tokens that lead the same way, by its last token. A row is named by its id.
fn runs(row: &Row, tokens: usize) -> Vec<(u16, Target)> {
    let mut targets =
        row.rows.iter().map(|&(token, next)| (token.kind(), Target::Row(next.0 as usize))).collect_vec();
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

fn depth(rows: &Rows) -> Option<usize> {
    let (successors, mut depths) = (successors(rows), rows.map(|_| None));
    for row in graph::components(&successors).into_iter().flatten() {
        // On a cycle, a successor has no depth yet.
        let deepest =
            successors[row].iter().try_fold(0, |deepest: usize, &next| Some(deepest.max(depths[next]?)))?;
        depths[row] = Some(deepest + usize::from(rows[row].guard.is_none()));
    }
    depths[RowId(0)]
}
