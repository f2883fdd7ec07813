//! Hooks for `python/python3` of antlr/grammars-v4: logical lines, and the tokens for indentation.

use parsegen::Span;

use crate::grammar::Hooks;
use crate::grammar::hook::{Kind, Lexer, Parser, Token};

const TAB_STOP: usize = 8;

#[derive(Default)]
pub struct Python {
    open_brackets: usize,
    /// The indentation of each open block, the innermost last.
    blocks: Vec<usize>,
}

impl Hooks for Python {
    fn at_start_of_input(&self, lexer: &Lexer<'_>) -> bool {
        lexer.previous().is_none() && lexer.locate(lexer.span().start) == (1, 1)
    }

    fn open_brace(&mut self, _: &mut Lexer<'_>) {
        self.open_brackets += 1;
    }

    fn close_brace(&mut self, _: &mut Lexer<'_>) {
        self.open_brackets = self.open_brackets.saturating_sub(1);
    }

    /// The match is a line break and the indentation after it. Only at the start is there no break.
    fn on_new_line(&mut self, lexer: &mut Lexer<'_>) {
        lexer.skip();
        // The last line ends the open blocks even if it is blank.
        let is_blank = matches!(lexer.peek(1), Some('\r' | '\n' | '\x0c' | '#')) && lexer.peek(2).is_some();
        if self.open_brackets > 0 || is_blank {
            return;
        }
        let Span { start, end } = lexer.span();
        let margin = lexer.text().trim_start_matches(['\r', '\n', '\x0c']);
        let width = margin
            .bytes()
            .fold(0, |at, blank| at + if blank == b'\t' { TAB_STOP - at % TAB_STOP } else { 1 });
        let line_start = end - margin.len();
        emit(lexer, Token::new(Kind::Newline, start..line_start), line_start - start);
        if width > self.blocks.last().copied().unwrap_or(0) {
            self.blocks.push(width);
            return lexer.emit(Token::new(Kind::Indent, line_start..end));
        }
        self.close_blocks(lexer, width);
        if width != self.blocks.last().copied().unwrap_or(0) && lexer.peek(1).is_some() {
            lexer.reject(end..end, "this line is indented like no block around it");
        }
    }

    fn cannot_be_plus_minus(&self, parser: &Parser<'_>) -> bool {
        !matches!(parser.kind(1), Kind::Add | Kind::Minus)
    }

    fn cannot_be_dot_lp_eq(&self, parser: &Parser<'_>) -> bool {
        !matches!(parser.kind(1), Kind::Dot | Kind::OpenParen | Kind::Assign)
    }

    /// The end of the input ends the last line, and every block.
    fn filter(&mut self, lexer: &mut Lexer<'_>, token: Token) {
        let is_in_line =
            || lexer.previous().is_some_and(|it| !matches!(it.kind, Kind::Newline | Kind::Dedent));
        if token.kind != Kind::Eof || self.blocks.is_empty() && !is_in_line() {
            return lexer.emit(token);
        }
        emit(lexer, Token::new(Kind::Newline, token.span), 1);
        self.close_blocks(lexer, 0);
        emit(lexer, token, "<EOF>".len());
    }
}

impl Python {
    fn close_blocks(&mut self, lexer: &mut Lexer<'_>, width: usize) {
        let end = lexer.span().end;
        while self.blocks.pop_if(|block| *block > width).is_some() {
            emit(lexer, Token::new(Kind::Dedent, end..end), 1);
        }
    }
}

/// The grammar's Java parser prints a token that it has made as the last few characters that it has read, and so does
/// this. If your trees need not be equal to its trees, `lexer.emit(token)` will do.
fn emit(lexer: &mut Lexer<'_>, token: Token, characters: usize) {
    let read = &lexer.input()[..lexer.span().end];
    let start = read.char_indices().rev().take(characters).last().map_or(read.len(), |(at, _)| at);
    if (start..read.len()) == token.span.range() {
        lexer.emit(token)
    } else {
        lexer.emit_as(token, &read[start..])
    }
}
