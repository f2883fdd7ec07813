//! Matches the rules that mention themselves, such as a comment that nests.
//!
//! The search is depth-first, in order of priority, with its stacks on the heap. It agrees with the
//! automaton: the longest match wins, but a path that has passed a lazy repeat gives way to a match that an
//! earlier path ends there or later. The next character settles most forks, so well-formed text is read
//! once. Ill-formed text can be ambiguous in very many ways, which a budget for the whole input bounds.
//!
//! A lazy repeat that counts its depth has no such ambiguity. When a path reaches one at another depth than
//! the last, an inner match has begun or ended, and the other lazy paths are dropped.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::Table;
use super::automaton::{Match, Plain};
use super::format::{
    AGAIN, AT_MOST, CALL, END_CLASS, EXACTLY, FORK, IF, JUMP, LAZY_FORK, LEAVE, NESTING_FORK, READ, UNLESS,
};
use super::frames::Frames;

const STEPS_PER_BYTE: usize = 256;
const STEPS_AT_LEAST: usize = 4_000_000;
/// What it costs to remember a fork or a call, so that the budget bounds memory too.
pub(super) const STEPS_PER_RECORD: usize = 32;
/// No text is longer, and the complement of this is greater than any node.
const MAX_ROUNDS: usize = isize::MAX as usize;

/// Whether a rule takes part.
type Competes<'a> = &'a mut dyn FnMut(usize) -> bool;

/// How many steps the searches of a whole text may take.
pub(super) fn step_limit(text: &[u8]) -> usize {
    text.len().saturating_mul(STEPS_PER_BYTE).saturating_add(STEPS_AT_LEAST)
}

/// Judges the conditions that a search meets.
pub(super) trait Conditions {
    /// Whether a node can be a condition or a counter.
    const OCCUR: bool;

    fn holds(&mut self, condition: usize, at: usize) -> bool;
}

impl Conditions for Plain {
    const OCCUR: bool = false;

    fn holds(&mut self, _: usize, _: usize) -> bool {
        unreachable!("the table has no conditions")
    }
}

/// The work done so far. Asking for a token again gives the same answer, and costs nothing more.
#[derive(Debug, Default)]
pub(super) struct Budget {
    pub spent: usize,
    /// The tokens that start before this offset are paid for.
    paid_until: usize,
}

/// Whether any recursive rule of `mode` can start with the character at `at`. For most tokens none can.
#[inline(always)]
pub(super) fn may_start(table: &Table, text: &[u8], mode: usize, at: usize) -> bool {
    let (class, _) = table.class_at(text, at).unwrap_or((END_CLASS, 0));
    let [.., first, last] = table.modes.get(mode);
    (first..last).any(|index| table.admits(table.recursive_rules.get(index)[1], class))
}

/// The longest match at `at` of the recursive rules of `mode`, or `None` if the budget has run out.
///
/// A token that is never closed gives a match of no rule, as long as its opener, so that no shorter token wins.
#[inline(never)]
pub(super) fn longest_match(
    table: &Table,
    text: &[u8],
    mode: usize,
    at: usize,
    budget: &mut Budget,
    competes: Competes<'_>,
    conditions: &mut impl Conditions,
) -> Option<Match> {
    let limit = step_limit(text);
    let is_paid = at < budget.paid_until;
    let mut steps_left = if is_paid { limit } else { limit - budget.spent };
    let mut longest = Match::none(at);
    let (class, _) = table.class_at(text, at).unwrap_or((END_CLASS, 0));
    let [.., first, last] = table.modes.get(mode);
    for [rule, node] in (first..last).map(|index| table.recursive_rules.get(index)) {
        if table.admits(node, class) && competes(rule) {
            let mut search = Search::new(table, text, at, steps_left);
            search.explore(Path::new(node, at), conditions)?;
            steps_left = search.steps_left;
            longest = longest.or_better(search.outcome(rule as u16, at));
        }
    }
    if !is_paid {
        *budget = Budget { spent: limit - steps_left, paid_until: at + 1 };
    }
    Some(longest)
}

/// Whether the pattern at `node` matches at `at`, and how far it has read, unless the steps run out.
pub(super) fn is_match(
    table: &Table,
    text: &[u8],
    node: usize,
    at: usize,
    steps_left: &mut usize,
    conditions: &mut impl Conditions,
) -> Option<(bool, usize)> {
    let mut search = Search::new(table, text, at, core::mem::take(steps_left));
    search.explore(Path::new(node, at), conditions)?;
    *steps_left = search.steps_left;
    Some((search.end.is_some() && search.end >= search.unclosed, search.reach))
}

const NEVER: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Path {
    /// One more than the length of the text after reading its end, which counts as a character.
    at: usize,
    node: usize,
    /// One of the search's [`Frames`].
    stack: usize,
    /// The offset at which it first passed a lazy repeat.
    lazy_since: usize,
    /// The stack with which it last passed a repeat that counts its depth.
    depth: usize,
}

impl Path {
    fn new(node: usize, at: usize) -> Self {
        Self { at, node, stack: 0, lazy_since: NEVER, depth: NEVER }
    }
}

