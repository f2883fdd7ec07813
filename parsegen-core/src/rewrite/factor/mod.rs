//! Parses a common prefix once.
//!
//! ```text
//! s ::= l "=" r | r;     becomes     s      ::= l s_tail;
//! r ::= l;                           s_tail ::= "=" r {s} | {r} {s};
//! ```
//!
//! This is a subset construction, run from each decision whose edges can start alike. A new state stands for
//! several [`Thread`]s, each a reading that is still possible, and the readings whose next step is the same
//! take it together. A reading that is left alone goes back to the states of its function. No marker is
//! delayed, so readings part at the first marker in which they differ, and lookahead has to choose there.
//!
//! A decision is left as it is if its construction goes over the budget, which bounds both time and code.

mod merge;
mod moves;
mod thread;

use std::collections::HashMap;

use super::facts::Facts;
use super::tidy;
use crate::grammar::{Ambiguity, FirstSets, Grammar};
use crate::id::Id;
use crate::machine::{Edge, FunctionId, Machine, State, StateId, Step};
use moves::{Expander, Move, Sources};
use thread::{Subset, Thread};

/// How many states one decision may add, beyond as many as its function had.
const STATES_PER_DECISION: usize = 300;
/// How many moves may be looked at for each state that a decision may add.
const MOVES_PER_STATE: usize = 8;
/// The same for the whole machine, beyond that many for each of its states.
const MOVES_IN_ALL: usize = 60_000;
/// Under `linear` a decision that is not factored may be refused, so it is worth this much more.
const LINEAR_FACTOR: usize = 8;

pub fn factor(grammar: &Grammar, first: &FirstSets, machine: &mut Machine) {
    let options = &grammar.options;
    let states = || machine.functions.values().flat_map(|function| function.states.values());
    let scale = if options.linear { LINEAR_FACTOR } else { 1 };
    let mut factoring = Factoring {
        facts: &Facts::new(machine, first),
        ambiguity: options.ambiguity,
        is_linear: options.linear,
        scale,
        moves_left: scale * (MOVES_IN_ALL + MOVES_PER_STATE * states().count()),
        first_new_origin: states().map(|state| state.origin + 1).max().unwrap_or(0),
        origins: HashMap::new(),
    };
    factoring.round(machine, Calls::Kept);
    // Where the first alternative wins, the long calls that inlining is after could not be shared.
    if options.ambiguity == Ambiguity::Deny || options.linear {
        factoring.round(machine, Calls::Inlined);
    }
    tidy::drop_unused_functions(machine);
}

/// What happens to a call that can start like something else.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    Kept,
    Inlined,
}

struct OverBudget;

struct Factoring<'a> {
    facts: &'a Facts,
    ambiguity: Ambiguity,
    is_linear: bool,
    scale: usize,
    moves_left: usize,
    first_new_origin: u32,
    /// Two new decisions are copies if their edges stand for the same edges of the same old ones.
    origins: HashMap<Vec<Vec<Sources>>, u32>,
}

impl Factoring<'_> {
    /// Goes from the bottom up, so that what is inlined is already factored.
    fn round(&mut self, machine: &mut Machine, calls: Calls) {
        for &function in &self.facts.bottom_up {
            let count = machine.functions[function].states.len();
            let max_states = self.scale * STATES_PER_DECISION + count;
            let mut has_changed = false;
            for state in (0..count).map(StateId::new) {
                if machine.functions[function].states[state].edges.len() == 1 {
                    continue;
                }
                let budget = self.moves_left.min(MOVES_PER_STATE * max_states);
                let mut expander = Expander::new(machine, self.facts, function, calls, budget);
                let outcome = Construction::new(self, &mut expander, max_states).run(state);
                self.moves_left -= budget - expander.budget;
                if let Ok(Some((decision, added))) = outcome {
                    let states = &mut machine.functions[function].states;
                    states[state] = decision;
                    added.into_iter().for_each(|state| _ = states.push(state));
                    has_changed = true;
                }
            }
            if has_changed {
                tidy::tidy_function(&mut machine.functions[function]);
            }
        }
    }
}

/// The factoring of one decision.
struct Construction<'a, 'b, 'c> {
    factoring: &'a mut Factoring<'b>,
    expander: &'a mut Expander<'c>,
    function: FunctionId,
    max_states: usize,
    /// The index of each subset among the states to be added.
    indices: HashMap<Subset, usize>,
    /// The subsets without a state yet: of several threads, and of one that is inside an inlined call.
    unbuilt: Vec<(usize, Subset, usize)>,
    unbuilt_copies: Vec<(usize, Subset, usize)>,
    /// Whether readings have shared a call that lookahead might never see the end of.
    shares_long_call: bool,
    /// Whether some new decision has edges that still start alike.
    has_overlap: bool,
}

impl<'a, 'b, 'c> Construction<'a, 'b, 'c> {
    fn new(factoring: &'a mut Factoring<'b>, expander: &'a mut Expander<'c>, max_states: usize) -> Self {
        let (function, indices, unbuilt, unbuilt_copies) =
            (expander.function, HashMap::new(), Vec::new(), Vec::new());
        Self {
            factoring,
            expander,
            function,
            max_states,
            indices,
            unbuilt,
            unbuilt_copies,
            shares_long_call: false,
            has_overlap: false,
        }
    }

