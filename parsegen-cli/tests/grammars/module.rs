//! A grammar module, with Rust that the command cannot run.

/// Declarations and products, as in C.
#[parsegen::grammar(state = Types)]
pub mod statements {
    pub type Types = Vec<String>;

    bnf! {
        skip r"\s+";
        token ID ::= r"[a-zA-Z]+";
        token NUM: u8 ::= r"[0-9]+" =>? { text.parse() };

        pub statement: (&'static str, parsegen::Span)
            ::= if { state.iter().any(|name| name == next) } ID "*" ID => { ("declaration", span) }
              | ID "*" (_=ID | _=NUM) "!" => { ("product", span) };
    }
}
