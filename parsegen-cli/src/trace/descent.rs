//! Follows the generated parser. Its stack is that of its calls.

use parsegen_core::analysis::Analysis;
use parsegen_core::grammar::TokenId;
use parsegen_core::grammar::written::alternative as written_alternative;
use parsegen_core::interpret::Event;
use parsegen_core::machine::Marker;
use parsegen_core::rewrite::printed_rules;
use parsegen_runtime::Error;

use super::Sheet;
use crate::failure::Outcome;
use crate::parse;
use crate::subject::Subject;

pub fn trace(subject: &Subject, analysis: &Analysis, sheet: &mut Sheet) -> Outcome<Option<Error>> {
    let (grammar, functions) = (&subject.grammar, &analysis.machine.functions);
    let (rules, sign) = (printed_rules(grammar, &analysis.machine), grammar.policies.style.sign);
    let action = |event| match event {
        Event::Call(function) => Some(format!("call {}", functions[function].name)),
        Event::Return => Some("return".to_owned()),
        Event::Consume(token) => Some(format!("match {}", grammar.tokens[TokenId(token.kind.into())].name)),
        Event::Choose { function, state, edge, lookahead } => {
            let rule = &rules[&(function, state)];
            let cost = if lookahead > 1 { format!("  (by {lookahead} tokens)") } else { String::new() };
            Some(format!("choose {} {sign} {}{cost}", rule.name, rule.alternatives[edge]))
        }
        Event::Mark(Marker::Node(alternative) | Marker::LateNode(alternative)) => {
            let rule = &grammar.rules[grammar.alternatives[alternative].rule].name;
            Some(format!("build {rule} {sign} {}", written_alternative(grammar, alternative)))
        }
        Event::Mark(Marker::GroupAction(_) | Marker::TokenAction(_)) => None,
    };

    let (mut stack, mut position, mut written) = (Vec::<&str>::new(), 0, Ok(()));
    let (interpreter, input) = (parse::interpreter(subject, analysis), sheet.input);
    let tree = interpreter.watch(subject.starts[0], input.text(), &mut |event| {
        if written.is_ok()
            && let Some(action) = action(event)
        {
            written = sheet.row(stack.iter().rev(), position, action);
        }
        match event {
            Event::Call(function) => stack.push(&functions[function].name),
            Event::Return => _ = stack.pop(),
            Event::Consume(_) => position += 1,
            Event::Choose { .. } | Event::Mark(_) => {}
        }
    });
    written?;
    let error = tree.errors().first().map(parsegen_runtime::__private::error::bare);
    sheet.row(stack.iter().rev(), position, if error.is_some() { "error" } else { "accept" }.to_owned())?;
    Ok(error)
}
