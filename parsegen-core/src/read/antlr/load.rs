//! Gathers the files of a grammar: both of its halves, each with what it imports merged in.

use std::collections::HashSet;

use super::cursor::Result;
use super::parse::parse;
use super::syntax::{File, Kind, Name, Rule};
use crate::diagnostic::antlr as words;
use crate::read::{self, Files};
use crate::source::{Source, SourceId, Sources};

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
        self.lexer.iter().chain([&self.parser])
    }

    pub fn lexer_rules(&self) -> impl Iterator<Item = &Rule> {
        self.lexer_file().rules.iter().filter(|rule| rule.name.is_token())
    }

    pub fn parser_rules(&self) -> impl Iterator<Item = &Rule> {
        self.parser.rules.iter().filter(|rule| !rule.name.is_token())
    }
}

/// `main` may be either half.
pub fn load(
    main: SourceId,
    libraries: &[String],
    files: &mut Files,
    sources: &mut Sources,
) -> Result<Halves> {
    let (path, _) = path_and_text(sources, main);
    let folder = path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)].to_owned();
    let folders = [folder].into_iter().chain(libraries.iter().cloned()).collect();
    let mut loader = Loader { folders, files, sources };
    let file = loader.with_imports(main)?;
    if file.kind == Kind::Lexer {
        let stem = file.name.text.trim_end_matches("Lexer");
        let parser = loader.other_half(&file, &[format!("{stem}Parser"), stem.to_owned()])?;
        return Ok(Halves { parser, lexer: Some(file) });
    }
    let has_own_lexer = file.rules.iter().any(|rule| rule.name.is_token());
    let lexer = match file.options.get("tokenVocab") {
        Some(name) if !has_own_lexer => {
            let source = loader.neighbour(name)?;
            Some(loader.with_imports(source)?)
        }
        None if !has_own_lexer && file.kind == Kind::Parser => {
            Some(loader.other_half(&file, &[format!("{}Lexer", file.name.text.trim_end_matches("Parser"))])?)
        }
        _ => None,
    };
    Ok(Halves { parser: file, lexer })
}

struct Loader<'a, 'files> {
    folders: Vec<String>,
    files: &'a mut Files<'files>,
    sources: &'a mut Sources,
}

impl Loader<'_, '_> {
    fn neighbour(&mut self, name: &Name) -> Result<SourceId> {
        let mut load = |folder: &String| {
            let path = std::path::Path::new(folder).join(format!("{}.g4", name.text));
            read::load(self.files, &path.to_string_lossy(), name.location, self.sources)
        };
        let beside = load(&self.folders[0]);
        beside.or_else(|error| self.folders[1..].iter().find_map(|folder| load(folder).ok()).ok_or(error))
    }

    /// For a half that does not name the other: the first of the usual names that a file has.
    fn other_half(&mut self, half: &File, names: &[String]) -> Result<File> {
        let candidates = names.iter().filter(|&name| *name != half.name.text);
        let source = candidates
            .map(|name| Name { text: name.clone(), location: half.name.location })
            .find_map(|name| self.neighbour(&name).ok());
        self.with_imports(source.ok_or_else(|| words::missing_half(half, &names[0]))?)
    }

    /// Imports are searched depth first, and the first rule of a name overrides the later ones.
    fn with_imports(&mut self, source: SourceId) -> Result<File> {
        let mut root = self.parse(source)?;
        let mut defined: HashSet<_> = root.rules.iter().map(|rule| rule.name.text.clone()).collect();
        let mut seen = HashSet::from([root.name.text.clone()]);
        let mut waiting = Vec::from_iter(root.imports.drain(..).rev());
        while let Some(name) = waiting.pop() {
            if seen.insert(name.text.clone()) {
                let source = self.neighbour(&name)?;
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

    fn parse(&self, source: SourceId) -> Result<File> {
        parse(source, path_and_text(self.sources, source).1)
    }
}

fn path_and_text(sources: &Sources, source: SourceId) -> (&str, &str) {
    match &sources.0[source] {
        Source::File { path, text, .. } => (path, text),
        Source::Tokens(_) => unreachable!("an ANTLR grammar is always a file"),
    }
}
