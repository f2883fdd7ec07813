#[parsegen::grammar(tre, ambiguity = "last", linear, linear, start = "lsit", allow(unused))]
mod options {
    bnf! { list ::= "x"*; }
}

#[parsegen::grammar(tokens = char)]
mod user_tokens {
    bnf! {
        token "a" ::= 'a';
        s ::= "a" "b" "0"..."9";
    }
}

#[parsegen::grammar]
mod empty {}

#[parsegen::grammar]
struct NotAModule;

#[derive(parsegen::Parser)]
struct NoFile;

fn main() {}
