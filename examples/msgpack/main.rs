//! Prints each MessagePack value on standard input as soon as it has arrived.
//!
//! ```sh
//! printf '\x82\xa1a\x01\xa1b\x92\xc3\xc4\x02\xff\x00' | cargo run --example msgpack
//! ```

mod grammar;
mod reader;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    match print_values() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_values() -> io::Result<()> {
    let mut reader = reader::Reader::new(io::stdin());
    while let Some(value) = reader.read()? {
        writeln!(io::stdout(), "{value:?}")?;
    }
    Ok(())
}
