//! Lowers a repetition with a count.
//!
//! A small one is written out, so that every later pass sees it exactly: `x{2,4}` is `x x (x x?)?`. A large one is a
//! loop with a counter, whose only choice by lookahead lies between the bounds:
//!
//! ```text
//! x{3,1000}     becomes     start  ::= Open round;
//!                           round  ::= x (Again(3) round | Enough(3) beyond);
//!                           beyond ::= Again(1000) Relax (round | Close) | Enough(1000) Close;
//! ```

use model::grammar::{Item, Preference, Repeat, Symbol, Times};
use model::lists::CollectVec;
use model::machine::{Check, Constructor, Count, StateId, Step, Term, Type, TypeKey};

use super::{Cursor, Lowering, Want};

/// The most tokens and calls in all the copies of one item.
const MAX_COPIED: usize = 5000;

/// What every round of one repetition does.
#[derive(Clone, Copy)]
struct Round<'a> {
    repeat: &'a Repeat,
    want: Want,
    /// The register of the first list.
    lists: usize,
    registers: usize,
}

impl Lowering<'_, '_> {
    pub(super) fn counted(&mut self, at: &mut Cursor, repeat: &Repeat, want: Want) -> Vec<TypeKey> {
        let lists = at.stack.len();
        let round = Round { repeat, want, lists, registers: lists + self.count(&repeat.item, want) };
        let size = self.size(&repeat.item);
        let mut stretches = self.stretches(repeat, size);
        if stretches.len() > 1 && size.saturating_mul(stretches.len()) > MAX_COPIED {
            self.drafts.overgrown.get_or_insert(self.site.1);
        }
        if self.drafts.overgrown.is_some() {
            stretches.truncate(1);
        }
        let [first, after] = [(); 2].map(|()| self.new_cursor(round.registers));
        let (mut here, mut types) = (first.clone(), Vec::new());
        for times in stretches {
            if times.min == 0 {
                let going_on = self.go_on(&here, repeat.preference, &[&repeat.item]);
                self.stop(std::mem::replace(&mut here, going_on), repeat.preference, after.state);
            }
            let next = self.new_cursor(round.registers);
            types = self.stretch(here, round, times, next.state);
            here = next;
        }
        self.jump(here, after.state);
        let mut before = std::mem::replace(at, after);
        before.stack.extend(types.iter().map(|&key| Term::Build(Constructor::EmptyList(key), Vec::new())));
        self.jump(before, first.state);
        types.into_iter().map(|key| self.key(Type::List(key))).collect_vec()
    }

    /// The rounds that each copy of the item parses. Leaving out a stretch leaves out all after it.
    fn stretches(&self, repeat: &Repeat, size: usize) -> Vec<Times> {
        let Times { min, max } = repeat.times;
        let rounds = max.unwrap_or(min);
        // A counter would count empty rounds one by one, so they are always written out.
        if size.saturating_mul(rounds as usize) <= self.unrolled
            || self.drafts.first.is_nullable(&repeat.item) && repeat.times.allows_empty_rounds()
        {
            let single = |round| Times { min: (round <= min).into(), max: max.map(|_| 1) };
            let once =
                |round| if round < rounds { Times { max: Some(1), ..single(round) } } else { single(round) };
            return (1..=rounds).map(once).collect_vec();
        }
        // Levels and left recursion ask what can follow a mention, so it must show whether its round can be the last.
        let recurs =
            |part: &&Item| part.rule().is_some_and(|rule| self.groups[rule] == self.groups[self.draft.rule]);
        if min > 1 && self.grammar.parts(&repeat.item).iter().any(recurs) {
            let early = min - 1;
            return vec![
                Times { min: early, max: Some(early) },
                Times { min: 1, max: max.map(|max| max - early) },
            ];
        }
        vec![repeat.times]
    }

    /// How many tokens and calls `item` is lowered to.
    fn size(&self, item: &Item) -> usize {
        match &item.symbol {
            Symbol::Tokens { .. } | Symbol::Rule { .. } | Symbol::End => 1,
            Symbol::Group(inner) => {
                let items = inner.iter().flat_map(|&it| &self.grammar.alternatives[it].items);
                items.map(|item| self.size(item)).fold(0, usize::saturating_add).max(1)
            }
            Symbol::Optional(inner, _) => self.size(inner),
            Symbol::Repeat(repeat) => {
                let size = repeat.parts().map(|part| self.size(part)).fold(0, usize::saturating_add);
                size.saturating_mul(if repeat.times.is_counted() {
                    self.stretches(repeat, size).len()
                } else {
                    1
                })
            }
        }
    }

    /// Parses one round or more, as `times` allows, and goes to `next`.
    fn stretch(&mut self, mut at: Cursor, round: Round, times: Times, next: StateId) -> Vec<TypeKey> {
        let Round { repeat: repeat @ Repeat { item, preference, .. }, want, lists, registers } = round;
        if times.max == Some(1) {
            return self.round(at, repeat, want, lists, next);
        }
        let [start, mut end, mut exit] = [(); 3].map(|()| self.new_cursor(registers));
        if times.is_counted() {
            self.count_step(&mut at, Count::Open);
        }
        self.jump(at, start.state);
        let types = self.round(start.clone(), repeat, want, lists, end.state);
        if times.min > 1 {
            let too_few = self.count_fork(&mut end, times.min);
            self.jump(too_few, start.state);
        }
        let may_go_on = match times.max {
            None => Some(end),
            Some(max) => {
                let below = (max > times.min).then(|| self.count_fork(&mut end, max));
                self.jump(end, exit.state);
                below
            }
        };
        if let Some(mut fork) = may_go_on {
            // A greedy repetition may end before its own token only at its bound.
            if times.max.is_some() && *preference != Preference::Greedy {
                self.count_step(&mut fork, Count::Relax);
            }
            let going_on = self.go_on(&fork, *preference, &[item]);
            self.jump(going_on, start.state);
            self.stop(fork, *preference, exit.state);
        }
        if times.is_counted() {
            self.count_step(&mut exit, Count::Close);
        }
        self.jump(exit, next);
        types
    }

    /// Moves `at` to where `bound` is reached, and gives the way on where it is not.
    fn count_fork(&mut self, at: &mut Cursor, bound: u32) -> Cursor {
        let mut below = at.clone();
        self.count_step(&mut below, Count::Again(bound));
        self.count_step(at, Count::Enough(bound));
        below
    }

    fn count_step(&mut self, at: &mut Cursor, count: Count) {
        self.step(at, Step::Check(Check::Count(count)));
    }
}
