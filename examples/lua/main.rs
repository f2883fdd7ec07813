//! A syntax checker for Lua 5.4 that builds a typed syntax tree.
//!
//! `cargo run --example lua -- FILE...` shows the first mistake of each file, and exits with 0 only if all
//! parse. With `--ast` it lists each file's tree. It checks syntax alone, so a `goto` needs no label.

mod ast;
mod grammar;
mod strings;
#[cfg(test)]
mod tests;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use ast::{Ast, BlockId, ExpId};

/// Lua's loader drops a first line that begins with `#`. Its line break stays, so that lines keep their numbers.
fn without_shebang(text: &str) -> &str {
    let is_script = text.strip_prefix('\u{feff}').unwrap_or(text).starts_with('#');
    if is_script { text.trim_start_matches(|character| character != '\n') } else { text }
}

fn print(ast: &Ast<'_>, chunk: BlockId, mut out: impl Write) -> io::Result<()> {
    ast.exps.iter().enumerate().try_for_each(|(id, exp)| writeln!(out, "{:?} = {exp:?}", ExpId(id)))?;
    ast.blocks
        .iter()
        .enumerate()
        .try_for_each(|(id, block)| writeln!(out, "{:?} = {block:?}", BlockId(id)))?;
    writeln!(out, "chunk = {chunk:?}")
}

fn check(path: &Path, prints_ast: bool) -> Result<(), String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    // Lua allows any bytes in strings and comments, and only ASCII elsewhere.
    let text = String::from_utf8_lossy(&bytes);
    let (text, mut ast) = (without_shebang(&text), Ast::default());
    let chunk = grammar::lua::chunk(text, &mut ast).map_err(|error| error.render(text).to_string())?;
    if prints_ast {
        // A closed pipe only means that the reader has seen enough.
        _ = print(&ast, chunk, BufWriter::new(io::stdout()));
    }
    Ok(())
}

fn main() -> ExitCode {
    let (flags, paths): (Vec<_>, Vec<_>) = env::args_os().skip(1).partition(|argument| argument == "--ast");
    if paths.is_empty() {
        eprintln!("usage: lua [--ast] FILE...");
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    for path in paths.iter().map(Path::new) {
        if let Err(message) = check(path, !flags.is_empty()) {
            eprintln!("{}: {message}", path.display());
            status = ExitCode::FAILURE;
        }
    }
    status
}
