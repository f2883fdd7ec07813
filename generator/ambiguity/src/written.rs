//! The grammar as written in plain BNF. If that is LR(1), no sentence has two readings.
//!
//! Marks, guards and `EOF` only ever remove readings, so they are left out. Within a rule each group, option
//! and repetition derives the whole rest of its alternative, so that it forces no early reduction:
//! `s ::= "a"? "b"` becomes `s: R1; R1: a R2 | R2; R2: b`.

use lr::{Automaton, Bnf, Method, Nonterminal, Table, Terminal};
use model::grammar::{AlternativeId, Grammar, Item, Repeat, RuleId, Symbol, Times, TokenId};
use model::id::IdVec;
use model::lists::CollectVec;

const STEPS: usize = 1_000_000;

/// A higher count is taken for `*` or `+`, which only adds readings.
const MOST_ROUNDS: u32 = 100;

/// The weaker of LALR(1) and LR(1) that has no conflict on `grammar`.
pub fn conflict_free_method(grammar: &Grammar) -> Option<Method> {
    let bnf = as_bnf(grammar);
    let conflicts = |method| {
        let automaton = Automaton::new(&bnf, method, STEPS).ok()?;
        Some(Table::new(&bnf, &automaton).summary())
    };
    let lalr = conflicts(Method::Lalr)?;
    // Merging states never adds a shift/reduce conflict, so splitting them cannot remove one.
    match (lalr.shift_reduce, lalr.reduce_reduce) {
        (0, 0) => Some(Method::Lalr),
        (0, _) => (conflicts(Method::Lr1)?.reduce_reduce == 0).then_some(Method::Lr1),
        _ => None,
    }
}

fn as_bnf(grammar: &Grammar) -> Bnf {
    let mut bnf = Bnf::new();
    let terminals = grammar.tokens.map(|token| bnf.add_terminal(&token.name));
    let rules = grammar.rules.map(|rule| bnf.add_nonterminal(&rule.name));
    let start = bnf.add_nonterminal("");
    for rule in grammar.public_rules() {
        let entry = bnf.add_terminal("");
        bnf.add_production(start, [entry.into(), rules[rule].into()]);
    }
    let mut writer = Writer { grammar, bnf, terminals, rules };
    for (id, rule) in grammar.rules.iter() {
        writer.add_alternatives(writer.rules[id], &rule.alternatives, &[]);
    }
    writer.bnf
}

/// The symbols up to the end of an alternative, last first.
type Rest = Vec<lr::Symbol>;

struct Writer<'a> {
    grammar: &'a Grammar,
    bnf: Bnf,
    terminals: IdVec<TokenId, Terminal>,
    rules: IdVec<RuleId, Nonterminal>,
}

impl Writer<'_> {
    fn add_alternatives(&mut self, left: Nonterminal, alternatives: &[AlternativeId], rest: &[lr::Symbol]) {
        for &alternative in alternatives {
            let items = self.grammar.alternatives[alternative].items.iter();
            let right = items.rfold(rest.to_vec(), |rest, item| self.prepend(item, rest));
            self.add(left, right);
        }
    }

    fn prepend(&mut self, item: &Item, mut rest: Rest) -> Rest {
        match &item.symbol {
            Symbol::End => rest,
            Symbol::Rule { rule, .. } => {
                rest.push(self.rules[*rule].into());
                rest
            }
            Symbol::Tokens { set, .. } if set.len() == 1 => {
                rest.extend(set.iter().map(|token| lr::Symbol::from(self.terminals[token])));
                rest
            }
            Symbol::Tokens { set, .. } => {
                let rest = self.name(rest);
                let with = |token| vec![rest[0], self.terminals[token].into()];
                self.choice(set.iter().map(with).collect_vec())
            }
            Symbol::Group(alternatives) => {
                let (group, rest) = (self.bnf.add_nonterminal(""), self.name(rest));
                self.add_alternatives(group, alternatives, &rest);
                vec![group.into()]
            }
            Symbol::Optional(inner, _) => {
                let rest = self.name(rest);
                let present = self.prepend(inner, rest.clone());
                self.choice(vec![present, rest])
            }
            Symbol::Repeat(repeat) => {
                let rest = self.name(rest);
                self.prepend_repeat(repeat, rest)
            }
        }
    }

    fn prepend_repeat(&mut self, repeat: &Repeat, rest: Rest) -> Rest {
        let Times { min, max } = repeat.times;
        if repeat.times.is_counted() && max.unwrap_or(min) <= MOST_ROUNDS {
            return self.prepend_rounds(repeat, rest);
        }
        let after_item = self.bnf.add_nonterminal("");
        let some = self.prepend(&repeat.item, vec![after_item.into()]);
        let some = self.name(some);
        let mut more = some.clone();
        if let Some(separator) = &repeat.separator {
            if repeat.allows_trailing {
                more = self.choice(vec![more, rest.clone()]);
            }
            more = self.prepend(separator, more);
        }
        self.add(after_item, more);
        self.add(after_item, rest.clone());
        if repeat.times.min > 0 { some } else { self.choice(vec![some, rest]) }
    }

    /// The item gets one symbol for all its rounds, or nested counts would multiply.
    fn prepend_rounds(&mut self, repeat: &Repeat, rest: Rest) -> Rest {
        let (Times { min, max }, item) = (repeat.times, self.prepend(&repeat.item, Vec::new()));
        let (item, mut later) = (self.name(item), rest.clone());
        match max {
            Some(max) => {
                for _ in min..max {
                    later = self.choice(vec![[&later[..], &item].concat(), rest.clone()]);
                }
            }
            None => {
                let more = self.bnf.add_nonterminal("");
                later = vec![more.into()];
                self.add(more, [&later[..], &item].concat());
                self.add(more, rest);
            }
        }
        [later, item.repeat(min as usize)].concat()
    }

    /// One symbol that derives `rest`, so that several productions can share it.
    fn name(&mut self, rest: Rest) -> Rest {
        if rest.len() == 1 { rest } else { self.choice(vec![rest]) }
    }

    fn choice(&mut self, options: Vec<Rest>) -> Rest {
        let left = self.bnf.add_nonterminal("");
        for right in options {
            self.add(left, right);
        }
        vec![left.into()]
    }

    fn add(&mut self, left: Nonterminal, right: Rest) {
        self.bnf.add_production(left, right.into_iter().rev());
    }
}
