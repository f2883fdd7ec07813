//! Lexes a whole input as ANTLR does: the longest match that the predicates allow, then its actions, then its commands.
//! The filter sees each token that comes of this.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::output::Output;
use super::places::Places;
use super::private::{Calls, Effects, Fate, Names};
use super::{Lexer, Token};
use crate::leaves::Leaves;
use crate::lexer::{self, Flaw, Miss, Table};
use crate::text::Slice;
use crate::token::{END, INVALID};
use crate::{ErrorKind, Span};

/// The tokens of `text`.
pub fn leaves<'input, G: Names>(
    table: &'input Table<'input>,
    text: Slice<'input>,
    mut calls: impl Calls<G>,
) -> Leaves<'input> {
    scan(table, text, &mut calls).0.leaves
}

/// The same, and the texts that hooks have given them.
pub(super) fn scan<'input, G: Names>(
    table: &'input Table<'input>,
    text: Slice<'input>,
    calls: &mut impl Calls<G>,
) -> (Output<'input, G>, Places<'input>) {
    let matcher = lexer::Lexer::new(table, text);
    let mut effects = vec![None; table.rule_count()];
    G::EFFECTS.iter().for_each(|(rule, own)| effects[usize::from(*rule)] = Some(own));
    let mut scanner = Scanner { lexer: Lexer::new(text, matcher.start()), matcher, effects, calls };
    if Leaves::can_hold(text) {
        scanner.run();
    }
    let Lexer { mut output, places, fault, .. } = scanner.lexer;
    if let Some((kind, span, message)) = fault {
        output.abort(kind, span, message);
    }
    (output.finish(), places)
}

struct Scanner<'a, 'input, G: Names, C> {
    lexer: Lexer<'input, G>,
    matcher: lexer::Lexer<'input>,
    /// Of each rule.
    effects: Vec<Option<&'static Effects>>,
    calls: &'a mut C,
}

impl<G: Names, C: Calls<G>> Scanner<'_, '_, G, C> {
    fn run(&mut self) {
        let length = self.lexer.places.text.len();
        while self.lexer.fault.is_none() && !self.lexer.output.has_ended {
            let start = self.lexer.token.span.end;
            self.lexer.token = Token::new(G::KINDS[usize::from(END)], start..start);
            if start == length {
                self.lexer.start = start;
                return self.filter(self.lexer.token);
            }
            while self.read() == Fate::More && self.lexer.fault.is_none() {}
            self.deliver();
        }
    }

    /// Adds one match to the token.
    #[inline]
    fn read(&mut self) -> Fate {
        let Self { lexer, matcher, effects, calls } = self;
        let (at, begun) = (lexer.token.span.end, lexer.token.kind);
        lexer.begin_match(at);
        if !lexer.spend() {
            return Fate::Emit;
        }
        let has_actions =
            |rule: usize| effects[rule].is_some_and(|it| !it.actions.is_empty() || it.trace.is_some());
        let mode = lexer.mode;
        let found = matcher.match_in(mode, at, &mut predicates(lexer, &**calls), &has_actions);
        let (rule, end) = match found {
            Ok(found) => found,
            Err(miss) => return self.miss(miss, at, begun),
        };
        let kind = G::KINDS[usize::from(matcher.table().kind_of(rule))];
        let own = effects[rule];
        if let Some(own) = own {
            let trace =
                own.trace.map(|it| matcher.trace(it.into(), at..end, &mut predicates(lexer, &**calls)));
            lexer.token.kind = kind;
            match trace {
                None => self.act(own.actions.iter().map(|&hook| (hook, end)), end),
                Some(Some(passed)) => self.act(passed.into_iter(), end),
                Some(None) => return self.miss(Miss::Limit, at, begun),
            }
        } else {
            (lexer.token.kind, lexer.token.span.end) = (kind, end);
        }
        let lexer = &mut self.lexer;
        if let Some(&Effects { fate, channel, .. }) = own {
            fate.into_iter().for_each(|fate| (lexer.token.kind, lexer.fate) = (kind, fate));
            lexer.token.channel = channel.unwrap_or(lexer.token.channel);
        }
        if !self.matcher.table().change_modes(rule, &mut lexer.mode, &mut lexer.outer_modes) {
            lexer.token.channel = 0;
            lexer.set_kind(G::KINDS[usize::from(INVALID)]);
        }
        lexer.fate
    }

    /// Runs each action at its place. Only the last can move the `end` of the match, and only if it stands there.
    #[inline]
    fn act(&mut self, actions: impl Iterator<Item = (u32, usize)>, end: usize) {
        self.lexer.token.span.end = end;
        for (hook, at) in actions {
            self.lexer.token.span.end = at;
            self.calls.lexer_action(hook, &mut self.lexer);
            if at != end {
                self.lexer.token.span.end = end;
            }
        }
    }

    /// No rule matches at `at`, where a token of the kind `begun` may have gone on.
    #[cold]
    fn miss(&mut self, miss: Miss, at: usize, begun: G::Kind) -> Fate {
        let (lexer, length) = (&mut self.lexer, self.matcher.text().len());
        match miss {
            Miss::Limit => {
                lexer.token.span.end = at;
                lexer.stop(ErrorKind::Limit, "reading the tokens up to here passes the work limit");
            }
            Miss::Until(_) if at == length => {
                (lexer.token.kind, lexer.token.span.end, lexer.fate) = (begun, at, Fate::Skip)
            }
            Miss::Until(reach) => {
                let end = (reach.max(at + 1)..length).find(|&end| lexer.places.text.is_char_boundary(end));
                (lexer.token.span.end, lexer.token.channel, lexer.token.spelling) =
                    (end.unwrap_or(length), 0, 0);
                if reach == length {
                    lexer.output.leaves.last_flaw = Flaw::CutShort;
                }
            }
        }
        lexer.fate
    }

    /// Hands the filter what the actions have emitted, and then what is left of the token.
    #[inline]
    fn deliver(&mut self) {
        let (mut token, mut is_token) = (self.lexer.token, self.lexer.fate == Fate::Emit);
        let Span { start, end } = token.span;
        if let Some(last) = self.lexer.emitted.last() {
            token.span.start = last.span.end.clamp(start, end);
            is_token &= token.span.start < end || start == end;
            let mut emitted = mem::take(&mut self.lexer.emitted);
            emitted.drain(..).for_each(|it| self.filter(it));
            self.lexer.emitted = emitted;
        }
        if is_token {
            self.filter(token);
        }
        self.lexer.output.keep(G::number(token.kind), Span { start, end });
    }

    #[inline]
    fn filter(&mut self, token: Token<G::Kind>) {
        if self.lexer.fault.is_none() {
            self.lexer.is_filtering = true;
            self.calls.filter(&mut self.lexer, token);
            self.lexer.is_filtering = false;
        }
    }
}

/// Runs a predicate at an offset.
fn predicates<G: Names>(lexer: &mut Lexer<'_, G>, calls: &impl Calls<G>) -> impl FnMut(u32, usize) -> bool {
    move |hook, at| {
        lexer.token.span.end = at;
        calls.lexer_predicate(hook, lexer)
    }
}
