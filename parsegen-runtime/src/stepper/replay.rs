//! Runs the stepper over a whole input to explain a failure.
//!
//! The parser cannot explain its own failure. It may have looked ahead and stopped before the faulty token, or
//! have left an option behind that the token could also have continued.

use alloc::vec::Vec;

use super::recent::Move;
use super::{Memory, Outcomes, Stacks, Stepper};
use crate::Span;
use crate::brackets::{Bracket, Unclosed};
use crate::error::{self, Error, ErrorKind, Locator};
use crate::guard_log::{Event, GuardLog, Logged};
use crate::network::Network;
use crate::source::{Lexing, Tokens};
use crate::text::Slice;
use crate::token::{END, Kind, Token};

/// The work allowed for any input, and for each token. A deterministic grammar needs at most a few steps for
/// each frame that a token pushes or pops, and only in a stack that it has not seen before.
pub(super) const BASE_WORK: u64 = 1 << 21;
pub(super) const WORK_PER_TOKEN: u64 = 128;

/// The position that a parser's input has when the token with this index is next.
pub type Position = fn(usize, Token) -> usize;

/// The error in `tokens`, on which the parser of `entry` failed after `log`.
#[cold]
pub(crate) fn replay(
    network: Network<'_>,
    entry: usize,
    tokens: &mut dyn Tokens<'_>,
    position: Position,
    log: &GuardLog,
) -> Error {
    let (text, mut open) = (tokens.text(), Vec::<Unclosed>::new());
    let (mut walk, mut consumed) = (Walk::new(network, entry, text), Token::end(0));
    let mut roles = alloc::vec![None; network.tokens().into()];
    let (token, outcomes) = walk.until_stuck(tokens, position, log, |_, next, _, _| {
        let Token { kind, span } = core::mem::replace(&mut consumed, next);
        let role =
            || Bracket::of(text.get(span.range()).as_bytes()).filter(|_| network.spelling(kind).is_some());
        match *roles[usize::from(kind)].get_or_insert_with(role) {
            Some(Bracket::Open(closer)) => open.push(Unclosed { span, closer }),
            Some(Bracket::Close(closer)) => _ = open.pop_if(|it| it.closer == closer),
            None => {}
        }
        true
    });
    let mut error = walk.error(token, &outcomes, tokens);
    if let Some(open) = open.last().filter(|_| token == consumed && error.kind() == ErrorKind::Syntax)
        && open.explains(network, token.kind, error.expected())
    {
        error.set_opening(open.span, Locator::new(text).place(open.span.start).0);
    }
    error
}

impl Stepper<'_> {
    /// The error for the one of `tokens` that starts at `at`, which `stacks` cannot consume.
    #[cold]
    pub(crate) fn error_at<'input>(
        &mut self,
        stacks: Stacks,
        at: usize,
        tokens: &mut impl Lexing<'input>,
    ) -> Error {
        let ((kind, end), text) = (tokens.token(at), tokens.text());
        let expected = self.expected_instead(stacks, kind, text.get(at..end), &mut |_| None);
        tokens.unexpected(Token { kind, span: Span { start: at, end } }, &expected, &mut Locator::new(text))
    }
}

/// A stepper on its way through a text.
pub(super) struct Walk<'a> {
    pub stepper: Stepper<'a>,
    pub stacks: Stacks,
    pub text: Slice<'a>,
}

impl<'a> Walk<'a> {
    pub fn new(network: Network<'a>, entry: usize, text: Slice<'a>) -> Self {
        Self::with_memory(network, entry, text, Memory::default())
    }

    pub fn with_memory(network: Network<'a>, entry: usize, text: Slice<'a>, memory: Memory) -> Self {
        let mut stepper = Stepper { memory, work_limit: BASE_WORK, ..Stepper::new(network) };
        Self { stacks: stepper.start(entry), stepper, text }
    }

    /// Moves over a token, if it fits.
    pub fn consume(&mut self, kind: Kind, guards: Outcomes<'_>) -> bool {
        let after = self.stepper.advance(self.stacks, kind, guards);
        self.move_to(after.unwrap_or(Stacks::NONE))
    }

    /// Goes on with the stacks after a token, if there are any.
    pub fn move_to(&mut self, after: Stacks) -> bool {
        if after == Stacks::NONE || self.stepper.is_exhausted() {
            return false;
        }
        self.stacks = after;
        self.stepper.work_limit += WORK_PER_TOKEN;
        true
    }

