//! `parsegen explain`: what the generator and the textbook make of a grammar, section by section.

mod classes;
mod decisions;
mod recursion;
mod sets;
mod top_down;
mod verdict;

use std::io::{self, Write};

use parsegen_core::lr::Sets;

use self::top_down::TopDown;
use crate::failure::Outcome;
use crate::subject::Subject;
use crate::textbook::ll1::Ll1;
use crate::textbook::{Lists, Plain};
use crate::{progress, subject};

const INDENT: &str = "  ";

/// Explain the rewriting, the sets, the decisions and the class of a grammar
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parsegen explain calc.bnf
  parsegen explain Sql.g4 --start statement | less -S")]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
}

/// A grammar that the macro refuses is explained as far as it can be, and its errors follow.
pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Outcome {
    let mut subject = arguments.subject.load()?;
    let top_down = progress::during("analysing the grammar", || TopDown::new(&subject.grammar));
    let plain = Plain::new(&subject, &subject.starts, Lists::RightRecursive);
    let sets = Sets::new(&plain.bnf);
    let table = Ll1::new(&plain.bnf, &sets);
    let classes = classes::Classes::new(&plain, &sets, &table, top_down.as_ref().ok());

    let mut section = |heading: &str, body: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        writeln!(out, "{heading}\n")?;
        body(out)?;
        writeln!(out)
    };
    let if_rewritten =
        |out: &mut dyn Write, body: fn(&Subject, &TopDown, &mut dyn Write) -> io::Result<()>| match &top_down
        {
            Ok(top_down) => body(&subject, top_down, out),
            Err(reason) => writeln!(out, "{INDENT}The grammar cannot be rewritten: {reason}."),
        };
    section("Left recursion", &|out| if_rewritten(out, recursion::write))?;
    section("Nullable, FIRST and FOLLOW", &|out| sets::write_sets(&plain, &sets, out))?;
    section("LL(1) table, of the grammar as written", &|out| sets::write_table(&plain, &sets, &table, out))?;
    section("The grammar after rewriting", &|out| if_rewritten(out, recursion::write_all))?;
    section("Its decisions", &|out| if_rewritten(out, decisions::write))?;
    section("Classes, of the grammar as written", &|out| classes.write(out))?;
    writeln!(out, "Ambiguity\n")?;
    verdict::write(&subject, top_down.as_ref().ok(), &classes, out)?;
    out.flush()?;

    if subject.yacc.is_none() {
        subject.try_to_analyze();
    }
    subject.report()
}
