//! The automaton in the layout of `bison --report`, with every lookahead spelt out instead of `$default`.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Write};

use parsegen_core::id::IdVec;
use parsegen_core::lr::{Action, Conflict, ProductionId, StateId, Symbol};
use unicode_width::UnicodeWidthStr;

use super::grid;
use crate::layout::{self, joined};
use crate::textbook::listing::Listing;

const INDENT: &str = "    ";

/// How many of the symbols that lead to a conflict are shown.
const MAX_PATH: usize = 20;

/// For each state, the last step of a shortest way to it.
type Ways = IdVec<StateId, Option<(StateId, Symbol)>>;

pub fn write(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", listing.table.summary())?;
    rules("Rules useless in grammar", &listing.useless, listing, out)?;
    rules("Rules useless in parser due to conflicts", &never_reduced(listing), listing, out)?;
    let counts = Vec::from_iter(listing.table.states().filter_map(|state| conflict_counts(listing, state)));
    if !counts.is_empty() {
        writeln!(out, "\n\n{}", counts.join("\n"))?;
    }
    rules("Grammar", &listing.useful, listing, out)?;
    let ways = ways(listing);
    for id in listing.table.states() {
        writeln!(out, "\n\nState {}\n", listing.state_numbers[id])?;
        let items = listing.automaton.closure(id).into_iter();
        numbered(items.map(|item| (item.production, listing.item(id, item))), listing, out)?;
        for rows in actions(listing, id)
            .iter()
            .chain([&explanations(listing, id, &ways)])
            .filter(|rows| !rows.is_empty())
        {
            writeln!(out)?;
            layout::table(INDENT, rows, out)?;
        }
    }
    if grid::is_narrow(listing) {
        writeln!(out, "\n\nAction and goto tables\n")?;
        grid::write(listing, out)?;
    }
    Ok(())
}

fn rules(
    heading: &str,
    productions: &[ProductionId],
    listing: &Listing,
    out: &mut dyn Write,
) -> io::Result<()> {
    if productions.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n\n{heading}")?;
    let left = |id: &ProductionId| listing.plain.bnf.production(*id).left;
    for siblings in productions.chunk_by(|one, next| left(one) == left(next)) {
        writeln!(out)?;
        numbered(siblings.iter().map(|&id| (id, listing.plain.right(id, None))), listing, out)?;
    }
    Ok(())
}

/// A left side that the line above has too becomes a `|`.
fn numbered(
    lines: impl Iterator<Item = (ProductionId, String)>,
    listing: &Listing,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (bnf, mut previous) = (&listing.plain.bnf, None);
    for (production, right) in lines {
        let (number, left) = (listing.rule_numbers[production], bnf.production(production).left);
        if previous.replace(left) == Some(left) {
            writeln!(out, "{number:5} {}| {right}", " ".repeat(bnf.name(left).width()))?;
        } else {
            writeln!(out, "{number:5} {}: {right}", bnf.name(left))?;
        }
    }
    Ok(())
}

fn never_reduced(listing: &Listing) -> Vec<ProductionId> {
    let mut unused = BTreeSet::from_iter(listing.useful.iter().copied());
    for state in listing.table.states() {
        for reduction in listing.automaton.state(state).reductions() {
            let wins = |next| listing.table.action(state, next) == Action::Reduce(reduction.production());
            if listing.accepts(state) || reduction.lookahead().any(wins) {
                unused.remove(&reduction.production());
            }
        }
    }
    unused.into_iter().collect()
}

fn conflict_counts(listing: &Listing, state: StateId) -> Option<String> {
    let conflicts = listing.table.conflicts_in(state);
    let counts = [
        (conflicts.iter().filter(|conflict| conflict.shift.is_some()).count(), "shift/reduce"),
        (conflicts.iter().map(|conflict| conflict.reductions.len() - 1).sum(), "reduce/reduce"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{count} {kind}"));
    (!conflicts.is_empty())
        .then(|| format!("State {} conflicts: {}", listing.state_numbers[state], joined(counts, ", ")))
}

/// The shifts, the errors, the reductions and the gotos. An action that lost a conflict is in brackets.
fn actions(listing: &Listing, state: StateId) -> [Vec<Vec<String>>; 4] {
    let bnf = &listing.plain.bnf;
    let row = |symbol: Symbol, action: String| vec![bnf.name(symbol).to_owned(), action];
    let [mut shifts, mut errors, mut reductions, mut gotos] = [const { Vec::new() }; 4];
    for (symbol, target) in listing.transitions(state) {
        let target = listing.state_numbers[target];
        match symbol {
            Symbol::Terminal(_) => shifts.push(row(symbol, format!("shift, and go to state {target}"))),
            Symbol::Nonterminal(_) => gotos.push(row(symbol, format!("go to state {target}"))),
        }
    }
    let refused = listing.table.resolutions(state).iter().filter(|settled| settled.action == Action::Error);
    errors.extend(refused.map(|settled| row(settled.terminal.into(), "error (nonassociative)".to_owned())));
    for (next, production) in listing.reductions(state) {
        let left = bnf.name(bnf.production(production).left);
        let action = format!("reduce using rule {} ({left})", listing.rule_numbers[production]);
        let wins = listing.table.action(state, next) == Action::Reduce(production);
        reductions.push(row(next.into(), if wins { action } else { format!("[{action}]") }));
    }
    reductions.extend(listing.accepts(state).then(|| vec!["$default".to_owned(), "accept".to_owned()]));
    [shifts, errors, reductions, gotos]
}

/// A line for each conflict that precedence settled, and for each kind that is left.
fn explanations(listing: &Listing, state: StateId, ways: &Ways) -> Vec<Vec<String>> {
    let plain = listing.plain;
    let mut lines = Vec::from_iter(listing.table.resolutions(state).iter().map(|settled| {
        let (rule, token) = (listing.rule_numbers[settled.production], plain.bnf.name(settled.terminal));
        let outcome = match settled.action {
            Action::Shift(_) => "shift",
            Action::Reduce(_) => "reduce",
            Action::Accept | Action::Error => "an error",
        };
        vec![format!("Conflict between rule {rule} and token {token} resolved as {outcome}.")]
    }));
    let conflicts = listing.table.conflicts_in(state);
    let mut explain = |kind: &str, is_of_kind: fn(&&Conflict) -> bool| {
        let tokens = plain.names(conflicts.iter().filter(is_of_kind).map(|conflict| conflict.terminal), ", ");
        if !tokens.is_empty() {
            lines.push(vec![format!("{kind} conflict on {tokens} after: {}", path(listing, state, ways))]);
        }
    };
    explain("shift/reduce", |conflict| conflict.shift.is_some());
    explain("reduce/reduce", |conflict| conflict.reductions.len() > 1);
    lines
}

fn ways(listing: &Listing) -> Ways {
    let mut ways = listing.state_numbers.map(|_| None);
    let mut queue = VecDeque::from([StateId::START]);
    while let Some(state) = queue.pop_front() {
        for (symbol, target) in listing.transitions(state) {
            if ways[target].is_none() {
                ways[target] = Some((state, symbol));
                queue.push_back(target);
            }
        }
    }
    ways
}

fn path(listing: &Listing, state: StateId, ways: &Ways) -> String {
    let mut steps = std::iter::successors(ways[state], |&(earlier, _)| ways[earlier]);
    let mut names =
        Vec::from_iter(steps.by_ref().take(MAX_PATH).map(|(_, symbol)| listing.plain.bnf.name(symbol)));
    names.extend(steps.next().map(|_| "…"));
    if names.is_empty() { "ε".to_owned() } else { joined(names.iter().rev(), " ") }
}
