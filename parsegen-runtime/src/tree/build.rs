//! From a tokenized input to its tree: parse, and where that fails, repair the tokens and parse again.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use super::builder::{Builder, Closed, Mark};
use super::schema::Schema;
use super::{Store, Tree, late, layout, patch};
use crate::error::Locator;
use crate::leaves::{Leaves, Tag};
use crate::network::Network;
use crate::recover::{Recover, Recovery};
use crate::token::END;
use crate::{Error, ErrorKind, Span};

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

/// The tree of `leaves`. `parse` runs the rule that is the network's `entry`, at most twice.
pub fn build<'input>(
    schema: &'input [u8],
    leaves: Leaves<'input>,
    network: Network<'input>,
    entry: usize,
    recover: Recover,
    parse: Parse<'_, 'input>,
) -> Tree<'input> {
    let schema = Schema::new(schema, network.guards);
    if leaves.is_too_long() {
        let message = "the input is too long for a tree, which holds less than 4 GiB".into();
        let error = Locator::new("").error(ErrorKind::Limit, Span::default(), message);
        return unparsed(schema, &Leaves::collect("", iter::empty()), vec![error]);
    }
    let mut builder = Builder::new(leaves);
    match run(parse, &mut builder) {
        Outcome::Done => parsed(schema, builder, Vec::new()),
        Outcome::Limit(error) => unparsed(schema, &builder.leaves, vec![error]),
        Outcome::Syntax => {
            let Builder { leaves, .. } = builder;
            let recovery = recover(network, entry, &leaves);
            parse_again(schema, &leaves, recovery, parse)
        }
    }
}

fn run<'input>(parse: Parse<'_, 'input>, builder: &mut Builder<'input>) -> Outcome {
    match parse(builder) {
        Outcome::Done if builder.kind() != END => Outcome::Syntax,
        outcome => outcome,
    }
}

#[cold]
fn parse_again<'input>(
    schema: Schema<'input>,
    leaves: &Leaves<'input>,
    Recovery { repairs, mut errors, leaves: read_again }: Recovery<'input>,
    parse: Parse<'_, 'input>,
) -> Tree<'input> {
    let leaves = read_again.as_ref().unwrap_or(leaves);
    let Some(repairs) = repairs else { return unparsed(schema, leaves, errors) };
    let mut builder = Builder::new(patch::apply(leaves, &repairs));
    let error = match run(parse, &mut builder) {
        Outcome::Done => {
            patch::settle_missing(&mut builder.leaves, &builder.log);
            return parsed(schema, builder, errors);
        }
        Outcome::Limit(error) => error,
        // The parser and the stepper agree, unless a guard gives two answers for one token.
        Outcome::Syntax if errors.is_empty() => {
            let message = "the guards allow no reading of this token".into();
            Locator::new(leaves.text).error(ErrorKind::Syntax, builder.next_span(), message)
        }
        Outcome::Syntax => return unparsed(schema, leaves, errors),
    };
    let place = errors.partition_point(|earlier| earlier.span().start <= error.span().start);
    errors.insert(place.max(1).min(errors.len()), error);
    unparsed(schema, leaves, errors)
}

fn parsed<'input>(schema: Schema<'input>, builder: Builder<'input>, errors: Vec<Error>) -> Tree<'input> {
    let log = if builder.has_late_nodes { late::reorder(&builder.log) } else { builder.log };
    let (elements, root) = layout::lay_out(&builder.leaves, &log);
    Store { text: builder.leaves.text, schema, elements, root, has_lines: builder.leaves.has_lines(), errors }
        .into_tree()
}

/// A tree whose root is an error node of all the tokens.
#[cold]
fn unparsed<'input>(schema: Schema<'input>, leaves: &Leaves<'input>, errors: Vec<Error>) -> Tree<'input> {
    let tokens = leaves.read.len() as u32 - 1;
    let root = Closed { tag: Tag::new(Tag::ERROR, 0), from: Mark::default(), tokens };
    let (elements, root) = layout::lay_out(leaves, &[root]);
    Store { text: leaves.text, schema, elements, root, has_lines: leaves.has_lines(), errors }.into_tree()
}
