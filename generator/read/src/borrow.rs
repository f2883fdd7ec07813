//! Lets the notation use the rules of a grammar whose tokens are classes of characters, by declaring them in its terms.
//!
//! They stay rules where the notation has no lexer. Otherwise each that a rule mentions becomes a token, and the rest
//! become fragments.

use std::iter::once;

use model::grammar::{self, AlternativeId, Grammar, Pattern, RuleId, Symbol, TokenId};
use model::hashed::HashSet;
use model::lists::CollectVec;
use model::names::rule_named;
use model::ordered::Map;

use crate::notation::syntax::{
    Alternative, Body, Declarations, Item, Name, Repeat, Role, Rule, Term, Token, TokenMarks,
};

/// The names that the notation uses and does not declare.
pub struct Borrowing {
    /// Each with its first mention, and whether any is in a rule.
    wanted: Map<String, (Name, bool)>,
}

impl Borrowing {
    pub fn new(declarations: &mut Declarations, starts: &[Name]) -> Self {
        let mut wanted: Map<String, (Name, bool)> = Map::new();
        let mut want = |name: &str, location, is_in_rule| {
            let name = Name { text: name.to_owned(), location };
            wanted.entry(name.text.clone()).or_insert_with(|| (name, false)).1 |= is_in_rule;
        };
        let declared = declared(declarations);
        for Name { text, location } in starts {
            if !declared.contains(&model::names::without_angles(text)) {
                want(text, *location, true);
            }
        }
        undeclared(declarations, &mut |name, item, is_in_rule| want(name, item.location, is_in_rule));
        Self { wanted }
    }

    pub fn wanted(&self) -> Vec<Name> {
        self.wanted.values().map(|(name, _)| name.clone()).collect_vec()
    }

    /// Declares the rules of `lender`. Without one, which a mistake has lost, each name is declared as broken.
    pub fn add(self, lender: Option<&Grammar>, declarations: &mut Declarations) {
        let (has_lexer, is_angled) = (!declarations.tokens.is_empty(), declarations.is_angled());
        let Some(lender) = lender else {
            for (name, is_in_rule) in self.wanted.values().cloned() {
                match is_in_rule {
                    true => declarations.rules.push(Rule { name, is_angled, ..Rule::default() }),
                    false => declarations.tokens.push(token(name, Role::Fragment, Body::Broken)),
                }
            }
            return;
        };
        if self.wanted.is_empty() {
            return;
        }
        let (lent, mut is_mentioned) = (Lent::new(lender), lender.rules.map(|_| false));
        undeclared(declarations, &mut |name, item, is_in_rule| {
            let Some(rule) = rule_named(lender, name) else { return };
            is_mentioned[rule] |= is_in_rule;
            // A rule of one character has no node.
            let character = lent.character(rule).filter(|_| !has_lexer && !item.is_tighter);
            item.term = character.unwrap_or_else(|| Term::Angled(lender.rules[rule].name.clone()));
        });
        for (id, rule) in lender.rules.iter() {
            let (name, alternatives) =
                (Name { text: rule.name.clone(), location: rule.location }, lent.choice(&rule.alternatives));
            if has_lexer {
                let role = if is_mentioned[id] { Role::Named } else { Role::Fragment };
                declarations.tokens.push(token(name, role, Body::Pattern(alternatives)));
            } else {
                let (description, borrowed) =
                    (rule.description.clone(), Some(rule.name_in_rust().to_owned()));
                declarations.rules.push(Rule {
                    name,
                    is_angled,
                    description,
                    borrowed,
                    alternatives,
                    ..Rule::default()
                });
            }
            let scope = Some(rule.location);
            declarations
                .allowances
                .extend(["unused-rule", "unused-token"].map(|code| grammar::Allowance { code, scope }));
        }
    }
}

fn token(name: Name, role: Role, body: Body) -> Token {
    let marks = TokenMarks { is_contextual: role == Role::Named, ..TokenMarks::default() };
    Token { role, name, mode: None, marks, value_type: None, body, action: None }
}

