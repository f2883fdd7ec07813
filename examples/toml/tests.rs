use parsegen::ErrorKind;

use crate::grammar::toml::document;

fn value(text: &str) -> String {
    format!("{:?}", document(text).unwrap())
}

/// The text that the error points at, and its message.
fn mistake(text: &str) -> (&str, String) {
    let error = document(text).unwrap_err();
    (&text[error.span().range()], error.message().to_owned())
}

#[test]
fn keys_may_look_like_values() {
    let wanted = r#"{"1979-05-27": Boolean(true), "3": Table({"14": Float(3.14)}), "true": Integer(255)}"#;
    assert_eq!(value("\u{feff}3.14 = 3.14\r\n\r\ntrue = 0xf_f # all\r\n1979-05-27 = true"), wanted);
}

#[test]
fn headers_and_brackets_nest() {
    let wanted = r#"{"a": Array([Table({"b": Table({"c": Array([Array([]), Table({"d": Integer(1)})])})}), Table({})])}"#;
    assert_eq!(value("[[a]]\n[a.b]\nc = [[], # none\n  {\n d = 1, }\n]\n[[a]]"), wanted);
}

#[test]
fn strings_lose_their_quotes_and_escapes() {
    let wanted = r#"{"a\tb": String("\"one twoé\""), "c": String("\\n")}"#;
    assert_eq!(value("\"a\\tb\" = \"\"\"\n\"one \\\n   two\\xe9\"\"\"\"\nc = '\\n'"), wanted);
    assert_eq!(mistake(r#"a = "\ud800""#).1, r"`\ud800` is no character");
}

#[test]
fn a_date_must_exist() {
    let moment = value("a = 2000-02-29 23:59:60.25-01:30");
    assert!(moment.contains("second: 60, nanosecond: 250000000 }), offset: Some(-90)"), "{moment}");
    for date in ["1900-02-29", "2021-04-31", "2021-00-01", "24:00", "12:00:61", "2021-01-01T00:00+00:60"] {
        assert_eq!(mistake(&format!("a = {date}")).0, date);
    }
}

#[test]
fn nothing_is_defined_twice() {
    let documents = [
        "k = 1\n'k' = 2",
        "k = 1\n'k'.a = 2",
        "[k]\n['k']",
        "[k]\n[['k']]",
        "[[k]]\n['k']",
        "k = []\n[['k']]",
        "k = [{}]\n['k'.a]",
        "k = {}\n['k'.a]",
        "k.a = 1\n['k']",
        "[a.k]\n[a]\n'k'.b = 1",
        "a = { k = {}, 'k'.b = 1 }",
    ];
    for text in documents {
        assert_eq!(mistake(text), ("'k'", "this key is already defined".to_owned()), "{text}");
    }
    assert_eq!(value("[a.b]\n[a]\nc.d = 1\n[a.c.e]").matches("Table").count(), 4);
}

#[test]
fn what_is_too_large_is_refused() {
    assert_eq!(mistake("a = 9223372036854775808").1, "this integer does not fit 64 bits");
    assert_eq!(mistake("a = 1e999").1, "this float does not fit 64 bits");
    assert_eq!(mistake(&"a.".repeat(1000)).1, "this key has more than 80 parts");
    assert_eq!(document(&format!("a = {}", "[".repeat(1000))).unwrap_err().kind(), ErrorKind::Limit);
}
