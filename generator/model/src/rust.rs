//! The user's Rust. Reading parses it and records what later passes need, so that they only print it.

use proc_macro2::{Ident, TokenStream};

use crate::source::Location;

/// It may follow `&mut`: `dyn A + B` has gained parentheses.
#[derive(Clone, Debug)]
pub struct Type {
    pub tokens: TokenStream,
    pub location: Location,
    pub is_unit: bool,
    /// Whether it has a reference, a lifetime or a macro, without which it cannot be `&'input str`.
    pub may_borrow: bool,
}

#[derive(Clone, Debug)]
pub struct Path(pub TokenStream);

#[derive(Clone, Debug)]
pub struct Expression {
    pub tokens: TokenStream,
    pub location: Location,
}

/// What may stand before the `=>` of a `match` arm.
#[derive(Clone, Debug)]
pub struct Pattern(pub TokenStream);

/// An action or a guard, with its braces.
#[derive(Clone, Debug)]
pub struct Block {
    pub tokens: TokenStream,
    pub location: Location,
    pub uses: Uses,
    /// Whether it is a fallible action that may leave by `?` or `return`. Each of its `return x` has then become
    /// `return Ok(__exit.with(x).settle())`, so that each may have an error type of its own.
    pub exits_early: bool,
}

/// Which of the parser's variables a block uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses {
    pub state: bool,
    pub next: bool,
    pub span: bool,
    pub text: bool,
}

/// A visibility such as `pub(super)`.
#[derive(Clone, Debug)]
pub struct Restriction {
    pub tokens: TokenStream,
    /// The same visibility as a submodule writes it: `pub(in super::super)`.
    pub in_submodule: TokenStream,
}

/// A generic parameter.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Without the tick of a lifetime.
    pub name: Ident,
    pub is_lifetime: bool,
    /// With its bounds.
    pub declaration: TokenStream,
}
