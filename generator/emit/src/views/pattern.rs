//! Compiles an alternative to the pattern by which the runtime finds the labels of a node's children.
//!
//! Where the children match in two ways, the pattern tries first the one that the parser prefers.

use model::grammar::{AlternativeId, Grammar, Item, Preference, Repeat, Symbol, Times, TokenId, TokenSet};
use model::machine::Count;
use model::ordered::Sort;
use parsegen_runtime::__private::tree::Instruction;
use parsegen_runtime::__private::{END, Kind};

use super::accessors::{Accessors, Key, Labels};

pub fn compile(grammar: &Grammar, alternative: AlternativeId, accessors: &Accessors) -> Vec<Instruction> {
    let mut pattern = Pattern { grammar, accessors, instructions: Vec::new() };
    if grammar.policies.joins_characters || grammar.rules[grammar.alternatives[alternative].rule].is_borrowed
    {
        pattern.any_children();
    } else {
        pattern.sequence(alternative, &Labels::default());
    }
    pattern.instructions
}

struct Pattern<'a> {
    grammar: &'a Grammar,
    accessors: &'a Accessors,
    instructions: Vec<Instruction>,
}

impl<'a> Pattern<'a> {
    /// Joined leaves match no item, and every other child is known by its rule.
    fn any_children(&mut self) {
        let keys = Vec::from_iter(self.accessors.0.iter().map(|(key, _)| Some(key)).chain([None]).zip(0..));
        self.optional(Preference::None, |pattern| {
            pattern.choice(&keys, |pattern, &(key, label)| match key {
                Some(Key::Rule(rule)) => {
                    pattern.instructions.extend([Instruction::Label(label), Instruction::Rule(rule.0)])
                }
                _ => pattern.instructions.push(Instruction::Tokens(END, Kind::MAX)),
            });
            pattern.instructions.push(Instruction::Jump(0));
        });
    }

    fn sequence(&mut self, alternative: AlternativeId, labels: &Labels<'a>) {
        let items = &self.grammar.alternatives[alternative].items;
        for item in items {
            self.item(item, &labels.of(self.grammar, item, items));
        }
    }

    fn part(&mut self, part: &'a Item, labels: &Labels<'a>) {
        self.item(part, &labels.of(self.grammar, part, &[]));
    }

    fn item(&mut self, item: &'a Item, labels: &Labels<'a>) {
        if matches!(item.symbol, Symbol::Tokens { .. } | Symbol::Rule { .. } | Symbol::End) {
            let indices = labels.keys(&item.symbol).filter_map(|key| self.accessors.index(&key));
            self.instructions.extend(indices.map(Instruction::Label));
        }
        match &item.symbol {
            Symbol::Tokens { set, .. } => self.choice(&ranges(set), |pattern, &(first, last)| {
                pattern.instructions.push(Instruction::Tokens(first, last));
            }),
            Symbol::End => self.instructions.push(Instruction::Tokens(END, END)),
            Symbol::Rule { rule, .. } => self.instructions.push(Instruction::Rule(rule.0)),
            Symbol::Group(alternatives) => {
                let mut ranked = alternatives.clone();
                let grammar = self.grammar;
                let is_guarded = |inner: AlternativeId| grammar.alternatives[inner].guard.is_some();
                ranked.order_by(|&inner| {
                    (grammar.alternatives[inner].preference == Preference::None, !is_guarded(inner))
                });
                self.choice(&ranked, |pattern, &inner| {
                    pattern.instructions.extend(is_guarded(inner).then_some(Instruction::Guard(inner.0)));
                    pattern.sequence(inner, labels);
                });
            }
            Symbol::Optional(inner, preference) => {
                self.optional(*preference, |pattern| pattern.part(inner, labels));
            }
            Symbol::Repeat(repeat) if repeat.times.min > 0 => self.one_or_more(repeat, labels),
            Symbol::Repeat(repeat) => {
                self.optional(repeat.preference, |pattern| pattern.one_or_more(repeat, labels));
            }
        }
    }

    /// Compiles the item and the separator once each, or nested lists would grow exponentially.
    fn one_or_more(&mut self, repeat: &'a Repeat, labels: &Labels<'a>) {
        if repeat.times.is_counted() {
            return self.counted(repeat, labels);
        }
        let start = self.here();
        self.part(&repeat.item, labels);
        self.optional(repeat.preference, |pattern| {
            if let Some(separator) = &repeat.separator {
                pattern.part(separator, &Labels::default());
            }
            if repeat.allows_trailing {
                pattern.instructions.push(Instruction::Fork(pattern.here() + 2));
            }
            pattern.instructions.push(Instruction::Jump(start));
        });
    }

    fn counted(&mut self, repeat: &'a Repeat, labels: &Labels<'a>) {
        let Times { min, max } = repeat.times;
        self.instructions.push(Instruction::Count(Count::Open));
        let start = self.here();
        self.part(&repeat.item, labels);
        self.optional(repeat.preference, |pattern| {
            let again = Instruction::Count(Count::Again(max.unwrap_or(min)));
            pattern.instructions.extend([again, Instruction::Jump(start)]);
        });
        self.instructions.push(Instruction::Count(Count::Enough(min)));
        if max.is_none() {
            self.optional(repeat.preference, |pattern| pattern.instructions.push(Instruction::Jump(start)));
        }
        self.instructions.push(Instruction::Count(Count::Close));
    }

    fn optional(&mut self, preference: Preference, body: impl FnOnce(&mut Self)) {
        let skip: fn(u32) -> Instruction = if preference == Preference::Lazy {
            self.instructions.push(Instruction::Fork(self.here() + 2));
            Instruction::Jump
        } else {
            Instruction::Fork
        };
        let hole = self.hole();
        body(self);
        self.instructions[hole] = skip(self.here());
    }

    fn choice<T>(&mut self, options: &[T], mut body: impl FnMut(&mut Self, &T)) {
        let Some((last, others)) = options.split_last() else { return };
        let mut exits = Vec::new();
        for option in others {
            self.optional(Preference::None, |pattern| {
                body(pattern, option);
                exits.push(pattern.hole());
            });
        }
        body(self, last);
        for exit in exits {
            self.instructions[exit] = Instruction::Jump(self.here());
        }
    }

    /// Leaves room for an instruction whose target is not yet known.
    fn hole(&mut self) -> usize {
        self.instructions.push(Instruction::Jump(0));
        self.instructions.len() - 1
    }

    fn here(&self) -> u32 {
        self.instructions.len() as u32
    }
}

fn ranges(set: &TokenSet) -> Vec<(Kind, Kind)> {
    let kinds = Vec::from_iter(set.iter().map(TokenId::kind));
    kinds.chunk_by(|one, next| one + 1 == *next).map(|run| (run[0], run[run.len() - 1])).collect()
}
