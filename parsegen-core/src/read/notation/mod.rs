//! Parses the notation: text or a macro's tokens go in, declarations with unresolved names come out.

mod cursor;
mod declarations;
mod expressions;
mod lexeme;
mod literal;
mod marks;
pub mod syntax;
mod text;

pub use cursor::Cursor;
pub use declarations::{KEYWORDS, declarations};
pub use lexeme::{Kind, Lexeme, lexemes_of_tokens};
pub use literal::Fault;
pub use marks::allowances;
pub use text::lexemes_of_file;

/// What was parsed, or the first mistake in it.
pub type Parsed<T> = Result<T, Box<crate::diagnostic::Diagnostic>>;
