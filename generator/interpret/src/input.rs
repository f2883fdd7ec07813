//! The two inputs that a plan runs on, under one interface that also counts lookahead.

use model::machine::Marker;
use parsegen_runtime::__private::predict::{Network, Prefix};
use parsegen_runtime::__private::tree::Builder;
use parsegen_runtime::__private::{
    Buffered, Cut, Input, Kind, Parser, Prefixed, Slice, Source, Stream, Token, Tokens,
};
use parsegen_runtime::Span;

use super::value::Value;

/// A decision in which guards that read `state` take part.
pub struct Decision<'a, 'input> {
    pub network: Network<'input>,
    /// Its own, and those of all such decisions.
    pub states: (u32, &'input [u32]),
    pub guards: &'a [u32],
    pub holds: &'a dyn Fn(u32, Slice<'input>) -> bool,
}

/// The operations that differ between a plan for values and one for a tree.
pub trait Positions<'input>: Buffered<'input> {
    fn start_value(&mut self) -> Value;

    fn end_value(&self) -> Value {
        Value::Moved
    }

    fn close_node(&mut self, _: Marker, _start: Value) {}

    fn mark_end_of_input(&mut self) {}

    /// [`Parser::fit_prefix`], where the input can be a prefix.
    fn fit_prefix<A>(_: &mut Parser<Watched<Self>, A>, _: Decision<'_, 'input>) -> bool
    where
        Self: Sized,
    {
        true
    }
}

impl<'input, T: Tokens<'input>> Positions<'input> for Stream<'input, T> {
    fn start_value(&mut self) -> Value {
        Value::Offset(self.start())
    }

    fn end_value(&self) -> Value {
        Value::Offset(self.end())
    }

    fn fit_prefix<A>(parser: &mut Parser<Watched<Self>, A>, decision: Decision<'_, 'input>) -> bool {
        let Decision { network, states, guards, holds } = decision;
        parser.fit_prefix(&network, states, guards, holds)
    }
}

impl<'input> Positions<'input> for &mut Builder<'input> {
    fn start_value(&mut self) -> Value {
        Value::Mark(self.mark())
    }

    fn close_node(&mut self, marker: Marker, start: Value) {
        match (marker, start) {
            (Marker::Node(alternative), Value::Mark(start)) => self.close(alternative.0, start),
            (Marker::LateNode(alternative), Value::Mark(start)) => self.close_late(alternative.0, start),
            _ => {}
        }
    }

    fn mark_end_of_input(&mut self) {
        self.end_of_input();
    }
}

pub struct Watched<I> {
    pub inner: I,
    /// How many tokens the latest lookahead has read.
    pub lookahead: usize,
}

impl<'input, I: Input<'input>> Input<'input> for Watched<I> {
    fn text(&self) -> Slice<'input> {
        self.inner.text()
    }

    fn next_span(&mut self) -> Span {
        self.inner.next_span()
    }

    fn beyond(&self) -> Slice<'input> {
        self.inner.beyond()
    }

    fn position(&self) -> usize {
        self.inner.position()
    }

    fn peek(&mut self, distance: usize) -> (Kind, usize) {
        self.lookahead = if distance == 0 { 1 } else { self.lookahead + 1 };
        self.inner.peek(distance)
    }

    fn peek_span(&mut self, distance: usize) -> Option<Span> {
        self.inner.peek_span(distance)
    }
}

impl<'input, I: Source<'input>> Source<'input> for Watched<I> {
    fn start(&self) -> usize {
        self.inner.start()
    }

    fn end(&self) -> usize {
        self.inner.end()
    }

    fn is_at_end(&self) -> bool {
        self.inner.is_at_end()
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        self.inner.again(read)
    }

    fn position_of(index: usize, token: Token) -> usize {
        I::position_of(index, token)
    }
}

impl<'input, I: Prefixed<'input>> Prefixed<'input> for Watched<I> {
    fn cut(&mut self) -> &mut Option<Cut<'input>> {
        self.inner.cut()
    }

    fn end_after(&mut self, prefix: Prefix) {
        self.inner.end_after(prefix);
    }
}
