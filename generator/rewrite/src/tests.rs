use expect_test::{Expect, expect};
use testing::{Interpreter, pipeline};

use super::{collapse_chains, left_recursive_cycles, notation, rewrite};

/// The grammar after rewriting, or the codes of its errors.
fn check(options: &str, text: &str, expected: Expect) {
    let (grammar, mut errors) = (testing::bnf_with(options, text), Vec::new());
    let Some(machine) = rewrite(&grammar, &Default::default(), &mut errors) else {
        return expected.assert_eq(&Vec::from_iter(errors.iter().map(|error| error.code)).join(" "));
    };
    let printed = notation(&grammar, &machine);
    assert_eq!(testing::from_text("", &format!("{printed} token N ::= \"0\";")).diagnostics, []);
    expected.assert_eq(&printed);
}

fn check_collapsed(text: &str, expected: Expect) {
    let grammar = testing::bnf(text);
    let mut machine = rewrite(&grammar, &Default::default(), &mut Vec::new()).unwrap();
    let has_changed = collapse_chains(&grammar, &mut machine);
    expected.assert_eq(&if has_changed { notation(&grammar, &machine) } else { "unchanged".to_owned() });
}

/// What each input gives: its tree with the option `tree`, and else its value.
fn check_parses(options: &str, text: &str, inputs: &[&str], expected: Expect) {
    let (grammar, mut errors) = (testing::bnf_with(options, &format!("skip \" \"; {text}")), Vec::new());
    let analysis = pipeline::analyze(&grammar, &mut errors).unwrap_or_else(|| panic!("{errors:#?}"));
    let interpreter = Interpreter::new(&grammar, &analysis).unwrap();
    let start = grammar.public_rules().next().unwrap();
    let line = |input: &&str| match interpreter.values(start, *input) {
        Err(error) => format!("{input} fails at {}\n", error.span().start),
        Ok(_) if grammar.options.tree => {
            format!("{input} => {}\n", interpreter.tree(start, *input).to_sexpr())
        }
        Ok(evaluation) => format!("{input} => {}\n", evaluation.value),
    };
    expected.assert_eq(&String::from_iter(inputs.iter().map(line)));
}

const TEXTBOOK: &str = r#"
    expr ::= expr "+" term | expr "-" term | term;
    term ::= term "*" factor | factor;
    factor ::= "n" | "(" expr ")";"#;

