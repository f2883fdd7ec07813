//! What the other ways through a parser cost beside a valid parse: a prefix, and an error at the very end.

use benches::markdown::print_table;
use benches::ours::json::{build, check};
use benches::timing;
use benches::workload::Workload;
use std::any::Any;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

type Parse = fn(&'static str) -> Result<Box<dyn Any>, parsegen::Error>;

fn boxed<T: Any>(value: T) -> Box<dyn Any> {
    Box::new(value)
}

fn row(label: String, texts: Vec<String>, [whole, prefix]: [Parse; 2]) -> Vec<String> {
    let broken = Vec::from_iter(texts.iter().map(|text| &*format!("{text}]").leak()));
    let valid = Vec::from_iter(texts.into_iter().map(|text| &*text.leak()));
    let rivals = [(whole, &valid, true), (prefix, &broken, true), (whole, &broken, false)];
    let samples = timing::rounds(rivals.len(), Duration::from_secs(2), |rival| {
        let (parse, texts, parses) = rivals[rival];
        Vec::from_iter(
            texts.iter().map(|text| parse(text)).inspect(|result| assert_eq!(result.is_ok(), parses)),
        )
    });
    let cost = |rival: usize| format!("{:.1}", samples[0].speed_over(&samples[rival]));
    vec![label, cost(1), cost(2)]
}

fn main() -> io::Result<()> {
    let data = env::args_os().nth(1).map(PathBuf::from);
    let workloads: [(_, [Parse; 2]); 2] = [
        (
            Workload::JsonValue,
            [|text| build::value(text).map(boxed), |text| build::prefix::value(text).map(boxed)],
        ),
        (
            Workload::JsonCheck,
            [|text| check::value(text).map(boxed), |text| check::prefix::value(text).map(boxed)],
        ),
    ];
    let mut rows = Vec::new();
    for (workload, parsers) in workloads {
        let inputs = workload.large_inputs(data.as_deref())?;
        rows.extend(inputs.into_iter().map(|input| row(input.label, input.texts, parsers)));
        let small = workload.small_input();
        rows.push(row(format!("{}, 100 bytes", small.label), small.texts, parsers));
    }
    print_table(&["Time over that of a valid parse", "`prefix::`", "An error at the end"], &rows);
    Ok(())
}
