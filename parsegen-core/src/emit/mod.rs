//! Prints a plan as Rust.

pub mod scanner;
pub mod views;
