//! Seeded random models, the inputs to try on them, and smaller variants of a model that fails.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use crate::model::{Alternative, Item, Label, Mark, Model, Rule, Symbol, Times};
use crate::oracle::Oracle;
use crate::{earley, letters};

/// A model with no mistake but, perhaps, ambiguity. `preferences` is the chance of each `#[prefer]`.
pub fn model(seed: u64, preferences: f32) -> Model {
    let mut random = Rng::with_seed(seed);
    let habits = Habits {
        rules: random.usize(1..=5),
        letters: random.u8(2..=6),
        operators: [0.0, 0.15, 0.35][random.usize(..3)],
        values: [0.0, 0.5, 1.0][random.usize(..3)],
        leading_rules: [0.1, 0.4, 0.7][random.usize(..3)],
        preferences,
        counts: [0.0, 0.5, 0.9][random.usize(..3)],
    };
    let mut generator = Generator { random, habits };
    std::iter::repeat_with(|| generator.model()).find(is_well_formed).expect("the iterator is endless")
}

pub fn counted(random: &mut Rng) -> Times {
    let min = random.usize(..4);
    let max = (min < 2 || random.f32() < 0.75).then(|| (min + random.usize(..3)).max(1));
    Times::Counted { min, max }
}

pub fn is_well_formed(model: &Model) -> bool {
    let oracle = Oracle::without_levels(model);
    let nullable = oracle.deriving(false);
    oracle.deriving(true).len() == oracle.options.len()
        && !oracle.repeated.iter().any(|rule| nullable.contains(rule))
        && !oracle.has_cycle()
        && !(model.has_levels() && (nullable.contains(&oracle.starts[0]) || model.hides_left_recursion()))
        && (!model.has_levels() || !model.has_other_host())
}

/// What varies from one model to the next: two counts, and some chances.
#[derive(Clone, Copy)]
struct Habits {
    rules: usize,
    letters: u8,
    operators: f32,
    values: f32,
    leading_rules: f32,
    preferences: f32,
    counts: f32,
}

struct Generator {
    random: Rng,
    habits: Habits,
}

impl Generator {
    fn chance(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }

    fn model(&mut self) -> Model {
        let indices = 0..self.habits.rules;
        let rule = |index| Rule {
            is_public: index == 0 || self.chance(0.15),
            is_typed: self.chance(self.habits.values),
            alternatives: self.alternatives(0),
            groupings: Vec::new(),
        };
        let rules = indices.map(rule).collect();
        let mut model = Model { rules, has_tree: self.chance(0.7) };
        model.tidy();
        model
    }

    fn alternatives(&mut self, depth: usize) -> Vec<Alternative> {
        let mut alternatives: Vec<Alternative> = Vec::new();
        for _ in 0..self.random.usize(1..=if depth == 0 { 3 } else { 2 }) {
            let mut items = Vec::new();
            if let Some(earlier) = alternatives.last().filter(|_| self.chance(0.2)) {
                items.extend_from_slice(&earlier.items[..self.random.usize(..=earlier.items.len())]);
            }
            for _ in 0..[0, 1, 1, 1, 2, 2, 2, 3, 3, 4][self.random.usize(..10 - 3 * depth)] {
                items.push(self.item(depth, if items.is_empty() { self.habits.leading_rules } else { 0.35 }));
            }
            let action = self.chance(self.habits.values * 0.3).then_some(0);
            let is_preferred = self.chance(self.habits.preferences);
            alternatives.push(Alternative { is_preferred, action, ..Alternative::new(items) });
        }
        alternatives
    }

    fn item(&mut self, depth: usize, rules: f32) -> Item {
        let symbol = if depth < 2 && self.chance(self.habits.operators) {
            let (item, times) = (Box::new(self.item(depth + 1, rules)), self.times());
            Symbol::Repeat {
                item,
                times,
                mark: if self.chance(self.habits.preferences) { Mark::Prefer } else { Mark::None },
            }
        } else if depth < 2 && self.chance(self.habits.operators * [0.4, 1.5][depth]) {
            Symbol::Group(self.alternatives(depth + 1))
        } else if self.chance(rules) {
            Symbol::Rule { rule: self.random.usize(..self.habits.rules), is_tighter: false }
        } else {
            Symbol::Token(self.letter())
        };
        Item { symbol, label: self.chance(0.7).then(|| Label { number: 0, with_span: self.chance(0.1) }) }
    }

    fn times(&mut self) -> Times {
        if self.chance(0.45) {
            return Times::AtMostOnce;
        }
        if self.chance(self.habits.counts) {
            return counted(&mut self.random);
        }
        let separator = self.chance(0.3).then(|| self.letter());
        Times::Many {
            at_least_one: self.chance(0.5),
            separator,
            allows_trailing: separator.is_some() && self.chance(0.4),
        }
    }

    fn letter(&mut self) -> u8 {
        b'a' + self.random.u8(..self.habits.letters)
    }
}

