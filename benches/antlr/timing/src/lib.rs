//! Times a parser as `Timed.java` times ANTLR's, and prints the same lines.

use std::hint::black_box;
use std::time::{Duration, Instant};

const BATCH: Duration = Duration::from_millis(100);
const BATCHES: usize = 21;

/// The language and the texts of the files that the command line names.
pub fn arguments() -> (String, Vec<String>) {
    let mut arguments = std::env::args().skip(1);
    let language = arguments.next().expect("usage: LANGUAGE FILE...");
    (language, arguments.map(|path| std::fs::read_to_string(path).expect("a readable file")).collect())
}

/// Prints the seconds of the first pass over `texts`, those of a warm pass, and then each tree.
pub fn report<'a, Tree>(texts: &'a [String], parse: impl Fn(&'a str) -> Tree, show: impl Fn(Tree) -> String) {
    let time = |passes: u32| {
        let start = Instant::now();
        for _ in 0..passes {
            texts.iter().for_each(|text| drop(black_box(parse(black_box(text)))));
        }
        start.elapsed()
    };
    println!("{}", time(1).as_secs_f64());
    let mut passes = 1;
    while time(passes) < BATCH {
        passes *= 2;
    }
    let mut times = [passes; BATCHES].map(time);
    times.sort();
    println!("{}", times[BATCHES / 2].as_secs_f64() / f64::from(passes));
    texts.iter().for_each(|text| println!("{}", show(parse(text))));
}
