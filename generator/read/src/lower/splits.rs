//! `#[split] ">>"`: a literal that is made of one token for each character.
//!
//! A `>` with another right after it is a token of its own, a "half". `">>"` is a half and then any `>`,
//! while a plain `">"` accepts both kinds. So `>>` can close two lists, and `> >` is no shift.

use std::iter::once;

use model::grammar::{Pattern, Token, TokenId, TokenSet};
use model::lists::CollectVec;
use model::ordered::{Map, Set};
use model::source::Location;

use super::Lowering;
use super::spellings::{Literals, Mention, Spelling};

#[derive(Default)]
pub struct Splits {
    texts: Set<String>,
    /// The token for a character, by that character and the next.
    halves: Map<(char, char), TokenId>,
    /// For each half, the ordinary tokens of its character.
    wholes: Vec<(TokenId, TokenSet)>,
}

impl Lowering<'_> {
    pub(super) fn split(&mut self, mentions: &[(Mention, Location)]) -> Splits {
        let (mut splits, encoding) = (Splits::default(), self.encoding());
        for (mention, at) in mentions {
            let Mention::Literal { text, is_split: true, .. } = mention else { continue };
            splits.texts.insert(text.clone());
            for character in text.chars() {
                self.spell(exactly(character), *at);
            }
            for (first, second) in pairs(text) {
                splits.halves.entry((first, second)).or_insert_with(|| {
                    let (text, own) = (String::from_iter([first, second]), first.to_string());
                    splits.texts.insert(text.clone());
                    let wholes = self.literals.tokens(&exactly(first));
                    let line_role = wholes.iter().find_map(|whole| self.grammar.tokens[whole].line_role);
                    let token = Token {
                        literal: Some(own.clone()),
                        line_role,
                        ..Token::new(encoding.quoted(&own), *at)
                    };
                    let half = self.add_implicit_token(
                        token,
                        Pattern::Literal { text, nocase: false },
                        Some(encoding.bytes(&own).len()),
                    );
                    splits.wholes.push((half, wholes));
                    half
                });
            }
        }
        for text in &splits.texts {
            if let Some(pair) = pairs(text).next() {
                self.grammar.tokens[splits.halves[&pair]].begins.push(text.clone());
            }
        }
        splits
    }
}

impl Splits {
    /// Whether `text` is several tokens. One mark makes it so everywhere, since the lexer has no context.
    pub fn divides(&self, text: &str) -> bool {
        self.texts.iter().any(|split| split == text)
    }

    /// The tokens that a literal is made of.
    pub fn sequence(&self, spelling: &Spelling, literals: &Literals) -> Vec<TokenSet> {
        let Some(last) = spelling.text.chars().next_back().filter(|_| self.divides(&spelling.text)) else {
            return vec![self.with_halves(literals.tokens(spelling))];
        };
        let halves = pairs(&spelling.text).map(|pair| TokenSet::of(self.halves[&pair]));
        halves.chain(once(self.with_halves(literals.tokens(&exactly(last))))).collect_vec()
    }

    pub fn with_halves(&self, mut tokens: TokenSet) -> TokenSet {
        for (half, wholes) in &self.wholes {
            if tokens.overlaps(wholes) {
                tokens.insert(*half);
            }
        }
        tokens
    }
}

fn exactly(character: char) -> Spelling {
    Spelling::new(&character.to_string(), false)
}

fn pairs(text: &str) -> impl Iterator<Item = (char, char)> {
    text.chars().zip(text.chars().skip(1))
}
