//! Hooks for `golang` of antlr/grammars-v4. Without types, only the imports tell `package.Name` from `Type.Method`.

use std::collections::HashSet;

use parsegen::NodeKind;

use crate::grammar::Hooks;
use crate::grammar::hook::{Kind, Parser};

#[derive(Clone, Default)]
pub struct Go {
    /// The names by which the file knows the packages that it imports.
    packages: HashSet<String>,
}

impl Hooks for Go {
    fn myreset(&mut self, _: &mut Parser<'_>) {
        self.packages.clear();
    }

    /// An import with no name of its own goes by the end of its path.
    fn add_import_spec(&mut self, parser: &mut Parser<'_>) {
        let Some(first) = parser.children().next() else { return };
        let name = match first.kind() {
            NodeKind::Rule("packageName") => first.text(),
            _ => parser.text(-1).trim_matches(['"', '`']).rsplit('/').next().unwrap_or_default(),
        };
        self.packages.insert(name.to_owned());
    }

    /// In `chan <- T`, the arrow belongs to the `chan` before it.
    fn is_not_receive(&self, parser: &Parser<'_>) -> bool {
        parser.kind(2) != Kind::Receive
    }

    /// By custom, `err` is a variable and never a type.
    fn is_operand(&self, parser: &Parser<'_>) -> bool {
        parser.text(1) == "err"
            || !self.is_method_expr(parser)
            || parser.kind(2) != Kind::Dot
            || parser.kind(3) == Kind::LParen
    }

    /// `T(x)` cannot be told from a call, so only a type that is no name makes a conversion.
    fn is_conversion(&self, parser: &Parser<'_>) -> bool {
        parser.kind(1) != Kind::Identifier
    }

    fn is_method_expr(&self, parser: &Parser<'_>) -> bool {
        match parser.kind(1) {
            Kind::Identifier => !self.packages.contains(parser.text(1)),
            kind => kind == Kind::Star,
        }
    }

    /// Only two built-in functions take a type. The callee stands before the parenthesis.
    fn is_type_argument(&self, parser: &Parser<'_>) -> bool {
        matches!(parser.text(-2), "make" | "new")
    }

    fn is_expression_argument(&self, parser: &Parser<'_>) -> bool {
        !self.is_type_argument(parser)
    }

    /// The semicolon may be left out before a closing bracket, and at the end.
    fn closing_bracket(&self, parser: &Parser<'_>) -> bool {
        matches!(parser.kind(1), Kind::RParen | Kind::RCurly | Kind::Eof)
    }
}
