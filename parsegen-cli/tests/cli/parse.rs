use expect_test::expect;

use crate::{run, run_with};

#[test]
fn formats() {
    run("parse calc.bnf", "1 - (2)").shows(
        0,
        expect![[r#"
        expr
        ├─ expr
        │  └─ term
        │     └─ factor
        │        └─ NUM "1"
        ├─ "-"
        └─ term
           └─ factor
              ├─ "("
              ├─ expr
              │  └─ term
              │     └─ factor
              │        └─ NUM "2"
              └─ ")"
    "#]],
    );
    run("parse calc.bnf -f sexpr", "1 - 2 - 3").shows(
        0,
        expect![[r#"
        (expr (expr (expr (term (factor 1))) - (term (factor 2))) - (term (factor 3)))
    "#]],
    );
    run("parse calc.bnf --start factor -f json", " 12 ").shows(0, expect![[r#"
        {"errors":[],"tree":{"kind":"rule","name":"factor","start":1,"end":3,"children":[{"kind":"token","name":"NUM","start":1,"end":3,"text":"12"}]}}
    "#]]);
    run("parse calc.bnf --start term -f dot", "12").shows(
        0,
        expect![[r#"
        digraph tree {
          ordering=out; node [fontname=monospace, shape=box, height=0.3, width=0.3]; edge [dir=none];
          n0 [label="term", shape=plaintext];
          n1 [label="factor", shape=plaintext];
          n0 -> n1;
          n2 [label="12", style=rounded];
          n1 -> n2;
        }
    "#]],
    );
    run("parse Lists.g4 - -f sexpr", "[1, (2 [)]\n").shows(
        0,
        expect![[r#"
        (list [ (item 1) , (item ( 2 [ )) ] <EOF>)
    "#]],
    );
}

#[test]
fn the_picture_in_the_manual_is_current() {
    let picture = run("parse calc.bnf --format svg", "3 - 2 * (40 + 5)").output();
    expect_test::expect_file!["../../../docs/tree.svg"].assert_eq(&picture);
}

#[test]
fn errors_follow_the_recovered_tree() {
    let files = [("g.bnf", include_str!("../grammars/calc.bnf")), ("in.txt", "(1 +\n* 2 $")];
    run_with(&files, "parse g.bnf in.txt -f sexpr", "").shows(1, expect![[r#"
        (expr (term (factor ( (expr (expr (term (factor 1))) + (term (term (factor <missing NUM>)) * (factor 2))) <missing ")">)) (<error> $))
        error: missing NUM
         --> in.txt:1:5
          |
        1 | (1 +
          |     ^
        error: unrecognized text "$"
         --> in.txt:2:5
          |
        1 | (1 +
          | - opened here
        2 | * 2 $
          |     ^
    "#]]);
    let json: serde_json::Value = run("parse calc.bnf -f json", "(1").out.parse().unwrap();
    expect![[r#"[{"column":3,"end":2,"expected":["\"+\"","\"-\"","\"*\"","\")\""],"fix":{"column":3,"end":2,"line":1,"replacement":")","start":2,"title":"insert \")\""},"kind":"syntax","line":1,"message":"missing \")\"","opening":{"end":1,"start":0},"start":2}]"#]].assert_eq(&json["errors"].to_string());
    assert_eq!(json["tree"]["children"][0]["children"][0]["children"][2]["kind"], "missing");
}

#[test]
fn inputs_that_need_a_word_more() {
    run("parse calc.bnf", b"1\n+\xff").shows(
        1,
        expect![[r#"
        error: `<stdin>` is not UTF-8: the first invalid byte is on line 2
    "#]],
    );
    run_with(&[("g.bnf", "s ::= 'a'")], "parse g.bnf -f sexpr", "a\n").shows(
        1,
        expect![[r#"
            (s a (<error> \n))
            error: expected end of input, found "\n"
             --> <stdin>:1:2
              |
            1 | a
              |  ^
            note: the grammar does not skip the line break that ends the input; `printf` writes none
        "#]],
    );
}

#[test]
fn tokens() {
    run("parse Lists.g4 --tokens", "[10\n?]").shows(
        1,
        expect![[r#"
        1:1  "["              "["
        1:2  INT              "10"
        1:4  <skipped SPACE>  "\n"
        2:1  <invalid>        "?"
        2:2  "]"              "]"
        2:3  EOF              ""
        error: unrecognized text "?"
         --> <stdin>:2:1
          |
        2 | ?]
          | ^
    "#]],
    );
    let ambiguous = [("g.bnf", "s ::= s s | 'a'")];
    run_with(&ambiguous, "parse g.bnf --tokens", "a").shows(
        0,
        expect![[r#"
        1:1  "a"  "a"
        1:2  EOF  ""
    "#]],
    );
}

#[test]
fn profile() {
    run("parse labels.bnf --profile", "a:\nb c = d, e;\nf:").shows(
        0,
        expect![[r#"
        11 tokens, 12 decisions, 3 tokens of lookahead past the first

        Decision      Written on  Method  Times  Past the first  Longest  At
        line          line 4      LL(2)   3      3               2        1:1
        lines         line 3      LL(1)   4      0               1        1:1
        line_tail_2   line 4      LL(1)   2      0               1        2:3
        value_tail_2  line 7      LL(1)   2      0               1        2:8
        value         line 7      LL(1)   1      0               1        2:7
    "#]],
    );
}

#[test]
fn rust_code_is_named() {
    run("parse module.rs -f sexpr", "T * x").shows(
        0,
        expect![[r#"
        (statement T * x)
        note: Rust code is not run, so every guard is taken to hold; the first is at module.rs:14:20
        note: Rust code is not run, so every `=>?` action is taken to succeed; the first is at module.rs:11:41
    "#]],
    );
    let supplied = [("g.rs", "#[grammar(tokens = Tok)] mod g { bnf! { token A ::= Tok::A; s ::= A; } }")];
    run_with(&supplied, "parse g.rs", "").shows(
        1,
        expect![[r#"
        error: the lexer behind `tokens` at g.rs:1:20 is Rust code, which this command cannot run
    "#]],
    );
    let finished = [("g.bnf", "#[finish(rest)] token A ::= '['; s ::= A;")];
    run_with(&finished, "parse g.bnf --tokens", "").shows(
        1,
        expect![[r#"
        error: the function of `#[finish]` at g.bnf:1:10 is Rust code, which this command cannot run
    "#]],
    );
}

#[test]
fn text_stays_text() {
    let input = "</svg><b>&amp;\"\\\x1b\n]]>";
    let svg = run("parse markup.bnf -f svg", input).output();
    for label in [">&lt;/svg&gt;&lt;b&gt;&amp;amp;<", ">&quot;\\<", r">\u{1b}\n<", ">]]&gt;<"] {
        assert!(svg.contains(label), "{label}");
    }
    assert!(!svg.contains("<b>") && !svg.contains('\x1b'));
    run("parse markup.bnf -f dot", input).shows(
        0,
        expect![[r#"
        digraph tree {
          ordering=out; node [fontname=monospace, shape=box, height=0.3, width=0.3]; edge [dir=none];
          n0 [label="page", shape=plaintext];
          n1 [label="</svg><b>&amp;amp;", style=rounded];
          n0 -> n1;
          n2 [label="\"\\", style=rounded];
          n0 -> n2;
          n3 [label="\\u{1b}\\n", style=rounded];
          n0 -> n3;
          n4 [label="]]>", style=rounded];
          n0 -> n4;
        }
    "#]],
    );
    let json: serde_json::Value = run("parse markup.bnf -f json", input).output().parse().unwrap();
    let texts =
        json["tree"]["children"].as_array().unwrap().iter().map(|token| token["text"].as_str().unwrap());
    assert_eq!(String::from_iter(texts), input);
}

/// Each `+` is one more level of the tree.
#[test]
fn output_grows_in_proportion_to_a_deep_tree() {
    let formats = ["text", "sexpr", "json", "dot", "svg"].map(|format| format!("calc.bnf -f {format}"));
    for words in formats.iter().map(String::as_str).chain(["calc.bnf --tokens"]) {
        let size = |levels| run(&format!("parse {words}"), "1+".repeat(levels) + "1").output().len();
        assert!(size(4000) < 5 * size(1000), "{words}");
    }
}

#[test]
fn bytes_are_shown_with_escapes() {
    let input = b"\xca\xfe\x01\xff\x01\0\xc3";
    run("parse frames.bnf -O bytes", input).shows(
        1,
        expect![[r#"
        file
        ├─ b"\xca\xfe"
        ├─ PAIR b"\x01\xff"
        ├─ PAIR "\x01\x00"
        └─ <error>
           └─ invalid text b"\xc3"
        error: unrecognized text b"\xc3"
         --> <stdin>:1:7
          |
        1 | \xca\xfe\x01\xff\x01\x00\xc3
          |                         ^^^^
    "#]],
    );
    run("parse frames.bnf -O bytes --tokens", input).shows(
        1,
        expect![[r#"
        1:1  b"\xca\xfe"  b"\xca\xfe"
        1:3  PAIR         b"\x01\xff"
        1:5  PAIR         "\x01\x00"
        1:7  <invalid>    b"\xc3"
        1:8  EOF          ""
        error: unrecognized text b"\xc3"
         --> <stdin>:1:7
          |
        1 | \xca\xfe\x01\xff\x01\x00\xc3
          |                         ^^^^
    "#]],
    );
    run("parse frames.bnf -O bytes -f sexpr", &input[..6]).shows(
        0,
        expect![[r#"
        (file \xca\xfe \x01\xff \x01\x00)
    "#]],
    );
    assert!(
        run("parse frames.bnf -O bytes -f json", &input[..6]).output().contains(r#""text":"\\x01\\xff""#)
    );
    assert!(run("trace frames.bnf -O bytes", &input[..6]).output().contains(r"\xca\xfe \x01\xff"));
    assert!(run("explain frames.bnf -O bytes", "").output().contains(r#"b"\xca\xfe""#));
    assert!(run("check frames.bnf", "").errors.contains("a byte literal needs the option `bytes`"));
}

#[test]
fn every_subcommand_takes_a_grammar_with_indentation() {
    let grammar = r#"
        #[newline] token NEWLINE; #[indent] token INDENT; #[dedent] token DEDENT;
        token TEXT ::= r"[a-z]+";
        item ::= TEXT NEWLINE (INDENT item+ DEDENT)?;"#;
    let run =
        |words: &str, input| run_with(&[("outline.bnf", grammar)], &format!("{words} outline.bnf"), input);
    run("parse --format sexpr", "a\n  b").shows(
        0,
        expect![[r#"
        (item a \n <INDENT> (item b <NEWLINE>) <DEDENT>)
    "#]],
    );
    run("parse --tokens", "a\n    b\n\n  c\n").shows(
        1,
        expect![[r#"
        1:1  TEXT       "a"
        1:2  NEWLINE    "\n"
        2:1  <skipped>  "    "
        2:5  INDENT     ""
        2:5  TEXT       "b"
        2:6  NEWLINE    "\n"
        3:1  <skipped>  "\n  "
        4:3  <invalid>  ""
        4:3  TEXT       "c"
        4:4  NEWLINE    "\n"
        5:1  DEDENT     ""
        5:1  EOF        ""
        error: this line is indented like no block around it
         --> <stdin>:4:3
          |
        4 |   c
          |   ^
    "#]],
    );
    for method in ["ll", "ll1", "lalr"] {
        let trace = format!("trace --method {method}");
        assert!(run(&trace, "a\n b\n").output().contains("a NEWLINE INDENT b NEWLINE DEDENT $end"));
        assert!(run(&trace, " a").errors.contains("expected TEXT, found an indented line"));
    }
    assert!(run("doc", "").output().contains(r#"id="token-INDENT""#));
    assert!(run("generate", "").output().contains("Indented"));
    for words in ["explain", "lr"] {
        assert!(run(words, "").output().contains("DEDENT"));
    }
    run("check", "").output();
}

#[test]
fn contextual_tokens_depend_on_the_start_rule() {
    let grammar = "token KEY ::= r'[a-z]+'; token VALUE ::= r'.+'; line ::= KEY '=' VALUE; value ::= VALUE;";
    let files = [("g.bnf", &*grammar.replace('\'', "\""))];
    let output = |words: &str| run_with(&files, &format!("{words} g.bnf -O contextual"), "a=b=c").output();
    assert_eq!(output("parse -f sexpr"), "(line a = b=c)\n");
    assert_eq!(output("parse --tokens").lines().count(), 4);
    assert_eq!(output("parse --tokens --start value").lines().count(), 2);
    assert!(output("trace --method lalr").contains("b=c"));
}

#[test]
fn the_name_of_a_token_may_start_with_a_quote() {
    let tree = run_with(&[("g.cfg", "S -> ' 'é")], "parse g.cfg", "' 'é").output();
    assert_eq!(tree.lines().count(), 3, "{tree}");
}
