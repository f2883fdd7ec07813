//! Reads a grammar: options and a `bnf!` body or a file go in, a `Grammar` comes out.
//!
//! `notation` parses the text, `rust` the code in it, and `lower` looks up its names. The caller says which other
//! kinds of file there are, by giving the `Dialect` of each. `parts` and `borrow` join several files.

mod borrow;
mod lower;
pub mod module;
mod notation;
mod parts;
mod reader;
mod rust;
#[cfg(feature = "rust-files")]
pub mod rust_file;
mod settings;
#[cfg(test)]
mod tests;

pub use parts::FileKind;
pub use reader::{Dialects, Reader};
pub use rust::leaves;
