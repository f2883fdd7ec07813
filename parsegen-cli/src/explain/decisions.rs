//! How the generated parser makes each of its choices.

use std::collections::BTreeMap;
use std::io::{self, Write};

use parsegen_core::decision::{Choice, Decision, Decisions};
use parsegen_core::grammar::{TokenId, TokenSet};
use parsegen_core::rewrite::printed_rules;

use super::{INDENT, TopDown};
use crate::decisions::Lookahead;
use crate::layout::{self, counted, joined};
use crate::subject::Subject;

pub fn write(
    subject: &Subject,
    TopDown { machine, decided, .. }: &TopDown,
    out: &mut dyn Write,
) -> io::Result<()> {
    let all = &decided.decisions;
    let mut counts: BTreeMap<Lookahead, usize> = BTreeMap::new();
    all.by_state
        .values()
        .for_each(|floors| *counts.entry(Lookahead::of_decision(floors, all)).or_default() += 1);
    let counts = joined(counts.iter().map(|(method, count)| format!(", {count} {method}")), "");
    writeln!(out, "{INDENT}{}{}.", counted(all.by_state.len(), "decision"), counts.replacen(',', ":", 1))?;

    let rules = printed_rules(&subject.grammar, machine);
    let mut in_order = Vec::from_iter(&all.by_state);
    in_order.sort_by_key(|((function, _), _)| machine.functions[*function].rule);
    for (key @ &(function, state), floors) in in_order {
        let line = subject.places.line(machine.functions[function].states[state].edges[0].location);
        writeln!(out, "\n{INDENT}{}, {line}: {}", rules[key].name, Lookahead::of_decision(floors, all))?;
        layout::table(&INDENT.repeat(2), &rows(subject, &rules[key].alternatives, floors, all), out)?;
    }
    Ok(())
}

/// Each alternative with the tokens that alone lead to it, and then what is done on any other.
fn rows(
    subject: &Subject,
    alternatives: &[String],
    floors: &[Decision],
    all: &Decisions,
) -> Vec<[String; 3]> {
    let mut direct = vec![TokenSet::default(); alternatives.len()];
    let mut others: BTreeMap<String, TokenSet> = BTreeMap::new();
    for (tokens, choice) in floors.iter().flat_map(|decision| &decision.0) {
        match choice {
            Choice::Edge(edge) => direct[*edge].add(tokens),
            _ => others.entry(method(subject, choice, all)).or_default().add(tokens),
        };
    }
    let on = |tokens: &TokenSet| {
        let names =
            tokens.iter().filter(|&id| id != TokenId::END).map(|id| &*subject.grammar.tokens[id].name);
        let names = joined(names.chain(tokens.contains(TokenId::END).then_some("$end")), " ");
        if names.is_empty() { names } else { format!("on {names}") }
    };
    let numbered = alternatives.iter().zip(&direct).zip(1usize..);
    let numbered =
        numbered.map(|((alternative, tokens), number)| [number.to_string(), alternative.clone(), on(tokens)]);
    numbered.chain(others.into_iter().map(|(method, tokens)| ["?".to_owned(), method, on(&tokens)])).collect()
}

fn method(subject: &Subject, choice: &Choice, all: &Decisions) -> String {
    match (choice, Lookahead::of_choice(choice, all)) {
        (Choice::Edge(edge), _) => (edge + 1).to_string(),
        (Choice::Guarded { guards, otherwise }, _) => {
            let guarded = guards.iter().map(|(guard, choice)| {
                let line = subject.places.line(subject.grammar.alternatives[*guard].location);
                format!("if the guard on {line} holds, {}", method(subject, choice, all))
            });
            joined(guarded.chain(otherwise.iter().map(|choice| method(subject, choice, all))), "; else ")
        }
        (_, Lookahead::Fixed(tokens)) => format!("a table looks at up to {tokens} tokens"),
        (_, Lookahead::Cyclic) => "a table looks at any number of tokens".to_owned(),
        (_, Lookahead::Adaptive) => "adaptive prediction looks ahead at run time".to_owned(),
    }
}
