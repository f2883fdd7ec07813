//! Checks a text with the parser of its tree, in a grammar that has no other.
//!
//! The builder then holds only the tokens just ahead, and forgets what it has written whenever it reads more. So the memory
//! is that of the nesting and the lookahead.

use alloc::boxed::Box;

use super::build::{Outcome, Parse, run};
use super::builder::Builder;
use crate::Error;
use crate::error::too_long;
use crate::guard_log::GuardLog;
use crate::leaves::{Leaves, Piece, Tag};
use crate::network::Network;
use crate::source::Tokens;
use crate::stepper::replay;
use crate::token::{END, Token};

/// How many tokens are read at a time.
const BATCH: usize = 256;

/// Whether the tokens of a `source` are a sentence. `parse` runs the rule that is the network's `entry`.
///
/// # Errors
///
/// The first error in them.
pub fn check<'input, T: Tokens<'input> + 'input>(
    (network, entry): (Network<'_>, usize),
    source: impl Fn() -> T,
    parse: Parse<'_, 'input>,
) -> Result<(), Error> {
    let mut tokens = source();
    let text = tokens.text();
    if !Leaves::can_hold(text) {
        return Err(too_long("a tree"));
    }
    let mut builder = Builder::forgetful(text, Feed(Box::new(move || tokens.pull())));
    match run(parse, &mut builder) {
        Outcome::Limit(error) => Err(error),
        Outcome::Done => Ok(()),
        Outcome::Syntax => {
            Err(source()
                .again(|tokens| replay(network, entry, tokens, |index, _| index, &GuardLog::default())))
        }
    }
}

/// The tokens that a builder has yet to read.
pub(super) struct Feed<'input>(Box<dyn FnMut() -> Token + 'input>);

impl Feed<'_> {
    /// Drops so many tokens from the start of `leaves`, and adds some more. Each has a gap after it, which tells its end.
    pub fn shift(&mut self, leaves: &mut Leaves<'_>, dropped: usize) {
        leaves.pieces.drain(..2 * dropped);
        leaves.read.drain(..dropped);
        if dropped > 0 {
            leaves.read.iter_mut().for_each(|leaf| leaf.piece -= 2 * dropped as u32);
        }
        for _ in 0..BATCH {
            let Token { kind, span } = self.0();
            leaves.push(kind, span.start);
            leaves.pieces.push(Piece { tag: Tag::GAP, start: span.end as u32 });
            if kind == END {
                break;
            }
        }
    }
}
