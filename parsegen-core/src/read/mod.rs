//! Reads a grammar.

pub mod antlr;
mod files;
mod names;
mod rank;

pub use files::{Files, load};
pub use names::{is_identifier, nearest};
pub use rank::rank_by_order;
