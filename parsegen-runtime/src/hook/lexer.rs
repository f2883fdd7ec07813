//! The lexer, as its hooks see it.

use alloc::vec::Vec;

use super::Token;
use super::output::Output;
use super::places::Places;
use super::private::{Fate, Names};
use crate::text::Slice;
use crate::token::INVALID;
use crate::{ErrorKind, Span};

/// How many matches and emitted tokens each byte earns. The lexer can save up for one for each byte of the input, and
/// the base, so hooks that get nowhere fill no more memory than the input's own tokens could.
const BASE_ALLOWANCE: usize = 4096;
const ALLOWANCE_PER_BYTE: usize = 16;
/// A hook that has been refused so often will never return.
const MAX_REFUSALS: u32 = 1 << 24;

/// The token that is being read, the input around it, and the tokens before it.
///
/// A predicate stands at its own place in the rule: the text ends there. So does an action, but it runs only once its
/// rule has won, and before the rule's commands. The filter stands after the latest match.
pub struct Lexer<'input, G: Names> {
    pub(super) places: Places<'input>,
    pub(super) token: Token<G::Kind>,
    /// Where the latest match starts, which after `more` is inside the token.
    pub(super) start: usize,
    pub(super) fate: Fate,
    pub(super) mode: usize,
    pub(super) outer_modes: Vec<usize>,
    /// What the actions have emitted, for the filter to see.
    pub(super) emitted: Vec<Token<G::Kind>>,
    pub(super) is_filtering: bool,
    pub(super) output: Output<'input, G>,
    /// Why the lexer has to stop, and where.
    pub(super) fault: Option<(ErrorKind, Span, &'static str)>,
    allowance: usize,
    /// The bytes before this offset have earned their part of it.
    furthest: usize,
    refusals: u32,
}

impl<'input, G: Names> Lexer<'input, G> {
    pub(super) fn new(text: Slice<'input>, start: usize) -> Self {
        Self {
            places: Places::new(text),
            token: Token::new(G::KINDS[usize::from(INVALID)], start..start),
            start,
            fate: Fate::Emit,
            mode: 0,
            outer_modes: Vec::new(),
            emitted: Vec::new(),
            is_filtering: false,
            output: Output::new(text),
            fault: None,
            allowance: text.len() + BASE_ALLOWANCE,
            furthest: 0,
            refusals: 0,
        }
    }

