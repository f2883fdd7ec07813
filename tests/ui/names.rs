#[parsegen::grammar]
mod names {
    bnf! {
        fragment DIGIT ::= "0"..."9";
        token NUM ::= DIGIT+ | expr;
        #[push(strng)] token QUOTE ::= "'";
        mode string { #[pop] token END ::= "'"; }

        pub expr ::= "(" exrp ")" | DIGIT | list!(NUM);
        expr ::= NUM;
        list!(item, separator) ::= item ++ separator;
        pair ::= x=NUM x=NUM => {};
        pub large ::= grow!(NUM);
        grow!(x) ::= x | grow!((x x));
        pub __lexer ::= NUM;
    }
}

fn main() {}
