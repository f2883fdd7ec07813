//! The lexer of a `.y` file, which reads the names of its tokens.
//!
//! After `%token PLUS "+"`, all of `PLUS`, `"+"` and `+` are that token.

use std::collections::{HashMap, HashSet};

use model::grammar::{Grammar, LexerRule, Mode, Pattern, Token, TokenId};
use model::source::Location;

pub fn add_lexer(grammar: &mut Grammar, names: &HashMap<&str, TokenId>, location: Location) {
    let mut written = Vec::from_iter(names.iter().map(|(&name, &token)| (token, name)));
    written.retain(|&(token, _)| token != TokenId::END);
    written.sort_unstable();
    let bare = written.iter().filter_map(|&(token, name)| Some((token, unquoted(name)?)));

    let (mut rules, mut taken) = (Vec::new(), HashSet::new());
    for (id, text) in written.iter().copied().chain(bare).filter(|&(_, text)| taken.insert(text)) {
        let token = &mut grammar.tokens[id];
        if token.literal.as_ref().is_none_or(|longer| longer.len() > text.len()) {
            token.literal = Some(text.to_owned());
        }
        let pattern = Pattern::Literal { text: text.to_owned(), nocase: false };
        rules.push(LexerRule::new(pattern, id, token.location));
    }

    // No rule takes it. It keeps `IFX` from being read as `IF X`.
    let word = grammar.tokens.push(Token::new("unknown", location));
    rules.push(LexerRule::new(run(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')]), word, location));
    let space = grammar.tokens.push(Token { is_skipped: true, ..Token::new("space", location) });
    rules.push(LexerRule::new(run(&[('\t', '\r'), (' ', ' ')]), space, location));
    grammar.modes.push(Mode { name: "default".to_owned(), rules });
}

fn unquoted(name: &str) -> Option<&str> {
    let inside = name.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
    (!inside.is_empty() && inside.trim() == inside).then_some(inside)
}

fn run(ranges: &[(char, char)]) -> Pattern {
    Pattern::Repeat { pattern: Pattern::Class(ranges.to_vec()).into(), min: 1, max: None, is_lazy: false }
}
