//! Textbook BNF in a Rust module, compiled to a fast recursive-descent parser.
#![no_std]

pub use parsegen_runtime::*;
