//! What generated parsers link against. It knows nothing of the generator.
#![no_std]

extern crate alloc;

mod alphabet;
mod brackets;
mod budget;
mod completion;
mod error;
mod glossary;
mod growth;
mod guard_log;
pub mod hook;
mod leaves;
mod lexer;
mod lines;
mod memo;
mod network;
mod parser;
mod pool;
mod predict;
mod recover;
mod salvage;
mod scan;
mod source;
mod span;
mod stack;
mod stepper;
mod text;
mod token;
mod tree;

pub use completion::Completion;
pub use error::{ActionError, Error, ErrorKind, ErrorWith, Fix};
pub use lexer::Finish;
pub use span::Span;
pub use text::{AsText, Text};
pub use tree::{Event, Node, NodeKind, Tree, View, Visit, Walk};

/// What generated code and the generator use. Not for people.
#[doc(hidden)]
pub mod __private {
    // Generated code stands among the user's items, which may shadow any of these.
    pub use alloc::vec::Vec;
    pub use core::default::Default;
    pub use core::mem::size_of;
    pub use core::option::Option::{self, None, Some};
    pub use core::result::Result;

    pub use crate::alphabet::{Alphabet, TEXT};
    pub use crate::completion::{Completer, Vocabulary};
    pub use crate::parser::*;
    pub use crate::source::*;
    pub use crate::stack::{MaxStack, StackUse};
    pub use crate::text::Slice;
    pub use crate::token::*;
    pub use crate::{ActionError, Span};

    pub mod error {
        pub use crate::error::{Expected, Locator, bare, quoted_bytes, with_action};
    }

    pub mod predict {
        pub use crate::glossary::*;
        pub use crate::network::*;
        pub use crate::predict::*;
        pub use crate::stepper::*;
    }

    pub mod lexer {
        pub use crate::lexer::{Finisher, Flaw, Lexer, Table, finish, format};
    }

    pub mod hook {
        pub use crate::hook::private::*;
    }

    pub mod tree {
        pub use crate::tree::private::*;
    }

    pub mod salvage {
        pub use crate::salvage::*;
    }

    pub mod scan {
        pub use crate::scan::{Head, Input, Keywords, WINDOWS, is_in, keyword_slot};
    }
}
