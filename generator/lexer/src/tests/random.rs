//! Random lexers against the `regex` crate, and the two matchers against each other.

use fastrand::Rng;
use regex::Regex;

use super::*;

const ATOMS: [&str; 12] = ["a", "b", "c", "ab", "é", "[aA]", "[ab]", "[^a]", "[a-c]", r"\pL", "[^bé]", "😀"];

fn pattern(random: &mut Rng, depth: u32, repeats: &[&str]) -> String {
    let inner = |random: &mut Rng| pattern(random, depth - 1, repeats);
    match if depth == 0 { 0 } else { random.u8(..6) } {
        0 => ATOMS[random.usize(..ATOMS.len())].into(),
        1 | 2 => inner(random) + &inner(random),
        3 => format!("(?:{}|{})", inner(random), inner(random)),
        _ => format!("(?:{}){}", inner(random), repeats[random.usize(..repeats.len())]),
    }
}

/// One that does not match the empty string.
fn token_pattern(random: &mut Rng, repeats: &[&str]) -> String {
    loop {
        let depth = random.u32(..4);
        let pattern = pattern(random, depth, repeats);
        if regex_syntax::parse(&pattern).unwrap().properties().minimum_len() != Some(0) {
            return pattern;
        }
    }
}

fn text(random: &mut Rng) -> String {
    let longest = if random.u8(..8) == 0 { 80 } else { 8 };
    (0..random.usize(1..longest))
        .map(|_| random.choice(['a', 'a', 'b', 'b', 'c', 'A', 'é', '😀']).unwrap())
        .collect()
}

/// The name and the end of the valid token at each offset, from one lexer that remembers its failures.
fn matches(grammar: &Grammar, lexicon: &Lexicon, text: &str) -> Vec<Option<(String, usize)>> {
    let table = Table::new(&lexicon.table, &[]);
    let mut lexer = Lexer::new(&table, text);
    let name = |kind: u16| grammar.tokens[TokenId(kind.into())].name.clone();
    let tokens = text.char_indices().map(|(at, _)| lexer.token(at));
    tokens.map(|(kind, end)| (kind != INVALID).then(|| (name(kind), end))).collect()
}

#[test]
fn the_longest_match_is_that_of_the_regex_crate() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..100 {
        let repeats = ["*", "+", "?", "{2}", "{1,3}", "{2,}"];
        let patterns = Vec::from_iter((0..random.usize(1..6)).map(|_| token_pattern(random, &repeats)));
        let declare = |(index, pattern)| format!("token T{index} ::= r\"{pattern}\";");
        let grammar = grammar(&String::from_iter(patterns.iter().enumerate().map(declare)));
        let lexicon = lexicon(&grammar);
        // Of `\pL` the texts hold only these, and the whole class is slow to compile.
        let anchored =
            |pattern: &String| Regex::new(&format!("^(?:{})$", pattern.replace(r"\pL", "[abcAé]")));
        let regexes = Vec::from_iter(patterns.iter().map(|pattern| anchored(pattern).unwrap()));
        // The reader puts a pattern that is a mere literal first.
        let order =
            grammar.modes.values().flat_map(|mode| &mode.rules).map(|rule| &grammar.tokens[rule.token].name);
        let order = Vec::from_iter(order.map(|name| (name, &regexes[name[1..].parse::<usize>().unwrap()])));
        for text in (0..8).map(|_| text(random)) {
            let longest = |(at, _)| {
                (at + 1..=text.len()).rev().filter(|&end| text.is_char_boundary(end)).find_map(|end| {
                    let (name, _) = order.iter().find(|(_, regex)| regex.is_match(&text[at..end]))?;
                    Some((name.to_string(), end))
                })
            };
            let expected = Vec::from_iter(text.char_indices().map(longest));
            assert_eq!(matches(&grammar, &lexicon, &text), expected, "{patterns:?} on {text}");
        }
    }
}

