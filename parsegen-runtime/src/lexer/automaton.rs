//! Finds the longest match of the rules that are not recursive, in linear time over a whole input.
//!
//! An automaton may read far past its last match and then fall back, and do so again for each token:
//! think of `/* /* /* ...` where `/` is a token too. So after a long fallback the states that led nowhere
//! are remembered (Reps, "Maximal-munch tokenization in linear time", 1998). Only a cycle that cannot
//! accept makes a fallback long, and remembering one offset in each stretch of the input is enough.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::format::{DEAD, END_CLASS, NO_RULE};
use super::{Lexer, Table};

/// How many bytes may be read in vain before that is remembered or noticed.
pub(super) const STRETCH: usize = 32;

/// The outcome of matching from one offset.
#[derive(Clone, Copy)]
pub(super) struct Match {
    /// [`NO_RULE`] if none matched.
    pub rule: u16,
    pub end: usize,
    /// How far the text was the beginning of some token.
    pub reach: usize,
    /// Whether it has matched the end of the input, which makes it longer than one that has not.
    pub reads_end: bool,
    /// Whether the text has yet to be looked up among the keywords.
    pub may_be_keyword: bool,
}

impl Match {
    pub fn none(at: usize) -> Self {
        Self { rule: NO_RULE, end: at, reach: at, reads_end: false, may_be_keyword: true }
    }

    pub fn is_found(self) -> bool {
        self.rule != NO_RULE
    }

    /// The longer match, or on a tie the earlier rule.
    #[inline]
    pub fn or_better(self, other: Self) -> Self {
        let is_better = other.end > self.end
            || other.end == self.end && (other.reads_end, self.rule) > (self.reads_end, other.rule);
        Self { reach: self.reach.max(other.reach), ..if is_better { other } else { self } }
    }
}

/// Settles the states that are tests.
pub(super) trait Tests {
    /// The state that `state` stands for at `at`, unless it has no test.
    fn settle(&mut self, state: u16, at: usize) -> Option<u16>;

    /// Where the automaton must stop, if it stands in for counters. What it meets then tells nothing of other matches.
    #[inline(always)]
    fn horizon(&self) -> Option<usize> {
        None
    }

    /// Whether a hook has had a say, so that the same state may fare otherwise at the same offset.
    #[inline(always)]
    fn has_asked_hook(&self) -> bool {
        false
    }
}

/// For a table with no conditions and no counters.
pub(super) struct Plain;

impl Tests for Plain {
    #[inline(always)]
    fn settle(&mut self, _: u16, _: usize) -> Option<u16> {
        None
    }
}

/// The rules that compete for a token.
pub(super) trait Field {
    fn has(&mut self, table: &Table, rule: usize) -> bool;

    /// The best of the automaton's match from the state `start`, and the `rivals` that other means have found.
    fn finish(
        &mut self,
        lexer: &mut Lexer<'_>,
        start: u16,
        at: usize,
        rivals: &[Match],
        tests: &mut impl Tests,
    ) -> Match;
}

/// All the rules of the mode.
pub(super) struct Open;

// Unlike closures in a table, these two are compiled here, and not again for each grammar.
pub(super) fn recursive_match(lexer: &mut Lexer<'_>, at: usize) -> Option<Match> {
    lexer.recursive_match(at, &mut Open)
}

pub(super) fn judged_match(lexer: &mut Lexer<'_>, at: usize) -> Option<Match> {
    lexer.judged_match(at, &mut Open)
}

