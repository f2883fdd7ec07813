//! What the page says of each rule, token and fragment.

use parsegen_core::grammar::{Grammar, Pattern, RuleId, Symbol, Token, TokenId};
use parsegen_core::id::IdVec;

use super::anchors::{rule_anchor, token_anchors};
use super::patterns::Patterns;
use super::{rails, rules};
use crate::subject::Subject;
use crate::written;

pub struct Section {
    pub heading: &'static str,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Entry {
    pub anchor: String,
    pub name: String,
    /// Such as `start`.
    pub tags: Vec<String>,
    pub docs: Vec<String>,
    /// In SVG.
    pub diagram: Option<String>,
    pub notation: Option<String>,
    /// The anchor and the name of each rule that mentions it.
    pub users: Vec<(String, String)>,
}

pub fn sections(subject: &Subject) -> Vec<Section> {
    let grammar = &subject.grammar;
    // The lexer of a `.y` file is not its author's, nor are classes of characters.
    let modes =
        grammar.modes.values().filter(|_| subject.yacc.is_none() && !grammar.policies.joins_characters);
    let mut definitions = grammar.tokens.map(|_| Vec::new());
    for mode in modes {
        mode.rules.iter().for_each(|rule| definitions[rule.token].push((&mode.name, &rule.pattern)));
    }
    let anchors = token_anchors(grammar, |token| {
        !definitions[token].is_empty() || grammar.tokens[token].is_made_by_lexer()
    });
    let (rule_users, token_users) = users(grammar);
    let linked = |users: &[RuleId]| {
        Vec::from_iter(
            users.iter().map(|&user| (rule_anchor(grammar, user), grammar.rules[user].name.clone())),
        )
    };

    let rules = grammar.rules.iter().filter(|(_, rule)| !rules::is_mid_rule(rule)).map(|(id, rule)| Entry {
        anchor: rule_anchor(grammar, id),
        name: rule.name.clone(),
        tags: Vec::from_iter(subject.starts.contains(&id).then(|| "start".to_owned())),
        docs: rule.docs.clone(),
        diagram: Some(rails::diagram(rules::draw(grammar, &anchors, id))),
        notation: Some(written::rule(grammar, id)),
        users: linked(&rule_users[id]),
    });
    let patterns = Patterns::new(grammar, &anchors);
    let token = |(id, token): (TokenId, &Token)| {
        let (mut modes, drawn): (Vec<&String>, Vec<&Pattern>) = definitions[id].iter().copied().unzip();
        modes.dedup();
        modes.retain(|_| grammar.modes.len() > 1);
        Some(Entry {
            anchor: anchors[id].clone()?,
            name: token.name.clone(),
            tags: token
                .is_skipped
                .then(|| "skipped".to_owned())
                .into_iter()
                .chain(token.line_role.map(|role| format!("{role:?}").to_lowercase()))
                .chain(modes.iter().map(|mode| format!("mode {mode}")))
                .collect(),
            docs: token.docs.clone(),
            diagram: (!drawn.is_empty()).then(|| rails::diagram(patterns.draw_token(token, &drawn))),
            notation: None,
            users: linked(&token_users[id]),
        })
    };
    let fragments = patterns.fragments().map(|(anchor, name, rail)| Entry {
        anchor,
        name,
        diagram: Some(rails::diagram(rail)),
        ..Entry::default()
    });
    let sections = [
        Section { heading: "Rules", entries: rules.collect() },
        Section { heading: "Tokens", entries: grammar.tokens.iter().filter_map(token).collect() },
        Section { heading: "Fragments", entries: fragments.collect() },
    ];
    sections.into_iter().filter(|section| !section.entries.is_empty()).collect()
}

/// The other rules that mention each rule, and the rules that name each token.
fn users(grammar: &Grammar) -> (IdVec<RuleId, Vec<RuleId>>, IdVec<TokenId, Vec<RuleId>>) {
    let (mut of_rules, mut of_tokens) =
        (grammar.rules.map(|_| Vec::new()), grammar.tokens.map(|_| Vec::new()));
    for (user, rule) in grammar.rules.iter() {
        grammar.walk(&rule.alternatives, &mut |item| match &item.symbol {
            Symbol::Rule { rule, .. } if *rule != user => of_rules[*rule].push(user),
            Symbol::Tokens { set, named } => {
                if let Some(token) = named.or(set.only()) {
                    of_tokens[token].push(user);
                }
            }
            _ => {}
        });
    }
    of_rules.values_mut().chain(of_tokens.values_mut()).for_each(Vec::dedup);
    (of_rules, of_tokens)
}
