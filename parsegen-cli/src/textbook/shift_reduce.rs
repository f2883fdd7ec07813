//! Runs an LR table over tokens, one step at a time.

use parsegen_core::grammar::TokenId;
use parsegen_core::lr::{Action, Nonterminal, ProductionId, StateId, Symbol, Table, Terminal};
use parsegen_core::yacc;
use parsegen_runtime::__private::error::Locator;
use parsegen_runtime::Error;

use super::Plain;
use super::loops::Loops;
use crate::input::{Input, Token};

pub struct ShiftReduce<'a> {
    plain: &'a Plain<'a>,
    table: &'a Table<'a>,
    tokens: &'a [Token],
    position: usize,
    /// No frame is ever removed, so that an earlier stack is just the index of its top.
    frames: Vec<Frame>,
    top: usize,
    /// The top when the latest token had been shifted.
    top_after_shift: usize,
    loops: Loops<(StateId, Symbol)>,
}

/// The stack as it was at some step.
#[derive(Clone, Copy)]
pub struct Top(usize);

#[derive(Clone, Copy)]
struct Frame {
    symbol: Symbol,
    state: StateId,
    below: usize,
    height: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Shift(StateId),
    Reduce(ProductionId),
    Accept,
    Error,
    /// The way in which the conflicts were settled leads round in a circle.
    Loop,
}

impl<'a> ShiftReduce<'a> {
    /// The last of `tokens` is the end of the input, which can be shifted again and again.
    pub fn new(plain: &'a Plain<'a>, table: &'a Table<'a>, tokens: &'a [Token]) -> Self {
        let bottom = Frame { symbol: Nonterminal::ACCEPT.into(), state: StateId::START, below: 0, height: 0 };
        Self {
            plain,
            table,
            tokens,
            position: 0,
            frames: vec![bottom],
            top: 0,
            top_after_shift: 0,
            loops: Loops::new(),
        }
    }

    /// The index of the next token.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn top(&self) -> Top {
        Top(self.top)
    }

    pub fn state(&self, top: Top) -> StateId {
        self.frames[top.0].state
    }

    /// From `top` down, each symbol with the state that it led to. The start state is left out.
    pub fn stack(&self, top: Top) -> impl Iterator<Item = (Symbol, StateId)> {
        let frames = std::iter::successors(Some(self.frames[top.0]), |frame| Some(self.frames[frame.below]));
        frames.take_while(|frame| frame.height > 0).map(|frame| (frame.symbol, frame.state))
    }

    pub fn step(&mut self) -> Step {
        let Some(next) = self.plain.terminal(self.tokens[self.position].id) else { return Step::Error };
        let step = self.step_on(next);
        if matches!(step, Step::Shift(_)) && next != Terminal::END {
            (self.position, self.top_after_shift) = (self.position + 1, self.top);
            self.loops.forget();
        }
        step
    }

    /// After [`Step::Error`]. Each token is tried on the stack as it was before the reductions that led nowhere.
    pub fn error(mut self, input: &Input) -> Error {
        let subject = self.plain.subject;
        let candidates =
            self.plain.tokens().filter(|&(token, _)| subject.yacc.is_none() || token != yacc::ERROR);
        let expected: Vec<TokenId> =
            candidates.filter(|&(_, next)| self.would_take(next)).map(|(token, _)| token).collect();
        self.tokens[self.position].unexpected(&expected, &subject.grammar, &mut Locator::new(input.text()))
    }

    fn would_take(&mut self, next: Terminal) -> bool {
        self.frames.truncate(self.top_after_shift + 1);
        self.top = self.top_after_shift;
        self.loops.forget();
        loop {
            match self.step_on(next) {
                Step::Shift(_) if next != Terminal::END => return true,
                Step::Accept => return true,
                Step::Error | Step::Loop => return false,
                Step::Shift(_) | Step::Reduce(_) => {}
            }
        }
    }

    fn step_on(&mut self, next: Terminal) -> Step {
        let (below, symbol, state, step) = match self.table.action(self.frames[self.top].state, next) {
            Action::Shift(state) => (self.top, next.into(), state, Step::Shift(state)),
            Action::Reduce(id) => {
                let production = self.plain.bnf.production(id);
                let below = production.right.iter().fold(self.top, |frame, _| self.frames[frame].below);
                let state = self.table.goto(self.frames[below].state, production.left);
                let state = state.expect("the state that began a production has a goto on its left side");
                (below, production.left.into(), state, Step::Reduce(id))
            }
            Action::Accept => return Step::Accept,
            Action::Error => return Step::Error,
        };
        let Frame { state: exposed, height, .. } = self.frames[below];
        if self.loops.is_repeat(height, (exposed, symbol)) {
            return Step::Loop;
        }
        self.top = self.frames.len();
        self.frames.push(Frame { symbol, state, below, height: height + 1 });
        step
    }
}
