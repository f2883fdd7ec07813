//! Conditions and counters against the `regex` crates, and against a naive matcher where those have no such thing.

use std::collections::BTreeSet;

use fastrand::Rng;
use regex_automata::nfa::thompson::{self, pikevm::PikeVM};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

use super::*;

const ATOMS: [&str; 10] = ["a", "a", "b", "ab", "é", " ", r"\n", "[ab]", "[^a]", "(?s:.)"];
const ASSERTIONS: [&str; 20] = [
    "^",
    "$",
    r"\A",
    r"\z",
    "(?m:^)",
    "(?m:$)",
    "(?mR:^)",
    "(?mR:$)",
    r"(?-u:\b)",
    r"(?-u:\B)",
    r"(?-u:\<)",
    r"(?-u:\>)",
    r"(?-u:\b{start-half})",
    r"(?-u:\b{end-half})",
    r"(?u:\b)",
    r"(?u:\B)",
    r"(?u:\<)",
    r"(?u:\>)",
    r"(?u:\b{start-half})",
    r"(?u:\b{end-half})",
];
const GREEDY: [&str; 9] = ["*", "+", "?", "{2}", "{3}", "{1,3}", "{0,5}", "{2,}", "{4,7}"];
const LAZY: [&str; 6] = ["+", "+?", "{1,3}?", "{2}", "{2,5}?", "{1,4}"];

fn regex(random: &mut Rng, depth: u32, assertions: &[&str], repeats: &[&str]) -> String {
    let inner = |random: &mut Rng| regex(random, depth - 1, assertions, repeats);
    match if depth == 0 { 0 } else { random.u8(..8) } {
        0 => random.choice(ATOMS).unwrap().into(),
        1 | 2 => inner(random) + &inner(random),
        3 => format!("(?:{}|{})", inner(random), inner(random)),
        4 => format!("{}{}", inner(random), random.choice(assertions).unwrap_or(&"")),
        5 => format!("{}{}", random.choice(assertions).unwrap_or(&""), inner(random)),
        _ => format!("(?:{}){}", inner(random), random.choice(repeats).unwrap()),
    }
}

fn token_regex(random: &mut Rng, assertions: &[&str], repeats: &[&str]) -> String {
    let any = || Some(regex(random, 3, assertions, repeats));
    let is_empty = |regex: &String| regex_syntax::parse(regex).unwrap().properties().minimum_len() == Some(0);
    std::iter::from_fn(any).find(|regex| !is_empty(regex)).unwrap()
}

fn text(random: &mut Rng, pieces: &[&[u8]], longest: usize) -> Vec<u8> {
    let pieces = if random.bool() { pieces } else { &pieces[..random.usize(1..5)] };
    let longest = if random.u8(..4) == 0 { longest } else { 10 };
    (0..random.usize(1..longest)).flat_map(|_| *random.choice(pieces).unwrap()).copied().collect()
}

const TEXT: [&[u8]; 8] = [b"a", b"b", b"a", b" ", b"\n", b"\r", "é".as_bytes(), "…".as_bytes()];

/// The lexer of the tokens `T0`, `T1` and so on, with a counter for every count above `written_out`.
fn lexer_of(options: &str, bodies: &[String], fragments: &str, written_out: u32) -> Lexicon {
    // The second alternative keeps the reader from putting a mere literal first.
    let declare = |(index, body)| format!("token T{index} ::= {body} | r\"#+\";");
    let tokens = String::from_iter(bodies.iter().enumerate().map(declare));
    let grammar = testing::bnf_with(options, &format!("{tokens} {fragments} start ::= ();"));
    let is_recursive: Searched = |fragments, rule| fragments.is_recursive(rule);
    let built = crate::lexicon(&Rules::new(&grammar), is_recursive, written_out, &mut Vec::new());
    built.ok().flatten().unwrap_or_else(|| panic!("no lexer for {tokens}"))
}

/// Holds the token at each offset against the longest `end` of each of `count` tokens.
#[track_caller]
fn compare(
    lexicon: &Lexicon,
    (text, is_text): (&[u8], bool),
    count: usize,
    end: &mut dyn FnMut(usize, usize) -> Option<usize>,
    case: &dyn std::fmt::Debug,
) {
    let table = Table::new(&lexicon.table, &[]);
    let mut lexer =
        if is_text { Lexer::new(&table, str::from_utf8(text).unwrap()) } else { Lexer::new(&table, text) };
    for at in (0..text.len()).filter(|&at| !is_text || text[at] & 0xc0 != 0x80) {
        let expected =
            (0..count).rev().filter_map(|index| Some((index, end(index, at)?))).max_by_key(|it| it.1);
        let (kind, end) = lexer.token(at);
        let found = (kind != INVALID).then(|| (usize::from(kind) - 2, end));
        assert_eq!(found, expected, "{case:?} at {at} of \"{}\"", text.escape_ascii());
    }
}

