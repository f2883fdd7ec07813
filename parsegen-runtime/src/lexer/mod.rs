//! The table-driven lexer: a [`Table`] and a text go in, tokens come out.
//!
//! It takes linear time over a whole input, and recurses only from one condition into another. It allocates only for
//! a stack of modes, a recursive token, and a long fallback, condition or count. Generated scanners hand it whatever
//! is rare.

mod automaton;
mod contest;
mod finish;
pub mod format;
mod frames;
mod growth;
mod hooked;
mod judge;
mod recursive;
mod stacks;
mod table;
mod threads;

use alloc::boxed::Box;

use self::automaton::{Failures, Field, Match, Open, Plain};
pub(crate) use self::contest::{Contest, Fits};
use self::finish::Answer;
pub use self::finish::{Finish, Finisher, finish};
use self::format::{CHANGES_MODE, CONTINUES, FINISHES, HIDES_KEYWORDS, HIDES_TOKEN, KEEPS, POP, PUSH};
use self::growth::{Cause, Watch};
pub(crate) use self::hooked::Miss;
use self::recursive::{Budget, Conditions};
use self::stacks::{Stack, Stacks};
pub(crate) use self::table::LineKinds;
pub use self::table::Table;
use crate::scan::{Input, Windows};
use crate::text::Slice;
use crate::token::{END, INVALID, Kind};

/// How often rules that match nothing may change the mode at one offset, apart from leaving modes.
const MAX_EMPTY_MATCHES: usize = 16;

/// Finds the longest match at an offset, unless a search has used up its budget.
type Matcher = fn(&mut Lexer<'_>, usize) -> Option<Match>;

/// Why some text is an [`INVALID`] token, or why its text cannot stand for a token in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// No token reads so, whatever follows.
    Unrecognized,
    /// The input ends inside a token.
    CutShort,
    /// A recursive token can be read in too many ways to try them all.
    TooAmbiguous,
    /// A line is indented less than the one before it, but like no block around that.
    Misaligned,
    /// How a line compares with its block depends on the width of a tab.
    MixedTabs,
    /// It is a valid token that stands for the shape of lines.
    Misplaced(format::LineRole),
}

/// Splits a text into tokens.
///
/// If the grammar has modes, ask for the tokens in order, the latest as often as you like unless it is empty.
/// Otherwise any offset may be asked again.
#[derive(Debug)]
pub struct Lexer<'input> {
    /// The text up to the [cut](Self::cut), if there is one.
    input: Input<'input>,
    /// The table reads this, since `EOF` and finishers make a token depend on what comes after it.
    whole: Slice<'input>,
    table: &'input Table<'input>,
    state: State,
    stacks: Stacks,
    /// The start, kind and end of the latest token.
    latest: (usize, Kind, usize),
    failures: Failures,
    budget: Budget,
    bytes_read: usize,
    watch: Option<Box<Watch>>,
    windows: Windows,
}

/// All that the tokens so far have changed in a lexer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    mode: usize,
    outer_modes: Stack,
    /// The offset of the latest empty match, and how many more there may be at it.
    empty_matches: (usize, usize),
    /// The start and the flaw of an invalid token that takes the rest of the input.
    last_flaw: (usize, Flaw),
    unfinished: Option<usize>,
}

impl State {
    /// What is wrong with the [`INVALID`] token that was found at `start`.
    pub fn flaw(&self, start: usize) -> Flaw {
        if self.last_flaw.0 == start { self.last_flaw.1 } else { Flaw::Unrecognized }
    }

    /// The start of the first token so far that fell back from a longer one, which the end of the input cut short.
    pub fn unfinished(&self) -> Option<usize> {
        self.unfinished
    }
}

impl<'input> Lexer<'input> {
    /// A lexer in the first mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn new(table: &'input Table<'input>, text: impl Into<Slice<'input>>) -> Self {
        let text = text.into();
        Self {
            input: Input::new(text),
            whole: text,
            table,
            state: State {
                mode: 0,
                outer_modes: Stack::default(),
                empty_matches: (0, MAX_EMPTY_MATCHES),
                last_flaw: (text.len(), Flaw::Unrecognized),
                unfinished: None,
            },
            stacks: Stacks::default(),
            latest: (text.len(), END, text.len()),
            failures: Failures::default(),
            budget: Budget::default(),
            bytes_read: 0,
            watch: None,
            windows: Windows::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> State {
        self.state
    }

    /// Goes back to where it had this `state`, or on to there.
    pub(crate) fn restore(&mut self, state: State) {
        (self.state, self.latest.0) = (state, usize::MAX);
    }

    /// Makes the text stop at `end`, the end of a token. The grammar must have one mode.
    pub(crate) fn cut(&mut self, end: usize) {
        self.input = Input::new(self.whole.get(0..end));
        self.windows = Windows::new();
        if self.latest.0 >= end {
            self.latest.0 = usize::MAX;
        }
    }

    /// The text, with what lies after the cut.
    pub(crate) fn whole(&self) -> Slice<'input> {
        self.whole
    }

