//! A parser of TOML 1.1 that gives a typed value.
//!
//! `cargo run --example toml -- FILE` prints the value, or shows the first mistake and exits with 1.

mod datetime;
mod grammar;
mod scalars;
#[cfg(test)]
mod tests;
mod value;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    let [_, path] = &Vec::from_iter(env::args_os())[..] else {
        eprintln!("usage: toml FILE");
        return ExitCode::from(2);
    };
    let Ok(bytes) = fs::read(path).inspect_err(|error| eprintln!("cannot read {}: {error}", path.display()))
    else {
        return ExitCode::from(2);
    };
    let Ok(text) = str::from_utf8(&bytes).inspect_err(|error| eprintln!("error: {error}")) else {
        return ExitCode::FAILURE;
    };
    match grammar::toml::document(text) {
        Ok(table) => {
            // A closed pipe only means that the reader has seen enough.
            _ = writeln!(BufWriter::new(io::stdout()), "{table:?}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}", error.render(text));
            ExitCode::FAILURE
        }
    }
}
