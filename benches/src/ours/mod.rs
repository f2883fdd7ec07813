//! parsegen's entries: grammars as a textbook prints them, with no hints.

pub mod expr;
pub mod json;
pub mod stmts;
#[cfg(feature = "trees")]
pub mod trees;
