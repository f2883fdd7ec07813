//! Textbook BNF in a Rust module, compiled to a fast recursive-descent parser.
//!
//! ```
//! #[parsegen::grammar]
//! mod calc {
//!     bnf! {
//!         skip r"\s+";
//!         token NUM: i64 ::= r"[0-9]+" =>? { text.parse() };
//!
//!         pub expr: i64 ::= l=expr "+" r=term => { l + r }
//!                         | l=expr "-" r=term => { l - r }
//!                         | term;
//!         term: i64     ::= l=term "*" r=factor => { l * r }
//!                         | factor;
//!         factor: i64   ::= NUM | "(" expr ")";
//!     }
//! }
//!
//! assert_eq!(calc::expr("3 - 2 * 4 + 5"), Ok(0));
//!
//! let error = calc::expr("3 - * 4").unwrap_err();
//! assert_eq!((error.line(), error.column()), (1, 5));
//! ```
//!
//! Each public rule becomes a function that gives its value or an [`Error`]. With the option `tree`, another
//! gives a [`Tree`], even of broken text, and with a `#[recover]` alternative a third gives a value and all the errors.
//! A mistake in the grammar is an error of `cargo build`.
//!
//! The options are listed at [`macro@grammar`], and `docs/notation.md` describes the whole notation.
//!
//! Three features are on by default: `abnf` and `antlr` read `.abnf` and `.g4` files, and `views` adds typed views and a
//! visitor to the module `tree`. Turning them off shortens a clean build. The feature `miette` implements
//! `miette::Diagnostic` for [`Error`].
#![no_std]

/// | Option | Meaning |
/// |---|---|
/// | `file = "sql.g4"` | Reads a `.bnf`, `.abnf`, `.cfg` or `.g4` file, relative to the crate's `Cargo.toml`. It may repeat, and stand beside `bnf!`. |
/// | `start = "rule"` | Makes a rule public; may repeat. With no `pub` or `start`, the first rule is public. |
/// | `tree` | Also generates the module `tree`. |
/// | `complete` | Also generates the module `complete`, which gives a [`Completion`]. |
/// | `error = Type` | Fallible actions give this type of error, which an [`ErrorWith`] holds. |
/// | `generics = <'a, T: Trait>` | Entry functions get these parameters, for use in types, `state` and actions. |
/// | `state = Type` | Entry functions take a `&mut Type`, which actions and guards see as `state`. |
/// | `hooks = Type` | Entry functions take a `&mut Type`, whose methods stand in for the code of an ANTLR grammar. |
/// | `tokens = Type` | Parses your own tokens. |
/// | `bytes` | The input is a `&[u8]`, and `b"\xff"` is a literal. |
/// | `nocase` | Every literal matches in any ASCII letter case. |
/// | `ambiguity = "first"` | The first alternative wins an ambiguity, which is otherwise an error. |
/// | `linear` | Refuses a grammar that needs unbounded lookahead. |
/// | `max_depth = N` | Limits how deeply the input may nest. |
/// | `max_stack = N` | Keeps a parse on the caller's stack, and its recursion within `N` bytes. |
/// | `allow(unused_rule)` | Silences warnings of these kinds. |
/// | `crate = ::path` | Names this library, where it is renamed or re-exported. |
///
pub use parsegen_macro::grammar;

/// It takes the options of [`macro@grammar`]. A public rule `prog` gives `Expr::prog(text)` and
/// `Expr::prog_prefix(text)`, and with `tree` also `Expr::prog_tree(text)`.
///
/// ```
/// #[derive(parsegen::Parser)]
/// #[grammar(file = "tests/grammars/list.bnf")]
/// struct List;
///
/// assert_eq!(List::list("[1, 2]"), Ok(vec![1, 2]));
/// ```
///
pub use parsegen_macro::Parser;
pub use parsegen_runtime::*;

/// Runs the snippets of the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/abnf.md")]
#[doc = include_str!("../docs/antlr.md")]
#[doc = include_str!("../docs/bytes.md")]
#[doc = include_str!("../docs/cfg.md")]
#[doc = include_str!("../docs/chunks.md")]
#[doc = include_str!("../docs/front-ends.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/notation.md")]
#[doc = include_str!("../docs/trees.md")]
struct Manual;
