//! Takes the stepper from the start of a text to the cursor, past the errors on the way.

use alloc::vec;
use alloc::vec::Vec;

use super::Cursor;
use crate::leaves::Leaves;
use crate::lexer::Lexer;
use crate::recover::Repair;
use crate::stepper::{Stacks, Stepper, shorter};
use crate::token::{END, Kind};

/// How many tokens before the cursor are kept where recovery has dropped them, and how many may be part of one literal.
const MAX_BRIDGED: usize = 64;

pub(super) struct Reader<'a> {
    pub stepper: Stepper<'a>,
    pub leaves: &'a Leaves<'a>,
    /// In a grammar about characters, where the leaves are only one way to cut the text.
    pub lexer: Option<Lexer<'a>>,
}

impl Reader<'_> {
    /// The stacks at the cursor and the start of its token, after only as many `repairs` as it takes to get there. The
    /// others are for what is not typed yet.
    pub fn read_repaired(
        &mut self,
        mut stacks: Stacks,
        (limit, start): Cursor,
        repairs: &[Repair],
    ) -> Option<(Stacks, usize)> {
        let (mut next, mut repairs) = (0, repairs.iter());
        loop {
            let arrival = match self.lexer {
                Some(_) => self.spell(stacks, self.leaves.token(next).span.start),
                None => self.read(stacks, next, limit).map(|stacks| (stacks, start)),
            };
            if arrival.is_some() {
                return arrival;
            }
            let Repair { dropped, inserted } =
                repairs.next().filter(|repair| repair.dropped.start <= limit)?;
            if dropped.end >= limit {
                return Some((self.bridge(stacks, next, limit), start));
            }
            stacks = self.read(stacks, next, dropped.start)?;
            let insert = |stacks, &kind: &Kind| self.stepper.advance(stacks, kind, &mut |_| Some(true));
            (stacks, next) = (inserted.iter().try_fold(stacks, insert)?, dropped.end);
        }
    }

    /// Gets past an error whose repair reaches the cursor, and so was made for the text after that. It drops
    /// as few tokens as it can, with or without one that is made up.
    fn bridge(&mut self, mut stacks: Stacks, mut next: usize, limit: usize) -> Stacks {
        while let Some(after) = self.read(stacks, next, next + 1).filter(|_| next < limit) {
            (stacks, next) = (after, next + 1);
        }
        let made_up =
            self.stepper.expected(stacks, &mut |_| Some(true)).into_iter().filter(|&kind| kind != END);
        let made_up = made_up.filter_map(|kind| self.stepper.advance(stacks, kind, &mut |_| Some(true)));
        let starts = Vec::from_iter([stacks].into_iter().chain(made_up));
        let mut resumptions = next.max(limit.saturating_sub(MAX_BRIDGED))..limit;
        resumptions
            .find_map(|from| starts.iter().find_map(|&start| self.read(start, from, limit)))
            .unwrap_or(stacks)
    }

    /// Reads from the offset `from` on, in all the ways to cut the text. Gives the stacks at its end, or else at the last
    /// offset where the rest begins a literal that fits.
    fn spell(&mut self, stacks: Stacks, from: usize) -> Option<(Stacks, usize)> {
        let (stepper, lexer, text) = (&mut self.stepper, &mut self.lexer, self.leaves.text);
        let (lexer, network) = (lexer.as_mut()?, stepper.network());
        // The stacks at each offset from `from` on.
        let (mut reached, mut passed) = (vec![stacks], Vec::new());
        for start in from.. {
            let stacks = match reached.get(start - from) {
                Some(&Stacks::NONE) => continue,
                Some(&stacks) => stacks,
                None => break,
            };
            passed.push((stacks, start));
            let mut token = Some(lexer.token(start)).filter(|&(kind, _)| kind != END);
            while let Some((kind, end)) = token {
                let guards = &mut |guard| network.guard(guard, Some(text.get(start..end)));
                if let Some(after) = stepper.advance(stacks, kind, guards) {
                    reached.resize(reached.len().max(end - from + 1), Stacks::NONE);
                    reached[end - from] = stepper.union(reached[end - from], after);
                }
                token = shorter(lexer, start, end).map(|token| (token.kind, token.span.end));
            }
        }
        passed.into_iter().rev().take(MAX_BRIDGED).find(|&(stacks, start)| {
            let rest = &text.as_bytes()[start..];
            let begins = |literal: &str| {
                literal.as_bytes().get(..rest.len()).is_some_and(|it| it.eq_ignore_ascii_case(rest))
            };
            let expected = stepper.expected(stacks, &mut |guard| network.guard(guard, None));
            rest.is_empty() || expected.into_iter().filter_map(|kind| network.spelling(kind)).any(begins)
        })
    }

    fn read(&mut self, stacks: Stacks, from: usize, to: usize) -> Option<Stacks> {
        let (network, text) = (self.stepper.network(), self.leaves.text);
        (from..to).map(|index| self.leaves.token(index)).try_fold(stacks, |stacks, token| {
            let next = text.get(token.span.range());
            self.stepper.advance(stacks, token.kind, &mut |guard| network.guard(guard, Some(next)))
        })
    }
}
