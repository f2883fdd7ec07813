//! Parses the lexemes of a `.y` file. It stops at the first mistake.

use super::Expectation;
use super::scan::{Kind, Lexeme, Parsed};
use super::syntax::{File, Name, Production};
use crate::diagnostic::{Diagnostic, yacc as words};
use crate::lr::{Associativity, Method};
use crate::read::nearest;
use crate::source::Location;

/// The directives that say nothing of the language or of the table.
const IGNORED: &str = "%code %debug %defines %destructor %error-verbose %file-prefix %fixed-output-files \
    %glr-parser %header %initial-action %language %lex-param %locations %name-prefix %no-lines \
    %nondeterministic-parser %nterm %output %param %parse-param %printer %pure-parser %require %skeleton \
    %token-table %type %union %verbose %yacc";
const READ: &str = "%token %left %right %nonassoc %precedence %start %expect %expect-rr %define";

pub fn parse(lexemes: &[Lexeme]) -> Parsed<File> {
    let mut parser = Parser { lexemes, at: 0, file: File::new(lexemes[0].location), mid_rules: 0 };
    while parser.next().kind != Kind::Separator {
        match parser.next().kind {
            Kind::Prologue | Kind::Semicolon => parser.at += 1,
            Kind::Directive => parser.declaration()?,
            _ => return Err(parser.expected("a declaration or `%%`")),
        }
    }
    parser.file.location = parser.advance().location;
    while parser.next().kind != Kind::End {
        match parser.next().kind {
            Kind::Semicolon => parser.at += 1,
            Kind::Directive => parser.declaration()?,
            _ if parser.is_at_rule() => parser.rule()?,
            _ => return Err(parser.expected("a rule's name and `:`")),
        }
    }
    Ok(parser.file)
}

struct Parser<'a> {
    lexemes: &'a [Lexeme<'a>],
    at: usize,
    file: File,
    mid_rules: usize,
}

impl<'a> Parser<'a> {
    fn declaration(&mut self) -> Parsed<()> {
        let directive = self.advance();
        match &*directive.text.replace('_', "-") {
            "%token" | "%term" => self.tokens()?,
            "%left" => self.level(Some(Associativity::Left))?,
            "%right" => self.level(Some(Associativity::Right))?,
            "%nonassoc" | "%binary" => self.level(Some(Associativity::Nonassociative))?,
            "%precedence" => self.level(None)?,
            "%start" => {
                let names = self.symbols()?;
                self.file.starts.extend(names);
            }
            "%expect" => self.file.shift_reduce = Some(self.expectation(directive)?),
            "%expect-rr" => self.file.reduce_reduce = Some(self.expectation(directive)?),
            "%default-prec" => self.file.has_default_precedence = true,
            "%no-default-prec" => self.file.has_default_precedence = false,
            "%define" => {
                // IELR(1) tables accept what the canonical ones do, with the same trees.
                if let [variable, value] = self.arguments()
                    && variable.text == "lr.type"
                    && value.text.trim_matches(['"', '{', '}']) != "lalr"
                {
                    self.file.method = Method::Lr1;
                }
            }
            known if IGNORED.split(' ').any(|ignored| ignored == known) => _ = self.arguments(),
            unknown => {
                let near = nearest(unknown, READ.split(' ').chain(IGNORED.split(' ')));
                return Err(words::unknown_directive(directive.location, &directive.text, near).into());
            }
        }
        Ok(())
    }

