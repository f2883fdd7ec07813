//! Seeded random grammars, held against independent parsers.
//!
//! `PARSEGEN_GRAMMARS` sets how many each family has, and `PARSEGEN_SEED` the first seed. A model that fails is cut
//! down before it is shown.

mod advice;
mod agree;
mod compiled;
mod completion;
mod contextual;
mod earley;
mod generate;
mod hooks;
mod incomplete;
mod letters;
mod levels;
mod lines;
mod meaning;
mod model;
mod one_pass;
mod operators;
mod oracle;
mod precedence;
mod prefixes;
mod ranking;
mod recover;
mod scanners;
mod spelled;
mod structure;
mod subject;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::catch_unwind;

use agree::Class;
use model::{Model, SYMBOLIC};

#[test]
fn the_plan_agrees_with_earley() {
    let classes = check_models(seeds(50), |seed| generate::model(seed, 0.0));
    let total: usize = classes.values().sum();
    for class in [Class::Unambiguous, Class::Ambiguous] {
        assert!(classes[&class] > total / 5, "too few grammars are {class:?}");
    }
    assert!(classes.get(&Class::NotProven).is_none_or(|&count| count < total / 10), "too few have a verdict");
}

#[test]
fn prefer_agrees_with_its_definition_in_any_grammar() {
    check_models(seeds(20), |seed| generate::model(seed, 0.4));
}

#[test]
fn all_marks_together_agree_with_their_definitions() {
    let classes = check_models(seeds(30), operators::model);
    let total: usize = classes.values().sum();
    assert!(classes[&Class::Unambiguous] > total / 3, "too few grammars are settled by their marks");
    assert!(
        classes.get(&Class::Misjudged).is_none_or(|&count| count <= 3 + total / 20),
        "too many are misjudged"
    );
}

#[test]
fn precedence_levels_agree_with_an_operator_precedence_parser() {
    seeds(40).for_each(precedence::check);
}

#[test]
fn contextual_tokens_agree_with_a_lexer_that_asks_earley() {
    let model =
        |seed: u64| if seed.is_multiple_of(3) { operators::model(seed) } else { generate::model(seed, 0.1) };
    let wanted = seeds(24);
    let checked = (wanted.start..2 * wanted.end).filter(|&seed| contextual::check(seed, &model(seed)));
    assert_eq!(checked.take(wanted.clone().count()).count(), wanted.count());
}

#[test]
fn indentation_agrees_with_a_reference_that_reads_line_by_line() {
    seeds(12).for_each(lines::check_texts);
}

#[test]
fn indentation_in_any_grammar_agrees_with_earley() {
    let model =
        |seed: u64| if seed.is_multiple_of(3) { operators::model(seed) } else { generate::model(seed, 0.1) };
    let wanted = seeds(20);
    let checked = (wanted.start..4 * wanted.end).filter(|&seed| lines::check_model(seed, &model(seed)));
    assert_eq!(checked.take(wanted.clone().count()).count(), wanted.count());
}

#[test]
fn completion_agrees_with_earley() {
    let checked = seeds(60).map(|seed| completion::check(seed, &generate::model(seed, 0.0)));
    assert!(checked.sum::<usize>() > 500);
}

#[test]
fn a_prefix_is_the_longest_sentence() {
    let models = (seeds(1).start..).map(|seed| (seed, operators::model(seed)));
    let models = models.filter(|(seed, model)| model.reads_state() || seed % 16 == 0).take(seeds(16).count());
    assert!(models.map(|(seed, model)| prefixes::check(seed, &model)).sum::<usize>() > 100);
}

#[test]
fn a_prefix_is_incomplete_exactly_where_more_input_helps() {
    let counts = Vec::from_iter(seeds(80).map(incomplete::check));
    let [incomplete, hopeless] = [0, 1].map(|index| counts.iter().map(|it| it[index]).sum::<usize>());
    println!("{incomplete} are incomplete inside a token, and {hopeless} are hopeless");
    assert!(incomplete.min(hopeless) > counts.len());
}

