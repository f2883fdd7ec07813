//! Draws a rule as it is written.

use parsegen_core::grammar::{AlternativeId, Grammar, Item, Repeat, Rule, RuleId, Symbol, TokenId, TokenSet};

use super::anchors::{TokenAnchors, rule_anchor};
use super::rails::{self, Rail};

pub fn draw(grammar: &Grammar, anchors: &TokenAnchors, rule: RuleId) -> Rail {
    Drawer { grammar, anchors, is_leftward: false }.choice(&grammar.rules[rule].alternatives)
}

/// A yacc action in the middle of an alternative is no part of the language.
pub fn is_mid_rule(rule: &Rule) -> bool {
    rule.name.starts_with("$@")
}

struct Drawer<'a> {
    grammar: &'a Grammar,
    anchors: &'a TokenAnchors,
    /// On the way back of a loop, the rails are read from right to left.
    is_leftward: bool,
}

impl Drawer<'_> {
    fn choice(&self, alternatives: &[AlternativeId]) -> Rail {
        rails::choice(alternatives.iter().map(|&id| {
            let alternative = &self.grammar.alternatives[id];
            if let Some(spelling) = &alternative.spelling {
                return self.spelled(spelling);
            }
            let guard = alternative.guard.as_ref().map(|_| rails::remark("if the guard holds"));
            self.sequence(guard.into_iter().chain(alternative.items.iter().map(|item| self.item(item))))
        }))
    }

    /// What a reader has made into characters is drawn as it was written.
    fn spelled(&self, spelling: &str) -> Rail {
        match self.grammar.rules.iter().find(|(_, rule)| rule.name == spelling) {
            Some((id, _)) => rails::linked(rails::rule(spelling), &rule_anchor(self.grammar, id)),
            None => rails::token(spelling),
        }
    }

    fn sequence(&self, parts: impl DoubleEndedIterator<Item = Rail>) -> Rail {
        if self.is_leftward { rails::sequence(parts.rev()) } else { rails::sequence(parts) }
    }

    fn item(&self, item: &Item) -> Rail {
        if let Some(hook) = self.grammar.hook_of(item) {
            return rails::remark(&self.grammar.hooks.all[hook].text);
        }
        match &item.symbol {
            Symbol::Tokens { set, named } => {
                named.or(set.only()).map_or_else(|| self.set(set), |token| self.token(token))
            }
            Symbol::Rule { rule, .. } if is_mid_rule(&self.grammar.rules[*rule]) => rails::sequence([]),
            Symbol::Rule { rule, .. } => {
                rails::linked(rails::rule(&self.grammar.rules[*rule].name), &rule_anchor(self.grammar, *rule))
            }
            Symbol::End => rails::token("EOF"),
            Symbol::Group(alternatives) => self.choice(alternatives),
            Symbol::Optional(inner, _) => rails::optional(self.item(inner)),
            Symbol::Repeat(repeat) => self.repeat(repeat),
        }
    }

    fn repeat(&self, repeat: &Repeat) -> Rail {
        let way_back = Drawer { is_leftward: !self.is_leftward, ..*self };
        let between = repeat.separator.as_ref().map(|separator| way_back.item(separator));
        let count = rails::count(repeat.times.min, repeat.times.max).map(|count| rails::remark(&count));
        let mut rail = self.item(&repeat.item);
        if repeat.times.max != Some(1) {
            rail = rails::repeated(rail, between.or(count));
        }
        if let Some(separator) = repeat.separator.as_ref().filter(|_| repeat.allows_trailing) {
            // Drawing a whole group again would double the picture at each level of nesting.
            let is_simple = matches!(separator.symbol, Symbol::Tokens { .. } | Symbol::Rule { .. });
            let again = if is_simple { self.item(separator) } else { rails::remark("the separator") };
            rail = self.sequence([rail, rails::optional(again)].into_iter());
        }
        if repeat.times.min > 0 { rail } else { rails::optional(rail) }
    }

    /// ANTLR's `.` and `~` are drawn by what they leave out.
    fn set(&self, set: &TokenSet) -> Rail {
        let readable =
            self.grammar.tokens.iter().filter(|&(id, token)| id > TokenId::INVALID && !token.is_skipped);
        let others = Vec::from_iter(readable.map(|(id, _)| id).filter(|&id| !set.contains(id)));
        let choice = |tokens: Vec<TokenId>| rails::choice(tokens.into_iter().map(|token| self.token(token)));
        match others.len() {
            count if !self.grammar.policies.has_token_wildcards || count >= set.len() => {
                choice(set.iter().collect())
            }
            0 => rails::token("any token"),
            _ => rails::labelled(choice(others), "any token but"),
        }
    }

    fn token(&self, id: TokenId) -> Rail {
        let rail = rails::token(&self.grammar.tokens[id].name);
        match &self.anchors[id] {
            Some(anchor) => rails::linked(rail, anchor),
            None => rail,
        }
    }
}
