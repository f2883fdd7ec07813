//! Follows the guards that two readings pass on their way side by side.

use model::grammar::AlternativeId;

use super::network::{EdgeId, Network, StateId};

/// Why two readings are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Can they parse the same input at all?
    Overlap,
    /// Can they do so with no guard to favour the one that the parser takes?
    Ambiguity,
    /// Can they do so while the first needs a guard that reads `state`, too late for their decision to run it?
    LateGuard,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Passed {
    /// Where the readings parted, until they consume a token.
    fork: Option<StateId>,
    /// Whether each has returned from that fork's unit by then.
    has_left: [bool; 2],
    /// A guard that each has passed since the last token.
    guards: [Option<AlternativeId>; 2],
    /// The guard that makes [`Question::LateGuard`] true.
    pub late: Option<AlternativeId>,
}

impl Passed {
    pub fn new(network: &Network, question: Question, fork: StateId) -> Self {
        Self {
            fork: (network.has_guards && question != Question::Overlap).then_some(fork),
            ..Self::default()
        }
    }

    /// After one reading has taken `edge`.
    pub fn along(mut self, network: &Network, question: Question, side: usize, edge: EdgeId) -> Self {
        if let Some(guard) = network.guard(edge).filter(|_| question != Question::Overlap)
            && self.guards[side].is_none_or(|earlier| !network.grammar.guard_reads_state(earlier))
        {
            self.guards[side] = Some(guard);
        }
        self
    }

    /// After one reading has returned from a call that was open at the fork.
    pub fn leaving(mut self, side: usize) -> Self {
        self.has_left[side] = self.fork.is_some();
        self
    }

    /// After both have come to the next token, unless a guard has settled the question by now.
    pub fn at_token(self, network: &Network, question: Question) -> Option<Self> {
        let own = self.guards[0].filter(|_| self.guards[0] != self.guards[1]);
        // Where they part, a guard that both pass favours the inner one.
        let is_inner = self.guards[0].is_some() && self.has_left == [false, true];
        let is_decided = self.fork.is_some() && (self.guards[0] != self.guards[1] || is_inner);
        let late = match question {
            Question::Ambiguity if own.is_some() || is_decided => {
                return None;
            }
            Question::LateGuard
                if !self.has_left[0] && own.zip(self.fork).is_some_and(|it| network.runs(it)) =>
            {
                return None;
            }
            Question::LateGuard => {
                self.late.or(own.filter(|&guard| network.grammar.guard_reads_state(guard)))
            }
            _ => None,
        };
        Some(Self { late, ..Self::default() })
    }

    /// Whether readings that meet now answer the question with yes.
    pub fn counts(self, network: &Network, question: Question) -> bool {
        self.at_token(network, question)
            .is_some_and(|it| question != Question::LateGuard || it.late.is_some())
    }
}
