//! The `#[...]` before a declaration, an alternative or an item.
//!
//! Whatever follows takes the marks that apply to it, and one that is left over is an error.

use model::diagnostic::{Parsed, WARNINGS};
use model::grammar::{Allowance, Associativity, LineRole, Preference};
use model::lists::CollectVec;
use model::source::Location;
use proc_macro2::Delimiter;

use super::Cursor;
use super::syntax::{Name, Role, TokenMarks};
use super::words;
use crate::rust;

/// Each mark's name, and a cursor just after that name.
#[derive(Default)]
pub struct Marks<'a>(Vec<(Name, Cursor<'a>)>);

/// Passes one mark, and gives its contents.
pub fn next_mark<'a>(cursor: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    cursor.attempt(|ahead| ahead.eat("#").then(|| ahead.group(Delimiter::Bracket))?)
}

impl<'a> Marks<'a> {
    pub fn parse(cursor: &mut Cursor<'a>) -> Parsed<Self> {
        let mut marks = Self::default();
        marks.parse_more(cursor)?;
        Ok(marks)
    }

    pub fn parse_more(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        while let Some(mut contents) = next_mark(cursor) {
            let name = contents.word();
            let name = name.ok_or_else(|| contents.expected("a mark", "write one such as `#[left]`"))?;
            self.0.push((name, contents));
        }
        Ok(())
    }

    /// Fails if any mark but a doc comment is left.
    pub fn finish(mut self) -> Parsed<()> {
        self.docs();
        self.0
            .first()
            .map_or(Ok(()), |(name, _)| Err(words::misplaced_mark(name.location, &name.text).into()))
    }

    /// Takes the mark `#[name]`.
    pub fn flag(&mut self, name: &str) -> bool {
        let index = self.0.iter().position(|(mark, rest)| mark.text == name && rest.is_at_end());
        index.map(|index| self.0.remove(index)).is_some()
    }

    pub fn preference(&mut self) -> Option<Preference> {
        self.one_of([("prefer", Preference::Prefer), ("greedy", Preference::Greedy)])
    }

    pub fn associativity(&mut self) -> Option<Associativity> {
        use Associativity::{Left, None, Right};
        self.one_of([("left", Left), ("right", Right), ("nonassoc", None)])
    }

    fn one_of<T, const N: usize>(&mut self, meanings: [(&str, T); N]) -> Option<T> {
        meanings.into_iter().find(|(name, _)| self.flag(name)).map(|(_, meaning)| meaning)
    }

    pub fn docs(&mut self) -> Vec<String> {
        let docs = self.0.extract_if(.., |(name, _)| name.text == "doc");
        docs.filter_map(|(_, mut rest)| value(&mut rest)).collect_vec()
    }

    /// Takes every `#[allow(...)]`, to hold for `scope`.
    pub fn allowances(&mut self, scope: Location) -> Parsed<Vec<Allowance>> {
        let mut all = Vec::new();
        while let Some(arguments) = self.arguments("allow") {
            all.extend(allowances(arguments, Some(scope))?);
        }
        Ok(all)
    }

    /// Takes a mark that gives a declaration in this `role` a part in the structure of lines.
    pub fn line_role(&mut self, role: Role) -> Option<(LineRole, Name)> {
        let (index, line_role) = self.0.iter().enumerate().find_map(|(index, (mark, rest))| {
            let line_role = match (&*mark.text, role) {
                ("newline", Role::Named) => LineRole::Newline,
                ("indent", Role::Named) => LineRole::Indent,
                ("dedent", Role::Named) => LineRole::Dedent,
                ("open", Role::Named | Role::Literal) => LineRole::Open,
                ("close", Role::Named | Role::Literal) => LineRole::Close,
                _ => return None,
            };
            rest.is_at_end().then_some((index, line_role))
        })?;
        Some((line_role, self.0.remove(index).0))
    }

    /// Takes `#[name = "..."]`.
    pub fn description(&mut self) -> Option<String> {
        self.take("name", value)
    }

    /// Takes the marks that a declaration in this `role` may have.
    pub fn of_token(&mut self, role: Role, has_lexer: bool) -> Parsed<TokenMarks> {
        let mut marks = TokenMarks { docs: self.docs(), ..TokenMarks::default() };
        marks.nocase = has_lexer && self.flag("nocase");
        if has_lexer && role != Role::Fragment {
            marks.pops = self.flag("pop");
            if let Some(mut arguments) = self.arguments("push") {
                let mode = arguments.word().filter(|_| arguments.is_at_end());
                let help = "write `#[push(name)]`";
                marks.pushes = Some(mode.ok_or_else(|| arguments.expected("the name of one mode", help))?);
            }
            if let Some(path) = self.arguments("finish") {
                let mut end = path;
                while !end.is_at_end() {
                    end.advance();
                }
                marks.finisher = Some(rust::expression(end.code_since(path, "the path of a function")?)?);
            }
        }
        if matches!(role, Role::Named | Role::Literal) {
            marks.is_contextual = has_lexer && self.flag("contextual");
            marks.description = self.description();
        }
        while let Some(arguments) = (role == Role::Named).then(|| self.arguments("also")).flatten() {
            marks.also.extend(list(arguments, Cursor::literal, "a literal", r#"write `#[also("async")]`"#)?);
        }
        Ok(marks)
    }

    /// Takes the mark `#[name(...)]`.
    fn arguments(&mut self, name: &str) -> Option<Cursor<'a>> {
        self.take(name, |rest| rest.group(Delimiter::Parenthesis))
    }

    fn take<T>(&mut self, name: &str, parse: impl Fn(&mut Cursor<'a>) -> Option<T>) -> Option<T> {
        let index = self.0.iter().position(|(mark, _)| mark.text == name)?;
        let mut rest = self.0[index].1;
        let value = parse(&mut rest).filter(|_| rest.is_at_end())?;
        self.0.remove(index);
        Some(value)
    }
}

/// The `= "..."` after a mark's name.
fn value(rest: &mut Cursor) -> Option<String> {
    Some(rest.eat("=").then(|| rest.text())??.text)
}

/// What stands between the parentheses of `allow(...)`.
pub fn allowances(arguments: Cursor, scope: Option<Location>) -> Parsed<Vec<Allowance>> {
    let help = "write a warning's code with `_` for `-`: `allow(unused_rule)`";
    let allowance = |name: Name| match WARNINGS.iter().find(|code| code.replace('-', "_") == name.text) {
        Some(code) => Ok(Allowance { code, scope }),
        None => Err(words::unknown_warning(name.location, &name.text).into()),
    };
    list(arguments, Cursor::word, "the name of a warning", help)?.into_iter().map(allowance).collect()
}

/// One or more names with commas between them, and then the end.
pub fn list<'a>(
    mut cursor: Cursor<'a>,
    element: fn(&mut Cursor<'a>) -> Option<Name>,
    what: &str,
    help: &str,
) -> Parsed<Vec<Name>> {
    let mut names = Vec::new();
    while names.is_empty() || !cursor.is_at_end() {
        names.push(element(&mut cursor).ok_or_else(|| cursor.expected(what, help))?);
        if !cursor.is_at_end() && !cursor.eat(",") {
            return Err(cursor.expected("`,`", help));
        }
    }
    Ok(names)
}
