//! A calculator that parses the tokens of a logos lexer.
//!
//! `cargo run --example own_tokens -- '2 * (3 + 4.5)'` prints the result.

use std::process::ExitCode;
use std::{env, fmt};

use logos::Logos;

#[derive(Logos)]
#[logos(error = UnknownCharacter, skip r"\s+")]
#[rustfmt::skip]
enum Token {
    #[regex(r"[0-9]+(\.[0-9]+)?", |lexer| lexer.slice().parse().ok())]
    Number(f64),
    #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("/")] Slash,
    #[token("(")] Open, #[token(")")] Close,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct UnknownCharacter;

impl fmt::Display for UnknownCharacter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("unknown character")
    }
}

#[parsegen::grammar(tokens = Token)]
mod calc {
    use super::Token;

    bnf! {
        #[name = "a number"]
        token NUMBER: f64 ::= Token::Number(number) => { number };
        token "+" ::= Token::Plus;  token "*" ::= Token::Star;   token "(" ::= Token::Open;
        token "-" ::= Token::Minus; token "/" ::= Token::Slash;  token ")" ::= Token::Close;

        pub(super) expr: f64 ::= NUMBER | "(" expr ")"
                        > "-" e=expr        => { -e }
                        > l=expr "*" r=expr => { l * r }
                        | l=expr "/" r=expr => { l / r }
                        > l=expr "+" r=expr => { l + r }
                        | l=expr "-" r=expr => { l - r };
    }
}

fn evaluate(text: &str) -> Result<f64, parsegen::Error> {
    calc::expr(text, Token::lexer(text).spanned())
}

fn main() -> ExitCode {
    let text =
        Vec::from_iter(env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned())).join(" ");
    match evaluate(&text) {
        Ok(value) => {
            println!("{value}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}", error.render(&text));
            ExitCode::FAILURE
        }
    }
}

#[test]
fn values_and_errors_come_from_both_the_lexer_and_the_parser() {
    assert_eq!(evaluate("2 * (3 + 4.5) - -1"), Ok(16.0));
    assert_eq!(evaluate("1 + $").unwrap_err().to_string(), "unknown character at line 1, column 5");
    assert_eq!(evaluate("1 + )").unwrap_err().column(), 5);
}