/// The shortest beginnings of sentences, some longer sentences, and copies of those with one mistake.
pub fn inputs(oracle: &Oracle, start: usize) -> Vec<String> {
    let mut random = Rng::with_seed(start as u64);
    let (mut inputs, mut prefixes) = (BTreeSet::new(), VecDeque::from([String::new()]));
    while inputs.len() < 16
        && let Some(prefix) = prefixes.pop_front()
    {
        let letters = oracle.chart(start, &prefix, None).expected().into_iter().flatten();
        prefixes.extend(letters.map(|letter| format!("{prefix}{}", char::from(letter))));
        inputs.insert(prefix);
    }
    let plain = Oracle::without_levels(oracle.model);
    let sentences = (0..200).filter_map(|_| sentence(&plain, start, &mut random));
    let mut sentences = Vec::from_iter(BTreeSet::from_iter(sentences));
    random.shuffle(&mut sentences);
    sentences.truncate(24);
    let alphabet = Vec::from_iter(sentences.concat().chars().chain(['a']));
    for sentence in sentences {
        let at = random.usize(..=sentence.len());
        let (letter, resumed) =
            (alphabet[random.usize(..alphabet.len())], sentence.len().min(at + random.usize(..2)));
        inputs.extend([format!("{}{letter}{}", &sentence[..at], &sentence[resumed..]), sentence]);
    }
    let mut inputs = Vec::from_iter(inputs.into_iter().filter(|input| letters::can_be_spelled(input)));
    inputs.sort_by_key(String::len);
    inputs
}

/// Gives up on a derivation that grows long.
fn sentence(oracle: &Oracle, start: usize, random: &mut Rng) -> Option<String> {
    let (mut text, mut pending) = (String::new(), vec![earley::Symbol::Rule(oracle.starts[start])]);
    while let Some(symbol) = pending.pop() {
        match symbol {
            _ if text.len() + pending.len() > 12 => return None,
            earley::Symbol::Token(letters::NAME) => text.push(if random.bool() { 'x' } else { 'y' }),
            earley::Symbol::Token(letter) => text.push(char::from(letter)),
            earley::Symbol::Rule(rule) => {
                let production = &oracle.productions[*random.choice(&oracle.options[rule])?];
                pending.extend(production.symbols.iter().rev().cloned());
            }
            _ => {}
        }
    }
    Some(text)
}

/// The well-formed models that one small cut makes of `model`.
pub fn smaller(model: &Model) -> Vec<Model> {
    let cut_rule = |rule: &Rule| {
        let mut cuts = Vec::from_iter(
            cut_choice(&rule.alternatives)
                .into_iter()
                .map(|alternatives| Rule { alternatives, ..rule.clone() }),
        );
        cuts.extend([Rule { is_typed: false, ..rule.clone() }, Rule { is_public: false, ..rule.clone() }]);
        cuts
    };
    let cuts = cut_one(&model.rules, |rule| cut_rule(rule).into_iter().map(|cut| vec![cut]).collect());
    let mut models = Vec::from_iter(cuts.into_iter().map(|rules| Model { rules, ..*model }));
    models.iter_mut().for_each(Model::tidy);
    models.retain(|cut| cut != model && cut.rules.iter().any(|rule| rule.is_public) && is_well_formed(cut));
    models
}

/// Copies of `parts`, each with one part replaced by one of its `cuts`.
fn cut_one<T: Clone>(parts: &[T], cuts: impl Fn(&T) -> Vec<Vec<T>>) -> Vec<Vec<T>> {
    let around = |index: usize| move |cut: Vec<T>| [&parts[..index], &cut, &parts[index + 1..]].concat();
    (0..parts.len()).flat_map(|index| cuts(&parts[index]).into_iter().map(around(index))).collect()
}

fn cut_choice(alternatives: &[Alternative]) -> Vec<Vec<Alternative>> {
    let mut cuts = cut_one(alternatives, |whole| {
        let mut cuts = vec![vec![]];
        cuts.extend(
            cut_one(&whole.items, cut_item).into_iter().map(|items| vec![Alternative { items, ..*whole }]),
        );
        cuts.push(vec![Alternative { action: None, ..whole.clone() }]);
        cuts.push(vec![Alternative { is_preferred: false, ..whole.clone() }]);
        cuts.push(vec![whole.clone().guarded(None)]);
        cuts
    });
    cuts.retain(|cut| !cut.is_empty());
    cuts
}

fn cut_item(whole: &Item) -> Vec<Vec<Item>> {
    let with = |symbol| vec![Item { symbol, ..*whole }];
    let mut cuts = vec![vec![], vec![Item { label: None, ..whole.clone() }]];
    match &whole.symbol {
        Symbol::Token(_) => {}
        Symbol::Rule { .. } => cuts.extend([b'a', b'b'].map(|letter| with(Symbol::Token(letter)))),
        Symbol::Group(inner) => {
            cuts.push(inner[0].items.clone());
            cuts.extend(cut_choice(inner).into_iter().map(|inner| with(Symbol::Group(inner))));
        }
        &Symbol::Repeat { ref item, times, mark } => {
            let repeat = |item, times, mark| with(Symbol::Repeat { item: Box::new(item), times, mark });
            cuts.push(vec![(**item).clone()]);
            cuts.push(repeat((**item).clone(), Times::AtMostOnce, mark));
            cuts.push(repeat((**item).clone(), times, Mark::None));
            let single = cut_item(item).into_iter().filter_map(|cut| <[Item; 1]>::try_from(cut).ok());
            cuts.extend(single.map(|[cut]| repeat(cut, times, mark)));
        }
    }
    cuts
}
