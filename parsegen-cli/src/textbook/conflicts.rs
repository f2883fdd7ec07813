//! What Bison would say of a `.y` file that reads without a mistake: useless rules, and conflicts.

use std::collections::{BTreeMap, BTreeSet};

use parsegen_core::diagnostic::Diagnostic;
use parsegen_core::lr::{Automaton, ProductionId, Sets, Table, Terminal};
use parsegen_core::yacc::{Declarations, words};

use super::{Lists, Plain, default_method};
use crate::failure::Outcome;
use crate::layout::excerpt;
use crate::subject::Subject;

const SHIFT_REDUCE: &str = "shift/reduce";
const KINDS: [&str; 2] = [SHIFT_REDUCE, "reduce/reduce"];

pub fn check(subject: &Subject, yacc: &Declarations) -> Outcome<Vec<Diagnostic>> {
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
    let mut counts = subject.grammar.alternatives.map(|_| [0, 0]);
    for conflict in table.conflicts() {
        for alternative in conflict.reductions.iter().filter_map(|&production| plain.origins[production]) {
            counts[alternative][0] += usize::from(conflict.shift.is_some());
            counts[alternative][1] += conflict.reductions.len() - 1;
        }
    }
    let summary = table.summary();
    let useful = plain.nonterminals.values().flat_map(|&nonterminal| sets.productions(nonterminal));
    let of_alternatives = useful
        .filter_map(|&production| plain.origins[production])
        .map(|id| (yacc.expected_of[id], counts[id]));
    for (expected, found) in
        of_alternatives.chain([(yacc.expected, [summary.shift_reduce, summary.reduce_reduce])])
    {
        for ((kind, expected), found) in KINDS.into_iter().zip(expected).zip(found) {
            let may_be_repeats = |count| yacc.table.may_repeat_conflicts && (1..found).contains(&count);
            let wrong =
                expected.filter(|expected| expected.count != found && !may_be_repeats(expected.count));
            diagnostics.extend(wrong.map(|expected| words::unexpected_count(kind, expected, found)));
        }
    }
    if yacc.expected[0].is_none() {
        diagnostics.extend(KINDS.into_iter().flat_map(|kind| warnings(kind, &plain, &automaton, &table)));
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
