//! Reads a token where a contextual one competes only if the parser can take it.
//!
//! One automaton serves every context: each state lists the rules that it accepts and the kinds that it can lead
//! to, and a match stops where none of those competes. So the parser is asked only about the kinds that the text
//! could be. Long fallbacks are remembered as in [`automaton`](super::automaton), but for each kind.

use alloc::vec::Vec;

use super::automaton::{Field, Match, Plain, STRETCH, Tests};
use super::format::{DEAD, END_CLASS, NO_RULE};
use super::{Flaw, Lexer, Table};
use crate::memo::Memo;
use crate::text::Slice;
use crate::token::{END, INVALID, Kind};

/// Whether the parser can take a token of this kind next: one with the given text, or else any.
pub(crate) type Fits<'a> = &'a mut dyn FnMut(Kind, Option<Slice<'_>>) -> bool;

/// The same for any text.
type Comes<'a> = &'a mut dyn FnMut(Kind) -> bool;

/// Remembers from which states a stretch of the input leads to no match of some kind.
#[derive(Default)]
pub(crate) struct Contest {
    failures: Memo,
}

impl Contest {
    /// The kind and the end of the token at `at`, skipped or not. Where nothing matches that competes, it is the
    /// token that would win among all, which makes the better message.
    pub fn token(&mut self, lexer: &mut Lexer<'_>, at: usize, fits: Fits<'_>) -> (Kind, usize) {
        let (before, mut refused, mut first_refused) = (lexer.state(), Vec::new(), None);
        loop {
            lexer.restore(before);
            let (kind, end) = self.read(lexer, at, &mut |kind| !refused.contains(&kind) && fits(kind, None));
            if kind == END || lexer.table.is_skipped(kind) || fits(kind, Some(lexer.text().get(at..end))) {
                return (kind, end);
            }
            let (token, state) = *first_refused.get_or_insert(((kind, end), lexer.state()));
            // A guard has refused this text, so another token may have it.
            if fits(kind, None) && !refused.contains(&kind) {
                refused.push(kind);
                continue;
            }
            if (token.0, state.flaw(at)) == (INVALID, Flaw::Unrecognized) {
                lexer.restore(before);
                let named = self.read(lexer, at, &mut |_| true);
                if named.0 != INVALID {
                    return named;
                }
            }
            lexer.restore(state);
            return token;
        }
    }

    fn read(&mut self, lexer: &mut Lexer<'_>, at: usize, comes: Comes<'_>) -> (Kind, usize) {
        let field = &mut Entrants { failures: &mut self.failures, comes };
        lexer.read_by(at, |lexer, at| match lexer.table.contest_matcher {
            Some(matcher) => matcher(lexer, at, field),
            None => Some(field.finish(lexer, lexer.first_state(), at, &[], &mut Plain)),
        })
    }
}

/// The rules whose tokens are not contextual, or can come.
pub(super) struct Entrants<'a> {
    failures: &'a mut Memo,
    comes: Comes<'a>,
}

pub(super) type ContestMatcher = fn(&mut Lexer<'_>, usize, &mut Entrants<'_>) -> Option<Match>;

pub(super) fn recursive_match(lexer: &mut Lexer<'_>, at: usize, field: &mut Entrants<'_>) -> Option<Match> {
    lexer.recursive_match(at, field)
}

pub(super) fn judged_match(lexer: &mut Lexer<'_>, at: usize, field: &mut Entrants<'_>) -> Option<Match> {
    lexer.judged_match(at, field)
}