    /// What is to replace `root`, and the states to add to its function, if that is any gain.
    fn run(mut self, root: StateId) -> Result<Option<(State, Vec<State>)>, OverBudget> {
        let registers = self.expander.machine.functions[self.function].states[root].registers;
        let subset = Subset { threads: vec![Thread::at(self.function, root, registers)], beats: Vec::new() };
        let edges = self.expander.edges_of(&subset.threads[0])?;
        let groups = self.groups(&subset, edges)?;
        if groups.iter().all(|group| group.len() == 1) {
            return Ok(None);
        }
        let decision = self.state(&subset, registers, groups)?;
        let mut added = Vec::new();
        while let Some((index, subset, registers)) = self.unbuilt.pop() {
            let groups = self.groups(&subset, self.expander.stays(&subset))?;
            added.push((index, self.state(&subset, registers, groups)?));
        }
        // Inlining costs code, and a fixed number of tokens is as cheap to look at as to share.
        let is_gain = self.shares_long_call || (self.factoring.is_linear && !self.has_overlap);
        if self.expander.calls == Calls::Inlined && !is_gain {
            return Ok(None);
        }
        while let Some((index, subset, registers)) = self.unbuilt_copies.pop() {
            added.push((index, self.copy(&subset, registers)?));
        }
        added.sort_by_key(|(index, _)| *index);
        Ok(Some((decision, added.into_iter().map(|(_, state)| state).collect())))
    }

    /// Opens up those of `seeds` that share a step with another, and groups the moves that go together.
    fn groups(&mut self, subset: &Subset, seeds: Vec<Move>) -> Result<Vec<Vec<Move>>, OverBudget> {
        if moves::contested(&seeds).is_empty() {
            return Ok(seeds.into_iter().map(|seed| vec![seed]).collect());
        }
        let opened = self.expander.open(seeds.clone())?;
        let groups = merge::groups(&self.ranking(subset), self.factoring.facts, opened, seeds);
        let firsts = groups.iter().map(|group| group.iter().flat_map(|member| member.first.iter()).collect());
        self.has_overlap |= !moves::repeated(&Vec::from_iter(firsts)).is_empty();
        Ok(groups)
    }

    fn ranking<'s>(&self, subset: &'s Subset) -> merge::Ranking<'s>
    where
        'c: 's,
    {
        merge::Ranking { machine: self.expander.machine, subset, ambiguity: self.factoring.ambiguity }
    }

    fn state(
        &mut self,
        subset: &Subset,
        registers: usize,
        groups: Vec<Vec<Move>>,
    ) -> Result<State, OverBudget> {
        let (machine, ranking) = (self.expander.machine, self.ranking(subset));
        let sources = groups.iter().map(|group| group.iter().map(|member| member.sources(machine)).collect());
        let next_origin = self.factoring.first_new_origin + self.factoring.origins.len() as u32;
        let origin = *self.factoring.origins.entry(sources.collect()).or_insert(next_origin);
        let leaders = Vec::from_iter(groups.iter().map(|group| &group[0]));
        let mut edges = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            if let (Step::Call(callee, _), 2..) = (&group[0].edge.step, group.len()) {
                self.shares_long_call |= self.factoring.facts.length[*callee].is_none();
            }
            let outranks = ranking.beaten(&leaders, index);
            edges.push(Edge { outranks, ..self.edge(&group[0], ranking.successor(group))? });
        }
        Ok(State { registers, edges, origin })
    }

    /// The state of a thread that is alone inside an inlined call: a copy of the callee's.
    fn copy(&mut self, subset: &Subset, registers: usize) -> Result<State, OverBudget> {
        let thread = &subset.threads[0];
        let original = thread.state(self.expander.machine);
        let mut edges = Vec::new();
        for (mut only, edge) in self.expander.edges_of(thread)?.into_iter().zip(&original.edges) {
            let next = Subset { threads: Vec::from_iter(only.after.take()), beats: Vec::new() };
            edges.push(Edge { outranks: edge.outranks.clone(), ..self.edge(&only, next)? });
        }
        Ok(State { registers, edges, origin: original.origin })
    }

    /// The edge that makes the move of `leader` and leads to `next`.
    fn edge(&mut self, leader: &Move, mut next: Subset) -> Result<Edge, OverBudget> {
        let target = match &next.threads[..] {
            [] => None,
            [only] if only.callers.is_empty() => Some((only.top.state, only.top.registers.clone())),
            _ => {
                let terms = next.materialize();
                let count = self.indices.len();
                let index = *self.indices.entry(next).or_insert_with_key(|next| {
                    let queue =
                        if next.threads.len() > 1 { &mut self.unbuilt } else { &mut self.unbuilt_copies };
                    queue.push((count, next.clone(), terms.len()));
                    count
                });
                let existing = self.expander.machine.functions[self.function].states.len();
                Some((StateId::new(existing + index), terms))
            }
        };
        if self.indices.len() > self.max_states {
            Err(OverBudget)
        } else {
            Ok(Edge { target, ..leader.edge.clone() })
        }
    }
}
