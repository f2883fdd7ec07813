//! The C-like language, to a boxed AST, with one left-recursive rule per level of precedence.

#[parsegen::grammar]
pub mod grammar {
    use crate::model::{Expr, Op, Stmt, UnOp, binary, int, unary};

    bnf! {
        skip r"[ \t\r\n]+";
        skip r"//[^\n]*";
        token NAME ::= r"[a-zA-Z_][a-zA-Z0-9_]*";
        token NUMBER: i64 ::= r"[0-9]+" => { int(text.as_bytes()) };

        pub program: Vec<Stmt<'input>> ::= statement*;
        statement: Stmt<'input>
            ::= "int" name=NAME value=("=" expr)? ";"   => { Stmt::Decl(name, value) }
              | name=NAME "=" value=expr ";"            => { Stmt::Assign(name, value) }
              | name=NAME values=arguments ";"          => { Stmt::Call(name, values) }
              | "while" "(" test=expr ")" body=block    => { Stmt::While(test, body) }
              | "return" value=expr? ";"                => { Stmt::Return(value) }
              | branch;
        branch: Stmt<'input>
            ::= "if" "(" test=expr ")" then=block otherwise=("else" branch)?
                    => { Stmt::If(test, then, otherwise.map(Box::new)) }
              | body=block => { Stmt::Block(body) };
        block: Vec<Stmt<'input>>     ::= "{" statement* "}";
        arguments: Vec<Expr<'input>> ::= "(" expr ** "," ")";

        expr: Expr<'input>
            ::= l=expr "||" r=conjunction     => { binary(Op::Or, l, r) }
              | conjunction;
        conjunction: Expr<'input>
            ::= l=conjunction "&&" r=equality => { binary(Op::And, l, r) }
              | equality;
        equality: Expr<'input>
            ::= l=equality "==" r=comparison  => { binary(Op::Eq, l, r) }
              | l=equality "!=" r=comparison  => { binary(Op::Ne, l, r) }
              | comparison;
        comparison: Expr<'input>
            ::= l=comparison "<" r=sum        => { binary(Op::Lt, l, r) }
              | l=comparison "<=" r=sum       => { binary(Op::Le, l, r) }
              | l=comparison ">" r=sum        => { binary(Op::Gt, l, r) }
              | l=comparison ">=" r=sum       => { binary(Op::Ge, l, r) }
              | sum;
        sum: Expr<'input>
            ::= l=sum "+" r=term              => { binary(Op::Add, l, r) }
              | l=sum "-" r=term              => { binary(Op::Sub, l, r) }
              | term;
        term: Expr<'input>
            ::= l=term "*" r=factor           => { binary(Op::Mul, l, r) }
              | l=term "/" r=factor           => { binary(Op::Div, l, r) }
              | l=term "%" r=factor           => { binary(Op::Rem, l, r) }
              | factor;
        factor: Expr<'input>
            ::= number=NUMBER                 => { Expr::Num(number) }
              | name=NAME                     => { Expr::Var(name) }
              | name=NAME values=arguments    => { Expr::Call(name, values) }
              | "-" operand=factor            => { unary(UnOp::Neg, operand) }
              | "!" operand=factor            => { unary(UnOp::Not, operand) }
              | "(" expr ")";
    }
}
