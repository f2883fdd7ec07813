//! Recovery makes the repair that a person would, and its errors say so.

use fastrand::Rng;
use parsegen::{Error, Tree};

use crate::c_like::{Mutation, c, valid_file};

#[parsegen::grammar(tree)]
mod uses {
    bnf! {
        skip r"\s+";
        token ID ::= r"[a-z]+";
        pub all ::= ("use" ID ";")*;
    }
}

/// As in many dialects of SQL, keywords can be names, and a last token takes any character.
#[parsegen::grammar(tree, ambiguity = "first")]
mod sql {
    bnf! {
        skip r"\s+" | "/*" r"(?s).*?" "*/";
        pub script ::= statement? (";" statement?)*;
        statement  ::= select | "create" ("table" name "(" name ++ "," ")" | "trigger" name "begin" (select ";")+ "end");
        select     ::= "select" ("*" | value) ("from" name)?;
        #[name = "a value"]
        value      ::= STRING | name > value ("/" | "*") value;
        name       ::= "abort" | "end" | "trigger" | ID;
        token ID ::= r"[a-z]+";
        token STRING ::= r"'[^']*'";
        #[allow(unused_token)]
        token OTHER ::= r".";
    }
}

fn messages(tree: &Tree<'_>) -> Vec<String> {
    tree.errors().iter().map(Error::to_string).collect()
}

/// The text with all the fixes applied, if each has a replacement.
fn fixed(tree: &Tree<'_>) -> Option<String> {
    let mut text = tree.text().to_owned();
    for fix in tree.errors().iter().rev().map(|error| error.fix().unwrap()) {
        text.replace_range(fix.span().range(), fix.replacement()?);
    }
    Some(text)
}

/// Takes out of `text` what stands between `«` and `»`, and checks that the fixes put it back.
#[track_caller]
fn undoes(text: &str) -> Vec<String> {
    let parts = Vec::from_iter(text.split(['«', '»']));
    let broken = String::from_iter(parts.iter().copied().step_by(2));
    let tree = c::tree::file(&broken);
    assert_eq!(fixed(&tree), Some(parts.concat()), "{:?}", tree.errors());
    assert_eq!(tree.errors().len(), parts.len() / 2);
    messages(&tree)
}

