//! What a failed parse tells its caller.

use parsegen::{Error, ErrorKind};

#[parsegen::grammar]
mod calc {
    bnf! {
        skip r"\s+";
        token NUM: u8 ::= r"[0-9]+" =>? { text.parse() };
        #[name = "a string"]
        token STRING ::= r#""[^"]*""#;

        pub sum: u8 ::= l=sum "+" r=atom =>? { l.checked_add(r).ok_or("the sum\noverflows") }
                      | l=sum "/" r=@atom =>? { l.checked_div(r.0).ok_or(parsegen::ActionError::at(r.1, "zero")) }
                      | atom;
        atom: u8 ::= NUM | STRING => { 0 } | "(" sum ")";
    }
}

#[parsegen::grammar]
mod letters {
    bnf! {
        pub s ::= "$" o "x" "y" | "@" o "1" "z";
        o ::= "1" | ();
        pub many ::= "a" | "b" | "c" | "d" | "e" | "f" | "g" | "h" | "i" | "j" | "k" | "l" | "m" | "n";
    }
}

fn error(text: &str) -> Error {
    calc::sum(text).unwrap_err()
}

fn expected(error: &Error) -> Vec<&str> {
    let mut names = Vec::from_iter(error.expected());
    names.sort_unstable();
    names
}