    /// The whole input.
    #[must_use]
    pub fn input(&self) -> &'input G::Text {
        self.places.text.part(0..self.places.text.len())
    }

    /// From the start of the match to the hook's place. After `more`, the [`token`](Self::token) starts earlier.
    #[must_use]
    pub fn span(&self) -> Span {
        Span { start: self.start.min(self.token.span.end), ..self.token.span }
    }

    /// The input in that span.
    #[must_use]
    pub fn text(&self) -> &'input G::Text {
        self.places.text.part(self.span().range())
    }

    /// The input after the hook's place.
    #[must_use]
    pub fn rest(&self) -> &'input G::Text {
        self.places.text.part(self.token.span.end..self.places.text.len())
    }

    /// A character near the hook's place, as ANTLR's `LA`: 1 is the next, and -1 the one before.
    #[must_use]
    pub fn peek(&self, nth: isize) -> Option<char> {
        self.places.character(self.token.span.end, nth)
    }

    /// The line in which the token starts, from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        self.locate(self.token.span.start).0
    }

    /// The column in which the token starts, in characters and from 1.
    #[must_use]
    pub fn column(&self) -> usize {
        self.locate(self.token.span.start).1
    }

    /// The line and the column of any offset.
    #[must_use]
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        self.places.locate(offset)
    }

    /// The token as it stands. In a predicate its kind is not known yet, and so is `Invalid`.
    #[must_use]
    pub fn token(&self) -> Token<G::Kind> {
        self.token
    }

    /// The latest token that has passed the filter and is not hidden.
    #[must_use]
    pub fn previous(&self) -> Option<Token<G::Kind>> {
        self.output.previous
    }

    /// The text that a hook has given to `token`, or else the input in its span.
    #[must_use]
    pub fn text_of(&self, token: Token<G::Kind>) -> &G::Text {
        let text = self.places.text_of(&token);
        text.part(0..text.len())
    }

    /// The mode in which the next match is looked for.
    #[must_use]
    pub fn mode(&self) -> G::Mode {
        G::MODES[self.mode.min(G::MODES.len() - 1)]
    }

    /// The modes that [`Self::pop_mode`] would go back to, the outermost first.
    pub fn outer_modes(&self) -> impl DoubleEndedIterator<Item = G::Mode> + ExactSizeIterator {
        self.outer_modes.iter().map(|&mode| G::MODES[mode.min(G::MODES.len() - 1)])
    }

    /// As the command `type`. `Eof` ends the input for the parser.
    pub fn set_kind(&mut self, kind: G::Kind) {
        (self.token.kind, self.fate) = (kind, Fate::Emit);
    }

    /// As the command `channel`.
    pub fn set_channel(&mut self, channel: u32) {
        self.token.channel = channel;
    }

    /// Gives the token a text that is not the input's. See [`Node::spelling`](crate::Node::spelling).
    pub fn set_text(&mut self, text: &str) {
        if self.spend() {
            self.token.spelling = self.places.spell(text);
        }
    }

    /// As the command `skip`: the match is no token, but the tokens that were emitted stay.
    pub fn skip(&mut self) {
        self.fate = Fate::Skip;
    }

    /// As the command `more`: the match is the beginning of the next token.
    pub fn more(&mut self) {
        self.fate = Fate::More;
    }

    /// As the command `mode`.
    pub fn set_mode(&mut self, mode: G::Mode) {
        self.mode = G::mode_number(mode);
    }

    /// As the command `pushMode`.
    pub fn push_mode(&mut self, mode: G::Mode) {
        if self.spend() {
            self.outer_modes.push(core::mem::replace(&mut self.mode, G::mode_number(mode)));
        }
    }

    /// As the command `popMode`. Tells whether there was a mode to go back to.
    pub fn pop_mode(&mut self) -> bool {
        self.outer_modes.pop().map(|outer| self.mode = outer).is_some()
    }

    /// Adds the next character to the token, unless the input has ended.
    pub fn consume(&mut self) -> Option<char> {
        let next = self.spend().then(|| self.peek(1))??;
        self.token.span.end += if self.places.text.is_str() { next.len_utf8() } else { 1 };
        Some(next)
    }

    /// Makes the token end at `offset`, where the lexer then goes on. It is an error of the parse if that lies before
    /// the token, past the input or inside a character.
    pub fn set_end(&mut self, offset: usize) {
        if offset >= self.token.span.start && self.places.text.is_char_boundary(offset) {
            self.token.span.end = offset;
        } else {
            self.stop(
                ErrorKind::Action,
                "a hook ends this token before its start, past the input or inside a character",
            );
        }
    }

    /// Adds a token. Those of an action come before the match's own token, which keeps only the text after theirs.
    ///
    /// It is an error of the parse if the span starts before the end of the previous token and is not empty, or if it
    /// lies past the input or inside a character.
    ///
    /// # Panics
    ///
    /// If a hook calls it millions of times after the limit on tokens has ended the parse, and so would never return.
    #[inline]
    pub fn emit(&mut self, token: Token<G::Kind>) {
        if !self.spend() {
        } else if !self.is_filtering {
            self.emitted.push(token);
        } else if !self.output.push(token, &self.places) {
            let message = "a hook emits a token here that overlaps another, or lies past the input or inside a character";
            self.stop(ErrorKind::Action, message);
        }
    }

    /// The same, with a text that is not the input's.
    pub fn emit_as(&mut self, token: Token<G::Kind>, text: &str) {
        let spelling = if self.fault.is_none() { self.places.spell(text) } else { 0 };
        self.emit(Token { spelling, ..token });
    }

    /// Emits an invalid token, which is an error of the parse with this message.
    pub fn reject(&mut self, span: impl Into<Span>, message: &str) {
        self.emit_as(Token::new(G::KINDS[usize::from(INVALID)], span), message);
    }

    /// Notes that a match starts at `at`.
    #[inline]
    pub(super) fn begin_match(&mut self, at: usize) {
        let earned = at.saturating_sub(self.furthest).saturating_mul(ALLOWANCE_PER_BYTE);
        self.allowance = self.allowance.saturating_add(earned).min(self.places.text.len() + BASE_ALLOWANCE);
        (self.start, self.furthest) = (at, at.max(self.furthest));
        (self.token.kind, self.fate) = (G::KINDS[usize::from(INVALID)], Fate::Emit);
    }

    /// Whether the lexer may take one more step.
    #[inline]
    pub(super) fn spend(&mut self) -> bool {
        let Some(left) = self.allowance.checked_sub(1) else { return self.refuse() };
        self.allowance = left;
        true
    }

    #[cold]
    fn refuse(&mut self) -> bool {
        self.stop(ErrorKind::Limit, "the lexer's hooks keep it from getting past this place");
        self.refusals += 1;
        assert!(self.refusals < MAX_REFUSALS, "a hook of the lexer is in an endless loop");
        false
    }

    #[cold]
    pub(super) fn stop(&mut self, kind: ErrorKind, message: &'static str) {
        self.fault.get_or_insert((kind, self.token.span, message));
        self.allowance = 0;
    }
}
