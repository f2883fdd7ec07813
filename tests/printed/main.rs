//! Grammars as specifications and textbooks print them, and grammars without a lexer.

use std::fmt;

use parsegen::{ErrorKind, View};

#[parsegen::grammar(file = "tests/printed/message.abnf", start = "START-LINE", tree)]
mod message {}

#[parsegen::grammar(file = "tests/printed/message.abnf", start = "start_line", bytes)]
mod raw_message {}

#[parsegen::grammar(file = "tests/printed/message.abnf", start = "type", error = super::Failure)]
mod nested {}

#[parsegen::grammar(file = "tests/printed/expressions.cfg", tree)]
mod expressions {}

#[parsegen::grammar(tree, error = super::Failure)]
mod spelled {
    bnf! {
        pub path: Vec<u8> ::= ("/" octet)+;
        octet: u8 ::= "25" "0"..."5" => { 0 } | "2" "5" "6"..."9" => { 1 } | "20" "25" => { 2 } | "2" => { 3 };
    }
}

#[derive(Debug, PartialEq)]
struct Failure;

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("failure")
    }
}

#[test]
fn views_give_the_parts() {
    let tree = message::tree::start_line("GET /é http/1.10\r\n");
    assert_eq!(tree.errors(), []);
    let line = message::tree::StartLine::cast(tree.root()).unwrap();
    assert_eq!(line.node().kind(), parsegen::NodeKind::Rule("Start-Line"));
    assert_eq!([line.method().text(), line.target().text()], ["GET", "/é"]);
    assert_eq!(line.version().minor().map(View::text), Some("10"));
}

#[test]
fn an_error_is_at_a_character_and_names_rules() {
    let error = message::start_line("GET /é HTTP/é\r\n").unwrap_err();
    assert_eq!((error.kind(), error.span().start, error.span().end), (ErrorKind::Syntax, 13, 15));
    assert!(error.message().starts_with("expected major"), "{error}");
}

#[test]
fn a_broken_text_has_a_tree() {
    let tree = message::tree::start_line("GET / HTTP/.1\r\n");
    assert_eq!(tree.errors().len(), 1);
    assert_eq!(message::tree::StartLine::cast(tree.root()).unwrap().method().text(), "GET");
}

#[test]
fn a_prefix_leaves_the_rest_or_asks_for_more() {
    assert_eq!(message::prefix::start_line("PUT / HTTP/2\r\nHost"), Ok(((), "Host")));
    assert!(message::prefix::start_line("PUT / HT").unwrap_err().is_incomplete());
    assert!(!message::prefix::start_line("PUT / HX").unwrap_err().is_incomplete());
}

#[test]
fn values_may_be_bytes() {
    assert_eq!(raw_message::start_line(b"GET /\xff HTTP/1\r\n"), Ok(()));
    assert_eq!(raw_message::start_line(b"GET /\x00 HTTP/1\r\n").unwrap_err().span().start, 5);
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    let text = |depth| "(".repeat(depth) + &")".repeat(depth);
    assert_eq!(nested::r#type(&text(500)), Ok(()));
    assert_eq!(nested::r#type("(()").unwrap_err().span().start, 3);
    assert!(nested::r#type(&text(1_000_000)).is_err());
}

#[test]
fn productions_keep_their_primes_in_the_tree() {
    let tree = expressions::tree::E("id+id");
    assert_eq!(tree.to_sexpr(), "(E (T id) (E' + (T id) E'))");
    let sum = expressions::tree::E::cast(tree.root()).unwrap();
    assert_eq!(sum.e_prime().t().map(View::text), Some("id"));
}

#[test]
fn literals_split_as_the_rules_need() {
    assert_eq!(spelled::path("/255/256/2025/2"), Ok(vec![0, 1, 2, 3]));
    assert_eq!(spelled::path("/2/24").unwrap_err().span().start, 4);
}

#[test]
fn recovery_splits_literals_as_the_rules_need() {
    let tree = spelled::tree::path("/256/2x/257/2025");
    assert_eq!(Vec::from_iter(tree.errors().iter().map(|error| error.span().start)), [6]);
    assert_eq!(tree.errors()[0].fix().unwrap().span().range(), 6..7);
}

#[parsegen::grammar(tree)]
mod overlapping {
    bnf! {
        pub pair ::= "k" ("x" | "k x y");
    }
}

#[test]
fn a_tree_has_the_first_error_of_the_plain_function_where_the_text_begins_a_literal_that_cannot_come() {
    for (text, is_incomplete) in [("k x", false), ("kk x", true)] {
        let (plain, tree) = (overlapping::pair(text).unwrap_err(), overlapping::tree::pair(text));
        assert_eq!((&tree.errors()[0], plain.is_incomplete()), (&plain, is_incomplete), "{text}");
    }
}
