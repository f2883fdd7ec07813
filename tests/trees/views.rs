//! Typed views and the visitor.

use parsegen::{Event, Node, View, Visit};

use lang::tree::{AnyRule, Call, Expr, ExprNumber, Program, Statement, TokenKind, Visitor};

#[parsegen::grammar(tree)]
mod lang {
    bnf! {
        skip r"\s+";
        #[also("async")]
        token ID ::= r"[a-z]+";
        token NUM ::= r"[0-9]+";

        /// A whole file.
        pub program ::= statement*;
        statement ::= "let" name=ID (":" kind=ID)? "=" value=expr ";" # Let
                    | "async" "{" path=ID* last=ID "}"                # Path
                    | "pair" both=(ID "," expr) ";"                   # Pair
                    | call ";";
        call ::= ID "(" #[trailing] arguments=expr ** "," ")";
        expr ::= NUM                               # Number
               > left=expr op=("+" | "-") right=expr # Binary;
    }
}

#[parsegen::grammar(tree)]
mod other {
    bnf! { pub program ::= "x"; }
}

fn texts<'tree>(views: Vec<impl View<'tree>>) -> Vec<&'tree str> {
    views.into_iter().map(View::text).collect()
}

fn statements<'tree>(tree: &'tree parsegen::Tree<'_>) -> Vec<Statement<'tree>> {
    Program::cast(tree.root()).unwrap().statement()
}

#[test]
fn accessors_give_one_child_an_option_or_a_list() {
    let tree = lang::tree::program("let a = 1 - 2; let async: b = 3; f(4, 5,);");
    let [Statement::Let(first), Statement::Let(second), Statement::Other(third)] = statements(&tree)[..]
    else {
        panic!("{tree:?}")
    };
    assert_eq!((first.name().text(), first.kind()), ("a", None));
    assert_eq!((second.name().text(), second.kind().map(Node::text)), ("async", Some("b")));
    assert_eq!(texts(second.id()), ["async", "b"]);
    let Expr::Binary(binary) = first.value() else { panic!("{tree:?}") };
    assert_eq!([binary.left().text(), binary.op().text(), binary.right().text()], ["1", "-", "2"]);
    assert_eq!(texts(third.call().arguments()), ["4", "5"]);
}

#[test]
fn labels_follow_the_grammar_where_position_alone_does_not_tell() {
    let tree = lang::tree::program("async { a b c } pair d, 1;");
    let [Statement::Path(path), Statement::Pair(pair)] = statements(&tree)[..] else { panic!("{tree:?}") };
    assert_eq!((texts(path.path()), path.last().text()), (vec!["a", "b"], "c"));
    assert_eq!(texts(pair.both()), ["d", "1"]);
}

#[test]
fn accessors_work_in_a_broken_tree() {
    let tree = lang::tree::program("let = 1 + $ 2;");
    let [Statement::Let(statement)] = statements(&tree)[..] else { panic!("{tree:?}") };
    assert!(statement.name().is_missing());
    assert!(statement.value().node().has_errors());
}

#[test]
fn a_view_fits_only_its_own_rule_and_grammar() {
    let (own, foreign) = (lang::tree::program("f();"), other::tree::program("x"));
    assert!(Call::cast(own.root()).is_none());
    assert!(Program::cast(foreign.root()).is_none());
    assert_eq!(TokenKind::of(foreign.node_at(0).unwrap()), None);
    assert_eq!(TokenKind::of(own.node_at(1).unwrap()), Some(TokenKind::LeftParen));
}

#[test]
fn a_listener_hears_of_entering_and_leaving() {
    let tree = lang::tree::program("f(1); g();");
    let mut heard = String::new();
    for event in tree.root().walk() {
        match event {
            Event::Enter(node) => match AnyRule::cast(node) {
                Some(AnyRule::Call(call)) => heard += &format!("<{}", call.id().text()),
                Some(AnyRule::Expr(_)) => heard += " expr",
                _ => {}
            },
            Event::Leave(node) => heard.extend(Call::cast(node).map(|_| '>')),
        }
    }
    assert_eq!(heard, "<f expr><g>");
}

/// Adds up the numbers, and doubles those in a call.
struct Total;

impl<'tree> Visitor<'tree> for Total {
    type Value = u32;

    fn combine(&mut self, _: Node<'tree>, earlier: u32, later: u32) -> u32 {
        earlier + later
    }

    fn visit_call(&mut self, call: Call<'tree>) -> Visit<u32> {
        Visit::Value(2 * self.visit_children(call))
    }

    fn visit_expr_number(&mut self, number: ExprNumber<'tree>) -> Visit<u32> {
        Visit::Value(number.text().parse().unwrap())
    }
}

#[test]
fn a_visitor_combines_the_values_of_the_children() {
    assert_eq!(Total.visit(lang::tree::program("let a = 1 + 2; f(10, 20); g();").root()), 63);
    assert_eq!(Total.visit(lang::tree::program("").root()), 0);
    assert_eq!(Total.visit(other::tree::program("x").root()), 0);
}

#[test]
fn the_default_methods_do_not_recurse() {
    let text = format!("let a = {};", vec!["1"; 50_000].join("+"));
    assert_eq!(Total.visit(lang::tree::program(&text).root()), 50_000);
}

#[parsegen::grammar(tree)]
mod cases {
    bnf! {
        skip " ";
        token ID ::= r"\w+";
        pub names ::= (lower=ID | if { next.starts_with(char::is_uppercase) } upper=ID)* ";";
    }
}

#[test]
fn a_guard_tells_two_labels_apart() {
    for text in ["a B c D;", "a B ? c D;"] {
        let tree = cases::tree::names(text);
        let names = cases::tree::Names::cast(tree.root()).unwrap();
        let texts = |nodes: Vec<Node<'_>>| String::from_iter(nodes.iter().map(|node| node.text()));
        assert_eq!([texts(names.lower()), texts(names.upper())], ["ac", "BD"]);
    }
}
