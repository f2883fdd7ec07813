//! `parsegen parse`: the tree of an input, its tokens, or what its lookahead costs.

mod profile;
mod tokens;
mod yacc;

use std::io::Write;
use std::path::PathBuf;

use parsegen_core::analysis::Analysis;
use parsegen_core::interpret::Interpreter;

use crate::failure::Outcome;
use crate::input::{self, Input, Tokenizer};
use crate::progress;
use crate::subject::{self, Subject};
use crate::tree::{Format, Tree};

/// Parse an input and print its tree
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '1 + 2 * 3' | parsegen parse calc.bnf
  parsegen parse Json.g4 data.json --start value --format sexpr
  parsegen parse calc.bnf sum.txt --format svg > tree.svg
  parsegen parse Sql.g4 big.sql --profile
  echo 'NUM + NUM' | parsegen parse calc.y")]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// The file to parse [default: standard input]
    input: Option<PathBuf>,
    /// How to print the tree
    #[arg(short, long, value_enum, default_value_t, group = "product")]
    format: Format,
    /// Run only the lexer, and list the tokens
    #[arg(long, group = "product")]
    tokens: bool,
    /// List the decisions that cost the most lookahead
    #[arg(long, group = "product")]
    profile: bool,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Outcome {
    let read_input =
        |subject: &Subject| Input::read(arguments.input.as_deref(), subject.grammar.options.encoding);
    if arguments.tokens {
        let mut subject = arguments.subject.load_lexer()?;
        let tokenizer = Tokenizer::new(&mut subject)?;
        input::note_skipped_hooks(&subject.grammar);
        return tokens::list(&subject.grammar, &tokenizer, &read_input(&subject)?, out);
    }
    let mut subject = arguments.subject.load()?;
    if subject.yacc.is_some() && !arguments.profile {
        let (tokenizer, input) = (Tokenizer::new(&mut subject)?, read_input(&subject)?);
        return print(&yacc::tree(&subject, &tokenizer, &input)?, arguments.format, &input, out);
    }
    let analysis = prepare(&mut subject)?;
    let (interpreter, input) = (interpreter(&subject, &analysis), read_input(&subject)?);
    if arguments.profile {
        return profile::run(&subject, &analysis, &interpreter, &input, out);
    }
    let tree = progress::during("parsing", || interpreter.tree(subject.starts[0], input.text()));
    print(&Tree::of(&tree, input.text()), arguments.format, &input, out)
}

/// Analyses a grammar that is about to be interpreted.
pub fn prepare(subject: &mut Subject) -> Outcome<Analysis> {
    input::require_own_lexer(subject)?;
    let analysis = subject.analyze_for_trees()?;
    input::note_skipped_code(subject);
    Ok(analysis)
}

pub fn interpreter<'a>(subject: &'a Subject, analysis: &'a Analysis) -> Interpreter<'a> {
    Interpreter::new(&subject.grammar, analysis).expect("`prepare` has seen that the lexer needs no Rust")
}

fn print(tree: &Tree, format: Format, input: &Input, out: &mut dyn Write) -> Outcome {
    tree.write(format, out)?;
    out.flush()?;
    input.report(&tree.errors)
}
