//! Reads a grammar.

mod files;
mod rank;

pub use files::{Files, load};
pub use rank::rank_by_order;