#[test]
fn a_syntax_error_names_the_token_and_exactly_what_could_have_come() {
    let error = error("1 + (2 3)");
    assert_eq!((error.kind(), error.span().range()), (ErrorKind::Syntax, 7..8));
    assert_eq!(expected(&error), [r#"")""#, r#""+""#, r#""/""#]);
    assert_eq!(error.to_string(), r#"expected "+", "/" or ")", found "3" at line 1, column 8"#);
    assert_eq!(expected(&self::error("1 2")), [r#""+""#, r#""/""#, "end of input"]);
    assert_eq!(expected(&self::error(")")), [r#""(""#, "NUM", "a string"]);
}

#[test]
fn lookahead_does_not_move_the_error() {
    let error = letters::s("$1z").unwrap_err();
    assert_eq!((error.span().range(), expected(&error)), (2..3, vec![r#""x""#]));
    assert_eq!(expected(&letters::s("@1x").unwrap_err()), [r#""1""#, r#""z""#]);
}

#[test]
fn a_message_cuts_a_long_list_short() {
    let error = letters::many("$").unwrap_err();
    assert_eq!(error.expected().count(), 14);
    assert!(error.message().ends_with(r#""k" or one of 3 others, found "$""#), "{error}");
}

#[test]
fn incomplete_input_is_told_from_wrong_input() {
    for (text, is_incomplete) in
        [("", true), ("(1 + ", true), ("1 + \"a", true), ("1 )", false), ("1 #", false)]
    {
        assert_eq!(error(text).is_incomplete(), is_incomplete, "{text:?}");
    }
    assert_eq!(error("(1 + ").span().range(), 5..5);
}

#[test]
fn text_that_is_no_token_is_a_lexical_error_unless_a_syntax_error_comes_first() {
    let lexical = error("1 + é");
    assert_eq!((lexical.kind(), lexical.span().range()), (ErrorKind::Lexical, 4..6));
    assert_eq!(lexical.message(), r#"unrecognized text "é""#);
    assert_eq!(error("1 + + é").kind(), ErrorKind::Syntax);
}

#[test]
fn an_action_error_stands_at_its_alternative_or_where_it_chose() {
    let overflow = error(" 200 + 100 ");
    assert_eq!((overflow.kind(), overflow.span().range()), (ErrorKind::Action, 1..10));
    assert_eq!(overflow.to_string(), r"the sum\noverflows at line 1, column 2");
    assert_eq!(overflow.expected().count(), 0);
    assert_eq!(error("1 / 0").span().range(), 4..5);
    assert_eq!(error("1 + 300").span().range(), 4..7);
}

#[test]
fn lines_and_columns_count_characters() {
    for (text, place) in [("1 +\r\n\t\"é八\" )", (2, 7)), ("\u{feff})", (1, 1)), ("1 +\n", (2, 1))] {
        let error = error(text);
        assert_eq!((error.line(), error.column()), place, "{text:?}");
    }
}

#[test]
fn the_caret_stands_under_the_span() {
    let text = "1 +\r\n\t\"八\u{1b}\" 234 + 5\r\n";
    let rendered = r#"error: expected "+", "/" or end of input, found "234"
 --> 2:7
  |
2 |     "八\u{1b}" 234 + 5
  |                ^^^"#;
    assert_eq!(error(text).render(text).to_string(), rendered);
}

#[test]
fn a_huge_line_is_cut_around_the_span() {
    let text = format!("{0}) {0}", "0 + ".repeat(50_000));
    let rendered = error(&text).render(&text).to_string();
    let [.., source, carets] = Vec::from_iter(rendered.lines())[..] else { panic!("{rendered}") };
    assert!(source.len() < 160 && source.starts_with("1 | ...") && source.ends_with("..."), "{source}");
    assert_eq!(source.find(')'), carets.find('^'));
}

#[test]
fn rendering_survives_the_wrong_text() {
    for text in ["", "八八八八", "\n\n\n\n\n\n\n\n"] {
        assert!(error("1 + + 2").render(text).to_string().ends_with('^'));
    }
}

#[test]
fn an_error_is_small_and_goes_anywhere() {
    assert_eq!(size_of::<Result<(), Error>>(), size_of::<usize>());
    let boxed: Box<dyn std::error::Error + Send + Sync> = error(&String::from("+")).into();
    assert_eq!(boxed.downcast_ref(), Some(&error("+")));
}

#[parsegen::grammar(tree)]
mod shifts {
    bnf! {
        skip " ";
        skip "/*" r"(?s).*?" "*/";
        token ID ::= r"[a-z]+";

        pub shift ::= "1" > shift #[split] ">>" shift;
        pub any ::= "1" (">" | ">>" | #[split] ">>>" | #[split] ">>=") "1";
        pub generic ::= ID ("<" generic ">")?;
        pub ratio ::= "1" > ratio "/" ratio;
        pub binding ::= "let" name;
        name ::= if { next != "bad" } ID;
        pub sign ::= "1" (if { next != "-" } ("+" | "-"));
    }
}

#[parsegen::grammar(state = bool)]
mod switched {
    bnf! {
        token ID ::= r"[a-z]+";
        pub s ::= if { *state } ID | "1";
    }
}

#[test]
fn a_split_literal_is_expected_as_it_was_written() {
    for text in ["1 > 1", "1 >"] {
        let error = shifts::shift(text).unwrap_err();
        assert_eq!(error.message(), r#"expected ">>" or end of input, found ">""#);
        assert_eq!(shifts::tree::shift(text).errors()[0], error);
    }
    assert_eq!(expected(&shifts::shift("1 1").unwrap_err()), [r#"">>""#, "end of input"]);
    assert_eq!(expected(&shifts::any("1 1").unwrap_err()), [r#"">""#, r#"">>""#, r#"">>=""#, r#"">>>""#]);
    assert_eq!(expected(&shifts::generic("a<b<c").unwrap_err()), [r#""<""#, r#"">""#]);
}

#[test]
fn a_guard_refuses_only_the_text_that_it_saw() {
    let error = shifts::binding("let bad").unwrap_err();
    assert_eq!(expected(&error), ["ID"]);
    assert_eq!(error.message(), r#"expected ID, found "bad", which is not allowed here"#);
    assert_eq!(shifts::tree::binding("let bad").errors()[0], error);
    assert_eq!(shifts::prefix::binding("let bad "), Err(error));
    assert!(shifts::prefix::binding("let bad").unwrap_err().is_incomplete());
    assert_eq!(expected(&shifts::sign("1 -").unwrap_err()), [r#""+""#]);
}

#[test]
fn a_guard_that_ignores_the_token_refuses_them_all() {
    assert_eq!(switched::s("a", &mut false).unwrap_err().message(), r#"expected "1", found "a""#);
}

#[test]
fn an_unclosed_token_is_incomplete_even_if_it_begins_with_a_shorter_one() {
    let long = format!("1 /* {}", "/* x ".repeat(50));
    for (text, at, is_incomplete) in [
        ("1 /* x", 3, true),
        ("/* x", 0, true),
        (&long, 3, true),
        ("1 1 /* x", 2, false),
        ("1 /* x */ 1", 10, false),
        ("1 / * x", 4, false),
    ] {
        let error = shifts::ratio(text).unwrap_err();
        assert_eq!((error.span().start, error.is_incomplete()), (at, is_incomplete), "{text:?}");
        assert_eq!(shifts::tree::ratio(text).errors()[0], error);
    }
}

#[parsegen::grammar]
mod named {
    bnf! {
        skip " ";
        token ID ::= r"[a-z]+";
        token N ::= r"[0-9]+";

        #[name = "a program"]
        pub program ::= ("let" pattern "=" sum ";" | "do" effect ";" | "in" list!(sum) ";")*;
        #[name = "a pattern"]
        pattern ::= ID | "_";
        // A chain of levels, which becomes one function.
        #[name = "an expression"]
        sum ::= sum "+" product | product;
        product ::= product "*" power | power;
        #[name = "an operand"]
        power ::= power "^" atom | atom;
        atom ::= N | ID | "(" sum ")";
        // These start alike, and so are copied into `effect`.
        effect ::= call | store;
        #[name = "a call"]
        call ::= "[" sum "]" "!";
        #[name = "a store"]
        store ::= "[" sum "]" "=" sum | "_";
        #[name = "a list"]
        list!(item) ::= "[" item ** "," "]";
    }
}

#[test]
fn a_named_rule_stands_for_its_first_tokens() {
    for (text, wanted) in [
        ("let ;", "a pattern"),
        ("let a = ;", "an expression"),
        ("let a = 1 + ;", "an operand"),
        ("let a = 1 ^ ;", r#"ID, N or "(""#),
        ("do ;", "a call or a store"),
        ("do [1] ;", r#""=" or "!""#),
        ("in ;", "a list"),
        ("in [ ;", r#"an expression or "]""#),
        (";", r#""let", "do", "in" or end of input"#),
    ] {
        assert_eq!(named::program(text).unwrap_err().message(), format!(r#"expected {wanted}, found ";""#));
    }
    assert_eq!(expected(&named::program("let a = ;").unwrap_err()), [r#""(""#, "ID", "N"]);
}

#[parsegen::grammar]
mod wordy {
    bnf! {
        pub call ::= "(" (digit (("a" | "b" | "c" | "d" | "e" | "f" | "g" | "h" | "i" | "j" | "k" | "l") digit)*) ** "," ")";
        digit ::= "0" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "x" | "y";
    }
}

#[test]
fn a_long_list_is_summed_up_by_rule_and_keeps_its_delimiters() {
    assert_eq!(wordy::call("(,").unwrap_err().message(), r#"expected digit or ")", found ",""#);
    let error = wordy::call("(11").unwrap_err();
    assert!(error.message().ends_with(r#""i", ",", ")" or one of 3 others, found "1""#), "{error}");
    assert_eq!(error.expected().count(), 14);
}

#[parsegen::grammar]
mod pairs {
    bnf! {
        token KEY ::= r"[a-z]+";
        token VALUE ::= r"[^=\n]+";
        pub pair ::= KEY "=" VALUE;
    }
}

#[test]
fn a_text_that_another_pattern_took_is_said_to_be_that() {
    assert_eq!(
        pairs::pair("a=b").unwrap_err().message(),
        r#"expected VALUE, found "b", which was read as KEY"#
    );
    assert_eq!(pairs::pair("a==").unwrap_err().message(), r#"expected VALUE, found "=""#);
}

#[parsegen::grammar]
mod braces {
    bnf! {
        skip "_";
        #[push(default)] token "{";
        #[pop] token "}";
        pub block ::= "{" block* "}";
    }
}

#[test]
fn familiar_text_that_is_no_token_here_gets_what_was_expected() {
    for (text, message) in
        [("{}}", r#"expected end of input, found "}""#), ("{ }", r#"expected "{" or "}", found " ""#)]
    {
        let error = braces::block(text).unwrap_err();
        assert_eq!((error.message(), error.kind()), (message, ErrorKind::Lexical));
    }
}
