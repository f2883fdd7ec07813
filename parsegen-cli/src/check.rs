//! `parsegen check`: the diagnostics of a grammar.

use std::io::Write;

use parsegen_core::diagnostic::{Diagnostic, Severity, has_errors};
use parsegen_core::source::Location;
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::layout::counted;
use crate::report;
use crate::subject::{self, Subject};
use crate::textbook::conflicts;

/// Show the errors and warnings that the macro would
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parsegen check calc.bnf
  parsegen check Sql.g4 --start statement -O linear
  parsegen check src/grammar.rs --format json")]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// How to print them
    #[arg(short, long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// With snippets of the source, on standard error
    #[default]
    Text,
    /// One object, on standard output
    Json,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Outcome {
    let mut subject = arguments.subject.read()?;
    match &subject.yacc {
        None => _ = subject.try_to_analyze(),
        Some(_) if has_errors(&subject.diagnostics) => {}
        Some(yacc) => subject.diagnostics.extend(conflicts::check(&subject, yacc)?),
    }
    let diagnostics = subject.take_diagnostics();
    match arguments.format {
        Format::Text => {
            report::diagnostics(&diagnostics, &subject.places);
            report::say(format_args!("{}: {}", arguments.subject.grammar.display(), summary(&diagnostics)));
        }
        Format::Json => {
            let all = Vec::from_iter(diagnostics.iter().map(|diagnostic| to_json(diagnostic, &subject)));
            writeln!(out, "{}", json!({ "diagnostics": all }))?;
        }
    }
    if has_errors(&diagnostics) { Err(Failure::Reported) } else { Ok(()) }
}

/// Beside an error no warning is shown.
fn summary(diagnostics: &[Diagnostic]) -> String {
    match diagnostics.len() {
        0 => "ok".to_owned(),
        count => counted(count, if has_errors(diagnostics) { "error" } else { "warning" }),
    }
}

fn to_json(diagnostic: &Diagnostic, Subject { places, offsets, .. }: &Subject) -> Value {
    let location = |at: Location| {
        places.of(at).map(|place| {
            let [start, end] = [place.bytes.start, place.bytes.end].map(|at| offsets[place.path].in_file(at));
            json!({ "file": place.path, "line": place.line, "column": place.column(), "start": start, "end": end })
        })
    };
    let labels =
        diagnostic.labels.iter().map(|(at, label)| json!({ "location": location(*at), "message": label }));
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "code": diagnostic.code,
        "message": diagnostic.message,
        "location": location(diagnostic.location),
        "labels": Vec::from_iter(labels),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
    })
}
