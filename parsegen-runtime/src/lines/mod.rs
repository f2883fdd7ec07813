//! Turns the line breaks and margins of a text into `#[newline]`, `#[indent]` and `#[dedent]` tokens.
//!
//! A dedent touches the line break before it, so that a block ends with its last line. So after each line break,
//! [`Lines`] looks over the skipped text for the first token of the next line.

mod margin;
mod mend;

use core::mem;

use self::margin::{Blocks, Change, Margin};
use crate::Span;
use crate::lexer::format::LineRole;
use crate::lexer::{Contest, Fits, Flaw, Lexer, LineKinds};
use crate::token::{END, INVALID, Kind, Token};

/// The indent or the dedents that come before the first token of a line: their kind, and how many they are.
pub type Lead = (Kind, usize);

/// Reads the tokens that the grammar's patterns match.
pub trait Read<'input> {
    /// Its lexer.
    fn lexer_mut(&mut self) -> &mut Lexer<'input>;

    /// The kind and the end of the token at `at`, skipped or not.
    fn read(&mut self, at: usize) -> (Kind, usize);

    /// The same where no contextual token competes. It tells the parser nothing.
    fn read_plainly(&mut self, at: usize) -> (Kind, usize);

    /// Passes as many skipped tokens from `at` on as it can without reading another token for good.
    #[inline(always)]
    fn skip(&mut self, at: usize) -> usize {
        at
    }

    /// The start of the first token from `at` on that would not be skipped after `lead`.
    fn first_after(&mut self, lead: impl FnOnce() -> Lead, at: usize) -> usize;
}

/// [`Read::first_after`] among contextual tokens.
pub(crate) fn first_that_fits(
    lexer: &mut Lexer<'_>,
    contest: &mut Contest,
    mut at: usize,
    fits: Fits<'_>,
) -> usize {
    loop {
        let before = lexer.state();
        let (kind, end) = contest.token(lexer, at, fits);
        if !lexer.table().is_skipped(kind) {
            lexer.restore(before);
            return at;
        }
        at = end;
    }
}

/// What the text so far means for its next line break. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Lines {
    kinds: LineKinds,
    place: Place,
    open_brackets: usize,
    /// The blocks around the latest line that was found.
    blocks: Blocks,
    /// How many of the indents that were given have had no dedent.
    depth: usize,
}

#[derive(Clone, Copy)]
enum Place {
    /// At the start of the text, or after a `#[newline]` token.
    Start,
    /// In the gap from such a start to the first token of the next line, with what is still to come in it.
    Gap { gap: Span, change: Change },
    /// After the invalid token for a flaw in a margin.
    Flawed { flaw: Flaw, indents: bool },
    /// In a line that has a token.
    Inside,
    /// The text has no more tokens.
    Done,
}

impl Lines {
    /// At the start of a text.
    ///
    /// # Panics
    ///
    /// If the grammar has no `#[newline]` token.
    pub fn new(lexer: &Lexer<'_>) -> Self {
        let kinds = lexer.table().line_kinds.expect("the grammar has lines");
        Self { kinds, place: Place::Start, open_brackets: 0, blocks: Blocks::default(), depth: 0 }
    }