impl Field for Entrants<'_> {
    fn has(&mut self, table: &Table, rule: usize) -> bool {
        competes(table, table.kind_of(rule), self.comes)
    }

    fn finish(
        &mut self,
        lexer: &mut Lexer<'_>,
        start: u16,
        at: usize,
        rivals: &[Match],
        tests: &mut impl Tests,
    ) -> Match {
        let (table, text) = (lexer.table, lexer.whole.as_bytes());
        let [_, first_rule, empty_rule, ..] = table.modes.get(lexer.state.mode);
        let mut empty = Match::none(at);
        if empty_rule != NO_RULE.into() && self.has(table, empty_rule) {
            empty.rule = empty_rule as u16;
        }
        let rival = rivals.iter().fold(empty, |best, &rival| best.or_better(rival));
        let (own, state) = self.run(table, text, start, at, rival.is_found(), tests);
        let comes = &mut *self.comes;
        lexer.bytes_read += own.reach - at;
        let found = Match { may_be_keyword: false, ..own.or_better(rival) };
        if !found.is_found() || found.end == at {
            return found;
        }

        let ties =
            |other: Match| other.is_found() && (other.end, other.reads_end) == (found.end, found.reads_end);
        let first = table.keyword(&text[at..found.end], first_rule, found.rule.into());
        let tied = table.tied_rules(if ties(own) { state } else { DEAD });
        let contextual = tied
            .chain(rivals.iter().filter(|&&rival| ties(rival)).map(|rival| rival.rule.into()))
            .filter(|&rule| table.is_contextual(table.kind_of(rule)) && comes(table.kind_of(rule)))
            .min();
        let rule = contextual.filter(|&rule| rule != first && !comes(table.kind_of(first))).unwrap_or(first);
        Match { rule: rule as u16, ..found }
    }
}

impl Entrants<'_> {
    /// The longest match of the automaton from `start`, and the state that accepts it.
    fn run(
        &mut self,
        table: &Table,
        text: &[u8],
        start: u16,
        at: usize,
        has_rival: bool,
        tests: &mut impl Tests,
    ) -> (Match, u16) {
        let (comes, horizon) = (&mut *self.comes, tests.horizon());
        let mut state = tests.settle(start, at).unwrap_or(start);
        let (mut found, mut accepting, mut accepted) = (Match::none(at), DEAD, None);
        let (mut row, mut visited) = (table.row(state), Vec::new());
        loop {
            let (class, width) = table.class_at(text, found.reach).unwrap_or((END_CLASS, 0));
            let next = row.next(class);
            if horizon.is_some_and(|horizon| found.reach >= horizon) {
                break;
            }
            if next != state || found.reach == at {
                // Within a horizon, a state may lead to a match that only a counter can find.
                let may_count = horizon.is_some() && next != DEAD;
                if !may_count && !table.prospects(next).any(|kind| competes(table, kind, comes)) {
                    break;
                }
                let settled = tests.settle(next, found.reach + width);
                if settled == Some(DEAD) {
                    found.reach += width;
                    break;
                }
                let next = settled.unwrap_or(next);
                accepted = table.tied_rules(next).find(|&rule| competes(table, table.kind_of(rule), comes));
                (state, row) = (next, table.row(next));
            }
            found.reach += width;
            if let Some(rule) = accepted {
                found = Match { rule: rule as u16, end: found.reach, reads_end: width == 0, ..found };
                accepting = state;
            } else if found.reach % STRETCH < width && (found.is_found() || has_rival) && horizon.is_none() {
                let known = visited.len();
                let kinds = table.prospects(state).filter(|&kind| competes(table, kind, comes));
                let keys = kinds.map(|kind| [(found.reach / STRETCH) as u32, state.into(), kind.into()]);
                visited.extend(
                    keys.filter(|&key| self.failures.get(key).is_none()).map(|key| (found.reach, key)),
                );
                if visited.len() == known {
                    break;
                }
            }
            if width == 0 {
                break;
            }
        }
        let in_vain =
            visited.into_iter().filter(|&(offset, _)| offset > found.end && offset + STRETCH < found.reach);
        in_vain.for_each(|(_, key)| self.failures.insert(key, 0));
        (found, accepting)
    }
}

fn competes(table: &Table, kind: Kind, comes: Comes<'_>) -> bool {
    !table.is_contextual(kind) || comes(kind)
}
