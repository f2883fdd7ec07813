//! The counts for `.y` files are those of GNU Bison 3.8.2.

use expect_test::expect;

use crate::{run, run_with};

const ASSIGNMENTS: &str = "%% s: l '=' r | r; l: '*' r | 'i'; r: l;";

#[test]
fn summaries() {
    let summary =
        |method| run_with(&[("g.y", ASSIGNMENTS)], &format!("lr g.y --summary -m {method}"), "").output();
    expect![[r#"
        11 states, 1 shift/reduce, 0 reduce/reduce
        11 states, 1 shift/reduce, 0 reduce/reduce
        11 states, 0 shift/reduce, 0 reduce/reduce
        15 states, 0 shift/reduce, 0 reduce/reduce
    "#]]
    .assert_eq(&["lr0", "slr", "lalr", "lr1"].map(summary).concat());
    run("lr calc.y --summary", "").shows(
        0,
        expect![[r#"
        29 states, 1 shift/reduce, 0 reduce/reduce
    "#]],
    );
}

#[test]
fn a_report_with_every_kind_of_conflict() {
    let grammar = "%nonassoc '<'\n%%\ne: e '<' e | e '?' | 'n' | a | u; a: 'n'; u: u 'u';";
    run_with(&[("g.y", grammar)], "lr g.y", "").shows(
        0,
        expect![[r#"
        8 states, 1 shift/reduce, 3 reduce/reduce


        Rules useless in grammar

            6 e: u

            7 u: u 'u'


        Rules useless in parser due to conflicts

            5 a: 'n'


        State 1 conflicts: 3 reduce/reduce
        State 7 conflicts: 1 shift/reduce


        Grammar

            0 $accept: e $end

            1 e: e '<' e
            2  | e '?'
            3  | 'n'
            4  | a

            5 a: 'n'


        State 0

            0 $accept: • e $end
            1 e: • e '<' e
            2  | • e '?'
            3  | • 'n'
            4  | • a
            5 a: • 'n'

            'n'  shift, and go to state 1

            e  go to state 2
            a  go to state 3


        State 1

            3 e: 'n' •  [$end, '<', '?']
            5 a: 'n' •  [$end, '<', '?']

            $end  reduce using rule 3 (e)
            $end  [reduce using rule 5 (a)]
            '<'   reduce using rule 3 (e)
            '<'   [reduce using rule 5 (a)]
            '?'   reduce using rule 3 (e)
            '?'   [reduce using rule 5 (a)]

            reduce/reduce conflict on $end, '<', '?' after: 'n'


        State 2

            0 $accept: e • $end
            1 e: e • '<' e
            2  | e • '?'

            $end  shift, and go to state 4
            '<'   shift, and go to state 5
            '?'   shift, and go to state 6


        State 3

            4 e: a •  [$end, '<', '?']

            $end  reduce using rule 4 (e)
            '<'   reduce using rule 4 (e)
            '?'   reduce using rule 4 (e)


        State 4

            0 $accept: e $end •

            $default  accept


        State 5

            1 e: e '<' • e
            1  | • e '<' e
            2  | • e '?'
            3  | • 'n'
            4  | • a
            5 a: • 'n'

            'n'  shift, and go to state 1

            e  go to state 7
            a  go to state 3


        State 6

            2 e: e '?' •  [$end, '<', '?']

            $end  reduce using rule 2 (e)
            '<'   reduce using rule 2 (e)
            '?'   reduce using rule 2 (e)


        State 7

            1 e: e • '<' e
            1  | e '<' e •  [$end, '?']
            2  | e • '?'

            '?'  shift, and go to state 6

            '<'  error (nonassociative)

            $end  reduce using rule 1 (e)
            '?'   [reduce using rule 1 (e)]

            Conflict between rule 1 and token '<' resolved as an error.
            shift/reduce conflict on '?' after: e '<' e


        Action and goto tables

        State  │  '<'    '?'    'n'  $end   │  e  a
        0      │                s1          │  2  3
        1      │  r3/r5  r3/r5       r3/r5  │
        2      │  s5     s6          s4     │
        3      │  r4     r4          r4     │
        4      │                     acc    │
        5      │                s1          │  7  3
        6      │  r2     r2          r2     │
        7      │         s6/r1       r1     │
    "#]],
    );
}

#[test]
fn tables_of_repetitions_and_groups() {
    let files = [("g.bnf", "s ::= ('a' | 'b')* #[trailing] 'c' ++ ','")];
    let report = run_with(&files, "lr g.bnf", "").output();
    expect![[r#"
        13 states, 0 shift/reduce, 0 reduce/reduce


        Grammar

            0 $accept: s $end

            1 s: s.1* s.2

            2 s.1: "a"
            3    | "b"

            4 s.1*: s.1* s.1
            5     | ε

            6 "c"++",": "c"++"," "," "c"
            7         | "c"

            8 ","?: ","
            9     | ε

           10 s.2: "c"++"," ","?
    "#]]
    .assert_eq(report.split("\n\nState 0").next().unwrap());
    run_with(&files, "lr g.bnf --format table", "").shows(
        0,
        expect![[r#"
        State  │  "a"  "b"  "c"  ","  $end  │  s  s.1  s.1*  "c"++","  ","?  s.2
        0      │  r5   r5   r5              │  1       2
        1      │                      s3    │
        2      │  s4   s5   s6              │     7          8               9
        3      │                      acc   │
        4      │  r2   r2   r2              │
        5      │  r3   r3   r3              │
        6      │                 r7   r7    │
        7      │  r4   r4   r4              │
        8      │                 s10  r9    │                          11
        9      │                      r1    │
        10     │            s12       r8    │
        11     │                      r10   │
        12     │                 r6   r6    │
    "#]],
    );
}

#[test]
fn levels_settle_conflicts() {
    let grammar =
        "e ::= 'n' > #[right] e '^' e > '-' e > e ('*' | '/') e > sum > #[nonassoc] e '<' e; sum ::= e '+' e";
    let files = [("g.bnf", grammar)];
    assert!(
        run_with(&files, "lr g.bnf --summary", "").output().ends_with(" 0 shift/reduce, 0 reduce/reduce\n")
    );
    let built = |method, verb| {
        let trace = run_with(&files, &format!("trace g.bnf -m {method}"), "-n^n^-n*n/n+n+n<n").output();
        Vec::from_iter(
            trace
                .lines()
                .filter(|line| line.contains(verb))
                .map(|line| line.split("::= ").last().unwrap().replace(r#"("*" | "/")"#, "e.1")),
        )
    };
    let mut bottom_up = built("lalr", "reduce");
    bottom_up.retain(|right| right != r#""*""# && right != r#""/""#);
    assert_eq!(bottom_up, built("ll", "build"));
    assert_eq!(run_with(&files, "trace g.bnf -m lalr", "n<n<n").status, 1);
}

#[test]
fn dot_keeps_text_text() {
    run_with(&[("g.y", r#"%% s: "<&\"\\>";"#)], "lr g.y --format dot", "").shows(
        0,
        expect![[r#"
        digraph automaton {
          rankdir=LR; node [fontname=monospace, shape=box]; edge [fontname=monospace];
          0 [label="State 0\n$accept: • s $end\ls: • \"<&amp;\\\"\\\\>\"\l"];
          0 -> 1 [label="\"<&amp;\\\"\\\\>\""];
          0 -> 2 [label="s", style=dashed];
          1 [label="State 1\ns: \"<&amp;\\\"\\\\>\" •  [$end]\l"];
          2 [label="State 2\n$accept: s • $end\l"];
          2 -> 3 [label="$end"];
          3 [label="State 3\n$accept: s $end •\l", peripheries=2];
        }
    "#]],
    );
}

#[test]
fn tables_too_large_to_read_are_refused() {
    let chain = String::from_iter((0..3500).map(|rule| format!("r{rule}: r{};", rule + 1)));
    let refused = run_with(&[("g.y", &format!("%% {chain} r3500: 'x';"))], "lr g.y -f table", "");
    assert!(refused.status == 1 && refused.errors.contains("at most 10000000"), "{}", refused.errors);
}

#[test]
fn a_grammar_with_no_sentence_has_no_automaton() {
    run_with(&[("g.y", "%% s: s 'a';")], "lr g.y", "").shows(
        1,
        expect![[r#"
        error: the start symbol derives no sentence
    "#]],
    );
}
