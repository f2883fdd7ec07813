//! `parsegen lr`: the LR automaton of the grammar as written.

mod dot;
mod grid;
mod report;

use std::io::Write;

use parsegen_core::lr;

use crate::failure::Outcome;
use crate::subject;
use crate::textbook::listing::Listing;
use crate::textbook::{Lists, Plain, default_method};

/// Print the LR item sets, tables and conflicts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parsegen lr calc.y
  parsegen lr calc.bnf --method slr --format table
  parsegen lr calc.bnf --method lr0 --format dot | dot -Tsvg > states.svg
  parsegen lr calc.y --method lr1 --summary")]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// How the lookahead of a reduction is found [default: lalr, or what a .y file asks for]
    #[arg(short, long, value_enum)]
    method: Option<Method>,
    /// How to print the automaton
    #[arg(short, long, value_enum, default_value_t, conflicts_with = "summary")]
    format: Format,
    /// Print only how many states and conflicts there are, as Bison counts them
    #[arg(long)]
    summary: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Lr0,
    Slr,
    Lalr,
    Lr1,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// State by state, like Bison's report
    #[default]
    Text,
    /// The action and goto tables, as a textbook prints them
    Table,
    /// For Graphviz
    Dot,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Outcome {
    let subject = arguments.subject.load()?;
    let method = arguments.method.map_or(default_method(&subject), |method| match method {
        Method::Lr0 => lr::Method::Lr0,
        Method::Slr => lr::Method::Slr,
        Method::Lalr => lr::Method::Lalr,
        Method::Lr1 => lr::Method::Lr1,
    });
    let plain = Plain::new(&subject, &subject.starts, Lists::LeftRecursive);
    let automaton = plain.automaton(method)?;
    let table = plain.table(&automaton);
    if arguments.summary {
        return Ok(writeln!(out, "{}", table.summary())?);
    }
    let listing = Listing::new(&plain, &automaton, &table);
    Ok(match arguments.format {
        Format::Text => report::write(&listing, out),
        Format::Table => {
            grid::require_printable(&listing)?;
            grid::write(&listing, out)
        }
        Format::Dot => dot::write(&listing, out),
    }?)
}
