#![deny(deprecated)]

#[parsegen::grammar]
mod empty {
    bnf! {
        token NUM ::= r"[0-9]*";
        fragment WORD ::= WORD "a" | "a";
        token NAME ::= WORD;
        pub s ::= NUM NAME;
    }
}

#[parsegen::grammar]
mod shadowed {
    bnf! {
        token NAME ::= r"[a-z0-9]+";
        token NUM ::= r"[0-9]+";
        pub s ::= NAME | NUM;
    }
}

fn main() {}
