//! How deeply conditions depend on each other, and what the characters around a place tell of them.

use model::diagnostic::Diagnostic;
use model::grammar::{FragmentId, Side};
use model::graph;
use model::id::{Id, IdVec};
use model::lexicon::{ClassId, ConditionId, Test};

use super::alphabet::Partition;
use super::expression::{Expression, Expressions};
use super::limits::{Limited, Limits};
use super::nfa::Nfa;
use crate::words;

/// The runtime recurses into a condition that another depends on.
const MAX_DEPTH: usize = 16;

/// Reports a condition that is too deep. One that depends on itself has no end of depth.
pub fn report(expressions: &Expressions, diagnostics: &mut Vec<Diagnostic>) {
    let mut depths = expressions.fragments.map(|_| 0);
    graph::fixpoint(&expressions.mentions, |id| {
        let found = depth(&expressions.fragments[id], expressions, &depths).min(MAX_DEPTH + 1);
        std::mem::replace(&mut depths[id], found) != found
    });
    let deep = expressions.conditions.values().find(|it| depth(&it.body, expressions, &depths) > MAX_DEPTH);
    diagnostics.extend(deep.map(|condition| words::deep_conditions(condition.location, MAX_DEPTH)));
}

fn depth(expression: &Expression, all: &Expressions, of_fragments: &IdVec<FragmentId, usize>) -> usize {
    let depth = |inner| depth(inner, all, of_fragments);
    match expression {
        Expression::Read(_) => 0,
        Expression::Sequence(parts) | Expression::Choice(parts) => parts.iter().map(depth).max().unwrap_or(0),
        Expression::Repeat(repeat) => depth(&repeat.body),
        Expression::Fragment(id) => of_fragments[*id],
        Expression::Check(id, _) => 1 + depth(&all.conditions[*id].body),
    }
}

/// Some conditions, and whether each holds.
pub type Facts = Vec<(ConditionId, bool)>;

/// What one character settles.
pub struct Evidence {
    /// For each class, what follows if the character before is of it.
    pub behind: IdVec<ClassId, Facts>,
    pub ahead: IdVec<ClassId, Facts>,
    /// The test to try first for each condition.
    pub tests: IdVec<ConditionId, Test>,
    pub is_hook: IdVec<ConditionId, bool>,
}

impl Evidence {
    /// `searched` holds the conditions.
    pub fn new(
        expressions: &Expressions,
        searched: &Nfa,
        partition: &Partition,
        limits: &Limits,
    ) -> Limited<Self> {
        let none = IdVec::from_iter(partition.alphabet.classes().map(|_| Facts::new()));
        let is_hook = expressions.conditions.map(|condition| condition.hook.is_some());
        let mut evidence = Self { behind: none.clone(), ahead: none, tests: IdVec::default(), is_hook };
        if expressions.conditions.is_empty() {
            return Ok(evidence);
        }
        let admitted = searched.admitted_classes(partition, limits)?;
        for (id, condition) in expressions.conditions.iter() {
            let is_character = matches!(condition.body, Expression::Read(_));
            let facts = match condition.side {
                Side::Ahead => &mut evidence.ahead,
                Side::Behind if is_character => &mut evidence.behind,
                Side::Behind => {
                    evidence.tests.push(Test::Holds(id));
                    continue;
                }
            };
            for (class, &is_admitted) in admitted[searched.conditions[id]].iter().enumerate() {
                if is_character || !is_admitted {
                    facts[ClassId::new(class)].push((id, is_admitted));
                }
            }
            evidence.tests.push(Test::Class(condition.side));
        }
        Ok(evidence)
    }
}
