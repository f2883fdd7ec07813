//! Holds the generator against the oracle on one model.

use std::collections::BTreeSet;

use crate::advice::Advice;
use crate::earley::Chart;
use crate::meaning::Reading;
use crate::model::{Model, SYMBOLIC};
use crate::oracle::Oracle;
use crate::ranking::{self, Event, Mode, Verdict};
use crate::subject::{Judgement, Outcome, Subject};
use crate::{generate, letters};

pub const FIRST_WINS: &str = r#"ambiguity = "first""#;

/// What became of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Unambiguous,
    /// It was then parsed with the first alternative winning.
    Ambiguous,
    /// The same, but the marks settle the sentence that was reported, in a way that the generator cannot follow.
    Misjudged,
    NotProven,
    /// An action or too much stands before a left recursion, or a guard that reads `state` comes too late.
    Refused,
}

pub struct Checked {
    pub class: Class,
    /// What the first error suggests.
    pub advice: Option<Advice>,
}

/// Panics where the two disagree. `thresholds` says which of the generator's size thresholds are forced low.
pub fn check(model: &Model, thresholds: u64, followed: Option<&Advice>) -> Checked {
    let (text, reference) = (model.notation(SYMBOLIC), Reference::new(model));
    let judgement = Subject::judge(&model.options(), &text, thresholds);
    followed.inspect(|advice| advice.verify(model, &judgement));
    let (class, advice, subject) = match judgement {
        Judgement::Unambiguous(subject) => (Class::Unambiguous, None, Some(subject)),
        Judgement::NotProven(subject) => (Class::NotProven, None, Some(subject)),
        Judgement::Ambiguous(reports) => {
            let is_right = reports.iter().all(|(sentence, _)| {
                letters::spellings(sentence).iter().any(|input| is_ambiguous(&reference, input))
            });
            assert!(is_right || model.has_marks(), "one of {reports:#?} is not ambiguous");
            let advice = Advice::of(&reports[0].0, &reports[0].1);
            (if is_right { Class::Ambiguous } else { Class::Misjudged }, advice, None)
        }
        Judgement::Refused(errors) => (refused(model, &errors), None, None),
    };
    let mode = match class {
        Class::Unambiguous => Mode::Proven,
        Class::NotProven => Mode::InDoubt,
        _ => Mode::FirstWins,
    };
    let subject =
        subject.or_else(|| match Subject::judge(&(model.options() + FIRST_WINS), &text, thresholds) {
            Judgement::Unambiguous(subject) => Some(subject),
            Judgement::Refused(errors) => {
                refused(model, &errors);
                None
            }
            _ => unreachable!("nothing is checked where the first alternative wins"),
        });
    let Some(subject) = subject else { return Checked { class: Class::Refused, advice } };
    let options = model.options() + if mode == Mode::FirstWins { FIRST_WINS } else { "" };
    let subject =
        if reads_bytes(thresholds) { Subject::in_bytes(&options, &text, thresholds) } else { subject };
    for start in model.public_rules() {
        let parse = subject.parser(start);
        for input in generate::inputs(&reference.oracle, start) {
            compare(&reference, (start, &input), parse(&input), mode);
        }
    }
    Checked { class, advice }
}

/// No threshold has the highest bit, so that picks the models that are parsed as bytes.
fn reads_bytes(thresholds: u64) -> bool {
    thresholds >> 63 == 1
}

fn refused(model: &Model, errors: &[parsegen_core::diagnostic::Diagnostic]) -> Class {
    let is_due = |code: &str| match code {
        // Each way through what is empty before a recursion is copied, and nested counts make many.
        "code-before-recursion" | "too-large" => model.hides_left_recursion(),
        "late-guard" => model.reads_state(),
        _ => false,
    };
    assert!(errors.iter().all(|error| is_due(error.code)), "refused: {errors:#?}");
    Class::Refused
}

fn compare(reference: &Reference, (start, input): (usize, &str), outcome: Outcome, mode: Mode) {
    let context = format!("r{start} on {:?}, {mode:?}", letters::spell(input).0);
    let chart = reference.oracle.chart(start, input, None);
    if let Some(plain) = &reference.same_language {
        assert_eq!(chart.accepts(), plain.chart(start, input, None).accepts(), "{context}: levels lose it");
    }
    if !chart.accepts() {
        let position = chart.viable_length();
        let name = |next: Option<u8>| match next {
            Some(b'x' | b'y') => letters::name(letters::NAME),
            _ => next.map_or("end of input".to_owned(), letters::name),
        };
        // Where a guard refuses a token, only one with another text could take its place.
        let found = input.as_bytes().get(position).copied().filter(|letter| !b"xy".contains(letter));
        let is_found = |next: &Option<u8>| *next == found && (found.is_some() || position == input.len());
        let expected =
            BTreeSet::from_iter(chart.expected().into_iter().filter(|next| !is_found(next)).map(name));
        // The replay knows only what those guards said that the parser ran before it stopped.
        if reference.reads_state {
            return assert!(matches!(outcome, Outcome::Failed { .. }), "{context}: {outcome:?}");
        }
        return assert_eq!(
            outcome,
            Outcome::Failed { offset: letters::spell(input).1[position], expected },
            "{context}"
        );
    }
    let Outcome::Parsed { tree, .. } = &outcome else {
        return assert!(
            reference.reads_state && may_be_let_down(reference, start, input),
            "{context}: {outcome:?}"
        );
    };
    let Some(contest) = Contest::new(reference, &chart, input, mode) else { return };
    let outcomes =
        Vec::from_iter(contest.readings.iter().map(|(reading, _)| as_outcome(reading, tree.is_some())));
    let is_right = (0..outcomes.len()).any(|index| outcomes[index] == outcome && contest.may_win(index));
    let winners = || {
        Vec::from_iter(
            (0..outcomes.len()).filter(|&index| contest.may_win(index)).map(|index| &outcomes[index]),
        )
    };
    assert!(
        is_right,
        "{context}: {outcome:?}\nis none of {:?}\nin {}",
        winners(),
        reference.oracle.model.notation(SYMBOLIC)
    );
    assert!(mode != Mode::Proven || !contest.is_open(), "{context}: it has two readings: {:?}", winners());
}

