use expect_test::expect;

use crate::{run, run_with};

const NESTED: [(&str, &str); 1] = [("g.bnf", "s ::= '(' s* ')' | 'x'")];

#[test]
fn the_generated_parser() {
    run("trace calc.bnf --start term", "1 * 2").shows(
        0,
        expect![[r#"
        Stack        Input       Action
                     1 * 2 $end  call term
        term         1 * 2 $end  call factor
        term factor  1 * 2 $end  choose factor ::= NUM
        term factor  1 * 2 $end  match NUM
        term factor  * 2 $end    build factor ::= NUM
        term factor  * 2 $end    return
        term         * 2 $end    build term ::= factor
        term         * 2 $end    choose term_tail ::= "*" factor term_tail
        term         * 2 $end    match "*"
        term         2 $end      call factor
        term factor  2 $end      choose factor ::= NUM
        term factor  2 $end      match NUM
        term factor  $end        build factor ::= NUM
        term factor  $end        return
        term         $end        build term ::= term "*" factor
        term         $end        choose term_tail ::= ε
        term         $end        return
                     $end        accept
    "#]],
    );
    assert!(run("trace labels.bnf", "a:").output().contains(r#"choose line ::= label ":"  (by 2 tokens)"#));
}

#[test]
fn the_predictive_parser() {
    run_with(&NESTED, "trace g.bnf -m ll1", "(x)").shows(
        0,
        expect![[r#"
        Stack            Input       Action
        $end s           ( x ) $end  expand s ::= "(" s* ")"
        $end ")" s* "("  ( x ) $end  match "("
        $end ")" s*      x ) $end    expand s* ::= s s*
        $end ")" s* s    x ) $end    expand s ::= "x"
        $end ")" s* "x"  x ) $end    match "x"
        $end ")" s*      ) $end      expand s* ::= ε
        $end ")"         ) $end      match ")"
        $end             $end        accept
    "#]],
    );
    run("trace calc.bnf -m ll1 --start term", "1").shows(
        1,
        expect![[r#"
        Stack      Input   Action
        $end term  1 $end  conflict: term ::= term "*" factor  or  term ::= factor
        error: the grammar as written is not LL(1) here; `--method ll` follows the generated parser
    "#]],
    );
}

#[test]
fn bottom_up() {
    run("trace calc.bnf -m slr", "1 * 2").shows(
        0,
        expect![[r#"
        Stack                      Input       Action
        0                          1 * 2 $end  shift, and go to state 1
        0 NUM 1                    * 2 $end    reduce by rule 6: factor ::= NUM
        0 factor 5                 * 2 $end    reduce by rule 5: term ::= factor
        0 term 4                   * 2 $end    shift, and go to state 10
        0 term 4 "*" 10            2 $end      shift, and go to state 1
        0 term 4 "*" 10 NUM 1      $end        reduce by rule 6: factor ::= NUM
        0 term 4 "*" 10 factor 14  $end        reduce by rule 4: term ::= term "*" factor
        0 term 4                   $end        reduce by rule 3: expr ::= term
        0 expr 3                   $end        shift, and go to state 7
        0 expr 3 $end 7            $end        accept
    "#]],
    );
    run_with(&[("g.y", "%% e: e '-' e | 'n';")], "trace g.y", "n - n - n").shows(
        0,
        expect![[r#"
        Stack                        Input           Action
        0                            n - n - n $end  shift, and go to state 1
        0 'n' 1                      - n - n $end    reduce by rule 2: e ::= 'n'
        0 e 2                        - n - n $end    shift, and go to state 4
        0 e 2 '-' 4                  n - n $end      shift, and go to state 1
        0 e 2 '-' 4 'n' 1            - n $end        reduce by rule 2: e ::= 'n'
        0 e 2 '-' 4 e 5              - n $end        shift, and go to state 4  (wins a conflict)
        0 e 2 '-' 4 e 5 '-' 4        n $end          shift, and go to state 1
        0 e 2 '-' 4 e 5 '-' 4 'n' 1  $end            reduce by rule 2: e ::= 'n'
        0 e 2 '-' 4 e 5 '-' 4 e 5    $end            reduce by rule 1: e ::= e '-' e
        0 e 2 '-' 4 e 5              $end            reduce by rule 1: e ::= e '-' e
        0 e 2                        $end            shift, and go to state 3
        0 e 2 $end 3                 $end            accept
    "#]],
    );
}

#[test]
fn every_method_finds_the_same_error() {
    let files = [("g.bnf", "s ::= '[' o p ']' | '(' o ')' EOF; o ::= 'o'?; p ::= 'p' ** ','")];
    for input in ["[)", "(]", "(op", "[p,]", "[]]", "", "[o?"] {
        let errors = ["ll", "ll1", "slr", "lalr", "lr1"].map(|method| {
            let traced = run_with(&files, &format!("trace g.bnf -m {method}"), input);
            assert!(traced.status == 1 && traced.out.ends_with(" error\n"), "{method} {input}");
            traced.errors
        });
        assert!(errors.iter().all(|error| *error == errors[0]), "{errors:#?}");
    }
}

#[test]
fn a_table_that_goes_round_in_a_circle_is_stopped() {
    let cases = [
        ("%start s %% a: b | 'x'; b: a; s: a;", "lalr", "x"),
        ("%% s: e s 'y' | 'x'; e: ;", "lr0", "y"),
        ("%% s: YYEOF s | 'x';", "lalr", ""),
        ("%% s: YYEOF s | 'x';", "ll1", ""),
    ];
    for (grammar, method, input) in cases {
        let traced = run_with(&[("g.y", grammar)], &format!("trace g.y -m {method}"), input);
        assert!(
            traced.status == 1 && traced.errors.contains("round in a circle"),
            "{grammar}: {}",
            traced.errors
        );
    }
}

#[test]
fn rows_stay_short_however_deep_the_stack() {
    let input = "(".repeat(500) + &")".repeat(500);
    for method in ["ll", "ll1", "lalr"] {
        let trace = run_with(&NESTED, &format!("trace g.bnf -m {method}"), &input).output();
        assert!(
            trace.ends_with("accept\n") && trace.lines().all(|row| row.chars().count() < 150),
            "{method}"
        );
    }
}

#[test]
fn every_method_keeps_to_a_count() {
    let files = [("g.bnf", r#"s ::= "a"{17,57} "b"{2,};"#)];
    for method in ["ll", "ll1", "slr", "lalr"] {
        for (count, status) in [(16, 1), (17, 0), (48, 0), (57, 0), (58, 1)] {
            let traced = run_with(&files, &format!("trace g.bnf -m {method}"), &("a".repeat(count) + "bbb"));
            assert_eq!(traced.status, status, "{method} on {count}: {}", traced.errors);
        }
    }
}
