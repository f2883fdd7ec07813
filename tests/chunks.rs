//! What a reader of chunks needs of a `prefix` function.

use parsegen::{Error, Finish};

#[parsegen::grammar]
mod commands {
    use super::Finish;

    fn counted(head: &str, rest: &str) -> Finish {
        match head[1..head.len() - 1].parse::<usize>() {
            Ok(length) if rest.as_bytes().get(length).is_none_or(|&last| last == b'.') => {
                Finish::Take(length + 1)
            }
            _ => Finish::Invalid,
        }
    }

    fn unchecked(_: &str, _: &str) -> Option<usize> {
        Some(3)
    }

    fn closed(_: &str, rest: &str) -> Option<usize> {
        Some(rest.find(']')? + 1)
    }

    bnf! {
        skip " " | COMMENT;
        fragment COMMENT ::= "/*" (COMMENT | r"(?s).")*? "*/";
        token NAME ::= r"[a-z]+";
        token INT ::= r"[0-9]+";
        token FLOAT ::= r"[0-9]+\.[0-9]+";
        #[finish(counted)] token COUNTED ::= r"\$[0-9]+:";
        #[finish(unchecked)] token THREE ::= "#";
        #[finish(closed)] token CLOSED ::= "[";

        pub command ::= "select" FLOAT "->" NAME ";"
                      | "set" INT (#[split] ">>" | "-" | ">" | "/" ".") ";"
                      | "shift" #[split] ">>" (if { next == "left" } NAME) ";"
                      | "data" COUNTED THREE CLOSED ";";
        pub year: u16 ::= n=INT =>? { if n.len() == 4 { Ok(n.parse()?) } else { Err("not a year") } };
    }
}

fn error(text: &str) -> Error {
    commands::prefix::command(text).unwrap_err()
}

#[test]
fn every_beginning_of_a_sentence_is_incomplete() {
    for text in [
        "select 1.5 -> /* a /* b */ */ selects;",
        "select 1.5 -> sets;",
        "shift >> left;",
        "data $2:a..#a;b[;];",
    ] {
        assert_eq!(commands::prefix::command(text), Ok(((), "")));
        (0..text.len()).for_each(|cut| assert!(error(&text[..cut]).is_incomplete(), "{:?}", &text[..cut]));
    }
}

#[test]
fn what_nothing_can_mend_is_not() {
    for text in [
        "sex",
        "selects",
        "sel ",
        "1",
        "set 1.5",
        "set 1.",
        "set 1 ->",
        "select 1 ",
        "select 1.5 >",
        "select $9:a",
        "select [a",
        "shift > ",
        "shift >> lef ",
        "data $1:ab",
        "data $99999999999999999999999:",
        "data #",
    ] {
        assert!(!error(text).is_incomplete(), "{text:?}");
    }
}

#[test]
fn an_action_may_fail_on_a_token_that_is_cut_short() {
    assert!(commands::prefix::year("20").unwrap_err().is_incomplete());
    assert!(!commands::prefix::year("20 ").unwrap_err().is_incomplete());
}

#[parsegen::grammar(state = Vec<usize>)]
mod lists {
    bnf! {
        skip " ";
        token COUNT: () ::= r"[0-9]:" => { state.push(usize::from(text.as_bytes()[0] - b'0')) };

        pub item: usize ::= "x" => { 1 }
                          | COUNT all=(if { state[state.len() - 1] > 0 } n=item => { *state.last_mut().unwrap() -= 1; n })*
                            =>? { if state.pop() == Some(0) { Ok(all.iter().sum()) } else { Err("too few") } };
        pub framed: usize ::= "<" item ">";
    }
}

#[test]
fn one_guard_can_end_an_inner_list_and_go_on_with_the_outer() {
    assert_eq!(lists::prefix::item("2: 1: x x x 1:", &mut vec![]), Ok((2, " x 1:")));
    assert_eq!(lists::prefix::item("2: 1: 0: 1: x ?", &mut vec![]), Ok((1, " ?")));
    assert_eq!(lists::prefix::framed("< 2: 1: x x > x", &mut vec![]), Ok((2, " x")));
    assert!(lists::prefix::framed("< 2: 1: x 1", &mut vec![]).unwrap_err().is_incomplete());
}

#[parsegen::grammar]
mod blocks {
    bnf! {
        skip r"[ \t]+" | r"//[^\r\n]*";
        #[newline] token NEWLINE;
        #[indent] token INDENT;
        #[dedent] token DEDENT;
        token NAME ::= r"[a-z]+" !"(";
        token KEY ::= r"[0-9a-f]{300}";

        pub pair ::= "pair" NEWLINE INDENT NAME NEWLINE "key" KEY NEWLINE DEDENT "end" ";";
    }
}

#[test]
fn lines_conditions_and_counts_can_be_cut_anywhere() {
    let text = format!("pair // a\r\n// b\n    x\n  // c\n\n    key {}\n      // d\nend;", "0a".repeat(150));
    let is_incomplete = |text: &str| blocks::prefix::pair(text).unwrap_err().is_incomplete();
    assert_eq!(blocks::prefix::pair(&text), Ok(((), "")));
    (0..text.len()).for_each(|cut| assert!(is_incomplete(&text[..cut]), "{:?}", &text[..cut]));
    for text in [
        "pair\nx",
        "pair\n  x\ny",
        "pair\n  x\n y",
        "pair\n  x(",
        "pair\n  x\n  key\n ",
        "pair\n  x\n  key 0g",
    ] {
        assert!(!is_incomplete(text), "{text:?}");
    }
}
