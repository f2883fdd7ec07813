//! Proposes the repairs that start at one point. Each lets at least one token through.

use alloc::vec;
use alloc::vec::Vec;

use super::completion;
use super::costs::{self, Cost, FURTHER_CLOSER, Gap, MISSPELLING, Sort, TRAILING_COMMA};
use super::course::Place;
use super::input::{Input, Point, made_up};
use crate::token::{END, Kind, Token};

/// How many tokens before its error an edit of any sort may be.
pub(super) const MAX_BACKUP: usize = 16;

/// How many tokens of a [`Way`] a separator may come after.
const MAX_BEFORE_SEPARATOR: usize = 8;

/// A repair: it drops the tokens between two points, and puts made-up ones there.
pub(super) struct Candidate {
    pub from: Point,
    pub inserted: Vec<Kind>,
    pub resumes: Point,
    pub cost: Cost,
}

/// The tokens from a point on that a repair drops.
#[derive(Clone, Copy)]
pub(super) struct Dropped {
    pub from: Point,
    pub to: Place,
    /// There is none if there are no such tokens.
    cost: Option<Cost>,
    /// Before the token after them.
    gap: Gap,
}

impl Dropped {
    pub fn nothing(input: &mut Input<'_>, from: Point) -> Self {
        let (next, _) = input.token(from);
        let gap = match input.course.end(from.place) < next.span.start {
            _ if input.starts_line(next) => Gap::Line,
            true => Gap::Space,
            false => Gap::None,
        };
        Self { from, to: from.place, cost: None, gap }
    }

    /// These and `token`, which ends at `to`.
    pub fn and(self, input: &Input<'_>, token: Token, to: Place) -> Self {
        let cost = self.cost.unwrap_or(0).saturating_add(input.sort(token.kind).cost_to_drop());
        Self { to, cost: Some(cost), gap: Gap::Space, ..self }
    }

    /// The first token from `from` on, unless that must stay.
    pub fn one(input: &mut Input<'_>, from: Point) -> Option<Self> {
        let (token, to) = input.token(from);
        let may_go = token.kind != END && !input.is_line_break(token);
        may_go.then(|| Self { from, to, cost: None, gap: Gap::Space }.and(input, token, to))
    }

    /// The repair that puts the `inserted` tokens in their place. Those lead to `reached`.
    pub fn replaced_by(self, input: &mut Input<'_>, inserted: &[Kind], reached: Point) -> Option<Candidate> {
        let resumes = Point { place: input.course.mend(self.from.place, self.to, inserted)?, ..reached };
        input.read(resumes)?;
        let mut made_up: Cost = 0;
        for (index, sort) in inserted.iter().map(|&kind| input.sort(kind)).enumerate() {
            let is_further = index > 0 && matches!(sort, Sort::Closer | Sort::Terminator);
            made_up += if is_further { FURTHER_CLOSER } else { sort.cost_to_insert(self.gap) };
        }
        let before = input.text.as_bytes().get(..input.course.end(self.from.place));
        if inserted.first().is_some_and(|&first| input.sort(first) == Sort::Closer)
            && before.is_some_and(|before| before.ends_with(b","))
            && input.layouts.construct(self.from.layout).body == 0
        {
            made_up += TRAILING_COMMA;
        }
        let cost = self.cost.map_or(made_up, |dropped| costs::replacement(dropped, made_up));
        Some(Candidate { from: self.from, inserted: inserted.to_vec(), resumes, cost })
    }

    pub fn replaced_by_one(self, input: &mut Input<'_>, kind: Kind) -> Option<Candidate> {
        let reached = input.insert(self.from, kind)?;
        let mut candidate = self.replaced_by(input, &[kind], reached)?;
        if input.sort(kind) == Sort::Delimiter && input.name_would_do(self.from, reached) {
            candidate.cost +=
                Sort::Keyword.cost_to_insert(self.gap) - Sort::Delimiter.cost_to_insert(self.gap);
        }
        Some(candidate)
    }

