//! Single matches, for a lexer whose hooks keep the modes and decide what becomes of each match.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::automaton::{Match, Open, Tests};
use super::format::{
    ACTION, CALL, CHANGES_MODE, END_CLASS, FORK, HIDES_KEYWORDS, IF, JUMP, LAZY_FORK, NO_RULE, POP, PUSH,
    READ,
};
use super::frames::Frames;
use super::judge::Predicates;
use super::recursive::{STEPS_PER_RECORD, step_limit};
use super::{Lexer, Table};
use crate::memo::Memo;

/// Why there is no match.
#[derive(Clone, Copy)]
pub(crate) enum Miss {
    /// The text up to here could still have been the beginning of one.
    Until(usize),
    /// Predicates keep a lexer from remembering its failures, and hooks can send it back, so its work has a limit.
    Limit,
}

impl Lexer<'_> {
    /// The rule that wins at `at` in `mode`, and where its match ends. An empty match needs a mode change or actions.
    #[inline]
    pub(crate) fn match_in(
        &mut self,
        mode: usize,
        at: usize,
        predicates: Predicates<'_>,
        has_actions: &dyn Fn(usize) -> bool,
    ) -> Result<(usize, usize), Miss> {
        self.state.mode = mode;
        let found = match self.table.conditions.len() {
            0 => self.longest_match(at),
            _ => self.judged_match_with(at, &mut Open, Some(&mut *predicates)),
        };
        let found = found.filter(|_| self.bytes_read <= step_limit(self.whole.as_bytes()));
        let Match { rule, end, reach, may_be_keyword, reads_end } = found.ok_or(Miss::Limit)?;
        if rule == NO_RULE || end == at && !reads_end {
            return self.empty_match(at, predicates, has_actions).ok_or(Miss::Until(reach));
        }
        let mut rule = usize::from(rule);
        if self.table.rules.get(rule)[1] & HIDES_KEYWORDS != 0 && end > at && may_be_keyword {
            rule = self.table.keyword(&self.whole.as_bytes()[at..end], self.table.modes.get(mode)[1], rule);
        }
        Ok((rule, end))
    }

    fn empty_match(
        &mut self,
        at: usize,
        predicates: Predicates<'_>,
        has_actions: &dyn Fn(usize) -> bool,
    ) -> Option<(usize, usize)> {
        let start = self.first_state();
        let state = self.judge(at, None, Some(predicates)).settle(start, at).unwrap_or(start);
        let rule = usize::from(Some(self.table.row(state).accepted()).filter(|&rule| rule != NO_RULE)?);
        (self.table.rules.get(rule)[1] & CHANGES_MODE != 0 || has_actions(rule)).then_some((rule, at))
    }

    /// The actions on the first path by which `condition` matches just this `span`, each with its offset.
    pub(crate) fn trace(
        &mut self,
        condition: usize,
        span: Range<usize>,
        predicates: Predicates<'_>,
    ) -> Option<Vec<(u32, usize)>> {
        let (table, text) = (self.table, self.whole.as_bytes());
        let (mut frames, mut passed, mut forks) = (Frames::default(), Vec::new(), Memo::default());
        let mut untried = vec![(table.conditions.get(condition)[1], span.start, 0, 0)];
        while let Some((mut node, mut at, mut stack, length)) = untried.pop() {
            passed.truncate(length);
            loop {
                self.bytes_read += 1;
                if self.bytes_read > step_limit(text) {
                    return None;
                }
                let (class, width) = table.class_at(text, at).unwrap_or((END_CLASS, 0));
                let [operation, first, second] = table.nodes.get(node);
                match operation {
                    _ if at > span.end || !table.admits(node, class) => break,
                    READ => at += width,
                    FORK | LAZY_FORK if !forks.add([node as u32, at as u32, stack as u32]) => break,
                    FORK | LAZY_FORK => {
                        self.bytes_read += STEPS_PER_RECORD;
                        untried.push((second, at, stack, passed.len()));
                    }
                    JUMP => {}
                    CALL => stack = frames.push(second, stack),
                    IF => match table.conditions.get(second) {
                        [ACTION, hook] => passed.push((hook as u32, at)),
                        [_, hook] if predicates(hook as u32, at) => {}
                        _ => break,
                    },
                    _ if stack > 0 => {
                        (node, stack) = frames.pop(stack);
                        continue;
                    }
                    _ if at == span.end => return Some(passed),
                    _ => break,
                }
                node = first;
            }
        }
        // Only a predicate that has changed its mind leaves no path.
        Some(Vec::new())
    }
}

impl Table<'_> {
    pub(crate) fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// Carries out the mode changes of `rule`. False if there is no mode to go back to.
    #[inline]
    pub(crate) fn change_modes(&self, rule: usize, mode: &mut usize, outer: &mut Vec<usize>) -> bool {
        let [.., first, last] = self.rules.get(rule);
        (first..last).all(|change| match self.mode_changes.get(change) {
            [POP, _] => outer.pop().map(|popped| *mode = popped).is_some(),
            [operation, next] => {
                outer.extend(Some(core::mem::replace(mode, next)).filter(|_| operation == PUSH));
                true
            }
        })
    }
}
