//! Patterns, reduced to expressions that read one character of a set at a time.
//!
//! Equal sets are stored once, and neighbouring alternatives of one character each become one set. So a
//! fragment that lists hundreds of Unicode ranges costs the later passes no more than a single letter.

use model::grammar::{FragmentId, HookId, LexerActions, Pattern, Side};
use model::graph::{self, Graph};
use model::id::{IdVec, ids};
use model::lexicon::{ConditionId, LexerRuleId, Rules};
use model::lists::CollectVec;
use model::only_or;
use model::ordered::{Map, Sort};
use model::source::Location;

use super::limits::{Limited, Limits};

ids! {
    pub struct SetId;
}

/// The end of the input, as one more character after the last.
pub const END_OF_INPUT: u32 = char::MAX as u32 + 1;

/// Sorted, inclusive ranges with gaps between them.
pub type Set = Vec<(u32, u32)>;
pub type Sets = IdVec<SetId, Set>;

#[derive(PartialEq)]
pub enum Expression {
    Read(SetId),
    Sequence(Vec<Expression>),
    /// Of at least two.
    Choice(Vec<Expression>),
    Repeat(Repeat),
    Fragment(FragmentId),
    /// Goes on only if whether the condition holds is this.
    Check(ConditionId, bool),
}

/// That an expression matches on one side of a place.
pub struct Condition {
    pub side: Side,
    pub body: Expression,
    /// Stands in for the body, which is then empty.
    pub hook: Option<HookId>,
    /// Of the first declaration that has it.
    pub location: Location,
}

#[derive(PartialEq)]
pub struct Repeat {
    pub body: Box<Expression>,
    pub min: u32,
    pub max: Option<u32>,
    pub is_lazy: bool,
}

pub struct Expressions {
    pub sets: Sets,
    pub fragments: IdVec<FragmentId, Expression>,
    pub rules: IdVec<LexerRuleId, Expression>,
    /// All are different.
    pub conditions: IdVec<ConditionId, Condition>,
    /// For each rule with actions on its way, a condition that nothing checks: the rule with those actions.
    pub traces: Vec<(LexerRuleId, ConditionId)>,
    /// The fragments that each fragment mentions, in conditions too.
    pub mentions: Graph<FragmentId>,
}

impl Expressions {
    pub fn new(rules: &Rules, limits: &mut Limits) -> Limited<Self> {
        let grammar = rules.grammar;
        let mentions = grammar.fragments.map(|fragment| fragment.pattern.mentions());
        let (ordered_rules, ordered_fragments) = ordered(rules, &mentions);
        let fragments = grammar.fragments.ids().map(Expression::Fragment).collect();
        let last = grammar.options.encoding.last_character().into();
        let mut reducer = Reducer {
            sets: Sets::default(),
            ids: Map::new(),
            conditions: IdVec::default(),
            fragments,
            is_ordered: true,
            last,
            limits,
        };
        for id in graph::components(&mentions).into_iter().flatten() {
            reducer.limits.culprit = grammar.fragments[id].location;
            reducer.is_ordered = ordered_fragments[id];
            reducer.fragments[id] = reducer.reduce(&grammar.fragments[id].pattern)?;
        }
        let mut traces = Vec::new();
        let rules = rules.all.iter().map(|(id, rule)| {
            if let LexerActions::OnTheWay(pattern) = &rule.effects.actions {
                (reducer.is_ordered, reducer.limits.culprit) = (true, rule.location);
                let body = reducer.reduce(pattern)?;
                traces.push((id, reducer.condition(Side::Ahead, body, None)?));
            }
            reducer.is_ordered = ordered_rules[id];
            reducer.limits.culprit = rule.location;
            reducer.reduce(&rule.pattern)
        });
        let rules = rules.collect::<Result<_, _>>()?;
        Ok(Self {
            sets: reducer.sets,
            fragments: reducer.fragments,
            rules,
            conditions: reducer.conditions,
            traces,
            mentions,
        })
    }
}

/// The rules in which a lazy repeat or `EOF` makes it matter how a text is matched, and their fragments.
fn ordered(
    rules: &Rules,
    mentions: &Graph<FragmentId>,
) -> (IdVec<LexerRuleId, bool>, IdVec<FragmentId, bool>) {
    let has_order = |pattern: &Pattern| {
        pattern
            .parts()
            .iter()
            .any(|part| matches!(part, Pattern::Repeat { is_lazy: true, .. } | Pattern::End))
    };
    let sources = mentions.ids().filter(|&id| has_order(&rules.grammar.fragments[id].pattern));
    let spreads = graph::reachable(&graph::reversed(mentions), sources);
    let ordered = rules
        .all
        .map(|rule| has_order(&rule.pattern) || rule.pattern.mentions().iter().any(|&id| spreads[id]));
    let used = rules.all.iter().filter(|&(id, _)| ordered[id]).flat_map(|(_, rule)| rule.pattern.mentions());
    let fragments = graph::reachable(mentions, used);
    (ordered, fragments)
}

