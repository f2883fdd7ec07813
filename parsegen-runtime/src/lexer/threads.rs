//! Matches a long condition or a large count, by following all paths through its nodes side by side (Pike's machine).
//!
//! A thread carries its counters as ranges of the rounds still to make. Threads that differ little are merged, so
//! that `(a{1,1000}){1,1000}` has two. As the automaton does, it remembers in each stretch of the input where a set of
//! threads has led. A call is matched once for each offset, and its callers wait at the offsets where it ends.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use core::mem::replace;
use core::ops::Range;

use super::automaton::{Match, STRETCH};
use super::format::{
    AGAIN, AT_MOST, CALL, END_CLASS, EXACTLY, FORK, IF, JUMP, LAZY_FORK, LEAVE, NESTING_FORK, READ, RETURN,
    UNLESS,
};
use super::judge::Judge;
use super::recursive::{Conditions, STEPS_PER_RECORD};

/// What the matches so far have found. Every key starts with an offset.
#[derive(Default)]
pub(super) struct Memory {
    /// Whether the condition at a node holds.
    pub verdicts: BTreeMap<(usize, usize), bool>,
    /// What some threads have come to. For a rule only failures are kept.
    futures: BTreeMap<(usize, Vec<Thread>), Outcome>,
    /// Where a call of a node ends.
    calls: BTreeMap<(usize, usize), Outcome>,
    /// For each node that a counter repeats, the latest run of single bytes that it reads.
    runs: Vec<Range<usize>>,
    /// For conditions that nest, which may be ambiguous in very many ways.
    pub steps_left: usize,
}

impl Memory {
    pub fn new(steps_left: usize) -> Self {
        Self { steps_left, ..Self::default() }
    }

    /// Keeps its size in proportion to how far the lexer looks ahead.
    pub fn forget_before(&mut self, start: usize) {
        fn forget<Key: Ord, Value>(map: &mut BTreeMap<(usize, Key), Value>, start: usize) {
            while let Some(entry) = map.first_entry().filter(|entry| entry.key().0 < start) {
                entry.remove();
            }
        }
        forget(&mut self.verdicts, start);
        forget(&mut self.futures, start);
        forget(&mut self.calls, start);
    }
}

/// Which ends of a match are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Of a condition.
    First,
    /// Of a rule. With a lazy repeat, the order of the threads counts as it does in the automaton.
    Longest { is_lazy: bool },
    /// Of a call.
    All,
}

#[derive(Clone)]
pub(super) struct Outcome {
    /// One more than the length of the text for a match that has read its end.
    pub ends: Vec<usize>,
    reach: usize,
}

impl Outcome {
    pub fn as_match(&self, rule: u16, start: usize, length: usize) -> Match {
        let none = Match { reach: self.reach.min(length), ..Match::none(start) };
        self.ends.last().map_or(none, |&end| Match {
            rule,
            end: end.min(length),
            reads_end: end > length,
            ..none
        })
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Thread {
    node: usize,
    /// Whether it has passed a lazy repeat.
    is_lazy: bool,
    /// The innermost last.
    counters: Vec<Counter>,
}

/// How many more rounds a loop may make.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Counter {
    least: usize,
    most: usize,
    /// Whether a round has begun since the last character.
    is_idle: bool,
}

impl Thread {
    /// Whether it can do all that `other` can.
    fn covers(&self, other: &Self) -> bool {
        let covers =
            |(ours, theirs): (&Counter, &Counter)| ours.least <= theirs.least && ours.most >= theirs.most;
        (self.node, self.is_lazy) == (other.node, other.is_lazy)
            && self.counters.iter().zip(&other.counters).all(covers)
    }

    /// Takes in `other`, if one thread can do just what both can.
    fn absorb(&mut self, other: &Self) -> bool {
        let pairs = || self.counters.iter().zip(&other.counters);
        let is_joined = || {
            pairs().filter(|(ours, theirs)| ours != theirs).count() == 1
                && pairs().all(|(ours, theirs)| {
                    ours.least.max(theirs.least) <= ours.most.min(theirs.most).saturating_add(1)
                })
        };
        let fits = self.node == other.node && (self.covers(other) || other.covers(self) || is_joined());
        for (ours, theirs) in self.counters.iter_mut().zip(&other.counters).filter(|_| fits) {
            (ours.least, ours.most) = (ours.least.min(theirs.least), ours.most.max(theirs.most));
        }
        fits
    }
}

/// One match in progress.
struct Run {
    goal: Goal,
    /// The offset and the node at which it began.
    origin: (usize, usize),
    at: usize,
    threads: Vec<Thread>,
    /// The threads that go on at later offsets, after a call.
    waiting: BTreeMap<usize, Vec<Thread>>,
    outcome: Outcome,
    /// The keys for [`Memory::futures`] that it has passed since its last match.
    passed: Vec<(usize, Vec<Thread>)>,
}

impl Run {
    fn new(node: usize, at: usize, goal: Goal) -> Self {
        let threads = vec![Thread { node, is_lazy: false, counters: Vec::new() }];
        let outcome = Outcome { ends: Vec::new(), reach: at };
        Self { goal, origin: (at, node), at, threads, waiting: BTreeMap::new(), outcome, passed: Vec::new() }
    }