#[test]
fn a_lazy_repeat_ends_where_the_regex_crate_ends_it() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..100 {
        // Behind a lazy repeat, priority alone decides.
        let [body, last] = [(); 2].map(|()| token_pattern(random, &["+", "+?", "{1,2}?", "{2}"]));
        let pattern = format!("(?:{body})*?{last}").replace(r"\pL", "[a-cé]");
        let grammar = grammar(&format!("token T ::= r\"{pattern}\";"));
        let (lexicon, regex) = (lexicon(&grammar), Regex::new(&format!("^{pattern}")).unwrap());
        for text in (0..8).map(|_| text(random)) {
            let first = |(at, _)| regex.find(&text[at..]).map(|found| ("T".to_string(), at + found.end()));
            let expected = Vec::from_iter(text.char_indices().map(first));
            assert_eq!(matches(&grammar, &lexicon, &text), expected, "{pattern} on {text}");
        }
    }
}

#[test]
fn the_search_for_recursive_tokens_agrees_with_the_automaton() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..150 {
        let [one, other] = [(); 2].map(|()| token_pattern(random, &["*", "+", "?", "*?", "+?", "??"]));
        let with = |nested| {
            grammar(&format!(r#"token T ::= r"{one}" | "(" {nested} ")"; token U ::= r"{other}" | "!";"#))
        };
        let [regular, recursive] = [r#""x""#, "T"].map(with);
        let [automaton, search] = [&regular, &recursive].map(lexicon);
        assert_eq!(search.automata.recursive.len(), 1);
        for text in (0..8).map(|_| text(random)) {
            let expected = matches(&regular, &automaton, &text);
            assert_eq!(matches(&recursive, &search, &text), expected, "{one} and {other} on {text}");
        }
    }
}

/// The length of the comment that opens `text`, by counting its depth, unless it is never closed.
fn counted(text: &str, opener: &str, closer: &str) -> Option<usize> {
    let (mut rest, mut depth) = (&text[opener.len()..], 1);
    while depth > 0 {
        (rest, depth) = match (rest.strip_prefix(closer), rest.strip_prefix(opener)) {
            (Some(after), _) => (after, depth - 1),
            (_, Some(after)) => (after, depth + 1),
            _ => (&rest[rest.chars().next()?.len_utf8()..], depth),
        };
    }
    Some(text.len() - rest.len())
}

#[test]
fn nested_comments_agree_with_a_count_of_their_depth() {
    let random = &mut Rng::with_seed(4);
    let spellings = [
        "token T ::= OPEN (T | ANY)*? CLOSE;",
        "token T ::= OPEN (ANY | T)*? CLOSE;",
        "token T ::= C; fragment C ::= OPEN (C | ANY)*? CLOSE;",
        "token T ::= OPEN PART*? CLOSE; fragment PART ::= T | ANY;",
        "token T ::= OPEN BODY CLOSE; fragment BODY ::= (T | ANY)*?;",
        "token T ::= OPEN ANY*? (T ANY*?)*? CLOSE;",
    ];
    for (opener, closer) in [("/*", "*/"), ("(*", "*)"), ("<é-", "->"), ("[[", "]]")] {
        for spelling in spellings {
            let grammar = grammar(&format!(
                r#"{spelling} token O ::= ANY;
                fragment OPEN ::= "{opener}"; fragment CLOSE ::= "{closer}"; fragment ANY ::= r"(?s).";"#
            ));
            let lexicon = lexicon(&grammar);
            let pieces = [opener, opener, closer, closer, closer, &opener[..1], &closer[..1], "é"];
            for _ in 0..100 {
                let text = String::from_iter((0..random.usize(..14)).map(|_| random.choice(pieces).unwrap()));
                let token = |(at, first): (usize, char)| match text[at..].starts_with(opener) {
                    true => counted(&text[at..], opener, closer).map(|length| ("T".into(), at + length)),
                    false => Some(("O".into(), at + first.len_utf8())),
                };
                let expected = Vec::from_iter(text.char_indices().map(token));
                assert_eq!(matches(&grammar, &lexicon, &text), expected, "{spelling} on {text}");
            }
        }
    }
}
