//! Times parsegen from text to tree.

use parsegen::Tree;

#[parsegen::grammar(file = "../grammars/json/JSON.g4", start = "json", tree, allow(never_taken, shadowed_token))]
mod json {}

#[parsegen::grammar(file = "../grammars/sql/sqlite/SQLiteParser.g4", start = "parse", tree, allow(never_taken, shadowed_token))]
mod sqlite {}

#[parsegen::grammar(file = "../grammars/java/java20/Java20Parser.g4", start = "start_", tree, allow(never_taken, shadowed_token))]
mod java {}

fn main() {
    let (language, texts) = timing::arguments();
    let parse: fn(&str) -> Tree<'_> = match language.as_str() {
        "JSON" => json::tree::json,
        "SQLite" => sqlite::tree::parse,
        "Java20" => java::tree::start_,
        other => panic!("no parser for {other}"),
    };
    timing::report(&texts, parse, |tree| tree.to_sexpr());
}
