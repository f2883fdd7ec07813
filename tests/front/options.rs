//! The options `error` and `generics`.

use std::cell::RefCell;
use std::fmt;
use std::num::ParseIntError;

use parsegen::{Error, ErrorKind};

/// It is neither `Debug`, `Clone` nor `'static`.
pub enum Mistake<'input> {
    Number(ParseIntError),
    Undefined(&'input str),
}

impl fmt::Display for Mistake<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(error) => error.fmt(formatter),
            Self::Undefined(name) => write!(formatter, "{name} is undefined"),
        }
    }
}

impl From<ParseIntError> for Mistake<'_> {
    fn from(error: ParseIntError) -> Self {
        Self::Number(error)
    }
}

#[parsegen::grammar(error = Mistake<'input>)]
mod sums {
    use super::Mistake;

    bnf! {
        skip " ";
        token ID ::= r"[a-z]+";
        token NUM: u8 ::= r"[0-9]+" =>? { Ok(text.parse()?) };

        pub sum: u8 ::= terms=term ++ "+" => { terms.iter().sum() };
        term: u8 ::= NUM
                   | name=ID =>? { if name == "one" { return Ok(1) } Err(Mistake::Undefined(name)) }
                   | "!" =>? { Err(Mistake::Undefined(text)) }
                   | #[recover] =>? { if text == "fatal" { Err(Mistake::Undefined("all")) } else { Ok(0) } };
    }
}

#[test]
fn an_action_gives_its_own_error_back() {
    assert_eq!(sums::sum("one + 2").ok(), Some(3));
    let error = sums::sum("1 + two").unwrap_err();
    assert_eq!(error.to_string(), "two is undefined at line 1, column 5");
    assert!(matches!(error.action(), Some(Mistake::Undefined("two"))));
    assert!(matches!(sums::prefix::sum("300;").unwrap_err().into_action(), Some(Mistake::Number(_))));

    let error = sums::sum("1 +").unwrap_err();
    assert!(error.action().is_none() && error.is_incomplete());
    assert_eq!(Error::from(error).kind(), ErrorKind::Syntax);
}

#[test]
fn recovery_keeps_each_error_of_an_action() {
    let (value, errors) = sums::recover::sum("300 + 2 + ! + 3");
    assert_eq!(value, Some(5));
    let actions = Vec::from_iter(errors.into_iter().map(|error| error.into_action()));
    assert!(matches!(actions[..], [Some(Mistake::Number(_)), Some(Mistake::Undefined("!"))]));

    let (value, errors) = sums::recover::sum("1 + fatal");
    assert_eq!((value, errors.len()), (None, 2));
}

pub struct Arena<'a>(RefCell<std::slice::IterMut<'a, String>>);

impl<'a> Arena<'a> {
    fn copy(&self, text: &str) -> &'a str {
        let slot = self.0.borrow_mut().next().unwrap();
        slot.push_str(text);
        slot
    }
}

#[parsegen::grammar(generics = <'a, N: FromStr<Err: Display>>, state = Arena<'a>, tree)]
mod pairs {
    use std::fmt::Display;
    use std::str::FromStr;

    use super::Arena;

    bnf! {
        token ID: &'a str ::= r"[a-z]+" => { state.copy(text) };
        token NUM: N ::= r"[0-9]+" =>? { text.parse::<N>() };

        pub pairs: Vec<(&'a str, N)> ::= (ID "=" NUM check) ** ",";
        check ::= () => { assert!(size_of::<N>() > 0) } | #[recover];
    }
}

#[test]
fn values_outlive_the_text_and_have_the_types_of_the_caller() {
    let mut slots = vec![String::new(); 4];
    let mut arena = Arena(RefCell::new(slots.iter_mut()));
    let small: Vec<(&str, u8)> = pairs::pairs(&String::from("a=1,b=2"), &mut arena).unwrap();
    let (large, _) = pairs::recover::pairs::<u32>(&String::from("c300"), &mut arena);
    assert_eq!((small, large), (vec![("a", 1), ("b", 2)], Some(vec![("c", 300)])));
    assert!(pairs::tree::pairs("a=1").errors().is_empty());
}
