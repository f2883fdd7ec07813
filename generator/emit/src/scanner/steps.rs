//! The part of the automaton that a group of first bytes reaches, as the steps of one function.

use model::id::{Id, IdVec, ids};
use model::lexicon::{LexerRuleId, StateId};
use model::ordered::Map;
use parsegen_runtime::__private::MAX_FALLBACK;

use super::bytes::ByteSet;
use super::moves::{Move, Moves, WORD};

ids! {
    /// A function starts at the first.
    pub struct StepId;
}

/// Reads a run of bytes, and then takes the edge that fits, or else ends the token.
#[derive(Default)]
pub struct Step {
    /// Whether to ask first if the table knows of failures ahead, which keeps the time linear.
    pub may_fall_far: bool,
    pub run: ByteSet,
    pub edges: Vec<(Test, StepId)>,
    /// The bytes that the table must see to.
    pub rare: ByteSet,
    /// What the token is if it cannot go on. `None` until a way to this step is known.
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The rule has matched all but the last `excess` bytes.
    Match {
        rule: LexerRuleId,
        excess: usize,
    },
    Invalid,
    /// It depends on the way here, or the rule does more than match, so the table must tell.
    Rare,
}

pub enum Test {
    Byte(ByteSet),
    /// The byte is not read.
    Peek(ByteSet),
    /// Two to eight bytes, compared at once. It is its step's only edge.
    Word(Vec<u8>),
}

/// The steps for a token that is known to start with one of `bytes`, unless there are too many.
pub fn steps(moves: &Moves, bytes: ByteSet, max_steps: usize) -> Option<IdVec<StepId, Step>> {
    let mut builder = Builder { moves, states: IdVec::from_iter([StateId::DEAD]), ids: Map::new() };
    let firsts = moves.grouped(&|byte| if bytes.contains(byte) { moves.first(byte) } else { Move::Stop });
    let mut steps = IdVec::from_iter([Step { ending: Some(Ending::Invalid), ..builder.branch(firsts) }]);
    while steps.len() < builder.states.len() {
        if builder.states.len() > max_steps {
            return None;
        }
        steps.push(builder.step(builder.states[StepId::new(steps.len())]));
    }
    add_fallbacks(&mut steps);
    Some(steps)
}

/// Gives each step that accepts nothing the ending of those before it, where they agree.
fn add_fallbacks(steps: &mut IdVec<StepId, Step>) {
    let accepts = steps.map(|step| step.ending.is_some());
    let mut work = Vec::from_iter(steps.ids().filter(|&id| accepts[id]));
    while let Some(id) = work.pop() {
        for index in 0..steps[id].edges.len() {
            let (ref test, next) = steps[id].edges[index];
            let length = if let Test::Word(bytes) = test { bytes.len() } else { 1 };
            let inherited = match steps[id].ending {
                Some(Ending::Match { rule, excess })
                    if steps[next].run.is_empty() && excess + length <= MAX_FALLBACK =>
                {
                    Ending::Match { rule, excess: excess + length }
                }
                Some(Ending::Invalid) => Ending::Invalid,
                _ => Ending::Rare,
            };
            let known = steps[next].ending;
            let ending = if known.is_none_or(|known| known == inherited) { inherited } else { Ending::Rare };
            if !accepts[next] && known != Some(ending) {
                steps[next].ending = Some(ending);
                work.push(next);
            }
        }
    }
}

struct Builder<'a> {
    moves: &'a Moves<'a>,
    states: IdVec<StepId, StateId>,
    ids: Map<StateId, StepId>,
}

impl Builder<'_> {
    fn step(&mut self, state: StateId) -> Step {
        let moves = self.moves;
        let (mut word, mut after) = (Vec::new(), state);
        while let Some((byte, next)) = self.forced_move(after).filter(|_| word.len() < WORD) {
            word.push(byte);
            after = next;
        }
        let step = if word.len() > 1 {
            Step { edges: vec![(Test::Word(word), self.id(after))], ..Step::default() }
        } else {
            self.branch(self.moves_of(state))
        };
        let ending = moves.automata.dfa.accepted[state].map(|rule| {
            if moves.rules.is_plain(rule) { Ending::Match { rule, excess: 0 } } else { Ending::Rare }
        });
        Step { may_fall_far: moves.may_fall_far[state], run: moves.run(state), ending, ..step }
    }

    fn branch(&mut self, moves: Vec<(Move, ByteSet)>) -> Step {
        let mut step = Step::default();
        for (found, bytes) in moves {
            match found {
                Move::Stop => {}
                Move::Rare => step.rare = bytes,
                Move::To(next) => step.edges.push((Test::Byte(bytes), self.id(next))),
                Move::Peek(next) => step.edges.push((Test::Peek(bytes), self.id(next))),
            }
        }
        step
    }

    /// The one byte with which `state` must go on, as in the middle of `null`.
    fn forced_move(&self, state: StateId) -> Option<(u8, StateId)> {
        let Moves { automata, graph, may_fall_far, .. } = self.moves;
        let (None, &[next], false) = (automata.dfa.accepted[state], &graph[state][..], may_fall_far[state])
        else {
            return None;
        };
        let mut onward = self.moves_of(state);
        onward.retain(|&(found, _)| found != Move::Stop);
        let [(Move::To(_), bytes)] = onward[..] else { return None };
        // A word has zeros past the end.
        Some((bytes.only().filter(|&byte| byte != 0)?, next))
    }

    fn moves_of(&self, state: StateId) -> Vec<(Move, ByteSet)> {
        self.moves.grouped(&|byte| self.moves.of(state, byte))
    }

    fn id(&mut self, state: StateId) -> StepId {
        *self.ids.entry(state).or_insert_with(|| self.states.push(state))
    }
}
