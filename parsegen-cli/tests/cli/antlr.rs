//! The files of a `.g4` grammar, and its lexer commands.

use expect_test::expect;

use crate::run_with;

const WORDS: (&str, &str) =
    ("Words.g4", "lexer grammar Words; IF: 'if'; ID: [a-z]+; WS: ' ' -> Channel(HIDDEN);");

#[track_caller]
fn tree(files: &[(&str, &str)], options: &str, input: &str) -> String {
    run_with(files, &format!("parse {} -f sexpr {options}", files[0].0), input).output().trim().to_owned()
}

/// The names of the tokens.
#[track_caller]
fn tokens(grammar: &str, input: &str) -> String {
    let listing = run_with(&[("G.g4", grammar)], "parse G.g4 --tokens", input).output();
    Vec::from_iter(listing.lines().filter_map(|line| line.split("  ").filter(|cell| !cell.is_empty()).nth(1)))
        .join(" ")
}

#[test]
fn a_combined_grammar_adds_its_own_tokens_to_its_vocabulary() {
    let mixed = ("G.g4", "grammar G; options { tokenVocab = Words; } s: 'if' ID N ';'; N: [0-9]+;");
    assert_eq!(tree(&[mixed, WORDS], "", "if x 1;"), "(s if x 1 ;)");
    let own = ("G.g4", "grammar G; options { tokenVocab = Words; } s: A A; A: 'a';");
    assert_eq!(tree(&[own, WORDS], "", "aa"), "(s a a)");
}

#[test]
fn a_vocabulary_may_be_the_lexer_of_a_combined_grammar() {
    let parser = ("P.g4", "parser grammar P; options { tokenVocab = CLexer; } s: ID '+' ID;");
    let combined = ("C.g4", "grammar C; sum: ID ('+' ID)* { code(); }; ID: [a-z]+;");
    assert_eq!(tree(&[parser, combined], "", "a+b"), "(s a + b)");
}

#[test]
fn a_vocabulary_may_be_a_tokens_file() {
    let listed = ("V.tokens", "ID=1\r\nEQ=2\r\n'='=2");
    let parser = ("XParser.g4", "parser grammar XParser; options { tokenVocab = V; } s: ID? '=' EQ;");
    let lexer = ("XLexer.g4", "lexer grammar XLexer; options { tokenVocab = V; } EQ: '='; ID: [a-z]+;");
    assert_eq!(tree(&[parser, lexer, listed], "", "a=="), "(s a = =)");
    let combined = ("G.g4", "grammar G; options { tokenVocab = V; } s: ID EQ; ID: [a-z]+;");
    assert_eq!(tree(&[combined, listed], "", "a="), "(s a =)");
    assert_eq!(tree(&[parser, listed], "", "=="), "(s = =)");
    let warning = run_with(&[parser, listed], "check XParser.g4", "").errors;
    assert!(warning.starts_with("warning[never-taken]: `V.tokens` gives no text for `ID`"), "{warning}");
}

