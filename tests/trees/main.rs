//! Syntax trees: their shape, their typed views, and recovery from broken input.

mod c_like;
mod counts;
mod invariants;
mod lines;
mod names;
mod nodes;
mod recovery;
mod repairs;
mod views;
