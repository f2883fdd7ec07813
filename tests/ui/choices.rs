#![deny(deprecated)]

#[parsegen::grammar]
mod ambiguous {
    bnf! {
        pub expr ::= expr "-" expr | "n";
        pub stmt ::= "if" stmt ("else" stmt)? | "go";
    }
}

#[parsegen::grammar]
mod not_proven {
    bnf! {
        pub palindrome ::= "a" palindrome "a" | "b" palindrome "b" | ();
    }
}

#[parsegen::grammar]
mod never_taken {
    bnf! {
        pub s ::= #[prefer] "a"+ | "a";
    }
}

#[parsegen::grammar(linear)]
mod conflict {
    bnf! {
        pub s ::= label* ":" | name* "=";
        label ::= "id" => {};
        name ::= "id" => {};
    }
}

#[parsegen::grammar(state = bool)]
mod late_guard {
    bnf! {
        pub s ::= label (if { *state } "n") | name "n";
        label ::= "id" => {};
        name ::= "id" => {};
    }
}

#[parsegen::grammar]
mod hidden_recursion {
    bnf! {
        pub s ::= sign s "!" | "n";
        sign ::= "-" | => {};
    }
}

fn main() {}
