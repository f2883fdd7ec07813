//! All the tokens of a text, kept so that a parser can read them several times, and repaired in between.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::leaves::Leaves;
use crate::recover::Repair;
use crate::source::Tokens;
use crate::text::Slice;
use crate::token::{END, INVALID, Kind, Token};
use crate::{Error, Span};

/// Room is reserved for a token in every four bytes, up to this many tokens.
const MAX_RESERVED: usize = 1 << 20;

/// A token in half the room.
#[derive(Clone, Copy)]
struct Packed {
    kind: Kind,
    start: u32,
    end: u32,
}

/// What repairs have done up to a token.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// How many of the tokens before it were made up.
    made_up: u32,
    /// At how many places before it tokens were dropped.
    gaps: u32,
    /// The index after the longest match that starts with it.
    reach: u32,
}

/// The tokens that are not skipped. The last is [`END`].
#[derive(Default)]
pub struct Row {
    tokens: Vec<Packed>,
    /// One for each token, or none before a repair.
    tallies: Vec<Tally>,
}

/// The tokens of one parse. `T` is the type of the user's own.
pub struct List<'input, T = ()> {
    pub(super) text: Slice<'input>,
    pub(super) row: Row,
    /// The user's value of each token, until its action takes it.
    pub(super) payloads: Vec<Option<T>>,
    /// What the user's lexer said of each [`INVALID`] token.
    complaints: Vec<Error>,
    pub(super) is_too_long: bool,
}

impl<'input> List<'input> {
    /// The tokens of the built-in lexer.
    #[inline]
    pub fn pull(mut source: impl Tokens<'input>) -> Self {
        let text = source.text();
        Self::new(text, Row::pull(&mut source))
    }
}

impl<'input, T> List<'input, T> {
    /// The same for the tokens of a user's lexer.
    pub fn collect(
        text: impl Into<Slice<'input>>,
        tokens: impl Iterator<Item = Result<(Token, T), Error>>,
    ) -> Self {
        let mut list = Self::new(text.into(), Row::default());
        for token in tokens {
            let (token, payload) =
                token.map(|(token, payload)| (token, Some(payload))).unwrap_or_else(|error| {
                    let span = error.span();
                    list.complaints.push(error);
                    (Token { kind: INVALID, span }, None)
                });
            list.is_too_long |= u32::try_from(token.span.start.max(token.span.end)).is_err();
            list.row.tokens.push(token.into());
            list.payloads.push(payload);
        }
        list.row.tokens.push(Token::end(list.text.len()).into());
        list
    }

    fn new(text: Slice<'input>, row: Row) -> Self {
        Self {
            text,
            row,
            payloads: Vec::new(),
            complaints: Vec::new(),
            is_too_long: u32::try_from(text.len()).is_err(),
        }
    }

    /// What [`Self::collect`] was given, as a tree has it.
    #[must_use]
    pub fn leaves(&self) -> Leaves<'input> {
        let mut complaints = self.complaints.iter().cloned();
        let tokens = self.row.tokens.iter().zip(&self.payloads).map(|(&token, payload)| {
            payload.is_none().then(|| complaints.next()).flatten().map_or(Ok(token.into()), Err)
        });
        Leaves::collect(self.text, tokens)
    }

    /// Carries out `repairs`, which are for `leaves`.
    pub(super) fn repair(&mut self, leaves: &Leaves<'_>, repairs: &[Repair]) {
        // The spans of a user's tokens stay as they were given.
        if leaves.table.is_some() {
            self.row.tokens = (0..leaves.read.len()).map(|index| leaves.token(index).into()).collect();
        }
        let (origins, mut payloads) = (self.row.repair(repairs), core::mem::take(&mut self.payloads));
        if !payloads.is_empty() {
            self.payloads = origins.into_iter().map(|origin| payloads.get_mut(origin?)?.take()).collect();
        }
    }

    /// Moves each made-up token that starts a match up to the next token of that match, as a tree does.
    pub(super) fn settle_made_up(&mut self) {
        let (row, mut run) = (&mut self.row, 0);
        for index in 0..row.tokens.len() {
            if !row.is_made_up(index) {
                let moved = (run..index).find(|&made_up| row.tallies[made_up].reach as usize > index);
                let start = row.tokens[index].start;
                for token in &mut row.tokens[moved.unwrap_or(index)..index] {
                    (token.start, token.end) = (start, start);
                }
                run = index + 1;
            }
        }
    }
}

