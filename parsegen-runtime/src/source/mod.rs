//! Where tokens come from. The parser and its lookahead, the replay, prefixes and trees all read one of these.

mod guided;
mod indented;
mod lexed;
mod scan;
mod spelled;
mod supplied;

pub use self::guided::Guided;
pub use self::indented::{Indentable, Indented};
pub use self::lexed::{Lexed, Lexing};
pub(crate) use self::scan::Noting;
pub use self::scan::{MAX_FALLBACK, Scan, TableScan, WithEnds};
pub use self::spelled::Spelled;
pub use self::supplied::{Supplied, classify};
use crate::Error;
use crate::error::{Expected, Locator};
use crate::lexer::Lexer;
use crate::text::Slice;
use crate::token::Token;

/// The tokens of a text, in order.
pub trait Tokens<'input> {
    /// The whole text.
    fn text(&self) -> Slice<'input>;

    /// The next token that is not skipped. After the last, the end of the input comes for ever.
    fn pull(&mut self) -> Token;

    /// The error for `token`, which it has given and which is none of the `expected`.
    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error;

    /// The built-in lexer, if it alone finds the tokens.
    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>>;

    /// About as many tokens as there can be.
    fn length(&self) -> usize {
        self.text().len()
    }

    /// Lets `read` have the same tokens from the first on, from a source that notes what is wrong with them.
    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R
    where
        Self: Sized;
}
