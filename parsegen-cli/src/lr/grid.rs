//! The action and goto tables side by side: a row for each state, and a column for each symbol.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use parsegen_core::lr::{Action, StateId, Symbol, Terminal};

use crate::failure::{Failure, Outcome};
use crate::layout::{Columns, NARROW};
use crate::textbook::listing::Listing;

const MAX_CELLS: usize = 10_000_000;

pub fn is_narrow(listing: &Listing) -> bool {
    let columns = symbols(listing);
    columns.len() * 3 <= NARROW && Columns::fitting(rows(listing, &columns)).width() <= NARROW
}

/// Both tables have a cell for each state and symbol, however few of them are filled.
pub fn require_printable(listing: &Listing) -> Outcome {
    match listing.table.states().count() * symbols(listing).len() {
        ..=MAX_CELLS => Ok(()),
        cells => Err(Failure::Refused(format!(
            "the tables have {cells} cells, and at most {MAX_CELLS} are printed; the report has the same entries"
        ))),
    }
}

pub fn write(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    let symbols = symbols(listing);
    let columns = Columns::fitting(rows(listing, &symbols));
    rows(listing, &symbols).try_for_each(|row| columns.write("", &row, out))
}

/// Those of the useful productions. `None` is the line between the two tables, and `$end` stands before it.
fn symbols(listing: &Listing) -> Vec<Option<Symbol>> {
    let used =
        BTreeSet::from_iter(listing.useful.iter().flat_map(|&id| &listing.plain.bnf.production(id).right));
    let (mut terminals, nonterminals): (Vec<_>, Vec<_>) =
        used.into_iter().copied().map(Some).partition(|symbol| matches!(symbol, Some(Symbol::Terminal(_))));
    terminals.rotate_left(1);
    [vec![None], terminals, vec![None], nonterminals].concat()
}

fn rows(listing: &Listing, symbols: &[Option<Symbol>]) -> impl Iterator<Item = Vec<String>> {
    let row = move |head: String, cell: &dyn Fn(Symbol) -> String| {
        Vec::from_iter(
            [head].into_iter().chain(symbols.iter().map(|symbol| symbol.map_or("│".to_owned(), cell))),
        )
    };
    let heading = row("State".to_owned(), &|symbol| listing.plain.bnf.name(symbol).to_owned());
    [heading].into_iter().chain(listing.table.states().map(move |state| {
        let cells = cells(listing, state);
        row(listing.state_numbers[state].to_string(), &|symbol| {
            cells.get(&symbol).map(|all| all.join("/")).unwrap_or_default()
        })
    }))
}

/// The action that is taken comes first.
fn cells(listing: &Listing, state: StateId) -> BTreeMap<Symbol, Vec<String>> {
    let mut cells: BTreeMap<Symbol, Vec<String>> = BTreeMap::new();
    let mut add = |symbol: Symbol, action: String| cells.entry(symbol).or_default().push(action);
    for (symbol, target) in listing.transitions(state) {
        let shift = if matches!(symbol, Symbol::Terminal(_)) { "s" } else { "" };
        add(symbol, format!("{shift}{}", listing.state_numbers[target]));
    }
    for (next, production) in listing.reductions(state) {
        if listing.table.action(state, next) != Action::Error {
            add(next.into(), format!("r{}", listing.rule_numbers[production]));
        }
    }
    if listing.accepts(state) {
        add(Terminal::END.into(), "acc".to_owned());
    }
    cells
}
