//! Writes out groups, options and repetitions as helper rules.
//!
//! `s ::= ("a" | "b")* x?` becomes `s: s.1* x?`, with rules for `s.1`, `s.1*` and `x?`. Equal helpers are shared,
//! or an LR parser would have to choose between them.

use std::collections::HashMap;

use parsegen_core::grammar::{self, AlternativeId, Item, Repeat, RuleId, Times, TokenId, TokenSet};
use parsegen_core::id::IdVec;
use parsegen_core::lr::{Bnf, Nonterminal, Symbol, Terminal};

use super::{Lists, Plain};
use crate::subject::Subject;

type Right = Vec<Symbol>;

/// Counts below this are written out item by item.
const LONGEST_RUN: u32 = 16;
/// The same for optional rounds in an LL table, to which no shorter form is free of conflicts.
const LONGEST_LL_CHAIN: u32 = 1024;

impl<'a> Plain<'a> {
    pub fn new(subject: &'a Subject, starts: &[RuleId], lists: Lists) -> Self {
        let grammar = &subject.grammar;
        let mut bnf = Bnf::new();
        let terminals = add_terminals(subject, &mut bnf);
        let nonterminals = grammar.rules.map(|rule| bnf.add_nonterminal(&rule.name));
        if let [only] = *starts {
            bnf.set_start(nonterminals[only]);
        } else {
            let pick = |&rule: &RuleId| {
                (bnf.add_terminal(format!("$parse_{}", grammar.rules[rule].name)), nonterminals[rule])
            };
            let picks = Vec::from_iter(starts.iter().map(pick));
            bnf.set_starts(picks);
        }
        let origins = bnf.productions().map(|_| None).collect();
        let plain = Plain { subject, bnf, terminals, nonterminals, origins };
        let mut writer =
            Writer { plain, lists, helpers: HashMap::new(), pending: Vec::new(), current: ("", 0) };
        if subject.yacc.is_some() {
            grammar.alternatives.ids().for_each(|alternative| writer.add(alternative));
        } else {
            grammar.rules.ids().for_each(|rule| writer.add_rule(rule));
        }
        writer.plain
    }
}

fn add_terminals(Subject { grammar, yacc, .. }: &Subject, bnf: &mut Bnf) -> IdVec<TokenId, Option<Terminal>> {
    let mut used =
        TokenSet::from_iter(yacc.iter().flat_map(|yacc| yacc.precedence_of.values().flatten().copied()));
    used.add(&TokenSet::union(grammar.items().into_iter().filter_map(grammar::Item::tokens)));
    let add = |id: TokenId| {
        let terminal = match id {
            TokenId::END => Terminal::END,
            _ => used.contains(id).then(|| bnf.add_terminal(&grammar.tokens[id].name))?,
        };
        if let Some(precedence) = yacc.as_ref().and_then(|yacc| yacc.precedence[id]) {
            bnf.set_precedence(terminal, precedence);
        }
        Some(terminal)
    };
    grammar.tokens.ids().map(add).collect()
}

/// What a helper stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Helper {
    Choice(Vec<Right>),
    Optional(Symbol),
    /// Of an item, with a separator, and whether it may be empty.
    List(Symbol, Option<Symbol>, bool),
    /// All of a right-recursive list but its first item, and whether a separator may end it.
    Rest(Symbol, Symbol, bool),
    Counted(Symbol, Times),
}

struct Writer<'a> {
    plain: Plain<'a>,
    lists: Lists,
    helpers: HashMap<Helper, Nonterminal>,
    /// The productions of helpers, which follow those of the rule that first uses them.
    pending: Vec<(Nonterminal, Right)>,
    /// The name of the rule being written, and how many groups it has had.
    current: (&'a str, usize),
}

impl<'a> Writer<'a> {
    fn add_rule(&mut self, rule: RuleId) {
        let rule = &self.plain.subject.grammar.rules[rule];
        self.current = (&rule.name, 0);
        rule.alternatives.iter().for_each(|&alternative| self.add(alternative));
        for (left, right) in self.pending.drain(..) {
            self.plain.bnf.add_production(left, right);
            self.plain.origins.push(None);
        }
    }

    fn add(&mut self, alternative: AlternativeId) {
        let right = self.sequence(alternative);
        let Plain { subject, bnf, terminals, nonterminals, origins } = &mut self.plain;
        let production =
            bnf.add_production(nonterminals[subject.grammar.alternatives[alternative].rule], right);
        origins.push(Some(alternative));
        if let Some(yacc) = &subject.yacc {
            bnf.set_production_precedence(
                production,
                yacc.precedence_of[alternative].and_then(|token| terminals[token]),
            );
        }
    }

    fn sequence(&mut self, alternative: AlternativeId) -> Right {
        let (grammar, mut right) = (&self.plain.subject.grammar, Vec::new());
        for item in &grammar.alternatives[alternative].items {
            match &item.symbol {
                grammar::Symbol::Group(only) if only.len() == 1 => right.extend(self.sequence(only[0])),
                _ => right.push(self.symbol(item)),
            }
        }
        right
    }

    fn symbol(&mut self, item: &Item) -> Symbol {
        match &item.symbol {
            grammar::Symbol::End => Terminal::END.into(),
            grammar::Symbol::Rule { rule, .. } => self.plain.nonterminals[*rule].into(),
            grammar::Symbol::Tokens { set, .. } => {
                let terminals = set.iter().filter_map(|token| self.plain.terminal(token));
                self.choice(terminals.map(|terminal| vec![terminal.into()]).collect())
            }
            grammar::Symbol::Group(alternatives) => {
                let rights = alternatives.iter().map(|&alternative| self.sequence(alternative)).collect();
                self.choice(rights)
            }
            grammar::Symbol::Optional(inner, _) => {
                let inner = self.symbol(inner);
                self.helper(Helper::Optional(inner))
            }
            grammar::Symbol::Repeat(repeat) => self.repeat(repeat),
        }
    }

