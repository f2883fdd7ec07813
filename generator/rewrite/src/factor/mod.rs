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

mod construction;
mod merge;
mod moves;
mod thread;

use model::budget::Budget;
use model::grammar::{Ambiguity, FirstSets, Grammar, TokenSet};
use model::hashed::HashMap;
use model::lists::CollectVec;
use model::machine::{FunctionId, Machine, StateId};

use super::facts::Facts;
use super::tidy;
use construction::Construction;
use moves::{Expander, Sources};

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
        grammar,
        facts: Facts::new(machine, first),
        origins: Origins { first_new: machine.unused_origin(), known: HashMap::new() },
        calls: Calls::Kept,
        scale,
        moves_left: Budget(scale * (MOVES_IN_ALL + MOVES_PER_STATE * states().count())),
        machine,
    };
    factoring.round();
    // Where the first alternative wins, the long calls that inlining is after could not be shared.
    if options.ambiguity == Ambiguity::Deny || options.linear {
        Factoring { calls: Calls::Inlined, ..factoring }.round();
    }
    tidy::drop_unused_functions(machine);
}

/// What happens to a call that can start like something else.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    Kept,
    Inlined,
}

/// Two new states are copies if their edges stand for the same edges of the same old ones.
struct Origins {
    first_new: u32,
    known: HashMap<Vec<Vec<Sources>>, u32>,
}

impl Origins {
    fn of(&mut self, edges: Vec<Vec<Sources>>) -> u32 {
        let next = self.first_new + self.known.len() as u32;
        *self.known.entry(edges).or_insert(next)
    }
}

struct Factoring<'a> {
    grammar: &'a Grammar,
    machine: &'a mut Machine,
    facts: Facts,
    origins: Origins,
    calls: Calls,
    scale: usize,
    moves_left: Budget,
}

impl Factoring<'_> {
    /// Goes from the bottom up, so that what is inlined is already factored.
    fn round(&mut self) {
        for function in self.facts.bottom_up.clone() {
            let states = &self.machine.functions[function].states;
            let max_states = self.scale * STATES_PER_DECISION + states.len();
            let mut has_changed = false;
            for state in states.ids() {
                let mut contests = self.contests(function, state);
                // Inlining has to pay for each contest on its own.
                if self.calls == Calls::Kept && contests.len() > 1 {
                    contests = vec![TokenSet::union(contests)];
                }
                for contest in contests {
                    has_changed |= self.attempt(function, state, contest, max_states);
                }
            }
            if has_changed {
                tidy::tidy_function(&mut self.machine.functions[function]);
                self.facts.refresh(self.machine, function);
            }
        }
    }

    /// For each group of edges that are linked by starting alike, all the tokens that they start with.
    fn contests(&self, function: FunctionId, state: StateId) -> Vec<TokenSet> {
        let edges @ [_, _, ..] = &self.machine.functions[function].states[state].edges[..] else {
            return Vec::new();
        };
        let firsts = edges.iter().map(|edge| self.facts.first_of(function, edge)).collect_vec();
        let contested = TokenSet::repeated(&firsts);
        let mut contests: Vec<TokenSet> = Vec::new();
        for mut tokens in firsts.into_iter().filter(|first| first.overlaps(&contested)) {
            tokens.add(&TokenSet::union(contests.extract_if(.., |other| other.overlaps(&tokens))));
            contests.push(tokens);
        }
        contests
    }

    /// Factors the edges of `root` that start with the tokens of `contest`, and tells whether it did.
    fn attempt(&mut self, function: FunctionId, root: StateId, contest: TokenSet, max_states: usize) -> bool {
        let (grammar, machine, facts) = (self.grammar, &*self.machine, &self.facts);
        let (calls, focus) = (self.calls, Some(contest));
        let outcome = self.moves_left.lend(MOVES_PER_STATE * max_states, |budget| {
            let mut expander = Expander { grammar, machine, facts, function, calls, focus, budget };
            Construction::new(&mut expander, &mut self.origins, max_states).run(root)
        });
        let Ok(Some((decision, added))) = outcome else { return false };
        let states = &mut self.machine.functions[function].states;
        states[root] = decision;
        for (state, first) in added {
            states.push(state);
            self.facts.first_at[function].push(first);
        }
        true
    }
}
