//! Generated code compiles in whatever surroundings, under strict lints, and with no `std`.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, rust_2018_idioms, clippy::pedantic)]

extern crate alloc;

use alloc::vec;

#[parsegen::grammar(tree, complete, state = ::core::primitive::u8)]
#[no_implicit_prelude]
mod shadowed {
    #[expect(dead_code)]
    mod decoys {
        pub struct Result;
        pub struct Option;
        pub struct Vec;
        pub struct Some;
        pub struct None;
        pub struct Ok;
        pub struct Err;
        pub struct Default;
        pub struct Span;
        pub struct Error;
        pub mod core {}
        pub mod parsegen {}
    }
    #[allow(unused_imports, clippy::wildcard_imports)]
    use self::decoys::*;

    bnf! {
        skip " ";
        token NUM: u8 ::= r"[0-9]+" =>? { text.parse() };
        list!(x): ::alloc::vec::Vec<x> ::= x ** ",";
        pub rows: usize ::= rows=list!(row) last=("!" NUM)? => { *state = last.unwrap_or(0); rows.len() };
        row: u8 ::= l=row "+" r=NUM => { l + r } | NUM | if { next == "(" } "(" row ")" | #[recover] => { 0 };
    }
}

#[test]
fn the_prelude_may_be_shadowed() {
    let mut last = 0;
    assert_eq!(shadowed::rows("1 + 2, (3) ! 7", &mut last), Ok(2));
    assert_eq!(last, 7);
    assert_eq!(shadowed::recover::rows("1, 2 +", &mut last).0, Some(2));
    assert!(shadowed::tree::rows("1, 2").errors().is_empty());
}

/// A public grammar has to document all that it exports.
#[parsegen::grammar(tree)]
pub mod exported {
    bnf! {
        token ID ::= r"[a-z]+";
        /// Names, or groups of them.
        pub names: usize ::= "(" names ")" # Group | all=ID ++ "," => { all.len() } # List;
        pub far ::= left "x" | right "y";
        left ::= "[" left "]" | ID;
        right ::= "[" right "]" | ID;
    }
}

#[test]
fn public_items_pass_the_lints() {
    assert_eq!(exported::names("(a,b)"), Ok(2));
    assert_eq!(exported::far("[[a]]y"), Ok(()));
}

macro_rules! folding {
    ($name:ident, $value:ty, $operator:literal, |$l:ident, $r:ident| $action:block) => {
        #[parsegen::grammar(state = usize)]
        mod $name {
            bnf! {
                token NUM: $value ::= r"[0-9]+" =>? { *state += span.range().len(); text.parse() };
                pub fold: $value ::= $l=fold $operator $r=NUM => $action | NUM;
            }
        }
    };
}
folding!(product, u32, "*", |a, b| { a * b });

macro_rules! whole_items {
    ($($item:item)*) => {
        #[parsegen::grammar]
        mod passed_on { $($item)* }
    };
}
whole_items! {
    const EXTRA: usize = 1;
    bnf! { pub length: usize ::= "a"+ => { text.len() + EXTRA }; }
}

#[test]
fn grammars_work_under_macro_rules() {
    let mut digits = 0;
    assert_eq!(product::fold("2*30", &mut digits), Ok(60));
    assert_eq!(digits, 3);
    assert_eq!(passed_on::length("aa"), Ok(3));
}

mod renamed {
    pub use parsegen as library;
}

#[parsegen::grammar(crate = crate::renamed::library, tree)]
mod with_another_path {
    //! Inner attributes stay.
    #![allow(clippy::len_zero)]

    bnf! { pub all: alloc::vec::Vec<&'input str> ::= many!("a"); }
    bnf! { many!(x): alloc::vec::Vec<x> ::= all=x*; }
}

#[test]
fn the_library_may_have_another_path() {
    assert_eq!(with_another_path::all("aa"), Ok(vec!["a", "a"]));
}

/// With no values, the parser finds the end of a prefix by itself.
#[parsegen::grammar(bytes, tree, complete, error = &'a str, generics = <'a, T: Copy>, state = &'a [T])]
mod all_options {
    bnf! {
        skip " ";
        pub list ::= item ** ",";
        item ::= "x" | "[" list "]" | #[recover];
    }
}

#[test]
fn the_parsers_of_one_pass_go_with_every_option() {
    let state = &mut &[0][..];
    assert_eq!(all_options::prefix::list(b"x, [x] x", state), Ok(((), &b" x"[..])));
    assert_eq!(all_options::prefix::list(b"x, [x", state), Ok(((), &b", [x"[..])));
    assert_eq!(all_options::recover::list(b"x, [x]", state), (Some(()), vec![]));
    assert_eq!(all_options::tree::list(b" [ ] ").to_sexpr(), "(list (item [ list ]))");
}
