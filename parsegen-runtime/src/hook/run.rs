//! Parses with hooks.
//!
//! The first parse is *strict*: it stops at a predicate that fails. Recovery cannot run predicates, so it only makes
//! the tokens a sentence. The parses after that are *lenient*: a decision takes an edge that its predicates have closed
//! if no other can parse the input, and a predicate that fails is an error that the parser goes on from. Each starts
//! from the state that the first one found, so the hooks end as after one pass over the repaired input.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::parser::Stream;
use super::places::Places;
use super::private::{Calls, Names};
use super::{Parser, Token, scan};
use crate::error::{self, Locator};
use crate::lexer::Table;
use crate::network::{Flags, Network};
use crate::parser;
use crate::predict::{Ahead, Pool, Predictor, Trails};
use crate::recover::recover;
use crate::text::Slice;
use crate::token::{END, Kind};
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
        let (network, predictor) = (plan.network, Predictor::new(plan.network, plan.pool));
        let (calls, open) = (Vec::new(), (0, None));
        (plan.parse)(builder, Hooked { session: self, is_lenient, open, network, predictor, calls })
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
        let (mut all, mut locator) = (Vec::from_iter(failures.chain(rejections)), Locator::new(text));
        all.sort_by_key(|(span, ..)| span.start);
        all.into_iter().map(|(span, kind, message)| locator.error(kind, span, message)).collect()
    }
}

/// A [`Session`] of any grammar.
trait Runs {
    fn holds(&mut self, hook: u32, builder: &Builder<'_>, open: (u32, Option<Mark>)) -> bool;

    fn is_seen_from(&self, hook: u32, rule: u32) -> bool;

    fn note_failure(&mut self, hook: u32, position: usize);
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

/// What a parser with hooks keeps, in the place of [`Adaptive`](parser::Adaptive).
pub struct Hooked<'a> {
    session: &'a mut dyn Runs,
    is_lenient: bool,
    /// The rule that is open, and where its node starts.
    open: (u32, Option<Mark>),
    network: Network<'static>,
    predictor: Predictor<'static>,
    /// The state that each open call returns to, outermost first.
    calls: Vec<u32>,
}

impl parser::Parser<&mut Builder<'_>, Hooked<'_>> {
    /// Notes what the next hooks find open.
    #[inline]
    pub fn open_rule(&mut self, rule: u32, start: Option<Mark>) {
        self.adaptive.open = (rule, start);
    }

    /// Runs a hook, and tells whether the parser may go on.
    #[inline(never)]
    pub fn hook(&mut self, hook: u32) -> bool {
        let Hooked { session, open, is_lenient, .. } = &mut self.adaptive;
        let (position, holds) = (self.input.position(), session.holds(hook, self.input, *open));
        // A repair has its error already.
        if !holds && !self.input.leaves.is_repaired_before(position) {
            session.note_failure(hook, position);
        }
        holds || *is_lenient
    }

    /// Notes the state that the coming call returns to.
    #[inline]
    pub fn enter(&mut self, returns_to: u32) {
        self.adaptive.calls.push(returns_to);
    }

    /// Takes back the latest note.
    #[inline]
    pub fn leave(&mut self) {
        self.adaptive.calls.pop();
    }

    /// The edge to take from this state of the network.
    #[inline(never)]
    pub fn predict(&mut self, state: u32) -> Option<usize> {
        let Hooked { session, is_lenient, open, network, predictor, calls } = &mut self.adaptive;
        let flags = if *is_lenient { Flags::BLIND } else { Flags::NONE };
        let is_strained = self.budget.is_strained(self.input.text().len());
        let trails = is_strained.then(|| Trails::start(&mut self.trails, self.input.position()));
        let mut tokens =
            Reader { builder: self.input, session: &mut **session, open: *open, trails, read: 0 };
        let edge = predictor.predict(state, calls, flags, &mut tokens, &mut self.budget);
        tokens.trails.into_iter().zip(edge).for_each(|(trails, edge)| trails.finish(edge));
        let edge = if *is_lenient { edge.map(|edge| edge % network.edge_ids(state).len()) } else { edge };
        self.unless_stuck(edge)
    }
}

/// Reads on from the next token, before which alone predicates count.
struct Reader<'a, 'input> {
    builder: &'a Builder<'input>,
    session: &'a mut dyn Runs,
    open: (u32, Option<Mark>),
    trails: Option<&'a mut Trails>,
    read: usize,
}

impl Ahead for Reader<'_, '_> {
    #[inline(always)]
    fn read(&mut self) -> Kind {
        self.read += 1;
        self.builder.kind_at(self.builder.position() + self.read - 1)
    }

    #[inline]
    fn guard(&mut self, hook: u32) -> Option<bool> {
        let counts = self.read == 1 && self.session.is_seen_from(hook, self.open.0);
        counts.then(|| self.session.holds(hook, self.builder, self.open))
    }

    #[inline(always)]
    fn point(&mut self) -> Option<(&mut Trails, usize)> {
        let (trails, position) = (self.trails.as_deref_mut()?, self.builder.position() + self.read);
        Trails::is_point([position - 1, position]).then_some((trails, position))
    }
}
