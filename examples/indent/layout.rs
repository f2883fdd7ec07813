//! A logos lexer, and the pass over its tokens that turns indentation into `Indent` and `Dedent`.

use std::ops::Range;

use logos::Logos;

#[derive(Logos, Clone, Debug, PartialEq)]
#[logos(error = LexicalError)]
#[logos(skip r"[ \t\u{feff}]+")]
#[logos(skip(r"#[^\r\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub enum Token<'input> {
    #[regex("[0-9]+", |lexer| lexer.slice().parse().or(Err(LexicalError::TooLarge)))]
    Number(i64),
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*")]
    Name(&'input str),
    #[token("if")] If, #[token("else")] Else, #[token("while")] While, #[token("print")] Print,
    #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("%")] Percent,
    #[token("<")] Less, #[token("==")] Equal, #[token("=")] Assign, #[token(":")] Colon,
    #[token("(")] Open, #[token(")")] Close, #[regex(r"\r\n?|\n")] Newline,
    Indent,
    Dedent,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum LexicalError {
    #[default]
    Unknown,
    TooLarge,
    Misaligned,
}

impl std::fmt::Display for LexicalError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Unknown => "unknown character",
            Self::TooLarge => "the number is too large",
            Self::Misaligned => "this line is indented like no block around it",
        })
    }
}

/// What logos gives, and what the parser takes.
pub type Lexeme<'input> = (Result<Token<'input>, LexicalError>, Range<usize>);

/// Each line that is not blank ends in a `Newline`, and each `Indent` has its `Dedent`.
pub fn tokens(text: &str) -> Vec<Lexeme<'_>> {
    let lexemes = Vec::from_iter(Token::lexer(text).spanned());
    let mut tokens = Vec::new();
    let mut margins = vec![""];
    for line in lexemes.split(|(token, _)| *token == Ok(Token::Newline)) {
        let (Some((_, first)), Some((_, last))) = (line.first(), line.last()) else { continue };
        let margin = text[..first.start].rsplit(['\n', '\r', '\u{feff}']).next().unwrap_or_default();
        let here = first.start..first.start;
        if margins.last().is_some_and(|outer| margin.len() > outer.len() && margin.starts_with(outer)) {
            margins.push(margin);
            tokens.push((Ok(Token::Indent), first.start - margin.len()..first.start));
        }
        match margins.iter().rev().position(|&outer| outer == margin) {
            Some(closed) => tokens
                .extend(margins.drain(margins.len() - closed..).map(|_| (Ok(Token::Dedent), here.clone()))),
            None => tokens.push((Err(LexicalError::Misaligned), here)),
        }
        tokens.extend_from_slice(line);
        tokens.push((Ok(Token::Newline), last.end..last.end));
    }
    tokens.extend(margins[1..].iter().map(|_| (Ok(Token::Dedent), text.len()..text.len())));
    tokens
}
