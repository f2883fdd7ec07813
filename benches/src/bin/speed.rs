//! Times every entry on every input, after checking that they agree, and prints the tables.

use benches::agree;
use benches::entries::entries;
use benches::entry::{Entry, HAND_TUNED, PARSEGEN, SERDE_JSON, SIMD_JSON};
use benches::markdown::print_table;
use benches::timing::{self, Samples};
use benches::workload::{Input, Workload};
use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

const USAGE: &str = "\
usage: speed [DATA_FOLDER] [OPTION...]
Every .json file in DATA_FOLDER is an input, beside the generated ones.
  --only TEXT      only the rows whose label contains TEXT, such as json-check or canada
  --small          texts of about 100 bytes in place of large ones
  --seconds N      how long to time each row (3)
  --repeat N       time nothing: parse each row's input N times in `repeat`, for a profiler
  --entry NAME     the entry that --repeat runs (parsegen)";

/// The name of a column of ratios that compares with whichever peer wins the row.
const FASTEST_PEER: &str = "fastest peer";

struct Options {
    only: String,
    small: bool,
    seconds: f64,
    repeat: Option<usize>,
    entry: String,
    data: Option<PathBuf>,
}

/// The timings of all entries on one input.
struct Row {
    label: String,
    bytes: usize,
    timings: Vec<(Entry, Samples)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = options().unwrap_or_else(|error| {
        eprintln!("{error}\n{USAGE}");
        std::process::exit(2)
    });
    compare(Workload::VALUES, &[FASTEST_PEER, HAND_TUNED, SERDE_JSON, SIMD_JSON], &options)?;
    compare(Workload::TREES, &["lelwel", "pest"], &options)
}

fn options() -> Result<Options, Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    let options = Options {
        only: arguments.opt_value_from_str("--only")?.unwrap_or_default(),
        small: arguments.contains("--small"),
        seconds: arguments.opt_value_from_str("--seconds")?.unwrap_or(3.0),
        repeat: arguments.opt_value_from_str("--repeat")?,
        entry: arguments.opt_value_from_str("--entry")?.unwrap_or(PARSEGEN.into()),
        data: arguments.opt_free_from_str()?,
    };
    match (&options.data, arguments.finish().first()) {
        (Some(data), _) if !data.is_dir() => Err(format!("{} is no folder", data.display()).into()),
        (_, Some(extra)) => Err(format!("unexpected argument {}", extra.display()).into()),
        _ => Ok(options),
    }
}

fn compare(workloads: &[Workload], rivals: &[&str], options: &Options) -> Result<(), Box<dyn Error>> {
    let mut rows = Vec::new();
    for &workload in workloads {
        let entries = entries(workload);
        let Some(chosen) = entries.iter().find(|entry| entry.name == options.entry) else { continue };
        let inputs = match options.small {
            true => vec![workload.small_input()],
            false => workload.large_inputs(options.data.as_deref())?,
        };
        for input in inputs.into_iter().filter(|input| input.label.contains(&options.only)) {
            match options.repeat {
                Some(times) => repeat(chosen, &input, times),
                None => rows.push(measure(&entries, input, Duration::try_from_secs_f64(options.seconds)?)),
            }
        }
    }
    if !rows.is_empty() {
        print_speeds(&rows);
        print_ratios(&rows, rivals);
    }
    Ok(())
}

/// Out of line, so that a profiler can be told to count this function alone.
#[inline(never)]
fn repeat(entry: &Entry, input: &Input, times: usize) {
    for text in input.texts.iter().cycle().take(times * input.texts.len()) {
        // Dropping the result is no part of parsing.
        std::mem::forget(black_box((entry.parse)(black_box(text)).expect("the input is a sentence")));
    }
    println!("{}: {} parsed {} bytes", input.label, entry.name, times * input.bytes());
}

fn measure(entries: &[Entry], input: Input, budget: Duration) -> Row {
    eprintln!("measuring {}", input.label);
    agree::on_mutants(entries);
    assert!(input.texts.iter().all(|text| agree::accept(entries, text)), "{} is rejected", input.label);
    let samples = timing::rounds(entries.len(), budget, |index| {
        input.texts.iter().map(|text| (entries[index].parse)(black_box(text))).collect::<Vec<_>>()
    });
    Row { bytes: input.bytes(), label: input.label, timings: entries.iter().copied().zip(samples).collect() }
}

impl Row {
    fn samples(&self, name: &str) -> Option<&Samples> {
        self.timings.iter().find(|(entry, _)| entry.name == name).map(|(_, samples)| samples)
    }

    fn parsegen_over(&self, rival: &str) -> Option<f64> {
        let ours = self.samples(PARSEGEN)?;
        let is_rival = |entry: &Entry| entry.name == rival || (rival == FASTEST_PEER && entry.is_peer());
        let rivals = self.timings.iter().filter(|(entry, _)| is_rival(entry));
        rivals.map(|(_, samples)| ours.speed_over(samples)).min_by(f64::total_cmp)
    }
}

/// A line per entry, a column per input.
fn print_speeds(rows: &[Row]) {
    let mut names = vec![PARSEGEN];
    for (entry, _) in rows.iter().flat_map(|row| &row.timings) {
        if !names.contains(&entry.name) {
            names.push(entry.name);
        }
    }
    let line = |name: &str| {
        let speed = |row: &Row| Some(format!("{:.0}", row.samples(name)?.megabytes_per_second(row.bytes)));
        [name.to_owned()].into_iter().chain(rows.iter().map(|row| speed(row).unwrap_or_default())).collect()
    };
    let header: Vec<_> = ["MB/s"].into_iter().chain(rows.iter().map(|row| row.label.as_str())).collect();
    print_table(&header, &names.into_iter().map(line).collect::<Vec<_>>());
}

/// A line per input, a column per rival.
fn print_ratios(rows: &[Row], rivals: &[&str]) {
    let line = |label: &str, rows: &[Row]| {
        let ratios = |rival| rows.iter().filter_map(|row| row.parsegen_over(rival)).collect::<Vec<_>>();
        [label.to_owned()]
            .into_iter()
            .chain(rivals.iter().map(|rival| geometric_mean(&ratios(rival))))
            .collect()
    };
    let mut lines: Vec<_> = rows.chunks(1).map(|row| line(&row[0].label, row)).collect();
    lines.push(line("**geometric mean**", rows));
    print_table(&[&["parsegen's speed over"], rivals].concat(), &lines);
}

fn geometric_mean(ratios: &[f64]) -> String {
    if ratios.is_empty() {
        return String::new();
    }
    format!("{:.2}", ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64))
}
