//! Work grows in proportion to the text and to the grammar.

use super::*;

/// The steps for all the tokens of `text`, and the flaw of the last if it is invalid.
fn steps(grammar: &Grammar, text: &str) -> (usize, Option<Flaw>) {
    let lexicon = lexicon(grammar);
    let table = Table::new(&lexicon.table, &[]);
    let mut lexer = Lexer::new(&table, text);
    let (mut at, mut flaw) = (0, None);
    while at < text.len() {
        let (kind, end) = lexer.token(at);
        (at, flaw) = (end, (kind == INVALID).then(|| lexer.flaw(at)));
    }
    (lexer.steps(), flaw)
}

#[test]
fn falling_back_again_and_again_takes_linear_time() {
    for (rules, piece) in [
        ("A: 'a'; B: 'a'* 'b';", "a"),
        ("A: 'é'; B: ('ééé')* 'b';", "é"),
        ("C: '/*' .*? '*/'; O: .;", "/* "),
        ("S: '<' ~[>]* '>'; T: '[' ~[\\]]* ']'; O: [<[];", "<["),
        ("S: '<' ~[>]* '>';", "<"),
        ("C: '/*' (C | .)*? '*/';", "/* a /* b */ c */"),
    ] {
        let grammar = antlr(rules);
        let [short, long] = [500, 5_000].map(|count| steps(&grammar, &piece.repeat(count)).0);
        assert!(long <= 11 * short, "{rules}: {short} steps, then {long}");
    }
}

