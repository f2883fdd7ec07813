//! Follows a shift-reduce parser. Its states and rules have the numbers that `parsegen lr` gives them.

use std::collections::HashSet;

use parsegen_core::lr::Method;
use parsegen_runtime::Error;

use super::Sheet;
use crate::failure::Outcome;
use crate::subject::Subject;
use crate::textbook::listing::Listing;
use crate::textbook::shift_reduce::{ShiftReduce, Step};
use crate::textbook::{Lists, Plain, loops};

pub fn trace(subject: &Subject, method: Method, sheet: &mut Sheet) -> Outcome<Option<Error>> {
    let plain = Plain::new(subject, &subject.starts[..1], Lists::LeftRecursive);
    let automaton = plain.automaton(method)?;
    let table = plain.table(&automaton);
    let Listing { rule_numbers, state_numbers, .. } = Listing::new(&plain, &automaton, &table);
    let conflicts =
        HashSet::<_>::from_iter(table.conflicts().map(|conflict| (conflict.state, conflict.terminal)));

    let mut parser = ShiftReduce::new(&plain, &table, sheet.tokens);
    loop {
        let (before, position) = (parser.top(), parser.position());
        let step = parser.step();
        let mut action = match step {
            Step::Shift(state) => format!("shift, and go to state {}", state_numbers[state]),
            Step::Reduce(production) => {
                format!("reduce by rule {}: {}", rule_numbers[production], plain.production(production))
            }
            Step::Accept => "accept".to_owned(),
            Step::Error => "error".to_owned(),
            Step::Loop => return Err(loops::endless(sheet.input, sheet.tokens[position])),
        };
        let next = plain.terminal(sheet.tokens[position].id);
        if next.is_some_and(|next| conflicts.contains(&(parser.state(before), next))) {
            action += "  (wins a conflict)";
        }
        let stack = parser.stack(before).flat_map(|(symbol, state)| {
            [state_numbers[state].to_string(), plain.bnf.name(symbol).to_owned()]
        });
        sheet.row(stack.chain(["0".to_owned()]), position, action)?;
        match step {
            Step::Accept => return Ok(None),
            Step::Error => return Ok(Some(parser.error(sheet.input))),
            _ => {}
        }
    }
}
