//! Settles which tokens each literal of a rule stands for.
//!
//! A text has only one token, so mentions that overlap must share tokens: `#[nocase] "a"` also accepts the
//! token of a plain `"a"`, and `"0"..."9"` that of `"0"`. Until all are known, a literal's set holds the
//! index of its [`Mention`].

use std::iter::once;

use model::diagnostic::Parsed;
use model::diagnostic::words::{needs_lexer, too_large};
use model::grammar::{Alternative, Item, LexerRule, Pattern, RuleId, Symbol, Token, TokenId, TokenSet};
use model::hashed::HashMap;
use model::id::Id;
use model::lists::CollectVec;
use model::ordered::Sort;
use model::source::Location;

use super::Lowering;
use super::ranges::Spelt;
use super::spellings::{Literals, Mention, Spelled, Spelling};
use super::tokens::DEFAULT_MODE;
use super::words;
use crate::notation::syntax::Name;
use crate::notation::words as notation;

struct Meanings {
    /// The tokens that each mention is made of.
    sequences: Vec<Vec<TokenSet>>,
    /// What a named token accepts beside itself.
    also: HashMap<TokenId, TokenSet>,
}

impl Lowering<'_> {
    pub(super) fn literal(&mut self, mention: Mention, at: Location) -> Parsed<Symbol> {
        let index = self.index_of(mention, at)?;
        Ok(Symbol::Tokens { set: TokenSet::of(TokenId::new(index)), named: None })
    }

    pub(super) fn add_keywords(&mut self, token: TokenId, keywords: &[Name]) {
        for Name { text, location } in keywords {
            let mention =
                Mention::Literal { text: text.clone(), nocase: self.settings.nocase, is_split: false };
            match self.index_of(mention, *location) {
                Ok(index) => self.literals.keywords.push((token, index)),
                Err(mistake) => self.diagnostics.push(*mistake),
            }
        }
    }

    fn index_of(&mut self, mention: Mention, at: Location) -> Parsed<usize> {
        match &mention {
            Mention::Literal { text, .. } if text.is_empty() => {
                return Err(notation::empty_literal(at).into());
            }
            _ if self.has_lexer() => {}
            Mention::Range(_) | Mention::Utf8Range(_) => return Err(needs_lexer(at, "a range").into()),
            Mention::Literal { is_split: true, .. } => return Err(needs_lexer(at, "`#[split]`").into()),
            Mention::Literal { nocase: true, .. } => return Err(needs_lexer(at, "`nocase`").into()),
            Mention::Literal { text, .. }
                if self.literals.own_token(&Spelling::new(text, false)).is_none() =>
            {
                return Err(words::undeclared_literal(at, &self.encoding().quoted(text)).into());
            }
            Mention::Literal { .. } => {}
        }
        let Literals { mentions, indices, .. } = &mut self.literals;
        if let Some(&index) = indices.get(&mention) {
            return Ok(index);
        }
        if let Some((_, last)) = mentions.get(TokenId::LIMIT) {
            return Err(too_large(*last, "tokens", TokenId::LIMIT).into());
        }
        indices.insert(mention.clone(), mentions.len());
        mentions.push((mention, at));
        Ok(mentions.len() - 1)
    }

    /// Makes sure that the lexer has a token for `spelling`.
    pub(super) fn spell(&mut self, spelling: Spelling, at: Location) {
        if self.literals.same(&spelling).any(|same| same.suffices) {
            return;
        }
        let Spelling { text, nocase } = spelling.clone();
        let token = Token { literal: Some(text.clone()), ..Token::new(self.encoding().quoted(&text), at) };
        let token = self.add_implicit_token(token, Pattern::Literal { text, nocase }, None);
        self.literals.declare(Spelled { spelling, token, is_anonymous: true, suffices: true });
    }

    pub(super) fn add_implicit_token(
        &mut self,
        token: Token,
        pattern: Pattern,
        keeps: Option<usize>,
    ) -> TokenId {
        let (location, id) = (token.location, self.add_token(token));
        let rule = LexerRule { keeps, ..LexerRule::new(pattern, id, location) };
        self.grammar.modes[DEFAULT_MODE].rules.push(rule);
        id
    }

    pub(super) fn settle_literals(&mut self) {
        let mentions = std::mem::take(&mut self.literals.mentions);
        let splits = self.split(&mentions);
        self.spell_all(&mentions, &splits);
        let [characters, in_utf8] =
            [Spelt::AsIs, Spelt::InUtf8].map(|spelt| self.cut_ranges(&mentions, spelt));
        let sequences = mentions
            .iter()
            .map(|(mention, _)| match mention {
                Mention::Literal { text, nocase, .. } => {
                    splits.sequence(&Spelling::new(text, *nocase), &self.literals)
                }
                Mention::Range(ranges) => {
                    vec![splits.with_halves(super::ranges::tokens_within(&characters, ranges))]
                }
                Mention::Utf8Range(ranges) => vec![super::ranges::tokens_within(&in_utf8, ranges)],
            })
            .collect_vec();
        let mut also: HashMap<TokenId, TokenSet> = HashMap::new();
        for &(token, index) in &self.literals.keywords {
            if let [keyword] = &sequences[index][..] {
                also.entry(token).or_default().add(keyword);
            }
            // Where a rule takes the keyword in any case, its other spellings are names too.
            if let Mention::Literal { text, .. } = &mentions[index].0 {
                let in_any_case = self.literals.own_token(&Spelling::new(text, true));
                also.entry(token).or_default().add(&TokenSet::from_iter(in_any_case));
            }
        }
        for named in self.literals.spelled.values().flatten().filter(|spelled| !spelled.is_anonymous) {
            let narrower =
                self.literals.included(&named.spelling).filter(|other| other.is_anonymous && named.suffices);
            let tokens = narrower.map(|other| other.token).chain(once(named.token)).collect();
            also.entry(named.token).or_default().add(&splits.with_halves(tokens));
        }
        let meanings = Meanings { sequences, also };
        for id in self.grammar.alternatives.ids() {
            let Alternative { rule, items, .. } = &mut self.grammar.alternatives[id];
            let (rule, mut items) = (*rule, std::mem::take(items));
            for item in items.iter_mut() {
                self.fill_in(item, rule, &meanings);
            }
            self.grammar.alternatives[id].items = items;
        }
        self.order_lexer_rules();
    }

    fn spell_all(&mut self, mentions: &[(Mention, Location)], splits: &super::splits::Splits) {
        let has_ranges = mentions.iter().any(|(mention, _)| matches!(mention, Mention::Range(_)));
        for (mention, at) in mentions {
            let Mention::Literal { text, nocase, .. } = mention else { continue };
            if splits.divides(text) {
                continue;
            }
            // A range may hold one case of a letter and not the other.
            if *nocase && has_ranges && text.len() == 1 {
                self.spell(Spelling::new(&text.to_ascii_lowercase(), false), *at);
                self.spell(Spelling::new(&text.to_ascii_uppercase(), false), *at);
            } else {
                self.spell(Spelling::new(text, *nocase), *at);
            }
        }
    }

    fn fill_in(&mut self, item: &mut Item, rule: RuleId, meanings: &Meanings) {
        let location = item.location;
        match &mut item.symbol {
            Symbol::Tokens { set, named: Some(token) } => {
                if let Some(more) = meanings.also.get(token) {
                    set.add(more);
                }
            }
            Symbol::Tokens { set, named: None } => {
                let sequence = set.iter().flat_map(|index| &meanings.sequences[index.index()]);
                let symbols = sequence.map(|set| Symbol::Tokens { set: set.clone(), named: None });
                let mut items = symbols.map(|symbol| Item { symbol, label: None, location }).collect_vec();
                item.symbol = match items.len() {
                    1 => items.remove(0).symbol,
                    _ => {
                        let first =
                            |item: &Item| self.grammar.tokens[item.tokens()?.iter().next()?].literal.clone();
                        let text: Option<String> = items.iter().map(first).collect();
                        let spelling = text.map(|text| self.encoding().quoted(&text));
                        let whole = Alternative { spelling, ..Alternative::new(rule, items, location) };
                        Symbol::Group(vec![self.grammar.alternatives.push(whole)])
                    }
                };
            }
            Symbol::Optional(inner, _) => self.fill_in(inner, rule, meanings),
            Symbol::Repeat(repeat) => {
                let parts = once(&mut repeat.item).chain(&mut repeat.separator);
                for part in parts {
                    self.fill_in(part, rule, meanings);
                }
            }
            Symbol::Rule { .. } | Symbol::End | Symbol::Group(_) => {}
        }
    }

    /// On a tie an exact literal wins, then one in any case, then a range or a line break, then the earliest pattern.
    fn order_lexer_rules(&mut self) {
        for mode in self.grammar.modes.values_mut() {
            mode.rules.order_by(|rule| {
                let token = &self.grammar.tokens[rule.token];
                match (&token.literal, &rule.pattern) {
                    _ if token.is_made_by_lexer() => 2,
                    (None, _) => 4,
                    _ if token.is_skipped => 3,
                    (_, Pattern::Literal { text, nocase }) => {
                        usize::from(Spelling::new(text, *nocase).nocase)
                    }
                    _ => 2,
                }
            });
            super::lines::let_conditions_join_lines(&mut mode.rules, &self.grammar.tokens);
        }
    }
}
