//! Remembers the transitions in which guards take part, each at the end of the questions that led to it.

use alloc::vec::Vec;

use super::adaptive::Transition;
use crate::memo::{Key, Memo};
use crate::stepper::Outcomes;

/// A guard, and what it said.
pub(super) type Answer = (u32, Option<bool>);

/// A tree of questions for each node and input.
#[derive(Debug, Default)]
pub(super) struct Guarded {
    /// From the key of a node, or from a question and its answer, to an index into `steps`.
    table: Memo,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Ask(u32),
    Take(Transition),
}

impl Guarded {
    /// The transition of `key` for what the `guards` say, if that is known.
    #[inline]
    pub fn recall(&self, mut key: Key, guards: Outcomes<'_>) -> Option<Transition> {
        loop {
            let step = self.table.get(key)?;
            match self.steps[step as usize] {
                Step::Ask(guard) => key = after(step, guards(guard)),
                Step::Take(transition) => return Some(transition),
            }
        }
    }

    /// Notes that these `answers` lead from `key` to `transition`.
    pub fn insert(&mut self, mut key: Key, answers: &[Answer], transition: Transition) {
        let mut answers = answers.to_vec();
        while let Some(step) = self.table.get(key) {
            let Step::Ask(guard) = self.steps[step as usize] else { return };
            let Some(&(_, outcome)) = answers.iter().find(|answer| answer.0 == guard) else { return };
            answers.retain(|answer| answer.0 != guard);
            key = after(step, outcome);
        }
        for (guard, outcome) in answers {
            key = after(self.add(key, Step::Ask(guard)), outcome);
        }
        self.add(key, Step::Take(transition));
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + size_of_val(&self.steps[..])
    }

    fn add(&mut self, key: Key, step: Step) -> u32 {
        self.table.insert(key, self.steps.len() as u32);
        self.steps.push(step);
        self.steps.len() as u32 - 1
    }
}

/// No node has a key like this.
fn after(question: u32, outcome: Option<bool>) -> Key {
    [question, outcome.map_or(2, u32::from), 3]
}