fn declared(declarations: &Declarations) -> HashSet<String> {
    let named = declarations.tokens.iter().filter(|token| matches!(token.role, Role::Named | Role::Fragment));
    let names = declarations.rules.iter().map(|rule| &rule.name).chain(named.map(|token| &token.name));
    names.map(|name| name.text.clone()).chain(once("EOF".to_owned())).collect()
}

/// Visits each mention of a name that is not declared, and tells whether it stands in a rule.
fn undeclared(declarations: &mut Declarations, visit: &mut dyn FnMut(&str, &mut Item, bool)) {
    let (declared, is_angled) = (declared(declarations), declarations.is_angled());
    let rules =
        declarations.rules.iter_mut().map(|rule| (&mut rule.alternatives, &rule.parameters[..], true));
    let bodies = declarations.tokens.iter_mut().filter_map(|token| match &mut token.body {
        Body::Pattern(alternatives) => Some((alternatives, &[][..], false)),
        _ => None,
    });
    for (alternatives, parameters, is_in_rule) in rules.chain(bodies) {
        let mut work = alternatives.iter_mut().rev().flat_map(|it| items_of(it).rev()).collect_vec();
        while let Some(item) = work.pop() {
            let name = match &item.term {
                // Where all rules have angle brackets, a bare word is a literal.
                Term::Bare(_) if is_angled && is_in_rule => continue,
                Term::Bare(name) | Term::Angled(name) => name.clone(),
                Term::Group(_) => {
                    if let Term::Group(inner) = &mut item.term {
                        work.extend(inner.iter_mut().rev().flat_map(|it| items_of(it).rev()));
                    }
                    continue;
                }
                _ => {
                    work.extend(item.parts().into_iter().rev());
                    continue;
                }
            };
            if !declared.contains(&name) && parameters.iter().all(|parameter| parameter.text != name) {
                visit(&name, item, is_in_rule);
            }
        }
    }
}

fn items_of(alternative: &mut Alternative) -> impl DoubleEndedIterator<Item = &mut Item> {
    alternative.items.iter_mut().chain(alternative.conditions.iter_mut().map(|condition| &mut condition.item))
}

struct Lent<'a> {
    grammar: &'a Grammar,
    classes: Map<TokenId, &'a [(char, char)]>,
}

impl<'a> Lent<'a> {
    fn new(grammar: &'a Grammar) -> Self {
        let classes = grammar.lexer_rules().filter_map(|rule| match &rule.pattern {
            Pattern::Class(ranges) => Some((rule.token, &ranges[..])),
            _ => None,
        });
        Self { grammar, classes: classes.collect() }
    }

    fn character(&self, rule: RuleId) -> Option<Term> {
        let [only] = &self.choice(&self.grammar.rules[rule].alternatives)[..] else { return None };
        if let [Item { term: term @ Term::Class(_), .. }] = &only.items[..] {
            Some(term.clone())
        } else {
            None
        }
    }

    fn choice(&self, alternatives: &[AlternativeId]) -> Vec<Alternative> {
        let written = alternatives.iter().map(|&id| &self.grammar.alternatives[id]);
        written
            .map(|it| Alternative::of(it.items.iter().map(|item| self.item(item)).collect_vec(), it.location))
            .collect_vec()
    }

    fn item(&self, item: &grammar::Item) -> Item {
        let term = match &item.symbol {
            Symbol::Tokens { set, .. } => Term::Class(
                set.iter()
                    .filter_map(|token| self.classes.get(&token))
                    .flat_map(|ranges| *ranges)
                    .copied()
                    .collect_vec(),
            ),
            Symbol::Rule { rule, .. } => Term::Angled(self.grammar.rules[*rule].name.clone()),
            Symbol::End => Term::Angled("EOF".to_owned()),
            Symbol::Group(inner) => Term::Group(self.choice(inner)),
            Symbol::Optional(inner, preference) => Term::Optional(Box::new(self.item(inner)), *preference),
            Symbol::Repeat(repeat) => Term::Repeat(Box::new(Repeat {
                item: self.item(&repeat.item),
                separator: repeat.separator.as_ref().map(|separator| self.item(separator)),
                times: repeat.times,
                allows_trailing: repeat.allows_trailing,
                preference: repeat.preference,
            })),
        };
        Item::of(term, item.location)
    }
}
