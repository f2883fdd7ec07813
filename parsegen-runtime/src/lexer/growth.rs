//! Tells whether more input could turn the tokens at the end of a text into one that the parser can take.
//!
//! Only a match that has read to the end can change. So the search goes on from each such match through the automaton.
//! It carries along the earlier ones, which would swallow the token if they matched, and the keywords that it may spell.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::format::{DEAD, END_CLASS, NO_RULE, NO_TEST, TESTS_AHEAD, TESTS_BEHIND};
use super::{Lexer, Table};
use crate::token::Kind;

/// Past this many points, a search takes it that more input may help.
const MAX_POINTS: usize = 50_000;

/// A match that has met the end of the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    /// Where its token starts, and where the match does, which is later after ANTLR's `more`.
    pub start: usize,
    pub at: usize,
    pub mode: usize,
    pub cause: Cause,
}

/// What has met the end. A match is noted once for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// Any rule, by reading up to it.
    Reach,
    /// A recursive rule.
    Recursion,
    /// A condition, by looking ahead.
    Condition,
    /// The finisher of a token of this kind, which wants more.
    Finisher(Kind),
}

/// The open matches so far, in order.
#[derive(Debug, Default)]
pub(super) struct Watch(pub Vec<Open>);

/// Whether the parser can take a token of this kind that starts at this offset.
type Comes<'a> = &'a mut dyn FnMut(usize, Kind) -> bool;

/// A match after some more text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    state: u16,
    /// The start and the state of each earlier match that goes on too.
    rivals: Vec<(usize, u16)>,
    /// Each keyword that begins so, and how many of its bytes are left.
    keywords: Vec<(usize, usize)>,
}

impl Lexer<'_> {
    /// Makes it note the matches that meet the end of the text. Only the table does so, and no generated scanner.
    pub(crate) fn watch(&mut self) {
        self.watch.get_or_insert_default();
    }

    pub(crate) fn has_met_end(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| !watch.0.is_empty())
    }

    #[cold]
    pub(super) fn note_open(&mut self, start: usize, at: usize, cause: Cause) {
        let open = Open { start, at, mode: self.state.mode, cause };
        self.watch.iter_mut().for_each(|watch| watch.0.push(open));
    }

    /// Whether a token that starts before `until` could become one that `comes`, or one that is skipped.
    pub(crate) fn may_grow(&self, until: usize, comes: Comes<'_>) -> bool {
        let (table, text) = (self.table, self.whole.as_bytes());
        let comes = &mut |start, kind| table.is_skipped(kind) || comes(start, kind);
        let (mut search, mut rivals) = (Search { table, comes, seen: BTreeSet::new() }, Vec::new());
        for &open in self.watch.iter().flat_map(|watch| &watch.0).filter(|open| open.start < until) {
            let (states, may_fall_back) = search.read(open, text);
            if may_fall_back || search.has_other_way(open, text) {
                return true;
            }
            // A token may have been read more than once.
            rivals.retain(|&(start, _)| start < open.start);
            let keywords = table.keywords_after(&text[open.at..], open.mode);
            let point = |&state| Point { state, rivals: rivals.clone(), keywords: keywords.clone() };
            if states.iter().map(point).any(|point| search.finds(open.start, &point)) {
                return true;
            }
            if let [state] = states[..] {
                rivals.push((open.start, state));
            }
        }
        false
    }
}

struct Search<'a> {
    table: &'a Table<'a>,
    comes: Comes<'a>,
    seen: BTreeSet<(usize, Point)>,
}

