//! Reads a grammar that has several parts: `bnf!` and files in the notation, and files of rules about characters.

use model::diagnostic::Diagnostic;
use model::dialect::Dialect;
use model::grammar::{Grammar, Token};
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use crate::borrow::Borrowing;
use crate::lower;
use crate::notation::Stretch;
use crate::notation::syntax::{Declarations, Name};
use crate::reader::{Dialects, Reader};

/// How a file that is not in the notation is read.
#[derive(Clone, Copy)]
pub struct FileKind {
    pub dialect: Dialect,
    /// Whether its tokens are classes of characters, and it can be one part of several.
    pub lends_rules: bool,
}

impl Reader<'_> {
    pub(crate) fn parts(
        &mut self,
        body: Option<Stretch>,
        files: &[Name],
        dialects: Dialects,
    ) -> Option<Grammar> {
        let (mut stretches, mut lenders, known) =
            (body.into_iter().collect_vec(), Vec::new(), self.diagnostics.len());
        for (index, file @ Name { text: path, location }) in files.iter().enumerate() {
            let kind = dialects(path);
            if let Some(earlier) = files[..index].iter().find(|earlier| earlier.text == *path) {
                self.diagnostics.push(named_twice(file, earlier.location));
            } else if kind.is_some_and(|kind| !kind.lends_rules) {
                self.diagnostics.push(stands_alone(file));
            } else if let Some(source) = self.load(path, *location) {
                match kind {
                    Some(kind) => lenders.push((source, kind.dialect)),
                    None => stretches.extend(self.lexemes_of_file(source)),
                }
            }
        }
        let is_complete = self.diagnostics.len() == known;
        let sources = lenders.iter().map(|&(source, _)| source).collect_vec();
        let mut dialect = lenders.first().map(|&(_, dialect)| dialect);
        if stretches.is_empty() {
            is_complete.then_some(())?;
            return self.dialect(&sources, &self.settings.starts.clone(), dialect.as_mut()?);
        }
        let mut declarations = Declarations::default();
        for stretch in stretches {
            self.declare(stretch, &mut declarations);
        }
        Some(match dialect {
            // The public rules are still wanted, but not an error for each name of the lost part.
            _ if !is_complete => lower::lower(&declarations, &self.settings, &mut Vec::new()),
            Some(dialect) => self.with_borrowed(declarations, &sources, dialect),
            None => lower::lower(&declarations, &self.settings, &mut self.diagnostics),
        })
    }

    fn with_borrowed(
        &mut self,
        mut declarations: Declarations,
        sources: &[SourceId],
        mut dialect: Dialect,
    ) -> Grammar {
        let borrowing = Borrowing::new(&mut declarations, &self.settings.starts);
        let lender = self.dialect(sources, &borrowing.wanted(), &mut dialect);
        borrowing.add(lender.as_ref(), &mut declarations);
        self.settings.options.allowances.append(&mut declarations.allowances);
        let mut grammar = lower::lower(&declarations, &self.settings, &mut self.diagnostics);
        if let Some(lender) = lender.filter(|_| grammar.policies.has_no_lexer) {
            grammar.options.ambiguity = lender.options.ambiguity;
            grammar.policies.skips_empty_rounds = lender.policies.skips_empty_rounds;
            let leaf = Token::new("text", Location { source: sources[0], start: 0, end: 0 });
            grammar.joined = Some(grammar.tokens.push(leaf));
        }
        grammar
    }
}

fn named_twice(file: &Name, earlier: Location) -> Diagnostic {
    Diagnostic::error(
        "invalid-option",
        file.location,
        format!("the file `{}` is named twice", file.text),
        "keep one",
    )
    .label(earlier, "it is first named here")
}

fn stands_alone(file: &Name) -> Diagnostic {
    let message = format!("`{}` cannot be one part of a grammar: only the notation and ABNF can", file.text);
    let help = "make it the only `file`, with no `bnf!`; an ANTLR parser grammar finds its lexer and its imports by itself";
    Diagnostic::error("invalid-input", file.location, message, help)
}
