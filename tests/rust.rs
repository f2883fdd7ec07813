//! Rust in a grammar means what it means elsewhere.

use std::fmt::Write;

#[parsegen::grammar(max_depth = 100u32)]
mod types {
    #[derive(Debug, PartialEq)]
    pub struct Sep<const C: char>;
    pub type Name<'a> = &'a str;

    pub mod item {
        pub type List<T> = Vec<T>;
    }

    extern "C" fn double(number: u8) -> u8 {
        2 * number
    }

    bnf! {
        token N: u8 ::= r"[0-9]" =>? { text.parse() };
        token W: Name<'input> ::= r"[a-z]+";

        pub function: extern "C" fn(u8) -> u8 ::= "*" => { double };
        pub comma: Sep<','> ::= "," => { Sep };
        pub name: Name<'input> ::= W;
        it!(Item): Box<dyn Iterator<Item = Item>> ::= all=Item* => { Box::new(all.into_iter()) };
        l!(item): item::List<item> ::= item*;
        pub digits: (u8, Vec<u8>) ::= first=it!(N) "," rest=l!(N) => { (first.sum(), rest) };
    }
}

#[test]
fn types_of_any_form() {
    assert_eq!(types::function("*").unwrap()(4), 8);
    assert_eq!(types::comma(","), Ok(types::Sep));
    assert_eq!(types::name("abc"), Ok("abc"));
    assert_eq!(types::digits("12,34"), Ok((3, vec![3, 4])));
}

macro_rules! substituted {
    ($visibility:vis, $shown:ty, $option:meta) => {
        #[parsegen::grammar($option, state = dyn std::fmt::Write + Send)]
        mod substituted {
            bnf! {
                $visibility shown: &'static $shown ::= "x" =>? { write!(state, "{text}!").map(|()| &7 as _) };
            }
        }
    };
}

substituted!(pub(crate), dyn std::fmt::Display + Sync, max_depth = 0x10);

#[test]
fn what_macro_rules_substitutes_stays_whole() {
    let mut log = String::new();
    let shown = substituted::shown("x", &mut log).unwrap();
    write!(log, "{shown}").unwrap();
    assert_eq!(log, "x!7");
}

mod outer {
    #[parsegen::grammar(tree)]
    pub mod restricted {
        bnf! {
            pub(crate) a ::= "a"
            pub(super) b ::= "b"
            pub(in crate::outer) c ::= "c"
            pub(self) d ::= "d"
        }

        pub fn has_d() -> bool {
            d("d").is_ok() && prefix::d("dd").is_ok()
        }
    }

    pub fn has_b_and_c() -> bool {
        restricted::prefix::b("bb").is_ok() && restricted::tree::c("c").errors().is_empty()
    }
}

#[test]
fn a_rule_takes_any_visibility() {
    assert_eq!(outer::restricted::prefix::a("ab"), Ok(((), "b")));
    assert!(outer::has_b_and_c() && outer::restricted::has_d());
}

#[parsegen::grammar]
mod exits {
    use parsegen::ActionError;

    macro_rules! ensure {
        ($holds:expr, $error:expr) => {
            if !$holds {
                return Err($error);
            }
        };
    }

    bnf! {
        token W ::= r"\w+";

        pub closure: u8 ::= W =>? {
            let digit = || Some(text.chars().next()?.to_digit(10)? as u8);
            let Some(digit) = digit() else { return Err("bad") };
            Ok(digit)
        };
        pub mixed: u8 ::= W =>? {
            match text {
                "bad" => return Err("bad"),
                "owned" => return Err(format!("{text}!")),
                "converted" => return Err("converted".into()),
                "located" => return Err(ActionError::at(1..2, "located")),
                "zero" => return Ok(0),
                "one" => return "1".parse(),
                _ => assert!(if text == "inside" { return Err('i') } else { true }),
            }
            let number: u16 = text.parse()?;
            u8::try_from(number)
        };
        pub hidden: u8 ::= W =>? {
            ensure!(text != "macro", "macro");
            if text == "plain" {
                return Err("plain");
            }
            text.parse()
        };
    }
}

#[test]
fn each_exit_of_an_action_has_its_own_type_of_error() {
    assert_eq!(exits::closure("7x"), Ok(7));
    assert_eq!(["zero", "one", "2"].map(exits::mixed), [Ok(0), Ok(1), Ok(2)]);
    assert_eq!(exits::hidden("3"), Ok(3));
    for (result, message) in [
        (exits::closure("x"), "bad"),
        (exits::mixed("bad"), "bad"),
        (exits::mixed("owned"), "owned!"),
        (exits::mixed("converted"), "converted"),
        (exits::mixed("located"), "located at line 1, column 2"),
        (exits::mixed("inside"), "i at"),
        (exits::mixed("x"), "invalid digit"),
        (exits::mixed("256"), "out of range"),
        (exits::hidden("macro"), "macro"),
        (exits::hidden("plain"), "plain"),
        (exits::hidden("x"), "invalid digit"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[parsegen::grammar(state = usize, tree)]
mod variables {
    struct Config {
        state: bool,
    }

    const CONFIG: Config = Config { state: false };

    bnf! {
        pub field ::= "x" (if { CONFIG.state } "y")?;
    }
}

#[parsegen::grammar(state = usize)]
mod widths {
    bnf! { pub padded: String ::= "x" => { format!("{:>state$}", 1) }; }
}

#[test]
fn a_field_is_no_use_of_a_variable_and_a_format_string_is() {
    assert_eq!(variables::prefix::field("xy", &mut 0), Ok(((), "y")));
    assert_eq!(widths::padded("x", &mut 3).unwrap(), "  1");
}
