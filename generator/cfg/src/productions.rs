//! Cuts the lines of a file into heads, alternatives and symbols.

use model::diagnostic::Diagnostic;
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use crate::words;

const SIGNS: [&str; 4] = ["->", "→", "::=", "：：="];
const BARS: [char; 2] = ['|', '｜'];
const EMPTY_WORDS: [&str; 3] = ["ε", "ϵ", "λ"];
pub const PRIMES: [char; 3] = ['\'', '′', '’'];

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub location: Location,
}

pub struct Production<'a> {
    pub head: Word<'a>,
    pub alternatives: Vec<(Vec<Word<'a>>, Location)>,
}

/// There are none after a mistake.
pub fn parse<'a>(
    source: SourceId,
    text: &'a str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Production<'a>>> {
    let word = |part: &'a str| {
        let start = (part.as_ptr().addr() - text.as_ptr().addr()) as u32;
        Word { text: part, location: Location { source, start, end: start + part.len() as u32 } }
    };
    let (mut productions, mut mistakes) = (Vec::<Production>::new(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let sign = SIGNS.iter().filter_map(|sign| Some((line.find(sign)?, sign.len()))).min();
        let (sign, body) = match (line.strip_prefix(BARS), sign) {
            (Some(body), _) => (&line[..line.len() - body.len()], body),
            (None, Some((at, length))) => {
                let head = line[..at].trim_end();
                if head.is_empty() || head.contains(char::is_whitespace) || EMPTY_WORDS.contains(&head) {
                    mistakes.push(words::bad_head(word(&line[..at + length]).location));
                }
                productions.push(Production { head: word(head), alternatives: Vec::new() });
                line[at..].split_at(length)
            }
            (None, None) => {
                mistakes.push(words::no_sign(word(line).location));
                continue;
            }
        };
        match productions.last_mut() {
            Some(production) => {
                let symbols = body.split_whitespace().flat_map(around_bars).map(word);
                add_alternatives(word(sign).location, symbols, &mut production.alternatives);
            }
            None if mistakes.is_empty() => mistakes.push(words::no_rule_before(word(sign).location)),
            None => {}
        }
    }
    let is_sound = mistakes.is_empty();
    diagnostics.append(&mut mistakes);
    is_sound.then_some(productions)
}

/// An alternative with no symbol has the place of the sign or the bar before it.
fn add_alternatives<'a>(
    sign: Location,
    symbols: impl Iterator<Item = Word<'a>>,
    alternatives: &mut Vec<(Vec<Word<'a>>, Location)>,
) {
    let (mut alternative, mut is_first) = ((Vec::new(), sign), true);
    for symbol in symbols {
        if symbol.text.strip_prefix(BARS) == Some("") {
            alternatives.push(std::mem::replace(&mut alternative, (Vec::new(), symbol.location)));
            is_first = true;
            continue;
        }
        alternative.1 =
            if std::mem::take(&mut is_first) { symbol.location } else { alternative.1.to(symbol.location) };
        alternative.0.extend(Some(symbol).filter(|symbol| !EMPTY_WORDS.contains(&symbol.text)));
    }
    alternatives.push(alternative);
}

/// `a|b` is two alternatives, but `||` and `|=` are operators.
fn around_bars(word: &str) -> Vec<&str> {
    let is_at_edge = word.starts_with(BARS) || word.ends_with(BARS);
    if is_at_edge && !word.contains(char::is_alphanumeric) || word.contains("||") {
        return vec![word];
    }
    let parts = word.split_inclusive(BARS).flat_map(|part| {
        let (symbol, bar) = part.split_at(part.trim_end_matches(BARS).len());
        [symbol, bar]
    });
    parts.filter(|part| !part.is_empty()).collect_vec()
}
