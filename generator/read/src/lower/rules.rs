//! Lowers the alternatives of a rule.

use model::diagnostic::Parsed;
use model::grammar::written::KEYWORDS;
use model::grammar::{
    Alternative, AlternativeId, Associativity, Grammar, Item, Operand, Recovery, Repeat, RuleId, Symbol,
};
use model::lists::CollectVec;

use super::spellings::Mention;
use super::words;
use super::{Lowering, Meaning, patterns};

use crate::notation::syntax::{self, Term};
use crate::notation::words as notation;

/// What an item takes over from those around it.
#[derive(Clone, Copy)]
struct Scope {
    rule: RuleId,
    nocase: bool,
}

impl Lowering<'_> {
    pub(super) fn lower_rule(&mut self, rule: RuleId, written: &[syntax::Alternative]) {
        let (mut alternatives, mut levels, mut starts_level) = (Vec::new(), Vec::new(), true);
        for alternative in written {
            starts_level |= alternative.follows_level;
            if alternative.is_recovery {
                self.add_recovery(rule, alternative, written);
                continue;
            }
            if std::mem::take(&mut starts_level) {
                levels.push(alternative.associativity);
            }
            let id = self.alternative(alternative, Scope { rule, nocase: false });
            self.grammar.alternatives[id].level = levels.len() - 1;
            alternatives.push(id);
        }
        if alternatives.is_empty() {
            alternatives.push(broken_alternative(&mut self.grammar, rule));
        }
        let rule = &mut self.grammar.rules[rule];
        rule.alternatives = alternatives;
        if levels != [None] {
            rule.levels = levels.into_iter().map(|level| level.unwrap_or(Associativity::Left)).collect_vec();
        }
    }

    /// `written` is one of `all` the alternatives of `rule`.
    fn add_recovery(&mut self, rule: RuleId, written: &syntax::Alternative, all: &[syntax::Alternative]) {
        let recovery = Recovery { location: written.location, action: written.action.clone() };
        if let Some(earlier) = self.grammar.rules[rule].recovery.replace(recovery) {
            self.diagnostics.push(words::second_recovery(written.location, earlier.location));
        } else if all.len() == 1 {
            self.diagnostics.push(words::lone_recovery(written.location));
        }
    }

    fn alternative(&mut self, written: &syntax::Alternative, scope: Scope) -> AlternativeId {
        let items = written.items.iter().map(|item| self.item(item, scope)).collect_vec();
        self.grammar.alternatives.push(Alternative {
            preference: written.preference,
            guard: written.guard.clone(),
            action: written.action.clone(),
            name: written.name.clone(),
            ..Alternative::new(scope.rule, items, written.location)
        })
    }

    fn item(&mut self, written: &syntax::Item, scope: Scope) -> Item {
        let symbol = self.symbol(written, Scope { nocase: scope.nocase || written.nocase, ..scope });
        let symbol = symbol.unwrap_or_else(|mistake| {
            self.diagnostics.push(*mistake);
            Symbol::broken()
        });
        Item { symbol, label: written.label.clone(), location: written.location }
    }

    fn symbol(&mut self, written: &syntax::Item, scope: Scope) -> Parsed<Symbol> {
        let (at, nocase) = (written.location, scope.nocase || self.settings.nocase);
        Ok(match &written.term {
            Term::Bare(text) if self.is_bare_literal(text) => self.literal(
                Mention::Literal { text: self.encoding().literal(text), nocase, is_split: false },
                at,
            )?,
            Term::Bare(word) if KEYWORDS.contains(&&**word) => {
                return Err(notation::keyword_as_name(at, word).into());
            }
            Term::Bare(name) | Term::Angled(name) => self.named(name, written)?,
            Term::Call(name, arguments) => match self.instance(name, arguments)? {
                Some(rule) => mention_of(rule, written),
                None => Symbol::broken(),
            },
            Term::Literal { text, is_split } => {
                self.literal(Mention::Literal { text: text.clone(), nocase, is_split: *is_split }, at)?
            }
            &Term::Range(first, last) => {
                self.literal(Mention::Range(patterns::class(&[(first, last)], scope.nocase)), at)?
            }
            Term::Class(ranges) => self.literal(Mention::Range(patterns::class(ranges, scope.nocase)), at)?,
            &Term::Utf8Range(first, last) => self.literal(Mention::Utf8Range(vec![(first, last)]), at)?,
            Term::Regex(_) => return Err(notation::regex_in_rule(at).into()),
            Term::Group(inner) => {
                Symbol::Group(inner.iter().map(|inner| self.alternative(inner, scope)).collect_vec())
            }
            Term::Optional(inner, preference) => {
                Symbol::Optional(Box::new(self.item(inner, scope)), *preference)
            }
            Term::Repeat(repeat) => Symbol::Repeat(Box::new(Repeat {
                item: self.item(&repeat.item, scope),
                times: repeat.times,
                separator: repeat.separator.as_ref().map(|separator| self.item(separator, scope)),
                allows_trailing: repeat.allows_trailing,
                preference: repeat.preference,
            })),
        })
    }

    pub(super) fn is_bare_literal(&self, word: &str) -> bool {
        self.is_angled && word != "EOF" && !matches!(self.meaning(word), Some(Meaning::Token(_)))
    }

    fn named(&self, name: &str, written: &syntax::Item) -> Parsed<Symbol> {
        let at = written.location;
        let mistake = match self.meaning(name) {
            Some(Meaning::Rule(rule)) => return Ok(mention_of(rule, written)),
            Some(Meaning::Token(_)) if written.is_tighter => words::tighter_token(at, name),
            Some(Meaning::Token(token)) => return Ok(Symbol::token(token)),
            Some(Meaning::Template(template)) => {
                words::argument_count(at, name, template.parameters.len(), 0)
            }
            Some(Meaning::Fragment(_)) => words::fragment_in_rule(at, name),
            None if name == "EOF" => return Ok(Symbol::End),
            None => self.undefined(at, name, "rule or token"),
        };
        Err(mistake.into())
    }
}

/// What a rule has in place of the alternatives that a mistake has lost.
pub fn broken_alternative(grammar: &mut Grammar, rule: RuleId) -> AlternativeId {
    let location = grammar.rules[rule].location;
    let items = vec![Item { symbol: Symbol::broken(), label: None, location }];
    grammar.alternatives.push(Alternative::new(rule, items, location))
}

fn mention_of(rule: RuleId, written: &syntax::Item) -> Symbol {
    Symbol::Rule { rule, operand: if written.is_tighter { Operand::Tighter } else { Operand::ByPosition } }
}
