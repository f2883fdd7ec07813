//! Gathers what the runtime's messages and repairs know of a grammar: see its `Note`.

mod rivals;
mod starts;
mod tokens;

use model::decision::Numbering;
use model::grammar::{FirstSets, Grammar, Item, RuleId, TokenId, TokenSet};
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::Machine;
use model::ordered::{Map, Sort};
use parsegen_runtime::__private::predict::{MAX_LISTED, Naming, Note, unquoted};

use self::starts::Starts;
use crate::flat::Flat;
use crate::sets::Sets;
use crate::table;

/// A rule with fewer first tokens than this is no shorter to name than they are.
const MANY_TOKENS: usize = 4;

#[derive(Default)]
pub struct Glossary {
    /// The phrases and spellings, which are numbered after the tokens.
    pub names: Vec<String>,
    pub notes: Vec<(Note, Value)>,
}

pub enum Value {
    Name(u32),
    Set(TokenSet),
}

/// A grammar gets only what its messages can need, so a small one with no descriptions gets next to nothing.
pub fn glossary(
    grammar: &Grammar,
    machine: &Machine,
    numbering: &Numbering,
    flat: &Flat,
    sets: &Sets,
) -> Glossary {
    let mut builder = Builder { grammar, glossary: Glossary::default(), phrases: Map::new() };
    let spellings = tokens::spellings(grammar);
    let notes = &mut builder.glossary.notes;
    notes.push((Note::Delimiters, Value::Set(tokens::delimiters(grammar))));
    if !grammar.modes.is_empty() && grammar.tokens.values().all(|token| !token.is_skipped) {
        notes.push((Note::SkipsNothing, Value::Set(TokenSet::of(TokenId::END))));
    }
    let rivals = rivals::rivals(grammar, &spellings.iter().map(|(token, _)| *token).collect());
    notes.extend(rivals.into_iter().map(|(token, rivals)| (Note::Rivals(token.kind()), Value::Set(rivals))));
    for (token, spelling) in spellings {
        if unquoted(table::name(grammar, token)) != Some(&spelling) {
            let name = builder.name(spelling);
            builder.glossary.notes.push((Note::Spelling(token.kind()), Value::Name(name)));
        }
    }
    let has_long_lists = grammar.tokens.values().filter(|token| !token.is_skipped).count() > MAX_LISTED + 1;
    let described = grammar.rules.map(|rule| rule.description.is_some());
    if has_long_lists || described.values().any(|&is_described| is_described) {
        let first = FirstSets::new(grammar);
        let is_named = |rule| described[rule] || (has_long_lists && first.first[rule].len() >= MANY_TOKENS);
        let all = IdVec::from_iter(grammar.rules.ids().map(is_named));
        let starts = Starts { first: &first, machine, numbering, flat, sets };
        let has_others = all.values().ne(described.values());
        for (naming, named) in [(Naming::Described, &described), (Naming::All, &all)] {
            if naming == Naming::All && !has_others {
                break;
            }
            for (state, rule) in starts.outermost(named) {
                builder.note(Note::Starts(naming, state.0), rule, &first);
            }
        }
        for rule in classes(grammar) {
            builder.note(Note::Classes, rule, &first);
        }
    }
    builder.glossary.notes.order_by(|(note, _)| note.to_number());
    builder.glossary
}

struct Builder<'a> {
    grammar: &'a Grammar,
    glossary: Glossary,
    phrases: Map<RuleId, u32>,
}

impl Builder<'_> {
    fn name(&mut self, name: String) -> u32 {
        self.glossary.names.push(name);
        (self.grammar.tokens.len() + self.glossary.names.len() - 1) as u32
    }

    fn note(&mut self, note: Note, rule: RuleId, first: &FirstSets) {
        if !self.phrases.contains_key(&rule) {
            let written = &self.grammar.rules[rule];
            let phrase = self.name(written.description.as_ref().unwrap_or(&written.name).clone());
            let tokens = first.first[rule].without(&TokenSet::of(TokenId::END));
            self.glossary.notes.push((Note::First(phrase), Value::Set(tokens)));
            self.phrases.insert(rule, phrase);
        }
        self.glossary.notes.push((note, Value::Name(self.phrases[&rule])));
    }
}

/// The described rules of one token whose mentions a reader has replaced by their sets, largest first.
fn classes(grammar: &Grammar) -> Vec<RuleId> {
    let mut is_called = grammar.rules.map(|rule| rule.is_public);
    for rule in grammar.items().into_iter().filter_map(Item::rule) {
        is_called[rule] = true;
    }
    let mut classes = Vec::new();
    for (id, rule) in grammar.rules.iter().filter(|&(id, rule)| rule.description.is_some() && !is_called[id])
    {
        if let [only] = rule.alternatives[..]
            && let [item] = &grammar.alternatives[only].items[..]
        {
            classes.extend(item.tokens().map(|set| (id, set.len())));
        }
    }
    classes.order_by(|&(_, size)| usize::MAX - size);
    classes.into_iter().map(|(rule, _)| rule).collect_vec()
}
