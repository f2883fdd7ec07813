//! One file per peer. `footprint.py` cuts the `pub mod stmts` block out of each, so keep it self-contained.
//!
//! The peers that read bytes return text through `model::ascii_delimited`, which spares them a second UTF-8
//! check: all their tokens start and end with ASCII.

pub mod logos_rd;
pub mod serde_json;
pub mod tokens;

#[cfg(feature = "all-peers")]
pub mod chumsky;
#[cfg(feature = "all-peers")]
pub mod chumsky_logos;
#[cfg(feature = "all-peers")]
pub mod lalrpop;
#[cfg(feature = "all-peers")]
pub mod lelwel;
#[cfg(feature = "all-peers")]
pub mod peg;
#[cfg(feature = "all-peers")]
pub mod pest;
#[cfg(feature = "all-peers")]
pub mod simd_json;
#[cfg(feature = "all-peers")]
pub mod winnow;
