//! The syntax of the language, and what the parser makes of it.

use parsegen::Span;

#[parsegen::grammar]
pub mod syntax {
    use super::{Block, Expr, Statement, Step, binary, call};

    bnf! {
        #[newline] token NEWLINE;
        #[indent]  token INDENT;
        #[dedent]  token DEDENT;
        #[open]    token "(";
        #[close]   token ")";

        skip r"[ \t]+" | r"#[^\r\n]*" | "\\" NEWLINE;
        #[name = "a number"] token NUMBER: i64 ::= r"[0-9]+" =>? { text.parse() };
        #[name = "a name"]   token NAME        ::= r"[a-zA-Z_][a-zA-Z0-9_]*";

        pub program: Block<'input> ::= statement*;

        statement: Statement<'input>
            ::= simple NEWLINE
              | "if" branches=(expr block) ++ "elif" otherwise=("else" block)?
                    => { Statement::If(branches, otherwise.unwrap_or_default()) }
              | "while" test=expr body=block => { Statement::While(test, body) }
              | "def" name=NAME parameters=list!(NAME) body=block => { Statement::Define(name, parameters, body) };

        simple: Statement<'input>
            ::= name=NAME "=" value=expr   => { Statement::Assign(name, value) }
              | "print" values=list!(expr) => { Statement::Print(values, span) }
              | "return" value=expr        => { Statement::Return(value) }
              | "pass"                     => { Statement::Pass };

        block: Block<'input> ::= ":" NEWLINE INDENT statement+ DEDENT
                               | ":" only=simple NEWLINE => { vec![only] };

        list!(x): Vec<x> ::= "(" #[trailing] x ** "," ")";

        expr: Expr<'input>
            ::= number=NUMBER                   => { vec![(Step::Number(number), span)] }
              | name=NAME                       => { vec![(Step::Variable(name), span)] }
              | name=NAME arguments=list!(expr) => { call(name, arguments, span) }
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

pub type Block<'input> = Vec<Statement<'input>>;

pub enum Statement<'input> {
    Assign(&'input str, Expr<'input>),
    Print(Vec<Expr<'input>>, Span),
    Return(Expr<'input>),
    Pass,
    If(Vec<(Expr<'input>, Block<'input>)>, Block<'input>),
    While(Expr<'input>, Block<'input>),
    Define(&'input str, Vec<&'input str>, Block<'input>),
}

/// In postfix order, so that a long sum is no deep tree.
pub type Expr<'input> = Vec<(Step<'input>, Span)>;
type Operator = fn(i64, i64) -> Option<i64>;

pub enum Step<'input> {
    Number(i64),
    Variable(&'input str),
    Apply(Operator),
    /// A function, and the number of its arguments.
    Call(&'input str, usize),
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

fn call<'input>(name: &'input str, arguments: Vec<Expr<'input>>, span: Span) -> Expr<'input> {
    let step = Step::Call(name, arguments.len());
    arguments.into_iter().flatten().chain([(step, span)]).collect()
}
