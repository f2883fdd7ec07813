//! Reads a grammar: options and a `bnf!` body or a file go in, a [`Grammar`] comes out.
//!
//! `notation` parses our own notation and `lower` looks up its names; `antlr` does both for `.g4` files,
//! and `yacc` for `.y` files. Even after errors there is a grammar, with all the public rules that could be made out.

pub mod antlr;
mod files;
mod lower;
mod module;
mod names;
pub(crate) mod notation;
mod rank;
mod reader;
mod settings;
#[cfg(test)]
mod tests;
pub mod yacc;

pub use files::{Files, MAX_FILE_SIZE, load};
pub use names::{is_identifier, nearest, rule_named};
pub use rank::rank_by_order;

use proc_macro2::TokenStream;

use self::notation::lexemes_of_tokens;
use self::reader::Reader;
use crate::diagnostic::{Diagnostic, has_errors};
use crate::grammar::Grammar;
use crate::source::Sources;

#[derive(Debug)]
pub struct Reading {
    pub grammar: Grammar,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Only a `.y` file has them.
    pub yacc: Option<yacc::Declarations>,
}

/// Reads a macro's input: its options, and the contents of its `bnf!` if it has one.
pub fn from_tokens(options: TokenStream, body: Option<TokenStream>, files: &mut Files) -> Reading {
    let mut sources = Sources::default();
    let options = lexemes_of_tokens(options, &mut sources);
    let body = body.map(|body| lexemes_of_tokens(body, &mut sources));
    Reader::new(options, sources).read(body, files)
}

/// Reads a `.g4` or `.y` file, a `.rs` file that holds a grammar module, or any other file as the notation.
pub fn from_file(options: &str, path: &str, files: &mut Files) -> Reading {
    Reader::with_text_options(options).read_file(path, files)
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
