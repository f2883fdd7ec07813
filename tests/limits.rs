//! Deep input is an error and never an overflow, and long input is not deep.

use std::thread;

use parsegen::{Error, ErrorKind};

#[parsegen::grammar]
mod nested {
    bnf! {
        pub small: usize ::= "(" inner=small ")" => { inner + 1 } | "x" => { 0 };
        pub large: [u8; 4096] ::= "(" large ")" | "x" => { [0; 4096] };

        pub level0: u8 ::= level1 "a"?; level1: u8 ::= level2 "b"?; level2: u8 ::= level3 "c"?;
        level3: u8 ::= level4 "d"?; level4: u8 ::= level5 "e"?; level5: u8 ::= level6 "f"?;
        level6: u8 ::= "(" level0 ")" | "x" => { 0 };
    }
}

#[parsegen::grammar(max_depth = 3)]
mod shallow {
    bnf! {
        pub brackets ::= "(" brackets ")" | "x";
    }
}

#[parsegen::grammar(tree)]
mod lists {
    bnf! {
        pub left: usize ::= count=left "," "x" => { count + 1 } | "x" => { 1 };
        pub right: usize ::= "x" "," count=right => { count + 1 } | "x" => { 1 };
        pub optional: usize ::= "x" rest=("," optional)? => { rest.unwrap_or(0) + 1 };
        pub mutual: usize ::= "x" count=more => { count + 1 };
        more: usize ::= "," mutual | => { 0 };
        pub power: usize ::= "x" => { 1 } > #[right] l=power "," r=power => { l + r };
    }
}

/// Three rules that end in each other, each in several places.
#[parsegen::grammar]
mod prefixes {
    bnf! {
        pub a: String ::= "(" op=sign ")" x=a => { format!("{op}a{x}") }
                        | op=sign x=b         => { format!("{op}b{x}") }
                        | "!" x=c             => { format!("!{x}") }
                        | "." => { String::new() };
        b: String     ::= "x" x=a => { format!("x{x}") } | "y" x=b => { format!("y{x}") } | c;
        c: String     ::= "z" x=a => { format!("z{x}") } | "w" op=sign x=b => { format!("w{op}{x}") };
        sign: char    ::= "+" => { 'p' } | "-" => { 'm' };
    }
}

/// With the stack that Rust gives a new thread.
fn on_small_stack(test: fn()) {
    thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn brackets(depth: usize) -> String {
    "(".repeat(depth) + "x" + &")".repeat(depth)
}

fn is_too_deep<T>(result: Result<T, Error>) -> bool {
    result.is_err_and(|error| error.kind() == ErrorKind::Limit)
}

#[test]
fn deep_nesting_is_an_error_whatever_the_size_of_the_frames() {
    on_small_stack(|| {
        assert_eq!(nested::small(&brackets(1000)), Ok(1000));
        assert!(nested::large(&brackets(10)).is_ok() && nested::level0(&brackets(100)).is_ok());
        let deep = brackets(100_000);
        assert!(is_too_deep(nested::small(&deep)));
        assert!(is_too_deep(nested::large(&deep)));
        assert!(is_too_deep(nested::level0(&deep)));
    });
}

#[test]
fn max_depth_counts_the_calls_that_are_open() {
    assert_eq!(shallow::brackets(&brackets(2)), Ok(()));
    assert!(is_too_deep(shallow::brackets(&brackets(4))));
}

#[test]
fn a_million_items_parse_however_the_list_is_written() {
    on_small_stack(|| {
        let text = "x,".repeat(999_999) + "x";
        for parse in [lists::left, lists::right, lists::optional, lists::mutual] {
            assert_eq!(parse(&text), Ok(1_000_000));
        }
        assert!(is_too_deep(lists::power(&text)), "a `#[right]` operator nests");
        assert_eq!(lists::tree::mutual(&text).errors(), []);
    });
}

#[test]
fn tail_calls_that_run_as_a_loop_keep_their_own_values() {
    let round = ("(+)-yw+x!w-z", "pambywpx!wmz");
    assert_eq!(prefixes::a(&(round.0.repeat(300) + ".")), Ok(round.1.repeat(300)));
}
