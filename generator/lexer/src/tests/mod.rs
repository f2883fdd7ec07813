mod bytes;
mod conditions;
mod growth;
mod random;

use expect_test::{Expect, expect};
use model::grammar::TokenId;
use parsegen_runtime::__private::lexer::{Finisher, Flaw, Lexer, Table};
use parsegen_runtime::__private::{END, INVALID};
use parsegen_runtime::Finish;

use super::*;

/// A grammar of these declarations alone.
fn grammar(tokens: &str) -> Grammar {
    testing::bnf(&format!("{tokens} start ::= ();"))
}

fn antlr(rules: &str) -> Grammar {
    let files = &mut |_: &str| Ok(format!("grammar G; start: ; {rules}").into_bytes());
    testing::from_file("", "G.g4", files).grammar
}

fn lexicon(grammar: &Grammar) -> Lexicon {
    let mut diagnostics = Vec::new();
    build(grammar, &mut diagnostics).unwrap_or_else(|| panic!("{diagnostics:?}"))
}

/// Each token as `NAME:text`, or `?:text` if it is invalid.
fn tokens(grammar: &Grammar, finishers: &[Finisher], text: &str) -> String {
    let lexicon = lexicon(grammar);
    let table = Table::new(&lexicon.table, finishers);
    let mut lexer = Lexer::new(&table, text);
    let (mut at, mut tokens) = (lexer.start(), Vec::new());
    loop {
        let start = lexer.skip(at);
        let (kind, end) = lexer.token(start);
        let name = match kind {
            END => return tokens.join(" "),
            INVALID if lexer.flaw(start) == Flaw::CutShort => "cut",
            INVALID => "?",
            _ => &grammar.tokens[TokenId(kind.into())].name,
        };
        tokens.push(format!("{name}:{}", &text[start..end]));
        at = end;
    }
}

#[track_caller]
fn check(grammar: &Grammar, text: &str, expected: &str) {
    assert_eq!(tokens(grammar, &[], text), expected);
}

fn check_diagnostics(tokens: &str, expected: &Expect) {
    let mut diagnostics = Vec::new();
    let is_built = build(&grammar(tokens), &mut diagnostics).is_some();
    assert_eq!(is_built, !has_errors(&diagnostics));
    let lines = diagnostics.iter().map(|Diagnostic { severity, message, labels, .. }| {
        let labels = String::from_iter(labels.iter().map(|(_, label)| format!("; {label}")));
        format!("{severity:?}: {message}{labels}\n")
    });
    expected.assert_eq(&String::from_iter(lines));
}

