//! Trees of broken input.

use fastrand::Rng;
use parsegen::{Error, ErrorKind, Node, NodeKind, Tree};

use crate::c_like::{Mutation, c, valid_file};
use crate::invariants::check;

#[parsegen::grammar(tree)]
mod data {
    bnf! {
        skip " ";
        token NUM ::= r"[0-9]+";
        token TEXT ::= r"'[^']*'";
        pub value ::= NUM | TEXT | "[" value ** "," "]" | "{" NUM ":" value "}";
    }
}

/// The tree, and where its errors start.
#[track_caller]
fn recovers(text: &str, sexpr: &str, errors: &[usize]) {
    let tree = data::tree::value(text);
    check(&tree, data::value(text));
    assert_eq!(tree.to_sexpr(), sexpr);
    assert_eq!(tree.errors().iter().map(|error| error.span().start).collect::<Vec<_>>(), errors);
}

#[test]
fn one_token_is_inserted_dropped_or_replaced() {
    recovers("{1 2}", r#"(value { 1 <missing ":"> (value 2) })"#, &[3]);
    recovers("[1 :, 2]", "(value [ (value 1) (<error> :) , (value 2) ])", &[3]);
    recovers("{1, 2}", r#"(value { 1 <missing ":"> (<error> ,) (value 2) })"#, &[2]);
}

#[test]
fn an_error_offers_its_repair_as_a_fix() {
    for (text, span, replacement, title) in [
        ("{1 2}", 2..2, Some(":"), r#"insert ":""#),
        ("[1 :, 2]", 3..4, Some(""), r#"remove ":""#),
        ("{1, 2}", 2..3, Some(":"), r#"replace "," with ":""#),
        ("{: 2}", 1..1, None, "insert NUM"),
    ] {
        let tree = data::tree::value(text);
        let fix = tree.errors()[0].fix().unwrap();
        assert_eq!((fix.span().range(), fix.replacement(), &*fix.to_string()), (span, replacement, title));
        assert!(data::value(text).unwrap_err().fix().is_none());
    }
}

#[test]
fn the_mistake_may_lie_before_the_error() {
    recovers("1 : 2 }", r#"(value <missing "{"> 1 : (value 2) })"#, &[2]);
}

#[test]
fn open_rules_are_completed() {
    recovers("", "(value <missing NUM>)", &[0]);
    recovers(
        "[[{",
        r#"(value [ (value [ (value { <missing NUM> <missing ":"> (value <missing NUM>) <missing "}">) <missing "]">) <missing "]">)"#,
        &[3],
    );
}

#[test]
fn tokens_are_dropped_up_to_one_that_an_enclosing_rule_can_use() {
    let sexpr = r#"(value [ (value { 1 : (value 2) <missing "}">) (<error> : : :) , (value 3) ])"#;
    recovers("[{1: 2 : : :, 3]", sexpr, &[7]);
    recovers("1 ] ] ]", "(value 1 (<error> ] ] ]))", &[2]);
}

#[test]
fn text_that_is_no_token_is_dropped() {
    let text = "[1 $é, 2, 'open";
    let tree = data::tree::value(text);
    check(&tree, data::value(text));
    assert_eq!(tree.errors().iter().map(Error::kind).collect::<Vec<_>>(), [ErrorKind::Lexical; 2]);
    assert!(tree.errors()[1].is_incomplete());
}

#[test]
fn a_missing_token_brings_no_skipped_text_into_its_node() {
    let tree = data::tree::value("[0, 1: 2}, {3: 4 , 5]");
    let values: Vec<&str> =
        tree.root().children().filter(|child| !child.is_token()).map(|value| value.text()).collect();
    assert_eq!(values, ["0", "1: 2}", "{3: 4", "5"]);
}

#[test]
fn each_of_very_many_mistakes_gives_its_error() {
    let text = format!("[{}0]", "1 2, 3, ".repeat(20_000));
    assert_eq!(data::tree::value(&text).errors().len(), 20_000);
}

/// A valid file with one mutation, if that breaks it.
fn broken_file(mutation: Mutation, random: &mut Rng) -> Option<String> {
    let mut tokens = valid_file(random);
    assert_eq!(c::file(&tokens.join(" ")), Ok(()));
    mutation.apply(&mut tokens, random);
    Some(tokens.join(" ")).filter(|text| c::file(text).is_err())
}

/// Dropping the rest of the file would give one error too, so it matters how much a repair changes.
fn is_one_edit(tree: &Tree<'_>) -> bool {
    let is_dropped = |token: Node<'_>| token.parent().is_some_and(|parent| parent.kind() == NodeKind::Error);
    tree.tokens().filter(|&token| is_dropped(token)).count() <= 1
        && tree.tokens().filter(|token| token.is_missing()).count() <= 1
}

#[test]
fn one_mistake_mostly_gives_one_error() {
    let random = &mut Rng::with_seed(3);
    let (mut broken, mut one_error, mut one_edit) = ([0; 3], [0; 3], [0; 3]);
    for kind in (0..3).cycle().take(400) {
        let Some(text) = broken_file(Mutation::ALL[kind], random) else { continue };
        let tree = c::tree::file(&text);
        broken[kind] += 1;
        one_error[kind] += u32::from(tree.errors().len() == 1);
        one_edit[kind] += u32::from(tree.errors().len() == 1 && is_one_edit(&tree));
    }
    println!("{:?}: broken {broken:?}, one error {one_error:?}, one edit {one_edit:?}", Mutation::ALL);
    assert!(100 * one_edit.iter().sum::<u32>() >= 85 * broken.iter().sum::<u32>());
}

#[test]
fn two_mistakes_mostly_give_two_errors() {
    let random = &mut Rng::with_seed(4);
    let mut files = Mutation::ALL.iter().cycle().filter_map(|&mutation| broken_file(mutation, random));
    let mut two_errors = 0;
    for _ in 0..200 {
        let text = files.by_ref().take(2).collect::<Vec<_>>().join(" ");
        two_errors += u32::from(c::tree::file(&text).errors().len() == 2);
    }
    println!("of 200 pairs of broken files, {two_errors} give two errors");
    assert!(two_errors >= 170);
}
