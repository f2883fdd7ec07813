//! The textbook's sets and its LL(1) table, for the grammar in plain BNF.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use parsegen_core::lr::{Nonterminal, ProductionId, Sets, Terminal};

use super::INDENT;
use crate::layout::{self, Columns, NARROW, counted, joined};
use crate::textbook::Plain;
use crate::textbook::ll1::Ll1;

pub fn write_sets(plain: &Plain, sets: &Sets, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = vec![["Rule", "Nullable", "FIRST", "FOLLOW"].map(String::from)];
    rows.extend(useful(plain, sets).map(|rule| {
        let is_nullable = if sets.is_nullable(rule) { "yes" } else { "no" };
        [
            plain.bnf.name(rule).to_owned(),
            is_nullable.to_owned(),
            names(plain, sets.first(rule)),
            names(plain, sets.follow(rule)),
        ]
    }));
    layout::table(INDENT, &rows, out)?;
    let useless = plain.nonterminals.values().filter(|&&rule| sets.productions(rule).is_empty());
    let useless = joined(useless.map(|&rule| plain.bnf.name(rule)), ", ");
    if useless.is_empty() {
        Ok(())
    } else {
        writeln!(out, "\n{INDENT}In no sentence, and left out: {useless}")
    }
}

/// Each production with the terminals on which it is predicted, and the same as a grid if that is narrow.
pub fn write_table(plain: &Plain, sets: &Sets, table: &Ll1, out: &mut dyn Write) -> io::Result<()> {
    let productions = Vec::from_iter(useful(plain, sets).flat_map(|rule| sets.productions(rule)).copied());
    let mut rows = vec![["", "Production", "Predicted on", "In conflict on"].map(String::from)];
    rows.extend(productions.iter().zip(1..).map(|(&id, number): (_, usize)| {
        let (next, left) = (sets.next(id, 0), plain.bnf.production(id).left);
        let contested = next.iter().copied().filter(|&next| table.cell(left, next).len() > 1);
        [
            number.to_string(),
            plain.production(id),
            names(plain, next.iter().copied()),
            names(plain, contested),
        ]
    }));
    if table.conflicts() == 0 {
        rows[0][3].clear();
    }
    layout::table(INDENT, &rows, out)?;

    let terminals = BTreeSet::from_iter(useful(plain, sets).flat_map(|rule| table.0[rule].keys()).copied());
    if terminals.len() * 3 <= NARROW {
        let grid = grid(plain, sets, table, &end_last(terminals), &productions);
        if Columns::fitting(&grid).width() <= NARROW {
            writeln!(out)?;
            layout::table(INDENT, &grid, out)?;
        }
    }
    match table.conflicts() {
        0 => Ok(()),
        count => writeln!(out, "\n{INDENT}{} with several productions.", counted(count, "cell")),
    }
}

fn grid(
    plain: &Plain,
    sets: &Sets,
    table: &Ll1,
    terminals: &[Terminal],
    productions: &[ProductionId],
) -> Vec<Vec<String>> {
    let numbers: HashMap<ProductionId, usize> = productions.iter().copied().zip(1..).collect();
    let row = |head: &str, cell: &dyn Fn(Terminal) -> String| {
        Vec::from_iter([head.to_owned()].into_iter().chain(terminals.iter().copied().map(cell)))
    };
    let mut rows = vec![row("", &|next| plain.bnf.name(next).to_owned())];
    rows.extend(useful(plain, sets).map(|rule| {
        row(plain.bnf.name(rule), &|next| {
            joined(table.cell(rule, next).iter().map(|id| numbers[id].to_string()), "/")
        })
    }));
    rows
}

fn useful(plain: &Plain, sets: &Sets) -> impl Iterator<Item = Nonterminal> {
    plain.bnf.nonterminals().filter(|&rule| rule != Nonterminal::ACCEPT && !sets.productions(rule).is_empty())
}

fn names(plain: &Plain, terminals: impl Iterator<Item = Terminal>) -> String {
    plain.names(end_last(terminals), " ")
}

fn end_last(terminals: impl IntoIterator<Item = Terminal>) -> Vec<Terminal> {
    let mut terminals = Vec::from_iter(terminals);
    terminals.sort_by_key(|&terminal| terminal == Terminal::END);
    terminals
}
