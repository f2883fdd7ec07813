//! A plain Earley parser (1970), as the oracle. It shares no code with the generator, and is not fast.

use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Token(u8),
    Rule(usize),
}

/// Makes the meaning of a production, given the stretch it covers and the meanings of its rules.
pub type Meaning<'a, T> = &'a dyn Fn(usize, (usize, usize), &[T]) -> T;

pub struct Production {
    pub rule: usize,
    pub symbols: Vec<Symbol>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Item {
    production: usize,
    dot: usize,
    origin: usize,
}

/// The items after each token, up to the first that no sentence continues with.
///
/// Every rule must derive some sentence, and none may derive just itself.
pub struct Chart<'a> {
    productions: &'a [Production],
    start: usize,
    input: &'a [u8],
    sets: Vec<Vec<Item>>,
    /// Each rule with each stretch of the input that it derives.
    complete: HashSet<(usize, usize, usize)>,
}

impl<'a> Chart<'a> {
    pub fn new(productions: &'a [Production], start: usize, input: &'a [u8]) -> Self {
        let mut chart = Self { productions, start, input, sets: Vec::new(), complete: HashSet::new() };
        let mut items = chart.predict(start, 0);
        while !items.is_empty() {
            chart.close(items);
            let position = chart.sets.len() - 1;
            items = input
                .get(position)
                .map_or(Vec::new(), |&token| chart.advance(position, Symbol::Token(token)));
        }
        chart
    }

    /// How many tokens begin some sentence.
    pub fn viable_length(&self) -> usize {
        self.sets.len() - 1
    }

    /// The tokens that can follow those, with `None` for the end of the input.
    pub fn expected(&self) -> BTreeSet<Option<u8>> {
        let tokens = self.sets[self.viable_length()].iter().filter_map(|&item| match self.next(item) {
            Some(Symbol::Token(token)) => Some(Some(token)),
            _ => None,
        });
        tokens.chain(self.complete.contains(&(self.start, 0, self.viable_length())).then_some(None)).collect()
    }

    pub fn accepts(&self) -> bool {
        self.complete.contains(&(self.start, 0, self.input.len()))
    }

    /// The meaning of the first derivation, and of one more if it has another meaning.
    ///
    /// Derivations are ordered by the productions of their leftmost form. `meaning` must keep different
    /// meanings apart.
    pub fn readings<T: Clone + PartialEq>(&self, meaning: Meaning<T>) -> Vec<T> {
        let mut forest = Forest { chart: self, meaning, known: HashMap::new() };
        forest.of_rule(self.start, 0, self.input.len()).into_iter().map(|(_, meaning)| meaning).collect()
    }

    fn close(&mut self, items: Vec<Item>) {
        let position = self.sets.len();
        self.sets.push(items);
        let mut index = 0;
        while let Some(&item) = self.sets[position].get(index) {
            index += 1;
            let found = match self.next(item) {
                Some(Symbol::Token(_)) => Vec::new(),
                Some(Symbol::Rule(rule)) if self.complete.contains(&(rule, position, position)) => {
                    vec![Item { dot: item.dot + 1, ..item }]
                }
                Some(Symbol::Rule(rule)) => self.predict(rule, position),
                None => {
                    let rule = self.productions[item.production].rule;
                    self.complete.insert((rule, item.origin, position));
                    self.advance(item.origin, Symbol::Rule(rule))
                }
            };
            for item in found {
                if !self.sets[position].contains(&item) {
                    self.sets[position].push(item);
                }
            }
        }
    }

    fn next(&self, item: Item) -> Option<Symbol> {
        self.productions[item.production].symbols.get(item.dot).copied()
    }

    fn productions_of(&self, rule: usize) -> impl Iterator<Item = usize> + use<'a> {
        let productions = self.productions;
        (0..productions.len()).filter(move |&production| productions[production].rule == rule)
    }

    fn predict(&self, rule: usize, origin: usize) -> Vec<Item> {
        self.productions_of(rule).map(|production| Item { production, dot: 0, origin }).collect()
    }

    fn advance(&self, position: usize, over: Symbol) -> Vec<Item> {
        let waiting = self.sets[position].iter().filter(|&&item| self.next(item) == Some(over));
        waiting.map(|&item| Item { dot: item.dot + 1, ..item }).collect()
    }
}

/// The productions of a leftmost derivation, and what it means.
type Derived<T> = (Vec<usize>, T);

struct Forest<'a, T> {
    chart: &'a Chart<'a>,
    meaning: Meaning<'a, T>,
    known: HashMap<(usize, usize, usize), Vec<Derived<T>>>,
}

impl<T: Clone + PartialEq> Forest<'_, T> {
    fn of_rule(&mut self, rule: usize, from: usize, to: usize) -> Vec<Derived<T>> {
        if let Some(known) = self.known.get(&(rule, from, to)) {
            return known.clone();
        }
        let mut found = Vec::new();
        for production in self.chart.productions_of(rule) {
            let dot = self.chart.productions[production].symbols.len();
            for (order, parts) in self.before_dot(Item { production, dot, origin: from }, to) {
                found.push((order, (self.meaning)(production, (from, to), &parts)));
            }
        }
        found.sort_by(|one, other| one.0.cmp(&other.0));
        found.dedup_by(|one, other| one.1 == other.1);
        found.truncate(2);
        self.known.insert((rule, from, to), found.clone());
        found
    }

    /// The ways in which the symbols before the dot of `item` derive the input from its origin up to `to`.
    fn before_dot(&mut self, item: Item, to: usize) -> Vec<Derived<Vec<T>>> {
        if !self.chart.sets.get(to).is_some_and(|set| set.contains(&item)) {
            return Vec::new();
        }
        let Some(dot) = item.dot.checked_sub(1) else { return vec![(vec![item.production], Vec::new())] };
        let shorter = Item { dot, ..item };
        let Some(Symbol::Rule(rule)) = self.chart.next(shorter) else {
            return self.before_dot(shorter, to - 1);
        };
        let mut found = Vec::new();
        for split in (item.origin..=to).filter(|&split| self.chart.complete.contains(&(rule, split, to))) {
            for (order, parts) in self.before_dot(shorter, split) {
                for (last_order, last) in self.of_rule(rule, split, to) {
                    found.push(([&order[..], &last_order].concat(), [&parts[..], &[last]].concat()));
                }
            }
        }
        found
    }
}
