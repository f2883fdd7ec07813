//! Views compile, without a warning, whatever the grammar calls things.
#![deny(warnings, missing_docs, clippy::pedantic)]

use parsegen::View;

#[parsegen::grammar(tree)]
mod awkward {
    bnf! {
        skip " ";
        token EOF_ ::= "e";
        token PLUS ::= "p";
        pub Tree ::= type self Self node visitor foo_bar fooBar option result vec <token> error children any_rule
                     token_kind 句子 v _1 view "+" "`*/" "→" "→→" EOF_ PLUS;
        type ::= fn="a" self="b" text="c" new="d" clone="f" cast=() ;
        self ::= "a" # Self | "b" # self | "c" # Other | "d";
        Self ::= self_other;
        self_other ::= "a";
        node ::= node="a";
        visitor ::= "a";
        foo_bar ::= "a";
        fooBar ::= "b";
        option ::= "a"? "b";
        result ::= "a";
        vec ::= "a"* "b";
        <token> ::= "a";
        error ::= "a";
        children ::= "a";
        any_rule ::= "a";
        token_kind ::= "a";
        句子 ::= "a";
        v ::= "a";
        _1 ::= "a";
        view ::= "a";
    }
}

#[derive(parsegen::Parser)]
#[grammar(file = "tests/trees/pairs.bnf", tree)]
struct KeyValue;

#[test]
fn clashing_names_get_a_suffix() {
    use awkward::tree::{FooBar, FooBar_, Self_, TokenKind, Tree, Visitor_};

    let tree = awkward::tree::Tree("abcdf d a a a a b b a b a a a a a a a a a + `*/ → →→ e p");
    assert_eq!(tree.errors(), []);
    let top = Tree::cast(tree.root()).unwrap();
    let (first, second): (FooBar, FooBar_) = (top.foo_bar(), top.foo_bar_());
    assert_eq!([first.text(), second.text()], ["a", "b"]);
    assert_eq!([top.r#type().r#fn().text(), top.r#type().self_().text()], ["a", "b"]);
    assert!(matches!(top.self_(), Self_::Other_(_)));
    assert!(Visitor_::cast(View::node(top.visitor())).is_some());
    assert_eq!(TokenKind::of(top.plus()), Some(TokenKind::Plus));
}

#[test]
fn a_derived_parser_has_its_views_in_a_module_beside_it() {
    let tree = KeyValue::pair_tree("a=b");
    assert_eq!(key_value_tree::Pair::cast(tree.root()).unwrap().value().text(), "b");
}
