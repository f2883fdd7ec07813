use expect_test::{Expect, expect};

use crate::{run, run_with};

/// Compares the sections from `first` on, of a grammar that the macro may refuse.
fn check(grammar: &str, first: &str, expected: Expect) {
    let out = run_with(&[("g.bnf", grammar)], "explain g.bnf", "").out;
    expected.assert_eq(&out[out.find(first).unwrap()..]);
}

fn classes(grammar: &str) -> String {
    let out = run_with(&[("g.bnf", grammar)], "explain g.bnf", "").out;
    let rows = out.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    Vec::from_iter(
        rows.filter(|row| row.len() > 1 && row[0].ends_with(')') && row[1] == "yes").map(|row| row[0]),
    )
    .join(" ")
}

#[test]
fn the_textbook_calculator() {
    run("explain calc.bnf", "").shows(
        0,
        expect![[r#"
            Left recursion

              expr starts with itself
                before  expr ::= expr "+" term | expr "-" term | term;
                after   expr ::= term expr_tail;
                        expr_tail ::= "+" term expr_tail | "-" term expr_tail | ε;

              term starts with itself
                before  term ::= term "*" factor | factor;
                after   term ::= factor term_tail;
                        term_tail ::= "*" factor term_tail | ε;

            Nullable, FIRST and FOLLOW

              Rule    Nullable  FIRST    FOLLOW
              expr    no        NUM "("  "+" "-" ")" $end
              term    no        NUM "("  "+" "-" "*" ")" $end
              factor  no        NUM "("  "+" "-" "*" ")" $end

            LL(1) table, of the grammar as written

                 Production                Predicted on  In conflict on
              1  expr ::= expr "+" term    NUM "("       NUM "("
              2  expr ::= expr "-" term    NUM "("       NUM "("
              3  expr ::= term             NUM "("       NUM "("
              4  term ::= term "*" factor  NUM "("       NUM "("
              5  term ::= factor           NUM "("       NUM "("
              6  factor ::= NUM            NUM
              7  factor ::= "(" expr ")"   "("

                      NUM    "("
              expr    1/2/3  1/2/3
              term    4/5    4/5
              factor  6      7

              4 cells with several productions.

            The grammar after rewriting

              pub expr ::= term expr_tail;
              expr_tail ::= "+" term expr_tail | "-" term expr_tail | ε;
              term ::= factor term_tail;
              term_tail ::= "*" factor term_tail | ε;
              factor ::= NUM | "(" expr ")";

            Its decisions

              3 decisions: 3 LL(1).

              expr_tail, line 6: LL(1)
                1  "+" term expr_tail  on "+"
                2  "-" term expr_tail  on "-"
                3  ε                   on ")" $end

              term_tail, line 7: LL(1)
                1  "*" factor term_tail  on "*"
                2  ε                     on "+" "-" ")" $end

              factor, line 8: LL(1)
                1  NUM           on NUM
                2  "(" expr ")"  on "("

            Classes, of the grammar as written

              LL(1)    no   4 cells with several productions
              LL(k)    no   it is left-recursive
              LL(*)    no   it is left-recursive
              LR(0)    no   15 states, 3 shift/reduce, 0 reduce/reduce
              SLR(1)   yes  15 states
              LALR(1)  yes
              LR(1)    yes

              After rewriting, the parser is LL(1).

            Ambiguity

              Proven unambiguous: the grammar is SLR(1).
        "#]],
    );
}

#[test]
fn helpers_and_longer_lookahead() {
    run("explain labels.bnf", "").shows(
        0,
        expect![[r#"
            Left recursion

              There is none.

            Nullable, FIRST and FOLLOW

              Rule     Nullable  FIRST  FOLLOW
              lines    yes       ID     $end
              line     no        ID     ID $end
              label    no        ID     ":"
              name     no        ID     ID "="
              value    yes       ID     ";"
              line*    yes       ID     $end
              name+    no        ID     "="
              name*    yes       ID     "="
              ID**","  yes       ID     ";"
              ID++","  no        ID     ";"
              value.1  yes       ","    ";"

            LL(1) table, of the grammar as written

                  Production                    Predicted on  In conflict on
              1   lines ::= line*               ID $end
              2   line ::= label ":"            ID            ID
              3   line ::= name+ "=" value ";"  ID            ID
              4   label ::= ID                  ID
              5   name ::= ID                   ID
              6   value ::= ID**","             ID ";"
              7   line* ::= line line*          ID
              8   line* ::= ε                   $end
              9   name+ ::= name name*          ID
              10  name* ::= name name*          ID
              11  name* ::= ε                   "="
              12  ID**"," ::= ID++","           ID
              13  ID**"," ::= ε                 ";"
              14  ID++"," ::= ID value.1        ID
              15  value.1 ::= "," ID value.1    ","
              16  value.1 ::= ε                 ";"

                       ID   "="  ";"  ","  $end
              lines    1                   1
              line     2/3
              label    4
              name     5
              value    6         6
              line*    7                   8
              name+    9
              name*    10   11
              ID**","  12        13
              ID++","  14
              value.1            16   15

              1 cell with several productions.

            The grammar after rewriting

              pub lines ::= line lines | ε;
              line ::= label ":" | line_tail;
              line_tail ::= name line_tail_2;
              line_tail_2 ::= line_tail | "=" value ";";
              label ::= ID;
              name ::= ID;
              value ::= value_tail | ε;
              value_tail ::= ID value_tail_2;
              value_tail_2 ::= "," value_tail | ε;

            Its decisions

              5 decisions: 4 LL(1), 1 LL(2).

              lines, line 3: LL(1)
                1  line lines  on ID
                2  ε           on $end

              line, line 4: LL(2)
                1  label ":"
                2  line_tail
                ?  a table looks at up to 2 tokens  on ID

              line_tail_2, line 4: LL(1)
                1  line_tail      on ID
                2  "=" value ";"  on "="

              value, line 7: LL(1)
                1  value_tail  on ID
                2  ε           on ";"

              value_tail_2, line 7: LL(1)
                1  "," value_tail  on ","
                2  ε               on ";"

            Classes, of the grammar as written

              LL(1)    no   1 cell with several productions
              LL(k)    yes  k = 2 suffices
              LL(*)    yes
              LR(0)    no   20 states, 3 shift/reduce, 6 reduce/reduce
              SLR(1)   yes  20 states
              LALR(1)  yes
              LR(1)    yes

              After rewriting, the parser is LL(2).

            Ambiguity

              Proven unambiguous: the grammar is LL(k).
        "#]],
    );
}

#[test]
fn a_cycle_of_rules() {
    let out = run_with(&[("g.bnf", "call ::= callee '(' ')'; callee ::= 'f' | call;")], "explain g.bnf", "")
        .output();
    expect![[r#"
        Left recursion

          call, callee start with each other
            before  call ::= callee "(" ")";
                    callee ::= "f" | call;
            after   call ::= "f" call_tail;
                    call_tail ::= "(" ")" call_tail_2;
                    call_tail_2 ::= call_tail | ε;
    "#]]
    .assert_eq(out.split("\nNullable").next().unwrap());
}

#[test]
fn each_class_has_a_grammar_that_the_one_before_lacks() {
    let cases = [
        ("s ::= '(' s ')' | 'x'", "LL(1) LL(k) LL(*) LR(0) SLR(1) LALR(1) LR(1)"),
        ("s ::= 'a' 'b' | 'a' 'c'", "LL(k) LL(*) LR(0) SLR(1) LALR(1) LR(1)"),
        ("s ::= a* 'x' | b* 'y'; a ::= 'i'; b ::= 'i'", "LL(*)"),
        ("s ::= s '+' 'x' | 'x' | 'x' '!'", "SLR(1) LALR(1) LR(1)"),
        ("s ::= l '=' r | r; l ::= '*' r | 'i'; r ::= l", "LL(*) LALR(1) LR(1)"),
        ("s ::= 'a' e 'c' | 'a' f 'd' | 'b' f 'c' | 'b' e 'd'; e ::= 'e'; f ::= 'e'", "LL(k) LL(*) LR(1)"),
        ("s ::= 'i' s #[prefer] ('e' s)? | 'x'", ""),
    ];
    for (grammar, expected) in cases {
        assert_eq!(classes(grammar), expected, "{grammar}");
    }
}

#[test]
fn verdicts() {
    check(
        "e ::= e '-' e | 'n'",
        "Classes",
        expect![[r#"
            Classes, of the grammar as written

              LL(1)    no  1 cell with several productions
              LL(k)    no  it is left-recursive
              LL(*)    no  it is left-recursive
              LR(0)    no  6 states, 1 shift/reduce, 0 reduce/reduce
              SLR(1)   no  6 states, 1 shift/reduce, 0 reduce/reduce
              LALR(1)  no  6 states, 1 shift/reduce, 0 reduce/reduce
              LR(1)    no  the shift/reduce conflicts of LALR(1) remain

              The grammar is ambiguous, and so in no class. A parser that always takes the first of two
              readings makes its choices by adaptive lookahead.

            Ambiguity

              Ambiguous. Each of these has two readings:
                n - n - n
        "#]],
    );
    check(
        "e ::= 'n' > e '*' e > e '-' e",
        "Classes",
        expect![[r#"
        Classes, of the grammar as written

          LL(1)    no  1 cell with several productions
          LL(k)    no  it is left-recursive
          LL(*)    no  it is left-recursive
          LR(0)    no  8 states, 4 shift/reduce, 0 reduce/reduce, which precedence settles
          SLR(1)   no  8 states, 4 shift/reduce, 0 reduce/reduce, which precedence settles
          LALR(1)  no  8 states, 4 shift/reduce, 0 reduce/reduce, which precedence settles
          LR(1)    no  the shift/reduce conflicts of LALR(1) remain

          After rewriting, the parser is LL(1).

        Ambiguity

          Proven unambiguous: lookahead, precedence, a mark or a guard makes every choice.
    "#]],
    );
    check(
        "p ::= 'a' p 'a' | 'b' p 'b' | ()",
        "Its decisions",
        expect![[r#"
            Its decisions

              1 decision: 1 adaptive.

              p, line 1: adaptive
                1  "a" p "a"
                2  "b" p "b"
                3  ε                                            on $end
                ?  adaptive prediction looks ahead at run time  on "a" "b"

            Classes, of the grammar as written

              LL(1)    no       2 cells with several productions
              LL(k)    unknown  no table was found for some choice
              LL(*)    unknown  no table was found for some choice
              LR(0)    no       9 states, 6 shift/reduce, 0 reduce/reduce
              SLR(1)   no       9 states, 6 shift/reduce, 0 reduce/reduce
              LALR(1)  no       9 states, 2 shift/reduce, 0 reduce/reduce
              LR(1)    no       the shift/reduce conflicts of LALR(1) remain

              After rewriting, the parser is adaptive.

            Ambiguity

              Not proven unambiguous, though no input with two readings was found.
        "#]],
    );
    check(
        "a ::= b | 'x'; b ::= a",
        "Its decisions",
        expect![[r#"
            Its decisions

              The grammar cannot be rewritten: `a` and `b` can derive just each other, with no token.

            Classes, of the grammar as written

              LL(1)    no       1 cell with several productions
              LL(k)    unknown  the grammar has errors
              LL(*)    unknown  the grammar has errors
              LR(0)    no       5 states, 1 shift/reduce, 0 reduce/reduce
              SLR(1)   no       5 states, 1 shift/reduce, 0 reduce/reduce
              LALR(1)  no       5 states, 1 shift/reduce, 0 reduce/reduce
              LR(1)    no       the shift/reduce conflicts of LALR(1) remain

            Ambiguity

              Not proven unambiguous.
        "#]],
    );
    let first_wins = run_with(&[("G.g4", "grammar G; s: 'a' | 'a' 'b'?;")], "explain G.g4", "").output();
    expect![[r#"
        Ambiguity

          Ambiguous. Each of these has two readings:
            a
          Where two readings parse, the first alternative wins.
    "#]]
    .assert_eq(&first_wins[first_wins.find("Ambiguity").unwrap()..]);
}

#[test]
fn the_errors_of_the_macro_follow() {
    let explained = run_with(&[("g.bnf", "e ::= e '-' e | 'n'")], "explain g.bnf", "");
    assert!(explained.status == 1 && explained.errors.starts_with("error[ambiguous]"));
}

#[test]
fn an_ambiguous_grammar_is_not_said_to_have_a_class() {
    let files = [("G.g4", "grammar G; s: 'if' s ('else' s)? | 'x';")];
    let explained = crate::run_with(&files, "explain G.g4", "").out;
    assert!(explained.contains("Ambiguous.") && explained.contains("always takes the first"), "{explained}");
    assert!(!explained.contains("the parser is LL(1)"), "{explained}");
}
