//! Finds the steps that threads can take next, looking through `Pass` edges and calls where they start alike.

use model::budget::{Budget, OverBudget};
use model::grammar::{Grammar, TokenId, TokenSet};
use model::hashed::HashMap;
use model::lists::CollectVec;
use model::machine::{Claim, Edge, EdgeId, FunctionId, Machine, StateId, Step, Term};
use model::ordered::Map;

use super::Calls;
use super::thread::{Frame, Subset, Thread};
use crate::facts::{EMPTY, Facts};

/// One way for a thread to go on.
#[derive(Clone)]
pub struct Move {
    /// Its operands are over the registers of the new state. It has no target and outranks nothing.
    pub edge: Edge,
    /// The thread after the step, unless that returns.
    pub after: Option<Thread>,
    /// The tokens that can come first, and [`EMPTY`].
    pub first: TokenSet,
    /// The index of its thread in the subset.
    pub thread: usize,
    /// The index of the move that it was opened from.
    pub seed: usize,
    /// The edges that it stands for.
    pub turns: Vec<EdgeId>,
}

/// The turns of a move, each by its state's origin, which makes them the same in all copies of a function.
pub type Sources = Vec<(u32, usize)>;

impl Move {
    pub fn sources(&self, machine: &Machine) -> Sources {
        let origin = |function, state| machine.functions[function].states[state].origin;
        let turns = self.turns.iter().map(|turn| (origin(turn.function, turn.state), turn.index));
        let stay = self.after.iter().filter(|_| self.turns.is_empty());
        turns.chain(stay.map(|thread| (thread.state(machine).origin, usize::MAX))).collect_vec()
    }
}

pub struct Expander<'a> {
    pub grammar: &'a Grammar,
    pub machine: &'a Machine,
    pub facts: &'a Facts,
    /// The function being factored.
    pub function: FunctionId,
    pub calls: Calls,
    /// The only tokens that count as contested, if not all.
    pub focus: Option<TokenSet>,
    /// How many more moves it may make.
    pub budget: &'a mut Budget,
}

impl Expander<'_> {
    /// The tokens in focus that several of `moves` can start with.
    pub fn contested(&self, moves: &[Move]) -> TokenSet {
        self.repeated(moves.iter().map(|it| &it.first))
    }

    pub fn repeated<'s>(&self, sets: impl IntoIterator<Item = &'s TokenSet>) -> TokenSet {
        let tokens = TokenSet::repeated(sets);
        self.focus.as_ref().map(|focus| focus.intersection(&tokens)).unwrap_or(tokens)
    }

    /// For each thread, the move that leaves it where it is.
    pub fn stays(&self, subset: &Subset) -> Vec<Move> {
        let stays = subset.threads.iter().enumerate().map(|(index, thread)| self.stay(thread, index));
        stays.map(|stay| Move { first: self.first(&stay), ..stay }).collect_vec()
    }

    fn stay(&self, thread: &Thread, index: usize) -> Move {
        let Edge { alternative, location, .. } = thread.state(self.machine).edges[0];
        let max_floor = self.machine.functions[self.function].floors - 1;
        let edge = Edge { max_floor, ..Edge::new(Step::Pass, None, (alternative, location)) };
        Move {
            edge,
            after: Some(thread.clone()),
            first: TokenSet::default(),
            thread: index,
            seed: index,
            turns: Vec::new(),
        }
    }

    /// A move for each edge of a thread that is alone.
    pub fn edges_of(&mut self, thread: &Thread) -> Result<Vec<Move>, OverBudget> {
        let mut moves = self.behind(&self.stay(thread, 0))?;
        for (index, it) in moves.iter_mut().enumerate() {
            it.seed = index;
        }
        Ok(moves)
    }

    /// Replaces the moves that can start alike by those behind them, until each has a step of its own.
    pub fn open(&mut self, mut moves: Vec<Move>) -> Result<Vec<Move>, OverBudget> {
        loop {
            let contested = self.contested(&moves);
            let is_hiding = |it: &Move| it.edge.step == Step::Pass && it.first.overlaps(&contested);
            if moves.iter().any(is_hiding) {
                for it in std::mem::take(&mut moves) {
                    moves.extend(if is_hiding(&it) { self.behind(&it)? } else { vec![it] });
                }
            } else if let Some(index) = self.call_to_inline(&moves, &contested) {
                inline(&mut moves[index]);
            } else {
                return Ok(split_tokens(moves));
            }
        }
    }

    /// The outermost call that starts like another move and that no other move shares yet.
    fn call_to_inline(&self, moves: &[Move], contested: &TokenSet) -> Option<usize> {
        if self.calls == Calls::Kept {
            return None;
        }
        let mut callers: Map<FunctionId, Vec<usize>> = Map::new();
        for (index, it) in moves.iter().enumerate().filter(|(_, it)| it.first.overlaps(contested)) {
            // At any other floor the callee's loop would lack edges, and so be no copy of itself.
            if let Step::Call(callee, 0) = it.edge.step {
                callers.entry(callee).or_default().push(index);
            }
        }
        let can_inline = |callee: FunctionId, callers: &[usize]| {
            let mut frames = moves[callers[0]].after.iter().flat_map(Thread::frames);
            // Operands of different levels are where their readings part.
            let is_other_level = |it: &Move| match it.edge.step {
                Step::Call(other, floor) if (other, floor) != (callee, 0) => {
                    let [ours, theirs] = [callee, other].map(|function| &self.machine.functions[function]);
                    ours.rule == theirs.rule && ours.has_operators
                }
                _ => false,
            };
            callers.len() == 1
                && !moves.iter().any(is_other_level)
                && frames.all(|frame| frame.function != callee)
        };
        let candidates = callers.into_iter().filter(|(callee, callers)| can_inline(*callee, callers));
        candidates.max_by_key(|(callee, _)| self.facts.height[*callee]).map(|(_, callers)| callers[0])
    }

    /// The moves that come after `pass`.
    fn behind(&mut self, pass: &Move) -> Result<Vec<Move>, OverBudget> {
        let Some(thread) = &pass.after else { return Ok(Vec::new()) };
        let edges = &thread.state(self.machine).edges;
        self.budget.spend(edges.len())?;
        let Frame { function, state, registers, .. } = &thread.top;
        let mut moves = Vec::new();
        for (index, original) in edges.iter().enumerate() {
            let (step, target) = (original.step.clone(), original.target.clone());
            let mut edge = Edge { step, target, ..pass.edge.clone() };
            for term in edge.terms_mut() {
                term.substitute(registers);
            }
            edge.unless.add(&original.unless);
            if thread.callers.is_empty() {
                edge.max_floor = edge.max_floor.min(original.max_floor);
            }
            if edges.len() > 1 {
                (edge.alternative, edge.location) = (original.alternative, original.location);
            }
            let mut callers = thread.callers.clone();
            edge.claim = original.claim;
            for caller in callers.iter_mut().filter(|it| it.claim != Claim::No && edge.step.may_consume()) {
                // After a call that may be empty, nobody knows whether the claimed token is still to come.
                if self.facts.can_vanish(&edge.step) {
                    return Err(OverBudget);
                }
                edge.claim = edge.claim.max(std::mem::replace(&mut caller.claim, Claim::No));
            }
            let top = match edge.target.take() {
                Some((state, registers)) => Some(Frame::new(*function, state, registers)),
                None => callers.pop().map(|caller| resume(caller, &mut edge.step)),
            };
            let turns = [&pass.turns[..], &[EdgeId { function: *function, state: *state, index }]].concat();
            let after = top.map(|top| Thread { callers, top });
            let next = Move { edge, after, turns, first: TokenSet::default(), ..*pass };
            moves.push(Move { first: self.first(&next), ..next });
        }
        Ok(moves)
    }

    fn first(&self, of: &Move) -> TokenSet {
        let mut first = TokenSet::default();
        self.facts.add_first(&of.edge.step, &mut first);
        if let Some(after) = of.after.as_ref().filter(|_| self.facts.can_vanish(&of.edge.step)) {
            first.insert(EMPTY);
            for frame in after.frames() {
                if !first.contains(EMPTY) {
                    break;
                }
                first = first.without(&TokenSet::of(EMPTY));
                first.add(&self.facts.first_at[frame.function][frame.state]);
            }
        }
        first.without(&of.edge.unless)
    }
}

