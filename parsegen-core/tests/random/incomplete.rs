//! Holds `is_incomplete` of a prefix against trying every short continuation.
//!
//! A space is skipped and is in no token, so tokens that fit so far can always be completed to a sentence. More input
//! therefore helps exactly if some continuation, with a space after it, parses or fails only at its end.

use fastrand::Rng;
use parsegen_core::grammar::RuleId;
use parsegen_runtime::__private::Slice;

use crate::agree::FIRST_WINS;
use crate::subject::{Judgement, Subject};

const LETTERS: [&str; 3] = ["a", "b", "é"];
/// No token needs more letters than this to end, or to get past the others.
const LONGEST: u32 = 4;

/// The bodies of tokens, and literals. Some are keywords, and some hide only keywords.
const BODIES: &[&str] = &[
    r#"r"[ab]+""#,
    r#"r"a+""#,
    r#"r"(?:a|b|é)+""#,
    r#"r"[ab]{2}""#,
    r#"r"a[ab]?""#,
    r#"r"b+é""#,
    r#"r"é[ab]*é""#,
    r#"r"a+éa+""#,
    r#"r"é(?:a|b|é)*?bb""#,
    r#"r"(?:ab)+""#,
    r#"r"éa+""#,
    r#""b" r"[ab]*" EOF"#,
    r#"r"a+" !"b""#,
    r#""b" &"aé""#,
    r#"r"ab?" !("b" r"a*" "é")"#,
    r#"r"b[ab]\b""#,
    r#""é" ("b" | SELF) "a""#,
];
const LITERALS: &[&str] = &["a", "b", "é", "aa", "ab", "ba", "bb", "éa", "aé", "aba", "abb", "ééb", "baé"];

/// Gives how many errors were incomplete inside a token, and how many were not incomplete.
pub fn check(seed: u64) -> [usize; 2] {
    let random = &mut Rng::with_seed(seed);
    let (options, text) = grammar(random);
    let Judgement::Unambiguous(subject) = Subject::judge(&options, &text, 0) else { return [0, 0] };
    let interpreter = subject.interpreter();
    let parse = |input: &[u8]| match options.contains("bytes") {
        true => interpreter.prefix(RuleId(0), input),
        false => interpreter.prefix(RuleId(0), Slice::from(str::from_utf8(input).unwrap())),
    };
    let continuations = (0..=LONGEST).flat_map(|length| {
        (0..3_usize.pow(length)).map(move |number| {
            String::from_iter((0..length).map(|place| LETTERS[number / 3_usize.pow(place) % 3]))
        })
    });
    let continuations = Vec::from_iter(continuations.flat_map(|more| [format!("{more} "), more]));
    let mut counts = [0, 0];
    for _ in 0..25 {
        let input = String::from_iter(
            (0..random.usize(1..6)).map(|_| random.choice(["a", "a", "b", "b", "é", "é", " "]).unwrap()),
        );
        let Err(error) = parse(input.as_bytes()) else { continue };
        let helps = |more: &&String| {
            let longer = format!("{input}{more}");
            parse(longer.as_bytes()).err().is_none_or(|error| error.span().start == longer.len())
        };
        let witness = continuations.iter().find(helps);
        let context =
            format!("seed {seed}: {input:?} and {witness:?} give {error:?}, with `{options}`:\n{text}");
        // What a match falls back to without `EOF` or a condition, and what a token that nests runs into, are not followed further.
        let is_exact = !["EOF", "!", "&", r"\b", r#"("b" | T"#].iter().any(|part| text.contains(part));
        assert!(
            error.is_incomplete() == witness.is_some() || error.is_incomplete() && !is_exact,
            "{context}"
        );
        counts[usize::from(!error.is_incomplete())] += usize::from(error.span().start < input.len());
    }
    counts
}

/// The options and the text.
fn grammar(random: &mut Rng) -> (String, String) {
    let (mut text, mut symbols) = (String::from("skip \" \";\n"), Vec::new());
    for (index, body) in random.choose_multiple(BODIES, 3).into_iter().enumerate() {
        let body = body.replace("SELF", &format!("T{index}"));
        match random.u8(..8) {
            0 if !body.contains('T') => text += &format!("skip {body};\n"),
            1 => {}
            kind => {
                text += &format!(
                    "{}token T{index} ::= {body};\n",
                    if kind < 4 && random.bool() { "#[contextual] " } else { "" }
                );
                symbols.push(format!("T{index}"));
            }
        }
    }
    symbols.extend(random.choose_multiple(LITERALS, 4).iter().map(|literal| format!("{literal:?}")));
    symbols.extend((random.u8(..4) == 0).then(|| r#"#[split] "bb""#.to_owned()));
    let mut sequence = |least| {
        let items = (0..random.usize(least..4)).map(|_| {
            format!(
                "({}){}",
                random.choice(&symbols).unwrap(),
                random.choice(["", "", "", "?", "+"]).unwrap()
            )
        });
        Vec::from_iter(items).join(" ")
    };
    text += &format!("s ::= {} | {} | {} s {};\n", sequence(2), sequence(2), sequence(1), sequence(0));
    let option = random.choice(["", "", "bytes, ", "nocase, ", "contextual, "]).unwrap();
    (format!("{option}{FIRST_WINS}"), text)
}
