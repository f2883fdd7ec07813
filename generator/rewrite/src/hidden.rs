//! Exposes left recursion that hides behind something which can be empty.
//!
//! ```text
//! s ::= o s "q" | "z";     becomes     s ::= o_nonempty s "q" | {o} s "q" | "z";
//! o ::= "p" | ε;                       o_nonempty ::= "p";
//! ```
//!
//! Here `{o}` is the marker of the empty `o`. Afterwards no call stands before a left-recursive one unless it
//! consumes a token, and the states in front of a left-recursive call are reached only with nothing consumed.
//!
//! The same split keeps the rounds of a repetition from being empty.

use model::grammar::{Ambiguity, TokenId};
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{FunctionId, StateId, Step, Term};
use model::ordered::{Map, Set};

use super::TooLarge;
use super::draft::{Draft, DraftEdge, DraftState, Drafts, Priority, Role};

/// How deeply the rules of an empty derivation may nest.
const MAX_EMPTY_DEPTH: usize = 64;

/// Afterwards every way from the start of a round to its end consumes a token.
pub fn drop_empty_rounds(drafts: &mut Drafts) -> Result<(), TooLarge> {
    let mut splitter = Splitter::new(drafts);
    for function in splitter.drafts.all.ids() {
        let starts = splitter.drafts.all[function].edges().filter(|edge| edge.role == Role::RoundStart);
        // An inner round has the later states, and must be settled before an outer one copies them.
        for start in Set::from_iter(starts.filter_map(|edge| edge.plain.next())).to_vec().into_iter().rev() {
            let all = splitter.drafts.all[function].states.map(|_| true);
            let mut draft = splitter.split(function, start, &all)?;
            splitter.drafts.spend(draft.states.len() - all.len(), draft.rule)?;
            draft.trim();
            splitter.drafts.all[function] = draft;
        }
    }
    splitter.finish(Vec::new())
}

pub fn expose(drafts: &mut Drafts) -> Result<(), TooLarge> {
    let cycle_of = drafts.cycle_of();
    let mut splitter = Splitter::new(drafts);
    let mut finished = Vec::new();
    for member in cycle_of.ids().filter(|&function| cycle_of[function].is_some()) {
        let draft = &splitter.drafts.all[member];
        let recurs =
            |edge: &DraftEdge| edge.callee().is_some_and(|callee| cycle_of[callee] == cycle_of[member]);
        let before_recursion = draft.leading_to(&splitter.drafts.silent_graph(draft), recurs);
        finished.push((member, splitter.split(member, StateId::START, &before_recursion)?));
    }
    splitter.finish(finished)
}

pub struct Splitter<'a, 'b> {
    pub drafts: &'b mut Drafts<'a>,
    /// The variant of a function that consumes at least one token.
    nonempty: Map<FunctionId, FunctionId>,
    /// The variants still to be built, each with its original.
    unbuilt: Vec<(FunctionId, FunctionId)>,
}

/// Which side of a split call the marks inside the callee favour.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Favoured {
    Tokens,
    Empty,
}

/// The copying of one call's empty derivations.
struct Inlining {
    callers: Vec<FunctionId>,
    favoured: Option<Favoured>,
}

impl<'a, 'b> Splitter<'a, 'b> {
    pub fn new(drafts: &'b mut Drafts<'a>) -> Self {
        Self { drafts, nonempty: Map::new(), unbuilt: Vec::new() }
    }

    /// Builds the variants that have been asked for, and puts them and the `finished` drafts in their places.
    pub fn finish(mut self, mut finished: Vec<(FunctionId, Draft)>) -> Result<(), TooLarge> {
        while let Some((variant, original)) = self.unbuilt.pop() {
            let mut draft =
                self.split(original, StateId::START, &self.drafts.all[original].states.map(|_| true))?;
            (draft.name, draft.is_nullable) = (format!("{}_nonempty", draft.name), false);
            finished.push((variant, draft));
        }
        for (function, mut draft) in finished {
            draft.trim();
            self.drafts.all[function] = draft;
        }
        Ok(())
    }

    /// A copy of `function` in which each `watched` state has a twin for when nothing has been consumed since `from`.
    ///
    /// No twin returns or ends a round, and a call on the way to one is split into its empty and non-empty derivations.
    fn split(
        &mut self,
        function: FunctionId,
        from: StateId,
        watched: &IdVec<StateId, bool>,
    ) -> Result<Draft, TooLarge> {
        let mut draft = self.drafts.all[function].clone();
        let mut twins = Map::of(from, from);
        let mut work = vec![from];
        while let Some(state) = work.pop() {
            let DraftState { registers, edges: originals, .. } = draft.states[state].clone();
            let mut edges = Vec::new();
            for edge in originals {
                let can_vanish = self.drafts.can_vanish(&edge);
                let Some(next) = edge.plain.next().filter(|_| edge.role != Role::RoundEnd) else { continue };
                if !can_vanish || !watched[next] {
                    edges.push(edge);
                    continue;
                }
                let twin = *twins.entry(next).or_insert_with(|| {
                    work.push(next);
                    draft.states.push(self.drafts.new_state(draft.states[next].registers))
                });
                edges.extend(self.lead_to(twin, edge, registers, &mut draft)?);
            }
            draft.states[twins[&state]] = DraftState { edges, ..self.drafts.new_state(registers) };
        }
        Ok(draft)
    }

