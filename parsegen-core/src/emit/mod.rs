//! Prints a plan as Rust.

pub mod scanner;
