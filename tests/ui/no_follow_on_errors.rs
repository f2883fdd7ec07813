#![deny(warnings)]

#[parsegen::grammar(tree)]
mod calc {
    use std::cmp::max;

    fn double(value: i64) -> i64 {
        2 * value
    }

    bnf! {
        token NUM: i64 ::= r"[0-9]+" =>? { text.parse() };
        pub expr: i64 ::= l=term "|" r=term => { max(l, r) } | term,;
        pub term: i64 ::= "2*" n=NUM => { double(n) } | "(" expr ")";
    }
}

fn main() {
    let _: Result<i64, parsegen::Error> = calc::expr("1");
    let _: Result<(i64, &str), parsegen::Error> = calc::prefix::term("1");
    let _: parsegen::Tree<'_> = calc::tree::expr("1");
    let _: &str = calc::REWRITTEN;
}
