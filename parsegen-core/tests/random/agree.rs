//! Holds the generator against the Earley parser on one model.

use crate::generate;
use crate::model::{Model, SYMBOLIC};
use crate::oracle::{Oracle, Reading};
use crate::subject::{self, Judgement, Outcome, Subject};

pub const FIRST_WINS: &str = r#"ambiguity = "first""#;

/// What became of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Unambiguous,
    /// It was then parsed with the first alternative winning.
    Ambiguous,
    NotProven,
    /// An action stands in the vanishing part of a hidden left recursion.
    Refused,
}

/// Panics where the two disagree.
pub fn check(model: &Model) -> Class {
    let (text, oracle) = (model.notation(SYMBOLIC), Oracle::new(model));
    let starts = Vec::from_iter((0..model.rules.len()).filter(|&rule| model.rules[rule].is_public));
    let class = match subject::judge(model.options(), &text) {
        Judgement::Unambiguous => Class::Unambiguous,
        Judgement::NotProven => Class::NotProven,
        Judgement::Ambiguous(sentences) => {
            for sentence in sentences {
                let count =
                    |&start: &usize| oracle.readings(&oracle.chart(start, &sentence), &sentence).len();
                assert_eq!(starts.iter().map(count).max(), Some(2), "{sentence:?} was reported as ambiguous");
            }
            Class::Ambiguous
        }
        Judgement::Refused(errors) => {
            let is_due = oracle.has_left_cycle(false)
                && errors.iter().all(|error| error.code == "code-before-recursion");
            assert!(is_due, "refused: {errors:?}");
            return Class::Refused;
        }
    };

    let has_marks = text.contains("#[prefer]");
    let first_wins = format!("{}{FIRST_WINS}", model.options());
    let is_ordered = !has_marks && !oracle.has_left_cycle(false);
    let compare = |options: &str, on_ambiguity| {
        let subject = Subject::new(options, &text).unwrap_or_else(|errors| panic!("refused: {errors:?}"));
        starts.iter().for_each(|&start| compare(&oracle, &subject, start, on_ambiguity));
    };
    match class {
        Class::Ambiguous => {
            assert!(Subject::new(model.options(), &text).is_err(), "an ambiguous grammar was accepted");
            compare(&first_wins, if is_ordered { OnAmbiguity::TakeFirst } else { OnAmbiguity::TakeAny });
        }
        Class::Unambiguous if !has_marks => compare(model.options(), OnAmbiguity::Fail),
        _ => compare(model.options(), OnAmbiguity::TakeAny),
    }
    class
}

/// What must happen on an input with several readings.
#[derive(Clone, Copy, Debug, PartialEq)]
enum OnAmbiguity {
    Fail,
    TakeFirst,
    TakeAny,
}

fn compare(oracle: &Oracle, subject: &Subject, start: usize, on_ambiguity: OnAmbiguity) {
    let parse = subject.parser(start);
    for input in generate::inputs(oracle, start) {
        let (chart, outcome) = (oracle.chart(start, &input), parse(&input));
        let context = format!("r{start} on {input:?}, with {on_ambiguity:?} for an ambiguity");
        if !chart.accepts() {
            let name = |token: Option<u8>| {
                token.map_or("end of input".to_owned(), |letter| format!("\"{}\"", char::from(letter)))
            };
            let expected = chart.expected().into_iter().map(name).collect();
            assert_eq!(outcome, Outcome::Failed { offset: chart.viable_length(), expected }, "{context}");
            continue;
        }
        let Outcome::Parsed { tree, .. } = &outcome else { panic!("{context}: {outcome:?}") };
        let readings = oracle.readings(&chart, &input);
        assert!(readings.len() == 1 || on_ambiguity != OnAmbiguity::Fail, "{context}: it has two readings");
        if readings.len() == 1 || on_ambiguity == OnAmbiguity::TakeFirst {
            assert_eq!(outcome, as_outcome(&readings[0], tree.is_some()), "{context}");
        }
    }
}

fn as_outcome(reading: &Reading, has_tree: bool) -> Outcome {
    let value = reading.value.as_deref().unwrap_or("()");
    let without_positions = value.split('@').map(|part| part.trim_start_matches(char::is_numeric)).collect();
    let block = |action: &String| action.chars().take_while(|&letter| letter != '(').collect();
    let actions = reading.actions.iter().map(block).collect();
    Outcome::Parsed { value: without_positions, actions, tree: has_tree.then(|| reading.tree().to_owned()) }
}
