//! parsegen beside other parsers, on the same work in one process. The programs are in `src/bin`, and
//! `docs/performance.md` has the method and the results.

pub mod agree;
pub mod entries;
pub mod entry;
pub mod heap;
pub mod inputs;
pub mod markdown;
pub mod model;
pub mod ours;
pub mod timing;
pub mod workload;

mod hand_tuned;
#[cfg_attr(not(feature = "all-peers"), allow(dead_code))]
mod peers;