/// The parser keeps to a reading that a guard has favoured, even if a later one that reads `state` then fails.
fn may_be_let_down(reference: &Reference, start: usize, input: &str) -> bool {
    let passes_two = |(_, script): &(Reading, Vec<Event>)| {
        script.iter().filter(|event| matches!(event, Event::Guard(_))).count() > 1
    };
    let chart = reference.oracle.chart(start, input, Some(true));
    Contest::new(reference, &chart, input, Mode::Proven).is_none_or(|all| all.readings.iter().any(passes_two))
}

/// Whether a sentence is ambiguous, if all guards hold or if all fail.
fn is_ambiguous(reference: &Reference, sentence: &str) -> bool {
    let is_open = |start, guards| {
        let chart = reference.oracle.chart(start, sentence, Some(guards));
        let is_open =
            |contest: Contest| contest.is_open() || (!reference.is_ranked && contest.readings.len() > 1);
        chart.accepts() && Contest::new(reference, &chart, sentence, Mode::Proven).is_none_or(is_open)
    };
    reference.oracle.model.public_rules().any(|start| is_open(start, true) || is_open(start, false))
}

struct Reference<'a> {
    oracle: Oracle<'a>,
    /// The grammar without its levels, if no mark may lose a sentence.
    same_language: Option<Oracle<'a>>,
    /// A script cannot tell when what stands before a left recursion is chosen.
    is_ranked: bool,
    has_marks: bool,
    reads_state: bool,
}

impl<'a> Reference<'a> {
    fn new(model: &'a Model) -> Self {
        Self {
            oracle: Oracle::new(model),
            same_language: (model.has_levels() && !model.may_lose_sentences())
                .then(|| Oracle::without_levels(model)),
            is_ranked: !model.hides_left_recursion(),
            has_marks: model.has_marks(),
            reads_state: model.reads_state(),
        }
    }
}

/// All the readings of one input.
struct Contest<'a> {
    reference: &'a Reference<'a>,
    readings: Vec<(Reading, Vec<Event>)>,
    mode: Mode,
}

impl<'a> Contest<'a> {
    /// There is none if the input has too many readings.
    fn new(reference: &'a Reference, chart: &Chart, input: &str, mode: Mode) -> Option<Self> {
        let oracle = &reference.oracle;
        let trees = chart
            .derivations(&|production, stretch, parts| oracle.meaning(production, stretch, parts, input))?;
        let readings =
            trees.iter().map(|tree| (tree.meaning.clone(), ranking::script(oracle, tree))).collect();
        Some(Self { reference, readings, mode })
    }

    fn verdict(&self, one: usize, other: usize) -> Verdict {
        match self.reference.is_ranked {
            true => ranking::compare(&self.readings[one].1, &self.readings[other].1, self.mode),
            false if self.reference.has_marks || self.mode == Mode::FirstWins => Verdict::Either,
            false => Verdict::Open,
        }
    }

    fn is_unbeaten(&self, own: usize) -> bool {
        (0..self.readings.len()).all(|other| other == own || self.verdict(own, other) != Verdict::Loses)
    }

    /// Marks can beat each other in a circle. Then a reading may win if a chain leads from it to each that beats it.
    fn may_win(&self, own: usize) -> bool {
        let (mut beaten, mut done) = (vec![own], 0);
        while let Some(&one) = beaten.get(done).filter(|_| !self.is_unbeaten(own)) {
            let loses = |&other: &usize| {
                !beaten.contains(&other)
                    && matches!(self.verdict(one, other), Verdict::Wins | Verdict::Either)
            };
            beaten.extend(Vec::from_iter((0..self.readings.len()).filter(loses)));
            done += 1;
        }
        (0..self.readings.len())
            .all(|other| beaten.contains(&other) || self.verdict(own, other) != Verdict::Loses)
    }

    /// Whether two unbeaten readings differ, with nothing to choose between them.
    fn is_open(&self) -> bool {
        let unbeaten = Vec::from_iter((0..self.readings.len()).filter(|&index| self.is_unbeaten(index)));
        let are_rivals = |one: usize, other: usize| {
            self.readings[one].0 != self.readings[other].0 && self.verdict(one, other) == Verdict::Open
        };
        unbeaten.iter().any(|&one| unbeaten.iter().any(|&other| are_rivals(one, other)))
    }
}

fn as_outcome(reading: &Reading, has_tree: bool) -> Outcome {
    let value = reading.value.as_deref().unwrap_or("()");
    let without_positions = value.split('@').map(|part| part.trim_start_matches(char::is_numeric)).collect();
    let block = |action: &String| action.chars().take_while(|&letter| letter != '(').collect();
    let actions = reading.actions.iter().map(block).collect();
    Outcome::Parsed { value: without_positions, actions, tree: has_tree.then(|| reading.tree().to_owned()) }
}
