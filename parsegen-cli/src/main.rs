//! The `parsegen` command. Each subcommand is a module with its `Arguments` and a `run`.
//!
//! All start from a [`subject::Subject`]. What works from the top down uses the macro's own pipeline and the
//! interpreter of its plan; what a textbook would do with plain BNF is in [`textbook`].

mod check;
mod decisions;
mod doc;
mod explain;
mod failure;
mod generate;
mod input;
mod layout;
mod lr;
mod markup;
mod offsets;
mod parse;
mod progress;
mod report;
mod subject;
mod textbook;
mod trace;
mod tree;
mod written;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::thread;

use clap::{Parser, Subcommand};

use crate::failure::{Failure, Outcome};

/// `syn` and `prettyplease` recurse on the user's Rust, and the main thread has only 1 MiB on Windows.
const STACK_SIZE: usize = 256 << 20;

const AFTER_HELP: &str = "\
A GRAMMAR is a .bnf file, an RFC's .abnf file, a textbook's .cfg file, an ANTLR .g4 file, a yacc .y file,
or a .rs file that holds a grammar module.
The exit status is 0, or 1 for a faulty grammar or input, or 2 for a faulty call.

Examples:
  parsegen check calc.bnf
  echo '1 + 2 * 3' | parsegen parse calc.bnf
  parsegen explain src/grammar.rs
  parsegen lr calc.y --summary
  parsegen doc Sql.g4 -o sql.html";

/// Try, explain and draw a grammar without compiling it
#[derive(Parser)]
#[command(name = "parsegen", version, after_help = AFTER_HELP)]
struct Call {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Parse(parse::Arguments),
    Explain(explain::Arguments),
    Lr(lr::Arguments),
    Trace(trace::Arguments),
    Doc(doc::Arguments),
    Generate(generate::Arguments),
}

fn main() -> ExitCode {
    let Call { command } = Call::parse();
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(|| run(command));
    let outcome = worker
        .map_err(Failure::from)
        .and_then(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    outcome.map_or_else(Failure::exit, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Outcome {
    let out = &mut BufWriter::new(io::stdout().lock());
    let outcome = match command {
        Command::Check(arguments) => check::run(&arguments, out),
        Command::Parse(arguments) => parse::run(&arguments, out),
        Command::Explain(arguments) => explain::run(&arguments, out),
        Command::Lr(arguments) => lr::run(&arguments, out),
        Command::Trace(arguments) => trace::run(&arguments, out),
        Command::Doc(arguments) => doc::run(&arguments, out),
        Command::Generate(arguments) => generate::run(&arguments, out),
    };
    outcome.and(out.flush().map_err(Failure::from))
}
