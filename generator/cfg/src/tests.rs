use expect_test::{Expect, expect};
use testing::{from_file, reports, trees};

fn check(grammar: &str, inputs: &[&str], expected: Expect) {
    expected.assert_eq(&trees("", ("g.cfg", grammar), inputs));
}

#[test]
fn every_sign_and_every_empty_word() {
    check(
        "S -> A B\nA → a | ε\nB ::= b C | ϵ\nC：：=c|λ",
        &["", "a b c", "b"],
        expect![[r#"
        (S A B)
        (S (A a) (B b (C c)))
        (S A (B b C))
    "#]],
    );
}

#[test]
fn a_head_may_repeat_and_a_bar_goes_on() {
    check(
        "\u{feff}  S -> a\r\n\r\n  | b S\r\nS -> c\r\n |",
        &["bba", "bc", "b"],
        expect![[r#"
        (S b (S b (S a)))
        (S b (S c))
        (S b S)
    "#]],
    );
}

#[test]
fn nothing_but_the_bar_is_special() {
    let grammar = "E -> E * T | E || T | T\nT -> ( E ) | [ ] | x+ | a -> b | \"";
    check(
        grammar,
        &["(x+ * [])||\"", "a->b", "x"],
        expect![[r#"
        (E (E (T ( (E (E (T x+)) * (T [ ])) ))) || (T "))
        (E (T a -> b))
        "x" at 0: the input ends inside the token "x"
    "#]],
    );
}

#[test]
fn the_longest_literal_is_read() {
    check(
        "S -> a S | aa b | i f | if x",
        &["a aab", "aaif x", "i f", "ifx"],
        expect![[r#"
        (S a (S aa b))
        "aaif x" at 2: expected "b", found "if"
        (S i f)
        (S if x)
    "#]],
    );
}

#[test]
fn names_become_names_of_rust() {
    let grammar = "E -> E′ E'' <if-stmt> 1st\nE' -> a\nE'' -> b\n<if-stmt> -> c\n1st -> d";
    let loaded = from_file("", "g.cfg", &mut |_| Ok(grammar.into()));
    let names = Vec::from_iter(loaded.grammar.rules.values().map(|rule| rule.name_in_rust()));
    assert_eq!(names, ["E", "E_prime", "E_prime_prime", "if_stmt", "rule_1st"]);
}

#[test]
fn mistakes() {
    let grammars = [
        "S a b",
        "-> a",
        "S T -> a",
        "| a",
        "S -> aSb | ε",
        "E -> (E) | id",
        "E -> E + E | id",
        "S -> a S",
        "",
    ];
    let lines = String::from_iter(grammars.map(|grammar| reports("", ("g.cfg", grammar))));
    expect![[r#"
        syntax at «S a b»: this line is no production
        syntax at «->»: a production starts with one name
        syntax at «S T ->»: a production starts with one name
        syntax at «|»: there is no rule for this line to go on with
        glued-symbols at «aSb»: `aSb` is one literal, though `S` is a rule
        glued-symbols at «(E)»: `(E)` is one literal, though `E` is a rule
        ambiguous at «E + E»: `E` is ambiguous: `id + id + id` has two readings
        endless-rule at «S»: `S` can never finish: each of its alternatives leads back to it
        invalid-input at «»: there is no rule to make a parser from
    "#]]
    .assert_eq(&lines);
}
