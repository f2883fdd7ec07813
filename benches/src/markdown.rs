//! Prints tables in the form that `docs/performance.md` holds them.

/// Prints `rows` under `header`, the first column to the left and the others to the right.
pub fn print_table(header: &[impl AsRef<str>], rows: &[Vec<String>]) {
    let header: Vec<_> = header.iter().map(|cell| cell.as_ref().to_owned()).collect();
    let width = |column: usize| rows.iter().chain([&header]).map(|row| row[column].len()).fold(3, usize::max);
    let widths: Vec<_> = (0..header.len()).map(width).collect();
    let mut rule: Vec<_> = widths.iter().map(|width| "-".repeat(width - 1) + ":").collect();
    rule[0] = "-".repeat(widths[0]);

    for row in [&header, &rule].into_iter().chain(rows) {
        print!("| {:1$} |", row[0], widths[0]);
        row.iter().zip(&widths).skip(1).for_each(|(cell, width)| print!(" {cell:>width$} |"));
        println!();
    }
    println!();
}
