//! A parser whose input is a tree's builder.

use super::{Buffered, Input, Parser};
use crate::source::Scan;
use crate::stack::StackPolicy;
use crate::text::Slice;
use crate::token::Kind;
use crate::tree::private::{Builder, FusedBuilder, Leaves, Outcome, Shapes};
use crate::{Error, Span, Tree};

impl<'input> Input<'input> for &mut Builder<'input> {
    #[inline]
    fn text(&self) -> Slice<'input> {
        Builder::text(self)
    }

    #[inline]
    fn next_span(&mut self) -> Span {
        Builder::next_span(self)
    }

    #[inline]
    fn position(&self) -> usize {
        Builder::position(self)
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        (Builder::peek(self, distance), distance + 1)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        Builder::peek_span(self, distance)
    }
}

impl<'input> Buffered<'input> for &mut Builder<'input> {
    #[inline(always)]
    fn kind(&self) -> Kind {
        Builder::kind(self)
    }

    #[inline(always)]
    fn bump(&mut self) {
        Builder::bump(self);
    }
}

impl<'input, I: Input<'input>, A> Parser<I, A> {
    /// Runs `rule` over a builder, and says how that went.
    pub fn build(mut self, stack: impl StackPolicy, rule: impl FnMut(&mut Self) -> Option<()>) -> Outcome {
        if self.succeeds(stack, rule) {
            Outcome::Done
        } else {
            self.error.map_or(Outcome::Syntax, Outcome::Limit)
        }
    }
}

impl<'input, S: Scan, A> Parser<FusedBuilder<'input, S>, A> {
    /// The tree of the text, if that is a sentence of `rule`.
    #[inline]
    pub fn draw(
        &mut self,
        shapes: Shapes,
        stack: impl StackPolicy,
        rule: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<Tree<'input>> {
        if Leaves::can_hold(self.input.text()) && self.succeeds(stack, rule) {
            self.input.finish(shapes)
        } else {
            None
        }
    }
}

/// What a rule with no value gives, where only a tree can tell.
pub fn first_error(tree: &Tree<'_>) -> Result<(), Error> {
    tree.errors().first().map_or(Ok(()), |error| Err(error.clone().without_fix()))
}