fn compare_with_regexes(
    random: &mut Rng,
    regexes: &[String],
    kind: MatchKind,
    pieces: &[&[u8]],
    is_text: bool,
) {
    let bodies = Vec::from_iter(regexes.iter().map(|regex| format!("r\"{regex}\"")));
    let lexicon =
        lexer_of(if is_text { "" } else { "bytes" }, &bodies, "", random.choice([1, 1, 2, 3]).unwrap());
    let mut builder = PikeVM::builder();
    builder.configure(PikeVM::config().match_kind(kind));
    builder
        .syntax(syntax::Config::new().unicode(is_text).utf8(is_text))
        .thompson(thompson::Config::new().utf8(false));
    let machines = Vec::from_iter(regexes.iter().map(|regex| builder.build(regex).unwrap()));
    let mut caches = Vec::from_iter(machines.iter().map(PikeVM::create_cache));
    for text in (0..8).map(|_| text(random, pieces, 70)) {
        let end = &mut |index: usize, at| {
            let input = Input::new(&text).range(at..).anchored(Anchored::Yes);
            machines[index].find(&mut caches[index], input).map(|found| found.end())
        };
        compare(&lexicon, (&text, is_text), regexes.len(), end, &regexes);
    }
}

#[test]
fn assertions_and_counts_mean_what_they_do_to_the_regex_crate() {
    let random = &mut Rng::with_seed(7);
    for round in 0..rounds(150) {
        // Unicode's letters are slow to build.
        let assertions = [&[], &ASSERTIONS[..14], &ASSERTIONS[..14], &ASSERTIONS][round % 4];
        let regexes =
            Vec::from_iter((0..random.usize(1..4)).map(|_| token_regex(random, assertions, &GREEDY)));
        compare_with_regexes(random, &regexes, MatchKind::All, &TEXT, true);
    }
}

#[test]
fn so_they_do_in_bytes() {
    let random = &mut Rng::with_seed(8);
    let pieces = [&TEXT[..], &[b"\xff", b"\xc3"]].concat();
    for round in 0..rounds(20) {
        let assertion = ASSERTIONS[round % ASSERTIONS.len()];
        let regexes = [token_regex(random, &[assertion], &GREEDY), format!("(?s:.){assertion}")];
        compare_with_regexes(random, &regexes, MatchKind::All, &pieces, false);
    }
}

#[test]
fn and_behind_a_lazy_repeat() {
    let random = &mut Rng::with_seed(9);
    for _ in 0..rounds(100) {
        let [body, last] = [(); 2].map(|()| token_regex(random, &ASSERTIONS[..14], &LAZY));
        let regex = format!("(?:{body}){}{last}", random.choice(["*?", "{0,6}?"]).unwrap());
        compare_with_regexes(random, &[regex], MatchKind::LeftmostFirst, &TEXT, true);
    }
}

fn rounds(usual: usize) -> usize {
    std::env::var("PARSEGEN_GRAMMARS").map_or(usual, |count| count.parse().expect("a number"))
}

/// A pattern over ASCII.
enum Shape {
    OneOf(&'static str),
    End,
    LineStart,
    Sequence(Box<[Shape; 2]>),
    Choice(Box<[Shape; 2]>),
    Repeat(Box<Shape>, usize, Option<usize>),
    /// A pattern, and one that must or must not follow.
    Condition(Box<[Shape; 2]>, bool),
    /// The fragment `N`.
    Nest,
}

const NEST: &str = r#"fragment N ::= "(" (N | "a"+ !"b" | "b"){0,3} ")";"#;

impl Shape {
    fn new(random: &mut Rng, depth: u32) -> Self {
        let two = |random: &mut Rng| Box::new([(); 2].map(|()| Self::new(random, depth - 1)));
        match if depth == 0 { random.u8(..16) } else { random.u8(14..30) } {
            0 => Self::End,
            1 => Self::LineStart,
            2 => Self::Nest,
            3..16 => Self::OneOf(random.choice(["a", "b", "ab", "ab()", "(", "b\n"]).unwrap()),
            16..19 => Self::Sequence(two(random)),
            19..21 => Self::Choice(two(random)),
            21..26 => Self::Condition(two(random), random.bool()),
            _ => {
                let counts = [(0, None), (1, None), (0, Some(1)), (3, Some(3)), (1, Some(4)), (2, None)];
                let (min, max) = random.choice(counts).unwrap();
                Self::Repeat(Box::new(Self::new(random, depth - 1)), min, max)
            }
        }
    }

