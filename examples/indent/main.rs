//! A language with Python's blocks, parsed from the tokens of a logos lexer.
//!
//! `cargo run --example indent -- examples/indent/primes.txt` runs a program.

mod layout;

use std::collections::HashMap;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{env, fs};

use parsegen::{Error, Span};

#[parsegen::grammar(tokens = Token<'input>)]
mod blocks {
    use super::layout::Token;
    use super::{Expr, Statement, Step, binary};

    bnf! {
        #[name = "a number"]
        token NUMBER: i64 ::= Token::Number(number) => { number };
        #[name = "a name"]
        token NAME: &'input str ::= Token::Name(name) => { name };
        #[name = "the end of the line"]
        token NEWLINE ::= Token::Newline;
        #[name = "an indented line"]
        token INDENT ::= Token::Indent;
        #[name = "the end of the block"]
        token DEDENT ::= Token::Dedent;

        token "if" ::= Token::If;    token "else" ::= Token::Else;  token "while" ::= Token::While;
        token "+"  ::= Token::Plus;  token "-"    ::= Token::Minus; token "print" ::= Token::Print;
        token "*"  ::= Token::Star;  token "%"    ::= Token::Percent;
        token "<"  ::= Token::Less;  token "=="   ::= Token::Equal;
        token "("  ::= Token::Open;  token ")"    ::= Token::Close;
        token ":"  ::= Token::Colon; token "="    ::= Token::Assign;

        pub program: Vec<Statement<'input>> ::= statement*;
        block: Vec<Statement<'input>>       ::= ":" _=NEWLINE _=INDENT statement+ _=DEDENT;
        statement: Statement<'input>
            ::= name=NAME "=" value=expr NEWLINE   => { Statement::Assign(name, value) }
              | "print" "(" value=expr ")" NEWLINE => { Statement::Print(value) }
              | "while" test=expr body=block       => { Statement::While(test, body) }
              | "if" test=expr then=block otherwise=("else" block)?
                    => { Statement::If(test, then, otherwise.unwrap_or_default()) };
        expr: Expr<'input>
            ::= number=NUMBER      => { vec![(Step::Number(number), span)] }
              | name=NAME          => { vec![(Step::Variable(name), span)] }
              | "(" expr ")"
              > l=expr "*" r=expr  => { binary(l, r, i64::checked_mul, span) }
              | l=expr "%" r=expr  => { binary(l, r, i64::checked_rem_euclid, span) }
              > l=expr "+" r=expr  => { binary(l, r, i64::checked_add, span) }
              | l=expr "-" r=expr  => { binary(l, r, i64::checked_sub, span) }
              > #[nonassoc]
                l=expr "<" r=expr  => { binary(l, r, |l, r| Some((l < r).into()), span) }
              | l=expr "==" r=expr => { binary(l, r, |l, r| Some((l == r).into()), span) };
    }
}

/// Blocks nest no deeper than the parser's limit, so it is safe to recurse over them.
enum Statement<'input> {
    Assign(&'input str, Expr<'input>),
    Print(Expr<'input>),
    While(Expr<'input>, Vec<Self>),
    If(Expr<'input>, Vec<Self>, Vec<Self>),
}

/// In postfix order, so that a long sum is no deep tree.
type Expr<'input> = Vec<(Step<'input>, Span)>;
type Operator = fn(i64, i64) -> Option<i64>;

enum Step<'input> {
    Number(i64),
    Variable(&'input str),
    Apply(Operator),
}

fn binary<'input>(
    mut left: Expr<'input>,
    right: Expr<'input>,
    operator: Operator,
    span: Span,
) -> Expr<'input> {
    left.extend(right.into_iter().chain([(Step::Apply(operator), span)]));
    left
}

struct Interpreter<'input, W> {
    text: &'input str,
    variables: HashMap<&'input str, i64>,
    out: W,
}