    /// Where the first token starts.
    #[inline]
    #[must_use]
    pub fn start(&self) -> usize {
        self.table.start(self.text())
    }

    /// The table it was given.
    #[inline(always)]
    #[must_use]
    pub fn table(&self) -> &'input Table<'input> {
        self.table
    }

    /// The text, with the means to scan it.
    #[inline(always)]
    #[must_use]
    pub fn input(&self) -> Input<'input> {
        self.input
    }

    /// The text, up to the cut.
    #[inline(always)]
    #[must_use]
    pub fn text(&self) -> Slice<'input> {
        self.input.text()
    }

    /// The byte at `at`, or 0 past the end.
    #[inline(always)]
    #[must_use]
    pub fn byte(&self, at: usize) -> u8 {
        self.input.byte(at)
    }

    /// [`Input::run`], for a class that fills much of a text. It must be the only one to use this `WINDOW`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<const WINDOW: usize, const LOW: u128, const HIGH: u128>(&mut self, at: usize) -> usize {
        self.windows.run::<WINDOW, LOW, HIGH>(&self.input, at)
    }

    /// The kind and the end of the token at `at`, skipped or not. One that changes the mode may be empty.
    ///
    /// An [`INVALID`] token is all that could still have been the beginning of a token, or one character.
    #[inline]
    pub fn token(&mut self, at: usize) -> (Kind, usize) {
        let (kind, end) = self.peek(at);
        if end == at {
            // The next token starts here too.
            self.latest.0 = usize::MAX;
        }
        (kind, end)
    }

    #[inline]
    fn peek(&mut self, at: usize) -> (Kind, usize) {
        if self.latest.0 != at {
            let (kind, end) = self.read(at);
            self.latest = (at, kind, end);
        }
        (self.latest.1, self.latest.2)
    }

    /// [`Self::token`], for a generated scanner that has met something rare.
    #[cold]
    #[inline(never)]
    pub fn rare_token(&mut self, at: usize) -> (Kind, usize) {
        self.token(at)
    }

    /// The start of the first token from `at` on that is not skipped.
    pub fn skip(&mut self, mut at: usize) -> usize {
        loop {
            match self.peek(at) {
                (kind, end) if self.table.is_skipped(kind) => at = end,
                _ => return at,
            }
        }
    }

    /// What is wrong with the [`INVALID`] token that this lexer found at `start`.
    #[must_use]
    pub fn flaw(&self, start: usize) -> Flaw {
        self.state.flaw(start)
    }

    /// Whether reading on from `at` may repeat a long failure, which only [`Self::token`] avoids.
    #[inline(always)]
    #[must_use]
    pub fn may_fail_again(&self, at: usize) -> bool {
        self.failures.cover(at)
    }

    /// The kind of text that `rule` of the first mode matched, which may be a keyword.
    #[must_use]
    pub fn keyword_or(&self, rule: usize, start: usize, end: usize) -> Kind {
        self.table.kind_of(self.table.keyword(&self.text().as_bytes()[start..end], 0, rule))
    }

    /// A measure of the work done so far, which grows in proportion to the text.
    #[must_use]
    pub fn steps(&self) -> usize {
        self.bytes_read + self.budget.spent
    }

    #[inline(never)]
    fn read(&mut self, start: usize) -> (Kind, usize) {
        self.read_by(start, Self::longest_match)
    }

    /// The token at `start`, where `longest_match` says which rule wins at an offset.
    #[inline(always)]
    fn read_by(
        &mut self,
        start: usize,
        mut longest_match: impl FnMut(&mut Self, usize) -> Option<Match>,
    ) -> (Kind, usize) {
        let text = self.whole;
        if start >= self.text().len() {
            return (END, start);
        }
        // The kinds of the latest rule that the token goes on from, and of one that hides it. Both are skipped.
        let (mut at, mut begun, mut hidden) = (start, INVALID, None);
        loop {
            let Some(found) = longest_match(self, at) else {
                return self.invalid_rest(start, Flaw::TooAmbiguous);
            };
            if found.reach == text.len() {
                self.note_open(start, at, Cause::Reach);
            }
            if !found.is_found() {
                return if at == text.len() { (begun, at) } else { self.invalid(start, found.reach) };
            }
            if found.reach == text.len() && found.end < found.reach {
                self.state.unfinished.get_or_insert(start);
            }
            let (mut rule, mut end) = (usize::from(found.rule), found.end);
            let [kind, flags, ..] = self.table.rules.get(rule);
            if flags == 0 && at == start {
                return (kind as Kind, end);
            }
            if flags & HIDES_KEYWORDS != 0 && end > at && found.may_be_keyword {
                let [_, first_rule, ..] = self.table.modes.get(self.state.mode);
                rule = self.table.keyword(&text.as_bytes()[at..end], first_rule, rule);
            }
            let [kind, flags, kept, finisher, first_change, last_change] = self.table.rules.get(rule);
            if flags & KEEPS != 0 {
                end = end.min(at + kept);
            }
            if flags & FINISHES != 0 {
                let rest = text.get(end..text.len());
                let answer = self.table.finishers[finisher](text.get(at..end), rest);
                match answer.finish() {
                    Finish::Take(length) if rest.is_char_boundary(length) => end += length,
                    Finish::Take(length) if length < rest.len() => return (INVALID, end),
                    Finish::Invalid => return (INVALID, end),
                    Finish::Take(_) | Finish::Incomplete => {
                        self.note_open(start, at, Cause::Finisher(hidden.unwrap_or(kind as Kind)));
                        let is_length = matches!(answer, Answer::Length(Some(_)));
                        return if is_length {
                            (INVALID, end)
                        } else {
                            self.invalid_rest(start, Flaw::CutShort)
                        };
                    }
                }
            }
            let ends_token = flags & CONTINUES == 0 && end > start;
            if end == at && !ends_token && !self.may_match_nothing(at, flags) {
                return if at == text.len() { (begun, at) } else { self.invalid(start, at) };
            }
            if !(first_change..last_change).all(|change| self.change_mode(change)) {
                return if end > start { (INVALID, end) } else { self.invalid(start, end) };
            }
            if ends_token || !self.table.is_skipped(kind as Kind) {
                return (hidden.unwrap_or(kind as Kind), end);
            }
            (at, begun) = (end, kind as Kind);
            if flags & HIDES_TOKEN != 0 {
                hidden = Some(begun);
            }
        }
    }

    /// Whether a rule with these flags may match the empty text at `at`. Modes must not go round for ever.
    #[cold]
    fn may_match_nothing(&mut self, at: usize, flags: usize) -> bool {
        let left = match self.state.empty_matches {
            (latest, left) if latest == at => left,
            _ => self.stacks.depth(self.state.outer_modes) + MAX_EMPTY_MATCHES,
        };
        self.state.empty_matches = (at, left.saturating_sub(1));
        left > 0 && flags & CHANGES_MODE != 0
    }

    /// `None` if the recursive rules have used up their budget.
    #[inline(always)]
    fn longest_match(&mut self, at: usize) -> Option<Match> {
        match self.table.matcher {
            Some(matcher) => matcher(self, at),
            None => Some(Open.finish(self, self.first_state(), at, &[], &mut Plain)),
        }
    }

    /// Where the automaton starts in the present mode.
    #[inline(always)]
    fn first_state(&self) -> u16 {
        self.table.modes.get(self.state.mode)[0] as u16
    }

    /// The longest match among the rules of `field`, for a table whose only need is recursion.
    #[inline(always)]
    fn recursive_match(&mut self, at: usize, field: &mut impl Field) -> Option<Match> {
        let rival = self.search(at, field, &mut Plain)?;
        Some(field.finish(self, self.first_state(), at, &[rival], &mut Plain))
    }

    /// The longest match of the recursive rules of `field`.
    #[inline(always)]
    fn search(
        &mut self,
        at: usize,
        field: &mut impl Field,
        conditions: &mut impl Conditions,
    ) -> Option<Match> {
        let (table, text, mode) = (self.table, self.whole.as_bytes(), self.state.mode);
        if !recursive::may_start(table, text, mode, at) {
            return Some(Match::none(at));
        }
        let competes = &mut |rule| field.has(table, rule);
        let found = recursive::longest_match(table, text, mode, at, &mut self.budget, competes, conditions)?;
        if found.reach == text.len() {
            self.note_open(at, at, Cause::Recursion);
        }
        Some(found)
    }

    /// False if there is no mode to go back to.
    fn change_mode(&mut self, change: usize) -> bool {
        let [operation, mode] = self.table.mode_changes.get(change);
        let State { mode: current, outer_modes: outer, .. } = &mut self.state;
        match operation {
            PUSH => *outer = self.stacks.push(*outer, core::mem::replace(current, mode)),
            POP => match self.stacks.pop(*outer) {
                Some(popped) => (*current, *outer) = popped,
                None => return false,
            },
            _ => *current = mode,
        }
        true
    }

    #[cold]
    fn invalid(&mut self, start: usize, reach: usize) -> (Kind, usize) {
        let text = self.whole;
        if reach == text.len() {
            return self.invalid_rest(start, Flaw::CutShort);
        }
        let end = (reach.max(start + 1)..text.len()).find(|&end| text.is_char_boundary(end));
        (INVALID, end.unwrap_or(text.len()))
    }

    #[cold]
    fn invalid_rest(&mut self, start: usize, flaw: Flaw) -> (Kind, usize) {
        self.state.last_flaw = (start, flaw);
        (INVALID, self.text().len())
    }
}
