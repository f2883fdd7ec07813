//! Sums up the expected tokens for a message: by the rules that could start, and by classes of tokens.

use alloc::vec;
use alloc::vec::Vec;

use super::{Stacks, Stepper};
use crate::glossary::{MAX_LISTED, Naming, Note, is_punctuation};
use crate::memo::Memo;
use crate::network::{Network, State};
use crate::token::{END, Kind};

/// How many frames are looked at. The tokens of deeper ones are listed as they are.
const MAX_FRAMES: usize = 256;

/// Some phrases, and the tokens that none of them stands for.
pub(super) struct Summary {
    pub phrases: Vec<u32>,
    pub tokens: Vec<Kind>,
}

impl<'a> Stepper<'a> {
    /// What a message lists for `expected`, the tokens that `stacks` can consume.
    pub(super) fn summary(&self, stacks: Stacks, expected: &[Kind]) -> Summary {
        let states = self.open_states(stacks, MAX_FRAMES);
        let described = Summary::new(self.network, Naming::Described, &states, expected);
        if described.len() <= MAX_LISTED {
            return described;
        }
        let all = Summary::new(self.network, Naming::All, &states, expected);
        if all.len() < described.len() { all } else { described }
    }

    /// The description of a rule that could start with a token of this kind.
    pub(crate) fn description(&self, stacks: Stacks, kind: Kind) -> Option<&'a str> {
        let (network, states) = (self.network, self.open_states(stacks, MAX_FRAMES));
        let mut phrases =
            states.iter().flat_map(|&state| network.values(Note::Starts(Naming::Described, state)));
        phrases.find(|&phrase| network.begins(phrase, kind)).map(|phrase| network.phrase(phrase))
    }

    /// The states from which `stacks` may consume a token, innermost first. It stops once it has `enough`.
    pub(crate) fn open_states(&self, stacks: Stacks, enough: usize) -> Vec<State> {
        let (mut states, mut seen, mut work) = (Vec::new(), Memo::default(), vec![stacks]);
        while let Some(stacks) = work.pop().filter(|_| states.len() < enough) {
            for (frame, below) in self.frames(stacks) {
                let (state, _) = self.locate(frame);
                if state < self.network.states() {
                    states.push(state);
                    if self.network.may_return(state) && seen.add([below.0, 0, 0]) {
                        work.push(below);
                    }
                }
            }
        }
        states
    }
}

impl Summary {
    fn new(network: Network<'_>, naming: Naming, states: &[State], expected: &[Kind]) -> Self {
        let mut summary = Self { phrases: Vec::new(), tokens: expected.to_vec() };
        for phrase in states.iter().flat_map(|&state| network.values(Note::Starts(naming, state))) {
            if !summary.phrases.contains(&phrase) && expected.iter().any(|&kind| network.begins(phrase, kind))
            {
                summary.phrases.push(phrase);
                // Nobody chose a rule's own name to stand for its punctuation.
                let stays =
                    |kind| naming == Naming::All && network.spelling(kind).is_some_and(is_punctuation);
                summary.tokens.retain(|&kind| !network.begins(phrase, kind) || stays(kind));
            }
        }
        for class in network.values(Note::Classes) {
            let count = |kinds: &[Kind]| kinds.iter().filter(|&&kind| network.begins(class, kind)).count();
            let size = (END..network.tokens()).filter(|&kind| network.begins(class, kind)).count();
            if count(expected) == size && count(&summary.tokens) >= size.min(2) {
                summary.phrases.push(class);
                summary.tokens.retain(|&kind| !network.begins(class, kind));
            }
        }
        summary
    }

    fn len(&self) -> usize {
        self.phrases.len() + self.tokens.len()
    }
}
