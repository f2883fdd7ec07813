#[parsegen::grammar]
mod not_rust {
    bnf! {
        pub a: Vec<u8 ::= "a" b;
        b: Option<u8> u8 ::= "b";
    }
}

#[parsegen::grammar(tokens = char)]
mod not_a_pattern {
    bnf! {
        token A ::= 'a' 'b';
        pub a ::= A;
    }
}

mod outer {
    #[parsegen::grammar]
    pub mod restricted {
        bnf! { pub(super) a ::= "a"; }
    }
}

fn main() {
    let _ = outer::restricted::a("a");
}
