//! The steps of a parser that consume nothing and may fail: guards, and the bans of `#[nonassoc]`.

use super::{Input, Parser};
use crate::guard_log::{Event, Logged};
use crate::network::Flags;
use crate::text::Slice;
use crate::token::END;

/// The text that a guard sees of a token that was peeked at. One that recovery made up has none, and passes.
pub(super) fn text_at<'input>(input: &mut impl Input<'input>, distance: usize) -> Option<Slice<'input>> {
    let (span, text) = (input.peek_span(distance)?, input.text());
    // An empty token may stand at the end of a prefix, and so before what is beyond it.
    let is_cut = span.start >= text.len() && !input.beyond().is_empty() && input.peek(distance).0 == END;
    Some(if is_cut { input.beyond() } else { text.get(span.range()) })
}

impl<'input, I: Input<'input>, A> Parser<I, A> {
    /// Runs a guard on the text of the next token.
    #[inline]
    pub fn guard(&mut self, holds: impl FnOnce(Slice<'input>) -> bool) -> bool {
        text_at(&mut self.input, 0).is_none_or(holds)
    }

    /// The same for a guard that reads `state`. Lookahead and the replay cannot run it, so its outcome is logged.
    #[inline]
    pub fn logged_guard(
        &mut self,
        guard: u32,
        reads_next: bool,
        holds: impl FnOnce(Slice<'input>) -> bool,
    ) -> bool {
        let held = self.guard(holds);
        self.guards
            .push(Logged { at: self.input.position(), event: Event::Guard { guard, held, reads_next } });
        held
    }

    /// Keeps some operators out up to the next token.
    #[inline]
    pub fn ban(&mut self, bans: u32) {
        self.bans = (self.input.position(), self.flags() | Flags(bans));
    }

    /// Whether one of `bans` is in force.
    #[inline]
    pub fn is_banned(&self, bans: u32) -> bool {
        self.flags().has_any(Flags(bans))
    }

    #[inline]
    pub(super) fn flags(&self) -> Flags {
        if self.bans.0 == self.input.position() { self.bans.1 } else { Flags::NONE }
    }
}
