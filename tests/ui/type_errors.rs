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

fn main() {}
