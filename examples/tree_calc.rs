//! A calculator whose grammar has no actions: a visitor evaluates the tree.
//!
//! `cargo run --example tree_calc -- FILE` prints the value of each line of the file, or of the standard
//! input, and reports every faulty line.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{env, fs};

use calc::tree::{Expr, ExprBinary, ExprNegation, ExprNumber, Line, TokenKind, Visitor};
use parsegen::{Error, Node, Span, View, Visit};

#[parsegen::grammar(tree)]
mod calc {
    bnf! {
        skip r"[ \t]+|#[^\r\n]*";
        #[name = "a number"]
        token NUM ::= r"[0-9]+";
        #[name = "a new line"]
        token NEWLINE ::= r"\r?\n";

        pub file ::= line ++ NEWLINE;
        line ::= expr?;
        expr ::= NUM                                 # Number
               | "(" expr ")"                        # Group
               > "-" expr                            # Negation
               > left=expr op=("*" | "/") right=expr # Binary
               > left=expr op=("+" | "-") right=expr # Binary;
    }
}

#[derive(Default)]
struct Evaluator {
    /// How many lines are behind.
    line_breaks: usize,
    /// The numbers of the lines that have a syntax error.
    broken_lines: BTreeSet<usize>,
    results: Vec<i64>,
    faults: Vec<(Span, &'static str)>,
}

/// A group needs no method: by default its value is that of its one child which has a value.
impl<'tree> Visitor<'tree> for Evaluator {
    /// `None` after a fault.
    type Value = Option<i64>;

    fn visit_token(&mut self, token: Node<'tree>) -> Visit<Self::Value> {
        if TokenKind::of(token) == Some(TokenKind::Newline) && !token.is_missing() {
            self.line_breaks += 1;
        }
        Visit::Children
    }

    fn visit_line(&mut self, line: Line<'tree>) -> Visit<Self::Value> {
        if self.broken_lines.contains(&(self.line_breaks + 1)) {
            self.line_breaks += line.text().matches('\n').count();
        } else if let Some(result) = self.visit_children(line) {
            self.results.push(result);
        }
        Visit::Value(None)
    }

    fn visit_expr_number(&mut self, number: ExprNumber<'tree>) -> Visit<Self::Value> {
        Visit::Value(self.check(number.text().parse().ok(), number.span(), "the number is too large"))
    }

    fn visit_expr_negation(&mut self, negation: ExprNegation<'tree>) -> Visit<Self::Value> {
        let operand = self.visit(negation.expr());
        Visit::Value(
            operand.and_then(|operand| self.check(operand.checked_neg(), negation.span(), "overflow")),
        )
    }

    fn visit_expr_binary(&mut self, binary: ExprBinary<'tree>) -> Visit<Self::Value> {
        // `1 + 1 + ...` is as deep as it is long, so a loop goes down its left side.
        let mut chain = vec![binary];
        let mut first = binary.left();
        while let Expr::Binary(inner) = first {
            chain.push(inner);
            first = inner.left();
        }
        let first = self.visit(first);
        Visit::Value(chain.into_iter().rev().fold(first, |left, binary| self.apply(left?, binary)))
    }
}

impl Evaluator {
    fn apply(&mut self, left: i64, binary: ExprBinary<'_>) -> Option<i64> {
        let (operator, right) = (binary.op(), self.visit(binary.right())?);
        let (result, fault) = match TokenKind::of(operator) {
            Some(TokenKind::Plus) => (left.checked_add(right), "overflow"),
            Some(TokenKind::Minus) => (left.checked_sub(right), "overflow"),
            Some(TokenKind::Star) => (left.checked_mul(right), "overflow"),
            _ => (left.checked_div(right), if right == 0 { "division by zero" } else { "overflow" }),
        };
        self.check(result, operator.span(), fault)
    }

    fn check(&mut self, result: Option<i64>, span: Span, fault: &'static str) -> Option<i64> {
        if result.is_none() {
            self.faults.push((span, fault));
        }
        result
    }
}

/// The values of the good lines, and the errors of the others.
pub(crate) fn evaluate(text: &str) -> (Vec<i64>, Vec<Error>) {
    let tree = calc::tree::file(text);
    let broken_lines = tree.errors().iter().map(Error::line).collect();
    let mut evaluator = Evaluator { broken_lines, ..Evaluator::default() };
    evaluator.visit(tree.root());

    let mut errors = tree.locate(evaluator.faults);
    errors.extend_from_slice(tree.errors());
    errors.sort_by_key(Error::span);
    (evaluator.results, errors)
}

fn main() -> ExitCode {
    let (name, text) = match env::args_os().nth(1) {
        Some(path) => (path.to_string_lossy().into_owned(), fs::read_to_string(path)),
        None => ("the standard input".to_owned(), io::read_to_string(io::stdin())),
    };
    let Ok(text) = text.inspect_err(|error| eprintln!("cannot read {name}: {error}")) else {
        return ExitCode::from(2);
    };
    let (results, errors) = evaluate(&text);
    // A closed pipe only means that the reader has seen enough.
    _ = results.iter().try_for_each(|result| writeln!(io::stdout(), "{result}"));
    _ = errors.iter().try_for_each(|error| writeln!(io::stderr(), "{}", error.render(&text)));
    if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[test]
fn every_faulty_line_is_reported_and_the_others_are_evaluated() {
    let (results, errors) =
        evaluate("3 - 2 * 4 + 5\n1 +\n* 2\r\n\n(4\n5)\n6 $ 7\n-(8) # fine\n1 / 0\n2 3\n9");
    assert_eq!(results, [0, -8, 9]);
    assert_eq!(errors.iter().map(Error::line).collect::<Vec<_>>(), [2, 3, 5, 6, 7, 9, 10]);
}

#[test]
fn a_long_sum_needs_no_deep_stack() {
    assert_eq!(evaluate(&vec!["1"; 50_000].join("+")), (vec![50_000], vec![]));
}
