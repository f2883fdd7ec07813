//! From a tokenized input to its tree: parse, and where that fails, repair the tokens and parse again.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use super::builder::Builder;
use super::element::Element;
use super::schema::Shapes;
use super::{Store, Tree, patch};
use crate::error::{Locator, too_long};
use crate::leaves::{Leaves, Tag};
use crate::network::Network;
use crate::recover::{Recover, Recovery};
use crate::token::END;
use crate::{Error, ErrorKind};

/// How a run of the parser ended.
pub enum Outcome {
    /// The entry rule returned. Tokens may be left over.
    Done,
    /// A token did not fit.
    Syntax,
    /// The input is too deep, or takes too much lookahead.
    Limit(Error),
}

/// Runs the entry rule.
pub type Parse<'a, 'input> = &'a mut dyn FnMut(&mut Builder<'input>) -> Outcome;

/// The tree of `leaves`. `parse` runs the rule that is the network's `entry`, again after a repair.
pub fn build<'input>(
    shapes: Shapes,
    leaves: Leaves<'input>,
    network: Network<'input>,
    entry: usize,
    recover: Recover,
    parse: Parse<'_, 'input>,
) -> Tree<'input> {
    if !Leaves::can_hold(leaves.text) {
        return unparsed(shapes, Leaves::collect("", iter::empty()), vec![too_long("a tree")]);
    }
    let mut builder = Builder::new(leaves);
    match run(parse, &mut builder) {
        Outcome::Done => parsed(shapes, builder.finish(false), Vec::new()),
        Outcome::Limit(error) => unparsed(shapes, builder.leaves, vec![error]),
        Outcome::Syntax => {
            let Builder { leaves, .. } = builder;
            let recovery = recover(network, entry, &leaves);
            parse_again(shapes, leaves, recovery, parse)
        }
    }
}

pub(super) fn run<'input>(parse: Parse<'_, 'input>, builder: &mut Builder<'input>) -> Outcome {
    match parse(builder) {
        Outcome::Done if builder.kind() != END => Outcome::Syntax,
        outcome => outcome,
    }
}

#[cold]
fn parse_again<'input>(
    shapes: Shapes,
    leaves: Leaves<'input>,
    Recovery { repairs, mut errors, leaves: read_again }: Recovery<'input>,
    parse: Parse<'_, 'input>,
) -> Tree<'input> {
    let leaves = read_again.unwrap_or(leaves);
    let Some(repairs) = repairs else { return unparsed(shapes, leaves, errors) };
    let mut builder = Builder::new(patch::apply(&leaves, &repairs));
    let error = match run(parse, &mut builder) {
        Outcome::Done => {
            let (mut elements, mut repaired) = builder.finish(true);
            if patch::settle_missing(&mut repaired, &elements) {
                let mut builder = Builder::new(repaired);
                let Outcome::Done = run(parse, &mut builder) else { return unparsed(shapes, leaves, errors) };
                (elements, repaired) = builder.finish(false);
            }
            patch::finish_error_nodes(&mut elements);
            return parsed(shapes, (elements, repaired), errors);
        }
        Outcome::Limit(error) => error,
        // The parser and the stepper agree, unless a guard gives two answers for one token.
        Outcome::Syntax if errors.is_empty() => {
            let message = "the guards allow no reading of this token".into();
            Locator::new(leaves.text).error(ErrorKind::Syntax, builder.next_span(), message)
        }
        Outcome::Syntax => return unparsed(shapes, leaves, errors),
    };
    let place = errors.partition_point(|earlier| earlier.span().start <= error.span().start);
    errors.insert(place.max(1).min(errors.len()), error);
    unparsed(shapes, leaves, errors)
}

fn parsed<'input>(
    shapes: Shapes,
    (elements, leaves): (Vec<Element>, Leaves<'input>),
    errors: Vec<Error>,
) -> Tree<'input> {
    Store { has_lines: leaves.has_lines(), errors, ..Store::new(shapes, leaves.text, elements) }.into_tree()
}

/// A tree whose root is an error node of all the tokens.
#[cold]
fn unparsed<'input>(shapes: Shapes, leaves: Leaves<'input>, errors: Vec<Error>) -> Tree<'input> {
    let mut builder = Builder::new(leaves);
    let root = builder.mark();
    while builder.kind() != END {
        builder.bump();
    }
    builder.close_as(Tag::new(Tag::ERROR, 0), root);
    parsed(shapes, builder.finish(false), errors)
}