struct Search<'a> {
    table: &'a Table<'a>,
    text: &'a [u8],
    end: Option<usize>,
    reach: usize,
    /// Where the opener ends, if the input has ended inside a repeat that counts its depth.
    unclosed: Option<usize>,
    steps_left: usize,
    untried: Vec<Path>,
    /// The forks that were taken both ways: offset, node, stack, and whether the path was lazy.
    forks: BTreeSet<(usize, usize, usize, bool)>,
    /// Each is a node to return to, or for a counter the complement of the rounds that are left.
    frames: Frames,
}

impl<'a> Search<'a> {
    fn new(table: &'a Table<'a>, text: &'a [u8], reach: usize, steps_left: usize) -> Self {
        let (untried, forks, frames) = Default::default();
        Self { table, text, end: None, reach, unclosed: None, steps_left, untried, forks, frames }
    }

    /// Follows every path from `first`, unless the steps run out.
    fn explore(&mut self, first: Path, conditions: &mut impl Conditions) -> Option<()> {
        let mut next = Some(first);
        while let Some(path) = next {
            self.steps_left = self.steps_left.checked_sub(1)?;
            let gives_way = self.end.is_some_and(|end| path.lazy_since <= end);
            next = if gives_way { None } else { self.step(path, conditions) }.or_else(|| self.untried.pop());
        }
        Some(())
    }

    fn outcome(&self, rule: u16, start: usize) -> Match {
        let (none, length) = (Match { reach: self.reach, ..Match::none(start) }, self.text.len());
        match (self.end.filter(|&end| end > start), self.unclosed) {
            (end, Some(opener)) if end < Some(opener) => Match { end: opener.min(length), ..none },
            (Some(end), _) => Match { rule, end: end.min(length), reads_end: end > length, ..none },
            (None, _) => none,
        }
    }

    /// Where `path` goes next, unless it ends here.
    #[inline(always)]
    fn step<C: Conditions>(&mut self, mut path: Path, conditions: &mut C) -> Option<Path> {
        let length = self.text.len();
        let (class, width) = self.table.class_at(self.text, path.at).unwrap_or((END_CLASS, 1));
        let [operation, first, second] = self.table.nodes.get(path.node);
        if operation == NESTING_FORK
            && let calls = if C::OCCUR { self.without_counters(path.stack) } else { path.stack }
            && path.depth != calls
        {
            path.depth = calls;
            while self.untried.pop_if(|other| other.lazy_since != NEVER).is_some() {}
            self.forks.clear();
        }
        if path.at >= length && path.depth != NEVER {
            self.unclosed = Some(path.lazy_since.min(path.at));
        }
        if !self.table.admits(path.node, class) {
            return None;
        }
        match operation {
            READ => {
                self.reach = self.reach.max(length.min(path.at + width));
                Some(Path { at: (path.at + width).min(length + 1), node: first, ..path })
            }
            FORK | LAZY_FORK | NESTING_FORK => {
                if operation != FORK {
                    path.lazy_since = path.lazy_since.min(path.at);
                }
                match (self.table.admits(first, class), self.table.admits(second, class)) {
                    (true, true) => self.fork(path, first, second),
                    (true, false) => Some(Path { node: first, ..path }),
                    (false, _) => Some(Path { node: second, ..path }),
                }
            }
            JUMP => Some(Path { node: first, ..path }),
            CALL => Some(Path { node: first, stack: self.push(second, path.stack), ..path }),
            IF | UNLESS if C::OCCUR => (conditions.holds(second, path.at.min(length)) == (operation == IF))
                .then_some(Path { node: first, ..path }),
            EXACTLY | AT_MOST if C::OCCUR => {
                Some(Path { node: first, stack: self.push(!second.min(MAX_ROUNDS), path.stack), ..path })
            }
            AGAIN | LEAVE if C::OCCUR => {
                let (counter, below) = self.frames.pop(path.stack);
                let stack = match (operation, !counter) {
                    (AGAIN, left) => self.push(!left.checked_sub(1)?, below),
                    (_, left) => (left == 0 || second == 0).then_some(below)?,
                };
                Some(Path { node: first, stack, ..path })
            }
            _ if path.stack > 0 => {
                let (node, stack) = self.frames.pop(path.stack);
                Some(Path { node, stack, ..path })
            }
            _ => {
                self.end = self.end.max(Some(path.at));
                None
            }
        }
    }

    fn without_counters(&self, mut stack: usize) -> usize {
        while stack > 0 && self.frames.pop(stack).0 > MAX_ROUNDS {
            stack = self.frames.pop(stack).1;
        }
        stack
    }

    #[inline(always)]
    fn fork(&mut self, path: Path, first: usize, second: usize) -> Option<Path> {
        self.steps_left = self.steps_left.saturating_sub(STEPS_PER_RECORD);
        self.forks.insert((path.at, path.node, path.stack, path.lazy_since != NEVER)).then(|| {
            self.untried.push(Path { node: second, ..path });
            Path { node: first, ..path }
        })
    }

    #[inline]
    fn push(&mut self, node: usize, below: usize) -> usize {
        self.steps_left = self.steps_left.saturating_sub(STEPS_PER_RECORD);
        self.frames.push(node, below)
    }
}
