//! A calculator, from the grammar that textbooks print.
//!
//! `cargo run --example calc -- "3 - 2 * 4 + 5"` prints the value. The options `--tree`, `--prefix` and
//! `--postfix` print the syntax tree before it.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::{env, fmt, iter};

use parsegen::{Error, Span};

#[parsegen::grammar(state = Ast)]
mod calc {
    use super::{Ast, Id, Node, Operator};

    bnf! {
        skip r"\s+";
        #[name = "a number"]
        token NUM: i64 ::= r"[0-9]+" =>? { text.parse() };

        pub expr: Id ::= l=expr "+" r=term   => { state.add(span, Node::Binary(Operator::Add, l, r)) }
                       | l=expr "-" r=term   => { state.add(span, Node::Binary(Operator::Subtract, l, r)) }
                       | term;
        term: Id     ::= l=term "*" r=factor => { state.add(span, Node::Binary(Operator::Multiply, l, r)) }
                       | l=term "/" r=factor => { state.add(span, Node::Binary(Operator::Divide, l, r)) }
                       | factor;
        factor: Id   ::= number=NUM          => { state.add(span, Node::Number(number)) }
                       | "-" operand=factor  => { state.add(span, Node::Negation(operand)) }
                       | "(" expr ")";
    }
}

/// The nodes in the order that the actions made them, which is postfix order.
///
/// `1 + 1 + ...` is as deep as it is long. A tree of boxes would overflow the stack when it is dropped.
#[derive(Default)]
struct Ast {
    nodes: Vec<(Node, Span)>,
}

/// An index into [`Ast::nodes`].
type Id = usize;

#[derive(Clone, Copy)]
enum Node {
    Number(i64),
    Negation(Id),
    Binary(Operator, Id, Id),
}

#[derive(Clone, Copy)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl fmt::Display for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Number(number) => return number.fmt(formatter),
            Self::Negation(_) => "neg",
            Self::Binary(Operator::Add, ..) => "+",
            Self::Binary(Operator::Subtract, ..) => "-",
            Self::Binary(Operator::Multiply, ..) => "*",
            Self::Binary(Operator::Divide, ..) => "/",
        })
    }
}

impl Ast {
    fn add(&mut self, span: Span, node: Node) -> Id {
        self.nodes.push((node, span));
        self.nodes.len() - 1
    }

    fn evaluate(&self, root: Id, text: &str) -> Result<i64, Error> {
        let mut values = Vec::<i64>::new();
        for &(node, span) in &self.nodes {
            let value = match node {
                Node::Number(number) => Some(number),
                Node::Negation(operand) => values[operand].checked_neg(),
                Node::Binary(Operator::Add, l, r) => values[l].checked_add(values[r]),
                Node::Binary(Operator::Subtract, l, r) => values[l].checked_sub(values[r]),
                Node::Binary(Operator::Multiply, l, r) => values[l].checked_mul(values[r]),
                Node::Binary(Operator::Divide, _, r) if values[r] == 0 => {
                    return Err(Error::at(text, span, "division by zero"));
                }
                Node::Binary(Operator::Divide, l, r) => values[l].checked_div(values[r]),
            };
            values.push(value.ok_or_else(|| Error::at(text, span, "overflow"))?);
        }
        Ok(values[root])
    }

    /// The nodes in prefix order, each with its depth.
    fn preorder(&self, root: Id) -> impl Iterator<Item = (Node, usize)> {
        let mut pending = vec![(root, 0)];
        iter::from_fn(move || {
            let (id, depth) = pending.pop()?;
            let (node, _) = self.nodes[id];
            match node {
                Node::Number(_) => {}
                Node::Negation(operand) => pending.push((operand, depth + 1)),
                Node::Binary(_, l, r) => pending.extend([(r, depth + 1), (l, depth + 1)]),
            }
            Some((node, depth))
        })
    }

    fn print(&self, root: Id, view: View, out: &mut impl Write) -> io::Result<()> {
        let words: Vec<_> = match view {
            View::Prefix => self.preorder(root).map(|(node, _)| node.to_string()).collect(),
            View::Postfix => self.nodes.iter().map(|(node, _)| node.to_string()).collect(),
            View::Tree => {
                let mut lines = self.preorder(root);
                return lines.try_for_each(|(node, depth)| writeln!(out, "{}{node}", "  ".repeat(depth)));
            }
        };
        writeln!(out, "{}", words.join(" "))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum View {
    Tree,
    Prefix,
    Postfix,
}

pub(crate) fn run(text: &str, views: &[View], out: &mut impl Write) -> Result<(), Error> {
    let mut ast = Ast::default();
    let root = calc::expr(text, &mut ast)?;
    // A closed pipe only means that the reader has seen enough.
    _ = views.iter().try_for_each(|&view| ast.print(root, view, out));
    _ = writeln!(out, "{}", ast.evaluate(root, text)?);
    Ok(())
}

fn main() -> ExitCode {
    let (mut views, mut words) = (Vec::new(), Vec::new());
    for argument in env::args_os().skip(1) {
        match &*argument.to_string_lossy() {
            "--tree" => views.push(View::Tree),
            "--prefix" => views.push(View::Prefix),
            "--postfix" => views.push(View::Postfix),
            word => words.push(word.to_owned()),
        }
    }
    if words.is_empty() || words == ["--help"] {
        eprintln!("usage: calc [--tree] [--prefix] [--postfix] EXPRESSION");
        return ExitCode::from(2);
    }
    let text = words.join(" ");
    let Err(error) = run(&text, &views, &mut BufWriter::new(io::stdout())) else { return ExitCode::SUCCESS };
    eprintln!("{}", error.render(&text));
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(text: &str, views: &[View]) -> Result<String, Error> {
        let mut out = Vec::new();
        run(text, views, &mut out).map(|()| String::from_utf8(out).unwrap())
    }

    #[test]
    fn prints_every_view_and_the_value() {
        let printed = output("3 - 2 * 4 + 5", &[View::Prefix, View::Postfix, View::Tree]).unwrap();
        let tree = "+\n  -\n    3\n    *\n      2\n      4\n  5\n";
        assert_eq!(printed, format!("+ - 3 * 2 4 5\n3 2 4 * - 5 +\n{tree}0\n"));
        assert_eq!(output("-(1 - 8) / 2", &[View::Postfix]).unwrap(), "1 8 - neg 2 /\n3\n");
    }

    #[test]
    fn faults_are_located() {
        for (text, message, place) in [
            ("1 + 4 / (2 - 2)", "division by zero", "4 / (2 - 2)"),
            ("(9223372036854775807 + 1) * 0", "overflow", "9223372036854775807 + 1"),
            ("1 + 9223372036854775808", "too large", "9223372036854775808"),
            ("1 / 0 + * 2", "a number", "*"),
        ] {
            let error = output(text, &[]).unwrap_err();
            assert!(error.message().contains(message), "{error}");
            assert_eq!(&text[error.span().range()], place);
        }
    }

    #[test]
    fn long_input_is_evaluated_and_deep_input_refused() {
        assert!(output(&vec!["1"; 100_000].join("+"), &[View::Prefix]).unwrap().ends_with(" 1\n100000\n"));
        assert_eq!(output(&"(".repeat(100_000), &[]).unwrap_err().kind(), parsegen::ErrorKind::Limit);
    }
}
