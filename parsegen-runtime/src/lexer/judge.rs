//! Matches the tokens of a table that has conditions or counters.
//!
//! The automaton does the most: its tests ask about the characters on either side, and it is right about large counts
//! until it reaches its horizon. [`threads`](super::threads) do the rest.

use alloc::boxed::Box;
use alloc::vec;

use super::automaton::{AnyMemory, Field, Match, Tests};
use super::format::{
    BYTES_BEHIND, CHARACTER_AHEAD, CHARACTER_BEHIND, END_CLASS, NO_TEST, PREDICATE, TESTS_AHEAD,
    TESTS_BEHIND, TESTS_CONDITION, TEXT_AHEAD,
};
use super::growth::Cause;
use super::recursive::{self, Conditions};
use super::threads::{Goal, Memory};
use super::{Lexer, Table};

/// The most bytes of one character.
const MAX_WIDTH: usize = 4;

/// Whether a hook's predicate holds at an offset.
pub(crate) type Predicates<'a> = &'a mut dyn FnMut(u32, usize) -> bool;

/// Answers the questions of one match.
pub(super) struct Judge<'a> {
    pub table: &'a Table<'a>,
    /// The whole input.
    pub text: &'a [u8],
    /// Nothing lies before this offset, not even a byte-order mark that is skipped.
    first: usize,
    /// Where the token starts.
    pub start: usize,
    horizon: Option<usize>,
    memory: Option<AnyMemory>,
    /// Whether a condition has looked at the end of the input, so that more input might change it.
    pub has_seen_end: bool,
    pub is_exhausted: bool,
    pub steps: usize,
    /// Without them every predicate holds.
    predicates: Option<Predicates<'a>>,
    has_asked_hook: bool,
}

impl<'input> Lexer<'input> {
    /// The longest match at `at` among the rules of `field`, unless a search has used up its budget.
    pub(super) fn judged_match(&mut self, at: usize, field: &mut impl Field) -> Option<Match> {
        self.judged_match_with(at, field, None)
    }

    /// For a match that starts at `start`.
    #[inline]
    pub(super) fn judge<'a>(
        &self,
        start: usize,
        memory: Option<AnyMemory>,
        predicates: Option<Predicates<'a>>,
    ) -> Judge<'a>
    where
        'input: 'a,
    {
        Judge {
            table: self.table,
            text: self.whole.as_bytes(),
            first: self.start(),
            start,
            horizon: None,
            memory,
            has_seen_end: false,
            is_exhausted: false,
            steps: 0,
            predicates,
            has_asked_hook: false,
        }
    }

    #[inline]
    pub(super) fn judged_match_with(
        &mut self,
        at: usize,
        field: &mut impl Field,
        predicates: Option<Predicates<'_>>,
    ) -> Option<Match> {
        let memory = self.failures.take_memory();
        let mut judge = self.judge(at, memory, predicates.map(|it| it as Predicates<'_>));
        let found = self.match_with(&mut judge, at, field);
        if judge.has_seen_end {
            self.state.unfinished.get_or_insert(at);
            self.note_open(at, at, Cause::Condition);
        }
        if judge.is_exhausted {
            // What it has remembered since then is wrong.
            *judge.memory() = Memory::new(0);
        }
        if let Some(memory) = judge.memory {
            self.failures.keep_memory(memory);
        }
        self.bytes_read += judge.steps;
        found.filter(|_| !judge.is_exhausted)
    }

    fn match_with(&mut self, judge: &mut Judge, at: usize, field: &mut impl Field) -> Option<Match> {
        let (table, mode) = (self.table, self.state.mode);
        let recursive = self.search(at, field, judge)?;
        if table.counted_rules.len() == 0 {
            return Some(field.finish(self, self.first_state(), at, &[recursive], judge));
        }
        let ([uncounted_start, horizon], class) = (table.horizons.get(mode), judge.class_ahead(at));
        let counted = (0..table.counted_rules.len()).map(|index| table.counted_rules.get(index));
        let counted = counted.filter(|&[own, _, node, _]| own == mode && table.admits(node, class));
        if !counted.clone().any(|[_, rule, ..]| field.has(table, rule)) {
            return Some(field.finish(self, uncounted_start as u16, at, &[recursive], judge));
        }
        judge.horizon = Some(at + horizon);
        let near = field.finish(self, self.first_state(), at, &[recursive], judge);
        if Some(near.reach) < judge.horizon.take() {
            return Some(near);
        }
        let mut rivals = vec![recursive];
        for [_, rule, node, is_lazy] in counted.filter(|&[_, rule, ..]| field.has(table, rule)) {
            let found = judge.run(node, at, Goal::Longest { is_lazy: is_lazy == 1 });
            rivals.push(found.as_match(rule as u16, at, judge.text.len()));
        }
        Some(field.finish(self, uncounted_start as u16, at, &rivals, judge))
    }
}

impl Judge<'_> {
    /// Made at its first use, since most conditions need none.
    pub fn memory(&mut self) -> &mut Memory {
        let memory =
            self.memory.get_or_insert_with(|| Box::new(Memory::new(recursive::step_limit(self.text))));
        memory.downcast_mut().expect("only a judge keeps a memory")
    }

    #[inline]
    fn class_ahead(&mut self, at: usize) -> usize {
        let class = self.table.class_at(self.text, at);
        self.has_seen_end |= class.is_none();
        class.map_or(END_CLASS, |(class, _)| class)
    }

    fn class_behind(&self, at: usize) -> usize {
        let is_lead = |&start: &usize| self.table.reads_bytes || self.text[start] & 0xc0 != 0x80;
        let class = (self.first..at).rfind(is_lead).and_then(|start| self.table.class_at(self.text, start));
        class.map_or(END_CLASS, |(class, _)| class)
    }

    fn search_ahead(&mut self, node: usize, at: usize) -> bool {
        let mut steps_left = self.memory().steps_left;
        let (before, table, text) = (steps_left, self.table, self.text);
        let found = recursive::is_match(table, text, node, at, &mut steps_left, self);
        self.spend(before - steps_left);
        self.steps += before - steps_left;
        self.is_exhausted |= found.is_none();
        self.has_seen_end |= found.is_some_and(|(_, reach)| reach == text.len());
        found.is_some_and(|(holds, _)| holds)
    }

    /// Takes steps from the budget for conditions that nest.
    pub fn spend(&mut self, steps: usize) {
        let left = &mut self.memory().steps_left;
        *left = left.saturating_sub(steps);
        self.is_exhausted |= *left == 0;
    }
}