#[test]
fn the_longest_match_wins_and_falls_back() {
    let numbers = grammar(r#"token I ::= r"[0-9]+"; token F ::= r"[0-9]+\.[0-9]+"; token R ::= "..";"#);
    check(&numbers, "1.5..2", "F:1.5 R:.. I:2");
    check(&numbers, "1..2", "I:1 R:.. I:2");
    check(&numbers, "1é.x.", "I:1 ?:é ?:. ?:x cut:.");
}

#[test]
fn keywords_add_no_states() {
    let name = r#"skip " "; token ID ::= r"\p{XID_Start}\p{XID_Continue}*";"#;
    let both =
        grammar(&format!(r#"token IF ::= "if"; token OR ::= #[nocase] "or"; token É ::= "été"; {name}"#));
    check(&both, "if If iff i oR ore été étés", "IF:if ID:If ID:iff ID:i OR:oR ID:ore É:été ID:étés");
    assert_eq!(lexicon(&both).automata.dfa.rows.len(), lexicon(&grammar(name)).automata.dfa.rows.len());
}

#[test]
fn a_keyword_that_is_hidden_in_only_some_cases_stays_in_the_automaton() {
    let tokens = grammar(r#"skip " "; token OR ::= #[nocase] "or"; token ID ::= r"[a-z]+";"#);
    check(&tokens, "or OR Ore ore", "OR:or OR:OR OR:Or ID:e ID:ore");
}

#[test]
fn a_lazy_repeat_stops_its_own_rule_alone() {
    let comments = antlr("C: '/*' .*? '*/'; L: '/*a*/!'; O: .;");
    check(&comments, "/*a*/b*/", "C:/*a*/ O:b O:* O:/");
    check(&comments, "/*a*/!/*a", "L:/*a*/! O:/ O:* O:a");
    let strings = antlr(r#"S: '"' ('\\"' | .)*? '"'; O: .;"#);
    check(&strings, r#""a\"b""#, r#"S:"a\"b""#);
    check(&strings, r#""a\"b"#, r#"S:"a\" O:b"#);
}

#[test]
fn a_nested_comment_that_has_begun_must_finish() {
    let comments = grammar(
        r#"token C ::= "(*" (C | "'" r"(?s).*?" "'" | r"(?s).")*? "*)"; token TIMES ::= "(*)"; token O ::= r"(?s).";"#,
    );
    check(&comments, "(*a(*b*)c*)d", "C:(*a(*b*)c*) O:d");
    check(&comments, "a(*b(*c*)d", "O:a cut:(*b(*c*)d");
    check(&comments, "(*(*'*)'*)*)(*(*it's*)*)", "C:(*(*'*)'*)*) C:(*(*it's*)*)");
    check(&comments, "(*)a(*b*)", "TIMES:(*) O:a C:(*b*)");
}

#[test]
fn to_antlr_an_inner_opener_may_be_plain_text() {
    let comments = antlr("C: '/*' (C | .)*? '*/'; O: .;");
    check(&comments, "/*a/*b*/c*/d", "C:/*a/*b*/c*/ O:d");
    check(&comments, "/*a/*b*/c", "C:/*a/*b*/ O:c");
    let deep = "/* ".repeat(5_000) + &"*/ ".repeat(4_999) + "*/";
    check(&comments, &deep, &format!("C:{deep}"));
}

#[test]
fn a_fragment_that_ends_in_itself_is_a_loop() {
    let list = grammar(r#"fragment MORE ::= "a" ("," MORE)?; token L ::= MORE ";";"#);
    assert!(lexicon(&list).automata.recursive.is_empty());
    check(&list, "a,a,a;a;", "L:a,a,a; L:a;");
}

#[test]
fn the_end_of_the_input_counts_as_a_character() {
    let lines = antlr("K: 'ab'; W: [a-z]+; LAST: [a-z]+ EOF; C: '#' ~[\\n]* ('\\n' | EOF);");
    check(&lines, "ab#a\nab", "K:ab C:#a\n LAST:ab");
    check(&lines, "#", "C:#");
    check(&antlr("A: '()'; P: '(' P* ')' EOF;"), "()()", "A:() P:()");
    check(&antlr("P: '(' P* ')'; A: '()' EOF;"), "()()", "P:() A:()");
}

#[test]
fn an_antlr_lexer_that_is_too_large_to_determinize_is_searched() {
    // Many classes make the table pass its limit after few states.
    let letters = String::from_iter(('一'..).take(600));
    let grammar = antlr(&format!("A: [ab]* 'a' {}; K: 'if'; L: '{letters}'; O: .;", "[ab] ".repeat(12)));
    check(&grammar, "bbabbbbbbbbbbbbbif", "A:bbabbbbbbbbbbbb O:b K:if");
}

#[test]
fn to_antlr_a_byte_order_mark_is_a_character_if_a_token_can_start_with_it() {
    check(&antlr("FIELD: ~',' +;"), "\u{feff}a", "FIELD:\u{feff}a");
    check(&antlr("FIELD: [a-z]+;"), "\u{feff}a", "FIELD:a");
}

#[test]
fn modes_nest() {
    let strings = grammar(
        r#"#[push(text)] token OPEN ::= "'"; #[pop] token OUT ::= "}"; token ID ::= r"[a-z]+";
        mode text { #[pop] token CLOSE ::= "'"; #[push(default)] token IN ::= "{"; token TEXT ::= r"[^'{]+"; }"#,
    );
    check(&strings, "'a{b'c'}'}", "OPEN:' TEXT:a IN:{ ID:b OPEN:' TEXT:c CLOSE:' OUT:} CLOSE:' ?:}");
}

#[test]
fn an_empty_match_may_change_the_mode_but_not_for_ever() {
    let lexer = |rules: &str| {
        let files = &mut |path: &str| {
            Ok(match path.ends_with("L.g4") {
                true => format!("lexer grammar L; {rules}").into_bytes(),
                false => b"parser grammar P; options { tokenVocab = L; } start: ;".to_vec(),
            })
        };
        testing::from_file("", "P.g4", files).grammar
    };
    let leaves = lexer("A: 'a' -> pushMode(M); Q: 'q' -> more; mode M; B: 'b'; OUT: -> popMode, skip;");
    check(&leaves, "abbqaq", "A:a B:b B:b A:qa");
    check(&lexer("A: 'a'; GO: -> pushMode(M), more; mode M; BACK: -> popMode, more;"), "x", "?:x");
}

#[test]
fn a_finisher_decides_the_end() {
    let raw = grammar(r#"#[finish(close)] token RAW ::= r"<+"; token X ::= "x";"#);
    let close: Finisher =
        |opened, rest| rest.as_str().find(&">".repeat(opened.len())).map(|at| at + opened.len()).into();
    assert_eq!(tokens(&raw, &[close], "<<a>b>>x<a"), "RAW:<<a>b>> X:x cut:<a");
    assert_eq!(tokens(&raw, &[|_, _| Some(1).into()], "<é"), "?:< ?:é");
    assert_eq!(tokens(&raw, &[|_, _| Some(usize::MAX).into()], "<x"), "?:< X:x");
    assert_eq!(tokens(&raw, &[|_, _| Finish::Take(1).into()], "<x<é<"), "RAW:<x ?:< ?:é cut:<");
    assert_eq!(tokens(&raw, &[|_, _| Finish::Incomplete.into()], "<x"), "cut:<x");
    assert_eq!(tokens(&raw, &[|_, _| Finish::Invalid.into()], "<x"), "?:< X:x");
}

#[test]
fn a_byte_order_mark_is_skipped_unless_it_is_a_token() {
    check(&grammar(r#"token ANY ::= r"[^,]+";"#), "\u{feff}a", "ANY:a");
    check(&grammar(r#"token MARK ::= "\u{feff}"; token A ::= "a";"#), "\u{feff}a", "MARK:\u{feff} A:a");
}

#[test]
fn empty_and_left_recursive_tokens_are_errors() {
    check_diagnostics(
        r#"fragment F ::= "a"?; token T ::= F F; skip r"\s*"; token L ::= F M "x"; fragment M ::= L | "y";"#,
        &expect![[r#"
            Error: the pattern of `M` can start with itself; by way of `L`
            Error: the token `T` can match the empty string
            Error: this skipped pattern can match the empty string
        "#]],
    );
}

#[test]
fn tokens_that_never_win_are_reported() {
    check_diagnostics(
        r#"token ID ::= r"[a-z]+"; token HEX ::= r"[a-f]+"; token WORD ::= r"if|do"; token SOME ::= r"[a-z0-9]+";
        token ANY_CASE ::= r"[xX][yY]"; token UPPER ::= r"X(Y)"; token NAME ::= r"[A-Za-z]+"; token NONE ::= r"[a&&b]";"#,
        &expect![[r#"
            Warning: the token `HEX` can never win; the token `ID` matches the same text, and wins the tie
            Warning: the token `WORD` can never win; the token `ID` matches the same text, and wins the tie
            Warning: the token `UPPER` can never win; the token `ANY_CASE` matches the same text, and wins the tie
            Warning: the token `NONE` can never win
        "#]],
    );
}

#[test]
fn a_contextual_token_is_reported_only_if_its_rival_can_always_come() {
    check_diagnostics(
        r#"#[contextual] token ID ::= r"[a-z]+"; #[contextual] token HEX ::= r"[a-f]+";
        #[contextual] token UNIT ::= r"[k-m]"; token WORD ::= r"[x-z]+";
        pub s ::= "=" (ID | hex | UNIT | WORD) | "1" UNIT; hex ::= HEX;"#,
        &expect![[r#"
            Warning: the token `HEX` can never win; the token `ID` matches the same text, and wins the tie
        "#]],
    );
}

#[test]
fn a_lexer_that_is_too_large_is_refused() {
    let doubled = (0..20).map(|level| format!("fragment F{level} ::= F{0} F{0};", level + 1));
    check_diagnostics(
        &format!(r#"token T ::= F0; {} fragment F20 ::= "ab";"#, String::from_iter(doubled)),
        &expect![[r#"
            Error: the lexer needs more than 500000 characters and choices, with repeats written out
        "#]],
    );
    check_diagnostics(
        &format!(r#"token T ::= r"[ab]*a{}";"#, "[ab]".repeat(30)),
        &expect![[r#"
        Error: the lexer needs more than 60000 states
    "#]],
    );
}

#[test]
fn nothing_may_take_the_line_breaks_of_a_newline_token() {
    check_diagnostics(
        r##"#[newline] token NEWLINE; skip r"\s+"; token "\r\n"; skip "\\" NEWLINE | r"#.*";"##,
        &expect![[r#"
            Error: the token `"\r\n"` matches "\r\n", and so takes a line break from `NEWLINE`
            Error: this skipped pattern matches " \n", and so takes a line break from `NEWLINE`
        "#]],
    );
}
