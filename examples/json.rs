//! Strict JSON, as RFC 8259 defines it.
//!
//! `cargo run --example json -- FILE` prints the file's value and exits with 0, or shows its first mistake
//! and exits with 1.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::{env, fs};

use parsegen::Error;

#[parsegen::grammar]
mod json {
    use std::borrow::Cow;

    use super::{Value, unescape};

    bnf! {
        skip r"[ \t\r\n]+";
        #[name = "a number"]
        token NUMBER: f64 ::= r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?" =>? { text.parse() };
        #[name = "a string"]
        token STRING: Cow<'input, str> ::= '"' (r#"[^"\\\x00-\x1F]"# | ESCAPE)* '"'
            => { unescape(&text[1..text.len() - 1]) };
        fragment ESCAPE ::= r#"\\["\\/bfnrt]"# | r"\\u[0-9a-fA-F]{4}";

        pub value: Value<'input>
            ::= "null"                        => { Value::Null }
              | "true"                        => { Value::Bool(true) }
              | "false"                       => { Value::Bool(false) }
              | number=NUMBER                 => { Value::Number(number) }
              | string=STRING                 => { Value::String(string) }
              | "[" items=value ** "," "]"    => { Value::Array(items) }
              | "{" members=member ** "," "}" => { Value::Object(members) };
        member: (Cow<'input, str>, Value<'input>) ::= STRING ":" value;
    }
}

/// Dropping and printing it recurse, but no deeper than the parser's nesting limit.
#[derive(Debug, PartialEq)]
pub(crate) enum Value<'input> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'input, str>),
    Array(Vec<Self>),
    Object(Vec<(Cow<'input, str>, Self)>),
}

/// Decodes escapes, which the lexer has checked. Half a surrogate pair becomes U+FFFD.
fn unescape(mut rest: &str) -> Cow<'_, str> {
    if !rest.contains('\\') {
        return Cow::Borrowed(rest);
    }
    let mut units = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (unit, length) = match escape.as_bytes()[0] {
            b'u' => (u16::from_str_radix(&escape[1..5], 16).expect("four hex digits"), 5),
            b'b' => (0x08, 1),
            b'f' => (0x0c, 1),
            b'n' => (0x0a, 1),
            b'r' => (0x0d, 1),
            b't' => (0x09, 1),
            itself => (itself.into(), 1),
        };
        units.extend(plain.encode_utf16().chain([unit]));
        rest = &escape[length..];
    }
    Cow::Owned(String::from_utf16_lossy(&units) + rest)
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Value<'_>, Error> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        Error::at(&String::from_utf8_lossy(bytes), at..at, "the file is not UTF-8")
    })?;
    json::value(text)
}

fn main() -> ExitCode {
    let [_, path] = &Vec::from_iter(env::args_os())[..] else {
        eprintln!("usage: json FILE");
        return ExitCode::from(2);
    };
    let Ok(bytes) = fs::read(path).inspect_err(|error| eprintln!("cannot read {}: {error}", path.display()))
    else {
        return ExitCode::from(2);
    };
    match parse(&bytes) {
        Ok(value) => {
            // A closed pipe only means that the reader has seen enough.
            _ = writeln!(BufWriter::new(io::stdout()), "{value:?}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}", error.render(&String::from_utf8_lossy(&bytes)));
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn builds_the_value() {
        let value = parse(br#"{"a\n\"": [-1.5e2, true, null, "\ud83d\ude00 \ud83d!"], "": {}}"#).unwrap();
        let expected = r#"Object([("a\n\"", Array([Number(-150.0), Bool(true), Null, String("😀 �!")])), ("", Object([]))])"#;
        assert_eq!(format!("{value:?}"), expected);
    }

    #[test]
    fn mistakes_are_located() {
        let cases: [(&[u8], _); 6] = [
            (b"", (1, 1)),
            (b"[1,\r\n 2,]", (2, 4)),
            (b"[01]", (1, 3)),
            (b"{} {}", (1, 4)),
            (b"{\"a\" 1}", (1, 6)),
            (b"[\n\"\xc3\xa9\xff\"]", (2, 3)),
        ];
        for (bytes, place) in cases {
            let error = parse(bytes).unwrap_err();
            assert_eq!((error.line(), error.column()), place, "{error}");
        }
    }

    #[test]
    fn whatever_depth_parses_can_be_printed_and_dropped() {
        let nested = |depth| "{\"a\":".repeat(depth) + "0" + &"}".repeat(depth);
        let depths = Vec::from_iter(0..100_000);
        let deepest = depths.partition_point(|&depth| parse(nested(depth).as_bytes()).is_ok()) - 1;
        assert!(deepest >= 500);
        assert!(format!("{:?}", parse(nested(deepest).as_bytes())).contains("Object"));
        assert_eq!(parse(nested(100_000).as_bytes()).unwrap_err().kind(), parsegen::ErrorKind::Limit);
    }
}