    fn is_lazy(&self) -> bool {
        self.goal == Goal::Longest { is_lazy: true }
    }

    /// Moves on to `at` with the threads that have `read` a character, or else to those that wait.
    fn advance(&mut self, at: usize, mut read: Vec<Thread>) {
        self.at = self.waiting.keys().next().copied().filter(|_| read.is_empty()).unwrap_or(at);
        read.extend(self.waiting.remove(&self.at).into_iter().flatten());
        let is_lazy = self.is_lazy();
        if !is_lazy {
            read.sort_unstable();
        }
        self.threads.clear();
        for mut thread in read {
            let latest_alike = || self.threads.iter().rfind(|earlier| earlier.node == thread.node);
            if is_lazy && latest_alike().is_some_and(|earlier| earlier.covers(&thread)) {
                continue;
            }
            while !is_lazy && self.threads.pop_if(|last| thread.absorb(last)).is_some() {}
            self.threads.push(thread);
        }
    }
}

impl Judge<'_> {
    /// Matches from `node` at `at`.
    pub fn run(&mut self, node: usize, at: usize, goal: Goal) -> Outcome {
        let (mut run, mut callers) = (Run::new(node, at, goal), Vec::new());
        loop {
            if !run.threads.is_empty() && !self.is_exhausted {
                let stretch = run.at / STRETCH;
                match self.step(&mut run) {
                    Err(callee) => {
                        self.spend(STEPS_PER_RECORD);
                        let call = Run::new(callee, run.at, Goal::All);
                        callers.push(replace(&mut run, call));
                    }
                    Ok(()) if run.at / STRETCH > stretch => self.recall(&mut run),
                    Ok(()) => {}
                }
            } else if let Some(caller) = callers.pop() {
                let call = replace(&mut run, caller);
                self.memory().calls.insert(call.origin, call.outcome);
            } else {
                break;
            }
        }
        let start = self.start;
        let memory = self.memory();
        memory.forget_before(start);
        let ends = if goal == Goal::First { run.outcome.ends.clone() } else { Vec::new() };
        let future = Outcome { ends, reach: run.outcome.reach };
        memory.futures.extend(run.passed.into_iter().map(|key| (key, future.clone())));
        run.outcome
    }

    /// Ends `run` if it is known where its threads lead.
    fn recall(&mut self, run: &mut Run) {
        if run.goal == Goal::All || run.threads.is_empty() || !run.waiting.is_empty() {
            return;
        }
        let key = (run.at, run.threads.clone());
        match self.memory().futures.get(&key) {
            Some(future) => {
                run.outcome.ends.extend(&future.ends);
                run.outcome.reach = run.outcome.reach.max(future.reach);
                run.threads.clear();
            }
            None => run.passed.push(key),
        }
    }

