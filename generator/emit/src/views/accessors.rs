//! Which accessors a view has, which children each one gives, and how many there can be.

use model::grammar::{AlternativeId, Grammar, Item, RuleId, Symbol, TokenId};
use model::ordered::Map;

/// What an accessor is named after. Labels come first, so they choose their names first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Label(String),
    Rule(RuleId),
    Token(TokenId),
}

/// The children that an accessor gives.
#[derive(Clone, Copy)]
pub struct Children {
    pub may_be_none: bool,
    pub may_be_many: bool,
    /// The rule that they all are of, if there is one.
    pub rule: Option<RuleId>,
}

/// The accessors of a view, in order. An accessor's index is its label in the patterns.
pub struct Accessors(pub Vec<(Key, Children)>);

/// The labels that apply to an item: its own, and those that it gets from the items around it.
#[derive(Clone, Default)]
pub struct Labels<'a>(Vec<&'a str>);

impl<'a> Labels<'a> {
    /// Those of `item`, which stands in `sequence`.
    ///
    /// As with values, the label of a group passes over its literals, unless they are all there is.
    pub fn of(&self, grammar: &Grammar, item: &'a Item, sequence: &[Item]) -> Self {
        let is_literal = |item| is_only_literals(grammar, item);
        let is_passed_over = !self.0.is_empty() && is_literal(item) && !sequence.iter().all(is_literal);
        let mut labels = if is_passed_over { Self::default() } else { self.clone() };
        match &item.label {
            Some(label) if label.is_discard() => labels.0.clear(),
            Some(label) if !labels.0.contains(&label.name.as_str()) => labels.0.push(&label.name),
            _ => {}
        }
        labels
    }

    /// The accessors that give the child which `symbol` matches.
    pub fn keys(&self, symbol: &Symbol) -> impl Iterator<Item = Key> {
        let own = match symbol {
            Symbol::Rule { rule, .. } => Some(Key::Rule(*rule)),
            Symbol::Tokens { named, .. } => named.map(Key::Token),
            _ => None,
        };
        self.0.iter().map(|&label| Key::Label(label.to_owned())).chain(own)
    }
}

fn is_only_literals(grammar: &Grammar, item: &Item) -> bool {
    let has_name =
        |part: &Item| matches!(part.symbol, Symbol::Rule { .. } | Symbol::Tokens { named: Some(_), .. });
    !grammar.parts(item).into_iter().any(has_name)
}

impl Accessors {
    pub fn new(grammar: &Grammar, alternatives: &[AlternativeId]) -> Self {
        Self(of_choice(grammar, alternatives, &Labels::default()).into_iter().collect())
    }

    pub fn index(&self, key: &Key) -> Option<u32> {
        self.0.binary_search_by(|(known, _)| known.cmp(key)).ok().map(|index| index as u32)
    }
}

type Counts = Map<Key, Children>;

fn of_choice<'a>(grammar: &'a Grammar, alternatives: &[AlternativeId], labels: &Labels<'a>) -> Counts {
    let mut merged: Map<Key, (Children, usize)> = Map::new();
    for &alternative in alternatives {
        let items = &grammar.alternatives[alternative].items;
        let mut counts = Counts::new();
        for item in items {
            append(&mut counts, of_item(grammar, item, &labels.of(grammar, item, items)));
        }
        for (key, children) in counts {
            let (all, mentions) = merged.entry(key).or_insert((children, 0));
            all.may_be_none |= children.may_be_none;
            all.may_be_many |= children.may_be_many;
            all.rule = all.rule.filter(|_| all.rule == children.rule);
            *mentions += 1;
        }
    }
    let finish = |(key, (children, mentions)): (Key, (Children, usize))| {
        (key, Children { may_be_none: children.may_be_none || mentions < alternatives.len(), ..children })
    };
    merged.into_iter().map(finish).collect()
}

fn of_item<'a>(grammar: &'a Grammar, item: &'a Item, labels: &Labels<'a>) -> Counts {
    let one = |rule| {
        let children = Children { may_be_none: false, may_be_many: false, rule };
        labels.keys(&item.symbol).map(|key| (key, children)).collect()
    };
    let of_part = |part, labels: &Labels<'a>| of_item(grammar, part, &labels.of(grammar, part, &[]));
    match &item.symbol {
        Symbol::Tokens { .. } | Symbol::End => one(None),
        Symbol::Rule { rule, .. } => one(Some(*rule)),
        Symbol::Group(alternatives) => of_choice(grammar, alternatives, labels),
        Symbol::Optional(inner, _) => {
            let mut counts = of_part(inner, labels);
            counts.values_mut().for_each(|children| children.may_be_none = true);
            counts
        }
        Symbol::Repeat(repeat) => {
            let mut counts = of_part(&repeat.item, labels);
            if let Some(separator) = &repeat.separator {
                append(&mut counts, of_part(separator, &Labels::default()));
            }
            for children in counts.values_mut() {
                (children.may_be_none, children.may_be_many) = (true, true);
            }
            counts
        }
    }
}

fn append(counts: &mut Counts, later: Counts) {
    for (key, children) in later {
        if let Some(all) = counts.get_mut(&key) {
            all.may_be_many = true;
            all.rule = all.rule.filter(|_| all.rule == children.rule);
        } else {
            counts.insert(key, children);
        }
    }
}