    /// Moves over a token as it has lately, if it has.
    #[inline(always)]
    pub fn repeat(&mut self, kind: Kind) -> Option<Move> {
        let known = *self.stepper.memory.recent.find(self.stacks, kind)?;
        self.stacks = known.to;
        self.stepper.work_limit += WORK_PER_TOKEN;
        Some(known)
    }

    /// Consumes tokens, and gives the one that it cannot consume, with the outcomes of the guards before it.
    ///
    /// `watch` sees the source, each token, and the stacks and the outcomes before it. It tells whether the walk is to go on.
    pub fn until_stuck<'input>(
        &mut self,
        tokens: &mut dyn Tokens<'input>,
        position: Position,
        log: &GuardLog,
        mut watch: impl FnMut(&mut dyn Tokens<'input>, Token, Stacks, &[Logged]) -> bool,
    ) -> (Token, Vec<Logged>) {
        let (mut index, mut blamed) = (0, (Stacks::NONE, (Token::end(self.text.len()), Vec::new())));
        let (mut entries, mut outcomes) = (log.entries(), Vec::new());
        let mut coming = entries.next();
        loop {
            let (token, from) = (tokens.pull(), self.stacks);
            index += 1;
            if coming.is_none() && self.repeat(token.kind).is_some() {
                if watch(tokens, token, from, &[]) {
                    continue;
                }
                self.stacks = from;
                return (token, Vec::new());
            }
            let position = if token.kind == END { usize::MAX } else { position(index - 1, token) };
            outcomes.clear();
            while let Some(entry) = coming.filter(|entry| entry.at <= position) {
                outcomes.push(entry);
                coming = entries.next();
            }
            // Only a guard that prediction could not run makes the parser fail on a sentence. Blame that guard.
            if coming.is_none()
                && outcomes.iter().rev().find_map(Logged::guard).is_some_and(|(_, held)| !held)
            {
                blamed = (self.stacks, (token, outcomes.clone()));
            }
            let (network, text, mut is_plain) = (self.stepper.network, self.text, outcomes.is_empty());
            let latest = self.follow_visits(token.kind, &outcomes);
            // A parser that has gone on by a guard has run every guard on its way.
            let is_whole = coming.is_some() && latest.iter().filter_map(Logged::guard).any(|(_, held)| held);
            let unlisted =
                |guard| (is_whole && latest.iter().all(|it| it.of(guard).is_none())).then_some(false);
            let guards = &mut |guard| {
                let next = text.get(token.span.range());
                is_plain = false;
                network
                    .guard(guard, Some(next))
                    .or_else(|| Logged::find(latest, guard))
                    .or_else(|| unlisted(guard))
            };
            if !watch(tokens, token, self.stacks, latest) || !self.consume(token.kind, guards) {
                self.stacks = from;
                return (token, outcomes);
            }
            if token.kind == END {
                self.stacks = blamed.0;
                return blamed.1;
            }
            if is_plain {
                self.stepper.memory.recent.remember(Move {
                    from,
                    kind: token.kind,
                    to: self.stacks,
                    may_end: false,
                });
            }
        }
    }

    /// Where a guard has given both answers before one token, moves on to the last decision and gives its outcomes.
    fn follow_visits<'log>(&mut self, kind: Kind, outcomes: &'log [Logged]) -> &'log [Logged] {
        if outcomes.iter().filter_map(Logged::guard).all(|(guard, _)| Logged::find(outcomes, guard).is_some())
        {
            return outcomes;
        }
        let (mut stacks, mut latest) = ((self.stacks, false), 0);
        for (index, entry) in outcomes.iter().enumerate() {
            let Event::Visit(state) = entry.event else { continue };
            let guards = &mut |guard| Logged::find(&outcomes[latest..index], guard);
            (stacks, latest) = ((self.stepper.seek(stacks, kind, &[state], guards).stacks, true), index);
        }
        if stacks.0 == Stacks::NONE {
            return outcomes;
        }
        self.stacks = stacks.0;
        &outcomes[latest..]
    }

    /// The error at `token`, before which the guards had these `outcomes`. It came from `tokens`.
    pub fn error(&mut self, token: Token, outcomes: &[Logged], tokens: &dyn Tokens<'_>) -> Error {
        let guards = &mut |guard| Logged::before_any(outcomes, guard);
        let text = self.text.get(token.span.range());
        let expected = self.stepper.expected_instead(self.stacks, token.kind, text, guards);
        if self.stepper.is_exhausted() {
            return error::too_much_lookahead(self.text, token.span);
        }
        tokens.unexpected(token, &expected, &mut Locator::new(self.text))
    }
}
