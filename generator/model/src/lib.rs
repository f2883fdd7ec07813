//! The data that the passes exchange, and the few tools that several of them use. It is no stable interface.
//!
//! Every pass waits for this crate to compile, so an algorithm that only one pass needs belongs in that pass.

pub mod analysis;
pub mod budget;
pub mod decision;
pub mod diagnostic;
pub mod dialect;
pub mod flow;
pub mod grammar;
pub mod graph;
pub mod hashed;
pub mod id;
pub mod lexicon;
pub mod lists;
pub mod machine;
pub mod names;
pub mod ordered;
pub mod plan;
pub mod rust;
pub mod schema;
pub mod source;
pub mod thresholds;

/// The only one of `parts`, or else what `several` makes of them.
pub fn only_or<T>(parts: Vec<T>, several: fn(Vec<T>) -> T) -> T {
    <[T; 1]>::try_from(parts).map_or_else(several, |[only]| only)
}
