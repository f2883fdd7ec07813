//! Parses rules, tokens and modes. After a mistake it goes on at the next declaration.

use model::diagnostic::words::needs_lexer;
use model::diagnostic::{Diagnostic, Parsed};
use model::grammar::written::KEYWORDS;
use model::rust::Type;
use proc_macro2::Delimiter;

use super::expressions::{self, Context};
use super::heads::{eat_visibility, is_at_declaration, is_at_head};
use super::marks::{self, Marks};
use super::syntax::{Alternative, Body, Declarations, Item, Name, Role, Rule, Term, Token, TokenMarks};
use super::{Cursor, Kind};
use super::{foreign, words};
use crate::rust;

/// Without `has_lexer`, the body of a token is a Rust pattern.
pub fn declarations(cursor: Cursor, has_lexer: bool, diagnostics: &mut Vec<Diagnostic>) -> Declarations {
    let mut parser = Parser { found: Declarations::default(), has_lexer, mode: None, diagnostics };
    parser.all(cursor);
    parser.found
}

struct Parser<'d> {
    found: Declarations,
    has_lexer: bool,
    mode: Option<Name>,
    diagnostics: &'d mut Vec<Diagnostic>,
}

impl Parser<'_> {
    fn all(&mut self, mut cursor: Cursor) {
        while !cursor.is_at_end() {
            let unread = cursor.rest.len();
            let Err(mistake) = self.declaration(&mut cursor) else { continue };
            self.diagnostics.push(*mistake);
            if cursor.rest.len() == unread {
                cursor.advance();
            }
            while !(cursor.is_at_end() || cursor.eat(";") || is_at_declaration(cursor)) {
                while marks::next_mark(&mut cursor).is_some() {}
                cursor.advance();
            }
        }
    }

    fn declaration(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if cursor.eat(";") || cursor.attempt(inner_doc).is_some() {
            return Ok(());
        }
        let start = cursor.location();
        let mut marks = Marks::parse(cursor)?;
        let is_keyword = |word: &&str| cursor.rest.first().is_some_and(|next| next.is_word(word));
        match KEYWORDS.into_iter().find(is_keyword) {
            Some(keyword) if is_at_head(*cursor) => {
                self.diagnostics.push(words::keyword_as_name(cursor.location(), keyword));
                self.rule(cursor, &mut marks, Rule::default())?;
            }
            Some("mode") => self.mode(cursor)?,
            Some("token") => self.token(cursor, &mut marks, Role::Named)?,
            Some("fragment") => self.token(cursor, &mut marks, Role::Fragment)?,
            Some("skip") => self.token(cursor, &mut marks, Role::Skip)?,
            _ => {
                let start = *cursor;
                let is_public = eat_visibility(cursor);
                let restriction = is_public.then(|| rust::restriction(cursor.code_since(start, "`pub`")?));
                let restriction = restriction.transpose()?.flatten();
                self.rule(cursor, &mut marks, Rule { is_public, restriction, ..Rule::default() })?;
            }
        }
        self.found.allowances.extend(marks.allowances(start.to(cursor.previous))?);
        self.diagnostics.extend(marks.finish().err().map(|mistake| *mistake));
        Ok(())
    }

    fn mode(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let (keyword, help) = (cursor.advance(), "write `mode name { tokens }`");
        let name = cursor.word().ok_or_else(|| cursor.expected("the name of a mode", help))?;
        let contents = cursor.group(Delimiter::Brace).ok_or_else(|| cursor.expected("`{`", help))?;
        if self.mode.is_some() {
            return Err(words::inside_mode(keyword, "a mode").into());
        }
        if !self.has_lexer {
            self.diagnostics.push(needs_lexer(keyword, "a mode"));
        }
        self.found.modes.push(name.clone());
        self.mode = Some(name);
        self.all(contents);
        self.mode = None;
        Ok(())
    }

    /// Keeps as much of a broken rule as was read, so that its mentions cause no further errors.
    fn rule(&mut self, cursor: &mut Cursor, marks: &mut Marks, mut rule: Rule) -> Parsed<()> {
        rule.is_angled = cursor.is_at("<");
        let help = "a grammar is a list of `name ::= ...;`, `token`, `fragment`, `skip` and `mode`";
        rule.name = cursor.name().ok_or_else(|| cursor.expected("the name of a rule", help))?;
        if self.mode.is_some() {
            self.diagnostics.push(words::inside_mode(rule.name.location, "a rule"));
        }
        (rule.docs, rule.description) = (marks.docs(), marks.description());
        let outcome = rest_of_rule(cursor, &mut rule);
        self.found.rules.push(rule);
        outcome
    }

    fn token(&mut self, cursor: &mut Cursor, marks: &mut Marks, role: Role) -> Parsed<()> {
        let keyword = cursor.advance();
        let (role, name) = match role {
            Role::Skip => (role, Some(Name { text: "skip".into(), location: keyword })),
            Role::Named if cursor.is_at_literal() => (Role::Literal, cursor.literal()),
            _ => (role, cursor.name()),
        };
        let name = name.ok_or_else(|| cursor.expected("a name", r#"write `token NAME ::= r"regex";`"#))?;
        let (mode, body) = (self.mode.clone(), Body::Broken);
        let mut token =
            Token { role, name, mode, marks: TokenMarks::default(), value_type: None, body, action: None };
        let outcome = self.rest_of_token(cursor, marks, &mut token);
        self.found.tokens.push(token);
        outcome
    }

    fn rest_of_token(&self, cursor: &mut Cursor, marks: &mut Marks, token: &mut Token) -> Parsed<()> {
        let Name { text, location } = token.name.clone();
        if !self.has_lexer && token.role == Role::Fragment {
            return Err(needs_lexer(location, "a fragment").into());
        }
        token.marks.line_role = marks.line_role(token.role);
        if let Some((role, mark)) = &token.marks.line_role {
            if !self.has_lexer {
                return Err(needs_lexer(mark.location, &format!("`#[{}]`", mark.text)).into());
            }
            if role.is_made_by_lexer() {
                (token.marks.docs, token.marks.description) = (marks.docs(), marks.description());
                token.body = Body::None;
                return end(
                    cursor,
                    &format!("the lexer makes this token: write `#[{}] token {text};`", mark.text),
                );
            }
        }
        if token.role == Role::Named {
            token.value_type = value_type(cursor)?;
        }
        let is_whole = self.has_lexer && token.role == Role::Literal;
        if token.role != Role::Skip && !is_whole {
            arrow(cursor)?;
        }
        let body = if is_whole {
            let literal = Item::of(Term::Literal { text, is_split: false }, location);
            Body::Pattern(vec![Alternative::of(vec![literal], location)])
        } else if self.has_lexer {
            Body::Pattern(expressions::alternatives(cursor, Context::Pattern)?)
        } else {
            let start = *cursor;
            while !(cursor.is_at_end() || cursor.is_at(";") || cursor.is_at("=>") || is_at_keyword(*cursor)) {
                cursor.advance();
            }
            Body::Matcher(rust::pattern(cursor.code_since(start, "a Rust pattern")?)?)
        };
        if token.role == Role::Named {
            token.action = expressions::action(cursor)?;
        }
        token.marks = TokenMarks {
            line_role: token.marks.line_role.take(),
            ..marks.of_token(token.role, self.has_lexer)?
        };
        token.body = body;
        end(cursor, "only a named token has an action, which comes last")
    }
}

/// Like [`is_at_declaration`], for Rust code, in which `Tok::Num` is not the head of a rule.
fn is_at_keyword(mut cursor: Cursor) -> bool {
    let mut after = cursor;
    is_at_declaration(cursor) && !(after.word().is_some() && after.is_at("::") && !after.is_at("::="))
        || marks::next_mark(&mut cursor).is_some()
}

fn rest_of_rule(cursor: &mut Cursor, rule: &mut Rule) -> Parsed<()> {
    if cursor.eat("!") {
        let help = "write `name!(x, y) ::= ...`";
        let names = cursor.group(Delimiter::Parenthesis).ok_or_else(|| cursor.expected("`(`", help))?;
        rule.parameters = marks::list(names, Cursor::name, "a parameter", help)?;
    }
    rule.value_type = value_type(cursor)?;
    arrow(cursor)?;
    let alternatives = expressions::alternatives(cursor, Context::Rule)?;
    end(cursor, "an alternative is its items, then `=> { action }`, then `# Name`")?;
    rule.alternatives = alternatives;
    Ok(())
}

/// `: Type`, which reaches to the arrow.
fn value_type(cursor: &mut Cursor) -> Parsed<Option<Type>> {
    if cursor.is_at("::=") || !cursor.eat(":") {
        return Ok(None);
    }
    let start = *cursor;
    // Only the literals of `extern "C"` and of a constant argument, as in `Sep<','>`, belong to a type.
    let mut takes_literal = false;
    while !(cursor.is_at("::=") || cursor.is_at("->")) {
        let is_literal = cursor.is_at_literal() || matches!(cursor.kind(), Some(Kind::BadLiteral(_)));
        if (is_literal && !takes_literal)
            || cursor.is_at_end()
            || [";", "|", "=>"].iter().any(|end| cursor.is_at(end))
        {
            return Err(cursor.expected(
                "`::=` after the type",
                "write `name: Type ::= ...` for a rule, or `name=item` for a label",
            ));
        }
        takes_literal =
            ["<", ",", "="].iter().any(|mark| cursor.is_at(mark)) || cursor.rest[0].is_word("extern");
        // The `->` of a function type is not the rule's.
        if !["fn", "Fn", "FnMut", "FnOnce"].iter().any(|word| cursor.eat_word(word)) {
            cursor.advance();
        } else if cursor.group(Delimiter::Parenthesis).is_some() {
            cursor.eat("->");
        }
    }
    rust::value_type(cursor.code_since(start, "a type")?).map(Some)
}

fn arrow(cursor: &mut Cursor) -> Parsed<()> {
    if cursor.eat("::=") || cursor.eat("->") {
        return Ok(());
    }
    let help = "write `::=` between a name and its definition";
    let is_abnf = cursor.is_at("=") || cursor.is_at("-");
    Err(cursor
        .expected("`::=`", &if is_abnf { format!("{help}; {}", foreign::ABNF) } else { help.to_owned() }))
}

fn end(cursor: &mut Cursor, help: &str) -> Parsed<()> {
    let is_there = cursor.eat(";") || cursor.is_at_end() || is_at_declaration(*cursor);
    if is_there { Ok(()) } else { Err(cursor.expected("`;`", help)) }
}

/// Passes a `//!` comment, which a macro sees as `#![doc = "..."]`.
fn inner_doc(cursor: &mut Cursor) -> Option<()> {
    cursor.eat("#!").then(|| cursor.group(Delimiter::Bracket))??.eat_word("doc").then_some(())
}
