//! Parses with hooks.
//!
//! The first parse is *strict*: it stops at a predicate that fails. Recovery cannot run predicates, so it only makes
//! the tokens a sentence. The parses after that are *lenient*: a decision takes an edge that its predicates have closed
//! if no other can parse the input, and a predicate that fails is an error that the parser goes on from. Each starts
//! from the state that the first one found, so the hooks end as after one pass over the repaired input.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::hooked::{Hooked, Predicates, Runs};
use super::parser::Stream;
use super::places::Places;
use super::private::{Calls, Names};
use super::{Parser, Token, scan};
use crate::error::{self, Locator};
use crate::lexer::Table;
use crate::network::Network;
use crate::parser::Adaptive;
use crate::predict::Pool;
use crate::recover::recover;
use crate::text::Slice;
use crate::token::END;
use crate::tree::OpenRule;
use crate::tree::private::{Builder, Mark, Outcome, Shapes, build};
use crate::{Error, ErrorKind, Span, Tree};

/// What a public rule is parsed with.
pub struct Plan<'a, 'input> {
    /// The table of the tree.
    pub schema: &'static [u8],
    /// That of the lexer.
    pub table: &'static Table<'static>,
    /// The grammar's network.
    pub network: Network<'static>,
    /// The index of the rule among its entries.
    pub entry: usize,
    /// The caches of its predictions.
    pub pool: &'static Pool,
    /// Runs the rule.
    pub parse: &'a mut dyn for<'b> FnMut(&'b mut Builder<'input>, Hooked<'b>) -> Outcome,
}

/// The tree of `text`, with its errors.
pub fn tree<'input, G: Names>(
    text: impl Into<Slice<'input>>,
    mut calls: impl Calls<G>,
    mut plan: Plan<'_, 'input>,
) -> Tree<'input> {
    let (output, places) = scan::scan(plan.table, text.into(), &mut calls);
    let mut session = Session::new(calls, &places, output.tokens, plan.schema);
    let (schema, network, entry, mut is_lenient) = (plan.schema, plan.network, plan.entry, false);
    let parse = &mut |builder: &mut Builder<'input>| {
        if is_lenient && G::ARE_IN_PARSER {
            session.repaired = Some(session.stream.repaired(&builder.leaves, G::KINDS));
        }
        session.run(&mut plan, builder, core::mem::replace(&mut is_lenient, true))
    };
    let mut tree = build(Shapes::new(schema, &network), output.leaves, network, entry, recover, parse);
    tree.add_errors(session.errors());
    tree.spell(&mut output.spelled.iter().filter_map(|&(leaf, text)| Some((leaf, places.spelling(text)?))));
    tree
}

/// The hooks, over all the parses of one input.
pub(super) struct Session<'a, G: Names, C> {
    calls: C,
    places: &'a Places<'a>,
    schema: &'static [u8],
    stream: Stream<G::Kind>,
    repaired: Option<Stream<G::Kind>>,
    /// The errors of the latest parse: those that actions have added, and the predicates that have failed.
    rejections: Vec<(Span, String)>,
    pub failures: Vec<Failure>,
}

/// A predicate that did not hold before a token.
pub(super) struct Failure {
    hook: u32,
    pub position: usize,
    span: Span,
}

impl<'a, G: Names, C: Calls<G>> Session<'a, G, C> {
    pub fn new(calls: C, places: &'a Places<'a>, tokens: Vec<Token<G::Kind>>, schema: &'static [u8]) -> Self {
        let end = Token::new(G::KINDS[usize::from(END)], places.text.len()..places.text.len());
        let (rejections, failures) = Default::default();
        Self { calls, places, schema, stream: Stream::new(tokens, end), repaired: None, rejections, failures }
    }

    pub fn run<'input>(
        &mut self,
        plan: &mut Plan<'_, 'input>,
        builder: &mut Builder<'input>,
        is_lenient: bool,
    ) -> Outcome {
        self.calls.rewind();
        (self.rejections, self.failures) = Default::default();
        let adaptive = Adaptive::new(plan.network, plan.pool);
        (plan.parse)(
            builder,
            Hooked { predicates: Predicates { session: self, open: (0, None) }, is_lenient, adaptive },
        )
    }

    /// In order.
    pub fn errors(self) -> Vec<Error> {
        let text = self.places.text;
        let failures = self.failures.into_iter().map(|Failure { hook, span, .. }| {
            let place = match span.start < text.len() {
                true => error::quoted(text.get(span.range())),
                false => "the end of the input".into(),
            };
            let message =
                format!("the predicate `{}` does not hold before {place}", G::HOOKS[hook as usize].0);
            (span, ErrorKind::Syntax, message)
        });
        let rejections =
            self.rejections.into_iter().map(|(span, message)| (span, ErrorKind::Action, message));
        let all = error::sorted(failures.chain(rejections).collect(), |&(span, ..)| span);
        let mut locator = Locator::new(text);
        all.into_iter().map(|(span, kind, message)| locator.error(kind, span, message)).collect()
    }
}

impl<G: Names, C: Calls<G>> Runs for Session<'_, G, C> {
    fn holds(&mut self, hook: u32, builder: &Builder<'_>, (rule, start): (u32, Option<Mark>)) -> bool {
        let (places, stream) = (self.places, self.repaired.as_ref().unwrap_or(&self.stream));
        let open = OpenRule { builder, schema: self.schema, rule, start };
        self.calls.parser_hook(hook, &mut Parser { places, stream, open, rejections: &mut self.rejections })
    }

    fn is_seen_from(&self, hook: u32, rule: u32) -> bool {
        G::HOOKS[hook as usize].1.is_none_or(|own| own == rule)
    }

    fn note_failure(&mut self, hook: u32, position: usize) {
        if self.failures.last().is_none_or(|last| last.position != position) {
            let span = self.repaired.as_ref().unwrap_or(&self.stream).token(position).span;
            self.failures.push(Failure { hook, position, span });
        }
    }
}
