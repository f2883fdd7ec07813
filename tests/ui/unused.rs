#![deny(deprecated)]

#[parsegen::grammar]
mod warned {
    bnf! {
        fragment LETTER ::= "a"..."z";
        token NUM ::= r"[0-9]+";
        pub s ::= "x";
        spare ::= "y";
        #[allow(unused_rule)]
        allowed ::= "z";
    }
}

#[parsegen::grammar(allow(unused_rule, unused_token))]
mod allowed {
    bnf! {
        token NUM ::= r"[0-9]+";
        pub s ::= "x";
        spare ::= "y";
    }
}

fn main() {}
