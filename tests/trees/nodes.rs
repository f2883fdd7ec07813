//! The ways through a tree, and its printed forms.

use std::iter::successors;
use std::sync::Arc;
use std::thread;

use parsegen::{ErrorKind, Event, Node, NodeKind, View};

#[parsegen::grammar(tree)]
mod sums {
    bnf! {
        skip r"\s+";
        skip r"/\*[^*]*\*/";
        token NUM ::= r"[0-9]+";
        token TEXT ::= r"'[^']*'";
        pub sum ::= sum "+" atom | atom;
        atom    ::= NUM | TEXT | "(" sum ")";
    }
}

#[parsegen::grammar(tree)]
mod lists {
    bnf! { pub list ::= "x" ("," list)?; }
}

fn texts<'tree>(nodes: impl Iterator<Item = Node<'tree>>) -> Vec<&'tree str> {
    nodes.map(Node::text).collect()
}

#[test]
fn neighbours_agree_with_the_lists_of_children_and_tokens() {
    for text in [" 1 + ( 2 /* a */ + 3 ) + 4 ", "(1 + ) ? 2", ""] {
        let tree = sums::tree::sum(text);
        let tokens = Vec::from_iter(tree.tokens().filter(|token| !token.is_skipped()));
        assert!(successors(tokens.first().copied(), |token| token.next_token()).eq(tokens.iter().copied()));
        assert!(successors(tokens.last().copied(), |token| token.prev_token()).eq(tokens.into_iter().rev()));
        for children in tree.root().preorder().map(|node| Vec::from_iter(node.children())) {
            assert!(
                successors(children.first().copied(), |it| it.next_sibling()).eq(children.iter().copied())
            );
            assert!(
                successors(children.last().copied(), |it| it.prev_sibling()).eq(children.into_iter().rev())
            );
        }
        assert_eq!((tree.root().prev_sibling(), tree.root().next_sibling()), (None, None));
    }
    let tree = sums::tree::sum("(1) /* a */ + 2");
    let comment = tree.node_at(5).unwrap();
    let around = [comment.prev_sibling(), comment.prev_token(), comment.next_token()];
    assert_eq!(texts(around.into_iter().flatten()), ["(1)", ")", "+"]);
    assert_eq!(comment.prev_sibling().unwrap().next_token(), comment.next_sibling());
}

#[test]
fn an_owned_tree_outlives_its_text_and_keeps_its_views_on_other_threads() {
    let text = String::from("1 + ('é'");
    let (tree, dump) = (Arc::new(sums::tree::sum(&text).into_owned()), sums::tree::sum(&text).dump());
    drop(text);
    let shared = Arc::clone(&tree);
    let atom =
        thread::spawn(move || sums::tree::Sum::cast(shared.root()).unwrap().atom().node().text().to_owned());
    assert_eq!(atom.join().unwrap(), "('é'");
    assert_eq!((tree.text(), tree.dump(), tree.errors().len()), ("1 + ('é'", dump, 1));
}

#[test]
fn a_tree_prints_on_one_line_or_indented() {
    let tree = sums::tree::sum(" 1 +'a\tb\r\n'");
    assert_eq!(tree.to_sexpr(), r"(sum (sum (atom 1)) + (atom 'a\tb\r\n'))");
    let dump = r#"<skipped> 0..1 " "
sum 1..11
  sum 1..2
    atom 1..2
      NUM 1..2 "1"
  <skipped> 2..3 " "
  "+" 3..4 "+"
  atom 4..11
    TEXT 4..11 "'a\tb\r\n'"
"#;
    assert_eq!(tree.dump(), dump);
}

#[test]
fn walks_meet_the_nodes_in_their_order() {
    let tree = sums::tree::sum("1 + 2");
    assert_eq!(texts(tree.root().preorder()), ["1 + 2", "1", "1", "1", "+", "2", "2"]);
    assert_eq!(texts(tree.root().postorder()), ["1", "1", "1", "+", "2", "2", "1 + 2"]);
    assert_eq!(texts(tree.root().children()), ["1", "+", "2"]);

    let mut walk = tree.root().walk();
    assert_eq!(walk.next(), Some(Event::Enter(tree.root())));
    walk.skip_children();
    assert_eq!(walk.collect::<Vec<_>>(), [Event::Leave(tree.root())]);
}

