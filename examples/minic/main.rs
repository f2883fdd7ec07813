//! An interpreter for a small C. `cargo run --example minic -- FILE.c` runs the program and exits with the
//! value of its `main`.
//!
//! It has `int` variables and one-dimensional arrays, `typedef`, functions, `if`, the three loops, all the
//! integer operators, `printf` and `putchar`. It ignores `#include` lines and prototypes, and `sizeof` gives
//! an `int`. Sums and products wrap round. Division by zero, a bad index or shift, reading a variable that has
//! no value and runaway recursion are errors, shown at their place. All the syntax errors of a file are shown
//! at once.
//!
//! `grammar` builds the tree of `ast`, `compile` turns that into code, and `machine` runs it.

mod ast;
mod compile;
mod grammar;
mod literals;
mod machine;
mod printf;
mod scopes;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::process::ExitCode;
use std::{env, fs};

use parsegen::{Error, Span};

/// What is wrong with a program that parses.
struct Fault {
    span: Span,
    message: String,
}

impl Fault {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

/// The value of the program's `main`, or else all its syntax errors or its first other fault.
fn run(text: &str, out: &mut dyn Write) -> Result<i32, Vec<Error>> {
    let mut context = grammar::Context::default();
    let (items, errors) = grammar::c::recover::program(text, &mut context);
    let items = items.filter(|_| errors.is_empty()).ok_or(errors)?;
    let locate = |fault: Fault| vec![Error::at(text, fault.span, fault.message)];
    let program = compile::compile(&context.ast, &items).map_err(locate)?;
    program.run(0, program.global_cells, out).map_err(locate)
}

fn main() -> ExitCode {
    let [_, path] = &Vec::from_iter(env::args_os())[..] else {
        eprintln!("usage: minic FILE.c");
        return ExitCode::from(2);
    };
    let text = fs::read_to_string(path);
    let Ok(text) = text.inspect_err(|error| eprintln!("cannot read {}: {error}", path.display())) else {
        return ExitCode::from(2);
    };
    let result = run(&text, &mut io::stdout().lock());
    _ = io::stdout().flush();
    result.map(|value| ExitCode::from(value as u8)).unwrap_or_else(|errors| {
        errors.iter().for_each(|error| eprintln!("{}: {}", path.display(), error.render(&text)));
        ExitCode::FAILURE
    })
}