impl Search<'_> {
    /// The states that the match may have at the end of the text. And whether it has hung on that end, so that a
    /// shorter match of a token that can come may yet win.
    fn read(&mut self, open: Open, text: &[u8]) -> (Vec<u16>, bool) {
        let (table, [start, first_rule, ..]) = (self.table, self.table.modes.get(open.mode));
        let class_at = |at| table.class_at(text, at).map(|(class, _)| class);
        let (mut states, mut at) = (self.settled([start as u16], None, class_at(open.at)), open.at);
        let mut has_fallback = false;
        while let Some((class, width)) = table.class_at(text, at).filter(|_| !states.is_empty()) {
            at += width;
            states = self.settled(
                states.iter().map(|&state| table.row(state).next(class)),
                Some(class),
                class_at(at),
            );
            for &state in &states {
                let rule = self
                    .accepted(open.start, state)
                    .map(|rule| table.keyword(&text[open.at..at], first_rule, rule));
                has_fallback |= rule.is_some_and(|rule| self.fits(open.start, rule, state));
            }
        }
        let reads_end = states.iter().any(|&state| table.row(state).next(END_CLASS) != DEAD);
        (states, has_fallback && (reads_end || open.cause == Cause::Condition))
    }

    /// Whether a token can come that the automaton does not find by itself, and that may be under way.
    fn has_other_way(&mut self, Open { start, at, mode, cause }: Open, text: &[u8]) -> bool {
        let table = self.table;
        let [.., first, last] = table.modes.get(mode);
        let recursive =
            (first..last).filter(|_| cause != Cause::Reach).map(|index| table.recursive_rules.get(index));
        let counted = (0..table.counted_rules.len()).map(|index| table.counted_rules.get(index));
        let mut rules =
            recursive.chain(counted.filter(|it| it[0] == mode).map(|[_, rule, node, _]| [rule, node]));
        let class = table.class_at(text, at).map(|(class, _)| class);
        let has_begun = |node| class.is_none_or(|class| table.admits(node, class));
        match cause {
            Cause::Finisher(kind) => (self.comes)(start, kind),
            _ => rules.any(|[rule, node]| has_begun(node) && (self.comes)(start, table.kind_of(rule))),
        }
    }

    /// The live states that `states` may stand for, between characters of these classes where they are known.
    fn settled(
        &self,
        states: impl IntoIterator<Item = u16>,
        behind: Option<usize>,
        ahead: Option<usize>,
    ) -> Vec<u16> {
        let (table, mut work, mut all) = (self.table, Vec::from_iter(states), Vec::new());
        let classes = |known: Option<usize>| known.map_or(0..table.class_count, |class| class..class + 1);
        while let Some(state) = work.pop() {
            if state != DEAD && !all.contains(&state) {
                all.push(state);
                let answers = match table.test(state) {
                    NO_TEST => 0..0,
                    TESTS_BEHIND => classes(behind),
                    TESTS_AHEAD => classes(ahead),
                    _ => 0..2,
                };
                work.extend(answers.map(|answer| table.row(state).next(answer)));
            }
        }
        all.retain(|&state| table.test(state) == NO_TEST);
        all
    }

    /// Whether at least one more character leads from `first` to a token that can come at `start`.
    fn finds(&mut self, start: usize, first: &Point) -> bool {
        let mut work = self.successors(first);
        while let Some(point) = work.pop() {
            if !self.seen.insert((start, point.clone()))
                || point.rivals.iter().any(|&(start, state)| self.accepted(start, state).is_some())
            {
                continue;
            }
            let spelled = point.keywords.iter().filter(|&&(_, left)| left == 0);
            let keyword = spelled.map(|&(keyword, _)| self.table.keyword_parts(keyword).0).min();
            let at_end = self.settled([self.table.row(point.state).next(END_CLASS)], None, Some(END_CLASS));
            let fits = [point.state].into_iter().chain(at_end).any(|state| {
                let rule = self.accepted(start, state);
                rule.is_some_and(|rule| self.fits(start, keyword.unwrap_or(rule).min(rule), state))
            });
            if fits || self.seen.len() > MAX_POINTS {
                return true;
            }
            work.append(&mut self.successors(&point));
        }
        false
    }

    /// Those after each letter that goes on with a keyword, and after the rest of each class.
    fn successors(&self, point: &Point) -> Vec<Point> {
        let table = self.table;
        // Each letter, with its class and the keywords that are left after it.
        let mut letters: Vec<(Vec<u8>, usize, Vec<_>)> = Vec::new();
        for &(keyword, left) in &point.keywords {
            let (_, spelling, free_bits) = table.keyword_parts(keyword);
            let at = spelling.len() - left;
            let Some((_, width)) = table.class_at(spelling, at) else { continue };
            for bit in [0].into_iter().chain((free_bits[at] != 0).then_some(free_bits[at])) {
                let letter = Vec::from_iter(spelling[at..at + width].iter().map(|byte| byte ^ bit));
                let index = letters.iter().position(|known| known.0 == letter).unwrap_or_else(|| {
                    let class = table.class_at(&letter, 0).map_or(END_CLASS, |(class, _)| class);
                    letters.push((letter, class, Vec::new()));
                    letters.len() - 1
                });
                letters[index].2.push((keyword, left - width));
            }
        }
        let has_rest = |&class: &usize| match letters.iter().filter(|letter| letter.1 == class).count() {
            0 => true,
            taken => taken < table.class_size(class),
        };
        let classes =
            (END_CLASS + 1..table.class_count).filter(|&class| table.row(point.state).next(class) != DEAD);
        let rests = Vec::from_iter(classes.filter(has_rest).map(|class| (class, Vec::new())));
        let mut all = Vec::new();
        for (class, keywords) in
            letters.into_iter().map(|(_, class, keywords)| (class, keywords)).chain(rests)
        {
            let after = |state| self.settled([table.row(state).next(class)], Some(class), None);
            // A rival counts only while it is certain.
            let is_certain = |state| table.test(state) == NO_TEST && state != DEAD;
            let rivals = point.rivals.iter().map(|&(start, state)| (start, table.row(state).next(class)));
            let rivals = Vec::from_iter(rivals.filter(|&(_, state)| is_certain(state)));
            all.extend(after(point.state).into_iter().map(|state| Point {
                state,
                rivals: rivals.clone(),
                keywords: keywords.clone(),
            }));
        }
        all
    }

    /// The earliest rule that `state` accepts among those that compete at `start`.
    fn accepted(&mut self, start: usize, state: u16) -> Option<usize> {
        let table = self.table;
        let first = Some(table.row(state).accepted()).filter(|&rule| rule != NO_RULE)?.into();
        if !table.is_contextual(table.kind_of(first)) {
            return Some(first);
        }
        let mut competes = |kind| !table.is_contextual(kind) || (self.comes)(start, kind);
        table.tied_rules(state).find(|&rule| competes(table.kind_of(rule)))
    }

    /// Whether a match of `rule` is a token that can come, or loses its tie in `state` to one.
    fn fits(&mut self, start: usize, rule: usize, state: u16) -> bool {
        let table = self.table;
        let mut tied = table
            .has_contests()
            .then(|| table.tied_rules(state))
            .into_iter()
            .flatten()
            .map(|rule| table.kind_of(rule));
        (self.comes)(start, table.kind_of(rule))
            || tied.any(|kind| table.is_contextual(kind) && (self.comes)(start, kind))
    }
}
