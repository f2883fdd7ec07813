//! Two grammars of antlr/grammars-v4 beside the parsers that people use for their languages, from text to tree. `GRAMMARS_V4`
//! must name a copy of that repository when this is built. The arguments are `.java` and `.sql` files.

use benches::markdown::print_table;
use benches::timing;
use sqlparser::dialect::SQLiteDialect;
use std::any::Any;
use std::time::Duration;
use std::{env, fs, io};

include!(concat!(env!("OUT_DIR"), "/java.rs"));
include!(concat!(env!("OUT_DIR"), "/sqlite.rs"));

/// Gives the tree of a text, unless it finds an error.
type Parse<'a> = &'a mut dyn FnMut(&'static str) -> Option<Box<dyn Any>>;

fn boxed<T: Any>(value: T) -> Box<dyn Any> {
    Box::new(value)
}

fn valid(tree: parsegen::Tree<'static>) -> Option<Box<dyn Any>> {
    tree.errors().is_empty().then(|| boxed(tree))
}

/// The row for the files with this extension that both parsers accept, if there are any.
fn row<'a>(extension: &str, peer: &str, mut parsers: [Parse<'a>; 2]) -> io::Result<Option<Vec<String>>> {
    let paths = Vec::from_iter(env::args().skip(1).filter(|path| path.ends_with(extension)));
    let texts = paths.iter().map(|path| Ok(&*fs::read_to_string(path)?.leak()));
    let mut texts = texts.collect::<io::Result<Vec<_>>>()?;
    texts.retain(|text| parsers.iter_mut().all(|parse| parse(text).is_some()));
    if texts.is_empty() {
        return Ok(None);
    }
    let samples = timing::rounds(2, Duration::from_secs(5), |rival| {
        Vec::from_iter(texts.iter().map(|text| parsers[rival](text)))
    });
    let bytes = texts.iter().map(|text| text.len()).sum();
    let [own, theirs] = [0, 1].map(|rival| format!("{:.1}", samples[rival].megabytes_per_second(bytes)));
    let label = format!("{} of {} `{extension}` files, {} KB", texts.len(), paths.len(), bytes / 1000);
    Ok(Some(vec![label, own, peer.to_owned(), theirs, format!("{:.2}", samples[0].speed_over(&samples[1]))]))
}

fn main() -> io::Result<()> {
    let mut sitter = tree_sitter::Parser::new();
    sitter.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the two versions fit");
    let mut sit = |text| sitter.parse(text, None).filter(|tree| !tree.root_node().has_error()).map(boxed);
    let mut sql = |text| sqlparser::parser::Parser::parse_sql(&SQLiteDialect {}, text).ok().map(boxed);
    let rows = [
        row(".java", "tree-sitter-java", [&mut |text| valid(java::tree::start_(text)), &mut sit])?,
        row(".sql", "sqlparser", [&mut |text| valid(sqlite::tree::parse(text)), &mut sql])?,
    ];
    let header = ["Input", "parsegen, MB/s", "Peer", "Its MB/s", "parsegen's speed over it"];
    print_table(&header, &Vec::from_iter(rows.into_iter().flatten()));
    Ok(())
}