#[test]
fn comments_that_count_their_depth_take_linear_time_even_if_left_open() {
    let comments = grammar(r#"token C ::= "/*" (C | r"(?s).")*? "*/"; token O ::= r"(?s).";"#);
    for (open, close, missing) in [("/*", "*/", 0), ("/* ", "*/ ", 1), ("/*/", "", 0), ("/* /* */", "", 0)] {
        let text = |count| open.repeat(count) + &close.repeat(count - missing);
        let [short, long] = [500, 5_000].map(|count| steps(&comments, &text(count)));
        assert!(long.0 <= 11 * short.0, "{open}: {short:?}, then {long:?}");
        assert_eq!(long.1, (missing > 0 || close.is_empty()).then_some(Flaw::CutShort), "{open}");
    }
}

#[test]
fn a_greedy_loop_over_any_character_needs_no_search() {
    let comments = antlr("C: '/*' (C | .)* '*/'; O: .;");
    assert!(lexicon(&comments).automata.recursive.is_empty());
    let text = "/** a */ b ".repeat(5_000) + "/**/";
    check(&comments, &format!("{text}c"), &format!("C:{text} O:c"));
}

#[test]
fn a_recursive_token_with_too_many_readings_is_refused() {
    let comments = antlr("C: '/*' (C | .)*? '*/'; O: .;");
    assert_eq!(steps(&comments, &"/* ".repeat(2_000)).1, Some(Flaw::TooAmbiguous));
}

#[test]
fn a_long_chain_of_fragments_needs_no_stack() {
    let links = (0..5_000).map(|link| format!("fragment F{link} ::= \"a\" F{};", link + 1));
    let chain = grammar(&format!("token T ::= F0; {} fragment F5000 ::= \"b\";", String::from_iter(links)));
    let text = "a".repeat(5_000) + "b";
    check(&chain, &text, &format!("T:{text}"));
}

#[test]
fn thousands_of_keywords_in_any_case_are_all_found() {
    let rules = String::from_iter((0..3_000).map(|number| format!("K{number}: K E Y '{number}';")));
    let letters = "fragment K: [kK]; fragment E: 'e' | 'E'; fragment Y: [Yy];";
    let keywords = antlr(&format!("{rules} {letters} ID: [a-zA-Z0-9]+; W: ' ' -> skip;"));
    assert!(lexicon(&keywords).automata.dfa.rows.len() < 10);
    let text = String::from_iter((0..3_000).map(|number| format!("kEy{number} ")));
    let expected = String::from_iter((0..3_000).map(|number| format!("K{number}:kEy{number} ")));
    check(&keywords, &(text + "key3000"), &(expected + "ID:key3000"));
}

#[test]
fn a_condition_that_reads_far_is_not_read_again_for_each_token() {
    for (tokens, open, close) in [
        (r#"token T ::= "a" &r"a*b";"#, "a", ""),
        (r#"token T ::= "a" !r"(aaa)*b";"#, "a", ""),
        (r#"token T ::= "é" &(r"é*" EOF);"#, "é", ""),
        (r#"token T ::= "a"+ &r"a*b";"#, "a", ""),
        (r#"token T ::= r"(a\B)+b";"#, "a", ""),
        (r#"token T ::= "a" &(("a" !r"a*b")* "c");"#, "a", ""),
        (r#"token T ::= "a" &r"a{1,1000000}b";"#, "a", ""),
        (r#"fragment P ::= "(" (P | r"[^()]+")* ")"; token T ::= "(" &(P* ")=>");"#, "(ab", ")"),
        (r#"fragment P ::= "(" (P | r"[^()]+")* ")"; token T ::= "(" &(P* ")=>");"#, "(", ""),
        (r#"fragment P ::= "(" P* ")"; token T ::= ")" &(P* ";");"#, "(())", ""),
    ] {
        let grammar = grammar(&format!(r#"{tokens} token O ::= r"(?s).";"#));
        let [short, long] =
            [300, 3_000].map(|count| steps(&grammar, &(open.repeat(count) + &close.repeat(count))));
        assert!(long.0 <= 12 * short.0, "{tokens}: {short:?}, then {long:?}");
        assert_eq!(long.1, None, "{tokens}");
    }
}

#[test]
fn a_large_count_costs_no_more_to_build_than_a_small_one() {
    for body in [
        r#"r"\w{1,N}""#,
        r#"r"[0-9a-f]{N}""#,
        r#"("ab" | r"[0-9]+-"){2,N}"#,
        r#"r"(a{1,N}b?){1,N}""#,
        r#"r"((a{N}){N}){N}""#,
        r#"r"[ab]*a[ab]{N}""#,
        r#""(" (T | "a"){0,N} ")""#,
        r#""a" !r"b{N}""#,
    ] {
        let [small, large, huge] = ["4", "1000", "60000"].map(|count| {
            let body = body.replace('N', count);
            let lexicon = lexicon(&grammar(&format!(r#"token T ::= {body}; token ID ::= r"[a-z]+";"#)));
            (lexicon.automata.dfa.rows.len(), lexicon.table.len())
        });
        assert_eq!(large, huge, "{body}");
        // A counter has a few nodes of its own.
        assert!(large.0 <= small.0 + 2 && large.1 <= small.1 + 250, "{body}: {small:?}, then {large:?}");
    }
}

#[test]
fn a_large_count_is_exact() {
    let lengths = |tokens: &str, text: &str| {
        let grammar = grammar(tokens);
        let found = super::tokens(&grammar, &[], text);
        Vec::from_iter(
            found
                .split(' ')
                .map(|token| token.split_once(':').unwrap())
                .map(|(name, text)| format!("{name}{}", text.chars().count())),
        )
        .join(" ")
    };
    assert_eq!(lengths(r#"token W ::= r"\w{1,1000}";"#, &"aé".repeat(1_001)), "W1000 W1000 W2");
    let hash = r#"skip "-"; token H ::= r"[0-9a-f]{4096}"; token W ::= r"[a-z]+";"#;
    assert_eq!(
        lengths(hash, &[4_095, 4_096, 4_097].map(|count| "a".repeat(count)).join("-")),
        "W4095 H4096 W4097"
    );
    assert_eq!(lengths(r#"token T ::= r"(a{1,100}){1,100}";"#, &"a".repeat(10_001)), "T10000 T1");
    assert_eq!(
        lengths(r#"token T ::= r"(a{70}b){70}"; token O ::= r"a+b";"#, &("a".repeat(70) + "b").repeat(71)),
        "T4970 O71"
    );
    assert_eq!(
        lengths(r#"token T ::= r"[ab]*a[ab]{70}"; token O ::= "b";"#, &("ba".to_owned() + &"b".repeat(71))),
        "T72 O1"
    );
}

#[test]
fn the_steps_for_a_character_do_not_grow_with_a_count() {
    for (body, piece) in [
        (r"a{1,N}", "a"),
        (r"a{N}b", "a"),
        (r"(a{1,N}){1,N}", "a"),
        (r"(a{1,N}){1,N}?$", "a"),
        (r"(a|aa){1,N}", "a"),
        (r"([a-z]+ ?){1,N}", "abc "),
        (r"((a{1,N}b?){1,N}c?){1,N}", "aab"),
    ] {
        let steps = |count, length| {
            let grammar =
                grammar(&format!(r#"token T ::= r"{}"; token O ::= r"(?s).";"#, body.replace('N', count)));
            steps(&grammar, &piece.repeat(length)).0
        };
        let (short, long) = (steps("300", 700), steps("3000", 7_000));
        assert!(long <= 13 * short, "{body}: {short} steps, then {long}");
    }
}
