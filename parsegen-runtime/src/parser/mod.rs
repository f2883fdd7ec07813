//! What the functions of a generated parser share while they run.
//!
//! They fail with a bare `None`, which keeps errors out of the hot path. A syntax error is worked out
//! afterwards by replaying the input; any other error waits in the [`Parser`].
//!
//! Generic methods are inlined by force only in optimized builds: elsewhere that only makes stack frames larger.

mod checks;
mod cursor;
mod fallible;
mod gather;
mod input;
mod lookahead;
mod pending;
mod prefix;
mod salvage;
mod spans;
mod stream;
mod trees;

use alloc::boxed::Box;

pub use self::cursor::Cursor;
pub use self::fallible::{Exit, ExitWith, Fallible, Settle};
pub use self::gather::Gather;
pub use self::input::{Buffered, Input, Source, fail, has};
pub use self::lookahead::Adaptive;
pub(crate) use self::lookahead::{Judge, Reader};
pub use self::pending::Pending;
pub use self::prefix::{Cut, Prefixed};
pub use self::spans::{Start, span};
pub use self::stream::Stream;
pub use self::trees::first_error;
use crate::guard_log::GuardLog;
use crate::network::{Flags, Network};
use crate::predict::{Budget, Trails};
use crate::source::Tokens;
use crate::stack::{Limit, StackPolicy};
use crate::stepper::replay;
use crate::text::Slice;
use crate::{ActionError, Error, ErrorKind, Span, Text, error};

/// One parse of the input `I`. `A` is [`Adaptive`] in a grammar that needs it.
pub struct Parser<I, A = ()> {
    /// The tokens.
    pub input: I,
    pub(crate) adaptive: A,
    pub(crate) budget: Budget,
    pub(crate) trails: Option<Box<Trails>>,
    stack_limit: Limit,
    /// The start of the last token before which empty spans were said to lie.
    anchor: usize,
    /// The operators that `#[nonassoc]` has banned, and the position of the input at which it did.
    bans: (usize, Flags),
    guards: GuardLog,
    error: Option<Error>,
}

impl<'input, I: Input<'input>, A> Parser<I, A> {
    /// At the start of `input`.
    #[inline(always)]
    pub fn new(input: I, adaptive: A) -> Self {
        let budget = Budget::for_input(input.text().len());
        Self {
            input,
            adaptive,
            budget,
            trails: None,
            stack_limit: Limit::default(),
            anchor: 0,
            bans: (0, Flags::NONE),
            guards: GuardLog::default(),
            error: None,
        }
    }

    #[inline(always)]
    fn begin(&mut self, stack_limit: Limit) {
        self.stack_limit = stack_limit;
        self.input.begin();
    }

    /// Runs a `rule` that has no value, and so builds no chain that would need spare room on the stack.
    #[inline]
    fn succeeds(&mut self, stack: impl StackPolicy, mut rule: impl FnMut(&mut Self) -> Option<()>) -> bool {
        let mut is_done = false;
        let mut parse = |limit| {
            self.begin(limit);
            is_done = rule(self).is_some();
            is_done
        };
        match stack.limit(0) {
            Some(limit) => _ = parse(limit),
            None => stack.run(0, &mut parse),
        }
        is_done
    }

    /// The text of `span`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slice<T: Text + ?Sized>(&self, span: Span) -> &'input T {
        self.input.text().part(span.range())
    }

    /// Whether there is stack left for a recursive call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn can_recurse(&mut self) -> bool {
        self.can_descend(1)
    }

    /// The same for a call that uses up one level of `depth`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn can_descend(&mut self, depth: u32) -> bool {
        depth > 0 && !self.stack_limit.is_reached() || self.can_descend_after_all(depth)
    }

    #[cold]
    #[inline(never)]
    fn can_descend_after_all(&mut self, depth: u32) -> bool {
        self.stack_limit.settle();
        let has_room = depth > 0 && !self.stack_limit.is_reached();
        if !has_room {
            self.stop(error::too_deep);
        }
        has_room
    }

    /// The value of a fallible action that covers `span`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle<T>(&mut self, span: Span, result: Result<T, ActionError>) -> Option<T> {
        result.map_err(|error| self.fail(span, error)).ok()
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, span: Span, error: ActionError) {
        self.error = Some(error::action(self.input.text(), span, error));
    }

    /// Notes that a limit was reached at the next token.
    #[cold]
    #[inline(never)]
    fn stop(&mut self, error: fn(Slice<'_>, Span) -> Error) {
        self.error = Some(error(self.input.text(), self.input.next_span()));
    }
}

impl<'input, I: Source<'input>, A> Parser<I, A> {
    /// Parses the whole input by `rule`, which is the network's entry with this index.
    #[inline]
    pub fn run<T>(
        &mut self,
        network: &Network<'_>,
        entry: usize,
        stack: impl StackPolicy,
        rule: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, Error> {
        match stack.limit(self.input.length()) {
            Some(limit) => self.run_above(limit, network, entry, rule),
            None => self.run_elsewhere(network, entry, stack, rule),
        }
    }

    #[inline(never)]
    fn run_elsewhere<T>(
        &mut self,
        network: &Network<'_>,
        entry: usize,
        stack: impl StackPolicy,
        mut rule: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, Error> {
        let (length, mut result) = (self.input.length(), None);
        stack.run(length, &mut |limit| {
            result.insert(self.run_above(limit, network, entry, &mut rule)).is_ok()
        });
        let Some(result) = result else { unreachable!("the parse has run") };
        result
    }

    #[inline]
    fn run_above<T>(
        &mut self,
        limit: Limit,
        network: &Network<'_>,
        entry: usize,
        mut rule: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, Error> {
        self.begin(limit);
        match rule(self) {
            Some(value) if self.input.is_at_end() => Ok(value),
            _ => Err(self.explain(network, entry)),
        }
    }

    /// `error`, but if it is one of syntax, as these `tokens` have it. The parser's own are the same only in a sentence.
    #[cold]
    pub fn explain_by(
        &self,
        mut tokens: impl Tokens<'input>,
        network: &Network<'_>,
        entry: usize,
        error: Error,
    ) -> Error {
        let is_of_syntax = matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Lexical);
        if is_of_syntax { replay(*network, entry, &mut tokens, I::position_of, &self.guards) } else { error }
    }

    #[cold]
    #[inline(never)]
    fn explain(&mut self, network: &Network<'_>, entry: usize) -> Error {
        let replay =
            |tokens: &mut dyn Tokens<'input>| replay(*network, entry, tokens, I::position_of, &self.guards);
        self.error.take().unwrap_or_else(|| self.input.again(replay))
    }
}
