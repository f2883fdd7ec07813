//! Seeded random grammars, held against independent parsers.
//!
//! `PARSEGEN_GRAMMARS` sets how many the main family has; the others have a fifth as many. `PARSEGEN_SEED` sets
//! the first seed. A model that fails is cut down before it is shown.

mod agree;
mod compiled;
mod earley;
mod generate;
mod model;
mod oracle;
mod precedence;
mod subject;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::catch_unwind;

use agree::Class;
use model::{Model, SYMBOLIC};

#[test]
fn the_plan_agrees_with_earley() {
    let classes = check_models(seeds(1), 0.0);
    let total: usize = classes.values().sum();
    for class in [Class::Unambiguous, Class::Ambiguous] {
        assert!(classes[&class] > total / 5, "too few grammars are {class:?}");
    }
    assert!(classes.get(&Class::NotProven).is_none_or(|&count| count < total / 20), "too few have a verdict");
}

#[test]
fn prefer_never_loses_a_sentence() {
    check_models(seeds(5), 0.4);
}

#[test]
fn precedence_levels_agree_with_an_operator_precedence_parser() {
    seeds(5).for_each(precedence::check);
}

#[test]
#[ignore = "builds a crate, so `.ci/run` gives it a step of its own"]
fn generated_code_agrees_with_the_plan() {
    compiled::check(seeds(1).start.., 100);
}

fn seeds(share: u64) -> Range<u64> {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text: String| text.parse().expect(name));
    let first = setting("PARSEGEN_SEED", 0);
    first..first + setting("PARSEGEN_GRAMMARS", 200) / share
}

/// Checks a model for each seed. One that is refused is counted, and another takes its place.
fn check_models(seeds: Range<u64>, preferences: f32) -> BTreeMap<Class, usize> {
    let (mut classes, mut remaining) = (BTreeMap::new(), seeds.end - seeds.start);
    for seed in seeds.start.. {
        if remaining == 0 {
            break;
        }
        let model = generate::model(seed, preferences);
        let class = catch_unwind(|| agree::check(&model)).unwrap_or_else(|_| fail(seed, model));
        *classes.entry(class).or_default() += 1;
        remaining -= u64::from(class != Class::Refused);
    }
    println!("{classes:?}");
    classes
}

fn fail(seed: u64, mut model: Model) -> ! {
    while let Some(cut) =
        generate::smaller(&model).into_iter().find(|cut| catch_unwind(|| agree::check(cut)).is_err())
    {
        model = cut;
    }
    println!(
        "\nSeed {seed} fails. Cut down, with the options `{}`:\n{}",
        model.options(),
        model.notation(SYMBOLIC)
    );
    agree::check(&model);
    unreachable!("the check is deterministic");
}
