//! A position in a run of lexemes, and the small steps that every part of the parser takes.

use model::diagnostic::{Diagnostic, Parsed};
use model::grammar::Encoding;
use model::rust::Block;
use model::source::{Location, Source, Sources};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use super::lexeme::tokens_of;
use super::syntax::Name;
use super::words;
use super::{Kind, Lexeme};
use crate::rust::{self, MAX_STACK, Written};

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [Lexeme],
    /// Of the lexeme last passed; at first, of all that holds the lexemes.
    pub previous: Location,
    /// How many groups enclose the lexemes.
    pub depth: usize,
    pub encoding: Encoding,
    sources: &'a Sources,
}

impl<'a> Cursor<'a> {
    pub fn new(lexemes: &'a [Lexeme], whole: Location, sources: &'a Sources) -> Self {
        Self { rest: lexemes, previous: whole, depth: 0, encoding: Encoding::Utf8, sources }
    }

    pub fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn kind(&self) -> Option<&'a Kind> {
        self.rest.first().map(|lexeme| &lexeme.kind)
    }

    /// Of the next lexeme, or else of the last.
    pub fn location(&self) -> Location {
        self.rest.first().map_or(self.previous, |lexeme| lexeme.location)
    }

    pub fn advance(&mut self) -> Location {
        self.previous = self.location();
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.previous
    }

    pub fn expected(&self, what: &str, help: &str) -> Box<Diagnostic> {
        let found = match self.kind() {
            None => "nothing more".to_owned(),
            Some(Kind::BadLiteral(fault)) => return words::bad_literal(self.location(), fault).into(),
            Some(Kind::Word(text) | Kind::Number(text)) => format!("`{text}`"),
            Some(Kind::Bytes { .. }) if self.encoding == Encoding::Utf8 => {
                return words::needs_bytes(self.location()).into();
            }
            Some(Kind::Text { .. } | Kind::Bytes { .. }) => "a literal".to_owned(),
            Some(Kind::Punct(punct)) => format!("`{punct}`"),
            Some(Kind::Group(Delimiter::Parenthesis, _)) => "`(`".to_owned(),
            Some(Kind::Group(Delimiter::Bracket, _)) => "`[`".to_owned(),
            Some(Kind::Group(..)) => "`{`".to_owned(),
        };
        words::expected(self.location(), what, &found, help).into()
    }

    /// Whether the next lexemes spell `operator`. Spaces do not count, since `macro_rules!` adds some.
    pub fn is_at(&self, operator: &str) -> bool {
        let mut lexemes = self.rest.iter();
        operator.bytes().all(|wanted| lexemes.next().is_some_and(|next| next.is_punct(wanted.into())))
    }

    pub fn eat(&mut self, operator: &str) -> bool {
        let is_there = self.is_at(operator);
        if is_there {
            for _ in operator.bytes() {
                self.advance();
            }
        }
        is_there
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.rest.first().is_some_and(|lexeme| lexeme.is_word(word)).then(|| self.advance()).is_some()
    }

    /// Stays where it is unless `parse` succeeds.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        parse(&mut ahead).inspect(|_| *self = ahead)
    }

    pub fn is_at_group(&self, delimiter: Delimiter) -> bool {
        matches!(self.kind(), Some(Kind::Group(found, _)) if *found == delimiter)
    }

    /// Passes a group, and gives a cursor at the start of its contents.
    pub fn group(&mut self, wanted: Delimiter) -> Option<Cursor<'a>> {
        let Kind::Group(_, inner) = self.kind().filter(|_| self.is_at_group(wanted))? else { return None };
        Some(Cursor { rest: inner, previous: self.advance(), depth: self.depth + 1, ..*self })
    }

    pub fn word(&mut self) -> Option<Name> {
        let Kind::Word(word) = self.kind()? else { return None };
        Some(Name { text: word.trim_start_matches("r#").to_owned(), location: self.advance() })
    }

    /// A string or a character.
    pub fn text(&mut self) -> Option<Name> {
        let Kind::Text { value, .. } = self.kind()? else { return None };
        Some(Name { text: value.clone(), location: self.advance() })
    }

    pub fn is_at_literal(&self) -> bool {
        matches!(self.kind(), Some(Kind::Text { .. } | Kind::Bytes { .. }))
    }

    /// A literal that the input is to match, spelled in the grammar's encoding.
    pub fn literal(&mut self) -> Option<Name> {
        let text = match self.kind()? {
            Kind::Text { value, .. } => self.encoding.literal(value),
            Kind::Bytes { value, .. } if self.encoding == Encoding::Bytes => value.clone(),
            _ => return None,
        };
        Some(Name { text, location: self.advance() })
    }

    /// `<a-b>` or `<a b>`, as `a_b`.
    pub fn angled_name(&mut self) -> Option<Name> {
        let (mut ahead, start) = (*self, self.location());
        let mut text = ahead.eat("<").then(|| ahead.word())??.text;
        while !ahead.eat(">") {
            ahead.eat("-");
            let (Kind::Word(part) | Kind::Number(part)) = ahead.kind()? else { return None };
            text = text + "_" + &part.trim_start_matches("r#").replace(['.', '+', '-'], "_");
            ahead.advance();
        }
        *self = ahead;
        Some(Name { text, location: start.to(self.previous) })
    }

    pub fn name(&mut self) -> Option<Name> {
        self.word().or_else(|| self.angled_name())
    }

    /// A Rust block, with its braces.
    pub fn block(&mut self, is_fallible: bool) -> Parsed<Block> {
        if !self.is_at_group(Delimiter::Brace) {
            return Err(self.expected("a block", "put the Rust code between `{` and `}`"));
        }
        let start = *self;
        self.advance();
        Ok(rust::block(self.code_since(start, "a block")?, is_fallible))
    }

    /// The Rust code from `start` up to this cursor, which must be `what` and so cannot be empty.
    pub fn code_since(&self, start: Cursor, what: &str) -> Parsed<Written> {
        let lexemes = &start.rest[..start.rest.len() - self.rest.len()];
        if lexemes.is_empty() {
            return Err(self.expected(what, &format!("write {what} here")));
        }
        let location = start.location().to(self.previous);
        let tokens = match &self.sources.0[location.source] {
            Source::Tokens(_) => tokens_of(lexemes),
            Source::File { text, span, .. } => {
                let code = &text[location.start as usize..location.end as usize];
                let tokens =
                    code.parse().map_err(|_| rust::words::not_rust(location, what, "invalid literal"))?;
                respanned(tokens, *span)
            }
        };
        if rust::stack_needed(&tokens) > MAX_STACK {
            return Err(rust::words::rust_too_deep(location).into());
        }
        Ok((tokens, location))
    }
}

/// So that rustc reports mistakes at the `file` option, and labels and actions share their hygiene.
fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut tree| {
        if let TokenTree::Group(group) = &tree {
            tree = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        tree.set_span(span);
        tree
    };
    tokens.into_iter().map(respan).collect()
}
