//! The tokens of the built-in lexer in a grammar with contextual tokens.
//!
//! A [`Guide`] follows the tokens as they are read, so this source needs nothing from its reader, and lookahead gets
//! the same tokens as the parser. Each is first read *blindly*, with every token competing. If that winner can come, it
//! wins among fewer too. Only otherwise is the text read again, by a [`Contest`].

use core::marker::PhantomData;

use super::{Indentable, Lexing, Scan, TableScan, Tokens};
use crate::error::{self, Expected, Locator};
use crate::lexer::format::LineRole;
use crate::lexer::{Contest, Fits, Lexer, Table};
use crate::lines::{Lead, Read, first_that_fits};
use crate::network::Network;
use crate::predict::{Guide, Pool};
use crate::text::Slice;
use crate::token::{END, INVALID, Kind, Token};
use crate::{Error, Span};

/// Reads blindly by the code of `S`.
pub struct Guided<'input, S> {
    lexer: Lexer<'input>,
    /// The end of the latest token that was pulled.
    at: usize,
    /// The end of the latest blind match that could not come. No byte is read blindly in vain twice.
    blind_from: usize,
    /// Whether a token has come that could not. From there on there is no context.
    is_lost: bool,
    /// The start of the token at which the guide passed a limit. With a warmer cache it might not do so again.
    given_up_at: Option<usize>,
    guide: Guide<'input>,
    contest: Contest,
    grammar: (Network<'input>, usize, &'input Pool),
    scan: PhantomData<S>,
}

impl<'input, S> Guided<'input, S> {
    /// Before the first token of `text`, which is parsed by the network's `entry`.
    #[must_use]
    pub fn new(
        table: &'input Table<'input>,
        text: impl Into<Slice<'input>>,
        (network, entry, pool): (Network<'input>, usize, &'input Pool),
    ) -> Self {
        let lexer = Lexer::new(table, text);
        let length = lexer.text().len();
        Self {
            at: lexer.start(),
            lexer,
            blind_from: 0,
            is_lost: false,
            given_up_at: None,
            guide: Guide::new(network, entry, pool, length),
            contest: Contest::default(),
            grammar: (network, entry, pool),
            scan: PhantomData,
        }
    }

    /// The same source, made to note only what is wrong with the tokens that compete.
    #[must_use]
    pub fn never_blind(self) -> Self {
        Self { blind_from: usize::MAX, ..self }
    }

    #[inline(never)]
    fn contested_token(&mut self, at: usize) -> (Kind, usize) {
        let (lexer, guide) = (&mut self.lexer, &mut self.guide);
        let (kind, end) = self.contest.token(lexer, at, &mut |kind, text| guide.fits(kind, text));
        // A line break is followed only if it turns out to count.
        let is_line_break = lexer.table().line_role(kind) == Some(LineRole::Newline);
        if kind == END || lexer.table().is_skipped(kind) || is_line_break {
            return (kind, end);
        }
        (self.consume(kind, at, end), end)
    }

    /// Moves the guide over a token, which becomes invalid if that passes a limit.
    fn consume(&mut self, mut kind: Kind, at: usize, end: usize) -> Kind {
        let (lexer, guide) = (&self.lexer, &mut self.guide);
        self.is_lost = !guide.consume(kind, || lexer.text().get(at..end));
        if guide.is_exhausted || self.given_up_at == Some(at) {
            (kind, self.given_up_at, self.is_lost) = (INVALID, Some(at), true);
        }
        if self.is_lost {
            self.blind_from = 0;
        }
        kind
    }
}

impl<'input, S: Scan> Lexing<'input> for Guided<'input, S> {
    #[inline]
    fn lexer(&self) -> &Lexer<'input> {
        &self.lexer
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn token(&mut self, at: usize) -> (Kind, usize) {
        if at >= self.blind_from {
            let before = (!S::SKIPS_BLINDLY).then(|| self.lexer.state());
            let (kind, end) = S::token(&mut self.lexer, at);
            let lexer = &self.lexer;
            if lexer.table().is_surely_skipped(kind)
                || self.is_lost
                || kind == END
                || self.guide.consume(kind, || lexer.text().get(at..end))
            {
                return (kind, end);
            }
            self.lexer.restore(before.unwrap_or(self.lexer.state()));
            self.blind_from = end;
        }
        self.contested_token(at)
    }
}

impl<'input, S: Scan> Tokens<'input> for Guided<'input, S> {
    #[inline]
    fn text(&self) -> Slice<'input> {
        self.lexer.text()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pull(&mut self) -> Token {
        loop {
            self.at = self.skip(self.at);
            let (start, (kind, end)) = (self.at, self.token(self.at));
            self.at = end;
            if !self.lexer.table().is_skipped(kind) {
                return Token { kind, span: Span { start, end } };
            }
        }
    }

    fn unexpected(&self, token: Token, expected: &Expected, locator: &mut Locator<'_>) -> Error {
        if self.given_up_at == Some(token.span.start) {
            return error::too_much_lookahead(self.text(), token.span);
        }
        let state = self.lexer.state();
        locator.instead_of(expected, token, state.flaw(token.span.start), state.unfinished())
    }

    fn built_in_lexer(&mut self) -> Option<&mut Lexer<'input>> {
        Some(&mut self.lexer)
    }

    fn again<R>(&mut self, read: impl FnOnce(&mut dyn Tokens<'input>) -> R) -> R {
        read(&mut self.afresh())
    }
}

impl<'input, S: Scan> Indentable<'input> for Guided<'input, S> {
    type Fresh = Guided<'input, TableScan>;

    fn afresh(&self) -> Self::Fresh {
        let fresh = Guided::new(self.lexer.table(), self.text(), self.grammar);
        Guided { given_up_at: self.given_up_at, ..fresh.never_blind() }
    }

    fn follow(&mut self, kind: Kind, start: usize, end: usize) -> Kind {
        if self.is_lost { kind } else { self.consume(kind, start, end) }
    }
}

impl<'input, S: Scan> Read<'input> for Guided<'input, S> {
    #[inline(always)]
    fn lexer_mut(&mut self) -> &mut Lexer<'input> {
        &mut self.lexer
    }

    #[inline]
    fn read(&mut self, at: usize) -> (Kind, usize) {
        // Read blindly, a line break would reach the guide even where it does not count.
        if matches!(self.lexer.byte(at), b'\n' | b'\r') && !self.is_lost {
            return self.contested_token(at);
        }
        self.token(at)
    }

    fn read_plainly(&mut self, at: usize) -> (Kind, usize) {
        self.contest.token(&mut self.lexer, at, &mut |_, _| false)
    }

    #[inline(always)]
    fn skip(&mut self, at: usize) -> usize {
        if S::SKIPS_BLINDLY && at >= self.blind_from { S::skip(&mut self.lexer, at) } else { at }
    }

    fn first_after(&mut self, lead: impl FnOnce() -> Lead, at: usize) -> usize {
        let Self { lexer, contest, guide, is_lost, .. } = self;
        let mut first = |fits: Fits<'_>| first_that_fits(lexer, contest, at, fits);
        let supposed = |guide: &mut Guide<'_>| first(&mut |kind, text| guide.fits(kind, text));
        let found = if *is_lost { None } else { guide.suppose(lead(), supposed) };
        found.unwrap_or_else(|| first(&mut |_, _| false))
    }
}