impl Row {
    /// No sentence goes on after an invalid token, and a repair reads the text again, so it stops there.
    #[inline]
    pub(crate) fn pull<'input>(source: &mut (impl Tokens<'input> + ?Sized)) -> Self {
        let length = source.text().len();
        let mut tokens: Vec<Packed> = Vec::with_capacity((length / 4).min(MAX_RESERVED) + 1);
        while u32::try_from(length).is_ok() && tokens.last().is_none_or(|last| last.kind > INVALID) {
            tokens.push(source.pull().into());
        }
        Self { tokens, tallies: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.tokens.len()
    }

    #[inline(always)]
    pub(crate) fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(END, |token| token.kind)
    }

    /// The token at `index`, or the last if there are not so many.
    #[inline(always)]
    pub(crate) fn token(&self, index: usize) -> Token {
        self.tokens.get(index).or(self.tokens.last()).map_or(Token::end(0), |&token| token.into())
    }

    #[inline(always)]
    pub(crate) fn is_repaired(&self) -> bool {
        !self.tallies.is_empty()
    }

    #[inline]
    pub(crate) fn is_made_up(&self, index: usize) -> bool {
        self.tallies.get(index + 1).is_some_and(|next| next.made_up > self.tallies[index].made_up)
    }

    /// How many of these tokens were made up, and whether any were dropped between them.
    pub(crate) fn repairs_in(&self, Range { start, end }: Range<usize>) -> (usize, bool) {
        let tally = |index| self.tallies.get(index).or(self.tallies.last()).copied().unwrap_or_default();
        if end <= start {
            return (0, false);
        }
        ((tally(end).made_up - tally(start).made_up) as usize, tally(end - 1).gaps > tally(start).gaps)
    }

    /// Notes that these tokens are a match.
    pub(crate) fn note_match(&mut self, Range { start, end }: Range<usize>) {
        if let Some(tally) = self.tallies.get_mut(start) {
            tally.reach = tally.reach.max(end as u32);
        }
    }

    /// Gives the index that each token had before, unless it is made up. Such a one touches the token before it.
    fn repair(&mut self, repairs: &[Repair]) -> Vec<Option<usize>> {
        let old = core::mem::take(&mut self.tokens);
        let (mut origins, mut tally, mut next) = (Vec::new(), Tally::default(), 0);
        let last = Repair { dropped: old.len()..old.len(), inserted: vec![] };
        for Repair { dropped, inserted } in repairs.iter().chain([&last]) {
            self.tokens.extend(&old[next..dropped.start]);
            origins.extend((next..dropped.start).map(Some));
            self.tallies.resize(self.tokens.len(), tally);
            let end = dropped.start.checked_sub(1).map_or(0, |before| old[before].end);
            for &kind in inserted {
                self.tokens.push(Packed { kind, start: end, end });
                origins.push(None);
                self.tallies.push(tally);
                tally.made_up += 1;
            }
            tally.gaps += u32::from(!dropped.is_empty());
            next = dropped.end;
        }
        origins
    }
}

impl From<Token> for Packed {
    #[inline(always)]
    fn from(Token { kind, span }: Token) -> Self {
        Self { kind, start: span.start as u32, end: span.end as u32 }
    }
}

impl From<Packed> for Token {
    #[inline(always)]
    fn from(Packed { kind, start, end }: Packed) -> Self {
        Self { kind, span: Span { start: start as usize, end: end as usize } }
    }
}
