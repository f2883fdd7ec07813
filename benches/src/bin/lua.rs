//! The `lua` example's parser beside full_moon and `luac5.4 -p`, on the Lua files named as arguments.

#[path = "../../../examples/lua/ast.rs"]
mod ast;
#[path = "../../../examples/lua/grammar.rs"]
mod grammar;
#[path = "../../../examples/lua/strings.rs"]
mod strings;

use benches::markdown::print_table;
use benches::timing;
use std::any::Any;
use std::error::Error;
use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

/// One chunk with a function for each file, so that luac starts only once. Version 5.4.4 crashes when it is
/// given several files.
fn joined_files() -> Result<String, Box<dyn Error>> {
    let mut chunk = String::new();
    for path in env::args_os().skip(1) {
        let text = fs::read_to_string(path)?;
        let hide_shebang = if text.starts_with('#') { "--" } else { "" };
        chunk += &format!("function file(...)\n{hide_shebang}{text}\nend\n");
    }
    if chunk.is_empty() { Err("usage: lua FILE...".into()) } else { Ok(chunk) }
}

/// Out of line, so that a profiler can be told to count this function alone.
#[inline(never)]
fn parse_with_parsegen(text: &str) -> ast::Ast<'_> {
    let mut ast = ast::Ast::default();
    grammar::lua::chunk(text, &mut ast).expect("parsegen accepts the files");
    ast
}

fn luac(mut file: &fs::File) -> Box<dyn Any> {
    file.rewind().expect("the file is open");
    let input = file.try_clone().expect("the file is open");
    let status = Command::new("luac5.4").args(["-p", "-"]).stdin(input).status();
    assert!(status.expect("luac5.4 is installed").success(), "luac accepts the files");
    Box::new(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = &*joined_files()?.leak();
    let (mut file, empty_file) = (tempfile::tempfile()?, tempfile::tempfile()?);
    file.write_all(text.as_bytes())?;
    let samples = timing::rounds(4, Duration::from_secs(5), |rival| match rival {
        0 => Box::new(parse_with_parsegen(text)) as Box<dyn Any>,
        1 => Box::new(full_moon::parse(text).expect("full_moon accepts the files")),
        2 => luac(&file),
        _ => luac(&empty_file),
    });
    let [ours, full_moon, luac, luac_start] = [0, 1, 2, 3].map(|rival| samples[rival].seconds());
    let line = |(name, seconds): (&str, f64)| {
        let speed = text.len() as f64 / 1e6 / seconds;
        vec![
            name.into(),
            format!("{:.1}", seconds * 1e3),
            format!("{speed:.0}"),
            format!("{:.2}", seconds / ours),
        ]
    };
    let lines =
        [("parsegen", ours), ("luac5.4 -p, less its start", luac - luac_start), ("full_moon", full_moon)];
    let corpus = format!("{} files, {} KB", env::args_os().len() - 1, text.len() / 1000);
    print_table(&[&corpus, "ms", "MB/s", "parsegen's speed over it"], &lines.map(line));
    Ok(())
}
