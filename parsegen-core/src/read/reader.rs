//! Finds the text of a grammar, hands it to the reader of its dialect, and applies the options.

use std::ops::Range;

use proc_macro2::Span;

use super::dialect::dialect_of;
use super::lower::words as names;
use super::module::{self, Part};
use super::names::without_angles;
use super::notation::syntax::{Declarations, Name};
use super::notation::words;
use super::notation::{self, Cursor, Stretch};
use super::settings::Settings;
use super::{Files, Reading, load, lower, nearest, rule_named, rust};
use crate::diagnostic::{Diagnostic, has_errors};
use crate::grammar::{Alternative, Grammar, Item, Rule, Symbol};
use crate::source::{Location, Source, SourceId, Sources};

/// What a [`Dialect`](super::Dialect) reads with, and adds to.
pub struct Reader<'a> {
    pub settings: Settings,
    pub files: &'a mut Files<'a>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(options: Stretch, sources: Sources, files: &'a mut Files<'a>) -> Self {
        let mut reader = Self { settings: Settings::new(options.1), files, sources, diagnostics: Vec::new() };
        reader.add_options(Some(options));
        reader
    }

    /// With `options` as they would stand in `#[grammar(...)]`.
    pub fn with_options(options: &str, files: &'a mut Files<'a>) -> Self {
        let mut sources = Sources::default();
        let (path, text) = ("options".to_owned(), options.to_owned());
        let source = sources.0.push(Source::File { path, text, span: Span::call_site() });
        let mut reader = Self::new((Vec::new(), Location { source, start: 0, end: 0 }), sources, files);
        let options = reader.lexemes(source, 0..options.len());
        reader.add_options(options);
        reader
    }

    /// `dialect` may be a closure, which can keep what it has read beside the grammar.
    pub fn read_file(
        mut self,
        path: &str,
        dialect: impl FnOnce(SourceId, &mut Reader) -> Option<Grammar>,
    ) -> Reading {
        let source = self.load(path, self.settings.location);
        let grammar = source.and_then(|source| dialect(source, &mut self));
        self.finish(grammar)
    }

    /// Reads the contents of `bnf!`, or else the option `file`.
    pub(super) fn read_body(mut self, body: Option<Stretch>) -> Reading {
        let grammar = match (body, self.settings.file.take()) {
            (Some(body), file) => {
                self.diagnostics.extend(file.map(|file| words::two_grammars(file.location)));
                Some(notation::read(body, &mut self))
            }
            (None, Some(Name { text, location })) => {
                self.load(&text, location).and_then(|source| dialect_of(&text)(source, &mut self))
            }
            (None, None) => None,
        };
        self.finish(grammar)
    }

    /// Reads the first grammar in a Rust file, as the macro would.
    pub(super) fn read_rust(mut self, path: &str) -> Reading {
        let body = self.load(path, self.settings.location).and_then(|source| self.find_module(source));
        self.read_body(body)
    }

    /// Adds the options of the module, and gives the contents of all its `bnf!`.
    fn find_module(&mut self, source: SourceId) -> Option<Stretch> {
        // This locates a lexical mistake, and bounds the nesting of brackets.
        let (_, start) = self.lexemes(source, 0..self.sources.text(source)?.len())?;
        let located =
            |bytes: Range<usize>| Location { source, start: bytes.start as u32, end: bytes.end as u32 };
        let found = match self.sources.text(source)?.parse() {
            Ok(file) if rust::stack_needed(&file) > rust::MAX_STACK => Err(words::rust_too_deep(start)),
            Ok(file) => {
                module::find(file)?.map_err(|error| words::misuse(located(error.span().byte_range()), &error))
            }
            Err(error) => Err(words::not_rust(located(error.span().byte_range()), "Rust", "invalid literal")),
        };
        let found = found.map_err(|mistake| self.diagnostics.push(mistake)).ok()?;
        let contents = |reader: &mut Self, (_, brackets): &Part| {
            let Range { start, end } = brackets.byte_range();
            Some((reader.lexemes(source, start + 1..end - 1)?.0, located(start..end)))
        };
        for part in &found.options {
            let options = contents(self, part);
            self.add_options(options);
        }
        let bodies = found.module?.bodies.into_iter().filter_map(|part| contents(self, &part));
        bodies.reduce(|(first, whole), (next, _)| ([first, next].concat(), whole))
    }

    /// Refuses the option `tokens`, for a kind of grammar that declares its own.
    pub fn require_own_lexer(&mut self, kind: &str) {
        let tokens = self.settings.options.tokens.take();
        self.diagnostics.extend(tokens.map(|tokens| words::needs_lexer(tokens.location, kind)));
    }

    fn add_options(&mut self, options: Option<Stretch>) {
        if let Some((lexemes, whole)) = options {
            self.settings.parse(Cursor::new(&lexemes, whole, &self.sources), &mut self.diagnostics);
        }
    }

    fn load(&mut self, path: &str, asked_at: Location) -> Option<SourceId> {
        load(self.files, path, asked_at, &mut self.sources)
            .map_err(|mistake| self.diagnostics.push(*mistake))
            .ok()
    }

    pub(super) fn lexemes(&mut self, source: SourceId, bytes: Range<usize>) -> Option<Stretch> {
        let lexemes =
            notation::lexemes_of_file(&self.sources.text(source)?[..bytes.end], bytes.start, source);
        let lexemes = lexemes.map_err(|mistake| self.diagnostics.push(*mistake)).ok()?;
        Some((lexemes, Location { source, start: 0, end: 0 }))
    }

    fn finish(mut self, grammar: Option<Grammar>) -> Reading {
        // Even a grammar with no rules has the tokens that every later pass counts on.
        let empty = || lower::lower(&Declarations::default(), &self.settings, &mut Vec::new());
        let mut grammar = grammar.unwrap_or_else(empty);
        let is_unread = grammar.rules.is_empty() && has_errors(&self.diagnostics);
        for start in std::mem::take(&mut self.settings.starts) {
            self.publish(&start, is_unread, &mut grammar);
        }
        if grammar.public_rules().next().is_none() {
            match grammar.rules.values_mut().next() {
                Some(first) => first.is_public = true,
                None if has_errors(&self.diagnostics) => {}
                None => self.diagnostics.push(words::no_grammar(self.settings.location)),
            }
        }
        let ambiguity = self.settings.ambiguity.unwrap_or(grammar.options.ambiguity);
        grammar.options = self.settings.options;
        grammar.options.ambiguity = ambiguity;
        Reading { grammar, sources: self.sources, diagnostics: self.diagnostics }
    }

    fn publish(&mut self, start: &Name, is_unread: bool, grammar: &mut Grammar) {
        if let Some(rule) = rule_named(grammar, &start.text) {
            grammar.rules[rule].is_public = true;
            return;
        }
        let name = without_angles(&start.text);
        if !is_unread {
            let near = nearest(&name, grammar.rules.values().map(|rule| &*rule.name));
            self.diagnostics.push(names::undefined(start.location, &start.text, "rule", near));
        }
        // The user's code calls this rule, and should not fail as well.
        if name.starts_with(unicode_ident::is_xid_start) && super::is_identifier(&name) {
            let location = start.location;
            let rule = grammar.rules.push(Rule { is_public: true, ..Rule::new(name, location) });
            let items = vec![Item { symbol: Symbol::broken(), label: None, location }];
            grammar.rules[rule].alternatives =
                vec![grammar.alternatives.push(Alternative::new(rule, items, location))];
        }
    }
}
