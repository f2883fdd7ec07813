//! Finds the text of a grammar, hands it to the reader of its dialect, and applies the options.

use std::ops::Range;

use model::diagnostic::words::needs_lexer;
use model::diagnostic::{Diagnostic, has_errors};
use model::dialect::{Context, Files, Loaded, load};
use model::grammar::{Grammar, Rule, TokenId};
use model::lists::CollectVec;
use model::names::{is_identifier, nearest, rule_named, without_angles};
use model::source::{Location, Source, SourceId, Sources};
use proc_macro2::{Span, TokenStream};

use crate::lower::{self, words as names};
use crate::notation::syntax::{Declarations, Name};
use crate::notation::{self, Cursor, Stretch, foreign, lexemes_of_tokens, words};
use crate::parts::FileKind;
use crate::settings::Settings;

/// The reader of the file at a path, unless that is in the notation.
pub type Dialects = fn(&str) -> Option<FileKind>;

type Reads<'a> = dyn FnMut(SourceId, Context) -> Option<Grammar> + 'a;

/// A grammar that is being read.
pub struct Reader<'a> {
    pub(crate) settings: Settings,
    files: &'a mut Files<'a>,
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    /// Reads a macro's input: its options, and the contents of its `bnf!` if it has one.
    pub fn read_tokens(
        options: TokenStream,
        body: Option<TokenStream>,
        files: &'a mut Files<'a>,
        dialects: Dialects,
    ) -> Loaded {
        let mut sources = Sources::default();
        let options = lexemes_of_tokens(options, &mut sources);
        let body = body.map(|body| lexemes_of_tokens(body, &mut sources));
        Self::new(options, sources, files).read_body(body, dialects)
    }

    fn new(options: Stretch, sources: Sources, files: &'a mut Files<'a>) -> Self {
        let settings = Settings { location: options.1, ..Settings::default() };
        let mut reader = Self { settings, files, sources, diagnostics: Vec::new() };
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

    /// Reads one file by a closure, which can keep what it has read beside the grammar.
    pub fn read_file(mut self, path: &str, dialect: &mut Reads) -> Loaded {
        let grammar = self.file(path, self.settings.location, Some(dialect));
        self.finish(grammar)
    }

    /// Reads the file at `path`, and then those that the options name.
    pub fn read_files(mut self, path: &str, dialects: Dialects) -> Loaded {
        self.settings.files.insert(0, Name { text: path.to_owned(), location: self.settings.location });
        self.read_body(None, dialects)
    }

    /// Reads the contents of `bnf!` and the files that the options name.
    pub(crate) fn read_body(mut self, body: Option<Stretch>, dialects: Dialects) -> Loaded {
        let grammar = match (body, &std::mem::take(&mut self.settings.files)[..]) {
            (None, []) => None,
            (None, [Name { text, location }]) => {
                self.file(text, *location, dialects(text).as_mut().map(|kind| &mut kind.dialect as _))
            }
            (body, files) => self.parts(body, files, dialects),
        };
        self.finish(grammar)
    }

    fn file(&mut self, path: &str, asked_at: Location, dialect: Option<&mut Reads>) -> Option<Grammar> {
        let source = self.load(path, asked_at)?;
        if let Some(dialect) = dialect {
            return self.dialect(&[source], &self.settings.starts.clone(), dialect);
        }
        let (body, mut declarations) = (self.lexemes_of_file(source)?, Declarations::default());
        self.declare(body, &mut declarations);
        Some(lower::lower(&declarations, &self.settings, &mut self.diagnostics))
    }

    /// Reads some files of one kind, for the rules `starts`.
    pub(crate) fn dialect(
        &mut self,
        all: &[SourceId],
        starts: &[Name],
        dialect: &mut Reads,
    ) -> Option<Grammar> {
        let Self { settings: Settings { options, nocase, libraries, .. }, files, sources, diagnostics } =
            self;
        let starts = &starts.iter().map(|start| (&*start.text, start.location)).collect_vec();
        let (&first, companions) = all.split_first()?;
        dialect(
            first,
            Context { options, nocase: *nocase, starts, companions, libraries, files, sources, diagnostics },
        )
    }

    /// Adds what a stretch of the notation declares.
    pub(crate) fn declare(&mut self, (lexemes, whole): Stretch, all: &mut Declarations) {
        let Self { settings, sources, diagnostics, .. } = self;
        let (cursor, has_lexer) = (Cursor::new(&lexemes, whole, sources), settings.options.tokens.is_none());
        let cursor = cursor.with_encoding(settings.options.encoding);
        let declarations = notation::declarations(cursor, has_lexer, diagnostics);
        settings.options.doubts.extend(foreign::doubts(&lexemes, &declarations));
        let Declarations { rules, tokens, modes, allowances } = declarations;
        settings.options.allowances.extend(allowances);
        all.rules.extend(rules);
        all.tokens.extend(tokens);
        all.modes.extend(modes);
    }

    pub(crate) fn add_options(&mut self, options: Option<Stretch>) {
        if let Some((lexemes, whole)) = options {
            self.settings.parse(Cursor::new(&lexemes, whole, &self.sources), &mut self.diagnostics);
        }
    }

    pub(crate) fn load(&mut self, path: &str, asked_at: Location) -> Option<SourceId> {
        load(self.files, path, asked_at, &mut self.sources)
            .map_err(|mistake| self.diagnostics.push(*mistake))
            .ok()
    }

    /// Those of a whole file in the notation.
    pub(crate) fn lexemes_of_file(&mut self, source: SourceId) -> Option<Stretch> {
        let text = self.sources.text(source)?;
        if let Some(mistake) = foreign::abnf(text, source) {
            self.diagnostics.push(mistake);
            return None;
        }
        self.lexemes(source, 0..text.len())
    }

    pub(crate) fn lexemes(&mut self, source: SourceId, bytes: Range<usize>) -> Option<Stretch> {
        let lexemes =
            notation::lexemes_of_file(&self.sources.text(source)?[..bytes.end], bytes.start, source);
        let lexemes = lexemes.map_err(|mistake| self.diagnostics.push(*mistake)).ok()?;
        Some((lexemes, Location { source, start: 0, end: 0 }))
    }

    fn finish(mut self, grammar: Option<Grammar>) -> Loaded {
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
        // Without a lexer every literal is contextual, and more.
        if self.settings.contextual && !grammar.policies.has_no_lexer {
            let own_tokens = self.settings.options.tokens.as_ref();
            self.diagnostics.extend(own_tokens.map(|it| needs_lexer(it.location, "the option `contextual`")));
            let tokens = grammar.tokens.values_mut().skip(TokenId::INVALID.0 as usize + 1);
            for token in tokens {
                token.is_contextual = !token.is_skipped && !token.is_made_by_lexer();
            }
        }
        let ambiguity = self.settings.ambiguity.unwrap_or(grammar.options.ambiguity);
        grammar.options = self.settings.options;
        grammar.options.ambiguity = ambiguity;
        Loaded { grammar, sources: self.sources, diagnostics: self.diagnostics }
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
        if name.starts_with(unicode_ident::is_xid_start) && is_identifier(&name) {
            let rule = grammar.rules.push(Rule { is_public: true, ..Rule::new(name, start.location) });
            grammar.rules[rule].alternatives = vec![lower::broken_alternative(grammar, rule)];
        }
    }
}
