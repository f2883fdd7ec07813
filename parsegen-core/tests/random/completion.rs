//! Holds what completion offers against the last set of an Earley parser.

use std::collections::BTreeSet;

use parsegen_core::grammar::RuleId;

use crate::agree::FIRST_WINS;
use crate::model::{Model, SYMBOLIC};
use crate::oracle::Oracle;
use crate::subject::{Judgement, Subject};
use crate::{generate, letters};

/// Gives the number of places that were compared.
pub fn check(seed: u64, model: &Model) -> usize {
    let (text, options) = (model.notation(SYMBOLIC), format!("complete, {}{FIRST_WINS}", model.options()));
    let judgement = Subject::judge(&options, &text, crate::thresholds(seed));
    let (Judgement::Unambiguous(subject) | Judgement::NotProven(subject)) = judgement else { return 0 };
    let (oracle, interpreter, mut count) = (Oracle::new(model), subject.interpreter(), 0);
    for start in model.public_rules() {
        for input in generate::inputs(&oracle, start) {
            let (chart, typed) = (oracle.chart(start, &input, None), letters::spell(&input).0 + " ");
            let completion = interpreter.complete(RuleId(start as u32), &format!("{typed} a $"), typed.len());
            let case = format!("seed {seed}, r{start} after {typed:?} in\n{text}");
            assert!(completion.tokens().next().is_some(), "nothing is offered: {case}");
            if chart.viable_length() < input.len() {
                continue;
            }
            let begun = chart.begun();
            let rules = (0..model.rules.len()).filter(|&rule| begun.contains(&oracle.starts[rule]));
            assert_eq!(
                Vec::from_iter(completion.rules()),
                Vec::from_iter(rules.map(|rule| format!("r{rule}"))),
                "{case}"
            );
            let name = |letter| match letter {
                None => "EOF".to_owned(),
                Some(b'x' | b'y') => letters::name(letters::NAME),
                Some(letter) => letters::name(letter),
            };
            let tokens = BTreeSet::from_iter(completion.tokens().map(|name| name.replace("&&", "&")));
            assert_eq!(tokens, chart.expected().into_iter().map(name).collect(), "{case}");
            count += 1;
        }
    }
    count
}
