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
