#[parsegen::grammar]
mod progress {
    bnf! {
        pub all ::= expr a item* "z";
        expr ::= expr "+" "n";
        a ::= b | "x";
        b ::= "y"? a;
        item ::= "i"?;
    }
}

#[parsegen::grammar(tree, state = bool)]
mod values {
    bnf! {
        token NUM: i64 ::= r"[0-9]+";
        pub signed: i64 ::= NUM | "zero" | if { *state } "-" NUM;
    }
}

fn main() {}
