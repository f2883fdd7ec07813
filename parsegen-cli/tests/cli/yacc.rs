//! A `.y` file means what Bison makes of it.

use expect_test::expect;

use crate::{command, finish, run, run_with, scratch};

#[test]
fn precedence_and_the_dangling_else() {
    run("parse calc.y -s expr -f sexpr", "NUM - NUM - - NUM ^ NUM * NUM").shows(
        0,
        expect![[r#"
        (expr (expr (expr NUM) - (expr NUM)) - (expr (expr - (expr (expr NUM) ^ (expr NUM))) * (expr NUM)))
    "#]],
    );
    run("parse calc.y -s statement -f sexpr", "IF NUM THEN IF NUM THEN NUM ELSE NUM").shows(0, expect![[r#"
        (statement IF (expr NUM) THEN (statement IF (expr NUM) THEN (statement (expr NUM)) ELSE (statement (expr NUM))))
    "#]]);
    run("parse calc.y -s expr -f sexpr", "NUM < NUM < NUM").shows(
        1,
        expect![[r#"
        (<error> NUM < NUM < NUM)
        error: expected '+', '-', '*', '^' or end of input, found "<"
         --> <stdin>:1:11
          |
        1 | NUM < NUM < NUM
          |           ^
    "#]],
    );
}

#[test]
fn a_token_has_several_spellings() {
    let files = [("g.y", r#"%token PLUS "+" A AB %% s: | s t; t: PLUS | '\n' | 'A' | A | AB | error;"#)];
    run_with(&files, "parse g.y --tokens", r#"PLUS+"+"'\n'\n'A'A"#).shows(
        0,
        expect![[r#"
        1:1   "+"   "PLUS"
        1:5   "+"   "+"
        1:6   "+"   "\"+\""
        1:9   '\n'  "'\\n'"
        1:13  '\n'  "\\n"
        1:15  'A'   "'A'"
        1:18  A     "A"
        1:19  EOF   ""
    "#]],
    );
    run_with(&files, "parse g.y -f sexpr", "ABA\n").shows(
        1,
        expect![[r#"
        (<error> ABA)
        error: expected "+", A, AB, '\n', 'A' or end of input, found "ABA"
         --> <stdin>:1:1
          |
        1 | ABA
          | ^^^
    "#]],
    );
}

#[test]
fn spans_and_mid_rule_actions() {
    let files = [("g.y", "%% s: 'a' { f(); } t YYEOF; t: 'b';")];
    run_with(&files, "parse g.y", " a b ").shows(
        0,
        expect![[r#"
        s
        ├─ 'a'
        ├─ $@1
        ├─ t
        │  └─ 'b'
        └─ <EOF>
    "#]],
    );
    run_with(&files, "parse g.y -f json", " a b ").shows(0, expect![[r#"
        {"errors":[],"tree":{"kind":"rule","name":"s","start":1,"end":4,"children":[{"kind":"token","name":"'a'","start":1,"end":2,"text":"a"},{"kind":"rule","name":"$@1","start":2,"end":2,"children":[]},{"kind":"rule","name":"t","start":3,"end":4,"children":[{"kind":"token","name":"'b'","start":3,"end":4,"text":"b"}]},{"kind":"token","name":"EOF","start":5,"end":5,"text":""}]}}
    "#]]);
}

#[test]
fn names_need_not_be_those_of_rust() {
    let files = [("g.y", "%% a.b-c: 'x' { f(); } a_b_c; a_b_c: 'y';")];
    for words in ["explain g.y", "trace g.y -m ll", "parse g.y --profile", "doc g.y"] {
        run_with(&files, words, "x y").output();
    }
    assert!(run_with(&files, "generate g.y -O tree", "").output().contains("pub fn a_b_c_<"));
}

#[test]
fn several_starts_and_the_type_of_table() {
    let files = [("g.y", "%start a b %% a: 'x'; b: 'y' | a 'z';")];
    assert_eq!(
        run_with(&files, "lr g.y --summary", "").output(),
        "11 states, 0 shift/reduce, 0 reduce/reduce\n"
    );
    assert_eq!(run_with(&files, "parse g.y -s b -f sexpr", "x z").output(), "(b (a x) z)\n");

    let rules = "%% s: 'a' e 'c' | 'a' f 'd' | 'b' f 'c' | 'b' e 'd'; e: 'e'; f: 'e';";
    assert_eq!(run_with(&[("g.y", rules)], "parse g.y", "a e d").status, 1);
    let canonical = format!("%define lr.type canonical-lr {rules}");
    assert_eq!(run_with(&[("g.y", &canonical)], "parse g.y -f sexpr", "a e d").output(), "(s a (f e) d)\n");
}

#[test]
fn check_reports_conflicts_and_useless_rules() {
    let rules = "%%\ne: e '-' e\n | 'n'\n | n;\nn: 'n';\nspare: 's';";
    run_with(&[("g.y", rules)], "check g.y", "").shows(
        0,
        expect![[r#"
        warning[lr-conflict]: shift/reduce conflict: this is not reduced before '-'
         --> g.y:2:4
          |
        2 | e: e '-' e
          |    ^^^^^^^
          |    |
          |    the parser shifts to go on with this
          |
          = help: settle it with `%left`, `%right` or `%prec`, or accept it with `%expect`

        warning[lr-conflict]: reduce/reduce conflict: this is not reduced before $end, '-'
         --> g.y:5:4
          |
        3 |  | 'n'
          |    --- the parser reduces this, which stands first
        4 |  | n;
        5 | n: 'n';
          |    ^^^
          |
          = help: make the alternatives differ by the next token

        warning[unused-rule]: `spare` takes part in no sentence
         --> g.y:6:1
          |
        6 | spare: 's';
          | ^^^^^
          |
          = help: use it, remove it, or add an alternative that ends its recursion

        g.y: 3 warnings
    "#]],
    );
    run_with(&[("g.y", &format!("%expect 2 %expect-rr 2 %glr-parser\n{rules}"))], "check g.y", "").shows(
        1,
        expect![[r#"
            error[lr-conflict]: shift/reduce conflicts: 2 expected, but 1 found
             --> g.y:1:1
              |
            1 | %expect 2 %expect-rr 2 %glr-parser
              | ^^^^^^^^^
              |
              = help: `parsegen lr` shows each conflict in its state

            g.y: 1 error
        "#]],
    );
    run_with(&[("g.y", "%% s: s 'a';")], "check g.y", "").shows(
        1,
        expect![[r#"
        error[endless-rule]: `s` matches no input
         --> g.y:1:4
          |
        1 | %% s: s 'a';
          |    ^
          |
          = help: add an alternative that ends the recursion

        g.y: 1 error
    "#]],
    );
}

/// The product binds tighter than `-` on its left, but not on its right.
#[test]
fn precedence_that_levels_cannot_express_is_not_guessed() {
    let files = [("g.y", "%left LOW %left '-' %left '*' %% e: e '-' e | e '*' e %prec LOW | 'n';")];
    assert_eq!(
        run_with(&files, "parse g.y -f sexpr", "n * n - n").output(),
        "(e (e n) * (e (e n) - (e n)))\n"
    );
    assert!(run_with(&files, "generate g.y", "").errors.starts_with("error[ambiguous]"));
}

/// Each status is that of Bison 3.8.2.
#[test]
fn expected_conflicts_decide_the_status() {
    let twins = "%% s: a | b; a: A; b: A;";
    for (declarations, rules, status) in [
        ("%expect 0", twins, 1),
        ("%expect-rr 5", twins, 0),
        ("%expect 0 %expect-rr 1", twins, 1),
        ("%expect 0 %expect-rr 1 %glr-parser", twins, 0),
        ("%glr-parser %expect-rr 0", "%% s: s s | A;", 1),
        ("%expect 0x1", "%% s: s s | A;", 0),
        ("%expect 0xA", "%% s: s s | A;", 1),
        ("", "%% s: s s %expect 1 | A;", 0),
        ("", "%% s: s s %expect 2 | A;", 1),
        ("", "%% s: s s | A %expect 1;", 1),
        ("", "%% s: %expect 1 { } A | A A;", 0),
        ("", "%% s: a | b; a: A %expect 0; b: A;", 1),
        ("%glr-parser", "%% s: a | b; a: A %expect-rr 1; b: A;", 0),
        ("%define lr.type ielr %expect 0", "%% s: s s | A;", 1),
        ("%define lr.type ielr %expect 1", "%% s: s '+' s | A | '(' s ')';", 0),
        ("%define lr.type lalr1", "%% s: A;", 1),
    ] {
        let text = format!("%token A {declarations} {rules}");
        let run = run_with(&[("g.y", &text)], "check g.y", "");
        assert_eq!(run.status, status, "{text}: {}", run.errors);
    }
}

#[test]
fn symbols_that_need_no_definition() {
    let files = [("g.y", "%nterm later %% s: 'a' YYUNDEF | later 'b';")];
    assert_eq!(run_with(&files, "parse g.y -f sexpr", "a YYUNDEF").output(), "(s a YYUNDEF)\n");
    assert!(run_with(&files, "check g.y", "").errors.starts_with("warning[unused-rule]: `later`"));
}

#[test]
fn unreachable_states_may_be_kept() {
    let summary = |define: &str| {
        let text = format!("{define} %left 'a' %% s: e 'a' | 'a' 'b'; e: %prec 'a';");
        run_with(&[("g.y", &text)], "lr g.y --summary", "").output()
    };
    assert_eq!(summary(""), "5 states, 0 shift/reduce, 0 reduce/reduce\n");
    assert_eq!(summary("%define lr.keep-unreachable-state"), "7 states, 0 shift/reduce, 0 reduce/reduce\n");
}

#[test]
fn comments_code_and_aliases_may_be_latin_1() {
    let check = |text: &[u8]| {
        let folder = scratch();
        std::fs::write(folder.join("g.y"), text).unwrap();
        finish(command("check g.y").current_dir(folder), "").errors
    };
    assert_eq!(
        check(b"/* caf\xe9 */ %token A \"entr\xe9e\" %% s: \"entr\xe9e\" { puts(\"\xe8\"); };"),
        "g.y: ok\n"
    );
    assert!(check(b"%% s: '\xe9' | '\xe8';").starts_with("error[not-utf8]"));
}