struct Reducer<'a> {
    sets: Sets,
    ids: Map<Set, SetId>,
    conditions: IdVec<ConditionId, Condition>,
    fragments: IdVec<FragmentId, Expression>,
    /// Whether the pattern at hand is [`ordered`].
    is_ordered: bool,
    /// The last character that the input can hold. A `.g4` file names later ones even where it reads bytes.
    last: u32,
    limits: &'a mut Limits,
}

impl Reducer<'_> {
    fn reduce(&mut self, pattern: &Pattern) -> Limited<Expression> {
        Ok(match pattern {
            Pattern::Literal { text, nocase } => {
                let letters = text.chars().map(|letter| match nocase {
                    true => [letter.to_ascii_uppercase(), letter.to_ascii_lowercase()],
                    false => [letter; 2],
                });
                let reads =
                    letters.map(|cases| self.read(cases.map(|case| (case.into(), case.into())).into()));
                only_or(reads.collect::<Result<_, _>>()?, Expression::Sequence)
            }
            Pattern::Class(ranges) => {
                self.read(ranges.iter().map(|&(first, last)| (first.into(), last.into())).collect_vec())?
            }
            Pattern::End => self.read(vec![(END_OF_INPUT, END_OF_INPUT)])?,
            Pattern::Sequence(parts) => only_or(self.reduce_all(parts)?, Expression::Sequence),
            Pattern::Choice(parts) if parts.is_empty() => self.read(Set::new())?,
            Pattern::Choice(parts) => {
                let parts = self.reduce_all(parts)?;
                only_or(self.merge_reads(parts)?, Expression::Choice)
            }
            &Pattern::Repeat { ref pattern, min, max, is_lazy } => {
                let mut body = self.reduce(pattern)?;
                // `(C | .)*` is `.*`, which needs no search even if `C` nests.
                if let (Expression::Choice(parts), 0, None, false) = (&body, min, max, self.is_ordered)
                    && let Some(&any) = self.ids.get(&vec![(0, self.last)])
                    && parts.iter().any(|part| matches!(part, Expression::Read(set) if *set == any))
                {
                    body = Expression::Read(any);
                }
                Expression::Repeat(Repeat { body: Box::new(body), min, max, is_lazy })
            }
            &Pattern::Fragment(id) => match self.fragments[id] {
                Expression::Read(set) => Expression::Read(set),
                _ => Expression::Fragment(id),
            },
            &Pattern::Condition { side, ref pattern, is_negated } => {
                let body = self.reduce(pattern)?;
                Expression::Check(self.condition(side, body, None)?, !is_negated)
            }
            &Pattern::Hook(hook) => Expression::Check(
                self.condition(Side::Ahead, Expression::Sequence(Vec::new()), Some(hook))?,
                true,
            ),
            Pattern::Assertion { meaning, .. } => self.reduce(meaning)?,
        })
    }

    fn condition(&mut self, side: Side, body: Expression, hook: Option<HookId>) -> Limited<ConditionId> {
        self.limits.spend(self.conditions.len())?;
        let known =
            self.conditions.iter().find(|(_, it)| (it.side, it.hook, &it.body) == (side, hook, &body));
        let (known, location) = (known.map(|(id, _)| id), self.limits.culprit);
        Ok(known.unwrap_or_else(|| self.conditions.push(Condition { side, body, hook, location })))
    }

    fn reduce_all(&mut self, patterns: &[Pattern]) -> Limited<Vec<Expression>> {
        patterns.iter().map(|pattern| self.reduce(pattern)).collect()
    }

    /// Only neighbours merge, since order counts next to a lazy repeat.
    fn merge_reads(&mut self, alternatives: Vec<Expression>) -> Limited<Vec<Expression>> {
        let (mut merged, mut ranges) = (Vec::new(), Set::new());
        let mut alternatives = alternatives.into_iter().peekable();
        while let Some(alternative) = alternatives.next() {
            let Expression::Read(set) = alternative else {
                merged.push(alternative);
                continue;
            };
            self.limits.spend(self.sets[set].len())?;
            ranges.extend(&self.sets[set]);
            if !matches!(alternatives.peek(), Some(Expression::Read(_))) {
                merged.push(self.read(std::mem::take(&mut ranges))?);
            }
        }
        Ok(merged)
    }

    fn read(&mut self, mut ranges: Vec<(u32, u32)>) -> Limited<Expression> {
        self.limits.spend(8 * ranges.len())?;
        ranges.retain_mut(|(first, last)| {
            *last = if *last == END_OF_INPUT { *last } else { self.last.min(*last) };
            first <= last
        });
        ranges.order();
        ranges.dedup_by(|next, (_, last)| {
            // Surrogates are no characters, so they leave no gap.
            let touches = next.0 <= *last + 1 || (*last, next.0) == (0xd7ff, 0xe000);
            if touches {
                *last = next.1.max(*last);
            }
            touches
        });
        let id = self.ids.entry(ranges).or_insert_with_key(|ranges| self.sets.push(ranges.clone()));
        Ok(Expression::Read(*id))
    }
}
