//! Which fragments can match nothing, and which need a stack because they nest.

use model::diagnostic::Diagnostic;
use model::grammar::FragmentId;
use model::graph;
use model::id::IdVec;
use model::lexicon::Rules;
use model::lists::CollectVec;
use model::ordered::Sort;

use super::expression::{Expression, Expressions, Repeat};
use crate::words;

pub struct Fragments<'a> {
    pub expressions: &'a Expressions,
    nullable: IdVec<FragmentId, bool>,
    /// Whether it leads back to itself with something left to match. Other cycles are only loops.
    pub nests: IdVec<FragmentId, bool>,
    /// Whether it nests, or mentions one that does.
    recursive: IdVec<FragmentId, bool>,
    /// Whether it has a loop or leads back to itself, or mentions one that does.
    unbounded: IdVec<FragmentId, bool>,
}

/// Where in an expression a fragment is mentioned.
#[derive(Clone, Copy)]
struct Place {
    is_first: bool,
    is_last: bool,
}

impl<'a> Fragments<'a> {
    pub fn new(expressions: &'a Expressions) -> Self {
        let bodies = &expressions.fragments;
        let none = bodies.map(|_| false);
        let (nullable, nests, recursive, unbounded) = (none.clone(), none.clone(), none.clone(), none);
        let mut fragments = Self { expressions, nullable, nests, recursive, unbounded };
        // A condition is matched by itself, so what it mentions is no part of the fragment.
        let mentions =
            &bodies.map(|body| fragments.mentions(body).into_iter().map(|(id, _)| id).collect_vec());
        let looping = bodies.ids().filter(|&id| has_loop(&bodies[id]));
        let looping = looping.chain(graph::cycles(mentions).into_iter().flatten());
        fragments.unbounded = graph::reachable(&graph::reversed(mentions), looping);
        graph::fixpoint(mentions, |id| {
            let is_nullable = fragments.is_nullable(&bodies[id]);
            std::mem::replace(&mut fragments.nullable[id], is_nullable) != is_nullable
        });
        for mut cycle in graph::cycles(mentions) {
            cycle.order();
            let mut inner = cycle.iter().flat_map(|&id| fragments.mentions(&bodies[id]));
            let nests = inner.any(|(id, place)| !place.is_last && cycle.binary_search(&id).is_ok());
            for &id in cycle.iter() {
                fragments.nests[id] = nests;
            }
        }
        let nesting = bodies.ids().filter(|&id| fragments.nests[id]);
        fragments.recursive = graph::reachable(&graph::reversed(mentions), nesting);
        fragments
    }

    pub fn is_recursive(&self, expression: &Expression) -> bool {
        self.mentions(expression).iter().any(|&(id, _)| self.recursive[id])
    }

    pub fn is_unbounded(&self, expression: &Expression) -> bool {
        has_loop(expression) || self.mentions(expression).iter().any(|&(id, _)| self.unbounded[id])
    }

    /// Reports the fragments that start with themselves, and the tokens that can be empty.
    pub fn report(&self, rules: &Rules, diagnostics: &mut Vec<Diagnostic>) {
        let starts_with = self.expressions.fragments.map(|body| {
            self.mentions(body)
                .into_iter()
                .filter(|(_, place)| place.is_first)
                .map(|(id, _)| id)
                .collect_vec()
        });
        for mut cycle in graph::cycles(&starts_with) {
            cycle.order();
            let cycle = cycle.iter().map(|&id| &rules.grammar.fragments[id]).collect_vec();
            diagnostics.push(words::left_recursive(&cycle));
        }
        let is_fatal = !rules.grammar.policies.tolerates_mistakes;
        for (rule, _) in self.expressions.rules.iter().filter(|(_, body)| self.is_nullable(body)) {
            diagnostics.push(words::empty_token(rules.all[rule].location, rules.token(rule), is_fatal));
        }
    }

    /// Whether it can match the empty text, where its conditions allow.
    pub fn is_nullable(&self, expression: &Expression) -> bool {
        match expression {
            Expression::Read(_) => false,
            Expression::Check(..) => true,
            Expression::Sequence(parts) => parts.iter().all(|part| self.is_nullable(part)),
            Expression::Choice(parts) => parts.iter().any(|part| self.is_nullable(part)),
            Expression::Repeat(Repeat { body, min, .. }) => *min == 0 || self.is_nullable(body),
            Expression::Fragment(id) => self.nullable[*id],
        }
    }

    fn mentions(&self, expression: &Expression) -> Vec<(FragmentId, Place)> {
        self.mentions_at(expression, Place { is_first: true, is_last: true })
    }

    fn mentions_at(&self, expression: &Expression, place: Place) -> Vec<(FragmentId, Place)> {
        match expression {
            Expression::Read(_) | Expression::Check(..) => Vec::new(),
            Expression::Sequence(parts) => {
                let empty = parts.iter().take_while(|part| place.is_first && self.is_nullable(part)).count();
                let place = |index| Place {
                    is_first: place.is_first && index <= empty,
                    is_last: place.is_last && index + 1 == parts.len(),
                };
                parts
                    .iter()
                    .enumerate()
                    .flat_map(|(index, part)| self.mentions_at(part, place(index)))
                    .collect_vec()
            }
            Expression::Choice(parts) => {
                parts.iter().flat_map(|part| self.mentions_at(part, place)).collect_vec()
            }
            Expression::Repeat(Repeat { body, max, .. }) => {
                self.mentions_at(body, Place { is_last: place.is_last && *max == Some(1), ..place })
            }
            Expression::Fragment(id) => vec![(*id, place)],
        }
    }
}

fn has_loop(expression: &Expression) -> bool {
    match expression {
        Expression::Read(_) | Expression::Fragment(_) | Expression::Check(..) => false,
        Expression::Sequence(parts) | Expression::Choice(parts) => parts.iter().any(has_loop),
        Expression::Repeat(Repeat { body, max, .. }) => max.is_none() || has_loop(body),
    }
}
