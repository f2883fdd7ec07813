//! Lowers a choice in parentheses.

use model::grammar::{AlternativeId, Item, Label, Symbol, TokenSet};
use model::lists::CollectVec;
use model::machine::{Constructor, Marker, Step, Term, Type, TypeKey};

use super::{Cursor, Lowering, Want};

/// Where one alternative of a group ends, and the types of what it leaves.
struct Ending {
    alternative: AlternativeId,
    at: Cursor,
    types: Vec<TypeKey>,
}

impl Lowering<'_, '_> {
    pub(super) fn group(
        &mut self,
        at: &mut Cursor,
        group: &Item,
        alternatives: &[AlternativeId],
        want: Want,
    ) -> Vec<TypeKey> {
        if let Some(set) = self.single_tokens(alternatives, want) {
            return self.tokens(at, &set, None, want);
        }
        let (grammar, site) = (self.grammar, self.site);
        // Where there is a value, literals give their text so that `(ID | "self")` has one type.
        let literals_give_text = want == Want::Value
            && alternatives.iter().all(|&inner| grammar.alternatives[inner].action.is_none())
            && (alternatives.iter().any(|&inner| grammar.alternative_gives_value(inner))
                || alternatives.iter().all(|&inner| self.is_literal(inner)));
        let mut endings = Vec::new();
        for &alternative in alternatives {
            let mut inside = self.enter(at, alternative);
            let types = if grammar.alternatives[alternative].action.is_some() {
                self.acting(&mut inside, alternative, want)
            } else if literals_give_text && self.is_literal(alternative) {
                self.text(&mut inside, alternative)
            } else {
                self.items(&mut inside, alternative, want)
            };
            endings.push(Ending { alternative, at: inside, types });
        }
        self.site = site;
        if want == Want::Labels {
            self.align_labels(&grammar.bound_labels(group), &mut endings);
        }
        // The grammar does not tell the type of an action.
        let plain = endings.iter().find(|ending| grammar.alternatives[ending.alternative].action.is_none());
        let types = plain.unwrap_or(&endings[0]).types.clone();
        *at = self.new_cursor(at.stack.len() + types.len());
        for ending in endings {
            self.jump(ending.at, at.state);
        }
        types
    }

    /// The tokens of a group that needs no decision, since each alternative is one token and gives its text.
    fn single_tokens(&self, alternatives: &[AlternativeId], want: Want) -> Option<TokenSet> {
        let mut tokens = TokenSet::default();
        for &alternative in alternatives {
            let written = &self.grammar.alternatives[alternative];
            let ([item], None, None) = (&written.items[..], &written.guard, &written.action) else {
                return None;
            };
            match &item.symbol {
                _ if written.is_marked() || (item.label.is_some() && want != Want::Nothing) => return None,
                Symbol::Tokens { set, named } if self.acting_token(set, *named).is_none() => tokens.add(set),
                Symbol::Group(inner) => tokens.add(&self.single_tokens(inner, want)?),
                _ => return None,
            };
        }
        Some(tokens)
    }

    /// Whether `alternative` is made of unlabelled literals alone.
    fn is_literal(&self, alternative: AlternativeId) -> bool {
        let is_plain = |item: &Item| item.label.is_none() && item.rule().is_none();
        !self.grammar.alternative_gives_value(alternative)
            && self.grammar.items_of(&[alternative]).into_iter().all(is_plain)
    }

    fn acting(&mut self, at: &mut Cursor, alternative: AlternativeId, want: Want) -> Vec<TypeKey> {
        at.stack.push(Term::Start);
        let labels = self.items(at, alternative, Want::Labels);
        let operands = at.pop(1 + labels.len());
        self.drafts.types.of_labels.insert(alternative, labels);
        at.stack.extend((want == Want::Value).then_some(Term::Result));
        self.step(at, Step::Mark(Marker::GroupAction(alternative), operands));
        if want == Want::Value { vec![self.key(Type::Action(alternative))] } else { Vec::new() }
    }

    fn text(&mut self, at: &mut Cursor, alternative: AlternativeId) -> Vec<TypeKey> {
        if let [only @ Item { symbol: Symbol::Tokens { .. }, .. }] =
            &self.grammar.alternatives[alternative].items[..]
        {
            return self.item(at, only, Want::Value);
        }
        self.text_of(at, |this, at| _ = this.items(at, alternative, Want::Nothing))
    }

    /// Leaves the text of what `lower` parses.
    pub(super) fn text_of(
        &mut self,
        at: &mut Cursor,
        lower: impl FnOnce(&mut Self, &mut Cursor),
    ) -> Vec<TypeKey> {
        at.stack.push(Term::Start);
        lower(self, at);
        at.stack.push(Term::End);
        at.build(Constructor::Span, 2);
        at.build(Constructor::Text, 1);
        vec![self.key(Type::Text)]
    }

    /// Makes each ending leave all of `labels`, in order. One that only some of them bind is an option.
    fn align_labels(&mut self, labels: &[&Label], endings: &mut [Ending]) {
        let mut bound = Vec::new();
        for ending in endings.iter_mut() {
            let (terms, types) = (ending.at.pop(ending.types.len()), std::mem::take(&mut ending.types));
            let names = self.grammar.action_labels(ending.alternative).into_iter().map(|label| &label.name);
            bound.push(names.zip(terms.into_iter().zip(types)).collect_vec());
        }
        for label in labels {
            let values: Vec<Option<&(Term, TypeKey)>> = bound
                .iter()
                .map(|own| own.iter().find(|(name, _)| **name == label.name).map(|(_, value)| value))
                .collect_vec();
            let &&(_, key) = values.iter().flatten().next().expect("some alternative binds each label");
            let is_optional = values.contains(&None);
            let exported = if is_optional { self.key(Type::Option(key)) } else { key };
            for (ending, value) in endings.iter_mut().zip(values) {
                ending.types.push(exported);
                ending.at.stack.push(match value {
                    None => Term::Build(Constructor::None(key), Vec::new()),
                    Some((term, _)) if is_optional => Term::Build(Constructor::Some, vec![term.clone()]),
                    Some((term, _)) => term.clone(),
                });
            }
        }
    }
}
