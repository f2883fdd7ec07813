//! The option `complete`.

use parsegen::Completion;

use crate::recover::{Token, blocks, supplied};

#[parsegen::grammar(complete)]
mod calls {
    bnf! {
        skip r"\s+" | r"//[^\n]*" | r"/\*(?s:.)*?\*/";
        #[name = "a name"] token ID ::= r"[a-zé]+";
        token STRING ::= r#""[^"\n]*""#;

        pub file ::= stmt*;
        stmt ::= "let" ID "=" sum ";";
        sum ::= sum "+" shift | shift;
        shift ::= shift #[split] ">>" field | field;
        field ::= field "." member | atom;
        member ::= ID;
        atom ::= ID | STRING | "(" sum ")";
    }
}

/// What has been typed, the tokens and the rules.
fn shown(text: &[u8], completion: &Completion) -> String {
    let [tokens, rules] = [Vec::from_iter(completion.tokens()), Vec::from_iter(completion.rules())];
    let typed = String::from_utf8_lossy(&text[completion.span().range()]);
    format!("{typed} / {} / {}", tokens.join(" "), rules.join(" "))
}

/// `|` marks the offset.
fn at(marked: &str) -> String {
    let text = marked.replace('|', "");
    shown(text.as_bytes(), &calls::complete::file(&text, marked.find('|').unwrap()))
}

#[test]
fn tokens_and_rules_are_those_of_the_grammar_as_written() {
    assert_eq!(at("|"), r#" / "let" EOF / file stmt"#);
    assert_eq!(at("let a = |"), r#" / ID STRING "(" / sum shift field atom"#);
    assert_eq!(at("let a = b + |;"), r#" / ID STRING "(" / shift field atom"#);
    assert_eq!(at("let a = b.|\nlet c = d;"), " / ID / member");
    assert_eq!(Vec::from_iter(calls::complete::file("let a = b ", 99).literals()), [">>", ";", "+", "."]);
}

#[test]
fn a_token_that_is_being_typed_is_completed_from_its_start() {
    assert_eq!(at("let a = b; le|"), r#"le / "let" EOF / stmt"#);
    assert_eq!(at("let a = b.fé|e;"), "fé / ID / member");
    assert_eq!(at(r#"let a = b + "x |y";"#), r#""x  / ID STRING "(" / shift field atom"#);
    assert_eq!(calls::complete::file("let é", 5).span().range(), 4..4);
}

#[test]
fn nothing_is_offered_in_a_comment() {
    assert_eq!([at("let // a|\nb"), at("let /* | */")], [" /  / "; 2]);
    assert_eq!(at("let /* */|"), " / ID / ");
}

#[test]
fn earlier_errors_are_repaired() {
    assert_eq!(at("let a = (b;\nlet = c ?? d;\nlet e = f\nlet g = h.|"), " / ID / member");
    assert_eq!(at("let a = b c.|;"), " / ID / member");
}

#[test]
fn the_margin_of_the_cursor_counts() {
    let at_end = |text: &[u8]| shown(text, &blocks::complete::file(text, text.len()));
    assert_eq!(at_end(b"a:\n  "), " / KEY / entry");
    assert_eq!(at_end(b"a:\n  b = \xff\n  "), " / DEDENT KEY / entry");
    assert_eq!(at_end(b"a:\n  b = 1\n"), " / KEY EOF / entry");
    assert_eq!(at_end(b"a\n  b = 1\nc = x \xff"), "x \u{fffd} / VALUE / ");
}

#[test]
fn own_tokens_are_completed() {
    let tokens = || {
        [(Token::Let, 0..3), (Token::Let, 4..7), (Token::Item(()), 8..10)]
            .map(|(token, at)| (Ok::<_, &str>(token), at))
    };
    let at = |offset| shown(b"let let ab ", &supplied::complete::all("let let ab ", offset, tokens()));
    assert_eq!([at(2), at(10), at(11)], [r#"le / "let" EOF / all one"#, "ab / ITEM / ", r#" / ";" / "#]);
}
