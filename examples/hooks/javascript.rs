//! Hooks for `javascript/javascript` of antlr/grammars-v4: regular expressions, templates, strict mode, and the line
//! breaks that end a statement.

use crate::grammar::Hooks;
use crate::grammar::hook::{Kind, Lexer, Parser};

#[derive(Default)]
pub struct JavaScript {
    /// Whether the code outside all braces is strict. Set it for a module.
    pub is_strict: bool,
    /// The open `{` and `${`, the innermost last.
    braces: Vec<Brace>,
}

struct Brace {
    is_in_template: bool,
    is_strict: bool,
}

impl JavaScript {
    fn is_strict_here(&self) -> bool {
        self.braces.last().map_or(self.is_strict, |brace| brace.is_strict)
    }

    fn open(&mut self, is_in_template: bool) {
        self.braces.push(Brace { is_in_template, is_strict: self.is_strict_here() });
    }
}

impl Hooks for JavaScript {
    fn is_start_of_file(&self, lexer: &Lexer<'_>) -> bool {
        lexer.previous().is_none()
    }

    /// After an operand, a slash divides.
    fn is_regex_possible(&self, lexer: &Lexer<'_>) -> bool {
        use Kind::*;
        !lexer.previous().is_some_and(|previous| {
            matches!(
                previous.kind,
                Identifier
                    | This
                    | NullLiteral
                    | BooleanLiteral
                    | StringLiteral
                    | RegularExpressionLiteral
                    | DecimalLiteral
                    | HexIntegerLiteral
                    | OctalIntegerLiteral
                    | OctalIntegerLiteral2
                    | BinaryIntegerLiteral
                    | BigDecimalIntegerLiteral
                    | BigHexIntegerLiteral
                    | BigOctalIntegerLiteral
                    | BigBinaryIntegerLiteral
                    | BackTick
                    | CloseParen
                    | CloseBracket
                    | PlusPlus
                    | MinusMinus
            )
        })
    }

    fn process_open_brace(&mut self, _: &mut Lexer<'_>) {
        self.open(false);
    }

    fn process_close_brace(&mut self, _: &mut Lexer<'_>) {
        self.braces.pop();
    }

    fn process_template_open_brace(&mut self, _: &mut Lexer<'_>) {
        self.open(true);
    }

    fn process_template_close_brace(&mut self, _: &mut Lexer<'_>) {
        self.braces.pop();
    }

    fn is_in_template_string(&self, _: &Lexer<'_>) -> bool {
        self.braces.last().is_some_and(|brace| brace.is_in_template)
    }

    fn is_strict_mode(&self, _: &Lexer<'_>) -> bool {
        self.is_strict_here()
    }

    /// `"use strict"` counts at the head of a script or a body.
    fn process_string_literal(&mut self, lexer: &mut Lexer<'_>) {
        let is_first = lexer.previous().is_none_or(|previous| previous.kind == Kind::OpenBrace);
        if is_first && matches!(lexer.text(), "\"use strict\"" | "'use strict'") {
            *self.braces.last_mut().map_or(&mut self.is_strict, |brace| &mut brace.is_strict) = true;
        }
    }

    fn not_open_brace_and_not_function(&self, parser: &Parser<'_>) -> bool {
        !matches!(parser.kind(1), Kind::OpenBrace | Kind::Function)
    }

    /// A comment of several lines counts as a line break.
    fn line_terminator_ahead(&self, parser: &Parser<'_>) -> bool {
        parser.hidden_before(1).iter().any(|&hidden| match hidden.kind {
            Kind::MultiLineComment => parser.text_of(hidden).contains(['\r', '\n', '\u{2028}', '\u{2029}']),
            kind => kind == Kind::LineTerminator,
        })
    }

    fn not_line_terminator(&self, parser: &Parser<'_>) -> bool {
        !self.line_terminator_ahead(parser)
    }

    fn close_brace(&self, parser: &Parser<'_>) -> bool {
        parser.kind(1) == Kind::CloseBrace
    }

    fn n(&self, parser: &Parser<'_>, text: &str) -> bool {
        parser.text(1) == text
    }
}
