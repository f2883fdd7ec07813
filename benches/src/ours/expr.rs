//! Lines of arithmetic, evaluated as they are read.

#[parsegen::grammar]
pub mod grammar {
    use crate::model::{div, int};

    bnf! {
        skip r"[ \t]+";
        token NUMBER: i64 ::= r"[0-9]+" => { int(text.as_bytes()) };

        pub lines: Vec<i64> ::= (expr "\n")*;
        expr: i64   ::= l=expr "+" r=term => { l.wrapping_add(r) }
                      | l=expr "-" r=term => { l.wrapping_sub(r) }
                      | term;
        term: i64   ::= l=term "*" r=factor => { l.wrapping_mul(r) }
                      | l=term "/" r=factor => { div(l, r) }
                      | factor;
        factor: i64 ::= NUMBER
                      | "(" expr ")"
                      | "-" operand=factor => { operand.wrapping_neg() };
    }
}
