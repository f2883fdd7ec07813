//! Counts the tokens that each decision looks at during a parse.

use std::collections::BTreeMap;
use std::io::Write;

use parsegen_core::analysis::Analysis;
use parsegen_core::interpret::{Event, Interpreter};
use parsegen_core::rewrite::printed_rules;
use parsegen_runtime::Error;

use crate::decisions::Lookahead;
use crate::failure::Outcome;
use crate::input::Input;
use crate::layout::{self, counted};
use crate::progress;
use crate::subject::Subject;

const MAX_SHOWN: usize = 20;

#[derive(Default)]
struct Cost {
    times: usize,
    tokens: usize,
    longest: usize,
    /// Which token came next when the longest began.
    longest_at: usize,
}

impl Cost {
    /// The first token of each time is free, since the parser reads it anyway.
    fn extra(&self) -> usize {
        self.tokens - self.times
    }
}

pub fn run(
    subject: &Subject,
    analysis: &Analysis,
    interpreter: &Interpreter,
    input: &Input,
    out: &mut dyn Write,
) -> Outcome {
    let (mut costs, mut consumed) = (BTreeMap::<_, Cost>::new(), Vec::new());
    let mut watch = |event| match event {
        Event::Consume(token) => consumed.push(token.span),
        Event::Choose { function, state, lookahead, .. } => {
            let cost = costs.entry((function, state)).or_default();
            (cost.times, cost.tokens) = (cost.times + 1, cost.tokens + lookahead.max(1));
            if lookahead > cost.longest {
                (cost.longest, cost.longest_at) = (lookahead, consumed.len());
            }
        }
        _ => {}
    };
    let tree = progress::during("parsing", || interpreter.watch(subject.starts[0], input.text(), &mut watch));

    let total = |part: fn(&Cost) -> usize| costs.values().map(part).sum::<usize>();
    let (tokens, decisions) =
        (counted(consumed.len(), "token"), counted(total(|cost| cost.times), "decision"));
    writeln!(
        out,
        "{tokens}, {decisions}, {} of lookahead past the first\n",
        counted(total(Cost::extra), "token")
    )?;

    let mut costs = Vec::from_iter(costs);
    costs.sort_by_key(|(_, cost)| std::cmp::Reverse((cost.extra(), cost.times)));
    let (rules, all) = (printed_rules(&subject.grammar, &analysis.machine), &analysis.decided.decisions);
    let mut rows = vec![
        ["Decision", "Written on", "Method", "Times", "Past the first", "Longest", "At"].map(String::from),
    ];
    rows.extend(costs.iter().take(MAX_SHOWN).map(|(key @ (function, state), cost)| {
        // A token that was never consumed is the one at which the parse has ended.
        let last = tree.errors().first().map_or((input.text().len()..input.text().len()).into(), Error::span);
        let longest = Error::at(&input.text(), consumed.get(cost.longest_at).copied().unwrap_or(last), "");
        [
            rules[key].name.clone(),
            subject.places.line(analysis.machine.functions[*function].states[*state].edges[0].location),
            Lookahead::of_decision(&all.by_state[key], all).to_string(),
            cost.times.to_string(),
            cost.extra().to_string(),
            cost.longest.to_string(),
            format!("{}:{}", longest.line(), longest.column()),
        ]
    }));
    layout::table("", &rows, out)?;
    if costs.len() > MAX_SHOWN {
        writeln!(out, "and {} that cost no more", counted(costs.len() - MAX_SHOWN, "other"))?;
    }
    out.flush()?;
    input.report(tree.errors())
}
