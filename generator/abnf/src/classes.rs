//! Makes a token of each class of characters that no element tells apart.
//!
//! `"e"`, `DIGIT` and `ALPHA` become three: the two cases of `e`, the digits, and the other letters.

use std::iter::once;

use model::budget::Budget;
use model::diagnostic::Parsed;
use model::diagnostic::words::too_large;
use model::grammar::{Encoding, Grammar, LexerRule, Mode, Pattern, Token, TokenId, TokenSet};
use model::id::Id;
use model::lists::CollectVec;
use model::ordered::{Map, Set};
use model::source::Location;

use crate::parse::characters_in;
use crate::syntax::Ranges;

/// The most stretches that all sets may hold together.
const MAX_STRETCHES: usize = 5_000_000;

/// How many ranges the name of a token shows.
const MAX_NAMED: usize = 4;

pub struct Classes {
    /// The first character of each stretch that no range starts or ends in, and one past the last.
    starts: Vec<u32>,
    tokens: Vec<TokenId>,
}

impl Classes {
    /// Gives `grammar` its tokens and its lexer. [`TokenId::TEXT`] has the characters that no element matches.
    pub fn new(sets: Set<&Ranges>, encoding: Encoding, at: Location, grammar: &mut Grammar) -> Parsed<Self> {
        let everything = characters_in((0, u32::MAX), encoding);
        let ranges = sets.iter().copied().chain(once(&everything)).flatten();
        let starts = Set::from_iter(ranges.flat_map(|&(first, last)| [first, last + 1])).to_vec();
        let mut classes = Self { tokens: vec![TokenId::TEXT; starts.len()], starts };

        let (mut budget, mut next) = (Budget(MAX_STRETCHES), TokenId::TEXT.index());
        for set in sets {
            let (mut parted, stretches) = (Map::new(), classes.stretches(set));
            budget
                .spend(stretches.len())
                .map_err(|_| too_large(at, "ranges in its sets of characters", MAX_STRETCHES))?;
            for index in stretches {
                classes.tokens[index] = *parted.entry(classes.tokens[index]).or_insert_with(|| {
                    next += 1;
                    TokenId::new(next)
                });
            }
        }
        let members = classes.renumber(&everything);
        if members.len() + TokenId::TEXT.index() > TokenId::LIMIT {
            return Err(too_large(at, "tokens", TokenId::LIMIT).into());
        }
        add_tokens(members, encoding, at, grammar);
        Ok(classes)
    }

    pub fn tokens(&self, set: &Ranges) -> TokenSet {
        self.stretches(set).into_iter().map(|index| self.tokens[index]).collect()
    }

    pub fn token(&self, character: u32) -> TokenId {
        self.tokens[self.starts.partition_point(|&start| start <= character) - 1]
    }

    fn stretches(&self, set: &Ranges) -> Vec<usize> {
        let index = |character: u32| self.starts.partition_point(|&start| start < character);
        set.iter().flat_map(|&(first, last)| index(first)..index(last + 1)).collect_vec()
    }

    /// Numbers the classes by their first character, and gives the characters of each from [`TokenId::TEXT`] on.
    fn renumber(&mut self, everything: &Ranges) -> Vec<Vec<(char, char)>> {
        let (mut numbers, mut members) = (Map::of(TokenId::TEXT, 0), vec![Vec::new()]);
        for index in self.stretches(everything) {
            let number = *numbers.entry(self.tokens[index]).or_insert_with(|| members.len());
            members.resize(members.len().max(number + 1), Vec::new());
            members[number]
                .extend(char::from_u32(self.starts[index]).zip(char::from_u32(self.starts[index + 1] - 1)));
            self.tokens[index] = TokenId::new(TokenId::TEXT.index() + number);
        }
        members
    }
}

fn add_tokens(members: Vec<Vec<(char, char)>>, encoding: Encoding, at: Location, grammar: &mut Grammar) {
    grammar.tokens = Token::reserved(at);
    let mut rules = Vec::new();
    for ranges in members {
        let id = grammar.tokens.push(match &ranges[..] {
            _ if grammar.tokens.len() == TokenId::TEXT.index() => Token::new("text", at),
            ranges => {
                Token { literal: Some(sample(ranges).to_string()), ..Token::new(name(ranges, encoding), at) }
            }
        });
        rules.extend((!ranges.is_empty()).then(|| LexerRule::new(Pattern::Class(ranges), id, at)));
    }
    grammar.modes.push(Mode { name: "default".into(), rules });
}

/// A character that shows well in an example.
fn sample(ranges: &[(char, char)]) -> char {
    let is_member = |wanted: &char| ranges.iter().any(|&(first, last)| (first..=last).contains(wanted));
    ('a'..='z').chain('!'..='~').find(is_member).unwrap_or(ranges[0].0)
}

fn name(ranges: &[(char, char)], encoding: Encoding) -> String {
    let quoted = |character: char| encoding.quoted(&character.to_string());
    let mut names = match *ranges {
        [(upper, same), (lower, also)]
            if (upper, lower) == (same, also) && upper.eq_ignore_ascii_case(&lower) =>
        {
            return quoted(lower);
        }
        _ => ranges
            .iter()
            .take(MAX_NAMED)
            .map(|&(first, last)| match first == last {
                true => quoted(first),
                false => format!("{}...{}", quoted(first), quoted(last)),
            })
            .collect_vec(),
    };
    names.extend((ranges.len() > MAX_NAMED).then(|| "...".to_owned()));
    names.join("/")
}
