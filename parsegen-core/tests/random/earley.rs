//! A plain Earley parser (1970), for the oracle. It shares no code with the generator, and is not fast.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crate::letters;
use crate::model::Guard;

/// An input with more derivations than this is only recognised.
const MOST_DERIVATIONS: usize = 100;

#[derive(Clone, PartialEq, Eq)]
pub enum Symbol {
    Token(u8),
    Rule(usize),
    Guard(Guard),
    /// Fails before one of these letters.
    NotBefore(Vec<u8>),
    /// Sets these bits up to the next token.
    Ban(u64),
    /// Fails if one of these bits is set.
    Unbanned(u64),
}

pub struct Production {
    pub rule: usize,
    pub symbols: Vec<Symbol>,
}

pub struct Derivation<T> {
    pub production: usize,
    /// One for each of the production's rules.
    pub children: Vec<Rc<Derivation<T>>>,
    pub meaning: T,
}

/// Makes the meaning of a production, given the stretch it covers and the derivations of its rules.
pub type Meaning<'a, T> = &'a dyn Fn(usize, (usize, usize), &[Rc<Derivation<T>>]) -> T;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Item {
    production: usize,
    dot: usize,
    origin: usize,
    bans: u64,
}

/// The items before each token, up to the first that no reading continues with. No rule may derive just itself.
pub struct Chart<'a> {
    productions: &'a [Production],
    /// The productions of each rule.
    options: &'a [Vec<usize>],
    start: usize,
    input: &'a [u8],
    /// What all guards say, if not what their text does.
    verdict: Option<bool>,
    sets: Vec<Vec<Item>>,
    /// Each rule with each stretch of the input that it derives, and the bans that it leaves.
    complete: HashSet<(usize, usize, usize, u64)>,
    /// The items that the last set started with.
    kernel: Vec<Item>,
}

impl<'a> Chart<'a> {
    pub fn new(
        (productions, options): (&'a [Production], &'a [Vec<usize>]),
        start: usize,
        input: &'a [u8],
        verdict: Option<bool>,
    ) -> Self {
        let (sets, complete, kernel) = Default::default();
        let mut chart = Self { productions, options, start, input, verdict, sets, complete, kernel };
        let mut items = chart.predict(start, 0);
        while !items.is_empty() {
            let next = input.get(chart.sets.len()).copied();
            chart.kernel.clone_from(&items);
            chart.close(items, next, verdict);
            items = next.map_or(Vec::new(), |letter| chart.scan(letter));
        }
        chart
    }

    /// How many tokens some reading gets past.
    pub fn viable_length(&self) -> usize {
        self.sets.len() - 1
    }

    /// The letters that can follow those if all guards hold, with `None` for the end of the input.
    pub fn expected(mut self) -> BTreeSet<Option<u8>> {
        let position = self.viable_length();
        let tokens = self.productions.iter().flat_map(|production| &production.symbols);
        let letters = tokens.flat_map(|symbol| {
            if let Symbol::Token(token) = symbol { letters::matched_by(*token) } else { vec![] }
        });
        let mut candidates = BTreeSet::from_iter(letters.map(Some).chain([None]));
        let is_greedy =
            self.productions.iter().flat_map(|it| &it.symbols).any(|it| matches!(it, Symbol::NotBefore(_)));
        candidates.retain(|&next| {
            if is_greedy || next.is_none() {
                self.sets.pop();
                self.complete.retain(|&(_, _, to, _)| to < position);
                self.close(self.kernel.clone(), next, Some(true));
            }
            next.map_or_else(|| self.derives(position), |letter| !self.scan(letter).is_empty())
        });
        candidates
    }

    /// The nonterminals that some reading has begun after the last token, and is about to read a token of.
    pub fn begun(&self) -> BTreeSet<usize> {
        let position = self.viable_length();
        let items = self.sets[position].iter().filter(|item| item.origin == position);
        let next = |item: &Item| self.productions[item.production].symbols.get(item.dot);
        let mut begun = BTreeSet::new();
        loop {
            let reads = |item: &&Item| match next(item) {
                Some(Symbol::Rule(rule)) => begun.contains(rule),
                symbol => matches!(symbol, Some(Symbol::Token(_))),
            };
            let more = BTreeSet::from_iter(
                items.clone().filter(reads).map(|item| self.productions[item.production].rule),
            );
            if std::mem::replace(&mut begun, more).len() == begun.len() {
                return begun;
            }
        }
    }

    pub fn accepts(&self) -> bool {
        self.derives(self.input.len())
    }

    /// All derivations of the input, unless there are too many.
    pub fn derivations<T>(&self, meaning: Meaning<T>) -> Option<Vec<Rc<Derivation<T>>>> {
        let mut forest = Forest { chart: self, meaning, known: HashMap::new() };
        let all = forest.of_rule(self.start, 0, self.input.len())?;
        Some(all.into_iter().map(|(derivation, _)| derivation).collect())
    }

    pub fn derives(&self, length: usize) -> bool {
        self.complete.iter().any(|&(rule, from, to, _)| (rule, from, to) == (self.start, 0, length))
    }

