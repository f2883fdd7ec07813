//! What the rules of a model can start and end with.

use crate::letters;
use crate::model::{Alternative, Item, Model, Symbol, Times};

impl Model {
    pub fn has_levels(&self) -> bool {
        self.rules.iter().any(|rule| !rule.groupings.is_empty())
    }

    pub fn is_nullable(&self, item: &Item) -> bool {
        self.vanishes(item, &mut Vec::new())
    }

    fn vanishes(&self, item: &Item, callers: &mut Vec<usize>) -> bool {
        let any = |all: &[Alternative], callers: &mut _| {
            all.iter().any(|it| it.items.iter().all(|item| self.vanishes(item, callers)))
        };
        match &item.symbol {
            Symbol::Token(_) => false,
            Symbol::Rule { rule, .. } if callers.contains(rule) => false,
            Symbol::Rule { rule, .. } => {
                any(&self.rules[*rule].alternatives, &mut [&callers[..], &[*rule]].concat())
            }
            Symbol::Group(inner) => any(inner, callers),
            Symbol::Repeat {
                item,
                times: Times::Many { at_least_one: true, .. } | Times::Counted { min: 1.., .. },
                ..
            } => self.vanishes(item, callers),
            Symbol::Repeat { .. } => true,
        }
    }

    /// Visits the tokens and mentions at one edge of `items`, each with whether something empty stands before it.
    fn edge<'a>(
        &'a self,
        items: &mut dyn Iterator<Item = &'a Item>,
        is_left: bool,
        hidden: bool,
        visit: &mut dyn FnMut(&'a Symbol, bool),
    ) {
        for (index, item) in items.enumerate() {
            let hidden = hidden || index > 0;
            match &item.symbol {
                Symbol::Group(inner) => inner.iter().for_each(|it| self.edge_of(it, is_left, hidden, visit)),
                Symbol::Repeat { item, times, .. } => {
                    let hides_itself = matches!(times, Times::Counted { .. }) && self.is_nullable(item);
                    self.edge(&mut [&**item].into_iter(), is_left, hidden || hides_itself, visit)
                }
                symbol => visit(symbol, hidden),
            }
            if !self.is_nullable(item) {
                break;
            }
        }
    }

    fn edge_of<'a>(
        &'a self,
        alternative: &'a Alternative,
        is_left: bool,
        hidden: bool,
        visit: &mut dyn FnMut(&'a Symbol, bool),
    ) {
        let (mut items, hidden) = (alternative.items.iter(), hidden || alternative.guard.is_some());
        if is_left {
            self.edge(&mut items, true, hidden, visit)
        } else {
            self.edge(&mut items.rev(), false, hidden, visit)
        }
    }

    /// The rules at one edge of `alternatives`, and of those rules but for `avoided`.
    fn edge_rules(&self, alternatives: &[Alternative], is_left: bool, avoided: Option<usize>) -> Vec<usize> {
        let (mut found, mut work) = (Vec::new(), Vec::from_iter(alternatives));
        while let Some(alternative) = work.pop() {
            self.edge_of(alternative, is_left, false, &mut |symbol, _| {
                if let Some(rule) = symbol.rule().filter(|rule| !found.contains(rule)) {
                    found.push(rule);
                    work.extend(self.rules[rule].alternatives.iter().filter(|_| Some(rule) != avoided));
                }
            });
        }
        found
    }

    pub fn starts_with(&self, rule: usize, first: usize) -> bool {
        self.edge_rules(&self.rules[rule].alternatives, true, None).contains(&first)
    }

    /// Whether `r0` has no operators, and so may be the helper of another rule that has.
    pub fn has_other_host(&self) -> bool {
        !self.starts_with(0, 0)
            && (1..self.rules.len()).any(|rule| self.starts_with(rule, rule) && self.ends_with(rule, 0))
    }

    pub fn starts_with_avoiding(&self, rule: usize, first: usize, avoided: usize) -> bool {
        first != avoided
            && self.edge_rules(&self.rules[rule].alternatives, true, Some(avoided)).contains(&first)
    }

    pub fn ends_with(&self, rule: usize, last: usize) -> bool {
        self.edge_rules(&self.rules[rule].alternatives, false, None).contains(&last)
    }

    pub fn alternative_starts_with(&self, alternative: &Alternative, first: usize) -> bool {
        self.edge_rules(std::slice::from_ref(alternative), true, None).contains(&first)
    }

    pub fn first_letters(&self, item: &Item) -> Vec<u8> {
        let own = [Alternative::new(vec![item.clone()])];
        let rules = self.edge_rules(&own, true, None);
        let mut letters = Vec::new();
        for alternative in own.iter().chain(rules.iter().flat_map(|&rule| &self.rules[rule].alternatives)) {
            self.edge_of(alternative, true, false, &mut |symbol, _| {
                if let Symbol::Token(token) = symbol {
                    letters.extend(letters::matched_by(*token));
                }
            });
        }
        letters
    }

    /// Counts the mentions in the rules that a public one leads to.
    pub fn is_used_once(&self, rule: usize) -> bool {
        let (mut uses, mut done) = (Vec::from_iter(self.public_rules()), 0);
        while let Some(&user) = uses.get(done) {
            let mut items = Vec::from_iter(self.rules[user].alternatives.iter().flat_map(|it| &it.items));
            while let Some(item) = items.pop().filter(|_| !uses[..done].contains(&user)) {
                match &item.symbol {
                    Symbol::Group(inner) => items.extend(inner.iter().flat_map(|it| &it.items)),
                    Symbol::Repeat { item, .. } => items.push(item),
                    symbol => uses.extend(symbol.rule()),
                }
            }
            done += 1;
        }
        uses.iter().filter(|&&used| used == rule).count() == 1
    }

    /// Whether something empty, or a guard, can stand before a left recursion.
    pub fn hides_left_recursion(&self) -> bool {
        let mut hides = false;
        for (rule, written) in self.rules.iter().enumerate() {
            for alternative in &written.alternatives {
                self.edge_of(alternative, true, false, &mut |symbol, hidden| {
                    hides |= hidden && symbol.rule().is_some_and(|inner| self.starts_with(inner, rule));
                });
            }
        }
        hides
    }
}
