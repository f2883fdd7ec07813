//! Generated code builds in a crate that forbids lints, where any `allow` of them is an error.
#![forbid(warnings, unused, nonstandard_style, rust_2018_idioms, future_incompatible, let_underscore)]
#![forbid(dead_code, non_snake_case, non_camel_case_types, non_upper_case_globals, private_interfaces)]
#![forbid(unused_variables, unused_imports, unused_mut, unused_braces, unused_parens, unused_assignments)]
#![forbid(unreachable_code, unreachable_patterns, unreachable_pub, unused_qualifications, unused_results)]
#![forbid(unused_lifetimes, single_use_lifetimes, trivial_casts, trivial_numeric_casts, unsafe_code)]
#![forbid(missing_docs, missing_debug_implementations, missing_copy_implementations)]
#![forbid(clippy::all, clippy::pedantic, clippy::nursery)]

#[derive(Debug, PartialEq)]
struct Total(u8);

#[parsegen::grammar(tree, complete, state = u8)]
mod module {
    use super::Total;

    bnf! {
        skip r"\s+";
        token NUM: u8 ::= r"[0-9]+" =>? { Ok::<_, &str>(text.parse::<u8>()?) };
        token ID ::= r"[a-z]+";

        pub total: Total ::= span=camelCase => { Total(span) };
        camelCase: u8 ::= l=camelCase "+" r=NUM => { let sum = l + r; sum + *state }
                        | "-" camelCase "!"
                        | "let" ID => { assert_ne!(stringify!(span), ""); 0 }
                        | if { next == "x" } ID => { 1 }
                        | NUM
                        | #[recover] => { 0 };
        pub NeverCalled ::= left "x" # Left | right "y" # Right;
        left  ::= "[" left "]" | ID;
        right ::= "[" right "]" | ID;
        pub list ::= ID ("," list)?;
    }
}

#[parsegen::grammar(tokens = Option<u8>, tree, error = &'a str, generics = <'a>)]
mod supplied {
    bnf! {
        token NUM: u8 ::= Some(text) => { text };
        token "." ::= None;
        pub number: u8 ::= NUM "." | #[recover] =>? { Err("broken") };
    }
}

/// Public, so that it must be documented.
#[derive(Clone, Copy, Debug, parsegen::Parser)]
#[grammar(file = "tests/grammars/list.bnf", tree, complete)]
pub struct List;

#[derive(parsegen::Parser)]
#[grammar(file = "tests/antlr/Operators.g4", tree)]
struct Operators;

#[test]
fn each_form_parses() {
    assert_eq!(module::total("1 + 2", &mut 4), Ok(Total(7)));
    assert_eq!(supplied::number("3.", [(Ok::<_, &str>(Some(3)), 0..1), (Ok(None), 1..2)]), Ok(3));
    assert_eq!(List::list("[1, 2]"), Ok(vec![1, 2]));
    assert!(Operators::REWRITTEN.contains("::="));
}
