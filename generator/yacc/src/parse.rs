//! Parses the lexemes of a `.y` file. It stops at the first mistake.

use std::collections::HashSet;

use lr::{Associativity, Method};
use model::diagnostic::{Diagnostic, Parsed};
use model::names::nearest;
use model::source::Location;

use super::scan::{Kind, Lexeme};
use super::syntax::{File, Name, Production};
use super::words;
use super::{Expectation, Expectations};

/// The directives that say nothing of the language or of the table.
const IGNORED: &str = "%code %debug %defines %destructor %error-verbose %file-prefix %fixed-output-files \
    %header %initial-action %language %lex-param %locations %name-prefix %no-lines \
    %nondeterministic-parser %output %param %parse-param %printer %pure-parser %require %skeleton \
    %token-table %type %union %verbose %yacc";
const READ: &str = "%token %left %right %nonassoc %precedence %start %expect %expect-rr %define \
    %glr-parser %nterm";

pub fn parse(lexemes: &[Lexeme]) -> Parsed<File> {
    let mut parser = Parser { lexemes, at: 0, file: File::default(), mid_rules: 0, declared: Vec::new() };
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
    // `%nterm` needs no rule. One that never ends stands in, and like it takes no part in the table.
    let Parser { mut file, declared, .. } = parser;
    let mut defined: HashSet<_> = file.nonterminals.iter().map(|name| name.text.clone()).collect();
    for left in declared.into_iter().filter(|name| defined.insert(name.text.clone())) {
        file.nonterminals.push(left.clone());
        let (right, location) = (vec![left.clone(); 2], left.location);
        file.productions.push(Production { left, right, location, ..Production::default() });
    }
    Ok(file)
}

struct Parser<'a> {
    lexemes: &'a [Lexeme<'a>],
    at: usize,
    file: File,
    mid_rules: usize,
    /// From `%nterm`.
    declared: Vec<Name>,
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
            "%expect" => self.file.expected[0] = self.expectation()?,
            "%expect-rr" => self.file.expected[1] = self.expectation()?,
            "%default-prec" => self.file.needs_prec = false,
            "%no-default-prec" => self.file.needs_prec = true,
            "%glr-parser" => self.file.is_glr = true,
            "%nterm" => {
                let names = self.symbols()?;
                self.declared.extend(names);
            }
            "%define" => self.define()?,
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

    fn define(&mut self) -> Parsed<()> {
        let [variable, rest @ ..] = self.arguments() else { return Err(self.expected("a variable")) };
        let value = rest.first().map_or("", |value| value.text.trim_matches(['"', '{', '}', ' ']));
        let invalid = |valid| words::expected(rest.first().unwrap_or(variable).location, valid, value);
        let table = &mut self.file.table;
        match &*variable.text.replace('_', "-") {
            "lr.type" => {
                table.may_repeat_conflicts = value == "ielr";
                table.method = match value {
                    "lr(0)" => Method::Lr0,
                    "lalr" => Method::Lalr,
                    "ielr" | "canonical-lr" => Method::Lr1,
                    _ => return Err(invalid("`lalr`, `ielr` or `canonical-lr`").into()),
                }
            }
            "lr.keep-unreachable-state" | "lr.keep-unreachable-states" => {
                table.keeps_unreachable_states =
                    value.is_empty() || value.parse().map_err(|_| invalid("`true` or `false`"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads what follows `%expect` or `%expect-rr`.
    fn expectation(&mut self) -> Parsed<Option<Expectation>> {
        let start = self.previous();
        let count = self.number().ok_or_else(|| self.expected("a number"))?;
        Ok(Some(Expectation { count, location: start.to(self.previous()) }))
    }

    fn number(&mut self) -> Option<usize> {
        let text = &self.next().text;
        let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let number = digits.map_or(text.parse(), |digits| usize::from_str_radix(digits, 16)).ok()?;
        self.eat(Kind::Number).map(|_| number)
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
            if self.number() == Some(0) {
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
        let mut production = Production { left, ..Production::default() };
        let (mut action, mut empty) = (None, None);
        loop {
            self.eat(Kind::Tag);
            if let Some(symbol) = self.symbol() {
                production.right.extend(action.take().map(|at| self.mid_rule(at, &mut production.expected)));
                self.file
                    .tokens
                    .extend((symbol.is_literal() || symbol.text == "YYUNDEF").then(|| symbol.clone()));
                production.right.push(symbol);
            } else if let Some(code) = self.eat(Kind::Code) {
                production.right.extend(
                    action.replace(code.location).map(|at| self.mid_rule(at, &mut production.expected)),
                );
            } else if self.eat_directive(&["%empty"]) {
                empty = Some(self.previous());
            } else if self.eat_directive(&["%prec"]) {
                let token = self.symbol().ok_or_else(|| self.expected("a token"))?;
                self.file.tokens.push(token.clone());
                if let Some(earlier) = production.precedence_of.replace(token) {
                    return Err(words::second_prec(self.previous(), earlier.location).into());
                }
            } else if self.eat_directive(&["%expect"]) {
                production.expected[0] = self.expectation()?;
            } else if self.eat_directive(&["%expect-rr", "%expect_rr"]) {
                production.expected[1] = self.expectation()?;
            } else if self.eat_directive(&["%dprec"]) {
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

    /// An action with more after it is a rule that matches nothing. It takes the `%expect` that stood before it.
    fn mid_rule(&mut self, location: Location, expected: &mut Expectations) -> Name {
        self.mid_rules += 1;
        let left = Name { text: format!("$@{}", self.mid_rules), location, docs: Vec::new() };
        self.file.nonterminals.push(left.clone());
        let expected = std::mem::take(expected);
        self.file.productions.push(Production {
            left: left.clone(),
            location,
            expected,
            ..Production::default()
        });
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
