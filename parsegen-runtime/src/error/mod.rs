//! What a parse that fails gives.

mod action;
mod bytes;
mod expected;
mod fix;
mod locator;
#[cfg(feature = "miette")]
mod miette;
mod order;
mod render;
mod unclosed;
mod with;

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

pub use self::action::ActionError;
pub use self::bytes::quoted_bytes;
pub(crate) use self::bytes::write_byte;
pub use self::expected::Expected;
pub use self::fix::Fix;
pub use self::locator::{Locator, action, preferred_eof, too_deep, too_much_lookahead};
pub(crate) use self::locator::{is_ordinary, quoted, too_long};
pub(crate) use self::order::{merge, sorted};
pub(crate) use self::unclosed::Unclosed;
pub use self::with::{ErrorWith, with_action};
use crate::{AsText, Span};

/// Why and where a parse failed.
///
/// It owns its data and is the size of a pointer. `Display` gives one line, and [`Error::render`] adds the
/// source line with a caret.
///
/// Two errors are equal if they report the same fault, whether or not recovery has repaired it.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    span: Span,
    line: usize,
    column: usize,
    is_incomplete: bool,
    /// For an error at the end of the input, the last character that shows. `miette` draws no pointer beyond it.
    #[cfg(feature = "miette")]
    last_character: Option<Span>,
    /// For bytes, which `miette` cannot show, those around the span with their escapes.
    #[cfg(feature = "miette")]
    excerpt: Option<miette::Source>,
    message: String,
    /// Names of tokens, each followed by [`NAME_END`].
    expected: String,
    /// Whether the message says why the token that was found does not fit.
    names_its_cause: bool,
    unclosed: Option<Unclosed>,
    /// Where the message points, if not to the span.
    shown: Option<Shown>,
    /// With its line.
    opening: Option<(Span, usize)>,
    fix: Option<Fix>,
    /// What is said of the fix, in place of the message.
    repair: Option<String>,
}

#[derive(Clone, Copy)]
struct Shown {
    span: Span,
    line: usize,
    column: usize,
}

/// No name holds it, since a name spells a control character as an escape.
const NAME_END: char = '\0';

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No sentence continues with this token.
    Syntax,
    /// This text is no token.
    Lexical,
    /// A fallible action failed, or the program made the error with [`Error::at`].
    Action,
    /// The input nests too deeply, needs too much lookahead, or is too large.
    Limit,
}

impl Error {
    /// An error of the program's own at a span of `text`, such as an undeclared name that is found after
    /// parsing. Its kind is [`ErrorKind::Action`]. It takes time in proportion to the text before the span.
    #[must_use]
    pub fn at<Via>(
        text: &(impl AsText<Via> + ?Sized),
        span: impl Into<Span>,
        message: impl fmt::Display,
    ) -> Self {
        action(text.as_slice_of_input(), span.into(), message.into())
    }

    /// What sort of error it is.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// For a syntax error, the first token that no sentence can continue with, which is empty at the end of
    /// the input. For a failed action, its alternative, unless it chose another place.
    #[must_use]
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// The line on which the span starts, counted from 1. A line ends with `\n` or `\r\n`.
    #[must_use]
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column at which the span starts, counted from 1 in characters. A tab is one character, and a
    /// leading byte-order mark is none. With the option `bytes`, each byte is one.
    #[must_use]
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The names of exactly the tokens that could have come instead: `NUM`, `"+"`, `end of input`.
    ///
    /// A guard that reads `next` is known to refuse only the text that was found, so that token's own name may
    /// be among them. There are none for a failed action or a limit.
    pub fn expected(&self) -> impl Iterator<Item = &str> {
        self.0.expected.split_terminator(NAME_END)
    }

    /// Whether the input ended too early, between tokens or inside one, so that more of it might help.
    ///
    /// That includes an unclosed token that was read as shorter ones, as `/* x` is where `/` is a token.
    ///
    /// For the error of a `prefix` function it tells whether some continuation of the input fits, even one that makes
    /// the last tokens into others. So a reader of chunks can read more if and only if this holds.
    #[must_use]
    pub fn is_incomplete(&self) -> bool {
        self.0.is_incomplete
    }

    pub(crate) fn with_incomplete(mut self, is_incomplete: bool) -> Self {
        self.0.is_incomplete = is_incomplete;
        self
    }

    /// The repair that recovery made, for a quick fix. A function that stops at the first error makes none.
    #[must_use]
    pub fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    /// With a `message`, the error says that at the place of the fix.
    pub(crate) fn set_fix(&mut self, fix: Fix, message: Option<String>) {
        if message.is_some() {
            self.0.shown = Some(Shown { span: fix.span, line: fix.line, column: fix.column });
        }
        (self.0.fix, self.0.repair) = (Some(fix), message);
    }

    /// The error as it was before recovery.
    pub(crate) fn without_fix(mut self) -> Self {
        self.0.fix = None;
        if self.0.repair.take().is_some() {
            self.0.shown = None;
        }
        self
    }

    /// The bracket, keyword, quote or start of a comment that is left open, if that is what the error is about.
    #[must_use]
    pub fn opening(&self) -> Option<Span> {
        self.0.opening.map(|(span, _)| span)
    }

    pub(crate) fn set_opening(&mut self, span: Span, line: usize) {
        if self.0.unclosed.is_none() {
            self.0.opening = Some((span, line));
        }
    }

    pub(crate) fn unclosed(&self) -> Option<Unclosed> {
        self.0.unclosed
    }

    pub(crate) fn names_its_cause(&self) -> bool {
        self.0.names_its_cause
    }

    /// The place that the message speaks of, and that `Display` and [`Error::render`] show. An editor underlines this.
    ///
    /// It is the [span](Error::span), unless the cause lies elsewhere: at a repair, or at the start of a string or a comment
    /// that is never closed.
    #[must_use]
    pub fn message_span(&self) -> Span {
        self.shown().span
    }

    fn shown(&self) -> Shown {
        self.0.shown.unwrap_or(Shown { span: self.span(), line: self.line(), column: self.column() })
    }

    /// What went wrong, without the place. An error that recovery has repaired says how, as in `missing ";"`.
    #[must_use]
    pub fn message(&self) -> &str {
        self.0.repair.as_ref().unwrap_or(&self.0.message)
    }

    /// The message above the source line, with carets under its place and dashes under any [opening](Error::opening).
    /// `text` is the input that was parsed.
    ///
    /// ```text
    /// error: expected NUM or "(", found "*"
    ///  --> 1:5
    ///   |
    /// 1 | 3 - * 4
    ///   |     ^
    /// ```
    ///
    /// A long line is cut to the part around the span, and control characters are shown as escapes. So are
    /// all bytes beyond ASCII, if `text` is no `str`.
    #[must_use]
    pub fn render<'a, Via>(&'a self, text: &'a (impl AsText<Via> + ?Sized)) -> impl fmt::Display + 'a {
        render::Rendered { error: self, text: text.as_slice_of_input() }
    }
}

/// `error` as a parser has it that knows only the token at which it is stuck.
#[must_use]
pub fn bare(error: &Error) -> Error {
    let mut error = error.clone().without_fix();
    error.0.opening = None;
    error
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        let [one, other] = [&self.0, &other.0]
            .map(|it| (it.kind, it.span, it.line, it.column, it.is_incomplete, &it.message, &it.expected));
        one == other
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = render::Printable(self.message());
        let Shown { line, column, .. } = self.shown();
        write!(formatter, "{message} at line {line}, column {column}")
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} error: {self}", self.kind())
    }
}

impl core::error::Error for Error {}
