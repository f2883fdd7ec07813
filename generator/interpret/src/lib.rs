//! Runs a plan over a text, with the runtime that a generated parser uses.
//!
//! The user's Rust cannot run here: every guard holds unless the caller says otherwise, and an action gives a
//! text that shows its operands.

mod input;
mod run;
mod source;
mod value;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use model::analysis::Analysis;
use model::grammar::{AlternativeId, Grammar, HookId, RuleId};
use model::lexicon::Characters;
use model::machine::{FunctionId, Marker, StateId};
use model::plan::Plan;
use model::schema;
use parsegen_runtime::__private::lexer::Table;
use parsegen_runtime::__private::predict::{Goal, Measures, Network, Pool, longest_prefix, recognize};
use parsegen_runtime::__private::tree::{self, Builder, Leaves, Outcome};
use parsegen_runtime::__private::{
    Adaptive, Alphabet, Completer, MaxStack, Parser, Slice, Stream, Token, Tokens, Vocabulary,
};
use parsegen_runtime::{Completion, Error, Tree};

use self::input::Watched;
use self::run::Run;
pub use self::source::Source;

/// The interpreter keeps its calls on the heap.
const STACK: MaxStack = MaxStack(usize::MAX);

/// Whether the guard of an alternative holds before the text of a token, in which bytes have their escapes.
type Holds = dyn Fn(AlternativeId, &str) -> bool + Send + Sync;
/// The same, as lookahead asks it.
type Guards = dyn Fn(u32, Option<Slice>) -> Option<bool> + Sync;

pub struct Interpreter<'a> {
    grammar: &'a Grammar,
    analysis: &'a Analysis,
    lexer: Table<'a>,
    schema: Vec<u8>,
    pool: Pool,
    spellings: Pool,
    measures: Measures,
    visited: Vec<u32>,
    holds: Arc<Holds>,
    guards: Box<Guards>,
    /// The address of the text of the token before which the latest decision stands.
    decided_at: Arc<AtomicUsize>,
}

/// What a parse for values did.
#[derive(Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// `=> { add }` on the labels `1` and `2` gives `add(1, 2)`.
    pub value: String,
    /// In the order in which they ran.
    pub actions: Vec<Marker>,
}

/// A step of a parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Call(FunctionId),
    Return,
    Consume(Token),
    /// A decision took `edge`, after looking at this many tokens.
    Choose {
        function: FunctionId,
        state: StateId,
        edge: usize,
        lookahead: usize,
    },
    /// An action ran, or a node was closed.
    Mark(Marker),
}

impl<'a> Interpreter<'a> {
    /// `None` if it takes the user's Rust even to find the tokens.
    pub fn new(grammar: &'a Grammar, analysis: &'a Analysis) -> Option<Self> {
        let lexicon = analysis.lexicon.as_ref().filter(|lexicon| lexicon.finishers.is_empty())?;
        let (lexer, schema) =
            (Table::new(&lexicon.table, &[]), schema::encode(grammar, &schema::plain_shapes(grammar)));
        let (holds, guards) = (Arc::new(|_, _: &str| true), Box::new(|_, _: Option<Slice>| Some(true)));
        Some(Self {
            grammar,
            analysis,
            lexer,
            schema,
            pool: Pool::new(),
            spellings: Pool::new(),
            measures: Measures::new(),
            visited: analysis.visited(),
            holds,
            guards,
            decided_at: Arc::default(),
        })
    }

    /// The same with guards that say what `holds` does of their alternative and the next token's text.
    pub fn with_guards(self, holds: impl Fn(AlternativeId, &str) -> bool + Send + Sync + 'static) -> Self {
        let grammar = self.grammar;
        let reads_state = Vec::from_iter(grammar.alternatives.ids().map(|id| grammar.guard_reads_state(id)));
        let holds = Arc::new(holds);
        let shared = holds.clone();
        let guards = move |guard, next: Option<Slice>| {
            next.filter(|_| !reads_state[guard as usize])
                .map(|next| shared(AlternativeId(guard), &next.to_string()))
        };
        Self { holds, guards: Box::new(guards), ..self }
    }

