//! Counts what a successful parse allocates, and the size of the syntax trees.

use benches::entries::entries;
use benches::entry::{Entry, HAND_TUNED, Output, PARSEGEN};
use benches::heap::{Counting, Usage};
use benches::markdown::print_table;
use benches::workload::Workload;
use std::path::PathBuf;
use std::{env, io, iter};

#[global_allocator]
static HEAP: Counting = Counting;

fn main() -> io::Result<()> {
    print_allocations()?;
    print_tree_sizes()
}

fn parse<'a>(entry: &Entry, text: &'a str) -> (Output<'a>, Usage) {
    HEAP.measure(|| (entry.parse)(text).expect("the input is a sentence"))
}

/// The hand-tuned parser allocates only what the values need.
fn print_allocations() -> io::Result<()> {
    let mut lines = Vec::new();
    for &workload in Workload::VALUES {
        let input = workload.large_inputs(None)?.remove(0);
        let mut line = vec![input.label];
        for name in [PARSEGEN, HAND_TUNED] {
            let entry = entries(workload).into_iter().find(|entry| entry.name == name).expect("always built");
            let (_, usage) = parse(&entry, &input.texts[0]);
            line.extend([usage.allocations.to_string(), (usage.peak / 1000).to_string()]);
        }
        lines.push(line);
    }
    print_table(
        &["2 MB of input", "parsegen: allocations", "peak KB", "hand-tuned: allocations", "peak KB"],
        &lines,
    );
    Ok(())
}

fn print_tree_sizes() -> io::Result<()> {
    let mut lines = Vec::new();
    let data = env::args_os().nth(1).map(PathBuf::from);
    for &workload in Workload::TREES {
        let inputs = workload.large_inputs(data.as_deref())?;
        for (input, entry) in inputs.iter().flat_map(|input| iter::repeat(input).zip(entries(workload))) {
            let (Output::Syntax(tree), usage) = parse(&entry, &input.texts[0]) else { continue };
            let per_element = |bytes: isize| format!("{:.1}", bytes as f64 / tree.elements() as f64);
            let label = format!("{}, {}", input.label, entry.name);
            lines.push(vec![
                label,
                tree.elements().to_string(),
                per_element(usage.kept),
                format!("{:.1}", usage.peak as f64 / usage.kept as f64),
            ]);
        }
    }
    print_table(&["2 MB of input", "nodes and tokens", "bytes kept for each", "the peak over that"], &lines);
    Ok(())
}