#[test]
fn direct_left_recursion_becomes_a_tail() {
    check(
        "",
        TEXTBOOK,
        expect![[r#"
        pub expr ::= term expr_tail;
        expr_tail ::= "+" term expr_tail | "-" term expr_tail | ε;
        term ::= factor term_tail;
        term_tail ::= "*" factor term_tail | ε;
        factor ::= "n" | "(" expr ")";
    "#]],
    );
    check(
        "",
        r#"list ::= list "x" | ε;"#,
        expect![[r#"
        pub list ::= "x" list | ε;
    "#]],
    );
}

#[test]
fn a_cycle_is_rewritten_for_the_rule_that_is_called() {
    let text = r#"pub call ::= callee "(" ")"; callee ::= "f" | call;"#;
    check(
        "",
        text,
        expect![[r#"
        pub call ::= "f" call_tail;
        call_tail ::= "(" ")" call_tail_2;
        call_tail_2 ::= call_tail | ε;
    "#]],
    );
    check_parses(
        "tree",
        text,
        &["f()()", "f"],
        expect![[r#"
        f()() => (call (callee (call (callee f) ( ))) ( ))
        f fails at 1
    "#]],
    );
}

#[test]
fn cycles_are_listed() {
    let grammar = testing::bnf(r#"s ::= a l; a ::= b "x" | "y"; b ::= "z"? a; l ::= l "i" | ε;"#);
    let cycles = left_recursive_cycles(&grammar);
    let names =
        cycles.iter().map(|cycle| cycle.iter().map(|&rule| grammar.rules[rule].name.as_str()).collect());
    assert_eq!(names.collect::<Vec<String>>(), ["ab", "l"]);
}

#[test]
fn hidden_recursion_gets_its_empty_nodes_afterwards() {
    let text = r#"s ::= o s "q" | "z"; o ::= #[prefer] "p" | a a; a ::= ε;"#;
    check(
        "",
        text,
        expect![[r#"
        pub s ::= o_nonempty s s_tail | "z" s_tail_2;
        s_tail ::= "q" s_tail_2;
        s_tail_2 ::= #[prefer] s_tail | ε;
        o_nonempty ::= "p";
    "#]],
    );
    check_parses(
        "tree",
        text,
        &["zqq", "pzqq"],
        expect![[r#"
        zqq => (s (o a a) (s (o a a) (s z) q) q)
        pzqq => (s (o p) (s (o a a) (s z) q) q)
    "#]],
    );
    check_parses(
        r#"tree, ambiguity = "first""#,
        r#"a ::= a a "x" "y" | ε;"#,
        &["", "xy"],
        expect![[r#"
         => a
        xy => (a a a x y)
    "#]],
    );
}

#[test]
fn spans_start_where_the_recursion_does() {
    let text = r#"t: T ::= "<" s; s: T ::= p=@(#[prefer] "p"?) l=@s "q" => { q } | "z" => { z };"#;
    check_parses(
        "",
        text,
        &["< z q q"],
        expect![[r#"
        < z q q => q((None, 2..2), (q((None, 2..2), (z(), 2..3)), 2..5))
    "#]],
    );
}

#[test]
fn code_before_recursion_is_refused() {
    check("", r#"s ::= o s "q" | "z"; o ::= "p" | => { empty };"#, expect!["code-before-recursion"]);
    check("", r#"s ::= if { holds(next) } s "q" | "z";"#, expect!["code-before-recursion"]);
    check(
        "",
        r#"s ::= o s "q" | "z"; o ::= "p" => { full } | ε;"#,
        expect![[r#"
        pub s ::= o_nonempty s s_tail | "z" s_tail_2;
        s_tail ::= "q" s_tail_2;
        s_tail_2 ::= s_tail | ε;
        o_nonempty ::= "p";
    "#]],
    );
}

#[test]
fn exploding_empty_prefixes_are_refused() {
    let doubling = String::from_iter((0..40).map(|level| format!("o{level} ::= o{0} o{0};", level + 1)));
    check("", &format!(r#"s ::= o0 s "q" | "z"; {doubling} o40 ::= ε;"#), expect!["too-large"]);
}

#[test]
fn levels_become_floors() {
    let text = r#"e ::= "n" > #[right] e "^" e > "-" e > e "+" e > #[nonassoc] e "<" e > "!" e;"#;
    check(
        "",
        text,
        expect![[r#"
            pub e ::= "n" e_tail | "-" e /* at floor 2 */ e_tail | "!" e e_tail;
            e_tail
              ::= #[prefer] /* unless chained */ "^" e /* at floor 2 */ e_tail
                | /* up to floor 1 */ #[prefer] /* unless chained */ "+" e /* at floor 2 */ e_tail
                | /* up to floor 0 */ #[prefer] /* unless chained */ "<" e /* at floor 1 */ e_tail
                | ε;
        "#]],
    );
    let inputs = ["n^n^n", "-n^-n+n", "n+!n+n", "n<n<n", "n<n+n<n", "n<!n<n"];
    check_parses(
        "tree, linear",
        text,
        &inputs,
        expect![[r#"
        n^n^n => (e (e n) ^ (e (e n) ^ (e n)))
        -n^-n+n => (e (e - (e (e n) ^ (e - (e n)))) + (e n))
        n+!n+n => (e (e n) + (e ! (e (e n) + (e n))))
        n<n<n fails at 3
        n<n+n<n fails at 5
        n<!n<n => (e (e n) < (e ! (e (e n) < (e n))))
    "#]],
    );
}

#[test]
fn levels_reach_through_helpers() {
    let text = r#"e ::= "n" > product > sum > e range e;
        product ::= e "*" e; sum ::= e "+" e | "-" e; range ::= "from" #[tighter] e "to";"#;
    check(
        "",
        text,
        expect![[r#"
        pub e ::= "n" e_tail | "-" e /* at floor 2 */ e_tail;
        e_tail
          ::= /* up to floor 2 */ #[prefer] "*" e /* at floor 3 */ e_tail
            | /* up to floor 1 */ #[prefer] "+" e /* at floor 2 */ e_tail
            | /* up to floor 0 */ #[prefer] range_in_e e /* at floor 1 */ e_tail
            | ε;
        range_in_e ::= "from" e /* at floor 1 */ "to";
    "#]],
    );
    check_parses(
        "tree, linear",
        text,
        &["n+n*n+n", "n*-n*n", "n from n from n to n to n"],
        expect![[r#"
        n+n*n+n => (e (sum (e (sum (e n) + (e (product (e n) * (e n))))) + (e n)))
        n*-n*n => (e (product (e n) * (e (sum - (e (product (e n) * (e n)))))))
        n from n from n to n to n fails at 9
    "#]],
    );
}

#[test]
fn a_greedy_corner_closes_the_way_out_through_unit_rules() {
    let text = r#"block ::= statement*; statement ::= variable "=" prefix | call;
        variable ::= "v" | prefix "." "v"; prefix ::= variable | call | "(" prefix ")";
        call ::= #[greedy] prefix "(" ")";"#;
    check_parses(
        "tree, linear",
        text,
        &["v().v=v v()", "v()(v)()"],
        expect![[r#"
        v().v=v v() => (block (statement (variable (prefix (call (prefix (variable v)) ( ))) . v) = (prefix (variable v))) (statement (call (prefix (variable v)) ( ))))
        v()(v)() fails at 4
    "#]],
    );
}

#[test]
fn common_prefixes_are_parsed_once() {
    check(
        "",
        r#"e ::= t "+" e | t "-" e | t; t ::= "(" e ")" | "n";"#,
        expect![[r#"
        pub e ::= t e_tail;
        e_tail ::= "+" e | "-" e | ε;
        t ::= "(" e ")" | "n";
    "#]],
    );
    check(
        "",
        r#"s ::= ("a" | "b") "x" | ("b" | "c") "y";"#,
        expect![[r#"
            pub s ::= "a" "x" | "b" s_tail | "c" "y";
            s_tail ::= "x" | "y";
        "#]],
    );
    check(
        "",
        r#"s ::= "0"+ ("_"? "0")*;"#,
        expect![[r#"
        pub s ::= "0" s_tail;
        s_tail ::= "0" s_tail_2 | "_" s_tail_3 | ε;
        s_tail_2 ::= "0" s_tail_2 | "_" s_tail_3 | ε;
        s_tail_3 ::= "0" s_tail_4;
        s_tail_4 ::= s_tail_5 | ε;
        s_tail_5 ::= "_" s_tail_3 | s_tail_3;
    "#]],
    );
}

#[test]
fn a_rule_is_inlined_only_to_share_a_long_call() {
    check(
        "",
        r#"s ::= l "=" r | r; l ::= "*" r | "id"; r ::= l;"#,
        expect![[r#"
        pub s ::= l s_tail;
        s_tail ::= "=" r | ε;
        l ::= "*" r | "id";
        r ::= l;
    "#]],
    );
    check(
        "",
        r#"s ::= "id" ":" | r; r ::= "id" | "*" r;"#,
        expect![[r#"
        pub s ::= "id" ":" | r;
        r ::= "id" | "*" r;
    "#]],
    );
    check(
        "",
        r#"s ::= p "x" | q "y"; p ::= "(" p ")" | "a"; q ::= "(" q ")" | "a";"#,
        expect![[r#"
        pub s ::= p "x" | q "y";
        p ::= "(" p ")" | "a";
        q ::= "(" q ")" | "a";
    "#]],
    );
}

#[test]
fn inlining_has_to_pay_for_each_contest() {
    let text =
        r#"s ::= "id" ":" | e | once | twice; once ::= "do" e; twice ::= "do" e e; e ::= "id" | "*" e;"#;
    check(
        "",
        text,
        expect![[r#"
        pub s ::= "id" ":" | e | "do" e s_tail;
        s_tail ::= ε | e;
        e ::= "id" | "*" e;
    "#]],
    );
}

#[test]
fn factoring_that_would_not_end_is_given_up() {
    check(
        "",
        r#"s ::= x* "a" x x x x x x x x x x; x ::= "a" | "b";"#,
        expect![[r#"
        pub s ::= x s | "a" x x x x x x x x x x;
        x ::= "a" | "b";
    "#]],
    );
    let text = r#"s: T ::= all=x* "!" => { all } | (x x)* "?" => { none } | odd=(x _=x)* "." => { odd };
        x: T ::= "a" => { a };"#;
    check(
        "",
        text,
        expect![[r#"
        pub s ::= s_tail | s_tail_2 | s_tail_3;
        s_tail ::= x s_tail | "!";
        s_tail_2 ::= x x s_tail_2 | "?";
        s_tail_3 ::= x x s_tail_3 | ".";
        x ::= "a";
    "#]],
    );
}

#[test]
fn an_inlined_operator_loop_stays_one_decision() {
    let text = r#"s ::= u "=" s | e; e ::= u > e "*" e > e "+" e; u ::= "n" | "(" s ")";"#;
    check_parses(
        "tree, linear",
        text,
        &["n=n+n*n+n"],
        expect![[r#"
        n=n+n*n+n => (s (u n) = (s (e (e (e (u n)) + (e (e (u n)) * (e (u n)))) + (e (u n)))))
    "#]],
    );
}

#[test]
fn the_first_alternative_still_wins() {
    let first = r#"ambiguity = "first""#;
    check(
        first,
        r#"s ::= a "x" | a; a ::= "k" "x"?;"#,
        expect![[r#"
        pub s ::= a "x" | a;
        a ::= "k" a_tail;
        a_tail ::= "x" | ε;
    "#]],
    );
    check(
        first,
        r#"s ::= "k" "x" | a | "k" "y" | "k" "z"; a ::= "k" "y";"#,
        expect![[r#"
        pub s ::= "k" "x" | a | "k" s_tail;
        s_tail ::= "y" | "z";
        a ::= "k" "y";
    "#]],
    );
}

#[test]
fn readings_that_share_tokens_keep_their_own_values() {
    let text = r#"token W ::= r"[a-z]";
        s: T ::= all=W* last=W "!" => { split } | some=W* others=("," W)* "?" => { whole } | W* "." => { none };"#;
    check_parses(
        "linear",
        text,
        &["a b c!", "a b, c?", "?", "a b."],
        expect![[r#"
        a b c! => split([a, b], c)
        a b, c? => whole([a, b], [c])
        ? => whole([], [])
        a b. => none()
    "#]],
    );
}

#[test]
fn labels_inside_groups_give_options_and_lists() {
    let text = r#"token W ::= r"[a-z]";
        s: T ::= (k=W ("=" v=W)?) ++ (sep=(";" | "," ",")) (x=W "!" | "?" y=@W x=(W | "_")) => { all };"#;
    check_parses(
        "",
        text,
        &["a=b;c,,d e!", "a ? b _"],
        expect![[r#"
        a=b;c,,d e! => all([a, c, d], [Some(b), None, None], [;, ,,], e, None)
        a ? b _ => all([a], [None], [], _, Some((b, 4..5)))
    "#]],
    );
}

#[test]
fn a_chain_of_levels_collapses() {
    check_collapsed(
        &format!(r#"test ::= test "<" expr | expr; {TEXTBOOK}"#),
        expect![[r#"
            pub test ::= factor test_tail;
            test_tail
              ::= #[prefer] "*" factor test_tail
                | /* up to floor 1 */ #[prefer] "+" test /* at floor 2 */ test_tail
                | /* up to floor 1 */ #[prefer] "-" test /* at floor 2 */ test_tail
                | /* up to floor 0 */ "<" test /* at floor 1 */ test_tail
                | ε;
            factor ::= "n" | "(" test /* at floor 1 */ ")";
        "#]],
    );
    let text = r#"token N ::= r"[0-9]";
        or: T ::= l=or "|" r=sum => { or } | sum;
        sum: T ::= l=sum "+" r=term => { add } | term;
        term: T ::= l=term "*" r=N => { mul } | l=term "!" => { factorial } | N;"#;
    check_parses(
        "linear",
        text,
        &["1+2*3!+4|5*6", "1+*"],
        expect![[r#"
        1+2*3!+4|5*6 => or(add(add(1, factorial(mul(2, 3))), 4), mul(5, 6))
        1+* fails at 2
    "#]],
    );
}

#[test]
fn a_chain_stays_where_collapsing_could_show() {
    let term = r#"term ::= term "*" power | power; power ::= power "^" "n" | "n";"#;
    for outer in [
        r#"expr ::= expr "+" term | expr "!" | term;"#,
        r#"expr ::= expr "+" term | term => { seen };"#,
        r#"s ::= expr "*" "!"; expr ::= expr "+" term | term;"#,
        r#"pub expr ::= expr "+" term | term; pub"#,
        r#"expr: T ::= expr "+" term => { add } | term;"#,
    ] {
        check_collapsed(&format!("{outer} {term}"), expect!["unchanged"]);
    }
}
