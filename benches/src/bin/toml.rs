//! The `toml` example's parser beside the `toml` crate's `DeTable::parse`, on generated files and on those that are
//! named as arguments.

#[path = "../../../examples/toml/datetime.rs"]
mod datetime;
#[path = "../../../examples/toml/grammar.rs"]
mod grammar;
#[path = "../../../examples/toml/scalars.rs"]
mod scalars;
#[path = "../../../examples/toml/value.rs"]
mod value;

use benches::markdown::print_table;
use benches::timing;
use fastrand::Rng;
use std::any::Any;
use std::error::Error;
use std::time::Duration;
use std::{env, fs};
use toml::de::{DeTable, DeValue};
use value::{Table, Value};

const GENERATED_BYTES: usize = 1_000_000;

fn word(random: &mut Rng) -> String {
    (0..random.usize(3..12)).map(|_| random.lowercase()).collect()
}

/// An entry of a lock file: mostly strings.
fn package(random: &mut Rng, _: usize) -> String {
    let (name, checksum) = (word(random), String::from_iter((0..64).map(|_| random.digit(16))));
    let needs = String::from_iter((0..random.usize(..6)).map(|_| format!(" \"{}\",\n", word(random))));
    let version = format!("{}.{}.{}", random.u8(..3), random.u8(..30), random.u8(..20));
    format!(
        "[[package]]\nname = \"{name}\"\nversion = \"{version}\"\nchecksum = \"{checksum}\"\ndependencies = [\n{needs}]\n\n"
    )
}

/// A table of settings, with every kind of value and of key.
fn settings(random: &mut Rng, index: usize) -> String {
    let mut text = format!("# About {}.\n[{}.item-{index}]\n", word(random), ["servers", "users"][index % 2]);
    for line in 0..random.usize(3..10) {
        let value = match random.u8(..9) {
            0 => random.i32(..).to_string(),
            1 => format!("{:.3}", random.f64() * 1e3),
            2 => random.bool().to_string(),
            3 => format!("20{:02}-05-{}T07:32:00Z", random.u8(..30), random.u8(10..29)),
            4 => format!("\"{}\\t{}\"", word(random), word(random)),
            5 => format!("'{}' # {}", word(random), word(random)),
            6 => format!("{:?}", Vec::from_iter((0..random.usize(..6)).map(|_| random.u16(..)))),
            7 => format!("{{ x = {}, name = \"{}\" }}", random.u8(..), word(random)),
            _ => format!("\"{}\"", word(random)),
        };
        let parent = ["limits.", "2026."].get(random.usize(..12)).unwrap_or(&"");
        text += &format!("{parent}{}_{line} = {value}\n", word(random));
    }
    text + "\n"
}

fn generated(part: fn(&mut Rng, usize) -> String) -> String {
    let (mut random, mut text) = (Rng::with_seed(1), String::new());
    while text.len() < GENERATED_BYTES {
        text += &part(&mut random, text.len());
    }
    text
}

fn are_equal_tables(ours: &Table, theirs: &DeTable) -> bool {
    ours.entries.len() == theirs.len()
        && theirs.iter().all(|(key, theirs)| {
            ours.entries.get(key.get_ref()).is_some_and(|ours| are_equal(ours, theirs.get_ref()))
        })
}

/// The crate leaves numbers as text, so it does less work for them.
fn are_equal(ours: &Value, theirs: &DeValue) -> bool {
    match (ours, theirs) {
        (Value::String(ours), DeValue::String(theirs)) => ours == theirs,
        (Value::Boolean(ours), DeValue::Boolean(theirs)) => ours == theirs,
        (Value::Integer(ours), DeValue::Integer(it)) => {
            i64::from_str_radix(it.as_str(), it.radix()) == Ok(*ours)
        }
        (Value::Float(ours), DeValue::Float(it)) => {
            it.as_str().parse().map(f64::to_bits) == Ok(ours.to_bits())
        }
        (Value::Datetime(ours), DeValue::Datetime(it)) => {
            datetime::Datetime::new(&it.to_string()) == Ok(*ours)
        }
        (Value::Array(ours), DeValue::Array(theirs)) => {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs.iter()).all(|(ours, it)| are_equal(ours, it.get_ref()))
        }
        (Value::Table(ours), DeValue::Table(theirs)) => are_equal_tables(ours, theirs),
        _ => false,
    }
}

/// Out of line, so that a profiler can be told to count this function alone.
#[inline(never)]
fn parse_with_parsegen(text: &str) -> Table<'_> {
    grammar::toml::document(text).expect("parsegen accepts the file")
}

fn parse_with_crate(text: &str) -> DeTable<'_> {
    DeTable::parse(text).expect("the crate accepts the file").into_inner()
}

fn row((label, texts): (String, Vec<String>)) -> Vec<String> {
    let texts = &*texts.leak();
    for text in texts {
        assert!(
            are_equal_tables(&parse_with_parsegen(text), &parse_with_crate(text)),
            "the values differ:\n{text}"
        );
    }
    let samples = timing::rounds(2, Duration::from_secs(3), |rival| match rival {
        0 => Box::new(Vec::from_iter(texts.iter().map(|text| parse_with_parsegen(text)))) as Box<dyn Any>,
        _ => Box::new(Vec::from_iter(texts.iter().map(|text| parse_with_crate(text)))),
    });
    let bytes = texts.iter().map(String::len).sum();
    let [ours, theirs] = [0, 1].map(|rival| format!("{:.0}", samples[rival].megabytes_per_second(bytes)));
    vec![
        format!("{label}, {} KB", bytes / 1000),
        ours,
        theirs,
        format!("{:.2}", samples[0].speed_over(&samples[1])),
    ]
}

fn main() -> Result<(), Box<dyn Error>> {
    let files = env::args_os().skip(1).map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let mut inputs = vec![
        ("A lock file".into(), vec![generated(package)]),
        ("Settings".into(), vec![generated(settings)]),
    ];
    inputs.extend((!files.is_empty()).then(|| (format!("{} files", files.len()), files)));
    let rows = Vec::from_iter(inputs.into_iter().map(row));
    print_table(&["Input", "parsegen, MB/s", "toml, MB/s", "parsegen's speed over it"], &rows);
    Ok(())
}
