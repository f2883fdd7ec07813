//! `#[recover]` and the module `recover`.

use parsegen::{Error, ErrorKind, Span};

#[parsegen::grammar(tree, state = Vec<Span>)]
mod lets {
    use super::Span;

    bnf! {
        skip r"\s+";
        token ID ::= r"[a-z]+";
        token NUM: u8 ::= r"[0-9]+" =>? { text.parse() };

        pub file: String ::= all=stmt* => { all.join(" ") };
        stmt: String ::= "let" name=ID "=" value=expr end=";" => { state.push(span); format!("{name}={value}{end}") }
                       | #[recover] => { format!("<stmt {text:?}>") };
        pub expr: String ::= number=NUM => { number.to_string() }
                       | "(" expr ")"
                       | "[" items=expr ** "," "]" => { format!("{items:?}") }
                       > l=expr "/" r=expr =>? { if r == "0" { Err("by zero") } else { Ok(format!("({l}/{r})")) } }
                       > l=expr "+" r=expr => { format!("({l}+{r})") }
                       | #[recover] => { format!("<expr {text:?}>") };
        pub bare: Vec<u8> ::= NUM ++ ",";
    }
}

fn places<'a>(text: &'a str, errors: &[Error]) -> Vec<(ErrorKind, &'a str)> {
    errors.iter().map(|error| (error.kind(), &text[error.span().range()])).collect()
}

fn file(text: &str) -> (String, Vec<(ErrorKind, &str)>) {
    let (value, errors) = lets::recover::file(text, &mut Vec::new());
    let of_syntax = errors.iter().filter(|error| error.kind() != ErrorKind::Action);
    assert!(of_syntax.eq(lets::tree::file(text).errors()), "{text}: {errors:?}");
    (value.unwrap(), places(text, &errors))
}

#[test]
fn a_slip_in_punctuation_runs_the_usual_action_once() {
    let (text, mut spans) = ("let a = (1 + 2;\nlet b = 3\nlet c = 4;", Vec::new());
    let (value, errors) = lets::recover::file(text, &mut spans);
    assert_eq!(value.unwrap(), "a=(1+2); b=3; c=4;");
    assert_eq!(places(text, &errors), [(ErrorKind::Syntax, ";"), (ErrorKind::Syntax, "let")]);
    let texts = Vec::from_iter(spans.iter().map(|span| &text[span.range()]));
    assert_eq!(texts, ["let a = (1 + 2;", "let b = 3", "let c = 4;"]);
}

#[test]
fn a_made_up_token_that_starts_a_match_stands_at_its_next_token() {
    let (text, mut spans) = ("let a = 1;\n  b = 2;", Vec::new());
    assert_eq!(lets::recover::file(text, &mut spans).0.unwrap(), "a=1; b=2;");
    assert_eq!(&text[spans[1].range()], "b = 2;");
}