    /// The same for the predicates of a parser's hooks, which lookahead asks only before its first token.
    pub fn with_predicates(self, holds: impl Fn(HookId, &str) -> bool + Send + Sync + 'static) -> Self {
        let holds = Arc::new(move |AlternativeId(hook), next: &str| holds(HookId(hook), next));
        let (shared, decided_at) = (holds.clone(), self.decided_at.clone());
        let guards = move |hook, next: Option<Slice>| {
            next.filter(|next| next.as_bytes().as_ptr().addr() == decided_at.load(Ordering::Relaxed))
                .map(|next| shared(AlternativeId(hook), &next.to_string()))
        };
        Self { holds, guards: Box::new(guards), ..self }
    }

    /// Parses by a public rule.
    pub fn values<'input>(
        &'input self,
        rule: RuleId,
        text: impl Into<Slice<'input>>,
    ) -> Result<Evaluation, Error> {
        let text = text.into();
        let nothing = |()| Evaluation { value: "()".to_owned(), actions: Vec::new() };
        if let Some(result) = self.recognize(rule, text) {
            return result.map(nothing);
        }
        let Some(plan) = &self.analysis.values else {
            let entry = self.entry(rule);
            let parse = &mut |builder: &mut Builder<'input>| self.build(entry, builder, &mut |_| {});
            return tree::check((self.network(), entry), || self.source(entry, text, Goal::Whole), parse)
                .map(nothing);
        };
        let entry = self.entry(rule);
        self.evaluate(plan, entry, self.source(entry, text, Goal::Whole))
    }

    fn recognize(&self, rule: RuleId, text: Slice) -> Option<Result<(), Error>> {
        let Characters { bytes, stretches } =
            self.analysis.characters().filter(|_| self.analysis.is_recognized)?;
        let entry = self.entry(rule);
        recognize((self.network(), entry, &self.pool), (&self.lexer, &Alphabet { bytes, stretches }), text)
    }

    fn evaluate<'input>(
        &'input self,
        plan: &Plan,
        entry: usize,
        tokens: impl Tokens<'input>,
    ) -> Result<Evaluation, Error> {
        let mut actions = Vec::new();
        let mut watch = |event| {
            if let Event::Mark(marker) = event {
                actions.push(marker);
            }
        };
        let input = Watched { inner: Stream::new(tokens), lookahead: 0 };
        let run = |parser: &mut _| Run::new(self, plan, parser, &mut watch).entry(entry);
        let value = Parser::new(input, self.adaptive()).run(&self.network(), entry, STACK, run)?;
        Ok(Evaluation { value: value.to_string(), actions })
    }

    /// The same, but it measures a prefix to its end before parsing it, which is slower.
    pub fn without_gates(self) -> Self {
        Self { visited: Vec::new(), ..self }
    }

    /// The length of the longest beginning of `text` that a public rule matches.
    pub fn prefix<'input>(
        &'input self,
        rule: RuleId,
        text: impl Into<Slice<'input>>,
    ) -> Result<usize, Error> {
        let (entry, text) = (self.entry(rule), text.into());
        let tokens = || self.source(entry, text, Goal::Prefix);
        let network = self.network();
        let prefix = longest_prefix((network, entry, &self.measures), &self.visited, &mut tokens())?;
        let Some(plan) = &self.analysis.values else { return Ok(prefix.end) };
        let input = Watched { inner: Stream::of_prefix(tokens(), prefix), lookahead: 0 };
        let mut parser = Parser::new(input, self.adaptive());
        let run = |parser: &mut _| Run::new(self, plan, parser, &mut |_| {}).entry(entry);
        match parser.run(&network, entry, STACK, run) {
            Ok(_) => Ok(text.len() - parser.rest().len()),
            Err(error) => Err(parser.judged(&network, entry, error)),
        }
    }

    /// Builds the tree of a public rule. The grammar must have the `tree` option.
    pub fn tree<'input>(&'input self, rule: RuleId, text: impl Into<Slice<'input>>) -> Tree<'input> {
        self.watch(rule, text, &mut |_| {})
    }

    /// The same, and tells `watch` of every step up to the first error.
    pub fn watch<'input>(
        &'input self,
        rule: RuleId,
        text: impl Into<Slice<'input>>,
        watch: &mut dyn FnMut(Event),
    ) -> Tree<'input> {
        let text = text.into();
        let (entry, mut watch, is_skipped) =
            (self.entry(rule), Some(watch), |kind| self.lexer.is_skipped(kind));
        let leaves = Leaves::scan(self.source(entry, text, Goal::Whole), is_skipped);
        let tree = tree::build(
            tree::Shapes::copied(&self.schema),
            leaves,
            self.network(),
            entry,
            self.recover(),
            &mut |builder| {
                // After an error the repaired tokens are parsed again, which is no news.
                let mut first_time = watch.take();
                self.build(entry, builder, &mut |event| first_time.iter_mut().for_each(|watch| watch(event)))
            },
        );
        match self.grammar.joined {
            Some(kind) => tree::join_in_rules(tree, &self.grammar.borrowed_rules(), kind.kind()),
            None if self.grammar.policies.joins_characters => tree::join_characters(tree),
            None => tree,
        }
    }

    /// The index of a public rule, which is the same in the network and in each plan.
    fn entry(&self, rule: RuleId) -> usize {
        self.analysis
            .machine
            .entries
            .iter()
            .position(|&(public, _)| public == rule)
            .expect("the rule is public")
    }

    fn tree_plan(&self) -> &'a Plan {
        self.analysis.tree.as_ref().expect("the grammar has the `tree` option")
    }

    fn build<'input>(
        &'input self,
        entry: usize,
        builder: &mut Builder<'input>,
        watch: &mut dyn FnMut(Event),
    ) -> Outcome {
        let parser = Parser::new(Watched { inner: builder, lookahead: 0 }, self.adaptive());
        parser.build(STACK, |parser| Run::new(self, self.tree_plan(), parser, watch).entry(entry).map(drop))
    }

    /// What could come at `offset`. The grammar must have the `complete` option.
    pub fn complete<'input>(
        &self,
        rule: RuleId,
        text: impl Into<Slice<'input>>,
        offset: usize,
    ) -> Completion {
        let (grammar, entry) = (self.grammar, self.entry(rule));
        let openings = self.analysis.openings.as_ref().expect("the grammar has the `complete` option");
        let rules =
            grammar.rules.values().zip(&openings.first).map(|(rule, first)| (&*rule.name, &first[..]));
        let vocabulary = &Vocabulary {
            tokens: &Vec::from_iter(grammar.tokens.values().map(|token| &*token.name)),
            rules: &Vec::from_iter(rules),
            sets: &Vec::from_iter(openings.sets.iter().map(Vec::as_slice)),
            of_states: &openings.of_states,
            of_entries: &openings.of_entries,
            has_words: !grammar.policies.has_no_lexer,
        };
        let completer = Completer { vocabulary, network: self.network(), entry, recover: self.recover() };
        completer.of_text(text, offset, &|text, read| {
            read(&Leaves::scan(self.source(entry, text, Goal::Whole), |kind| self.lexer.is_skipped(kind)));
        })
    }

    fn recover(&self) -> tree::Recover {
        match self.analysis.has_lines() {
            _ if self.analysis.has_splits_in_sentences() => tree::recover_spelled,
            _ if !self.analysis.lexes_in_order() => tree::recover,
            true => tree::recover_in_context::<true>,
            false => tree::recover_in_context::<false>,
        }
    }

    fn source<'input>(&'input self, entry: usize, text: Slice<'input>, goal: Goal) -> Source<'input> {
        if self.analysis.has_splits() {
            return Source::new(
                &self.lexer,
                text,
                Some((self.network(), entry, &self.spellings)),
                Some(goal),
            );
        }
        let guide = self.analysis.needs_context().then(|| (self.network(), entry, &self.pool));
        Source::new(&self.lexer, text, guide, None)
    }

    fn network(&self) -> Network<'_> {
        Network::new(&self.analysis.decided.table).with_guards(&self.guards)
    }

    fn adaptive(&self) -> Adaptive<'_> {
        Adaptive::new(self.network(), &self.pool)
    }
}
