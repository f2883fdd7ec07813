//! How much longer the functions of the module `recover` take than the plain ones, on valid text.

use benches::markdown::print_table;
use benches::{inputs, timing};
use std::hint::black_box;
use std::time::Duration;

/// Its actions cost next to nothing, which is the worst case.
#[parsegen::grammar]
mod arithmetic {
    use benches::model::div;

    bnf! {
        skip r"[ \t]+";
        token NUMBER: i64 ::= r"[0-9]+" =>? { text.parse() };

        pub lines: Vec<i64> ::= (expr "\n")*;
        expr: i64 ::= NUMBER | "(" expr ")"
                    > "-" operand=expr => { operand.wrapping_neg() }
                    > l=expr "*" r=expr => { l.wrapping_mul(r) } | l=expr "/" r=expr => { div(l, r) }
                    > l=expr "+" r=expr => { l.wrapping_add(r) } | l=expr "-" r=expr => { l.wrapping_sub(r) }
                    | #[recover] => { 0 };
    }
}

#[parsegen::grammar]
mod json {
    use benches::model::Json;

    bnf! {
        skip r"[ \t\r\n]+";
        token NUMBER ::= r"-?[0-9][0-9.eE+-]*";
        token STRING ::= r#""([^"\\]|\\.)*""#;

        pub value: Json<'input> ::= "null" => { Json::Null } | it=("true" | "false") => { Json::Bool(it == "true") }
                                  | it=NUMBER => { Json::Num(it) } | it=STRING => { Json::Str(it) }
                                  | "[" it=value ** "," "]" => { Json::Array(it) }
                                  | "{" it=(STRING ":" value) ** "," "}" => { Json::Object(it) }
                                  | #[recover] => { Json::Null };
    }
}

fn line<T: PartialEq>(
    name: &str,
    bytes: usize,
    plain: impl Fn() -> T,
    recover: impl Fn() -> T,
) -> Vec<String> {
    assert!(plain() == recover());
    let run = |index| {
        Vec::from_iter((0..1_000_000 / bytes + 1).map(|_| if index == 0 { plain() } else { recover() }))
    };
    let samples = timing::rounds(2, Duration::from_secs(2), run);
    vec![format!("{name}, {bytes} bytes"), format!("{:.2}", samples[0].speed_over(&samples[1]))]
}

fn main() {
    let (random, mut lines) = (&mut fastrand::Rng::with_seed(1), Vec::new());
    for bytes in [1_000_000, 100] {
        let text = &inputs::arithmetic(random, bytes);
        let (plain, recover) = (arithmetic::lines, arithmetic::recover::lines);
        lines.push(line(
            "Arithmetic",
            text.len(),
            || plain(black_box(text)).ok(),
            || recover(black_box(text)).0,
        ));
        let text = &inputs::json(random, bytes);
        let (plain, recover) = (json::value, json::recover::value);
        lines.push(line("JSON", text.len(), || plain(black_box(text)).ok(), || recover(black_box(text)).0));
    }
    print_table(&["Input", "Time of `recover`, over the plain function's"], &lines);
}
