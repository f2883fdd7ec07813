//! Gives the tokens of a model patterns that overlap, and holds the parser against a lexer that asks the Earley parser.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;
use parsegen_core::grammar::RuleId;
use parsegen_runtime::{ErrorKind, NodeKind};
use regex::Regex;

use crate::agree::FIRST_WINS;
use crate::earley::Symbol;
use crate::model::{Model, SYMBOLIC};
use crate::oracle::Oracle;
use crate::subject::{Judgement, Subject};
use crate::{generate, letters};

/// The first is that of `ID`, and the next two are skipped. One that is only letters is declared as a literal.
const PATTERNS: &[&str] = &[
    "x|yy",
    " +",
    "y y",
    "z",
    "y",
    "xy",
    "zz",
    "xz",
    "zyx",
    "yx",
    "z+",
    "[xyz]+",
    "[xz]+",
    "x[yz]*",
    "z[^z]*z",
    "[xyz][xyz ]*",
    "y*z",
    "[ z]",
    "(xy)+",
    "[yz]{2}",
    "[xyz]*y",
    "z y?",
    "[yz]+",
    "yy[xz]",
    "[xy]z*",
    "zx?",
    "y[ x]+",
    r"[xz]+\b",
    r"\by[yz]*",
    r"z y\b",
    r"\b[xyz]{1,70}\b",
    "[yz]{1,100}",
];

struct Pattern {
    regex: Regex,
    /// Some short texts that it matches.
    samples: Vec<String>,
}

static COMPILED: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let mut texts = vec![String::new()];
    for shorter in 0..1 + 4 + 16 {
        texts.extend("xyz ".chars().map(|next| format!("{}{next}", texts[shorter])).collect::<Vec<_>>());
    }
    let compile = |pattern| {
        let regex = Regex::new(&format!("^(?:{pattern})$")).unwrap();
        Pattern { samples: texts.iter().filter(|text| regex.is_match(text)).cloned().collect(), regex }
    };
    PATTERNS.iter().map(compile).collect()
});

struct Token {
    /// There is none for one that is skipped.
    letter: Option<u8>,
    pattern: usize,
    is_contextual: bool,
}

impl Token {
    fn is_literal(&self) -> bool {
        PATTERNS[self.pattern].chars().all(char::is_alphabetic)
    }

    fn declaration(&self, has_marks: bool) -> String {
        let body = format!("{}\"{}\"", if self.is_literal() { "" } else { "r" }, PATTERNS[self.pattern]);
        let mark = if self.is_contextual && has_marks { "#[contextual] " } else { "" };
        self.letter
            .map_or(format!("skip {body};\n"), |letter| format!("{mark}token {} ::= {body};\n", name(letter)))
    }
}

fn name(letter: u8) -> String {
    match letter {
        b'x' | b'y' | letters::NAME => "ID".into(),
        letters::HALF => name(b'&'),
        _ => format!("T{letter}"),
    }
}

/// Tells whether the model could be used, and panics where the two disagree.
pub fn check(seed: u64, model: &Model) -> bool {
    let (oracle, random) = (Oracle::new(model), &mut Rng::with_seed(seed));
    let mut rules = model.notation(SYMBOLIC).replace(letters::DECLARATIONS, "");
    let (is_option, has_guards) = (random.u8(..4) == 0, rules.contains("if {"));
    if model.reads_state() || rules.contains("#[split]") {
        return false;
    }
    let Some(mut tokens) = tokens(&oracle, has_guards, random) else { return false };
    tokens.iter_mut().for_each(|token| token.is_contextual |= is_option && token.letter.is_some());
    for letter in tokens.iter().filter_map(|token| token.letter).filter(|&letter| letter != letters::NAME) {
        rules = rules.replace(&letters::name(letter), &name(letter));
    }
    let text = String::from_iter(tokens.iter().map(|token| token.declaration(!is_option))) + &rules;
    let options = format!("tree, {}{FIRST_WINS}", if is_option { "contextual, " } else { "" });
    let Judgement::Unambiguous(subject) = Subject::judge(&options, &text, crate::thresholds(seed)) else {
        return false;
    };
    tokens.sort_by_key(|token| !token.is_literal());
    let interpreter = subject.interpreter();
    for (start, input) in model
        .public_rules()
        .flat_map(|it| generate::inputs(&oracle, it).into_iter().map(move |input| (it, input)))
    {
        let input = spell(&input, &tokens, random);
        let context = format!("seed {seed}: r{start} on {input:?}, with `{options}`:\n{text}");
        let (tree, values) = (
            interpreter.tree(RuleId(start as u32), &input),
            interpreter.values(RuleId(start as u32), &input),
        );
        assert_eq!(values.as_ref().err(), tree.errors().first(), "{context}");
        assert_eq!(tree.tokens().map(|leaf| leaf.text()).collect::<String>(), input, "{context}");
        let found = values.map(|_| {
            let leaf = |node: parsegen_runtime::Node| match node.kind() {
                NodeKind::Token(name) => Some((name.to_owned(), node.span().start)),
                _ => None,
            };
            Vec::from_iter(tree.root().preorder().filter_map(leaf))
        });
        let found = found.map_err(|error| {
            assert_ne!(error.kind(), ErrorKind::Limit, "{context}");
            (error.span().start, error.expected().filter(|_| !has_guards).map(str::to_owned).collect())
        });
        let mut wanted = reference(&oracle, start, &tokens, &input);
        if has_guards && let Err((_, expected)) = &mut wanted {
            expected.clear();
        }
        assert_eq!(found, wanted, "{context}");
    }
    true
}

