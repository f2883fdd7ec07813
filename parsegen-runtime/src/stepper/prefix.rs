//! Finds the longest beginning of a text that is a sentence. The parser then reads that beginning alone.

use super::next::AT_END;
use super::replay::{Walk, unskipped};
use super::{Outcomes, Stacks, Stepper};
use crate::error::Locator;
use crate::lexer::Lexer;
use crate::network::Network;
use crate::token::{END, Token};
use crate::{Error, ErrorKind};

/// A beginning of a text.
#[derive(Clone, Copy, Debug)]
pub struct Prefix<'input> {
    /// The whole text.
    pub(crate) whole: &'input str,
    /// Where the beginning's last token ends.
    pub end: usize,
    /// The text of the token after it, for the guards that stand there.
    pub(crate) next: &'input str,
}

impl<'input> Prefix<'input> {
    #[inline]
    pub(crate) fn all_of(whole: &'input str) -> Self {
        Self { whole, end: whole.len(), next: "" }
    }
}

/// The longest sentence at the start of the text of a fresh `lexer`.
///
/// The guards that read `state` cannot run before the actions do, so each may both hold and fail. No longer
/// beginning can then parse, and the parser finds out whether this one does.
///
/// # Errors
///
/// If there is none, the error of the whole text. A limit if the parser would take the cut for the end of the input.
pub fn prefix_of_text<'input>(
    network: Network<'_>,
    entry: usize,
    lexer: &mut Lexer<'input>,
) -> Result<Prefix<'input>, Error> {
    let whole = lexer.text();
    let mut walk = Walk::new(network, entry, whole);
    walk.stepper.doubts_end = true;
    let (mut count, mut end, mut longest) = (0, 0, None);
    let stuck = loop {
        let token = unskipped(lexer, end.max(lexer.start()));
        let next = lexer.slice(token.span.start, token.span.end);
        let guards = &mut |id| if id == AT_END { None } else { network.guard(id, Some(next)) };
        if let Some(meets_eof) = walk.stepper.ends_before(walk.stacks, token, guards) {
            longest = Some((Prefix { whole, end, next }, count, meets_eof, token.span));
        }
        if token.kind == END || !walk.consume(token.kind, guards) {
            break token;
        }
        (count, end) = (count + 1, token.span.end);
    };
    let Some((prefix, count, meets_eof, span)) = longest.filter(|_| !walk.stepper.is_exhausted()) else {
        return Err(walk.error(stuck, &[], Some(lexer)));
    };
    let message = if meets_eof {
        "cannot end a prefix here, where the grammar has an optional `EOF`"
    } else if !reads_alike(network, lexer, prefix, count) {
        "cannot end a prefix here, since its tokens depend on the text after it"
    } else {
        return Ok(prefix);
    };
    Err(Locator::new(whole).error(ErrorKind::Limit, span, message.into()))
}

/// Whether the `count` tokens of `prefix` are the same without the rest. `EOF` in a token may make them differ.
fn reads_alike(network: Network<'_>, lexer: &Lexer<'_>, prefix: Prefix<'_>, count: usize) -> bool {
    let mut with_rest = Lexer::new(lexer.table(), prefix.whole);
    let mut alone = Lexer::new(lexer.table(), &prefix.whole[..prefix.end]);
    let mut at = lexer.start();
    (0..count).all(|_| {
        let (before, after) = (unskipped(&mut with_rest, at), unskipped(&mut alone, at));
        at = before.span.end;
        let is_made_whole = || network.half(before.kind).is_some() && before.span == after.span;
        before == after || is_made_whole()
    })
}

impl Stepper<'_> {
    /// If a sentence can end before `token`, whether another reading has an `EOF` there that does not match.
    fn ends_before(&mut self, stacks: Stacks, token: Token, guards: Outcomes<'_>) -> Option<bool> {
        let mut meets_eof = false;
        self.advance(stacks, END, &mut |guard| {
            if guard != AT_END {
                return guards(guard);
            }
            meets_eof = token.kind != END;
            Some(!meets_eof)
        })?;
        Some(meets_eof)
    }
}
