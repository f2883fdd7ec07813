#[parsegen::grammar]
mod every_declaration_is_read {
    bnf! {
        suffix ::= "("suffix ")";
        equals = "x";
        comma ::= "a", "b";
        braces ::= "a" => 1;
        level ::= ("a" > "b");
        stacked ::= "a"+?;
        token ::= "keyword";
        #[lfet] unknown_mark ::= "a";
        misplaced ::= "a" | #[right] misplaced "^" misplaced;
    }
}

#[parsegen::grammar]
mod patterns {
    bnf! {
        token OPEN ::= r"[a-z";
        token EARLY ::= !"a" "b";
        token BACKWARD ::= "9"..."0";
        s ::= r"[0-9]+" | "";
    }
}

fn main() {}
