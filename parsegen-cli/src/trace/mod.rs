//! `parsegen trace`: the stack, the rest of the input and the action at each step of a parse.

mod bottom_up;
mod descent;
mod predictive;
mod sheet;

use std::io::Write;
use std::path::PathBuf;

use parsegen_core::lr;

use self::sheet::Sheet;
use crate::failure::Outcome;
use crate::input::{Input, Tokenizer};
use crate::textbook::default_method;
use crate::{parse, subject};

/// Show a parse step by step, top-down or bottom-up
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parsegen trace calc.bnf sum.txt
  echo '1 + 2 * 3' | parsegen trace calc.bnf --method slr
  echo 'NUM + NUM' | parsegen trace calc.y")]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// The file to parse [default: standard input]
    input: Option<PathBuf>,
    /// Which parser to follow [default: ll, but for a .y file its own]
    #[arg(short, long, value_enum)]
    method: Option<Method>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// The generated parser: recursive descent by the rewritten grammar
    Ll,
    /// The textbook's predictive parser, by the LL(1) table of the grammar as written
    Ll1,
    /// Shift and reduce, by the LR(0) table
    Lr0,
    /// By the SLR(1) table
    Slr,
    /// By the LALR(1) table
    Lalr,
    /// By the canonical LR(1) table
    Lr1,
}

enum Parser {
    Descent,
    Predictive,
    BottomUp(lr::Method),
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Outcome {
    let mut subject = arguments.subject.load()?;
    let parser = match arguments.method {
        None if subject.yacc.is_some() => Parser::BottomUp(default_method(&subject)),
        None | Some(Method::Ll) => Parser::Descent,
        Some(Method::Ll1) => Parser::Predictive,
        Some(Method::Lr0) => Parser::BottomUp(lr::Method::Lr0),
        Some(Method::Slr) => Parser::BottomUp(lr::Method::Slr),
        Some(Method::Lalr) => Parser::BottomUp(lr::Method::Lalr),
        Some(Method::Lr1) => Parser::BottomUp(lr::Method::Lr1),
    };
    let tokenizer = Tokenizer::new(&mut subject)?;
    let input = Input::read(arguments.input.as_deref(), subject.grammar.options.encoding)?;
    let tokens = input.significant_tokens(&subject.grammar, &tokenizer);
    let mut sheet = Sheet::new(&subject.grammar, &input, &tokens, out);
    let errors = match parser {
        Parser::Descent => {
            parse::prepare(&mut subject).and_then(|analysis| descent::trace(&subject, &analysis, &mut sheet))
        }
        Parser::Predictive => predictive::trace(&subject, &mut sheet),
        Parser::BottomUp(method) => bottom_up::trace(&subject, method, &mut sheet),
    };
    sheet.finish()?;
    input.report(errors?.as_slice())
}
