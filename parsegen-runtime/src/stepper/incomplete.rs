//! Works out whether more input could help a prefix that has failed.

use alloc::vec::Vec;

use super::replay::{Position, Walk};
use crate::guard_log::{GuardLog, Logged};
use crate::lexer::format::LineRole;
use crate::network::Network;
use crate::source::Tokens;
use crate::token::{END, INVALID, Token};
use crate::{Error, ErrorKind};

/// `error`, which the prefix of `entry` has met in these fresh `tokens` after `log`, with the right answer to that.
///
/// More input can add a token at the end, or change one that the lexer had not finished. Either must be a token that
/// can come at its place.
#[cold]
pub(crate) fn judged(
    error: Error,
    (network, entry): (Network<'_>, usize),
    tokens: &mut dyn Tokens<'_>,
    position: Position,
    log: &GuardLog,
) -> Error {
    let (text, span) = (tokens.text(), error.span());
    let mut until = match error.kind() {
        ErrorKind::Limit => return error,
        ErrorKind::Action => span.end,
        _ if span.start == text.len() && error.expected().next().is_some() => {
            return error.with_incomplete(true);
        }
        _ => span.start + 1,
    };
    tokens.built_in_lexer().into_iter().for_each(|lexer| lexer.watch());
    let (mut walk, mut places) = (Walk::new(network, entry, text), Vec::new());
    let (mut stuck, _) = walk.until_stuck(tokens, position, log, |tokens, token, stacks, outcomes| {
        if tokens.built_in_lexer().is_some_and(|lexer| lexer.has_met_end()) {
            places.push((token.span.start, stacks, outcomes.to_vec()));
        }
        token.span.start < until
    });
    // What a margin means is not settled before its line has a token, and that could still become a comment.
    while error.kind() != ErrorKind::Action && is_of_margin(stuck, tokens) {
        stuck = tokens.pull();
        if stuck.kind == END {
            return error.with_incomplete(true);
        }
        until = stuck.span.start + 1;
    }
    let comes = &mut |start, kind| {
        let later = &places[places.partition_point(|place| place.0 < start)..];
        // Empty tokens may stand before it.
        later.iter().take_while(|place| place.0 == later[0].0).any(|&(_, stacks, ref outcomes)| {
            let guards =
                &mut |guard| network.guard(guard, None).or_else(|| Logged::before_any(outcomes, guard));
            walk.stepper.advance(stacks, kind, guards).is_some()
        })
    };
    let may_grow =
        tokens.built_in_lexer().map_or(error.is_incomplete(), |lexer| lexer.may_grow(until, comes));
    error.with_incomplete(may_grow)
}

/// Whether `token` opens or closes a block, or stands for a flaw in an indentation.
fn is_of_margin(token: Token, tokens: &mut dyn Tokens<'_>) -> bool {
    let is_blank = tokens.text().get(token.span.range()).is_blank();
    let Some(table) = tokens.built_in_lexer().map(|lexer| lexer.table()) else { return false };
    let is_flaw = token.kind == INVALID && is_blank && table.has_lines();
    is_flaw || matches!(table.line_role(token.kind), Some(LineRole::Indent | LineRole::Dedent))
}
