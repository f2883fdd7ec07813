//! Gathers the files of a grammar: both of its halves, each with what it imports merged in.

use std::iter::once;
use std::path::Path;

use model::diagnostic::Parsed;
use model::dialect::{self, Context};
use model::hashed::HashSet;
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use super::parse::{parse, parse_tokens};
use super::syntax::{Atom, Element, File, Kind, Literal, Name, Rule, alias};
use super::words;

/// A parser, and its lexer unless the two share a file.
pub struct Halves {
    pub parser: File,
    pub lexer: Option<File>,
}

impl Halves {
    /// The file that holds the lexer rules.
    pub fn lexer_file(&self) -> &File {
        self.lexer.as_ref().unwrap_or(&self.parser)
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.lexer.iter().chain(once(&self.parser))
    }

    pub fn lexer_rules(&self) -> impl Iterator<Item = &Rule> {
        self.lexer_file().lexer_rules()
    }

    pub fn parser_rules(&self) -> impl Iterator<Item = &Rule> {
        self.parser.parser_rules()
    }
}

/// `main` may be either half. Other files are looked for beside it, and then in `libraries`.
pub fn load(main: SourceId, context: &mut Context) -> Parsed<Halves> {
    let (path, _) = context.sources.file(main).unwrap_or_default();
    let folder = path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)].to_owned();
    let folders = once(folder).chain(context.libraries.iter().cloned()).collect_vec();
    let mut loader = Loader { folders, context };
    let mut file = loader.with_imports(main)?;
    if file.kind == Kind::Lexer {
        let stem = file.name.text.trim_end_matches("Lexer");
        return Ok(match loader.other_half(&file, &[&format!("{stem}Parser"), stem])? {
            Some(parser) => Halves { parser, lexer: Some(file) },
            None => Halves { parser: file, lexer: None },
        });
    }
    let lexer = match file.options.get("tokenVocab") {
        Some(name) => with_own_rules(loader.vocabulary(name, &file)?, &mut file),
        None if file.kind == Kind::Parser && file.lexer_rules().next().is_none() => {
            let usual = usual_lexer(&file);
            Some(loader.other_half(&file, &[&usual])?.ok_or_else(|| words::no_lexer(&file.name, &usual))?)
        }
        None => None,
    };
    Ok(Halves { parser: file, lexer })
}

fn usual_lexer(parser: &File) -> String {
    format!("{}Lexer", parser.name.text.trim_end_matches("Parser"))
}

/// Moves the lexer rules of `grammar` behind those of its vocabulary, unless they give all that it needs.
fn with_own_rules(mut vocabulary: File, grammar: &mut File) -> Option<File> {
    let spellings = |file: &File| -> HashSet<String> {
        let literals = file.lexer_rules().filter_map(alias).map(|literal| literal.spelling.clone());
        file.lexer_rules().map(|rule| rule.name.text.clone()).chain(literals).collect()
    };
    let (own, offered) = (spellings(grammar), spellings(&vocabulary));
    let is_borrowed = |element: &Element| match &element.atom {
        Atom::Reference(Name { text, .. }) | Atom::Literal(Literal { spelling: text, .. }) => {
            offered.contains(text) && !own.contains(text)
        }
        _ => false,
    };
    let is_needed = own.is_empty() || grammar.parser_rules().flat_map(Rule::elements).any(is_borrowed);
    is_needed.then(|| {
        let moved = grammar.rules.extract_if(.., |rule| rule.name.is_token());
        vocabulary.rules.extend(moved.filter(|rule| !offered.contains(&rule.name.text)));
        vocabulary.tokens.extend_from_slice(&grammar.tokens);
        vocabulary
    })
}

struct Loader<'a, 'b> {
    folders: Vec<String>,
    context: &'a mut Context<'b>,
}

impl Loader<'_, '_> {
    /// The file of this name in the first folder that has one.
    fn find(&mut self, file_name: &str, asked_at: Location) -> Parsed<Option<SourceId>> {
        for folder in &self.folders {
            let path = Path::new(folder).join(file_name);
            match dialect::load(self.context.files, &path.to_string_lossy(), asked_at, self.context.sources) {
                Err(error) if error.code == "unreadable-file" => {}
                found => return found.map(Some),
            }
        }
        Ok(None)
    }

    fn grammar(&mut self, name: &str, asked_at: Location) -> Parsed<Option<File>> {
        self.find(&format!("{name}.g4"), asked_at)?.map(|source| self.with_imports(source)).transpose()
    }

    /// For a half that does not name the other: the first of the usual names that a file has.
    fn other_half(&mut self, half: &File, names: &[&str]) -> Parsed<Option<File>> {
        let mut others = names.iter().filter(|&&name| name != half.name.text);
        others.find_map(|name| self.grammar(name, half.name.location).transpose()).transpose()
    }

    /// What ANTLR would have written to `name.tokens`: a lexer grammar, the lexer of a combined one, or that file.
    fn vocabulary(&mut self, name: &Name, user: &File) -> Parsed<File> {
        let combined = name.text.strip_suffix("Lexer").filter(|&stem| stem != user.name.text);
        for candidate in once(&*name.text).chain(combined) {
            if let Some(lexer) = self.grammar(candidate, name.location)? {
                return Ok(lexer);
            }
        }
        let listed = self.find(&format!("{}.tokens", name.text), name.location)?;
        let listed = listed.ok_or_else(|| words::no_file(name, &self.folders))?;
        let listed = parse_tokens(listed, self.context.sources.text(listed).unwrap_or_default(), name)?;
        if user.kind == Kind::Parser {
            if let Some(lexer) = self.other_half(user, &[&usual_lexer(user)])? {
                return Ok(lexer);
            }
            self.context
                .diagnostics
                .extend(listed.tokens.first().map(|token| words::no_pattern(name, token)));
        }
        Ok(listed)
    }

    /// Imports are searched depth first, and the first rule of a name overrides the later ones.
    fn with_imports(&mut self, source: SourceId) -> Parsed<File> {
        let mut root = self.parse(source)?;
        let mut defined: HashSet<_> = root.rules.iter().map(|rule| rule.name.text.clone()).collect();
        let mut seen = HashSet::of(root.name.text.clone());
        let mut waiting = root.imports.drain(..).rev().collect_vec();
        while let Some(name) = waiting.pop() {
            if seen.insert(name.text.clone()) {
                let source = self.find(&format!("{}.g4", name.text), name.location)?;
                let source = source.ok_or_else(|| words::no_file(&name, &self.folders))?;
                let File { imports, tokens, channels, modes, rules, code, .. } = self.parse(source)?;
                waiting.extend(imports.into_iter().rev());
                root.tokens.extend(tokens);
                root.channels.extend(channels);
                root.modes.extend(modes);
                root.rules.extend(rules.into_iter().filter(|rule| defined.insert(rule.name.text.clone())));
                root.code.extend(code);
            }
        }
        Ok(root)
    }

    fn parse(&self, source: SourceId) -> Parsed<File> {
        parse(
            source,
            self.context.sources.text(source).unwrap_or_default(),
            self.context.options.hooks.is_some(),
        )
    }
}
