//! Finds the rules that would take line breaks from a `#[newline]` token, as `skip r"\s+"` does.

use model::diagnostic::Diagnostic;
use model::grammar::{LineRole, Pattern};
use model::lexicon::{Automata, Rules};

use crate::words;

/// A line break alone, and with the white space that mostly stands beside one.
const SAMPLES: [&str; 10] = ["\n", "\r\n", "\r", " \n", "\n ", "\n\t", "\n\n", "\r\n ", "\r ", " \r"];

pub fn report(Automata { alphabet, dfa, .. }: &Automata, rules: &Rules, diagnostics: &mut Vec<Diagnostic>) {
    let is_newline = |&rule: &_| rules.token(rule).line_role == Some(LineRole::Newline);
    let Some(newline) = rules.all.ids().find(is_newline) else { return };
    let mode = rules.mode_of[newline];
    let winners = SAMPLES.map(|text| {
        let ends = text
            .chars()
            .fold(vec![dfa.starts[mode]], |states, next| dfa.after(&states, alphabet.class(next)));
        // A rule with a condition may well be meant to join some lines.
        dfa.accepted[ends[0]].filter(|&rule| ends.iter().all(|&end| dfa.accepted[end] == Some(rule)))
    });
    for (id, rule) in rules.all.iter().filter(|&(id, _)| rules.mode_of[id] == mode) {
        let taken = match &rule.pattern {
            Pattern::Literal { text, .. } => SAMPLES.iter().position(|sample| sample == text),
            _ => winners.iter().position(|&winner| winner == Some(id) && rules.token(id).is_skipped),
        };
        if let Some(index) = taken {
            let newline = rules.token(newline);
            diagnostics.push(words::takes_line_break(
                rule.location,
                rules.token(id),
                SAMPLES[index],
                newline,
            ));
        }
    }
}