    fn repeat(&mut self, repeat: &Repeat) -> Symbol {
        let item = self.symbol(&repeat.item);
        if repeat.times.is_counted() {
            return self.helper(Helper::Counted(item, repeat.times));
        }
        let Some(separator) = repeat.separator.as_ref().map(|separator| self.symbol(separator)) else {
            return self.helper(Helper::List(item, None, repeat.times.min == 0));
        };
        let some = match (repeat.allows_trailing, self.lists) {
            (false, _) => return self.helper(Helper::List(item, Some(separator), repeat.times.min == 0)),
            (true, Lists::RightRecursive) => vec![item, self.helper(Helper::Rest(item, separator, true))],
            (true, Lists::LeftRecursive) => {
                vec![
                    self.helper(Helper::List(item, Some(separator), false)),
                    self.helper(Helper::Optional(separator)),
                ]
            }
        };
        let some = self.choice(vec![some]);
        if repeat.times.min > 0 { some } else { self.helper(Helper::Optional(some)) }
    }

    fn choice(&mut self, rights: Vec<Right>) -> Symbol {
        match &rights[..] {
            [only] if only.len() == 1 => only[0],
            _ => self.helper(Helper::Choice(rights)),
        }
    }

    fn helper(&mut self, helper: Helper) -> Symbol {
        if let Some(&known) = self.helpers.get(&helper) {
            return known.into();
        }
        let name = self.name(&helper);
        let left = self.plain.bnf.add_nonterminal(name);
        self.helpers.insert(helper.clone(), left);
        let rights = self.rights(helper, left.into());
        self.pending.extend(rights.into_iter().map(|right| (left, right)));
        left.into()
    }

    fn name(&mut self, helper: &Helper) -> String {
        let name = |symbol: Symbol| self.plain.bnf.name(symbol);
        match *helper {
            Helper::Optional(inner) => format!("{}?", name(inner)),
            Helper::List(item, None, true) => format!("{}*", name(item)),
            Helper::List(item, None, false) => format!("{}+", name(item)),
            Helper::List(item, Some(separator), true) => format!("{}**{}", name(item), name(separator)),
            Helper::List(item, Some(separator), false) => format!("{}++{}", name(item), name(separator)),
            Helper::Counted(item, times) => format!("{}{times}", name(item)),
            Helper::Choice(_) | Helper::Rest(..) => {
                self.current.1 += 1;
                format!("{}.{}", self.current.0, self.current.1)
            }
        }
    }

    /// Large counts are split at powers of two, which an LR parser reduces as a binary counter carries.
    fn counted(&mut self, item: Symbol, Times { min, max }: Times) -> Vec<Right> {
        let longest_chain = if self.lists == Lists::RightRecursive { LONGEST_LL_CHAIN } else { LONGEST_RUN };
        match (min, max) {
            (0, Some(max)) if max < longest_chain => {
                vec![[vec![item], self.up_to(item, max - 1)].concat(), vec![]]
            }
            (0, Some(max)) => {
                let power = 1 << max.ilog2();
                vec![
                    [self.run(item, power), self.up_to(item, max - power)].concat(),
                    self.up_to(item, power - 1),
                ]
            }
            (_, Some(max)) if min == max && min >= LONGEST_RUN => {
                let power = 1 << (min - 1).ilog2();
                vec![[self.run(item, power), self.run(item, min - power)].concat()]
            }
            (_, Some(max)) => vec![[self.run(item, min), self.up_to(item, max - min)].concat()],
            (_, None) => {
                vec![[self.run(item, min), vec![self.helper(Helper::List(item, None, true))]].concat()]
            }
        }
    }

    fn run(&mut self, item: Symbol, count: u32) -> Right {
        match count {
            ..LONGEST_RUN => vec![item; count as usize],
            _ => vec![self.helper(Helper::Counted(item, Times { min: count, max: Some(count) }))],
        }
    }

    fn up_to(&mut self, item: Symbol, max: u32) -> Right {
        Vec::from_iter(
            (max > 0).then(|| self.helper(Helper::Counted(item, Times { min: 0, max: Some(max) }))),
        )
    }

    fn rights(&mut self, helper: Helper, own: Symbol) -> Vec<Right> {
        match (helper, self.lists) {
            (Helper::Choice(rights), _) => rights,
            (Helper::Counted(item, times), _) => self.counted(item, times),
            (Helper::Optional(inner), _) => vec![vec![inner], vec![]],
            (Helper::List(item, separator @ Some(_), true), _) => {
                vec![vec![self.helper(Helper::List(item, separator, false))], vec![]]
            }
            (Helper::List(item, None, true), Lists::LeftRecursive) => vec![vec![own, item], vec![]],
            (Helper::List(item, None, true), Lists::RightRecursive) => vec![vec![item, own], vec![]],
            (Helper::List(item, separator, false), Lists::LeftRecursive) => {
                vec![[own].into_iter().chain(separator).chain([item]).collect(), vec![item]]
            }
            (Helper::List(item, separator, false), Lists::RightRecursive) => {
                let rest = separator
                    .map_or(Helper::List(item, None, true), |separator| Helper::Rest(item, separator, false));
                vec![vec![item, self.helper(rest)]]
            }
            (Helper::Rest(item, separator, false), _) => vec![vec![separator, item, own], vec![]],
            (Helper::Rest(item, separator, true), _) => {
                vec![vec![separator, self.choice(vec![vec![item, own], vec![]])], vec![]]
            }
        }
    }
}
