//! The automaton for Graphviz. A goto is dashed, and a state with a conflict is red.

use std::io::{self, Write};

use parsegen_core::lr::Symbol;

use crate::markup;
use crate::textbook::listing::Listing;

pub fn write(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    let bnf = &listing.plain.bnf;
    writeln!(out, "digraph automaton {{")?;
    writeln!(out, "  rankdir=LR; node [fontname=monospace, shape=box]; edge [fontname=monospace];")?;
    for state in listing.table.states() {
        let number = listing.state_numbers[state];
        write!(out, "  {number} [label=\"State {number}\\n")?;
        for item in listing.automaton.closure(state) {
            let left = bnf.name(bnf.production(item.production).left);
            write!(out, "{}\\l", markup::dot(&format!("{left}: {}", listing.item(state, item))))?;
        }
        let style = match (listing.accepts(state), listing.table.conflicts_in(state).is_empty()) {
            (true, _) => ", peripheries=2",
            (false, true) => "",
            (false, false) => ", color=red, penwidth=2",
        };
        writeln!(out, "\"{style}];")?;
        for (symbol, target) in listing.transitions(state) {
            let (target, label) = (listing.state_numbers[target], markup::dot(bnf.name(symbol)));
            let style = if matches!(symbol, Symbol::Terminal(_)) { "" } else { ", style=dashed" };
            writeln!(out, "  {number} -> {target} [label=\"{label}\"{style}];")?;
        }
    }
    writeln!(out, "}}")
}
