//! The kinds of grammar file, and the reader of each.

use std::path::Path;

use super::{Reader, antlr, notation};
use crate::grammar::Grammar;
use crate::source::SourceId;

/// Reads a loaded file, and any that it leads to. It gives `None` after an error that leaves the rules unknown.
///
/// The options are applied afterwards, but for those that change what the file means, such as `nocase`.
pub type Dialect = fn(SourceId, &mut Reader) -> Option<Grammar>;

pub fn dialect_of(path: &str) -> Dialect {
    match &*extension(path) {
        "g4" => read_antlr,
        _ => notation::read_file,
    }
}

/// In lower case.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn read_antlr(source: SourceId, reader: &mut Reader) -> Option<Grammar> {
    reader.require_own_lexer("an ANTLR grammar");
    let Reader { settings, files, sources, diagnostics } = reader;
    settings.options.max_depth.get_or_insert(antlr::MAX_DEPTH);
    antlr::read(source, settings.nocase, &settings.libraries, files, sources, diagnostics)
}
