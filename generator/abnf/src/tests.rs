use expect_test::{Expect, expect};
use testing::{reports, trees};

/// The trees that `grammar` gives for `inputs`, from its first rule.
fn check(grammar: &str, inputs: &[&str], expected: Expect) {
    expected.assert_eq(&trees("", ("g.abnf", grammar), inputs));
}

fn check_reports(grammars: &[&str], expected: Expect) {
    expected.assert_eq(&String::from_iter(grammars.iter().map(|grammar| reports("", ("g.abnf", grammar)))));
}

#[test]
fn strings_ignore_case_unless_they_are_marked() {
    check(
        r#"s = "ab" / %i"cd" / %s"eF" / %x67.48"#,
        &["aB", "Cd", "eF", "ef", "gH", "gh"],
        expect![[r#"
        (s aB)
        (s Cd)
        (s eF)
        "ef" at 1: expected "F", found "f"
        (s gH)
        "gh" at 1: expected "H", found "h"
    "#]],
    );
}

#[test]
fn values_come_in_three_bases() {
    let grammar = "s = %b1100001 %D98-99 %X64.65 [%x1F600-1f64f]";
    check(
        grammar,
        &["abde", "acde😀", "adde", "abde😀😀"],
        expect![[r#"
        (s abde)
        (s acde😀)
        "adde" at 1: expected "b"..."c", found "d"
        "abde😀😀" at 8: expected end of input, found "😀"
    "#]],
    );
}

#[test]
fn repetitions_count() {
    let grammar = r#"s = 2"a" *1"b" 2*3"c" 1*"d" *"e" 0"f" *0"g""#;
    check(
        grammar,
        &["aaccd", "aabcccddee", "accd", "aabbccd", "aaccccd", "aacc", "aaccdf"],
        expect![[r#"
        (s aaccd)
        (s aabcccddee)
        "accd" at 1: expected "a", found "c"
        "aabbccd" at 3: expected "c", found "b"
        "aaccccd" at 5: expected "d", found "c"
        "aacc" at 4: expected "c" or "d", found end of input
        "aaccdf" at 5: expected "d", "e" or end of input, found "f"
    "#]],
    );
}

#[test]
fn repetition_binds_tighter_than_concatenation_and_that_tighter_than_a_choice() {
    check(
        r#"s = 2"a" "b" / "c" [ "d" / "e" "f" ]"#,
        &["aab", "c", "cef", "aac", "cdf"],
        expect![[r#"
        (s aab)
        (s c)
        (s cef)
        "aac" at 2: expected "b", found "c"
        "cdf" at 2: expected end of input, found "f"
    "#]],
    );
}

#[test]
fn text_is_taken_as_an_rfc_prints_it() {
    let grammar = "\u{feff}   ; A comment.\r\n   list = item   ; with \"a quote\r\n          *( \";\"\r\n\r\n\
        Author, et al.       Standards Track          [Page 7]\r\n\u{c}\r\nRFC 0000   Lists   May 2000\r\n\r\n\
        \x20            ITEM )\r\n   item = 2DIGIT\r\n\titem =/ \"none\"";
    check(
        grammar,
        &["12;none;34", "12;"],
        expect![[r#"
        (list (item 12) ; (item none) ; (item 34))
        "12;" at 3: expected item, found end of input
    "#]],
    );
}

#[test]
fn core_rules_may_be_defined_again_or_added_to() {
    check(
        "s = 1*HEXDIG CRLF\nDIGIT = %x30-31\nCRLF =/ LF",
        &["0fF\n", "1\r\n", "2\n"],
        expect![[r#"
        (s 0fF (CRLF \n))
        (s 1 (CRLF \r\n))
        "2\n" at 0: expected HEXDIG, found "2"
    "#]],
    );
}

#[test]
fn a_borrowed_rule_replaces_its_prose_and_may_stand_twice() {
    let grammar = "s = port [port] CRLF\nport = <port, see [URI],\n   Section 3>\nport = 2DIGIT\nPort = 2DIGIT\nCRLF = <RFC 5234>";
    check(
        grammar,
        &["8080\r\n"],
        expect![[r#"
        (s (port 80) (port 80) (CRLF \r\n))
    "#]],
    );
}

#[test]
fn only_the_rules_that_are_needed_must_be_complete() {
    check(
        "s = \"a\" 0<none>\nother = <prose> missing",
        &["a"],
        expect![[r#"
        (s a)
    "#]],
    );
}

#[test]
fn the_first_alternative_that_leads_to_a_sentence_wins() {
    let grammar = "s = *short *long\nshort = \"a\" [\"b\"]\nlong = \"ab\" / \"abc\"";
    check(
        grammar,
        &["abab", "ababc"],
        expect![[r#"
        (s (short ab) (short ab))
        (s (short ab) (long abc))
    "#]],
    );
}

#[test]
fn a_repetition_of_what_may_be_empty_ends() {
    check(
        "s = *( blank / \"x\" )\nblank = *SP",
        &["", "x  x", "y"],
        expect![[r#"
        s
        (s x (blank   ) x)
        "y" at 0: expected blank, "x" or end of input, found "y"
    "#]],
    );
}

#[test]
fn a_rule_that_can_derive_itself_never_does() {
    let grammar = r#"list = 1*ALPHA / list *(SP list) / "(" list ")""#;
    check(
        grammar,
        &["ab", "a (b c)", "a  b"],
        expect![[r#"
        (list ab)
        (list (list a)   (list ( (list (list b)   (list c)) )))
        "a  b" at 2: expected list, found " "
    "#]],
    );
    check(
        r#"s = *s / "a""#,
        &["", "aa", "b"],
        expect![[r#"
        s
        (s (s (s a) (s a)))
        "b" at 0: expected s or end of input, found "b"
    "#]],
    );
    check(
        "a = b 0*40DIGIT / \"a\"\nb = none a\nnone = *SP",
        &["a", " a", &format!("a{}", "0".repeat(41))],
        expect![[r#"
            (a a)
            (a (b (none  ) (a a)))
            (a (b none (a (b none (a a)) 0000000000000000000000000000000000000000)) 0)
        "#]],
    );
}

#[test]
fn an_empty_rule_has_a_node() {
    check(
        "s = \"a\" / none \"b\"\nnone = \"\"",
        &["a", "b"],
        expect![[r#"
        (s a)
        (s none b)
    "#]],
    );
}

#[test]
fn errors_name_rules() {
    let grammar = "date = year \"-\" month\nyear = 4DIGIT\nmonth = 2DIGIT / name\nname = 3ALPHA";
    check(
        grammar,
        &["", "20x0", "2000+", "2000-", "2000-Ja", "2000-012"],
        expect![[r#"
        "" at 0: expected year, found end of input
        "20x0" at 2: expected DIGIT, found "x"
        "2000+" at 4: expected "-", found "+"
        "2000-" at 5: expected month, found end of input
        "2000-Ja" at 7: expected ALPHA, found end of input
        "2000-012" at 7: expected end of input, found "2"
    "#]],
    );
}

#[test]
fn values_are_bytes_with_that_option() {
    let grammar = ("g.abnf", "s = 2%x80-10FFFF / %x100");
    expect![[r#"
        (s \xc3\xa9)
        "éé" at 2: expected end of input, found b"\xc3"
        "é" at 2: expected "\u{80}"..."ÿ"/"ā"..."\u{d7ff}"/"\u{e000}"..."\u{10ffff}" or "Ā", found end of input
        (s éé)
    "#]].assert_eq(&(trees("bytes", grammar, &["é", "éé"]) + &trees("", grammar, &["é", "éé"])));
}

#[test]
fn ambiguity_is_shown_on_request() {
    let grammar = ("g.abnf", "host = address / name\naddress = 2DIGIT\nname = 1*( DIGIT / ALPHA )");
    assert_eq!(reports("", grammar), "");
    expect![[r#"
        ambiguous at «address»: `host` is ambiguous: `00` has two readings
    "#]]
    .assert_eq(&reports(r#"ambiguity = "deny""#, grammar));
}

#[test]
fn mistakes_of_syntax() {
    let grammars = [
        "s = \"a\" | \"b\"",
        "s = 1#item",
        "s ::= \"a\"",
        "s = \"a",
        "s = \"é\"",
        "s = <prose\nt = \"a\"",
        "s = ( \"a\"",
        "s = \"a\" ]",
        "s = \"a\" /",
        "s = 3*2\"a\"",
        "s = 1*2*3\"a\"",
        "s = 99999999999\"a\"",
        "s = %x",
        "s = %q1",
        "s = %x41.42-43",
        "s = %x42-41",
        "s = \"a\" t = \"b\"",
        "The rule\ns = \"a\"",
        "s = \"a\"\nwhere a is a letter",
        "",
    ];
    check_reports(
        &grammars,
        expect![[r#"
            syntax at «|»: ABNF has no `|`
            syntax at «#»: ABNF has no `#`
            syntax at «:»: ABNF has no `:`
            syntax at «"»: this is never closed
            syntax at «"é"»: a string holds only printable ASCII, and not `é`
            syntax at «<»: this is never closed
            syntax at «(»: this is never closed
            syntax at «]»: unexpected `]`
            syntax at «/»: expected a name, a string, a value or a bracket after `/`
            syntax at «3*2»: `3*2` is no count
            syntax at «1*2*3»: `1*2*3` is no count
            syntax at «99999999999»: `99999999999` is no count
            syntax at «%x»: `%x` is no value
            syntax at «%q1»: `%q1` is no value
            syntax at «%x41.42-43»: `%x41.42-43` is no value
            syntax at «%x42-41»: the range `%x42-41` is empty
            syntax at «=»: unexpected `=`
            syntax at «The»: this line starts no rule
            syntax at «where»: this line starts no rule
            invalid-input at «»: there is no rule to make a parser from
        "#]],
    );
}

#[test]
fn mistakes_of_meaning() {
    let grammars = [
        "s = DIGITS",
        "s = user-nam\nuser-name = \"a\"",
        "s = t\nt = <any text>",
        "s = <t>\nt = \"a\"",
        "s = %xD800",
        "s = \"a\"\nS = \"b\"",
        "s = t\nt =/ \"b\"",
        "s = \"a\" s",
    ];
    check_reports(
        &grammars,
        expect![[r#"
            undefined-name at «DIGITS»: there is no rule `DIGITS`
            undefined-name at «user-nam»: there is no rule `user-nam`
            prose at «<any text>»: `<any text>` is prose, which no parser can match
            prose at «<t>»: `<t>` is prose, which no parser can match
            syntax at «%xD800»: no input can hold this value
            duplicate-name at «S»: `S` is defined twice
            undefined-name at «t»: there is no rule `t` for `=/` to add to
            endless-rule at «s»: `s` can never finish: each of its alternatives leads back to it
        "#]],
    );
}

#[test]
fn deep_brackets_are_refused() {
    let grammar = format!("s = {}\"a\"", "(".repeat(100_000));
    check_reports(
        &[&grammar],
        expect![[r#"
        too-large at «(»: the grammar has more than 64 brackets inside each other
    "#]],
    );
}
