//! Hooks for `sql/postgresql` of antlr/grammars-v4: operators, dollar quotes and ranges of numbers.

use crate::grammar::Hooks;
use crate::grammar::hook::{Kind, Lexer, Parser};

#[derive(Clone, Default)]
pub struct PostgreSql {
    /// What has opened the string that is being read, such as `$body$`.
    quote: String,
}

impl Hooks for PostgreSql {
    /// `--` begins a comment even inside an operator.
    fn check_la_minus(&self, lexer: &Lexer<'_>) -> bool {
        lexer.peek(1) != Some('-')
    }

    /// So does `/*`.
    fn check_la_star(&self, lexer: &Lexer<'_>) -> bool {
        lexer.peek(1) != Some('*')
    }

    fn handle_less_less_greater_greater(&mut self, lexer: &mut Lexer<'_>) {
        match lexer.text() {
            "<<" => lexer.set_kind(Kind::LessLess),
            ">>" => lexer.set_kind(Kind::GreaterGreater),
            _ => {}
        }
    }

    fn char_is_letter(&self, lexer: &Lexer<'_>) -> bool {
        lexer.peek(-1).is_some_and(char::is_alphabetic)
    }

    /// It stands after a surrogate pair, which a `str` never has.
    fn check_if_utf32_letter(&self, _: &Lexer<'_>) -> bool {
        false
    }

    fn push_tag(&mut self, lexer: &mut Lexer<'_>) {
        lexer.text().clone_into(&mut self.quote);
    }

    fn is_tag(&self, lexer: &Lexer<'_>) -> bool {
        lexer.text() == self.quote
    }

    fn pop_tag(&mut self, _: &mut Lexer<'_>) {
        self.quote.clear();
    }

    /// `1..9` is an integer before `..`, and not `1.` before `.9`.
    fn handle_numeric_fail(&mut self, lexer: &mut Lexer<'_>) {
        lexer.set_end(lexer.span().end - "..".len());
        lexer.set_kind(Kind::Integral);
    }

    fn unterminated_block_comment_debug_assert(&mut self, lexer: &mut Lexer<'_>) {
        lexer.reject(lexer.span(), "this comment is never closed");
    }

    fn is_semi_colon(&self, lexer: &Lexer<'_>) -> bool {
        lexer.peek(1) == Some(';')
    }

    /// The body of a routine is a string in whichever language it names, and stays one.
    fn parse_routine_body(&mut self, _: &mut Parser<'_>) {}

    /// The operators that may stand after their only operand.
    fn only_acceptable_ops(&self, parser: &Parser<'_>) -> bool {
        matches!(parser.text(1), "!" | "!!" | "!=-")
    }
}