impl Judge<'_> {
    /// The state that a test leads to.
    #[inline(never)]
    fn pass_tests(&mut self, mut state: u16, at: usize) -> u16 {
        loop {
            let class = match self.table.test(state) {
                NO_TEST => return state,
                TESTS_BEHIND => self.class_behind(at),
                TESTS_AHEAD => self.class_ahead(at),
                test => self.holds((test - TESTS_CONDITION).into(), at).into(),
            };
            state = self.table.row(state).next(class);
        }
    }
}

impl Tests for Judge<'_> {
    #[inline(always)]
    fn settle(&mut self, state: u16, at: usize) -> Option<u16> {
        (self.table.test(state) != NO_TEST).then(|| self.pass_tests(state, at))
    }

    fn horizon(&self) -> Option<usize> {
        self.horizon
    }

    fn has_asked_hook(&self) -> bool {
        self.has_asked_hook
    }
}

impl Conditions for Judge<'_> {
    const OCCUR: bool = true;

    fn holds(&mut self, condition: usize, at: usize) -> bool {
        let [method, node] = self.table.conditions.get(condition);
        match method {
            CHARACTER_BEHIND => return self.table.admits(node, self.class_behind(at)),
            CHARACTER_AHEAD => return self.table.admits(node, self.class_ahead(at)),
            PREDICATE => {
                self.has_asked_hook |= self.predicates.is_some();
                return self.predicates.as_mut().is_none_or(|holds| holds(node as u32, at));
            }
            _ => {}
        }
        // Else a condition inside another would be read again for each place at which that one starts.
        if let Some(&holds) = self.memory().verdicts.get(&(at, node)) {
            return holds;
        }
        let holds = match method {
            BYTES_BEHIND => (at.saturating_sub(MAX_WIDTH)..at)
                .any(|start| self.run(node, start, Goal::First).ends == [at]),
            TEXT_AHEAD => !self.run(node, at, Goal::First).ends.is_empty(),
            _ => self.search_ahead(node, at),
        };
        let start = self.start;
        let memory = self.memory();
        memory.forget_before(start);
        memory.verdicts.insert((at, node), holds);
        holds
    }
}
