//! Finds the text of a grammar, hands it to the reader of its dialect, and applies the options.

use proc_macro2::Span;

use super::names::without_angles;
use super::notation::syntax::Name;
use super::notation::{self, Cursor, Lexeme};
use super::settings::Settings;
use super::{Files, Reading, antlr, load, lower, module, nearest, rule_named, yacc};
use crate::diagnostic::{Diagnostic, has_errors, names, notation as words};
use crate::grammar::{Allowance, Alternative, Grammar, Item, Rule, Symbol};
use crate::source::{Location, Source, SourceId, Sources};

/// Lexemes, and the location of what holds them.
pub type Stretch = (Vec<Lexeme>, Location);

pub struct Reader {
    settings: Settings,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

impl Reader {
    pub fn new(options: Stretch, sources: Sources) -> Self {
        let mut reader = Self { settings: Settings::new(options.1), sources, diagnostics: Vec::new() };
        reader.add_options(options);
        reader
    }

    pub fn with_text_options(options: &str) -> Self {
        let mut sources = Sources::default();
        let (path, text) = ("options".to_owned(), options.to_owned());
        let source = sources.0.push(Source::File { path, text, span: Span::call_site() });
        let mut reader = Self::new((Vec::new(), Location { source, start: 0, end: 0 }), sources);
        if let Some(options) = reader.lexemes(source) {
            reader.add_options(options);
        }
        reader
    }

    pub fn read(mut self, body: Option<Stretch>, files: &mut Files) -> Reading {
        let grammar = match (body, self.settings.file.clone()) {
            (Some(body), file) => {
                self.diagnostics.extend(file.map(|file| words::two_grammars(file.location)));
                Some(self.notation(body))
            }
            (None, Some(file)) => self.file(&file, files),
            (None, None) => None,
        };
        self.finish(grammar.unwrap_or_default())
    }

    pub fn read_file(mut self, path: &str, files: &mut Files) -> Reading {
        let file = Name { text: path.to_owned(), location: self.settings.location };
        if yacc::is_yacc(path) {
            return self.read_yacc(&file, files);
        }
        if !path.to_ascii_lowercase().ends_with(".rs") {
            self.settings.file = Some(file);
            return self.read(None, files);
        }
        let rust = self.load(&file, files).and_then(|source| self.lexemes(source));
        let Some(module) = rust.and_then(|(lexemes, _)| module::find(&lexemes)) else {
            return self.read(None, files);
        };
        self.add_options(module.options);
        self.read(module.body, files)
    }

    fn read_yacc(mut self, file: &Name, files: &mut Files) -> Reading {
        let source = self.load(file, files);
        let read = source.and_then(|source| yacc::read(source, &self.sources, &mut self.diagnostics));
        if let Some(tokens) = self.settings.options.tokens.take() {
            self.diagnostics.push(words::needs_lexer(tokens.location, "a yacc grammar"));
        }
        // Many of its tokens only name a precedence, and the lexer is not the author's.
        let allowances = ["unused-token", "shadowed-token"].map(|code| Allowance { code, scope: None });
        self.settings.options.allowances.extend(allowances);
        let (grammar, yacc) = read.unzip();
        Reading { yacc, ..self.finish(grammar.unwrap_or_default()) }
    }

    fn add_options(&mut self, (lexemes, whole): Stretch) {
        self.settings.parse(Cursor::new(&lexemes, whole, &self.sources), &mut self.diagnostics);
    }

    fn file(&mut self, file: &Name, files: &mut Files) -> Option<Grammar> {
        let source = self.load(file, files)?;
        if !file.text.to_ascii_lowercase().ends_with(".g4") {
            return self.lexemes(source).map(|body| self.notation(body));
        }
        if let Some(tokens) = self.settings.options.tokens.take() {
            self.diagnostics.push(words::needs_lexer(tokens.location, "an ANTLR grammar"));
        }
        let Settings { nocase, libraries, .. } = &self.settings;
        antlr::read(source, *nocase, libraries, files, &mut self.sources, &mut self.diagnostics)
    }

    fn load(&mut self, file: &Name, files: &mut Files) -> Option<SourceId> {
        let loaded = load(files, &file.text, file.location, &mut self.sources);
        loaded.map_err(|mistake| self.diagnostics.push(*mistake)).ok()
    }

    fn lexemes(&mut self, source: SourceId) -> Option<Stretch> {
        let Source::File { text, .. } = &self.sources.0[source] else { return None };
        let lexemes =
            notation::lexemes_of_file(text, source).map_err(|mistake| self.diagnostics.push(*mistake));
        Some((lexemes.ok()?, Location { source, start: 0, end: 0 }))
    }

    fn notation(&mut self, (lexemes, whole): Stretch) -> Grammar {
        let (cursor, has_lexer) =
            (Cursor::new(&lexemes, whole, &self.sources), self.settings.options.tokens.is_none());
        let mut declarations = notation::declarations(cursor, has_lexer, &mut self.diagnostics);
        self.settings.options.allowances.append(&mut declarations.allowances);
        lower::lower(&declarations, &self.settings, &mut self.diagnostics)
    }

    fn finish(mut self, mut grammar: Grammar) -> Reading {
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
        Reading { grammar, sources: self.sources, diagnostics: self.diagnostics, yacc: None }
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