#[test]
fn an_offset_leads_to_its_token_and_the_rules_around_it() {
    let tree = sums::tree::sum("1 + (23)");
    let token = tree.node_at(6).unwrap();
    assert_eq!((token.kind(), token.text()), (NodeKind::Token("NUM"), "23"));
    assert_eq!(texts(token.ancestors()), ["23", "23", "(23)", "1 + (23)"]);
    assert_eq!(tree.node_at(8), None);
}

#[test]
fn comments_are_found_on_both_sides_of_a_node() {
    let tree = sums::tree::sum("/*a*/ /*b*/1/*c*/ + /*d*/ 2 /*e*/");
    let [first, plus, last] = tree.root().children().collect::<Vec<_>>()[..] else { panic!("{tree:?}") };
    let around =
        |node| (texts(Node::comments_before(node)).concat(), texts(Node::comments_after(node)).concat());
    assert_eq!(around(first), ("/*a*//*b*/".into(), "/*c*/".into()));
    assert_eq!(around(plus), ("/*c*/".into(), "/*d*/".into()));
    assert_eq!(around(last), ("/*d*/".into(), "/*e*/".into()));
    assert_eq!(tree.root().text(), "1/*c*/ + /*d*/ 2");
}

#[test]
fn a_million_terms_build_print_and_drop() {
    let text = vec!["1"; 1_000_000].join("+");
    let tree = sums::tree::sum(&text);
    assert_eq!(tree.errors(), []);
    assert_eq!(tree.to_sexpr().len(), "(sum  + (atom 1))".len() * 1_000_000 - " + ".len());
    assert_eq!(tree.node_at(0).unwrap().ancestors().count(), 1_000_001);
}

#[test]
fn a_deep_dump_takes_linear_room() {
    let text = vec!["x"; 20_000].join(",");
    let tree = lists::tree::list(&text);
    assert_eq!(tree.errors(), []);
    assert!(tree.dump().len() < 150 * 20_000);
}

#[test]
fn past_the_nesting_limit_the_root_is_an_error_node() {
    for (prefix, errors) in [("", 1), ("+", 2)] {
        let text = format!("{prefix}{}1{} ", "(".repeat(50_000), ")".repeat(50_000));
        let tree = sums::tree::sum(&text);
        assert_eq!((tree.root().kind(), tree.root().text()), (NodeKind::Error, text.trim_end()));
        assert_eq!(tree.errors().len(), errors);
        assert_eq!(tree.errors()[errors - 1].kind(), ErrorKind::Limit);
    }
}

#[test]
fn a_chain_of_only_children_keeps_its_links() {
    #[parsegen::grammar(tree)]
    mod levels {
        bnf! {
            skip " ";
            pub list ::= a+;
            a ::= b;
            b ::= c;
            c ::= d;
            d ::= "x" | "(" list ")";
        }
    }

    let tree = levels::tree::list(" ( x ) x ");
    assert_eq!(tree.to_sexpr(), "(list (a (b (c (d ( (list (a (b (c (d x))))) ))))) (a (b (c (d x)))))");
    let spans = Vec::from_iter(tree.node_at(3).unwrap().ancestors().map(|node| node.span().range()));
    assert_eq!(spans, [3..4, 3..4, 3..4, 3..4, 3..4, 1..6, 1..6, 1..6, 1..6, 1..8]);
}

#[test]
fn a_last_byte_that_is_skipped_only_there_has_its_own_kind() {
    #[parsegen::grammar(tree)]
    mod marks {
        bnf! {
            skip "#" EOF;
            pub list ::= ("x" | "#")*;
        }
    }

    let [valid, broken] = ["#x#", "?#x#"].map(marks::tree::list);
    assert_eq!(valid.to_sexpr(), "(list # x)");
    assert_eq!(valid.node_at(2).unwrap().kind(), broken.node_at(3).unwrap().kind());
}
