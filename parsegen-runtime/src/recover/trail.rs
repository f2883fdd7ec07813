//! Reads on to the next error, and remembers the places where its cause may lie.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::course::Place;
use super::input::{Input, Point};
use super::layout::{Indent, Line};
use crate::token::{END, Token};

/// How many points before an error are remembered, if nothing in the layout marks them out.
const MAX_RECENT: usize = 96;

/// How many suspects are remembered.
const MAX_SUSPECTS: usize = 192;

/// What the layout suggests has gone wrong at a point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suspicion {
    /// The last of so many tokens from there on is outdented.
    MissingCloser {
        tokens: usize,
    },
    MissingOpener,
    StrayCloser,
}

/// The way from the last repair to an error. Nothing in it lies before a line break that is a token.
pub(super) struct Trail {
    pub error: Point,
    /// The points just before the error.
    pub recent: VecDeque<Point>,
    pub suspects: VecDeque<(Suspicion, Point)>,
    /// The end of each line that the lines since then are indented under, outermost first.
    heads: Vec<(Indent, Point)>,
}

/// The place after the end of the input, or else the trail of the first error after `start`.
pub(super) fn follow(input: &mut Input<'_>, start: Point) -> Result<Place, Trail> {
    input.course.resume(start.place, start.stacks, &mut input.stepper);
    let mut trail =
        Trail { error: start, recent: VecDeque::new(), suspects: VecDeque::new(), heads: Vec::new() };
    loop {
        match input.read(trail.error) {
            None => return Err(trail),
            Some((Token { kind: END, .. }, next)) => return Ok(next.place),
            Some((token, next)) if input.is_line_break(token) => {
                trail.recent.clear();
                trail.suspects.clear();
                trail.heads.clear();
                trail.error = next;
            }
            Some((_, next)) => trail.move_to(next),
        }
    }
}

impl Trail {
    fn move_to(&mut self, next: Point) {
        let point = core::mem::replace(&mut self.error, next);
        if self.recent.len() == MAX_RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back(point);
        let (Some(line), indent) = (next.layout.line, next.layout.indent) else { return };
        while let Some((head, end)) = self.heads.pop_if(|(head, _)| *head >= indent) {
            if head == indent && line == Line::EarlyCloser {
                self.suspect(Suspicion::MissingOpener, end);
            }
        }
        if indent > point.layout.indent {
            self.heads.push((point.layout.indent, point));
        }
        match line {
            Line::Outdented => {
                // The line before may end with a separator that belongs after the closer.
                if let Some(&earlier) = self.recent.iter().nth_back(1) {
                    self.suspect(Suspicion::MissingCloser { tokens: 2 }, earlier);
                }
                self.suspect(Suspicion::MissingCloser { tokens: 1 }, point);
            }
            Line::EarlyCloser => self.suspect(Suspicion::StrayCloser, point),
            Line::Plain => {}
        }
    }

    fn suspect(&mut self, suspicion: Suspicion, point: Point) {
        // One missing closer misplaces all the later ones, so the earliest suspects matter as much as the latest.
        if self.suspects.len() == MAX_SUSPECTS {
            self.suspects.remove(MAX_SUSPECTS / 2);
        }
        self.suspects.push_back((suspicion, point));
    }
}
