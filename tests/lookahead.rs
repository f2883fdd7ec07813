//! Decisions that one token does not settle, in generated parsers.

use parsegen::ErrorKind;

#[parsegen::grammar(linear)]
mod fixed {
    bnf! {
        pub s: u8 ::= a "x" "y" => { 1 } | b "x" "z" => { 2 };
        a ::= "k";
        b ::= "k";
    }
}

#[parsegen::grammar]
mod cyclic {
    bnf! {
        pub s: u8 ::= a* "x" => { 1 } | b* "y" => { 2 };
        a ::= "k";
        b ::= "k";
        pub each ::= (a | b ":")* "x" | (b | a ":")* "y";
    }
}

#[parsegen::grammar(state = Vec<char>)]
mod nested {
    bnf! {
        pub all ::= s*;
        s ::= p "x" | q "y";
        p ::= "(" p ")" => { state.push('p') } | "a";
        q ::= "(" q ")" => { state.push('q') } | "a";
    }
}

#[parsegen::grammar]
mod callers {
    bnf! {
        pub s: bool ::= "$" middle "x" | "@" middle "1" "x";
        middle: bool ::= opt "!"?;
        opt: bool ::= "1" => { true } | => { false };
    }
}

#[parsegen::grammar(ambiguity = "first")]
mod palindrome {
    bnf! {
        pub p: usize ::= "a" n=p "a" => { n + 1 } | "b" n=p "b" => { n + 1 } | => { 0 };
        pub quadratic ::= (unclosed "!" => {} | "a" => {})*;
        unclosed ::= "a" unclosed "b" => {} | "a" => {};
        pub rereading ::= ("a"+ "!" => {} | "a" => {})*;
    }
}

#[parsegen::grammar]
mod preferred {
    bnf! {
        skip " ";
        pub s: String ::= "if" yes=s #[prefer] ("else" no=s)? => { format!("({yes}|{})", no.unwrap_or_default()) }
                        | "try" body=s "else" "." => { format!("[{body}]") }
                        | "go" => { "go".into() };
    }
}

#[parsegen::grammar(state = Vec<String>)]
mod guarded {
    bnf! {
        skip " ";
        token ID ::= r"[a-zA-Z]+";

        pub block: Vec<char> ::= (statement ";")*;
        statement: char ::= "type" name=ID => { state.push(name.into()); 't' }
                          | declaration => { 'd' }
                          | product => { 'e' };
        declaration ::= type "*"* ID;
        type ::= "int" | if { state.iter().any(|name| name == next) } ID;
        product ::= ID ++ "*";

        pub cast: char ::= "(" type ")" cast => { 'c' } | atom => { 'a' };
        atom ::= ID | "(" cast ")";

        pub command: char ::= if { next == "print" } ID ID => { 'p' } | ID "=" ID => { '=' };
    }
}

#[test]
fn a_fixed_number_of_tokens() {
    assert_eq!([fixed::s("kxy"), fixed::s("kxz")], [Ok(1), Ok(2)]);
    assert_eq!(fixed::s("kxx").unwrap_err().span().start, 2);
}

#[test]
fn any_number_of_tokens() {
    let many = "k".repeat(10_000);
    assert_eq!([cyclic::s(&format!("{many}x")), cyclic::s(&format!("{many}y"))], [Ok(1), Ok(2)]);
    assert!(cyclic::s(&many).unwrap_err().is_incomplete());
    assert_eq!(cyclic::each("kk:ky"), Ok(()));
}

#[test]
fn behind_nested_brackets_and_without_running_actions() {
    let mut actions = Vec::new();
    assert_eq!(nested::all("((a))y(a)x((a))x", &mut actions), Ok(()));
    assert_eq!(String::from_iter(actions), "qqppp");
    let error = nested::all("((a)x", &mut Vec::new()).unwrap_err();
    assert_eq!((error.span().start, Vec::from_iter(error.expected())), (4, vec![r#"")""#]));
}

#[test]
fn lookahead_through_very_deep_nesting_gives_an_error() {
    let text = format!("{}a{}x", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(nested::all(&text, &mut Vec::new()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn by_the_callers_with_a_cold_or_warm_cache_on_any_thread() {
    let parse_all = || {
        for _ in 0..50 {
            assert_eq!(
                ["$1x", "@1x", "@11x", "$x"].map(callers::s),
                [Ok(true), Ok(false), Ok(true), Ok(false)]
            );
            assert_eq!(callers::s("$11x").unwrap_err().span().start, 2);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(parse_all)));
}

#[test]
fn by_the_whole_input() {
    assert_eq!(["abba", "aaaa", "abaaaaba"].map(palindrome::p), [Ok(2), Ok(2), Ok(4)]);
    assert_eq!(palindrome::p(&"a".repeat(100)), Ok(50));
    assert_eq!(palindrome::p("abab").unwrap_err().span().start, 4);
}

#[test]
fn too_much_lookahead_is_an_error() {
    let error = palindrome::quadratic(&"a".repeat(20_000)).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains("lookahead"), "{error}");
    assert_eq!(palindrome::quadratic(&"a".repeat(500)), Ok(()));
}

/// Were each choice to read all that is left, the limit on lookahead would end the parse.
#[test]
fn a_long_run_is_not_read_again_for_each_choice() {
    assert_eq!(palindrome::rereading(&"a".repeat(200_000)), Ok(()));
}

#[test]
fn prefer_loses_no_sentence() {
    assert_eq!(preferred::s("if if go else go").unwrap(), "((go|go)|)");
    assert_eq!(preferred::s("try if go else .").unwrap(), "[(go|)]");
}

#[test]
fn a_guard_in_a_called_rule_settles_the_choice() {
    assert_eq!(guarded::block("T * x; type T; T * x; int y;", &mut Vec::new()), Ok(vec!['e', 't', 'd', 'd']));
}

#[test]
fn errors_follow_what_the_guards_said() {
    let start = |text| guarded::block(text, &mut Vec::new()).unwrap_err().span().start;
    assert_eq!(start("T x;"), 2);
    assert_eq!(start("type T; T x * y;"), 12);
}

#[test]
fn a_guard_that_holds_leaves_the_choice_to_the_input_where_it_can() {
    let command = |text| guarded::command(text, &mut Vec::new()).map_err(|error| error.span().start);
    assert_eq!(["print x", "print = x", "say x"].map(command), [Ok('p'), Ok('='), Err(4)]);
}

#[test]
fn a_guard_behind_a_prefix_that_another_rule_shares() {
    assert_eq!(guarded::cast("(T) x", &mut vec!["T".into()]), Ok('c'));
    assert_eq!(guarded::cast("(T)", &mut Vec::new()), Ok('a'));
}
