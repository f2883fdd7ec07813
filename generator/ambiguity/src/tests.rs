use expect_test::{Expect, expect};
use model::source::Location;
use testing::{decide, rewrite};

use super::*;

fn judge(text: &str) -> (Verdict, Vec<Diagnostic>) {
    let (grammar, mut diagnostics) = (testing::bnf(text), Vec::new());
    let machine = rewrite::rewrite(&grammar, &Default::default(), &mut diagnostics).unwrap();
    (
        check(
            &grammar,
            &machine,
            &decide::decide(&grammar, &machine),
            &testing::pipeline::rebuild,
            &mut diagnostics,
        ),
        diagnostics,
    )
}

#[track_caller]
fn check_proof(text: &str, proof: Proof) {
    assert_eq!(judge(text), (Verdict::Unambiguous(proof), Vec::new()));
}

fn check_report(text: &str, expected: Expect) {
    let at = |location: Location| &text[location.start as usize..location.end as usize];
    let mut lines = Vec::new();
    for Diagnostic { message, location, labels, notes, help, .. } in judge(text).1 {
        lines.extend([message, format!("at `{}`", at(location))]);
        lines.extend(labels.iter().map(|(location, label)| format!("at `{}`: {label}", at(*location))));
        lines.extend(notes.into_iter().chain([help + "\n"]));
    }
    expected.assert_eq(&lines.join("\n"));
}

const BRACKETS: &str = r#"p ::= "(" p ")" | "a"; q ::= "(" q ")" | "a";"#;