    fn close(&mut self, items: Vec<Item>, next: Option<u8>, verdict: Option<bool>) {
        let position = self.sets.len();
        let mut seen = HashSet::<Item>::from_iter(items.iter().copied());
        self.sets.push(items);
        let mut index = 0;
        while let Some(&item) = self.sets[position].get(index) {
            index += 1;
            let past = |bans| Item { dot: item.dot + 1, bans, ..item };
            let found = match self.next(item) {
                Some(Symbol::Token(_)) => Vec::new(),
                Some(&Symbol::Rule(rule)) => {
                    let is_empty = self.complete.contains(&(rule, position, position, 0));
                    self.predict(rule, position)
                        .into_iter()
                        .chain(is_empty.then(|| past(item.bans)))
                        .collect()
                }
                Some(check) => Vec::from_iter(passes(check, item.bans, next, verdict).map(past)),
                None => {
                    let rule = self.productions[item.production].rule;
                    self.complete.insert((rule, item.origin, position, item.bans));
                    let waiting = self.sets[item.origin]
                        .iter()
                        .filter(|&&it| self.next(it) == Some(&Symbol::Rule(rule)));
                    let bans = |parent: &Item| if item.origin == position { parent.bans } else { item.bans };
                    waiting
                        .map(|parent| Item { dot: parent.dot + 1, bans: bans(parent), ..*parent })
                        .collect()
                }
            };
            self.sets[position].extend(found.into_iter().filter(|&item| seen.insert(item)));
        }
    }

    fn next(&self, item: Item) -> Option<&'a Symbol> {
        self.productions[item.production].symbols.get(item.dot)
    }

    fn productions_of(&self, rule: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.options[rule].iter().copied()
    }

    fn predict(&self, rule: usize, origin: usize) -> Vec<Item> {
        self.productions_of(rule).map(|production| Item { production, dot: 0, origin, bans: 0 }).collect()
    }

    fn scan(&self, letter: u8) -> Vec<Item> {
        let takes = |item: &&Item| matches!(self.next(**item), Some(&Symbol::Token(token)) if letters::matched_by(token).contains(&letter));
        let mut items = Vec::new();
        for item in self.sets[self.viable_length()].iter().filter(takes) {
            let item = Item { dot: item.dot + 1, bans: 0, ..*item };
            items.extend((!items.contains(&item)).then_some(item));
        }
        items
    }
}

/// The bans after a symbol that is neither a token nor a rule, if it passes.
fn passes(check: &Symbol, bans: u64, next: Option<u8>, verdict: Option<bool>) -> Option<u64> {
    match check {
        Symbol::Guard(guard) if !verdict.unwrap_or_else(|| guard.holds(next)) => None,
        Symbol::NotBefore(letters) if next.is_some_and(|letter| letters.contains(&letter)) => None,
        Symbol::Unbanned(banned) if bans & banned != 0 => None,
        Symbol::Ban(more) => Some(bans | more),
        _ => Some(bans),
    }
}

/// Something that is derived, and the bans that it leaves.
type Derived<T> = Vec<(T, u64)>;
type Trees<T> = Derived<Rc<Derivation<T>>>;

struct Forest<'a, T> {
    chart: &'a Chart<'a>,
    meaning: Meaning<'a, T>,
    known: HashMap<(usize, usize, usize), Trees<T>>,
}

impl<T> Forest<'_, T> {
    fn of_rule(&mut self, rule: usize, from: usize, to: usize) -> Option<Trees<T>> {
        if let Some(known) = self.known.get(&(rule, from, to)) {
            return Some(known.clone());
        }
        let mut found = Vec::new();
        for production in self.chart.productions_of(rule) {
            for (children, bans) in
                self.before_dot(production, self.chart.productions[production].symbols.len(), from, to)?
            {
                let meaning = (self.meaning)(production, (from, to), &children);
                found.push((Rc::new(Derivation { production, children, meaning }), bans));
            }
        }
        self.known.insert((rule, from, to), found.clone());
        (found.len() <= MOST_DERIVATIONS).then_some(found)
    }

    /// The ways in which the first symbols of a production derive a stretch of the input.
    fn before_dot(
        &mut self,
        production: usize,
        dot: usize,
        from: usize,
        to: usize,
    ) -> Option<Derived<Vec<Rc<Derivation<T>>>>> {
        let chart = self.chart;
        if !chart.sets[to].iter().any(|it| (it.production, it.dot, it.origin) == (production, dot, from)) {
            return Some(Vec::new());
        }
        let Some(dot) = dot.checked_sub(1) else { return Some(vec![(Vec::new(), 0)]) };
        let mut found = Vec::new();
        match &chart.productions[production].symbols[dot] {
            Symbol::Token(_) => {
                found.extend(self.before_dot(production, dot, from, to - 1)?.into_iter().map(|it| (it.0, 0)))
            }
            &Symbol::Rule(rule) => {
                let splits = chart.complete.iter().filter(|it| it.0 == rule && it.1 >= from && it.2 == to);
                for split in BTreeSet::from_iter(splits.map(|it| it.1)) {
                    for (children, earlier) in self.before_dot(production, dot, from, split)? {
                        for (last, bans) in self.of_rule(rule, split, to)? {
                            found.push((
                                [&children[..], &[last]].concat(),
                                if split == to { earlier } else { bans },
                            ));
                        }
                    }
                }
            }
            check => {
                let next = chart.input.get(to).copied();
                let pass = |(children, bans)| Some((children, passes(check, bans, next, chart.verdict)?));
                found.extend(self.before_dot(production, dot, from, to)?.into_iter().filter_map(pass));
            }
        }
        (found.len() <= MOST_DERIVATIONS).then_some(found)
    }
}