impl Field for Open {
    #[inline(always)]
    fn has(&mut self, _: &Table, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn finish(
        &mut self,
        lexer: &mut Lexer<'_>,
        start: u16,
        at: usize,
        rivals: &[Match],
        tests: &mut impl Tests,
    ) -> Match {
        let (table, text) = (lexer.table, lexer.whole.as_bytes());
        let [_, _, empty_rule, ..] = table.modes.get(lexer.state.mode);
        let empty = Match { rule: empty_rule as u16, ..Match::none(at) };
        let rival = rivals.iter().fold(empty, |best, &rival| best.or_better(rival));
        let found = lexer.failures.longest_match(table, text, start, at, rival.is_found(), tests);
        lexer.bytes_read += found.reach - at;
        found.or_better(rival)
    }
}

/// What a lexer remembers of reading ahead. Most remember nothing, and then there is nothing to drop.
#[derive(Debug, Default)]
pub(super) struct Failures {
    /// How many stretches have an entry.
    stretches: usize,
    known: Option<Box<Known>>,
}

#[derive(Debug, Default)]
struct Known {
    /// For each stretch, the states from which its first character boundary leads to no match.
    states: Vec<Vec<u16>>,
    memory: Option<AnyMemory>,
}

/// What conditions and counters have found. Its type is hidden, so that other programs do not link its code.
pub(super) type AnyMemory = Box<dyn Any + Send + Sync>;

impl Failures {
    pub fn take_memory(&mut self) -> Option<AnyMemory> {
        self.known.as_mut()?.memory.take()
    }

    pub fn keep_memory(&mut self, memory: AnyMemory) {
        self.known.get_or_insert_default().memory = Some(memory);
    }

    /// Whether a failure is known at or after `at`.
    #[inline(always)]
    pub fn cover(&self, at: usize) -> bool {
        at / STRETCH < self.stretches
    }

    /// The longest match at `at` from the state `start`. With `has_rival`, another is there to fall back to.
    #[inline(always)]
    pub fn longest_match(
        &mut self,
        table: &Table,
        text: &[u8],
        start: u16,
        at: usize,
        has_rival: bool,
        tests: &mut impl Tests,
    ) -> Match {
        let is_near = tests.horizon().is_some();
        if !self.cover(at) || is_near {
            let found = run(table, text, start, at, tests, |_, _, _| false);
            if found.reach - found.end <= STRETCH || !(found.is_found() || has_rival) || is_near {
                return found;
            }
        }
        self.match_and_remember(table, text, start, at, has_rival, tests)
    }

    #[cold]
    fn match_and_remember(
        &mut self,
        table: &Table,
        text: &[u8],
        start: u16,
        at: usize,
        has_rival: bool,
        tests: &mut impl Tests,
    ) -> Match {
        let (known, mut visited) = (&mut self.known.get_or_insert_default().states, Vec::new());
        let found = run(table, text, start, at, tests, |state, width, found| {
            // With nothing to fall back to, all that is read becomes one invalid token and is not read again.
            if found.reach % STRETCH >= width || !(found.is_found() || has_rival) {
                return false;
            }
            let has_failed = known.get(found.reach / STRETCH).is_some_and(|states| states.contains(&state));
            if !has_failed {
                visited.push((found.reach, state));
            }
            has_failed
        });
        for &(offset, state) in
            visited.iter().filter(|&&(offset, _)| offset > found.end && !tests.has_asked_hook())
        {
            known.resize(known.len().max(offset / STRETCH + 1), Vec::new());
            known[offset / STRETCH].push(state);
        }
        self.stretches = known.len();
        found
    }
}

/// Runs the automaton. After each character that ends no token, `gives_up` sees the state and its length.
#[inline(always)]
fn run(
    table: &Table,
    text: &[u8],
    start: u16,
    at: usize,
    tests: &mut impl Tests,
    mut gives_up: impl FnMut(u16, usize, Match) -> bool,
) -> Match {
    let mut found = Match::none(at);
    let mut state = tests.settle(start, at).unwrap_or(start);
    let mut row = table.row(state);
    while let Some((class, width)) = table.class_at(text, found.reach) {
        let next = row.next(class);
        // While the state stays the same, no character has to wait for the one before it.
        if next != state {
            (state, row) = (next, table.row(next));
        }
        if state == DEAD || tests.horizon().is_some_and(|horizon| found.reach >= horizon) {
            return found;
        }
        found.reach += width;
        if let Some(settled) = tests.settle(state, found.reach) {
            (state, row) = (settled, table.row(settled));
        }
        if row.accepted() != NO_RULE {
            (found.rule, found.end) = (row.accepted(), found.reach);
        } else if gives_up(state, width, found) {
            return found;
        }
    }
    let last = row.next(END_CLASS);
    match table.row(tests.settle(last, found.reach).unwrap_or(last)).accepted() {
        NO_RULE => found,
        rule => Match { rule, end: found.reach, reads_end: true, ..found },
    }
}
