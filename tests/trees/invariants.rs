//! What holds of every tree, whatever the input.

use fastrand::Rng;
use parsegen::{Error, ErrorKind, Event, NodeKind, Tree};

use crate::c_like::{Mutation, VOCABULARY, c, valid_file};

/// Hidden and indirect left recursion, empty rules at every edge, `EOF` and a decision with no fixed lookahead.
#[parsegen::grammar(tree)]
mod odd {
    bnf! {
        skip " ";
        pub top ::= blank (list | pair) blank EOF;
        list    ::= blank list "," | item;
        item    ::= suffix "." | "x" | "(" list? ")";
        suffix  ::= item blank "!";
        pair    ::= "[" list "]" blank | "[" list ")" "x";
        blank   ::= ();
    }
}

/// Marks that shrink the language, so that the shortest way on may be closed.
#[parsegen::grammar(tree)]
mod narrow {
    bnf! {
        skip " ";
        token WORD ::= r"[a-z]+";
        pub all ::= entry*;
        entry   ::= if { next == "let" } WORD WORD "=" test ";" | "{" run ("1" | "2" "2") "}" | WORD ";";
        run     ::= #[greedy] "1" run | ();
        test    ::= "1" > #[nonassoc] test "<" test;
    }
}

/// `plain` is what the plain entry function makes of the same text.
#[track_caller]
pub fn check(tree: &Tree<'_>, plain: Result<(), Error>) {
    let text = tree.text();
    assert_eq!(tree.tokens().map(|token| token.text()).collect::<String>(), text);
    assert_eq!(tree.errors().first(), plain.as_ref().err(), "{text:?}");
    assert!(tree.errors().is_sorted_by_key(|error| error.span().start), "{text:?}");
    assert!(tree.errors().iter().all(|error| error.kind() != ErrorKind::Limit), "{text:?}\n{tree:?}");
    assert_eq!(tree.root().has_errors(), plain.is_err(), "{text:?}");
    assert!(matches!(tree.root().kind(), NodeKind::Rule(_)), "{text:?}");

    let mut open = Vec::new();
    for event in tree.root().walk() {
        let Event::Enter(node) = event else {
            assert_eq!(Some(event), open.pop().map(Event::Leave));
            continue;
        };
        assert_eq!(node.parent(), open.last().copied(), "{text:?}");
        open.push(node);
        let children: Vec<_> = node.children_with_skipped().collect();
        let mut end = node.span().start;
        for child in &children {
            assert_eq!(child.span().start, end, "{text:?}");
            end = child.span().end;
        }
        assert!(node.is_token() || end == node.span().end, "{text:?}");
        let is_trimmed = [children.first(), children.last()].iter().flatten().all(|edge| !edge.is_skipped());
        assert!(is_trimmed, "{text:?}\n{tree:?}");
    }
    for offset in 0..text.len() {
        assert!(
            tree.node_at(offset).is_some_and(|node| node.is_token() && node.span().range().contains(&offset))
        );
    }
}

/// Up to `most` of the space-separated `words`, and of text that is no token.
fn soup(random: &mut Rng, words: &str, most: usize) -> String {
    let words: Vec<&str> = words.split(' ').collect();
    let mut text = String::from(if random.u8(..20) == 0 { "\u{feff}" } else { "" });
    for _ in 0..random.usize(..=most) {
        text += if random.u8(..20) == 0 {
            ["$", "é", "\"", "\0"][random.usize(..4)]
        } else {
            words[random.usize(..words.len())]
        };
        text += if random.bool() { " " } else { "" };
    }
    text
}

#[test]
fn any_tokens_give_a_sound_tree() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let text = soup(random, &format!("{VOCABULARY} \r\n //note\n"), 25);
        check(&c::tree::file(&text), c::file(&text));
    }
    for _ in 0..1000 {
        let text = soup(random, ", . x x ( ) ! [ ]", 8);
        check(&odd::tree::top(&text), odd::top(&text));
        let text = soup(random, "let a = ; { } 1 1 2 <", 8);
        check(&narrow::tree::all(&text), narrow::all(&text));
    }
}

#[test]
fn files_with_any_number_of_mistakes_give_a_sound_tree() {
    let random = &mut Rng::with_seed(2);
    for round in 0..60 {
        let mut tokens = valid_file(random);
        (0..round % 10).for_each(|count| Mutation::ALL[count % 3].apply(&mut tokens, random));
        let text = tokens.join(if round % 2 == 0 { " " } else { " // note\r\n" });
        check(&c::tree::file(&text), c::file(&text));
    }
}

#[test]
fn late_and_empty_nodes_stand_where_the_grammar_has_them() {
    let tree = odd::tree::top(" x ! . , , ");
    let list = "(list blank (list blank (list (item (suffix (item x) blank !) .)) ,) ,)";
    assert_eq!(tree.to_sexpr(), format!("(top blank {list} blank <EOF>)"));
    assert_eq!(tree.root().text(), "x ! . , ,");
}
