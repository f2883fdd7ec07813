//! What a parser does differently when its input is only the beginning of a text.

use alloc::boxed::Box;

use super::{Parser, Source};
use crate::lexer::Lexer;
use crate::network::Network;
use crate::stepper::{GuardOutcome, Prefix, Remeasure};
use crate::token::END;
use crate::{Span, error};

/// Where an input ends before its text does.
pub struct Cut<'input> {
    prefix: Prefix,
    /// Made at the first guard that reads `state`.
    remeasure: Option<Box<Remeasure<'input>>>,
}

impl Cut<'_> {
    pub(super) fn new(prefix: Prefix) -> Self {
        Self { prefix, remeasure: None }
    }

    /// The text of the first token of the rest.
    pub(super) fn beyond<'input>(cut: Option<&Self>, lexer: &Lexer<'input>) -> &'input str {
        cut.and_then(|cut| lexer.whole().get(cut.prefix.next.span.range())).unwrap_or_default()
    }
}

/// An input that reads its tokens from a text, and so can stop after a prefix.
pub trait Lexed<'input>: Source<'input> {
    /// Its lexer, and its cut if it has one.
    fn parts(&mut self) -> (&Lexer<'input>, Option<&mut Cut<'input>>);

    /// Drops the tokens after `prefix`, none of which has been consumed.
    fn end_after(&mut self, prefix: Prefix);
}

impl<'input, I: Lexed<'input>, A> Parser<I, A> {
    /// Lets the guards of a decision shorten a prefix before the decision is made. `guards` runs those that read
    /// `state`, before a token with the given text.
    #[inline]
    pub fn fit_prefix(
        &mut self,
        network: &Network<'input>,
        mut guards: impl FnMut(u32, &'input str) -> Option<bool>,
    ) -> bool {
        self.input.parts().1.is_none() || self.input.is_at_end() || self.shorten(network, &mut guards)
    }

    #[inline(never)]
    fn shorten(
        &mut self,
        network: &Network<'input>,
        guards: &mut dyn FnMut(u32, &'input str) -> Option<bool>,
    ) -> bool {
        let (span, position) = (self.input.next_span(), self.input.position());
        let next = self.slice(span);
        let (lexer, Some(cut)) = self.input.parts() else { return true };
        // A guard that has said otherwise at this place, before some action, counts as unknown.
        let log = &self.guards[self.guards.partition_point(|outcome| outcome.at < position)..];
        let guards = &mut |guard| {
            let differs = |held: bool, it: &GuardOutcome| it.guard == guard && it.held != held;
            guards(guard, next).filter(|&held| !log.iter().any(|it| differs(held, it)))
        };
        let remeasure = (cut.remeasure)
            .get_or_insert_with(|| Box::new(Remeasure::new(*network, cut.prefix, &mut lexer.restarted())));
        match remeasure.shorten(span.start, guards, &mut self.budget) {
            Ok(None) => {}
            Ok(Some(prefix)) => {
                cut.prefix = prefix;
                self.input.end_after(prefix);
            }
            Err(_) => self.stop(error::too_much_lookahead),
        }
        self.error.is_none()
    }

    /// Whether an `EOF` at the end of the input stands at the end of the text too.
    #[inline]
    pub fn is_true_end(&mut self) -> bool {
        let next = self.input.parts().1.map(|cut| cut.prefix.next).filter(|next| next.kind != END);
        next.inspect(|next| self.refuse_cut(next.span)).is_none()
    }

    #[cold]
    #[inline(never)]
    fn refuse_cut(&mut self, next: Span) {
        self.error = Some(error::preferred_eof(self.input.parts().0.whole(), next));
    }

    /// The text after the input.
    pub fn rest(&mut self) -> &'input str {
        let lexer = self.input.parts().0;
        &lexer.whole()[lexer.text().len()..]
    }
}