    fn arguments(&mut self) -> &'a [Lexeme<'a>] {
        use Kind::*;
        let start = self.at;
        while matches!(self.next().kind, Identifier | Character | String | Number | Code | Tag | Equals)
            && !self.is_at_rule()
        {
            self.at += 1;
        }
        &self.lexemes[start..self.at]
    }

    fn expectation(&mut self, directive: &Lexeme) -> Parsed<Expectation> {
        let count = self.eat(Kind::Number).and_then(|number| number.text.parse().ok());
        let count = count.ok_or_else(|| self.expected("a number"))?;
        Ok(Expectation { count, location: directive.location.to(self.previous()) })
    }

    fn tokens(&mut self) -> Parsed<()> {
        let mut named: Option<Name> = None;
        for name in self.symbols()? {
            let is_string = name.text.starts_with('"');
            match named.take() {
                Some(token) if is_string => self.file.aliases.push((token, name)),
                _ => {
                    named = (!is_string).then(|| name.clone());
                    self.file.tokens.push(name);
                }
            }
        }
        Ok(())
    }

    fn level(&mut self, associativity: Option<Associativity>) -> Parsed<()> {
        let names = self.symbols()?;
        self.file.tokens.extend(names.iter().cloned());
        self.file.levels.push((associativity, names));
        Ok(())
    }

    /// At least one, without their types and numbers.
    fn symbols(&mut self) -> Parsed<Vec<Name>> {
        let directive = &self.lexemes[self.at - 1];
        let mut names = Vec::new();
        loop {
            self.eat(Kind::Tag);
            let Some(mut name) = self.symbol() else { break };
            if names.is_empty() && name.docs.is_empty() {
                name.docs.clone_from(&directive.docs);
            }
            let is_zero = |number: &Lexeme| number.text.trim_start_matches(['0', 'x', 'X']).is_empty();
            if self.eat(Kind::Number).is_some_and(is_zero) {
                self.file.end = Some(name.clone());
            }
            names.push(name);
        }
        if names.is_empty() { Err(self.expected("a symbol")) } else { Ok(names) }
    }

    fn symbol(&mut self) -> Option<Name> {
        let is_symbol = matches!(self.next().kind, Kind::Identifier | Kind::Character | Kind::String);
        (is_symbol && !self.is_at_rule()).then(|| name(self.advance()))
    }

    fn rule(&mut self) -> Parsed<()> {
        let left = name(self.advance());
        self.file.nonterminals.push(left.clone());
        self.eat(Kind::Label);
        loop {
            let opener = self.advance().location;
            self.production(&left, opener)?;
            while self.eat(Kind::Semicolon).is_some() {}
            if self.next().kind != Kind::Bar {
                return Ok(());
            }
        }
    }

    /// `opener` is the `:` or `|` before it.
    fn production(&mut self, left: &Name, opener: Location) -> Parsed<()> {
        let left = Name { text: left.text.clone(), location: left.location, docs: Vec::new() };
        let mut production = Production { left, right: Vec::new(), location: opener, precedence_of: None };
        let (mut action, mut empty) = (None, None);
        loop {
            self.eat(Kind::Tag);
            if let Some(symbol) = self.symbol() {
                production.right.extend(action.take().map(|at| self.mid_rule(at)));
                self.file.tokens.extend(symbol.is_literal().then(|| symbol.clone()));
                production.right.push(symbol);
            } else if let Some(code) = self.eat(Kind::Code) {
                production.right.extend(action.replace(code.location).map(|at| self.mid_rule(at)));
            } else if self.eat_directive(&["%empty"]) {
                empty = Some(self.previous());
            } else if self.eat_directive(&["%prec"]) {
                let token = self.symbol().ok_or_else(|| self.expected("a token"))?;
                self.file.tokens.push(token.clone());
                if let Some(earlier) = production.precedence_of.replace(token) {
                    return Err(words::second_prec(self.previous(), earlier.location).into());
                }
            } else if self.eat_directive(&["%dprec", "%expect", "%expect-rr"]) {
                self.eat(Kind::Number).ok_or_else(|| self.expected("a number"))?;
            } else if self.eat_directive(&["%merge"]) {
                self.eat(Kind::Tag).ok_or_else(|| self.expected("`<function>`"))?;
            } else if self.eat(Kind::Label).is_none() {
                break;
            }
        }
        production.location = match (&production.right[..], empty) {
            ([], _) => empty.unwrap_or(opener),
            (_, Some(empty)) => return Err(words::not_empty(empty).into()),
            (right, None) => right[0].location.to(right[right.len() - 1].location),
        };
        self.file.productions.push(production);
        Ok(())
    }

    /// An action with more after it is a rule that matches nothing.
    fn mid_rule(&mut self, location: Location) -> Name {
        self.mid_rules += 1;
        let left = Name { text: format!("$@{}", self.mid_rules), location, docs: Vec::new() };
        self.file.nonterminals.push(left.clone());
        let production = Production { left: left.clone(), right: Vec::new(), location, precedence_of: None };
        self.file.productions.push(production);
        left
    }

    /// The `;` after a rule is optional, so only its `:` shows where the next begins.
    fn is_at_rule(&self) -> bool {
        let kind = |ahead: usize| self.lexemes.get(self.at + ahead).map(|lexeme| lexeme.kind);
        let colon = if kind(1) == Some(Kind::Label) { 2 } else { 1 };
        kind(0) == Some(Kind::Identifier) && kind(colon) == Some(Kind::Colon)
    }

    fn next(&self) -> &'a Lexeme<'a> {
        &self.lexemes[self.at]
    }

    fn previous(&self) -> Location {
        self.lexemes[self.at - 1].location
    }

    fn advance(&mut self) -> &'a Lexeme<'a> {
        self.at += 1;
        &self.lexemes[self.at - 1]
    }

    fn eat(&mut self, kind: Kind) -> Option<&'a Lexeme<'a>> {
        (self.next().kind == kind).then(|| self.advance())
    }

    fn eat_directive(&mut self, wanted: &[&str]) -> bool {
        wanted.contains(&&*self.next().text) && self.eat(Kind::Directive).is_some()
    }

    fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        words::expected(self.next().location, wanted, &self.next().text).into()
    }
}

fn name(lexeme: &Lexeme) -> Name {
    Name { text: lexeme.text.to_string(), location: lexeme.location, docs: lexeme.docs.clone() }
}