    /// The edges that stand for `call`, which can be passed with no token. If it is, they lead to `twin`.
    pub fn lead_to(
        &mut self,
        twin: StateId,
        mut call: DraftEdge,
        registers: usize,
        draft: &mut Draft,
    ) -> Result<Vec<DraftEdge>, TooLarge> {
        let Step::Call(callee, floor) = call.plain.step else {
            call.plain.target = call.plain.target.map(|(_, terms)| (twin, terms));
            return Ok(vec![call]);
        };
        let mut inlining = Inlining { callers: Vec::new(), favoured: None };
        let empty = self.inline_empty(draft, registers, &call, twin, &mut inlining)?;
        let consuming = self.nonempty_variant(callee).map(|variant| {
            let mut edge = call.clone();
            edge.plain.step = Step::Call(variant, floor);
            edge
        });
        let rank = |(edge, side): (Option<DraftEdge>, Favoured)| {
            let priority = if inlining.favoured == Some(side) { Priority::Prefer } else { Priority::Plain };
            Some(DraftEdge { priority, ..edge? })
        };
        Ok([(consuming, Favoured::Tokens), (empty, Favoured::Empty)]
            .into_iter()
            .filter_map(rank)
            .collect_vec())
    }

    fn nonempty_variant(&mut self, function: FunctionId) -> Option<FunctionId> {
        let original = &self.drafts.all[function];
        self.drafts.first.first[original.rule].iter().find(|&token| token != TokenId::END)?;
        let unbuilt =
            Draft { name: String::new(), is_nullable: false, states: IdVec::default(), ..*original };
        Some(*self.nonempty.entry(function).or_insert_with(|| {
            let variant = self.drafts.all.push(unbuilt);
            self.unbuilt.push((variant, function));
            variant
        }))
    }

    /// Copies into `draft` the ways in which `call` consumes nothing, ending at `after`, and gives the way in.
    fn inline_empty(
        &mut self,
        draft: &mut Draft,
        below: usize,
        call: &DraftEdge,
        after: StateId,
        inlining: &mut Inlining,
    ) -> Result<Option<DraftEdge>, TooLarge> {
        let (Some(function), Some((_, results))) = (call.callee(), &call.plain.target) else {
            return Ok(None);
        };
        if inlining.callers.contains(&function) {
            return Ok(None);
        } else if inlining.callers.len() == MAX_EMPTY_DEPTH {
            return Err(TooLarge(draft.rule));
        }
        inlining.callers.push(function);
        let callee = self.drafts.all[function].clone();
        self.drafts.spend(callee.states.len(), draft.rule)?;
        let silent = self.drafts.silent_graph(&callee);
        let (leading, returning) = (graph::reachable(&silent, [StateId::START]), callee.returning(&silent));
        let copies = callee
            .states
            .map(|draft_state| draft.states.push(self.drafts.new_state(below + draft_state.registers)));
        for (state, draft_state) in callee.states.iter().filter(|&(state, _)| leading[state]) {
            let is_empty = |edge: &DraftEdge| {
                self.drafts.can_vanish(edge) && edge.plain.next().is_none_or(|next| returning[next])
            };
            let empties = draft_state.edges.iter().map(is_empty).collect_vec();
            inlining.favoured = inlining.favoured.or_else(|| self.favoured(draft_state, &empties));
            let edges = draft_state.edges.iter().zip(draft_state.closed_tokens()).zip(empties);
            for ((edge, closed), _) in edges.filter(|&(_, is_empty)| is_empty) {
                let role = if edge.role == Role::Corner { Role::Corner } else { Role::Inlined };
                let mut copy = DraftEdge { role, ..edge.raised(below, |next| copies[next]) };
                copy.plain.unless = closed;
                let copy = match (&copy.plain.step, copy.plain.next()) {
                    (Step::Return(value), _) => Some(call.pass(after, with_result(results, value))),
                    (Step::Call(..), Some(next)) => {
                        self.inline_empty(draft, below + draft_state.registers, &copy, next, inlining)?
                    }
                    _ => Some(copy),
                };
                draft.states[copies[state]].edges.extend(copy);
            }
        }
        inlining.callers.pop();
        Ok(Some(call.pass(copies[StateId::START], Term::registers(below))))
    }

    /// What `state` favours, if it chooses between edges that can be `empty` and others.
    fn favoured(&self, state: &DraftState, empty: &[bool]) -> Option<Favoured> {
        let by_order = (self.drafts.grammar.options.ambiguity == Ambiguity::First).then_some(0);
        let favourite = state.edges.iter().position(|edge| edge.priority.is_marked()).or(by_order)?;
        let side = if *empty.get(favourite)? { Favoured::Empty } else { Favoured::Tokens };
        (empty.contains(&true) && empty.contains(&false)).then_some(side)
    }
}

/// `terms`, with `value` for what the step gave.
pub fn with_result(terms: &[Term], value: &Term) -> Vec<Term> {
    let mut terms = terms.to_vec();
    for term in terms.iter_mut() {
        term.fill(&Term::Result, value);
    }
    terms
}