    /// The kind and the end of the token at `at`, skipped or not. That is where the last one ended.
    #[inline]
    pub fn token<'input>(&mut self, source: &mut impl Read<'input>, at: usize) -> (Kind, usize) {
        if !matches!(self.place, Place::Inside)
            && let Some(token) = self.between_lines(source, at)
        {
            return token;
        }
        let ((kind, end), lexer) = (source.read(at), source.lexer_mut());
        if end == lexer.text().len() || lexer.table().line_role(kind).is_some() {
            return self.note(lexer, kind, end);
        }
        (kind, end)
    }

    /// Passes some of the skipped text from `at` on, for a reader that has no use for it.
    #[inline]
    pub fn skip<'input>(&mut self, source: &mut impl Read<'input>, at: usize) -> usize {
        if let Place::Start = self.place {
            self.find_line(source, at);
        }
        match self.place {
            Place::Inside => {
                let start = source.skip(at);
                if start == source.lexer_mut().text().len() && at < start {
                    self.end_in_skipped_text(source.lexer_mut());
                }
                start
            }
            Place::Gap { gap, change } if change.dedents == 0 && !source.lexer_mut().table().has_modes() => {
                gap.end
            }
            _ => at,
        }
    }

    /// Takes note of a bracket, a line break or the last token.
    fn note(&mut self, lexer: &Lexer<'_>, kind: Kind, end: usize) -> (Kind, usize) {
        match lexer.table().line_role(kind) {
            Some(LineRole::Newline) if self.open_brackets > 0 => return self.blank_lines(lexer, end),
            Some(LineRole::Newline) => self.place = Place::Start,
            Some(role) => self.open_brackets = brackets_after(self.open_brackets, role),
            None if kind == END && self.open_brackets == 0 => {
                self.place = Place::Start;
                return (self.kinds.newline, end);
            }
            None if lexer.table().is_skipped(kind) => self.end_in_skipped_text(lexer),
            None => {}
        }
        (kind, end)
    }

    fn blank_lines(&self, lexer: &Lexer<'_>, from: usize) -> (Kind, usize) {
        (self.kinds.margin, Margin::read(lexer, from).1)
    }

    /// A line whose break is skipped goes on in the next, so the text cannot end it.
    #[cold]
    fn end_in_skipped_text(&mut self, lexer: &Lexer<'_>) {
        if self.open_brackets == 0 && is_line_break(lexer.byte(lexer.text().len() - 1)) {
            self.place = Place::Done;
        }
    }

    /// Looks from `start` for the first line that has a token, and works out what its margin does.
    #[inline(never)]
    fn find_line<'input>(&mut self, source: &mut impl Read<'input>, start: usize) {
        let lexer = source.lexer_mut();
        let (length, before, mut at) = (lexer.text().len(), lexer.state(), start);
        let (margin, end) = loop {
            let (margin, after) = Margin::read(source.lexer_mut(), at);
            let first = source.first_after(|| self.lead(margin), after);
            if first == length {
                break (Margin::default(), first);
            }
            match is_line_break(source.lexer_mut().byte(first)).then(|| source.read_plainly(first)) {
                Some((kind, end)) if kind == self.kinds.newline => at = end,
                _ => break (margin, first),
            }
        };
        source.lexer_mut().restore(before);
        let change = self.kinds.blocks.map_or_else(Change::default, |_| self.blocks.enter(margin));
        self.place = Place::Gap { gap: Span { start, end }, change };
    }

    /// What would come before a line with this margin.
    fn lead(&self, margin: Margin) -> Lead {
        let Some([indent, dedent]) = self.kinds.blocks else { return Lead::default() };
        let change = self.blocks.clone().enter(margin);
        if change.indents { (indent, 1) } else { (dedent, change.dedents) }
    }

    /// The token at `at`, unless it is the first of a line.
    #[inline(never)]
    fn between_lines<'input>(&mut self, source: &mut impl Read<'input>, at: usize) -> Option<(Kind, usize)> {
        if let Place::Start = self.place {
            self.find_line(source, at);
        }
        let [indent, dedent] = self.kinds.blocks.unwrap_or_default();
        let indents = match &mut self.place {
            Place::Gap { change, .. } if change.dedents > 0 => {
                (change.dedents, self.depth) = (change.dedents - 1, self.depth - 1);
                return Some((dedent, at));
            }
            &mut Place::Gap { gap, .. } if at < gap.end => {
                return Some(self.skipped(source, at, at == gap.start));
            }
            &mut Place::Gap { change: Change { flaw: Some(flaw), indents, .. }, .. } => {
                self.place = Place::Flawed { flaw, indents };
                return Some((INVALID, at));
            }
            Place::Gap { change: Change { indents, .. }, .. } | Place::Flawed { indents, .. } => {
                mem::take(indents)
            }
            _ => false,
        };
        if indents {
            self.depth += 1;
            return Some((indent, at));
        }
        let has_token = at < source.lexer_mut().text().len();
        self.place = if has_token { Place::Inside } else { Place::Done };
        (!has_token).then_some((END, at))
    }

    /// A token of the gap between two lines.
    fn skipped<'input>(&self, source: &mut impl Read<'input>, at: usize, starts_line: bool) -> (Kind, usize) {
        let blanks = starts_line.then(|| self.blank_lines(source.lexer_mut(), at));
        blanks.filter(|&(_, end)| at < end).unwrap_or_else(|| match source.read_plainly(at) {
            (kind, end) if kind == self.kinds.newline => self.blank_lines(source.lexer_mut(), end),
            token => token,
        })
    }

    /// What an error shows in place of the latest `token` and what it says of that, if the token was made here.
    ///
    /// A dedent is due to the line after it, and a token that the end of the text has made is due to that end.
    pub fn blame(&self, lexer: &Lexer<'_>, token: Token) -> Option<(Token, Flaw)> {
        let role = lexer.table().line_role(token.kind).filter(|role| role.is_made_by_lexer());
        let span = match (self.place, role) {
            (Place::Flawed { flaw, .. }, None) if token.kind == INVALID => return Some((token, flaw)),
            (Place::Gap { gap, .. }, Some(LineRole::Dedent)) if gap.start == token.span.start => {
                Span { start: gap.end, end: gap.end }
            }
            _ => token.span,
        };
        let length = lexer.text().len();
        Some((
            if span.start == length { Token::end(length) } else { Token { span, ..token } },
            Flaw::Misplaced(role?),
        ))
    }
}

/// A bracket that closes nothing is left to the parser.
fn brackets_after(open: usize, role: LineRole) -> usize {
    (open + usize::from(role == LineRole::Open)).saturating_sub(usize::from(role == LineRole::Close))
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
