//! Parses the notation: text or a macro's tokens go in, and `lower` makes a grammar of the declarations.

mod cursor;
mod declarations;
mod expressions;
pub mod foreign;
mod heads;
mod lexeme;
mod literal;
mod marks;
pub mod syntax;
mod text;
pub mod words;

pub use cursor::Cursor;
pub use declarations::declarations;
pub use lexeme::{Kind, Lexeme, Stretch, lexemes_of_tokens};
pub use marks::allowances;
pub use text::lexemes_of_file;
