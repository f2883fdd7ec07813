//! How the runtime calls the scanner that was generated for a grammar, or the table in its place.

use core::marker::PhantomData;

use crate::lexer::Lexer;
use crate::token::{INVALID, Kind};

/// The most bytes by which generated code falls back from a token that it could not finish.
pub const MAX_FALLBACK: usize = 64;

/// The code that reads a grammar's tokens.
pub trait Scan {
    /// Whether anything asks for [`Source::end`](crate::parser::Source::end).
    const NEEDS_ENDS: bool;

    /// Whether the input is known to be a `str`.
    const READS_STR: bool = false;

    /// Whether it has code of its own. The lexer then has one mode.
    const HAS_CODE: bool = false;

    /// Whether no token changes the mode, and a skipped one that wins among all tokens wins in any context.
    const SKIPS_BLINDLY: bool = false;

    /// The kind and the end of the token at `at`, skipped or not.
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize);

    /// The start of the first token from `at` on that is not skipped.
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        lexer.skip(at)
    }

    /// The kind of a token that is known to be just `byte`, or [`INVALID`] if that does not tell.
    fn kind_of_byte(_byte: u8) -> Kind {
        INVALID
    }
}

/// Reads tokens by the lexer's table alone.
pub struct TableScan;

impl Scan for TableScan {
    const NEEDS_ENDS: bool = true;

    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize) {
        lexer.token(at)
    }
}

/// The code of `S`, for a parser that asks where tokens end.
pub struct WithEnds<S>(PhantomData<S>);

impl<S: Scan> Scan for WithEnds<S> {
    const NEEDS_ENDS: bool = true;
    const READS_STR: bool = S::READS_STR;
    const HAS_CODE: bool = S::HAS_CODE;
    const SKIPS_BLINDLY: bool = S::SKIPS_BLINDLY;

    #[inline(always)]
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize) {
        S::token(lexer, at)
    }

    #[inline(always)]
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        S::skip(lexer, at)
    }
}

/// The code of `S`, but near the end of the text the table, which notes the tokens that the end cuts short.
pub(crate) struct Noting<S>(PhantomData<S>);

impl<S: Scan> Scan for Noting<S> {
    const NEEDS_ENDS: bool = true;

    #[inline(always)]
    fn token(lexer: &mut Lexer<'_>, at: usize) -> (Kind, usize) {
        let found = S::HAS_CODE.then(|| S::token(lexer, at));
        found.filter(|found| is_far_from_end(lexer, found.1)).unwrap_or_else(|| lexer.rare_token(at))
    }

    #[inline(always)]
    fn skip(lexer: &mut Lexer<'_>, at: usize) -> usize {
        let start = S::HAS_CODE.then(|| S::skip(lexer, at));
        start.filter(|&start| is_far_from_end(lexer, start)).unwrap_or_else(|| lexer.skip(at))
    }
}

/// Code compares up to a word of bytes beyond the place that it falls back from.
#[inline(always)]
fn is_far_from_end(lexer: &Lexer<'_>, offset: usize) -> bool {
    offset + 2 * MAX_FALLBACK < lexer.text().len()
}
