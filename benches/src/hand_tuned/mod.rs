//! The parsers an expert would write by hand, as a yardstick: lexing fused into each decision, runs skipped
//! sixteen bytes at a time, unchecked slicing, and errors kept out of the hot path.

mod class;
mod cursor;
pub mod expr;
pub mod json;
pub mod stmts;
