//! Time and peak memory of a grammar that needs adaptive prediction, on an input and on ten times as much.

use benches::heap::Counting;
use benches::markdown::print_table;
use benches::{inputs, timing};
use std::time::Duration;

#[global_allocator]
static HEAP: Counting = Counting;

/// JavaScript's arrow functions. At `(`, only the token after the matching `)` tells parameters from a
/// tuple, and no finite automaton finds that parenthesis. Each rule counts the functions in it.
#[parsegen::grammar(ambiguity = "first")]
mod arrows {
    bnf! {
        skip r"[ \n]+";
        token NAME   ::= r"[a-zA-Z_][a-zA-Z0-9_]*";
        token NUMBER ::= r"[0-9]+";

        pub program: usize ::= l=program r=expr ";" => { l + r } | () => { 0 };
        expr: usize        ::= "(" l=parameters ")" "=>" r=expr => { l + 1 + r }
                             | _=NAME "=" expr
                             | sum;
        parameters: usize  ::= l=parameters "," r=parameter => { l + r } | parameter;
        parameter: usize   ::= NAME default=("=" expr)? => { default.unwrap_or(0) };
        sum: usize         ::= l=sum "+" r=atom => { l + r } | atom;
        atom: usize        ::= NAME => { 0 } | NUMBER => { 0 } | "(" tuple ")";
        tuple: usize       ::= l=tuple "," r=expr => { l + r } | expr;
    }
}

fn main() {
    let texts = [1_000_000, 10_000_000].map(|bytes| inputs::arrows(&mut fastrand::Rng::with_seed(1), bytes));
    let peaks = texts.each_ref().map(|text| {
        let (functions, usage) = HEAP.measure(|| arrows::program(text));
        assert_eq!(functions, Ok(text.matches("=>").count()));
        usage.peak
    });
    let samples = timing::rounds(texts.len(), Duration::from_secs(3), |index| arrows::program(&texts[index]));
    let line = |index: usize| {
        let (bytes, samples) = (texts[index].len(), &samples[index]);
        vec![
            format!("{} MB", bytes / 1_000_000),
            format!("{:.1}", samples.seconds() * 1e3),
            format!("{:.0}", samples.megabytes_per_second(bytes)),
            (peaks[index] / 1000).to_string(),
        ]
    };
    print_table(&["Input", "ms", "MB/s", "peak KB"], &[line(0), line(1)]);
}
