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
pub mod id;
pub mod lexicon;
pub mod machine;
pub mod names;
pub mod ordered;
pub mod plan;
pub mod rust;
pub mod schema;
pub mod source;
pub mod thresholds;