impl<'input, W: Write> Interpreter<'input, W> {
    fn execute(&mut self, block: &[Statement<'input>]) -> Result<(), Error> {
        for statement in block {
            match statement {
                Statement::Assign(name, value) => _ = self.variables.insert(name, self.evaluate(value)?),
                Statement::Print(expr) => {
                    let value = self.evaluate(expr)?;
                    writeln!(self.out, "{value}").map_err(|error| Error::at(self.text, expr[0].1, error))?;
                }
                Statement::While(test, body) => {
                    while self.evaluate(test)? != 0 {
                        self.execute(body)?;
                    }
                }
                Statement::If(test, then, otherwise) => {
                    self.execute(if self.evaluate(test)? != 0 { then } else { otherwise })?;
                }
            }
        }
        Ok(())
    }

    fn evaluate(&self, expr: &Expr<'_>) -> Result<i64, Error> {
        let mut stack = Vec::new();
        for (step, span) in expr {
            let value = match step {
                Step::Number(number) => Ok(*number),
                Step::Variable(name) => self.variables.get(name).copied().ok_or("this has no value yet"),
                Step::Apply(operator) => {
                    let operands = stack.split_off(stack.len() - 2);
                    operator(operands[0], operands[1]).ok_or("overflow or division by zero")
                }
            };
            stack.push(value.map_err(|message| Error::at(self.text, *span, message))?);
        }
        Ok(stack[0])
    }
}

fn run(text: &str, out: impl Write) -> Result<(), Error> {
    let program = blocks::program(text, layout::tokens(text))?;
    Interpreter { text, variables: HashMap::new(), out }.execute(&program)
}

fn main() -> ExitCode {
    let text = env::args_os().nth(1).map_or_else(|| io::read_to_string(io::stdin()), fs::read_to_string);
    let Ok(text) = text.inspect_err(|error| eprintln!("cannot read the program: {error}")) else {
        return ExitCode::from(2);
    };
    let Err(error) = run(&text, io::stdout()) else { return ExitCode::SUCCESS };
    eprintln!("{}", error.render(&text));
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    use parsegen::ErrorKind;

    use super::*;

    fn output(text: &str) -> Result<String, Error> {
        let mut out = Vec::new();
        run(text, &mut out).map(|()| String::from_utf8(out).unwrap())
    }

    #[test]
    fn indentation_makes_the_blocks() {
        let primes = include_str!("primes.txt");
        let [crlf, cr] = ["\r\n", "\r"].map(|line_end| primes.replace('\n', line_end));
        for text in [primes, &crlf, &cr, &primes.replace("    ", "\t"), primes.trim_end()] {
            assert_eq!(output(text).unwrap(), "2\n3\n5\n7\n11\n13\n17\n19\n");
        }
        assert_eq!(output("if 0:\n  if 1:\n    print(1)\nelse:\n  print(2)").unwrap(), "2\n");
    }

    #[test]
    fn mistakes_are_located() {
        for (text, kind, place) in [
            ("if 1:\nx = 1\n", ErrorKind::Syntax, (2, 1)),
            ("x = 1\n  x = 2\n", ErrorKind::Syntax, (2, 1)),
            ("x = 1 < 2 < 3\n", ErrorKind::Syntax, (1, 11)),
            ("if 1:\n    x = 1\n  x = 2\n", ErrorKind::Lexical, (3, 3)),
            ("x = 1 $ 2\n", ErrorKind::Lexical, (1, 7)),
            ("x = 1\nprint(x + y)\n", ErrorKind::Action, (2, 11)),
        ] {
            let error = output(text).unwrap_err();
            assert_eq!((error.kind(), (error.line(), error.column())), (kind, place), "{error}");
        }
    }

    #[test]
    fn whatever_depth_parses_can_be_run() {
        let nested = |depth| {
            String::from_iter((0..depth).map(|level| " ".repeat(level) + "if 1:\n"))
                + &" ".repeat(depth)
                + "print(1)"
        };
        let depths = Vec::from_iter(0..2_000);
        assert!(depths.partition_point(|&depth| output(&nested(depth)).is_ok()) > 100);
        assert_eq!(output(&format!("print({})", vec!["1"; 30_000].join("+"))).unwrap(), "30000\n");
    }
}
