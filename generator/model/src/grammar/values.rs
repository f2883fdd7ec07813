//! Which items have a value, and which labels an action sees.

use super::{AlternativeId, Grammar, Item, Label, Symbol, TokenId};
use crate::lists::CollectVec;
use crate::rust::Type;

impl Grammar {
    /// Whether `item` is part of its alternative's value where there is no action.
    pub fn gives_value(&self, item: &Item) -> bool {
        if let Some(label) = &item.label {
            return !label.is_discard();
        }
        match &item.symbol {
            Symbol::Tokens { named, .. } => named.is_some_and(|token| !self.tokens[token].is_made_by_lexer()),
            Symbol::Rule { rule, .. } => self.rules[*rule].value_type.is_some(),
            Symbol::End => false,
            Symbol::Group(alternatives) => {
                alternatives.iter().any(|&inner| self.alternative_gives_value(inner))
            }
            Symbol::Optional(inner, _) => self.gives_value(inner),
            Symbol::Repeat(repeat) => self.gives_value(&repeat.item),
        }
    }

    pub fn alternative_gives_value(&self, alternative: AlternativeId) -> bool {
        let alternative = &self.alternatives[alternative];
        alternative.action.is_some() || alternative.items.iter().any(|item| self.gives_value(item))
    }

    /// Whether the value of an alternative with no action is that of one name, declared with its rule's type.
    pub fn has_evident_type(&self, alternative: AlternativeId) -> bool {
        let alternative = &self.alternatives[alternative];
        let declared = match alternative.items.iter().filter(|item| self.gives_value(item)).collect_vec()[..]
        {
            [Item { symbol: Symbol::Rule { rule, .. }, label: None, .. }] => &self.rules[*rule].value_type,
            [Item { symbol: Symbol::Tokens { named: Some(token), .. }, label: None, .. }] => {
                &self.tokens[*token].value_type
            }
            _ => return false,
        };
        let text = |written: &Option<Type>| written.as_ref().map(|code| code.tokens.to_string());
        text(declared) == text(&self.rules[alternative.rule].value_type)
    }

    /// The token of `item`, if that is one literal with no action.
    pub fn sole_literal(&self, item: &Item) -> Option<TokenId> {
        let Symbol::Tokens { set, named } = &item.symbol else { return None };
        let token = named.or(set.iter().next())?;
        let text = &self.tokens[token].literal;
        let is_same = |other| self.is_literal(other) && self.tokens[other].literal == *text;
        (self.tokens[token].action.is_none() && set.iter().all(is_same)).then_some(token)
    }

    /// Whether `token` has one spelling, apart from letter case. A range or a class has a `literal` too, but its name
    /// quotes more than that.
    pub fn is_literal(&self, token: TokenId) -> bool {
        let token = &self.tokens[token];
        let is_whole = |text: &String| !token.is_quoted() || token.name == self.options.encoding.quoted(text);
        token.literal.as_ref().is_some_and(is_whole)
    }

    /// The labels that `item` hands to the action of its alternative, in order.
    ///
    /// A labelled item and a group's own action keep the labels inside them, since a value moves only once.
    /// Several alternatives of a group may bind one name, which is then listed once.
    pub fn bound_labels<'a>(&'a self, item: &'a Item) -> Vec<&'a Label> {
        if let Some(label) = &item.label {
            return if label.is_discard() { Vec::new() } else { vec![label] };
        }
        match &item.symbol {
            Symbol::Tokens { .. } | Symbol::Rule { .. } | Symbol::End => Vec::new(),
            Symbol::Optional(inner, _) => self.bound_labels(inner),
            Symbol::Repeat(repeat) => repeat.parts().flat_map(|part| self.bound_labels(part)).collect_vec(),
            Symbol::Group(alternatives) => {
                let mut labels: Vec<&Label> = Vec::new();
                for &inner in alternatives.iter().filter(|&&inner| self.alternatives[inner].action.is_none())
                {
                    let mut own = self.action_labels(inner);
                    own.retain(|label| labels.iter().all(|earlier| earlier.name != label.name));
                    labels.extend(own);
                }
                labels
            }
        }
    }

    /// The labels that the action of `alternative` sees, in order.
    pub fn action_labels(&self, alternative: AlternativeId) -> Vec<&Label> {
        self.alternatives[alternative].items.iter().flat_map(|item| self.bound_labels(item)).collect_vec()
    }
}