#[test]
fn two_lines_without_their_terminators_lack_two() {
    assert_eq!(
        undoes("void f() {\n  g(a)«;»\n  h(b)«;»\n}\n"),
        [r#"missing ";" at line 2, column 7"#, r#"missing ";" at line 3, column 7"#]
    );
}

#[test]
fn neighbouring_mistakes_each_get_their_error() {
    let tree = uses::tree::all("use; use; use; use; use a;");
    assert_eq!(
        messages(&tree),
        [4, 9, 14, 19].map(|column| format!("missing ID at line 1, column {column}"))
    );
    assert_eq!(uses::tree::all(&"use; ".repeat(100)).errors().len(), 100);
    undoes(&format!("int x = f(0{});", "«,» 1".repeat(20)));
}

#[test]
fn a_missing_closer_goes_where_the_indentation_ends() {
    let text = "void f() {\n  if (a) {\n    g(a);\n  }\n\nvoid h() {\n}\n";
    let (tree, plain) = (c::tree::file(text), c::file(text).unwrap_err());
    let [error] = tree.errors() else { panic!("{tree:?}") };
    let rendered = r#"error: missing "}" (to close the "{" on line 1)
 --> 4:4
  |
1 | void f() {
  |          - opened here
4 |   }
  |    ^"#;
    assert_eq!(error.render(text).to_string(), rendered);
    assert_eq!((error.opening().unwrap().range(), error.message_span().range()), (9..10, 35..35));
    // The span and the expected tokens stay those of the place where the mistake came to light.
    assert_eq!((error, error.line()), (&plain, 6));

    let filler = "  g(a, b + 1);\n".repeat(50);
    for line_break in ["\n", "\r\n"] {
        let block = format!("  while (a) {{\n    g(a);«\n  }}»\n{filler}");
        undoes(&format!("void f() {{\n{block}}}\n").replace('\n', line_break));
        undoes(&format!("void f() {{\n{block}{block}}}\n").replace('\n', line_break));
    }
}

#[test]
fn a_missing_opener_goes_where_the_indentation_begins() {
    undoes(&format!("void f() {{\n  while (a)«{{»\n{}  }}\n  h();\n}}\n", "    g(a);\n".repeat(10)));
}

#[test]
fn the_rest_of_the_text_tells_where_a_bracket_closes() {
    undoes("int x = size(a + 1«)»;");
    undoes(&format!("{}int x = size(a«)» + 1;", "int y = size(a) + 1;\n".repeat(8)));
}

#[test]
fn a_misspelled_keyword_is_corrected() {
    let tree = c::tree::file("void f() { retrun x; }");
    assert_eq!(messages(&tree), [r#"expected "return", found "retrun" at line 1, column 12"#]);
    assert_eq!(fixed(&tree).unwrap(), "void f() { return x; }");
}

#[test]
fn an_open_rule_is_closed_sooner_than_a_statement_dropped() {
    let tree = sql::tree::script("create trigger t begin\n  select a;\ncreate table b (c);");
    assert_eq!(fixed(&tree).unwrap(), "create trigger t begin\n  select a;\nend;\ncreate table b (c);");
    assert_eq!(
        tree.errors()[0].message(),
        r#"missing "end" and ";""#.to_owned() + r#" (to close the "create" on line 1)"#
    );
}

#[test]
fn a_missing_name_is_no_keyword() {
    assert_eq!(messages(&sql::tree::script("select * from;")), ["missing ID at line 1, column 14"]);
    assert!(!sql::tree::script("create table").to_sexpr().contains("abort"));
    assert_eq!(sql::tree::script("select a /;").errors()[0].message(), "missing a value");
}

#[test]
fn an_unclosed_string_or_comment_is_one_error_at_its_opening() {
    for (text, message) in [
        ("select 'a, b c from t;\nselect a;", "this string is never closed at line 1, column 8"),
        ("select a /* b c\n, d e", "this comment is never closed at line 1, column 10"),
    ] {
        assert_eq!(messages(&sql::tree::script(text)), [message]);
        assert_eq!(sql::script(text).unwrap_err().to_string(), message);
    }
    let tree = c::tree::file("int x = \"a;\nint y;");
    assert_eq!(messages(&tree), ["this string is never closed at line 1, column 9"]);
    assert_eq!(fixed(&tree), None);
}

#[test]
fn an_error_without_recovery_points_at_an_unclosed_bracket() {
    let text = "int x = f(a[1], (2);";
    let rendered = c::file(text).unwrap_err().render(text).to_string();
    assert!(rendered.ends_with("1 | int x = f(a[1], (2);\n  |          -         ^"), "{rendered}");
    assert_eq!(c::file("void f() { g(); ").unwrap_err().opening().unwrap().range(), 9..10);
    assert_eq!(c::file("int x = (1 + );").unwrap_err().opening(), None);
}

#[test]
fn the_fixes_of_any_mistakes_make_the_text_valid() {
    let (random, mut checked) = (&mut Rng::with_seed(5), 0);
    for round in 0..150 {
        let mut tokens = valid_file(random);
        (0..1 + round % 3).for_each(|count| Mutation::ALL[count].apply(&mut tokens, random));
        let gaps = [" ", " ", "\n", "\n  ", "\r\n\t", " // note\n"];
        let text =
            String::from_iter(tokens.iter().flat_map(|token| [token, gaps[random.usize(..gaps.len())]]));
        if let Some(fixed) = fixed(&c::tree::file(&text)) {
            assert_eq!(c::file(&fixed), Ok(()), "{text:?}");
            checked += 1;
        }
    }
    assert!(checked > 75, "{checked}");
}
