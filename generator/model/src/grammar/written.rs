//! Prints the grammar in the notation, without its code.

use super::{AlternativeId, Associativity, Grammar, Item, Preference, RuleId, Symbol};
use crate::lists::CollectVec;
use crate::ordered::Sort;

/// The words that are names only between angle brackets.
pub const KEYWORDS: [&str; 6] = ["pub", "token", "fragment", "skip", "mode", "if"];

/// The signs with which rules are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Between a rule's name and its alternatives, and after those.
    pub sign: &'static str,
    pub end: &'static str,
    /// Before a public rule.
    pub public: &'static str,
    /// If there is one, it is added to a name for each rule that the rewrite splits off, instead of `_tail`.
    pub prime: Option<char>,
}

impl Default for Style {
    fn default() -> Self {
        Self { sign: "::=", end: ";", public: "pub ", prime: None }
    }
}

/// The alternatives of a rule with their marks, each after the `|` or `>` that stands before it unless it is the first.
pub fn rule(grammar: &Grammar, id: RuleId) -> Vec<(char, String)> {
    let rule = &grammar.rules[id];
    let mut alternatives = rule.alternatives.clone();
    alternatives.order_by(|&id| grammar.alternatives[id].level);
    let mut previous = None;
    let parts = alternatives.into_iter().map(|id| {
        let alternative = &grammar.alternatives[id];
        let is_first_of_level = previous.replace(alternative.level) != Some(alternative.level);
        let associativity = match rule.levels.get(alternative.level).filter(|_| is_first_of_level) {
            Some(Associativity::Left) if rule.levels.len() == 1 => "#[left] ",
            Some(Associativity::Right) => "#[right] ",
            Some(Associativity::None) => "#[nonassoc] ",
            Some(Associativity::Left) | None => "",
        };
        let preference = match alternative.preference {
            Preference::Prefer => "#[prefer] ",
            Preference::Greedy => "#[greedy] ",
            Preference::None | Preference::Lazy => "",
        };
        let guard = if alternative.guard.is_some() { "if { .. } " } else { "" };
        let text = [associativity, preference, guard, &self::alternative(grammar, id)].concat();
        (if is_first_of_level { '>' } else { '|' }, text)
    });
    parts.collect_vec()
}

/// An alternative in the notation, without its marks and action.
pub fn alternative(grammar: &Grammar, id: AlternativeId) -> String {
    match (&grammar.alternatives[id].spelling, &grammar.alternatives[id].items[..]) {
        (Some(spelling), _) => spelling.clone(),
        (None, []) => "ε".to_owned(),
        (None, items) => items.iter().map(|inner| item(grammar, inner)).collect_vec().join(" "),
    }
}

pub fn item(grammar: &Grammar, whole: &Item) -> String {
    let choice = |options: Vec<String>| format!("({})", options.join(" | "));
    let operand = |inner: &Item| match (&inner.symbol, &inner.label) {
        (Symbol::Optional(..) | Symbol::Repeat(_), _) | (_, Some(_)) => format!("({})", item(grammar, inner)),
        _ => item(grammar, inner),
    };
    if let Some(hook) = grammar.hook_of(whole) {
        return grammar.hooks.all[hook].text.clone();
    }
    let symbol = match &whole.symbol {
        Symbol::Tokens { named: Some(token), .. } => grammar.tokens[*token].name.clone(),
        Symbol::Tokens { set, .. } => {
            // The halves of a split literal have the name of their character.
            let mut names = set.iter().map(|token| grammar.tokens[token].name.clone()).collect_vec();
            names.dedup();
            if names.len() == 1 { names.concat() } else { choice(names) }
        }
        Symbol::Rule { rule, .. } => grammar.rules[*rule].name.clone(),
        Symbol::End => "EOF".to_owned(),
        Symbol::Group(inner) if inner.len() == 1 && grammar.alternatives[inner[0]].spelling.is_some() => {
            alternative(grammar, inner[0])
        }
        Symbol::Group(inner) => choice(inner.iter().map(|&id| alternative(grammar, id)).collect_vec()),
        Symbol::Optional(inner, _) => operand(inner) + "?",
        Symbol::Repeat(repeat) => {
            let mark = if repeat.allows_trailing { "#[trailing] " } else { "" };
            let sign = repeat.times.to_string();
            match &repeat.separator {
                Some(separator) => {
                    format!("{mark}{} {sign}{sign} {}", operand(&repeat.item), operand(separator))
                }
                None => operand(&repeat.item) + &sign,
            }
        }
    };
    whole.label.as_ref().map_or_else(|| symbol.clone(), |label| format!("{}={symbol}", label.name))
}
