//! What generated parsers link against. It knows nothing of the generator.
#![no_std]

extern crate alloc;

mod lexer;
mod scan;
mod span;
mod token;

pub use span::Span;

/// What generated code and the generator use. Not for people.
#[doc(hidden)]
pub mod __private {
    pub use crate::token::*;

    pub mod lexer {
        pub use crate::lexer::{Finisher, Flaw, Lexer, Table, format};
    }

    pub mod scan {
        pub use crate::scan::{Input, Keywords, is_in, keyword_slot};
    }
}
