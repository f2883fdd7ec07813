//! Each cycle of left recursion, with its rules before and after rewriting.

use std::io::{self, Write};

use parsegen_core::rewrite::{PrintedRule, notation, printed_rules};

use super::{INDENT, TopDown};
use crate::layout::joined;
use crate::subject::Subject;
use crate::written;

pub fn write(Subject { grammar, .. }: &Subject, top_down: &TopDown, out: &mut dyn Write) -> io::Result<()> {
    if top_down.cycles.is_empty() {
        return writeln!(out, "{INDENT}There is none.");
    }
    let mut rewritten = grammar.rules.map(|_| Vec::new());
    for ((function, _), PrintedRule { name, alternatives }) in printed_rules(grammar, &top_down.machine) {
        let alternatives = Vec::from_iter(alternatives.into_iter().map(|alternative| ('|', alternative)));
        rewritten[top_down.machine.functions[function].rule].push(written::laid_out(
            grammar,
            &name,
            &alternatives,
        ));
    }
    for (index, cycle) in top_down.cycles.iter().enumerate() {
        let names = joined(cycle.iter().map(|&rule| &grammar.rules[rule].name), ", ");
        let how = if cycle.len() == 1 { "starts with itself" } else { "start with each other" };
        writeln!(out, "{}{INDENT}{names} {how}", if index == 0 { "" } else { "\n" })?;
        let before = joined(cycle.iter().map(|&rule| written::rule(grammar, rule)), "\n");
        let after = joined(cycle.iter().flat_map(|&rule| &rewritten[rule]), "\n");
        for (heading, rules) in
            [("before", &*before), ("after", if after.is_empty() { "nothing of its own" } else { &after })]
        {
            for (index, line) in rules.lines().enumerate() {
                writeln!(out, "{INDENT}{INDENT}{:8}{line}", if index == 0 { heading } else { "" })?;
            }
        }
    }
    Ok(())
}

/// The text of `REWRITTEN`, whose names the decisions go by.
pub fn write_all(subject: &Subject, top_down: &TopDown, out: &mut dyn Write) -> io::Result<()> {
    notation(&subject.grammar, &top_down.machine).lines().try_for_each(|line| writeln!(out, "{INDENT}{line}"))
}
