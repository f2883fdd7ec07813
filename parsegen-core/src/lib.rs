//! The pipeline behind parsegen, as a library with no I/O of its own.
//!
//! Only [`lr`] is a stable interface. The rest serves the macro and the command, and changes with them.

#[doc(hidden)]
pub mod expand;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod readers;

#[doc(inline)]
pub use lr;
#[doc(hidden)]
pub use model::*;
#[doc(hidden)]
pub use {ambiguity, check, decide, emit, lexer, read, rewrite};
#[cfg(feature = "command")]
#[doc(hidden)]
pub use {interpret, yacc};
