//! Holds the longest prefix against the Earley parser's.

use parsegen_core::grammar::RuleId;

use crate::agree::FIRST_WINS;
use crate::model::{Model, SYMBOLIC};
use crate::oracle::Oracle;
use crate::subject::{Judgement, Subject};
use crate::{generate, letters};

/// Gives how many prefixes have left a rest.
pub fn check(seed: u64, model: &Model) -> usize {
    let (options, text) = (model.options() + FIRST_WINS, model.notation(SYMBOLIC));
    let Judgement::Unambiguous(subject) = Subject::judge(&options, &text, crate::thresholds(seed)) else {
        return 0;
    };
    let (oracle, mut count) = (Oracle::new(model), 0);
    let (interpreter, without_gates) = (subject.interpreter(), subject.interpreter().without_gates());
    for start in model.public_rules() {
        let inputs = generate::inputs(&oracle, start);
        for input in inputs.iter().zip(inputs.iter().rev()).map(|(one, other)| format!("{one}{other}")) {
            let (spelled, offsets) = letters::spell(&input);
            let context = format!("seed {seed}: r{start} on {spelled:?}, with `{options}`:\n{text}");
            let [found, measured] =
                [&interpreter, &without_gates].map(|it| it.prefix(RuleId(start as u32), &spelled).ok());
            assert_eq!(found, measured, "{context}");
            count += usize::from(found.is_some_and(|end| end + 1 < spelled.len()));
            // These marks look at the token after the prefix only in the Earley parser.
            if model.may_lose_sentences() || !letters::can_be_spelled(&input) || input.contains("&&") {
                continue;
            }
            let (chart, found) =
                (oracle.chart(start, &input, None), found.map(|end| offsets.partition_point(|&at| at < end)));
            // The parser takes back no token when a guard that reads `state` fails.
            match model.reads_state() {
                true => assert!(found.is_none_or(|length| chart.derives(length)), "{context}"),
                false => {
                    assert_eq!(found, (0..=input.len()).rfind(|&length| chart.derives(length)), "{context}")
                }
            }
        }
    }
    count
}