    /// Takes the threads over one character, or else names a node whose call must be matched first.
    fn step(&mut self, run: &mut Run) -> Result<(), usize> {
        self.count_ahead(run);
        let (table, at, length) = (self.table, run.at, self.text.len());
        let (class, width) = table.class_at(self.text, at).unwrap_or((END_CLASS, 1));
        let mut work = Vec::from_iter(run.threads.iter().rev().cloned());
        let (mut read, mut seen, mut has_matched, steps) = (Vec::new(), BTreeSet::new(), false, self.steps);
        let mut has_called = run.goal == Goal::All;
        while let Some(mut thread) = work.pop() {
            self.steps += 1;
            let [operation, first, second] = table.nodes.get(thread.node);
            self.has_seen_end |=
                at >= length && operation != RETURN && !matches!(run.goal, Goal::Longest { .. });
            if !table.admits(thread.node, class) || has_matched && thread.is_lazy {
                continue;
            }
            let is_fork = matches!(operation, FORK | LAZY_FORK | NESTING_FORK);
            // A loop that reads nothing has a fork whose branches can both go on, unless it reads the end.
            let may_loop =
                is_fork && (at > length || table.admits(first, class) && table.admits(second, class));
            if may_loop && !seen.insert(thread.clone()) {
                continue;
            }
            thread.node = first;
            match operation {
                _ if is_fork => {
                    thread.is_lazy |= operation != FORK && run.is_lazy();
                    work.push(Thread { node: second, ..thread.clone() });
                }
                // The end of the input can be read any number of times.
                READ if at > length => {}
                READ => {
                    thread.counters.iter_mut().for_each(|counter| counter.is_idle = false);
                    if !run.is_lazy() || seen.insert(Thread { node: !first, ..thread.clone() }) {
                        read.push(thread);
                    }
                    continue;
                }
                JUMP => {}
                IF | UNLESS if self.holds(second, at.min(length)) == (operation == IF) => {}
                EXACTLY | AT_MOST => {
                    let least = if operation == EXACTLY { second } else { 0 };
                    thread.counters.push(Counter { least, most: second, is_idle: false });
                }
                // A round that has read nothing stands for as many as the count needs.
                AGAIN => match thread.counters.pop() {
                    Some(Counter { least, most, is_idle }) if most > 0 && (least > 0 || !is_idle) => {
                        let least = if is_idle { 0 } else { least.saturating_sub(1) };
                        thread.counters.push(Counter { least, most: most - 1, is_idle: true });
                    }
                    _ => continue,
                },
                LEAVE
                    if thread.counters.pop().is_some_and(|counter| counter.least == 0 || counter.is_idle) => {
                }
                CALL => {
                    let call = self.memory().calls.get(&(at, first)).ok_or(first)?.clone();
                    run.outcome.reach = run.outcome.reach.max(call.reach);
                    (thread.node, self.steps, has_called) = (second, self.steps + call.ends.len(), true);
                    work.extend(call.ends.contains(&at).then(|| thread.clone()));
                    thread.counters.iter_mut().for_each(|counter| counter.is_idle = false);
                    for &end in call.ends.iter().filter(|&&end| end > at) {
                        run.waiting.entry(end).or_default().push(thread.clone());
                    }
                    continue;
                }
                RETURN => {
                    has_matched = true;
                    continue;
                }
                _ => continue,
            }
            work.push(thread);
        }
        if has_called {
            self.spend(self.steps - steps);
        }
        if has_matched {
            if let Goal::Longest { .. } = run.goal {
                run.outcome.ends.clear();
                run.passed.clear();
            }
            run.outcome.ends.push(at);
            if run.goal == Goal::First {
                (read, run.waiting) = Default::default();
            }
        }
        if !read.is_empty() {
            run.outcome.reach = run.outcome.reach.max(at + width);
        }
        run.advance(at + width, read);
        Ok(())
    }

    /// Takes an only thread over all but the last rounds of a counter whose loop is one character, as long as it has no
    /// choice that matters. That is most of a long token.
    fn count_ahead(&mut self, run: &mut Run) {
        let (table, text) = (self.table, self.text);
        let ([thread], true) = (&mut run.threads[..], run.waiting.is_empty()) else { return };
        let ([FORK, again, leave], Some(counter)) =
            (table.nodes.get(thread.node), thread.counters.last_mut())
        else {
            return;
        };
        let ([AGAIN, round, _], [_, next, _]) = (table.nodes.get(again), table.nodes.get(leave)) else {
            return;
        };
        let is_outdone = matches!(run.goal, Goal::Longest { .. }) && table.nodes.get(next)[0] == RETURN;
        if table.nodes.get(round)[..2] != [READ, thread.node] {
            return;
        }
        let only_repeats = |class| table.admits(round, class) && (is_outdone || !table.admits(leave, class));
        let must_repeat = counter.least > 0;
        let mut rounds = if must_repeat { counter.least } else { counter.most }.saturating_sub(1);
        let (before, key) = (rounds, if must_repeat { round } else { leave });

        // A token that falls back leaves most of its run to the next.
        let runs = &mut self.memory().runs;
        runs.resize(runs.len().max(key + 1), 0..0);
        let mut bytes = if runs[key].contains(&run.at) { runs[key].clone() } else { run.at..run.at };
        let skipped = rounds.min(bytes.end - run.at);
        (run.at, rounds) = (run.at + skipped, rounds - skipped);
        while rounds > 0
            && let Some((class, width)) = table.class_at(text, run.at)
            && if must_repeat { table.admits(round, class) } else { only_repeats(class) }
        {
            (run.at, rounds, self.steps) = (run.at + width, rounds - 1, self.steps + 1);
            bytes = if width == 1 { bytes.start..run.at } else { run.at..run.at };
        }
        self.memory().runs[key] = bytes;
        let made = before - rounds;
        (counter.least, counter.most) = (counter.least.saturating_sub(made), counter.most - made);
        run.outcome.reach = run.outcome.reach.max(run.at);
    }
}