/// Turns a call into a `Pass` to the start of its callee.
fn inline(call: &mut Move) {
    let (Step::Call(function, _), Some(thread)) = (&call.edge.step, &mut call.after) else { return };
    let callee = Frame::new(*function, StateId::START, Vec::new());
    let mut caller = std::mem::replace(&mut thread.top, callee);
    for term in caller.registers.iter_mut() {
        term.fill(&Term::Result, &Term::Hole);
    }
    caller.claim = std::mem::replace(&mut call.edge.claim, Claim::No);
    thread.callers.push(caller);
    call.edge.step = Step::Pass;
}

/// Turns the return from an inlined call into a `Pass` to its `caller`.
fn resume(mut caller: Frame, step: &mut Step) -> Frame {
    if let Step::Return(value) = std::mem::replace(step, Step::Pass) {
        for term in caller.registers.iter_mut() {
            term.fill(&Term::Hole, &value);
        }
    }
    Frame { claim: Claim::No, ..caller }
}

/// Splits the moves that consume a token, so that the sets of any two are equal or disjoint.
fn split_tokens(moves: Vec<Move>) -> Vec<Move> {
    let consumes = |it: &Move| matches!(it.edge.step, Step::Token(_));
    let shared = TokenSet::repeated(moves.iter().filter(|it| consumes(it)).map(|it| &it.first));
    let mut takers: Map<TokenId, Vec<usize>> = Map::new();
    for (index, it) in moves.iter().enumerate().filter(|(_, it)| consumes(it)) {
        for token in it.first.intersection(&shared).iter() {
            takers.entry(token).or_default().push(index);
        }
    }
    let mut pieces: HashMap<&[usize], TokenSet> = HashMap::new();
    for (&token, takers) in takers.iter() {
        pieces.entry(takers).or_default().insert(token);
    }
    let mut split = Vec::new();
    for it in moves {
        if !consumes(&it) || !it.first.overlaps(&shared) {
            split.push(it);
            continue;
        }
        let mut rest = it.first.clone();
        while let Some(token) = { rest.iter().next() } {
            let piece = takers
                .get(&token)
                .map_or_else(|| rest.without(&shared), |takers| pieces[&takers[..]].clone());
            rest = rest.without(&piece);
            let edge =
                Edge { step: Step::Token(piece.clone()), unless: TokenSet::default(), ..it.edge.clone() };
            split.push(Move { edge, first: piece, ..it.clone() });
        }
    }
    split
}
