//! Cuts a text into the literals of a grammar without a lexer, where one literal begins another.
//!
//! It is a depth-first search that tries the longer literal first. No stack is tried twice at one offset, so the time is in
//! proportion to the text wherever the stepper's is.

use alloc::vec::Vec;

use super::next::AT_END;
use super::replay::{BASE_WORK, WORK_PER_TOKEN};
use super::{Stacks, Stepper};
use crate::Span;
use crate::lexer::Lexer;
use crate::token::{END, INVALID, Kind, Token};

/// What the literals are to spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// All of the text.
    Whole,
    /// Its longest beginning that is a sentence.
    Prefix,
}

/// The literals that reach the goal, or else those that get furthest.
#[derive(Default)]
pub(crate) struct Spelling {
    /// The kind and the end of each.
    pub tokens: Vec<(Kind, usize)>,
    pub is_sentence: bool,
    /// The stacks from which there was no way on, for each offset from the start of the search.
    pub dead_ends: Vec<Stacks>,
}

/// An offset on the way, the stacks that have not been tried there before, and the token that they try.
#[derive(Clone, Copy)]
struct Step {
    stacks: Stacks,
    kind: Kind,
    start: usize,
    end: usize,
}

impl Stepper<'_> {
    /// The way on from `stacks` at the offset `from`. It is incomplete if the stepper is exhausted afterwards.
    pub(crate) fn spell(
        &mut self,
        lexer: &mut Lexer<'_>,
        (stacks, from): (Stacks, usize),
        goal: Goal,
    ) -> Spelling {
        let (network, text) = (self.network, lexer.text());
        let (mut found, mut way) = (Spelling::default(), Vec::<Step>::new());
        // How far the best way gets, and how many steps the present one has in common with it.
        let (mut reach, mut shared) = (from, 0);
        let (limit, mut arrival) = (self.work_limit, Some((stacks, from)));
        while !self.is_exhausted() {
            if let Some((stacks, start)) = arrival {
                let (kind, end) = lexer.token(start);
                let guards = &mut |guard| match guard {
                    AT_END => Some(kind == END),
                    _ => network.guard(guard, Some(text.get(start..end))),
                };
                let may_end = kind == END || goal == Goal::Prefix;
                let is_sentence = may_end && self.advance(stacks, END, guards).is_some();
                if (is_sentence, start) > (found.is_sentence, reach) {
                    found.tokens.truncate(shared);
                    found.tokens.extend(way[shared..].iter().map(|step| (step.kind, step.end)));
                    (found.is_sentence, reach, shared) = (is_sentence, start, way.len());
                }
                if is_sentence && kind == END {
                    break;
                }
                self.work_limit =
                    self.work_limit.max(limit.saturating_add(WORK_PER_TOKEN * (start - from) as u64));
                way.push(Step { stacks, kind, start, end });
            } else {
                let Some(step) = way.last_mut() else { break };
                if let Some(token) = shorter(lexer, step.start, step.end) {
                    (step.kind, step.end) = (token.kind, token.span.end);
                    shared = shared.min(way.len() - 1);
                } else {
                    let (index, stacks) = (step.start - from, step.stacks);
                    found.dead_ends.resize(found.dead_ends.len().max(index + 1), Stacks::NONE);
                    found.dead_ends[index] = self.union(found.dead_ends[index], stacks);
                    way.pop();
                    continue;
                }
            }
            let Step { stacks, kind, start, end } = way[way.len() - 1];
            let guards = &mut |guard| network.guard(guard, Some(text.get(start..end)));
            let after = if kind == END { None } else { self.advance(stacks, kind, guards) };
            let untried = after.map(|after| match found.dead_ends.get(end - from) {
                Some(&tried) => self.difference(after, tried),
                None => after,
            });
            arrival = untried.filter(|&stacks| stacks != Stacks::NONE).map(|stacks| (stacks, end));
        }
        found
    }

    /// Prepares a stepper that is to spell a text from its start.
    pub(crate) fn start_spelling(&mut self, entry: usize) -> Stacks {
        (self.work_limit, self.doubts_end) = (BASE_WORK, true);
        self.start(entry)
    }
}

/// The longest token at `start` that ends before `end`.
pub(crate) fn shorter(lexer: &Lexer<'_>, start: usize, end: usize) -> Option<Token> {
    let text = lexer.text();
    let limit = (start + 1..end).rfind(|&offset| text.is_char_boundary(offset))?;
    let (kind, length) = Lexer::new(lexer.table(), text.get(start..limit)).token(0);
    (kind != INVALID).then_some(Token { kind, span: Span { start, end: start + length } })
}
