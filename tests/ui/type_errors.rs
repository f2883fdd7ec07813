#[parsegen::grammar]
mod in_actions {
    bnf! {
        token NUM: i64 ::= r"[0-9]+" =>? { text.parse() };
        pub sum: i64 ::= l=NUM "+" r=NUM => { l + r.len() }
                       | "none" => { "zero" };
    }
}

#[parsegen::grammar]
mod without_actions {
    bnf! {
        token ID ::= r"[a-z]+";
        pub number: i64 ::= "(" ID ")";
    }
}

#[parsegen::grammar]
mod in_group {
    bnf! {
        pub number: u8 ::= n=("a" => { 1 } | "b" => { "two" }) => { n };
    }
}

#[parsegen::grammar(file = "../../../tmp/mistyped.bnf")]
mod in_file {}

fn main() {}