#[test]
fn marks_settle_what_they_cover() {
    check_proof(r#"e ::= #[left] e "-" e | "n";"#, Proof::Lookahead);
    check_proof(r#"s ::= "if" s #[prefer] ("else" s)? | "go";"#, Proof::Lookahead);
    check_proof(r#"s ::= "if" s #[greedy] ("else" s)? | "go";"#, Proof::Lookahead);
    check_proof(r#"s ::= if { true } a | b; a ::= "x"; b ::= "x";"#, Proof::Lookahead);
    check_proof(&format!("s ::= #[prefer] p | q; {BRACKETS}"), Proof::Lookahead);
}

#[test]
fn a_guard_that_both_readings_pass_settles_nothing() {
    let twice = r#"a ::= "x" | "x";"#;
    for rule in [r#"s ::= a (if { one } "y");"#, r#"s ::= "x" (if { one } "y") | a (if { two } "y");"#] {
        assert!(matches!(judge(&format!("{rule} {twice}")).0, Verdict::Ambiguous(_)), "{rule}");
    }
}

#[test]
fn a_list_of_operands_does_not_borrow_their_levels() {
    let text = r#"s ::= e ++ ","; e ::= #[left] "a" | head list; head ::= e; list ::= "a" | list "," e;"#;
    assert!(matches!(judge(text).0, Verdict::Ambiguous(_)));
}

#[test]
fn readings_that_never_meet_are_no_ambiguity() {
    check_proof(&format!(r#"s ::= p "x" | q "y"; {BRACKETS}"#), Proof::Pairs);
}

#[test]
fn marks_elsewhere_do_not_spoil_a_proof() {
    let marked =
        r#"e ::= "n" > e "*" e > e "+" e; s ::= "if" e s #[prefer] ("else" s)? | p e "x" | q e "y";"#;
    check_proof(&format!("top ::= s; {marked} {BRACKETS}"), Proof::Pairs);
    check_proof(
        &format!(r#"s ::= #[prefer] p | q | r "x"; r ::= "(" r ")" | "a"; {BRACKETS}"#),
        Proof::Pairs,
    );
}

#[test]
fn a_choice_may_depend_on_the_caller() {
    check_proof(r#"s ::= "$" o "x" | "@" o "1" "x"; o ::= "1" | ();"#, Proof::Pairs);
}

#[test]
fn lr_proves_what_needs_counting() {
    let text = r#"s ::= a | b; a ::= "(" a ")" | "(" "!"; b ::= "(" b ")" | "!" ")";"#;
    check_report(
        text,
        expect![[r#"
        `s` is not proven unambiguous
        at `a`
        at `b`: this may match the same input
        no input with two readings was found; if there is one, the first alternative wins and a repetition goes on
        put `#[prefer]` before the choice that should win, or `#[allow(not_proven)]` before the rule
    "#]],
    );
}

#[test]
fn an_operator_needs_an_associativity() {
    check_report(
        r#"e ::= e "-" e | "n";"#,
        expect![[r#"
            `e` is ambiguous: `n - n - n` has two readings
            at `e "-" e`
            one reading:
            e ::= e "-" e       n - n - n
            ├─ e ::= e "-" e    n - n
            │  ├─ e ::= "n"     n
            │  └─ e ::= "n"         n
            └─ e ::= "n"                n
            the other:
            e ::= e "-" e       n - n - n
            ├─ e ::= "n"        n
            └─ e ::= e "-" e        n - n
               ├─ e ::= "n"         n
               └─ e ::= "n"             n
            put `#[left]` before the rule's first alternative for the first reading, `#[right]` for the other, or `#[nonassoc]` to forbid chaining
        "#]],
    );
}

#[test]
fn two_operators_need_levels() {
    check_report(
        r#"token N ::= r"\d"; s ::= "let" e ";"; e ::= "-" e | e "!" | N;"#,
        expect![[r#"
            `e` is ambiguous: `let - N ! ;` has two readings
            at `"-" e`
            at `e "!"`: this operator competes for the same operand
            one reading:
            e ::= e "!"       - N !
            └─ e ::= "-" e    - N
               └─ e ::= N       N
            the other:
            e ::= "-" e       - N !
            └─ e ::= e "!"      N !
               └─ e ::= N       N
            list this operator before the other, with `>` in place of `|` between them, for the first reading; the reverse order gives the other
        "#]],
    );
}

#[test]
fn the_dangling_else() {
    check_report(
        r#"s ::= "if" s ("else" s)? | "go";"#,
        expect![[r#"
            `s` is ambiguous: `if if go else go` has two readings
            at `("else" s)?`
            one reading:
            s ::= "if" s ("else" s)?       if if go else go
            └─ s ::= "if" s ("else" s)?       if go else go
               ├─ s ::= "go"                     go
               └─ s ::= "go"                             go
            the other:
            s ::= "if" s ("else" s)?       if if go else go
            ├─ s ::= "if" s ("else" s)?       if go
            │  └─ s ::= "go"                     go
            └─ s ::= "go"                                go
            put `#[prefer]` before this option to take it wherever both readings parse, as the first does
        "#]],
    );
    check_report(
        r#"s ::= "if" s | "if" s "else" s | "go";"#,
        expect![[r#"
            `s` is ambiguous: `if if go else go` has two readings
            at `"if" s`
            at `"if" s "else" s`: the other reading takes this alternative
            one reading:
            s ::= "if" s "else" s    if if go else go
            ├─ s ::= "if" s             if go
            │  └─ s ::= "go"               go
            └─ s ::= "go"                          go
            the other:
            s ::= "if" s                if if go else go
            └─ s ::= "if" s "else" s       if go else go
               ├─ s ::= "go"                  go
               └─ s ::= "go"                          go
            put `#[prefer]` before this alternative to get the first reading
        "#]],
    );
}

#[test]
fn a_repetition_can_stop_early() {
    check_report(
        r#"s ::= word+; word ::= "a"+;"#,
        expect![[r#"
            `word` is ambiguous: `a a` has two readings
            at `"a"+`
            one reading:
            s ::= word+         a a
            └─ word ::= "a"+    a a
            the other:
            s ::= word+         a a
            ├─ word ::= "a"+    a
            └─ word ::= "a"+      a
            put `#[prefer]` before this repetition to go on wherever both readings parse, as the first does
        "#]],
    );
}

#[test]
fn alternatives_can_overlap() {
    check_report(
        r#"s ::= "a" t? | "a"; t ::= "b";"#,
        expect![[r#"
            `s` is ambiguous: `a` has two readings
            at `"a" t?`
            at `"a"`: the other reading takes this alternative
            one reading:
            s ::= "a" t?    a
            the other:
            s ::= "a"    a
            put `#[prefer]` before this alternative to get the first reading
        "#]],
    );
    check_report(
        r#"s ::= () | ();"#,
        expect![[r#"
            `s` is ambiguous: the empty input has two readings
            at `()`
            at `()`: the other reading takes this alternative
            one reading:
            s ::= ε (alternative 1)    ε
            the other:
            s ::= ε (alternative 2)    ε
            put `#[prefer]` before this alternative to get the first reading
        "#]],
    );
    check_report(
        &format!(r#"s ::= "(" p ")" | q; {BRACKETS}"#),
        expect![[r#"
            `s` is ambiguous: `( a )` has two readings
            at `"(" p ")"`
            at `q`: the other reading takes this alternative
            one reading:
            s ::= "(" p ")"    ( a )
            └─ p ::= "a"         a
            the other:
            s ::= q               ( a )
            └─ q ::= "(" q ")"    ( a )
               └─ q ::= "a"         a
            put `#[prefer]` before this alternative to get the first reading
        "#]],
    );
}

#[test]
fn values_can_tell_readings_apart() {
    check_report(
        r#"s ::= x="a"* y="a"* => { };"#,
        expect![[r#"
            `s` is ambiguous: `a` has two readings
            at `x="a"*`
            one reading:
            s ::= x="a"* y="a"*    a
            with x = [a@1], y = []
            the other:
            s ::= x="a"* y="a"*    a
            with x = [], y = [a@1]
            put `#[prefer]` before this repetition to go on wherever both readings parse, as the first does
        "#]],
    );
    check_proof(r#"s ::= "a"* "a"*;"#, Proof::Lookahead);
}

#[test]
fn a_third_reading_can_beat_both() {
    check_report(
        r#"s ::= #[prefer] a | b | c; a ::= "x"; b ::= "x"+; c ::= "x"+;"#,
        expect![[r#"
            `s` is ambiguous: `x x` has two readings
            at `b`
            at `c`: the other reading takes this alternative
            one reading:
            s ::= b          x x
            └─ b ::= "x"+    x x
            the other:
            s ::= c          x x
            └─ c ::= "x"+    x x
            put `#[prefer]` before this alternative to get the first reading
        "#]],
    );
}

#[test]
fn independent_ambiguities_are_all_reported() {
    let (verdict, _) = judge(r#"s ::= "a" e | "b" t; e ::= e "-" e | "n"; t ::= "x" | "x";"#);
    assert!(matches!(verdict, Verdict::Ambiguous(sentences) if sentences.len() == 2));
}

#[test]
fn palindromes_stay_in_doubt() {
    check_report(
        r#"p ::= "a" p "a" | "b" p "b" | ();"#,
        expect![[r#"
        `p` is not proven unambiguous
        at `"a" p "a"`
        at `()`: this may match the same input
        no input with two readings was found; if there is one, the first alternative wins and a repetition goes on
        put `#[prefer]` before the choice that should win, or `#[allow(not_proven)]` before the rule
    "#]],
    );
}

#[test]
fn an_exponentially_long_witness_is_not_spelled_out() {
    let doubling: String = (0..40).map(|n| format!("r{n} ::= r{0} r{0};", n + 1)).collect();
    assert_eq!(
        judge(&format!(r#"s ::= r0 t; t ::= "x" | "x"; {doubling} r40 ::= "a";"#)).0,
        Verdict::NotProven
    );
}

#[test]
fn counts_decide_what_is_ambiguous() {
    check_proof(r#"s ::= x="n"{1000} y="n"{1,1000} "n" => { x };"#, Proof::Lookahead);
    check_proof(r#"s ::= a | b; a ::= "n"{120,130}; b ::= "n"{131,140};"#, Proof::Pairs);
    check_proof(r#"s ::= ("a"{1,1000} | "b"){2,};"#, Proof::Pairs);
    let lengths = |text| match judge(text).0 {
        Verdict::Ambiguous(sentences) => Vec::from_iter(sentences.iter().map(Vec::len)),
        other => panic!("{other:?}"),
    };
    assert_eq!(lengths(r#"s ::= a | b; a ::= "n"{20,30}; b ::= "n"{30,40};"#), [30]);
    assert_eq!(lengths(r#"s ::= x=("a"{1,1000} | "b"){2,} => { x };"#), [3]);
    assert_eq!(lengths(r#"s ::= "x"{100} e; e ::= e "-" e | "n";"#), [105]);
    assert_eq!(lengths(r#"s ::= u v; u ::= "a"? "a"{20}; v ::= "a"?;"#), [21]);
}
