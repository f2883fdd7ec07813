//! The pipeline behind parsegen, as a library with no I/O of its own.
//!
//! Only [`lr`] is a stable interface. The rest serves the macro and the command, and changes with them.

pub mod lr;

#[doc(hidden)]
pub mod ambiguity;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod decide;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod expand;
#[doc(hidden)]
pub mod flow;
#[doc(hidden)]
pub mod grammar;
#[doc(hidden)]
pub mod graph;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod interpret;
#[doc(hidden)]
pub mod lexer;
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod ordered;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod rewrite;
#[doc(hidden)]
pub mod rust;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod thresholds;