#[test]
fn the_innermost_rule_takes_a_missing_value() {
    assert_eq!(file("let a = ; let b = 1;").0, r#"a=<expr "">; b=1;"#);
    assert_eq!(file("let a = 1; let = 2 + 3; let b = 1;").0, r#"a=1; <stmt "let = 2 + 3;"> b=1;"#);
}

#[test]
fn failed_actions_and_syntax_errors_come_in_order() {
    let (value, errors) = file("let a = 1/0 + 2; let b = 1 let c = [300, 2/0];");
    assert_eq!(value, r#"a=(<expr "1/0">+2); b=1; c=["<expr \"300\">", "<expr \"2/0\">"];"#);
    let [action, syntax] = [ErrorKind::Action, ErrorKind::Syntax];
    assert_eq!(errors, [(action, "1/0"), (syntax, "let"), (action, "300"), (action, "2/0")]);
    assert_eq!(file("let a = 256; let b = 257;").1, [(action, "256"), (action, "257")]);
}

#[test]
fn a_break_outside_every_such_rule_leaves_no_value_but_all_errors() {
    let (value, errors) = lets::recover::bare("300, 1, 400", &mut Vec::new());
    assert_eq!((value, errors.len()), (None, 2));
    assert_eq!(lets::recover::bare("1, 2", &mut Vec::new()), (Some(vec![1, 2]), vec![]));
}

#[test]
fn limits_are_errors() {
    for text in ["(".repeat(3000), format!("1 + + 2 + {}", "(".repeat(3000))] {
        let (value, errors) = lets::recover::expr(&text, &mut Vec::new());
        assert!(value.is_none() && errors.iter().any(|error| error.kind() == ErrorKind::Limit));
    }
}

#[parsegen::grammar(state = Vec<&'input str>)]
mod types {
    bnf! {
        skip r"\s+";
        token ID ::= r"[a-z]+";

        pub file: Vec<&'static str> ::= stmt*;
        stmt: &'static str ::= "type" name=ID ";" => { state.push(name); "type" }
                             | type_name "*"? ID ";" => { "variable" }
                             | ID ++ "*" ";" => { "product" }
                             | #[recover] => { "broken" };
        type_name ::= if { state.contains(&next) } ID;
    }
}

#[test]
fn errors_that_hang_on_the_state_are_all_found() {
    let valid = "type t; t x; t * y; u * y;";
    assert_eq!(
        types::recover::file(valid, &mut Vec::new()),
        (types::file(valid, &mut Vec::new()).ok(), vec![])
    );

    let text = "u x; type t; t y; v z; a * b type u; u w;";
    let (value, errors) = types::recover::file(text, &mut Vec::new());
    assert_eq!(value.unwrap(), ["broken", "type", "variable", "broken", "product", "type", "variable"]);
    assert_eq!(places(text, &errors), ["x", "z", "type"].map(|place| (ErrorKind::Syntax, place)));
    assert_eq!(errors[0], types::file(text, &mut Vec::new()).unwrap_err());
}

#[parsegen::grammar(bytes, complete)]
pub mod blocks {
    bnf! {
        #[newline] token NEWLINE;
        #[indent] token INDENT;
        #[dedent] token DEDENT;
        skip " ";
        token KEY ::= r"[a-z]+";
        #[contextual] token VALUE ::= r"[^ \n][^\n]*";

        pub file: Vec<usize> ::= entry*;
        entry: usize ::= key=KEY "=" value=VALUE NEWLINE => { key.len() * value.len() }
                       | KEY ":" NEWLINE INDENT inner=entry+ DEDENT => { inner.iter().sum() }
                       | #[recover] => { 100 };
    }
}

#[test]
fn lines_contextual_tokens_and_bytes_recover() {
    assert_eq!(blocks::recover::file(b"a:\n  b = \xff y\nc = 1"), (Some(vec![3, 1]), vec![]));
    let (value, errors) = blocks::recover::file(b"a:\n  b = \xff y\n  = 12\nc\n  d = 1\n");
    assert_eq!((value, errors.len()), (Some(vec![103, 1]), 2));
}

pub enum Token<T> {
    Item(T),
    Semicolon,
    Let,
}

#[parsegen::grammar(tokens = Token<T>, generics = <T: Default, const BROKEN: usize>, tree, complete)]
pub mod supplied {
    use super::Token;

    bnf! {
        token ITEM: T ::= Token::Item(item) => { item };
        token ";" ::= Token::Semicolon;
        token "let" ::= Token::Let;

        pub(crate) all: Vec<(T, usize)> ::= one*;
        one: (T, usize) ::= "let" item=ITEM ";" => { (item, span.start) } | #[recover] => { (T::default(), BROKEN) };
    }
}

#[test]
fn own_tokens_keep_their_values_through_repairs() {
    let text = "la;l;lb?lc;";
    let tokens = || {
        text.char_indices().map(|(at, letter)| {
            let token = match letter {
                'l' => Ok(Token::Let),
                ';' => Ok(Token::Semicolon),
                '?' => Err("what?"),
                _ => Ok(Token::Item(letter)),
            };
            (token, at..at + 1)
        })
    };
    let (value, errors) = supplied::recover::all::<_, 99>(text, tokens());
    assert_eq!(value.unwrap(), [('a', 0), ('\0', 99), ('b', 5), ('c', 8)]);
    assert_eq!(places(text, &errors), [(ErrorKind::Syntax, ";"), (ErrorKind::Lexical, "?")]);
    assert_eq!(errors, supplied::tree::all(text, tokens()).errors());
}