    pub fn removed(self, input: &mut Input<'_>) -> Option<Candidate> {
        self.replaced_by(input, &[], self.from)
    }
}

/// Adds each way to insert one of `kinds` before the token at `point`, to drop that, or to replace it.
pub(super) fn of_one_token(input: &mut Input<'_>, point: Point, kinds: &[Kind], found: &mut Vec<Candidate>) {
    let nothing = Dropped::nothing(input, point);
    found.extend(kinds.iter().filter_map(|&kind| nothing.replaced_by_one(input, kind)));
    let Some(one) = Dropped::one(input, point) else { return };
    found.extend(one.removed(input));
    let (token, _) = input.token(point);
    let others = kinds.iter().filter(|&&kind| kind != token.kind);
    found.extend(others.filter_map(|&kind| one.replaced_by_one(input, kind)));
    if input.sort(token.kind) == Sort::Name {
        let word = input.text.get(token.span.range()).as_bytes();
        for kind in 0..input.stepper.network().tokens() {
            if input.traits[usize::from(kind)]
                .spelling
                .is_some_and(|it| costs::is_misspelling(word, it.as_bytes()))
            {
                found
                    .extend(one.replaced_by_one(input, kind).map(|it| Candidate { cost: MISSPELLING, ..it }));
            }
        }
    }
}

/// The tokens of a sort that fit at `point`.
pub(super) fn fitting(input: &mut Input<'_>, point: Point, is_wanted: fn(Sort) -> bool) -> Vec<Kind> {
    let kinds = END + 1..input.stepper.network().tokens();
    kinds
        .filter(|&kind| {
            is_wanted(input.sort(kind)) && made_up(&mut input.stepper, point.stacks, kind).is_some()
        })
        .collect()
}

/// The beginning of the shortest way to finish the input from a point.
pub(super) struct Way {
    pub tokens: Vec<Kind>,
    /// Before each of the tokens, and after the last.
    pub points: Vec<Point>,
}

impl Way {
    pub fn new(input: &mut Input<'_>, from: Point, length: usize) -> Self {
        let mut way = Self { tokens: Vec::new(), points: vec![from] };
        way.extend(input, length);
        way
    }

    pub fn extend(&mut self, input: &mut Input<'_>, length: usize) {
        while self.tokens.len() < length {
            let before = self.tokens.len();
            for kind in completion::next_tokens(input, self.points[before].stacks) {
                let Some(next) = input.insert(self.points[self.tokens.len()], kind) else { return };
                self.tokens.push(kind);
                self.points.push(next);
            }
            if self.tokens.len() == before {
                return;
            }
        }
    }

    /// The repair that puts so many `steps` of it in the place of some tokens.
    pub fn candidate(&self, input: &mut Input<'_>, dropped: Dropped, steps: usize) -> Option<Candidate> {
        dropped.replaced_by(input, &self.tokens[..steps], self.points[steps])
    }

    /// The separators that may follow each number of steps. They are never on the shortest way, which ends every list.
    pub fn separators(&self, input: &mut Input<'_>) -> Vec<(usize, Kind)> {
        let mut separators = Vec::new();
        for (steps, &point) in self.points.iter().enumerate().take(MAX_BEFORE_SEPARATOR + 1) {
            let kinds = fitting(input, point, |sort| matches!(sort, Sort::Terminator | Sort::Comma));
            let is_off_the_way = |kind: &Kind| self.tokens.get(steps) != Some(kind);
            separators.extend(kinds.into_iter().filter(is_off_the_way).map(|kind| (steps, kind)));
        }
        separators
    }

    /// The same as [`Self::candidate`], with one of the [`Self::separators`].
    pub fn separated(
        &self,
        input: &mut Input<'_>,
        dropped: Dropped,
        (steps, kind): (usize, Kind),
    ) -> Option<Candidate> {
        let reached = input.insert(self.points[steps], kind)?;
        dropped.replaced_by(input, &[&self.tokens[..steps], &[kind]].concat(), reached)
    }
}
