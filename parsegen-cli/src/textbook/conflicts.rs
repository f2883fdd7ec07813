//! What Bison would say of a `.y` file that reads without a mistake: useless rules, and conflicts.

use std::collections::{BTreeMap, BTreeSet};

use parsegen_core::diagnostic::{Diagnostic, yacc as words};
use parsegen_core::lr::{Automaton, ProductionId, Sets, Table, Terminal};

use super::{Lists, Plain, default_method};
use crate::failure::Outcome;
use crate::layout::excerpt;
use crate::subject::Subject;

const SHIFT_REDUCE: &str = "shift/reduce";
const REDUCE_REDUCE: &str = "reduce/reduce";

pub fn check(subject: &Subject) -> Outcome<Vec<Diagnostic>> {
    let (plain, rules) = (Plain::new(subject, &subject.starts, Lists::LeftRecursive), &subject.grammar.rules);
    let sets = Sets::new(&plain.bnf);
    let useless = rules.ids().filter(|&rule| sets.productions(plain.nonterminals[rule]).is_empty());
    let (starts, others): (Vec<_>, Vec<_>) = useless.partition(|rule| subject.starts.contains(rule));
    if !starts.is_empty() {
        return Ok(starts.into_iter().map(|start| words::no_sentence(&rules[start])).collect());
    }
    let written = others.into_iter().map(|rule| &rules[rule]).filter(|rule| !rule.name.starts_with('$'));
    let mut diagnostics = Vec::from_iter(written.map(words::useless));

    let automaton = plain.automaton(default_method(subject))?;
    let table = plain.table(&automaton);
    let (summary, yacc) = (table.summary(), subject.yacc.as_ref());
    for (kind, found, expected) in [
        (SHIFT_REDUCE, summary.shift_reduce, yacc.and_then(|yacc| yacc.shift_reduce)),
        (REDUCE_REDUCE, summary.reduce_reduce, yacc.and_then(|yacc| yacc.reduce_reduce)),
    ] {
        match expected {
            Some(expected) if expected.count == found => {}
            Some(expected) => diagnostics.push(words::unexpected_count(kind, expected, found)),
            None => diagnostics.extend(warnings(kind, &plain, &automaton, &table)),
        }
    }
    Ok(diagnostics)
}

/// One for each production that loses conflicts of this kind, with the first of its rivals.
fn warnings(kind: &str, plain: &Plain, automaton: &Automaton, table: &Table) -> Vec<Diagnostic> {
    let mut losers: BTreeMap<ProductionId, (ProductionId, BTreeSet<Terminal>)> = BTreeMap::new();
    for conflict in table.conflicts() {
        let (winner, lost) = match (kind, conflict.shift) {
            (SHIFT_REDUCE, Some(target)) => {
                (automaton.state(target).kernel()[0].production, &conflict.reductions[..1])
            }
            (SHIFT_REDUCE, None) => continue,
            _ => (conflict.reductions[0], &conflict.reductions[1..]),
        };
        for &loser in lost {
            losers.entry(loser).or_insert((winner, BTreeSet::new())).1.insert(conflict.terminal);
        }
    }
    let grammar = &plain.subject.grammar;
    let location = |production| match plain.origins[production] {
        Some(alternative) => grammar.alternatives[alternative].location,
        None => grammar.rules[plain.subject.starts[0]].location,
    };
    let warning = |(loser, (winner, terminals))| {
        words::conflict(location(loser), kind, &excerpt(&plain.names(terminals, ", "), 60), location(winner))
    };
    losers.into_iter().map(warning).collect()
}
