//! Puts random lexers with conditions and large counts through rustc, and holds their code against their table.

use std::fmt::Write;

use fastrand::Rng;

use crate::compiled;

const BODIES: &[&str] = &[
    r#"r"[ab]+""#,
    r#"r"[a-zé]+\b""#,
    r#"r"(?-u:\b)ab(?-u:\b)""#,
    r#"r"a b(?-u:\B)""#,
    r#"r"(?m)^a[^\n]*""#,
    r#"r"(?mR)b+$""#,
    r#"r"\A.""#,
    r#"r"(?m)^ +""#,
    r#"r"(?-u:\b{end-half})\n""#,
    r#""1." !r"[.a]" | r"1\.1+""#,
    r#"r"[ab]+" !".""#,
    r#"r"[ab]+" &(" "* "1")"#,
    r#"r"[^ ]+" &" ""#,
    r#""." (".." | "1" !"1")+"#,
    r#""b" &EOF"#,
    r#""ab" !"ab" !"1""#,
    r#""aa""#,
    r#"r"1+""#,
    r#"r"1+(\.1+)?(a1+)?""#,
    r#"r"\.[^.]*\.""#,
    r#"r"[ab]{1,70}""#,
    r#"r"[a1]{66}""#,
    r#"r"[^ ]{2,80}\.""#,
    r#"("a" | "ab" | "é"){1,68}"#,
    r#"r"\.{66,}""#,
    r#"r"1(?s:.){0,67}?b""#,
];
const SKIPS: &[&str] = &[r#"r"[ \n]+""#, r#"" ""#, r#"" " !"a""#, r#"r" {1,66}""#, r#"r"(?m)^\n| ""#];
const PIECES: &[&str] = &["a", "b", "ab", " ", " ", "\n", "\r", "1", ".", "1.", "é", "\0", "a b"];

const COMPARE: &str = r#"
macro_rules! compare {
    ($code:ident, $table:ident, $texts:expr) => {
        for text in $texts {
            let outcome = |result: Result<_, parsegen::Error>| result.map_err(|error| error.span().start);
            assert_eq!(outcome($code::all(text)), outcome($table::all(text)), "{} on {text:?}", stringify!($code));
            assert_eq!($code::prefix::two(text).ok(), $table::prefix::two(text).ok(), "{} on {text:?}", stringify!($code));
            assert_eq!($code::tree::all(text).dump(), $table::tree::all(text).dump(), "{} on {text:?}", stringify!($code));
            println!("{}", $code::all(text).is_ok());
        }
    };
}
"#;

pub fn check(seeds: std::ops::Range<u64>) {
    let (mut modules, mut calls) = (COMPARE.to_owned(), String::new());
    for seed in seeds {
        let random = &mut Rng::with_seed(seed);
        let mut bodies = random.choose_multiple(BODIES.iter().copied(), 4);
        random.shuffle(&mut bodies);
        bodies.push(random.choice([r#"r"(?s).""#, r#"r"(?s).""#, r#"r"[a.1]""#]).unwrap());
        let mut grammar = format!("skip {};\n", random.choice(SKIPS).unwrap());
        for (index, body) in bodies.iter().enumerate() {
            writeln!(grammar, "#[allow(shadowed_token)] token T{index}: (u8, usize) ::= {body} => {{ ({index}, text.len()) }};").unwrap();
        }
        grammar += "any: (u8, usize) ::= T0 | T1 | T2 | T3 | T4; pub all: Vec<(u8, usize)> ::= any*;
            pub two: ((u8, usize), (u8, usize)) ::= any any;";
        // A lexer with modes gets no code.
        let modes = r#"#[push(default)] skip "~~";"#;
        let (options, prefix) = if seed % 4 == 3 { ("bytes", ".map(str::as_bytes)") } else { ("", "") };
        for (name, more) in [("code", ""), ("table", modes)] {
            writeln!(
                modules,
                "#[parsegen::grammar(tree, {options})] mod {name}{seed} {{ bnf! {{ {grammar} {more} }} }}"
            )
            .unwrap();
        }
        let texts = Vec::from_iter((0..150).map(|_| text(random)));
        writeln!(calls, "compare!(code{seed}, table{seed}, {texts:?}{prefix});").unwrap();
    }
    let output = compiled::run(&format!("#![allow(warnings)]\n{modules}\nfn main() {{\n{calls}}}\n"));
    assert!(output.matches("true").count() > output.matches("false").count(), "too few texts are valid");
}

fn text(random: &mut Rng) -> String {
    let mut text = String::from(if random.u8(..10) == 0 { "\u{feff}" } else { "" });
    for _ in 0..random.usize(1..9) {
        let count = if random.u8(..6) == 0 { random.usize(28..84) } else { 1 };
        text += &random.choice(PIECES).unwrap().repeat(count);
    }
    text
}