    fn written(&self) -> String {
        match self {
            Self::OneOf(members) => format!("r\"[{}]\"", members.escape_debug()),
            Self::End => "EOF".into(),
            Self::LineStart => "r\"(?m)^\"".into(),
            Self::Sequence(two) => format!("({} {})", two[0].written(), two[1].written()),
            Self::Choice(two) => format!("({} | {})", two[0].written(), two[1].written()),
            Self::Repeat(body, min, max) => {
                format!("({}{{{min},{}}})", body.written(), max.map_or(String::new(), |max| max.to_string()))
            }
            Self::Condition(two, holds) => {
                format!("({} {}{})", two[0].written(), if *holds { '&' } else { '!' }, two[1].written())
            }
            Self::Nest => "N".into(),
        }
    }

    /// Where its matches from any of `starts` end. Reading the end of the text leads one past it.
    fn ends(&self, text: &[u8], starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        if starts.is_empty() {
            return BTreeSet::new();
        }
        let each = starts.iter().copied();
        let follows = |shape: &Self, at: usize| !shape.ends(text, &[at.min(text.len())].into()).is_empty();
        match self {
            Self::OneOf(members) => each
                .filter(|&at| text.get(at).is_some_and(|&byte| members.contains(char::from(byte))))
                .map(|at| at + 1)
                .collect(),
            Self::End => each.filter(|&at| at >= text.len()).map(|_| text.len() + 1).collect(),
            Self::LineStart => each.filter(|&at| at == 0 || text[at.min(text.len()) - 1] == b'\n').collect(),
            Self::Sequence(two) => two[1].ends(text, &two[0].ends(text, starts)),
            Self::Choice(two) => &two[0].ends(text, starts) | &two[1].ends(text, starts),
            Self::Repeat(body, min, max) => {
                let mut ends = (0..*min).fold(starts.clone(), |ends, _| body.ends(text, &ends));
                let mut new = ends.clone();
                for _ in *min..max.unwrap_or(text.len() + min + 1) {
                    new = &body.ends(text, &new) - &ends;
                    ends.extend(&new);
                }
                ends
            }
            Self::Condition(two, holds) => {
                two[0].ends(text, starts).into_iter().filter(|&end| follows(&two[1], end) == *holds).collect()
            }
            Self::Nest => {
                let letters = Self::Repeat(Box::new(Self::OneOf("a")), 1, None);
                let letters = Self::Choice(
                    [Self::Condition([letters, Self::OneOf("b")].into(), false), Self::OneOf("b")].into(),
                );
                let inside = Self::Repeat(Self::Choice([Self::Nest, letters].into()).into(), 0, Some(3));
                Self::OneOf(")").ends(text, &inside.ends(text, &Self::OneOf("(").ends(text, starts)))
            }
        }
    }
}

#[test]
fn conditions_agree_with_a_naive_matcher() {
    let random = &mut Rng::with_seed(10);
    let pieces: [&[u8]; 8] = [b"a", b"b", b"(", b")", b"a", b"\n", b"(a)", b"(b(aa))"];
    for _ in 0..rounds(120) {
        let token = |_| {
            Shape::Sequence(
                [Shape::OneOf(random.choice(["a", "ab("]).unwrap()), Shape::new(random, 3)].into(),
            )
        };
        let shapes = Vec::from_iter((0..2).map(token));
        let bodies = Vec::from_iter(shapes.iter().map(Shape::written));
        let lexicon = lexer_of("", &bodies, NEST, random.choice([1, 4]).unwrap());
        for text in (0..6).map(|_| text(random, &pieces, 45)) {
            let ends = |index: usize, at| shapes[index].ends(&text, &[at].into()).last().copied();
            // A match that reads the end of the text is the longer.
            let end = &mut |index, at| {
                ends(index, at).filter(|&end| Some(end) >= ends(1 - index, at)).map(|end| end.min(text.len()))
            };
            compare(&lexicon, (&text, true), 2, end, &bodies);
        }
    }
}

#[test]
fn a_skipped_byte_order_mark_is_not_there_for_a_condition() {
    let lines = grammar(r##"token D ::= r"(?m)^#a"; token FIRST ::= r"\Ab"; token O ::= r"[#ab\n]";"##);
    check(&lines, "\u{feff}#a#a\n#a", "D:#a O:# O:a O:\n D:#a");
    check(&lines, "\u{feff}bb", "FIRST:b O:b");
}

#[test]
fn a_condition_may_end_a_skip_a_fragment_or_a_token_of_a_mode() {
    let text = grammar(
        r#"skip " " &" "; fragment WORD ::= r"[a-z]+" &("(" | EOF); #[push(call)] token F ::= WORD; token S ::= r" +?";
        mode call { #[pop] token CLOSE ::= ")" !")"; token O ::= r"[()]"; }"#,
    );
    check(&text, "   f())  g", "S:  F:f O:( O:) CLOSE:) S:  F:g");
}

#[test]
fn a_condition_counts_the_depth_of_a_comment_as_a_token_does() {
    let text = grammar(
        r#"fragment C ::= "<" (C | r"(?s).")*? ">"; token F ::= "f" &(C* "("); token O ::= r"[f<>(]";"#,
    );
    check(&text, "f<<>>(f<<>(", "F:f O:< O:< O:> O:> O:( O:f O:< O:< O:> O:(");
}

#[test]
fn a_condition_may_read_the_end_in_a_loop() {
    let text = grammar(r#"token A ::= "a" &(EOF+ "b"); token B ::= "a" &EOF+;"#);
    check(&text, "a", "B:a");
}

#[test]
fn a_keyword_is_looked_up_only_if_a_name_surely_matches_it() {
    let names = |name| grammar(&format!(r#"token IF ::= "if"; token ID ::= {name}; token O ::= r"[: ]";"#));
    check(&names(r#"r"[a-z]+" !":""#), "if if: iff", "IF:if O:  IF:if O:: O:  ID:iff");
    let counted = names(r#"r"[a-z]{1,1000}""#);
    assert_eq!(lexicon(&counted).automata.keywords.0.len(), 1);
    check(&counted, "if iff", "IF:if O:  ID:iff");
}

#[test]
fn rules_that_differ_in_their_last_condition_are_tested_in_turn() {
    let tokens = String::from_iter((0..40).map(|index| format!(r#"token T{index} ::= "a" &"={index};";"#)));
    let all = grammar(&(tokens + r#"token O ::= r"=[0-9]+;";"#));
    assert!(lexicon(&all).automata.dfa.rows.len() < 100);
    check(&all, "a=39;a=3;", "T39:a O:=39; T3:a O:=3;");
}

#[test]
fn conditions_count_in_the_search_for_tokens_that_never_win() {
    check_diagnostics(
        r#"token A ::= "a" &r"[x-z]"; token B ::= "a" &"y"; token C ::= "a" !"x"; token D ::= r"a\b"; token E ::= r"a^b";
        token F ::= "f" &"xy"; token G ::= "f" &"xy"; token H ::= "f" &"xz";"#,
        &expect![[r#"
            Warning: the token `B` can never win; the token `A` matches the same text, and wins the tie
            Warning: the token `D` can never win; the token `C` matches the same text, and wins the tie
            Warning: the token `E` can never win
            Warning: the token `G` can never win; the token `F` matches the same text, and wins the tie
        "#]],
    );
}

#[test]
fn a_token_with_a_large_count_can_be_found_never_to_win() {
    check_diagnostics(
        r#"token ID ::= r"[a-z0-9]+"; token HASH ::= r"[0-9a-f]{128}"; token NAME ::= r"[a-z]{1,1000}";
        token LONG ::= r"[a-z]{500}!"; token A ::= r"A{1,100}"; token MORE ::= r"A{1,200}"; token ALL ::= r"A+";"#,
        &expect![[r#"
            Warning: the token `HASH` can never win; the token `ID` matches the same text, and wins the tie
            Warning: the token `NAME` can never win; the token `ID` matches the same text, and wins the tie
        "#]],
    );
}

#[test]
fn a_condition_may_not_be_all_of_a_token_nor_depend_on_itself() {
    check_diagnostics(
        r#"token A ::= "a" !B; token B ::= "b" &A; token C ::= r"$" | "c";"#,
        &expect![[r#"
        Error: the token `C` can match the empty string
        Error: a condition here depends on itself, or on more than 16 others in a row
    "#]],
    );
}
