//! The literals that a grammar mentions, and the tokens that spell them.

use model::grammar::{TokenId, TokenSet};
use model::hashed::HashMap;
use model::lexicon::Letter;
use model::ordered::Map;
use model::source::Location;

#[derive(Clone)]
pub struct Spelling {
    pub text: String,
    /// Set only if the text has a letter.
    pub nocase: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Mention {
    Literal {
        text: String,
        nocase: bool,
        is_split: bool,
    },
    Range(Vec<(char, char)>),
    /// With the option `bytes`: the UTF-8 of characters beyond ASCII.
    Utf8Range(Vec<(char, char)>),
}

#[derive(Default)]
pub struct Literals {
    pub mentions: Vec<(Mention, Location)>,
    pub indices: HashMap<Mention, usize>,
    /// The tokens that are one literal, under its text in lower case.
    pub spelled: Map<String, Vec<Spelled>>,
    /// From `#[also(...)]`: a token, and the index of a mention that it accepts too.
    pub keywords: Vec<(TokenId, usize)>,
}

pub struct Spelled {
    pub spelling: Spelling,
    pub token: TokenId,
    /// Whether it has no name but its text.
    pub is_anonymous: bool,
    /// Whether a rule that mentions the literal needs no further token for it.
    pub suffices: bool,
}

impl Spelling {
    pub fn new(text: &str, nocase: bool) -> Self {
        Self {
            text: text.to_owned(),
            nocase: nocase && text.contains(|letter: char| letter.is_ascii_alphabetic()),
        }
    }

    /// Whether it matches all that `other` does, given that the two differ at most in case.
    fn includes(&self, other: &Spelling) -> bool {
        self.nocase || (!other.nocase && self.text == other.text)
    }
}

impl Literals {
    pub fn declare(&mut self, spelled: Spelled) {
        self.spelled.entry(spelled.spelling.text.to_ascii_lowercase()).or_default().push(spelled);
    }

    /// The token that has no name but this spelling.
    pub fn own_token(&self, spelling: &Spelling) -> Option<TokenId> {
        self.same(spelling).find(|same| same.is_anonymous).map(|same| same.token)
    }

    /// All the tokens whose text `spelling` matches.
    pub fn tokens(&self, spelling: &Spelling) -> TokenSet {
        self.included(spelling).map(|included| included.token).collect()
    }

    /// The tokens of one character, each with every character that it matches.
    pub fn characters(&self) -> Vec<(char, TokenId)> {
        let mut characters = Vec::new();
        for Spelled { spelling, token, .. } in self.spelled.values().flatten() {
            let Ok(only) = spelling.text.parse::<char>() else { continue };
            let character = if spelling.nocase { only.to_ascii_lowercase() } else { only };
            characters
                .extend(Letter { character, nocase: spelling.nocase }.cases().map(|case| (case, *token)));
        }
        characters
    }

    pub fn included(&self, spelling: &Spelling) -> impl Iterator<Item = &Spelled> {
        let variants = self.spelled.get(&spelling.text.to_ascii_lowercase());
        variants.into_iter().flatten().filter(|variant| spelling.includes(&variant.spelling))
    }

    pub fn same(&self, spelling: &Spelling) -> impl Iterator<Item = &Spelled> {
        self.included(spelling).filter(|included| included.spelling.includes(spelling))
    }
}