/// A token for each letter of the model and some that are skipped, unless there are too few patterns.
fn tokens(oracle: &Oracle, has_guards: bool, random: &mut Rng) -> Option<Vec<Token>> {
    let symbols = oracle.productions.iter().flat_map(|production| &production.symbols);
    let letters = BTreeSet::from_iter(
        symbols.filter_map(|it| if let Symbol::Token(letter) = it { Some(*letter) } else { None }),
    );
    // The reference's guards know a token by its letter, so only `ID` may have the texts that they test for.
    let is_free = |&pattern: &usize| {
        !has_guards || !["x", "yy"].iter().any(|text| COMPILED[pattern].regex.is_match(text))
    };
    let mut unused = Vec::from_iter((3..PATTERNS.len()).filter(is_free));
    random.shuffle(&mut unused);
    let mut tokens = Vec::from_iter((1..random.usize(2..=3)).map(|pattern| Token {
        letter: None,
        pattern,
        is_contextual: false,
    }));
    for letter in letters {
        let pattern = if letter == letters::NAME { 0 } else { unused.pop()? };
        tokens.push(Token { letter: Some(letter), pattern, is_contextual: random.u8(..4) > 0 });
    }
    random.shuffle(&mut tokens);
    Some(tokens)
}

/// A text for some letters, which may well be read as others.
fn spell(input: &str, tokens: &[Token], random: &mut Rng) -> String {
    let word = |letter: u8| {
        let own = tokens.iter().find(|token| token.letter == Some(letter));
        let word = own.and_then(|token| random.choice(&COMPILED[token.pattern].samples)).cloned();
        word.unwrap_or_else(|| letters::word(letter)) + if random.bool() { " " } else { "" }
    };
    input.bytes().map(word).collect()
}

/// The name and the start of each token, or else the start of the error and what it expects.
type Reading = Result<Vec<(String, usize)>, (usize, BTreeSet<String>)>;

/// `tokens` are in the order in which they win a tie.
fn reference(oracle: &Oracle, start: usize, tokens: &[Token], text: &str) -> Reading {
    let (mut read, mut found, mut at) = (String::new(), Vec::new(), 0);
    while at < text.len() {
        let mut matches = Vec::new();
        for token in tokens {
            let regex = &COMPILED[token.pattern].regex;
            // The regex sees only the token, so its `\b` holds whatever letter stands outside.
            let pattern = PATTERNS[token.pattern];
            let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
            let splits_word = |end| {
                pattern.starts_with(r"\b") && is_letter(at.wrapping_sub(1))
                    || pattern.ends_with(r"\b") && is_letter(end)
            };
            let Some(end) =
                (at + 1..=text.len()).rfind(|&end| regex.is_match(&text[at..end]) && !splits_word(end))
            else {
                continue;
            };
            let letter =
                token.letter.map(|letter| if letter == letters::NAME { text.as_bytes()[at] } else { letter });
            let longer = letter.map(|letter| format!("{read}{}", char::from(letter)));
            let longer =
                longer.filter(|longer| oracle.chart(start, longer, None).viable_length() == longer.len());
            matches.extend((longer.is_some() || !token.is_contextual).then_some((end, token, longer)));
        }
        let longest = matches.iter().map(|it| it.0).max();
        matches.retain(|it| Some(it.0) == longest);
        let first = matches.first();
        let winner =
            first.filter(|it| it.2.is_some()).or(matches.iter().find(|it| it.1.is_contextual)).or(first);
        match winner {
            Some((end, Token { letter: None, .. }, _)) => at = *end,
            Some((end, Token { letter: Some(letter), .. }, Some(longer))) => {
                found.push((name(*letter), at));
                (read, at) = (longer.clone(), *end);
            }
            _ => break,
        }
    }
    let chart = oracle.chart(start, &read, None);
    if at == text.len() && chart.accepts() {
        return Ok(found);
    }
    Err((at, chart.expected().into_iter().map(|next| next.map_or("end of input".into(), name)).collect()))
}