#[test]
fn a_grammar_without_a_lexer_accepts_what_it_spells() {
    let parsed = Vec::from_iter(seeds(60).filter_map(spelled::check));
    assert!(parsed.len() > seeds(60).count() / 3 && parsed.iter().sum::<usize>() > 5 * parsed.len());
}

#[test]
#[ignore = "builds a crate, so `.ci/run` gives it a step of its own"]
fn generated_code_without_a_lexer_agrees_with_the_plan() {
    spelled::check_compiled(seeds(80));
}

#[test]
#[ignore = "builds a crate, so `.ci/run` gives it a step of its own"]
fn generated_code_agrees_with_the_plan() {
    compiled::check(seeds(200).start.., 200);
}

#[test]
#[ignore = "builds a crate, so `.ci/run` gives it a step of its own"]
fn trees_and_prefixes_of_one_pass_agree_with_those_of_two() {
    one_pass::check(seeds(100).start.., seeds(100).count());
}

#[test]
#[ignore = "builds a crate, so `.ci/run` gives it a step of its own"]
fn generated_code_agrees_with_the_table_of_its_lexer() {
    scanners::check(seeds(40));
}

#[test]
#[ignore = "builds a crate, so `.ci/run` gives it a step of its own"]
fn recover_agrees_with_the_plain_function_and_the_tree() {
    recover::check(seeds(30).start.., seeds(30).count());
}

fn seeds(count: u64) -> Range<u64> {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text: String| text.parse().expect(name));
    let first = setting("PARSEGEN_SEED", 0);
    first..first + setting("PARSEGEN_GRAMMARS", count)
}

/// How often the advice of an ambiguity error is followed for a model that has marks already.
const MOST_ADVICE: usize = 3;

/// Checks a model for each seed, and counts what it ends up as. If it is refused, another takes its place.
fn check_models(seeds: Range<u64>, model: fn(u64) -> Model) -> BTreeMap<Class, usize> {
    let (mut classes, mut remaining, mut failed) = (BTreeMap::new(), seeds.end - seeds.start, Vec::new());
    for seed in seeds.start.. {
        if remaining == 0 {
            break;
        }
        let class = settle(seed, model(seed)).map(|(_, class)| class);
        match class {
            Some(class) => *classes.entry(class).or_default() += 1,
            None => failed.push(seed),
        }
        remaining -= u64::from(class != Some(Class::Refused));
    }
    println!("{classes:?}");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    classes
}

/// Checks `model`, and again after following the advice that it gets. Gives the last model and its class, or
/// prints why it fails.
fn settle(seed: u64, mut model: Model) -> Option<(Model, Class)> {
    let rounds = |model: &Model| {
        let (mut model, mut followed) = (model.clone(), None);
        for _ in 0..if model.has_marks() { MOST_ADVICE } else { 0 } {
            let checked = agree::check(&model, thresholds(seed), followed.as_ref());
            let Some(advice) = checked.advice else { return (model, checked.class) };
            (model, followed) = (advice.follow(&model), Some(advice));
        }
        let class = agree::check(&model, thresholds(seed), followed.as_ref()).class;
        (model, class)
    };
    if let Ok(settled) = catch_unwind(|| rounds(&model)) {
        return Some(settled);
    }
    while let Some(cut) =
        generate::smaller(&model).into_iter().find(|cut| catch_unwind(|| rounds(cut)).is_err())
    {
        model = cut;
    }
    let panic = catch_unwind(|| rounds(&model)).err()?;
    let (text, reason) =
        (model.notation(SYMBOLIC), panic.downcast_ref::<String>().map_or("", String::as_str));
    println!("\nSeed {seed} fails. Cut down, with the options `{}`:\n{text}{reason}", model.options());
    None
}

/// Which of the generator's size thresholds are forced low: none for every other seed.
fn thresholds(seed: u64) -> u64 {
    if seed.is_multiple_of(2) { 0 } else { fastrand::Rng::with_seed(seed).u64(..) }
}
