//! The first stage: picks the reader of a grammar by its file's extension.

use std::path::Path;

use model::dialect::{Dialect, Files, Loaded};
use proc_macro2::TokenStream;
use read::{FileKind, Reader};

/// Reads a macro's input: its options, and the contents of its `bnf!` if it has one.
pub fn from_tokens(options: TokenStream, body: Option<TokenStream>, files: &mut Files) -> Loaded {
    Reader::read_tokens(options, body, &mut |path| files(path), dialect_of)
}

/// Reads a `.rs` file that holds a grammar module, or any file that the option `file` could name.
#[cfg(feature = "command")]
pub fn from_file(options: &str, path: &str, files: &mut Files) -> Loaded {
    let files = &mut |path: &str| files(path);
    let reader = Reader::with_options(options, files);
    match &*extension(path) {
        "rs" => reader.read_rust(path, dialect_of),
        _ => reader.read_files(path, dialect_of),
    }
}

/// Reads a `.y` file, which the macro does not take.
#[cfg(feature = "command")]
pub fn from_yacc_file(options: &str, path: &str, files: &mut Files) -> (Loaded, Option<yacc::Declarations>) {
    // Bison reads bytes, so the comments and the code of a `.y` file may be in any encoding.
    let files = &mut |path: &str| Ok(String::from_utf8_lossy(&files(path)?).into_owned().into());
    let mut declarations = None;
    let dialect = &mut |source, context: model::dialect::Context| {
        let grammar;
        (grammar, declarations) = yacc::read(source, context).unzip();
        grammar
    };
    (Reader::with_options(options, files).read_file(path, dialect), declarations)
}

fn dialect_of(path: &str) -> Option<FileKind> {
    let (dialect, lends_rules): (Dialect, _) = match &*extension(path) {
        "g4" => (ANTLR, false),
        "abnf" => (ABNF, true),
        "cfg" => (cfg::read, false),
        _ => return None,
    };
    Some(FileKind { dialect, lends_rules })
}

#[cfg(feature = "antlr")]
const ANTLR: Dialect = antlr::read;
#[cfg(not(feature = "antlr"))]
const ANTLR: Dialect = |source, context| needs_feature("an ANTLR grammar", "antlr", source, context);

#[cfg(feature = "abnf")]
const ABNF: Dialect = abnf::read;
#[cfg(not(feature = "abnf"))]
const ABNF: Dialect = |source, context| needs_feature("ABNF", "abnf", source, context);

#[cfg(not(all(feature = "antlr", feature = "abnf")))]
fn needs_feature(
    what: &str,
    feature: &str,
    source: model::source::SourceId,
    context: model::dialect::Context,
) -> Option<model::grammar::Grammar> {
    let at = model::source::Location { source, start: 0, end: 0 };
    let message = format!("reading {what} takes the feature `{feature}` of parsegen, which is off");
    let help = format!(r#"add `features = ["{feature}"]` to the dependency on parsegen in `Cargo.toml`"#);
    context.diagnostics.push(model::diagnostic::Diagnostic::error("needs-feature", at, message, help));
    None
}

/// In lower case.
fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