#[test]
fn other_files_may_be_in_other_folders() {
    let files = [
        ("P.g4", "parser grammar P; options { tokenVocab = Words; } import Names; s: IF name;"),
        ("rules/Names.g4", "parser grammar Names; name: ID;"),
        ("lexers/Words.g4", WORDS.1),
    ];
    assert_eq!(tree(&files, r#"--lib rules -O lib="lexers""#, "if a"), "(s if (name a))");
    run_with(&files, "check P.g4 --lib rules", "").shows(
        1,
        expect![[r#"
        error[unreadable-file]: cannot read `Words.g4` in `.` or `rules`
         --> P.g4:1:42
          |
        1 | parser grammar P; options { tokenVocab = Words; } import Names; s: IF name;
          |                                          ^^^^^
          |
          = help: name its folder with the option `lib = "folder"`, or with `--lib` for the command

        P.g4: 1 error
    "#]],
    );
}

#[test]
fn a_lexer_grammar_lists_its_tokens_without_a_parser() {
    run_with(&[WORDS], "parse Words.g4 --tokens", "if a").shows(
        0,
        expect![[r#"
        1:1  IF            "if"
        1:3  <skipped WS>  " "
        1:4  ID            "a"
        1:5  EOF           ""
    "#]],
    );
    assert!(run_with(&[WORDS], "parse Words.g4", "if a").errors.starts_with("error[missing-half]"));
}

#[test]
fn a_type_may_be_a_number_or_the_end() {
    let numbered =
        "lexer grammar G; tokens { T } M: 'm' -> type(3); fragment F: 'f'; A: 'a'; B: 'b' -> skip;";
    assert_eq!(tokens(&format!("{numbered} N: 'n' -> type(1); O: 'o' -> type(2);"), "mno"), "B T A EOF");
    assert_eq!(
        tokens("grammar G; s: '+' A; A: 'a'; P: 'p' -> type(1); Q: 'q' -> type(2);", "pq"),
        r#""+" A EOF"#
    );
    let stops = ("G.g4", "grammar G; s: A* EOF; A: 'a'; STOP: '.' -> type(EOF);");
    assert_eq!(tree(&[stops], "", "aa.a?"), "(s a a <EOF>)");
}

#[test]
fn more_keeps_its_channel_and_may_meet_the_end() {
    let lexer = "lexer grammar G; A: 'a'; H: '#' -> channel(HIDDEN), more; Q: '<' -> more, pushMode(M);
        R: '[' -> more, pushMode(N); mode M; B: 'b' -> more; mode N; OPEN: EOF;";
    assert_eq!(tokens(lexer, "#aa<bb"), "<skipped H> A <skipped B> EOF");
    assert_eq!(tokens(lexer, "["), "OPEN EOF");
}

#[test]
fn a_token_of_another_mode_is_only_a_warning() {
    let parser = ("XParser.g4", "parser grammar XParser; s: A A* A;");
    let lexer = ("XLexer.g4", "lexer grammar XLexer; A: 'a' -> mode(M); mode M; B: 'b';");
    run_with(&[parser, lexer], "check XParser.g4", "").shows(
        0,
        expect![[r#"
        warning[never-taken]: here the lexer is in mode `M`, which cannot give `A`
         --> XParser.g4:1:33
          |
        1 | parser grammar XParser; s: A A* A;
          |                                 ^
          |
          = help: declare the token in that mode too, or leave the mode before it

        XParser.g4: 1 warning
    "#]],
    );
}

#[test]
fn every_subcommand_takes_a_grammar_with_hooks() {
    let text =
        "grammar G; s: {this.isOpen()}? A {this.close();} | A A; A: 'a' {this.isLast()}? {this.count();};";
    let run = |words: &str| run_with(&[("G.g4", text)], &format!("{words} G.g4 -O hooks=T"), "a");
    run_with(&[("G.g4", text)], "check G.g4", "").shows(1, expect![[r#"
        error[foreign-code]: the predicate `{this.isOpen()}?` is code for one of ANTLR's targets, which cannot run here
         --> G.g4:1:15
          |
        1 | grammar G; s: {this.isOpen()}? A {this.close();} | A A; A: 'a' {this.isLast()}? {this.count();};
          |               ^^^^^^^^^^^^^^^^
          |
          = note: the type needs `Clone`, and these methods:
                  fn is_last(&self, lexer: &Lexer<'_>) -> bool
                  fn count(&mut self, lexer: &mut Lexer<'_>)
                  fn is_open(&self, parser: &Parser<'_>) -> bool
                  fn close(&mut self, parser: &mut Parser<'_>)
          = help: add the option `hooks = Type`, and implement the generated trait `Hooks` for that type

        G.g4: 1 error
    "#]]);
    run("parse -f sexpr").shows(
        0,
        expect![[r#"
        (s a)
        note: hooks are not run: every predicate is taken to hold, and no action or filter changes a token
    "#]],
    );
    for words in ["parse --tokens", "trace"] {
        assert!(run(words).errors.contains("hooks are not run"), "{words}");
    }
    for words in ["check", "explain", "lr"] {
        run(words).output();
    }
    assert!(run("doc").output().contains("{this.isLast()}?"));
    assert!(run("generate").output().contains("fn is_open(&self, parser: &Parser<'_>) -> bool;"));
    assert_ne!(run_with(&[("g.bnf", "s ::= 'a';")], "check g.bnf -O hooks=T", "").status, 0);
}
