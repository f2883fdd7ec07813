//! Prints a plan as Rust.
