//! Reads a grammar: options and a `bnf!` body or a file go in, a [`Grammar`] comes out.
//!
//! Each kind of file has a [`Dialect`]. For our own, `notation` parses the text, `rust` the code in it, and `lower`
//! looks up its names. Even after errors there is a grammar, with all the public rules that could be made out.

pub mod antlr;
mod dialect;
mod files;
mod lower;
pub mod module;
mod names;
mod notation;
mod rank;
mod reader;
pub mod rust;
mod settings;
#[cfg(test)]
mod tests;
pub mod yacc;

pub use dialect::Dialect;
pub use files::{Files, MAX_FILE_SIZE, load};
pub use names::{is_identifier, nearest, rule_named};
pub use rank::rank_by_order;
pub use reader::Reader;

use proc_macro2::TokenStream;

use self::notation::lexemes_of_tokens;
use crate::diagnostic::{Diagnostic, has_errors};
use crate::grammar::Grammar;
use crate::source::Sources;

#[derive(Debug)]
pub struct Reading {
    pub grammar: Grammar,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a macro's input: its options, and the contents of its `bnf!` if it has one.
pub fn from_tokens(options: TokenStream, body: Option<TokenStream>, files: &mut Files) -> Reading {
    let mut sources = Sources::default();
    let options = lexemes_of_tokens(options, &mut sources);
    let body = body.map(|body| lexemes_of_tokens(body, &mut sources));
    Reader::new(options, sources, &mut |path| files(path)).read_body(body)
}

/// Reads a `.rs` file that holds a grammar module, or any file that the option `file` could name.
pub fn from_file(options: &str, path: &str, files: &mut Files) -> Reading {
    let files = &mut |path: &str| files(path);
    let reader = Reader::with_options(options, files);
    match &*dialect::extension(path) {
        "rs" => reader.read_rust(path),
        _ => reader.read_file(path, dialect::dialect_of(path)),
    }
}

/// Reads `text` as the notation.
pub fn from_text(options: &str, text: &str) -> Reading {
    from_file(options, "grammar.bnf", &mut |_| Ok(text.into()))
}

/// For tests: the grammar of `text`, which must read without an error.
#[track_caller]
pub fn bnf(text: &str) -> Grammar {
    bnf_with("", text)
}

/// [`bnf`] with options.
#[track_caller]
pub fn bnf_with(options: &str, text: &str) -> Grammar {
    let Reading { grammar, diagnostics, .. } = from_text(options, text);
    assert!(!has_errors(&diagnostics), "cannot read {text}: {diagnostics:#?}");
    grammar
}
