//! Parses the notation: text or a macro's tokens go in, and `lower` makes a grammar of the declarations.

mod cursor;
mod declarations;
mod expressions;
mod lexeme;
mod literal;
mod marks;
pub mod syntax;
mod text;
pub mod words;

pub use cursor::Cursor;
pub use declarations::KEYWORDS;
pub use lexeme::{Kind, Lexeme, Stretch, lexemes_of_tokens};
pub use marks::allowances;
pub use text::lexemes_of_file;

use super::{Reader, lower};
use crate::grammar::Grammar;
use crate::source::SourceId;

/// What was parsed, or the first mistake in it.
pub type Parsed<T> = Result<T, Box<crate::diagnostic::Diagnostic>>;

pub fn read_file(source: SourceId, reader: &mut Reader) -> Option<Grammar> {
    let body = reader.lexemes(source, 0..reader.sources.text(source)?.len())?;
    Some(read(body, reader))
}

pub fn read((lexemes, whole): Stretch, reader: &mut Reader) -> Grammar {
    let Reader { settings, sources, diagnostics, .. } = reader;
    let (cursor, has_lexer) = (Cursor::new(&lexemes, whole, sources), settings.options.tokens.is_none());
    let mut declarations = declarations::declarations(cursor, has_lexer, diagnostics);
    settings.options.allowances.append(&mut declarations.allowances);
    lower::lower(&declarations, settings, diagnostics)
}
