//! Reads a textbook's productions: one rule a line, and any symbol that is no head is a literal.
//!
//! `productions` cuts the lines into heads and symbols, and this module looks those up.

mod productions;
#[cfg(test)]
mod tests;
mod words;

use std::iter::once;

use model::diagnostic::words::too_large;
use model::dialect::Context;
use model::grammar::written::Style;
use model::grammar::{
    Alternative, Encoding, Grammar, Item, LexerRule, Mode, ModeId, Operand, Pattern, Rule, RuleId, Symbol,
    Token, TokenId, TokenSet,
};
use model::hashed::HashMap;
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use self::productions::{PRIMES, Word};

/// What is skipped between the literals of an input.
const BLANKS: [(char, char); 4] = [('\t', '\r'), (' ', ' '), ('\u{a0}', '\u{a0}'), ('\u{3000}', '\u{3000}')];

/// The longest symbol that is searched for the names of rules.
const MAX_GLUED: usize = 40;

/// Reads the file `source`. No rule of the result is public yet.
pub fn read(source: SourceId, mut context: Context) -> Option<Grammar> {
    context.require_own_lexer("a `.cfg` file");
    let Context { options, nocase, sources, diagnostics, .. } = context;
    let productions = productions::parse(source, sources.text(source)?, diagnostics)?;
    let mut grammar = without_rules(Location { source, start: 0, end: 0 });
    let mut rules = HashMap::new();
    for Word { text, location } in productions.iter().map(|production| &production.head) {
        let rule = || Rule { renamed: renamed(text), ..Rule::new((*text).to_owned(), *location) };
        rules.entry(key(text)).or_insert_with(|| grammar.rules.push(rule()));
    }
    let mut literals = HashMap::new();
    for production in &productions {
        let rule = rules[&key(production.head.text)];
        for (symbols, location) in &production.alternatives {
            let mut items = Vec::new();
            for word @ &Word { text, location } in symbols {
                let literal = if nocase { text.to_ascii_lowercase() } else { text.to_owned() };
                let symbol = match rules.get(&key(text)) {
                    Some(&rule) => Symbol::Rule { rule, operand: Operand::ByPosition },
                    None => {
                        let token = *literals.entry(literal).or_insert_with(|| {
                            diagnostics.extend(glued_head(text, &rules).map(|head| words::glued(word, head)));
                            add_literal(&mut grammar, word, options.encoding, nocase)
                        });
                        if grammar.tokens.len() > TokenId::LIMIT {
                            diagnostics.push(too_large(location, "tokens", TokenId::LIMIT));
                            return None;
                        }
                        Symbol::Tokens { set: TokenSet::of(token), named: None }
                    }
                };
                items.push(Item { symbol, label: None, location });
            }
            let alternative = grammar.alternatives.push(Alternative::new(rule, items, *location));
            grammar.rules[rule].alternatives.push(alternative);
        }
    }
    add_blanks(&mut grammar, options.encoding);
    Some(grammar)
}

fn without_rules(start: Location) -> Grammar {
    let mut grammar = Grammar::default();
    grammar.policies.has_no_marks = true;
    grammar.policies.style = Style { sign: "→", end: "", public: "", prime: Some('\'') };
    grammar.tokens = Token::reserved(start);
    grammar.modes.push(Mode { name: "default".into(), rules: Vec::new() });
    grammar
}

fn add_literal(grammar: &mut Grammar, word: &Word, encoding: Encoding, nocase: bool) -> TokenId {
    let text = encoding.literal(word.text);
    let (description, literal) = (Some(encoding.quoted(&text)), Some(text.clone()));
    add_token(
        grammar,
        Token { description, literal, ..Token::new(word.text, word.location) },
        Pattern::Literal { text, nocase },
    )
}

fn add_blanks(grammar: &mut Grammar, encoding: Encoding) {
    let blanks = BLANKS.into_iter().filter(|blank| encoding == Encoding::Utf8 || blank.0.is_ascii());
    let pattern = Pattern::Repeat {
        pattern: Box::new(Pattern::Class(blanks.collect_vec())),
        min: 1,
        max: None,
        is_lazy: false,
    };
    let token = Token { is_skipped: true, ..Token::new("skip", grammar.tokens[TokenId::END].location) };
    add_token(grammar, token, pattern);
}

fn add_token(grammar: &mut Grammar, token: Token, pattern: Pattern) -> TokenId {
    let (location, id) = (token.location, grammar.tokens.push(token));
    grammar.modes[ModeId(0)].rules.push(LexerRule::new(pattern, id, location));
    id
}

/// One name may be written with primes of several kinds.
fn key(name: &str) -> String {
    name.replace(PRIMES, "'")
}

/// `expr'` is `expr_prime`, and `<if-stmt>` is `if_stmt`.
fn renamed(name: &str) -> Option<String> {
    let spelled = key(name).replace('\'', "_prime");
    let is_sign = |character| !unicode_ident::is_xid_continue(character);
    let mut renamed = spelled.trim_matches(is_sign).replace(is_sign, "_");
    if !renamed.starts_with(|first| unicode_ident::is_xid_start(first) || first == '_') {
        renamed.insert_str(0, "rule_");
    }
    (renamed != name).then_some(renamed)
}

/// The head that a literal such as `aSb`, `(E)` or `AB` seems to hold, were it written with spaces.
fn glued_head<'a>(literal: &'a str, rules: &HashMap<String, RuleId>) -> Option<&'a str> {
    let cuts =
        literal.char_indices().map(|(at, _)| at).chain(once(literal.len())).take(MAX_GLUED).collect_vec();
    let is_head = |part: &str| rules.contains_key(&key(part));
    let parts = cuts
        .iter()
        .flat_map(|&start| cuts.iter().filter(move |&&end| end > start).map(move |&end| (start, end)));
    let mut heads = parts.map(|(start, end)| (&literal[..start], &literal[start..end], &literal[end..]));
    let stands_apart = |&(before, head, after): &(&str, &str, &str)| {
        let is_part_of_name = |character: char| character.is_alphanumeric() || "-_".contains(character);
        let is_capital = head.chars().all(char::is_uppercase);
        !before.ends_with(is_part_of_name) && !after.starts_with(is_part_of_name)
            || is_capital
                && (before.ends_with(|last: char| last.is_lowercase() || last.is_numeric())
                    || before.is_empty() && is_head(after))
    };
    heads.find(|part| is_head(part.1) && stands_apart(part)).map(|part| part.1)
}
