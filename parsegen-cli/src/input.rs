//! The text that a grammar is tried on, and its tokens.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use parsegen_core::grammar::{Encoding, Grammar, TokenId};
use parsegen_core::interpret::Source;
use parsegen_core::lexer;
use parsegen_core::lexicon::Lexicon;
use parsegen_core::pipeline::{self, Findings};
use parsegen_runtime::__private::error::Locator;
use parsegen_runtime::__private::lexer::{Flaw, Table};
use parsegen_runtime::__private::predict::{Goal, Network, Pool};
use parsegen_runtime::__private::{self as runtime, Lexing, Slice};
use parsegen_runtime::{Error, Span};

use crate::failure::{Failure, Outcome};
use crate::subject::{Subject, actions, unreadable};
use crate::{progress, report};

/// The size of the largest input, in bytes.
const MAX_SIZE: u64 = 1 << 30;

pub struct Input {
    pub name: String,
    content: Content,
}

enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Copy)]
pub struct Token {
    pub id: TokenId,
    pub span: Span,
    /// What an error shows in its place, and what it says of that.
    blame: (runtime::Token, Flaw),
}

impl Input {
    /// No path, or `-`, is standard input.
    pub fn read(path: Option<&Path>, encoding: Encoding) -> Outcome<Self> {
        let (path, source): (_, io::Result<Box<dyn Read>>) = match path.filter(|&path| path != Path::new("-"))
        {
            Some(path) => (path, File::open(path).map(|file| Box::new(file) as _)),
            None => (Path::new("<stdin>"), Ok(Box::new(io::stdin()))),
        };
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        let size = source.and_then(|source| source.take(MAX_SIZE + 1).read_to_end(&mut bytes));
        if size.map_err(|error| unreadable(path, &error))? as u64 > MAX_SIZE {
            return Err(Failure::Refused(format!("`{name}` has more than {MAX_SIZE} bytes")));
        }
        if encoding == Encoding::Bytes {
            return Ok(Self { name, content: Content::Bytes(bytes) });
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            Failure::Refused(format!("`{name}` is not UTF-8: the first invalid byte is on line {line}"))
        })?;
        Ok(Self { name, content: Content::Text(text) })
    }

    pub fn text(&self) -> Slice<'_> {
        match &self.content {
            Content::Text(text) => text.into(),
            Content::Bytes(bytes) => bytes[..].into(),
        }
    }

    /// Every token, the skipped ones too. The last is the end of the input.
    pub fn tokens(&self, tokenizer: &Tokenizer) -> Vec<Token> {
        let (table, pool) = (Table::new(&tokenizer.table, &[]), Pool::new());
        let guide = tokenizer.guide.as_ref().map(|(network, entry)| (Network::new(network), *entry, &pool));
        all_of(Source::new(&table, self.text(), guide, tokenizer.goal))
    }

    /// The tokens that a parser sees.
    pub fn significant_tokens(&self, grammar: &Grammar, tokenizer: &Tokenizer) -> Vec<Token> {
        let mut tokens = self.tokens(tokenizer);
        tokens.retain(|token| !grammar.tokens[token.id].is_skipped);
        tokens
    }

    /// Shows the errors, and fails if there is one.
    pub fn report(&self, errors: &[Error]) -> Outcome {
        report::input_errors(errors, &self.name, self.text());
        let is_last_newline = |error: &Error| {
            // A `#[newline]` token is named, and not quoted.
            matches!(&self.text().as_bytes()[error.span().start..], b"\n" | b"\r\n")
                && error.message().ends_with('"')
        };
        if errors.first().is_some_and(is_last_newline) {
            report::note(
                "the grammar does not skip the line break that ends the input; `printf` writes none",
            );
        }
        if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn all_of(mut source: Source) -> Vec<Token> {
    let (mut tokens, mut start) = (Vec::new(), source.lexer().start());
    loop {
        let (kind, end) = source.token(start);
        let span = Span { start, end };
        tokens.push(Token {
            id: TokenId(kind.into()),
            span,
            blame: source.blame(runtime::Token { kind, span }),
        });
        if kind == runtime::END {
            return tokens;
        }
        start = end;
    }
}

impl Token {
    /// The error that a generated parser has for this token.
    pub fn unexpected(self, expected: &[TokenId], grammar: &Grammar, locator: &mut Locator) -> Error {
        let tokens = expected.iter().filter(|&&id| id != TokenId::END).map(|&id| &grammar.tokens[id]);
        let names = tokens.map(|token| token.description.as_deref().unwrap_or(&token.name));
        let end = expected.contains(&TokenId::END).then_some("end of input");
        let skips_nothing = grammar.tokens.values().all(|token| !token.is_skipped);
        locator.unexpected(self.blame.0, self.blame.1, names.chain(end), skips_nothing)
    }
}

/// What it takes to cut a text into tokens.
pub struct Tokenizer {
    table: Vec<u8>,
    /// For tokens that depend on their place, the network and the index of the start rule in it.
    guide: Option<(Vec<u8>, usize)>,
    /// There is one if they must be searched for.
    goal: Option<Goal>,
}

impl Tokenizer {
    /// Unless its tokens depend on their place, this also serves a grammar whose rules the macro would refuse.
    pub fn new(subject: &mut Subject) -> Outcome<Self> {
        require_own_lexer(subject)?;
        let Subject { grammar, diagnostics, starts, .. } = subject;
        let built = progress::during("building the lexer", || {
            let Lexicon { table, needs_context, beginnings, .. } = lexer::build(grammar, diagnostics)?;
            let goal = (!beginnings.is_empty()).then_some(Goal::Whole);
            if !needs_context && goal.is_none() {
                return Some(Self { table, guide: None, goal });
            }
            let Findings { machine, decided, .. } = pipeline::examine(grammar, diagnostics);
            let entry = machine?.entries.iter().position(|entry| entry.0 == starts[0])?;
            Some(Self { table, guide: Some((decided?.table, entry)), goal })
        });
        if built.is_none() {
            subject.report()?;
        }
        built.ok_or(Failure::Reported)
    }
}

/// Fails if it takes the user's Rust to find the tokens.
pub fn require_own_lexer(Subject { grammar, places, .. }: &Subject) -> Outcome {
    let finisher = grammar.lexer_rules().find_map(|rule| rule.finisher.as_ref());
    let (what, location) = match (&grammar.options.tokens, finisher) {
        (Some(code), _) => ("the lexer behind `tokens`", code.location),
        (None, Some(code)) => ("the function of `#[finish]`", code.location),
        (None, None) => return Ok(()),
    };
    let place = places.of(location).map(|place| format!(" at {place}")).unwrap_or_default();
    Err(Failure::Refused(format!("{what}{place} is Rust code, which this command cannot run")))
}

/// Says which of the user's Rust could have changed what is accepted.
pub fn note_skipped_code(Subject { grammar, places, .. }: &Subject) {
    let guards = grammar.alternatives.values().filter_map(|alternative| alternative.guard.as_ref());
    let fallible = actions(grammar).filter(|action| action.is_fallible).map(|action| &action.block);
    let firsts = [
        (guards.map(|code| code.location).min(), "every guard", "hold"),
        (fallible.map(|code| code.location).min(), "every `=>?` action", "succeed"),
    ];
    note_skipped_hooks(grammar);
    for (first, what, verb) in firsts {
        if let Some(place) = first.and_then(|at| places.of(at)) {
            report::note(&format!(
                "Rust code is not run, so {what} is taken to {verb}; the first is at {place}"
            ));
        }
    }
}

pub fn note_skipped_hooks(grammar: &Grammar) {
    if grammar.options.hooks.is_some() {
        report::note(
            "hooks are not run: every predicate is taken to hold, and no action or filter changes a token",
        );
    }
}
