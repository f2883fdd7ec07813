//! Gives a [`TokenId`] to each token name and each literal.
//!
//! A name can have two ids, because ANTLR's channel belongs to the match and not to the token's type: one
//! for the parser, and a skipped one for the matches that the parser never sees.

use model::grammar::{Token, TokenId, TokenSet};
use model::hashed::HashMap;
use model::id::IdVec;
use model::lists::CollectVec;
use model::source::Location;

use super::load::Halves;
use super::syntax::{Literal, Name, alias};

pub struct Vocabulary<'a> {
    pub halves: &'a Halves,
    tokens: IdVec<TokenId, Token>,
    /// By name, or a literal's spelling, and by whether the token is skipped.
    ids: HashMap<(&'a str, bool), TokenId>,
    /// The rule that is just one literal, by that literal's spelling.
    aliases: HashMap<&'a str, &'a Name>,
    /// The same literals, by the rule's name.
    texts: HashMap<&'a str, &'a str>,
    has_hooks: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn new(halves: &'a Halves) -> Self {
        let (mut aliases, mut texts) = (HashMap::new(), HashMap::new());
        for (name, literal) in halves.lexer_rules().filter_map(|rule| Some((&rule.name, alias(rule)?))) {
            aliases.entry(literal.spelling.as_str()).or_insert(name);
            if let Some(text) = &literal.text {
                texts.insert(name.text.as_str(), text.as_str());
            }
        }
        let reserved = ["EOF", "INVALID"].map(|name| Token::new(name, halves.parser.name.location));
        Self {
            halves,
            tokens: reserved.into_iter().collect(),
            ids: HashMap::new(),
            aliases,
            texts,
            has_hooks: false,
        }
    }

    /// A name that no lexer rule produces is a token all the same, and never matches.
    pub fn named(&mut self, name: &'a Name, is_skipped: bool) -> TokenId {
        *self.ids.entry((&name.text, is_skipped)).or_insert_with(|| {
            let literal = self.texts.get(name.text.as_str()).copied();
            self.tokens.push(Token { is_skipped, ..token(name.text.clone(), literal, name.location) })
        })
    }

    /// The lexer rule that stands for `literal` in a parser rule.
    pub fn alias(&self, literal: &Literal) -> Option<&'a Name> {
        self.aliases.get(literal.spelling.as_str()).copied()
    }

    /// The token that a literal with no alias was given.
    pub fn implicit(&self, literal: &Literal) -> Option<TokenId> {
        self.ids.get(&(literal.spelling.as_str(), false)).copied()
    }

    pub fn add_implicit(&mut self, literal: &'a Literal, location: Location) -> TokenId {
        let name = format!("{:?}", literal.text.as_ref().unwrap_or(&literal.spelling));
        let id = self.tokens.push(token(name, literal.text.as_deref(), location));
        self.ids.insert((&literal.spelling, false), id);
        id
    }

    /// The tokens so far that can reach the parser.
    pub fn visible(&self) -> TokenSet {
        let can_reach = |&(name, is_skipped): &(&str, bool)| {
            !is_skipped || self.has_hooks && !self.ids.contains_key(&(name, false))
        };
        self.ids.iter().filter(|(key, _)| can_reach(key)).map(|(_, &id)| id).collect()
    }

    /// A hook may hand the parser any token: one that its rule skips, or a name in `tokens {}`.
    pub fn open_to_hooks(&mut self) {
        self.has_hooks = true;
        for name in self.halves.files().flat_map(|file| &file.tokens) {
            if !self.ids.contains_key(&(name.text.as_str(), true)) {
                self.named(name, false);
            }
        }
    }

    /// Each token that has a skipped one of the same name, and that one.
    pub fn twins(&self) -> Vec<[TokenId; 2]> {
        let skipped = self.tokens.iter().filter(|(_, token)| token.is_skipped);
        skipped
            .filter_map(|(id, token)| Some([*self.ids.get(&(token.name.as_str(), false))?, id]))
            .collect_vec()
    }

    /// The tokens, with a suffix on the name of each skipped one that has a twin.
    pub fn finish(mut self) -> IdVec<TokenId, Token> {
        for token in self.tokens.values_mut() {
            if token.is_skipped && self.ids.contains_key(&(token.name.as_str(), false)) {
                token.name.push_str("_SKIPPED");
            }
        }
        self.tokens
    }
}

fn token(name: String, literal: Option<&str>, location: Location) -> Token {
    let description = literal.map(|text| format!("{text:?}"));
    Token { description, literal: literal.map(str::to_owned), ..Token::new(name, location) }
}
