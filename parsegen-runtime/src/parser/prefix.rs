//! What a parser does differently when its input is only the beginning of a text.

use alloc::boxed::Box;

use super::{Parser, Source};
use crate::guard_log::{Event, Logged};
use crate::network::{Network, State};
use crate::stack::StackPolicy;
use crate::stepper::{Prefix, Remeasure, judged};
use crate::text::Slice;
use crate::token::{END, Token};
use crate::{Error, error};

/// Where an input ends before its text does.
pub struct Cut<'input> {
    whole: Slice<'input>,
    prefix: Prefix,
    /// Made at the first guard that reads `state`.
    remeasure: Option<Box<Remeasure<'input>>>,
}

impl<'input> Cut<'input> {
    pub(super) fn new(whole: Slice<'input>, prefix: Prefix) -> Self {
        Self { whole, prefix, remeasure: None }
    }

    /// The text of the first token of the rest.
    pub(super) fn beyond(&self) -> Slice<'input> {
        self.whole.get(self.prefix.next.span.range())
    }
}

/// An input that can stop after a prefix.
pub trait Prefixed<'input>: Source<'input> {
    /// Its cut, if it has one.
    fn cut(&mut self) -> &mut Option<Cut<'input>>;

    /// Drops the tokens after `prefix`, none of which has been consumed.
    fn end_after(&mut self, prefix: Prefix);
}

impl<'input, I: Prefixed<'input>, A> Parser<I, A> {
    /// Lets the guards of the decision `state`, one of the `visited`, shorten the prefix before that decision is made.
    ///
    /// `numbers` are its guards that read `state`, and `guards` runs one of them before a token with the given text.
    #[inline]
    pub fn fit_prefix(
        &mut self,
        network: &Network<'input>,
        (state, visited): (State, &'input [State]),
        numbers: &[u32],
        mut guards: impl FnMut(u32, Slice<'input>) -> bool,
    ) -> bool {
        self.guards.push(Logged { at: self.input.position(), event: Event::Visit(state) });
        self.input.cut().is_none()
            || self.input.is_at_end()
            || self.shorten(network, (state, visited), numbers, &mut guards)
    }

    #[inline(never)]
    fn shorten(
        &mut self,
        network: &Network<'input>,
        (state, visited): (State, &'input [State]),
        numbers: &[u32],
        guards: &mut dyn FnMut(u32, Slice<'input>) -> bool,
    ) -> bool {
        let (span, position) = (self.input.next_span(), self.input.position());
        let next = self.input.text().get(span.range());
        let outcomes = numbers.iter().map(|&guard| (guard, guards(guard, next))).collect();
        let Some(mut cut) = self.input.cut().take() else { return true };
        let remeasure = cut.remeasure.get_or_insert_with(|| {
            Box::new(
                self.input
                    .again(|tokens| Remeasure::new(*network, cut.prefix, visited, tokens, I::position_of)),
            )
        });
        let mut distance = 0;
        let ahead = &mut core::iter::from_fn(|| {
            let (kind, after) = self.input.peek(distance);
            Some(Token { kind, span: self.input.peek_span(core::mem::replace(&mut distance, after))? })
        });
        match remeasure.shorten((position, state), outcomes, ahead, &mut self.budget) {
            Ok(None) => {}
            Ok(Some(prefix)) => {
                cut.prefix = prefix;
                self.input.end_after(prefix);
                self.trails = None;
            }
            Err(_) => self.stop(error::too_much_lookahead),
        }
        *self.input.cut() = Some(cut);
        self.error.is_none()
    }

    /// The end of the longest beginning that is a sentence of `rule`, which runs no code and never looks past the next token.
    /// That is where the rule returns. If it fails instead, the stepper must `measure` the text.
    ///
    /// # Errors
    ///
    /// If there is no such beginning, or it passes a limit.
    #[inline]
    pub fn find_prefix(
        &mut self,
        stack: impl StackPolicy,
        rule: impl FnMut(&mut Self) -> Option<()>,
        measure: impl FnOnce() -> Result<Prefix, Error>,
    ) -> Result<usize, Error> {
        if self.succeeds(stack, rule) {
            return Ok(self.input.end());
        }
        let end = measure()?.end;
        self.error.take().filter(|error| error.span().start < end).map_or(Ok(end), Err)
    }

    /// Whether an `EOF` at the end of the input stands at the end of the text too.
    #[inline]
    pub fn is_true_end(&mut self) -> bool {
        let cut = self.input.cut().as_ref().filter(|cut| cut.prefix.next.kind != END);
        cut.inspect(|cut| self.error = Some(error::preferred_eof(cut.whole, cut.prefix.next.span))).is_none()
    }

    /// The `error` that the parse of a prefix has given, which now knows whether more input could help.
    #[cold]
    pub fn judged(&mut self, network: &Network<'_>, entry: usize, error: Error) -> Error {
        self.input.again(|tokens| judged(error, (*network, entry), tokens, I::position_of, &self.guards))
    }

    /// The text after the input.
    pub fn rest(&mut self) -> Slice<'input> {
        self.input
            .cut()
            .as_ref()
            .map(|cut| cut.whole.get(cut.prefix.end..cut.whole.len()))
            .unwrap_or_default()
    }
}
